//! The two ends of a simulated link, and the clock that they share.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::conditions::{Dice, Link};
use crate::transport::Transport;

/// Time that passes only when it is told to. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct VirtualClock(Arc<AtomicU64>);

impl VirtualClock {
    /// The time since it was made.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.0.load(Ordering::Relaxed))
    }

    /// Moves it on. It never runs backwards.
    pub fn advance_to(&self, time: Duration) {
        self.0.fetch_max(u64::try_from(time.as_nanos()).unwrap_or(u64::MAX), Ordering::Relaxed);
    }
}

/// Changes a simulated link while it is in use.
#[derive(Clone, Debug)]
pub struct LinkControl {
    clock: VirtualClock,
    state: Arc<Mutex<LinkState>>,
}

#[derive(Debug)]
struct LinkState {
    link: Link,
    stalled_until: Duration,
}

impl LinkControl {
    /// Sets the conditions for datagrams sent from now on.
    pub fn set(&self, link: Link) {
        self.state().link = link;
    }

    /// Holds everything that is sent in the next `duration`, both ways, and then lets it go in a burst.
    pub fn stall(&self, duration: Duration) {
        self.state().stalled_until = self.clock.now().saturating_add(duration);
    }

    fn state(&self) -> MutexGuard<'_, LinkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One end of a simulated link. Dropping it closes the link.
#[derive(Debug)]
pub struct SimulatedTransport {
    control: LinkControl,
    is_client: bool,
    dice: Dice,
    outgoing: Sender<(Duration, Vec<u8>)>,
    incoming: Receiver<(Duration, Vec<u8>)>,
    /// By time of arrival, then by order of sending.
    in_flight: VecDeque<(Duration, Vec<u8>)>,
    peer_dropped: bool,
}

impl Link {
    /// Makes the client's end, the server's end and a control. The same seed gives the same fates.
    pub fn connect(self, clock: &VirtualClock, seed: u64) -> (SimulatedTransport, SimulatedTransport, LinkControl) {
        let state = Arc::new(Mutex::new(LinkState { link: self, stalled_until: Duration::ZERO }));
        let control = LinkControl { clock: clock.clone(), state };
        let ((to_server, from_client), (to_client, from_server)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let end = |is_client: bool, outgoing, incoming| SimulatedTransport {
            control: control.clone(),
            is_client,
            dice: Dice::new(if is_client { seed } else { !seed }),
            outgoing,
            incoming,
            in_flight: VecDeque::new(),
            peer_dropped: false,
        };
        (end(true, to_server, from_server), end(false, to_client, from_client), control)
    }
}

impl Transport for SimulatedTransport {
    fn send(&mut self, datagram: &[u8]) {
        let state = self.control.state();
        let leaves = self.control.clock.now().max(state.stalled_until);
        let conditions = if self.is_client { &state.link.up } else { &state.link.down };
        for delay in self.dice.delays(conditions, leaves).into_iter().flatten() {
            // A datagram for a peer that is gone is lost, as on a real link.
            self.outgoing.send((leaves.saturating_add(delay), datagram.to_vec())).ok();
        }
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        loop {
            match self.incoming.try_recv() {
                Ok((arrival, datagram)) => {
                    let place = self.in_flight.partition_point(|&(other, _)| other <= arrival);
                    self.in_flight.insert(place, (arrival, datagram));
                }
                Err(error) => {
                    self.peer_dropped = error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        self.in_flight.front().filter(|&&(arrival, _)| arrival <= self.control.clock.now())?;
        self.in_flight.pop_front().map(|(_, datagram)| datagram)
    }

    fn is_closed(&self) -> bool {
        self.peer_dropped && self.in_flight.is_empty()
    }
}
