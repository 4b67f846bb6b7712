//! Keeps quinn's congestion control out of the way. [`Throttle`](super::throttle::Throttle) takes its place.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::congestion::{Controller, ControllerFactory};

/// More than the throttle lets out in the longest outage. It only bounds the memory for a peer that never acknowledges.
const WINDOW_BYTES: u64 = 2 << 20;

/// A window that loss does not shrink and an outage does not fill.
///
/// A game sends a snapshot a tick and cannot use more, so halving the window at each loss would only queue snapshots
/// until they are stale. And once a window is full, quinn sends only probes, whose interval doubles without a useful limit.
#[derive(Clone)]
pub(super) struct WideWindow;

impl Controller for WideWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        WINDOW_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn initial_window(&self) -> u64 {
        WINDOW_BYTES
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for WideWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}
