//! A user's own state for each player.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use hitreg::{PlayerId, Tick};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most properties of one player. A client ignores any more.
const MAX_PROPERTIES: usize = 256;
/// The most bytes of a name and a value together, so that a change fits one call.
pub(crate) const MAX_PROPERTY_BYTES: usize = 1000;
pub(crate) const TEAM: Property<Option<u8>> = Property::new("team");

/// A value of your own that each player has, such as a shield. The server [sets](crate::Match::set) it, and every
/// client [is told](crate::ClientEvent::Replicated). Until then it has its type's default.
///
/// ```
/// use hitreg_game::protocol::Property;
///
/// const SHIELD: Property<f32> = Property::new("shield");
/// ```
///
/// A client shows a change when its view reaches that tick. So `on_hit` gets the value both as the shooter saw it and
/// as it is now, and you choose which counts. Use properties for values that change only now and then. While a client
/// has 256 unacknowledged calls, its changes wait.
#[doc(alias = "UPROPERTY", alias = "DOREPLIFETIME")]
pub struct Property<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Property<T> {
    /// Both ends know it by `name`, so give each property its own. The game has taken `team`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }

    /// As events give it.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> Clone for Property<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Property<T> {}

impl<T> fmt::Debug for Property<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Property").field(&self.name).finish()
    }
}

/// One player's team and [properties](Property) at one moment. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayerState(Arc<BTreeMap<String, Vec<u8>>>);

impl PlayerState {
    /// The value of a property. It is the default if it has not been set, or was set as a type that does not decode as `T`.
    pub fn get<T: DeserializeOwned + Default>(&self, property: Property<T>) -> T {
        self.bytes(property.name).and_then(|bytes| hitreg_net::from_bytes(bytes).ok()).unwrap_or_default()
    }

    /// Their team, if they have one.
    pub fn team(&self) -> Option<u8> {
        self.get(TEAM)
    }

    pub(crate) fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// Returns whether that has changed it.
    pub(crate) fn set(&mut self, name: &str, bytes: Vec<u8>) -> bool {
        let changes = self.bytes(name).map_or(self.0.len() < MAX_PROPERTIES, |old| old != bytes);
        if changes {
            Arc::make_mut(&mut self.0).insert(name.to_owned(), bytes);
        }
        changes
    }
}

/// The value that one property has had since `tick`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) tick: Tick,
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}
