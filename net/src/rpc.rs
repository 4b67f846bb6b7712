//! Declaring calls once for both ends.

/// Declares a set of calls, as a stub for the caller and a trait for the handler.
///
/// A `Reliable` call is sent with every flush until it is acknowledged, and runs once, in order. An `Unreliable` one
/// is sent once, and runs at most once, in any order. Calls are numbered in order, up to 256 of them, so add new
/// ones at the end.
///
/// Several sets can share a connection: ask [`Call::is_for`](crate::Call::is_for) which handler takes a call. A set is
/// known by a 16-bit hash of its first call's name, so that must be the same on both ends. If two sets that go the same
/// way begin alike, or to rename that call, name the set yourself, as in
/// `pub struct ChatStub = "chat";`. The empty name saves three bytes a call, and the two ends of `hitreg` have taken it.
///
/// A call may end in `if` and a condition on its arguments, as with Unreal's `WithValidation`. One that fails it runs
/// nothing, and `dispatch` returns [`Invalid`](crate::DecodeError::Invalid).
///
/// Arguments are serde types. The wire has no field names, so it cannot carry `#[serde(untagged)]`, `tag`, `flatten`,
/// `skip_serializing_if`, a field that is skipped in one direction only, or `serde_json::Value`. In a debug build the
/// stub decodes each argument once itself, and returns [`Undecodable`](crate::SendError::Undecodable) if that fails.
///
/// The stub wraps an [`Outbox`](crate::Outbox), and its methods return `Result<(), SendError>`. The trait also gets
/// a method `dispatch`, which decodes a [`Call`](crate::Call) and runs it.
///
/// ```
/// use hitreg_net::{Connection, Link, VirtualClock};
/// use std::time::Duration;
///
/// hitreg_net::rpc! {
///     /// Makes calls on the server.
///     pub struct ServerStub;
///     /// What the server does with them.
///     pub trait ServerHandler {
///         /// Claims a hit.
///         Reliable fn score_request(victim: u16, hit_time: f64) if hit_time.is_finite();
///     }
/// }
///
/// struct Game(Vec<u16>);
/// impl ServerHandler for Game {
///     fn score_request(&mut self, victim: u16, _hit_time: f64) {
///         self.0.push(victim);
///     }
/// }
///
/// let clock = VirtualClock::default();
/// let (client_end, server_end, _) = Link::with_ping_ms(100.0).connect(&clock, 1);
/// let (mut client, mut server) = (Connection::new(client_end), Connection::new(server_end));
///
/// ServerStub(&mut client).score_request(7, 12.5)?;
/// client.flush(clock.now());
///
/// clock.advance_to(Duration::from_millis(50));
/// server.receive(clock.now());
/// let mut game = Game(Vec::new());
/// while let Some(call) = server.poll_call() {
///     game.dispatch(&call)?;
/// }
/// assert_eq!(game.0, [7]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
#[doc(alias = "UFUNCTION")]
macro_rules! rpc {
    (
        $(#[$stub_meta:meta])* $stub_vis:vis struct $stub:ident $(= $set:literal)?;
        $(#[$handler_meta:meta])* $handler_vis:vis trait $handler:ident {
            $(
                $(#[$call_meta:meta])*
                $delivery:ident fn $call:ident($($argument:ident: $type:ty),* $(,)?) $(if $is_valid:expr)?;
            )+
        }
    ) => {
        $(#[$stub_meta])*
        $stub_vis struct $stub<'a>(#[doc = "Usually the connection to the handler."] $stub_vis &'a mut dyn $crate::Outbox);

        $(#[$handler_meta])*
        #[allow(clippy::too_many_arguments)]
        $handler_vis trait $handler {
            $($(#[$call_meta])* fn $call(&mut self, $($argument: $type),*);)+

            /// Decodes `call` and runs its method. A malformed call runs nothing, and nor does one of another set.
            fn dispatch(&mut self, call: &$crate::Call) -> ::core::result::Result<(), $crate::DecodeError> {
                $crate::rpc!(@numbers Number $($call)+);
                let is_ours = call.is_for::<$stub>();
                $(if is_ours && (call.number(), call.delivery()) == (Number::$call as u8, $crate::Delivery::$delivery) {
                    let ($($argument,)*): ($($type,)*) = call.arguments(stringify!($call))?;
                    $(let is_valid: bool = $is_valid;
                    if !is_valid {
                        return Err($crate::DecodeError::Invalid(stringify!($call)));
                    })?
                    self.$call($($argument),*);
                    return Ok(());
                })+
                Err($crate::DecodeError::UnknownCall(call.number()))
            }
        }

        const _: () = {
            $crate::rpc!(@numbers Number $($call)+);
            const SET: u16 = $crate::Call::set_named([$($set,)? $(stringify!($call)),+][0]);
            assert!(SET != 0 || [$(Number::$call),+].len() < 256, "the set with the empty name has up to 255 calls");

            impl $crate::CallSet for $stub<'_> {
                const SET: u16 = SET;
            }

            #[allow(clippy::too_many_arguments)]
            impl $stub<'_> {
                $($(#[$call_meta])*
                $stub_vis fn $call(&mut self, $($argument: $type),*) -> ::core::result::Result<(), $crate::SendError> {
                    if ::core::cfg!(debug_assertions) {
                        $($crate::Call::check(stringify!($argument), &$argument)?;)*
                    }
                    let call = $crate::Call::encode($crate::Delivery::$delivery, Number::$call as u8, &($($argument,)*))?;
                    self.0.send(call.in_set(SET))
                })+
            }
        };
    };
    (@numbers $name:ident $($call:ident)+) => {
        #[allow(non_camel_case_types)]
        #[repr(u8)]
        enum $name { $($call),+ }
    };
}
