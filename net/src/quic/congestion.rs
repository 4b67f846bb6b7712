//! Congestion control for a sender whose rate is steady and capped.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory};

/// About twice what snapshots of 256 players take.
const MAX_BYTES_A_SECOND: f64 = 384.0 * 1024.0;
/// Acknowledgements wait for the peer's next poll, and for QUIC's own delay.
const ACKNOWLEDGEMENT_DELAY: Duration = Duration::from_millis(50);
const LEAST_WINDOW: u64 = 4 * 1200;

/// Allows a fixed rate whatever the loss, and backs off only when nothing at all gets through.
///
/// A game sends a snapshot a tick and cannot use more. Halving the window at each loss, as Cubic does, would only
/// queue those snapshots until they are stale.
#[derive(Clone)]
pub(super) struct SteadyRate {
    round_trip: Duration,
    is_cut_off: bool,
}

impl Default for SteadyRate {
    fn default() -> Self {
        Self { round_trip: Duration::from_millis(100), is_cut_off: false }
    }
}

impl Controller for SteadyRate {
    fn on_ack(&mut self, _: Instant, _: Instant, _: u64, _: bool, round_trip: &RttEstimator) {
        *self = Self { round_trip: round_trip.get(), is_cut_off: false };
    }

    fn on_congestion_event(&mut self, _: Instant, _: Instant, is_persistent: bool, _: u64) {
        self.is_cut_off |= is_persistent;
    }

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        let in_flight = MAX_BYTES_A_SECOND * (self.round_trip + ACKNOWLEDGEMENT_DELAY).as_secs_f64();
        if self.is_cut_off { LEAST_WINDOW } else { in_flight as u64 }
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn initial_window(&self) -> u64 {
        Self::default().window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for SteadyRate {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}
