//! Timing `tracing` spans.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

pub(crate) struct Spans {
    is_timed: fn(&str) -> bool,
    is_stopped: AtomicBool,
    timings: Mutex<Vec<Timing>>,
}

struct Timing {
    name: &'static str,
    entered: Instant,
    micros: Vec<f64>,
}

impl Spans {
    /// Times those that `is_timed` chooses by their names. Each costs about 0.1 µs.
    pub(crate) fn of(is_timed: fn(&str) -> bool) -> Self {
        Self { is_timed, is_stopped: AtomicBool::new(false), timings: Mutex::default() }
    }

    /// The microseconds of each time that `name` was entered.
    pub(crate) fn each(&self, name: &str) -> Vec<f64> {
        let timings = self.timings.lock().unwrap();
        timings.iter().find(|timing| timing.name == name).map(|timing| timing.micros.clone()).unwrap_or_default()
    }

    /// Microseconds in `name` for each time that `unit` was entered.
    pub(crate) fn micros(&self, name: &str, unit: &str) -> f64 {
        self.each(name).iter().sum::<f64>() / self.each(unit).len() as f64
    }

    pub(crate) fn reset(&self) {
        self.timings.lock().unwrap().iter_mut().for_each(|timing| timing.micros.clear());
    }

    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl Subscriber for Spans {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_span() && (self.is_timed)(metadata.name())
    }

    fn new_span(&self, attributes: &Attributes) -> Id {
        let name = attributes.metadata().name();
        let mut timings = self.timings.lock().unwrap();
        let index = timings.iter().position(|timing| timing.name == name).unwrap_or_else(|| {
            timings.push(Timing { name, entered: Instant::now(), micros: Vec::new() });
            timings.len() - 1
        });
        Id::from_u64(index as u64 + 1)
    }

    fn enter(&self, id: &Id) {
        self.timings.lock().unwrap()[id.into_u64() as usize - 1].entered = Instant::now();
    }

    fn exit(&self, id: &Id) {
        let timing = &mut self.timings.lock().unwrap()[id.into_u64() as usize - 1];
        if !self.is_stopped.load(Relaxed) {
            timing.micros.push(timing.entered.elapsed().as_secs_f64() * 1e6);
        }
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}
}
