//! Summing the time that is spent in each `tracing` span.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[derive(Default)]
pub(crate) struct Spans(Mutex<Vec<Total>>);

struct Total {
    name: &'static str,
    entered: Instant,
    time: Duration,
    count: u32,
}

impl Spans {
    /// Microseconds in `name` for each time that `unit` was entered.
    pub(crate) fn micros(&self, name: &str, unit: &str) -> f64 {
        let totals = self.0.lock().unwrap();
        let find = |name: &str| totals.iter().find(|total| total.name == name).unwrap();
        find(name).time.as_secs_f64() * 1e6 / f64::from(find(unit).count)
    }

    pub(crate) fn reset(&self) {
        self.0.lock().unwrap().iter_mut().for_each(|total| (total.time, total.count) = (Duration::ZERO, 0));
    }
}

impl Subscriber for Spans {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_span()
    }

    fn new_span(&self, attributes: &Attributes) -> Id {
        let (mut totals, name) = (self.0.lock().unwrap(), attributes.metadata().name());
        let index = totals.iter().position(|total| total.name == name).unwrap_or_else(|| {
            totals.push(Total { name, entered: Instant::now(), time: Duration::ZERO, count: 0 });
            totals.len() - 1
        });
        Id::from_u64(index as u64 + 1)
    }

    fn enter(&self, id: &Id) {
        self.0.lock().unwrap()[id.into_u64() as usize - 1].entered = Instant::now();
    }

    fn exit(&self, id: &Id) {
        let total = &mut self.0.lock().unwrap()[id.into_u64() as usize - 1];
        (total.time, total.count) = (total.time + total.entered.elapsed(), total.count + 1);
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}
}
