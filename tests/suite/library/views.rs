use hitreg::referee::{Foul, Referee, Rulebook};
use hitreg::{Playback, View, ViewError};
use proptest::prelude::*;

use super::*;

/// A referee that is sent commands with nothing but views, all at one time.
struct Views {
    referee: Referee,
    tick_rate: f64,
    acknowledged: Vec<Tick>,
}

impl Views {
    fn new(settings: Settings, tick_rate: f64, max_delay: f64) -> Self {
        let mut rulebook = Rulebook::new(tick_rate, 0.0..=max_delay, []);
        (rulebook.history, rulebook.checks.age, rulebook.checks.speed) = (settings, false, false);
        let mut referee = Referee::new(&rulebook, 1, ServerTime(0.0)).unwrap();
        (0..300).for_each(|tick| referee.handle_snapshot(Tick(tick), ServerTime(f64::from(tick) / tick_rate)));
        Self { referee, tick_rate, acknowledged: Vec::new() }
    }

    fn check(&mut self, view: View) -> Result<(), ViewError> {
        let now = ServerTime(300.0 / self.tick_rate);
        match self.referee.handle_command(now, &std::mem::take(&mut self.acknowledged), view).unwrap().hit_time {
            Err(Foul::View(error)) => Err(error),
            hit_time => hit_time.map(drop).map_err(|foul| panic!("{foul}")),
        }
    }
}

/// A tick is 10 ms, and the greatest delay 150 ms.
fn having(ticks: impl IntoIterator<Item = u32>) -> Views {
    Views { acknowledged: ticks.into_iter().map(Tick).collect(), ..Views::new(Settings::default(), 100.0, 0.15) }
}

fn view(older: u32, newer: u32, fraction: f32) -> View {
    View::between(Tick(older), Tick(newer), fraction)
}

#[test]
fn a_view_is_two_neighbours_among_the_acknowledged_snapshots() {
    let cases = [
        (view(10, 16, 0.5), Ok(())),
        (view(16, 16, 0.0), Ok(())),
        (view(10, 12, 0.5), Err(ViewError::Unacknowledged)),
        (view(18, 20, 0.5), Err(ViewError::Unacknowledged)),
        (view(10, 18, 0.5), Err(ViewError::Stretched)),
        (view(16, 10, 0.5), Err(ViewError::Stretched)),
    ];
    for (view, expected) in cases {
        assert_eq!(having([10, 18, 16]).check(view), expected, "{view:?}");
    }
    assert_eq!(having([10, 23]).check(view(10, 23, 0.5)), Err(ViewError::Stretched));
}

#[test]
fn a_view_trails_the_newest_snapshot_by_the_greatest_delay_and_32_ms_at_most() {
    let verdicts = [view(81, 82, 0.81), view(81, 82, 0.79), view(50, 51, 0.0)].map(|view| having(0..=100).check(view));
    assert_eq!(verdicts, [Ok(()), Err(ViewError::Trailing), Err(ViewError::Trailing)]);
}

#[test]
fn a_view_keeps_up_within_5_percent_and_may_jump_forward() {
    for (next, expected) in [
        (view(4, 5, 0.96), Ok(())),
        (view(9, 10, 0.5), Ok(())),
        (view(4, 5, 0.94), Err(ViewError::Dragging)),
        (view(4, 4, 0.0), Err(ViewError::Dragging)),
        (view(3, 4, 0.9), Err(ViewError::Backwards)),
    ] {
        let mut check = having(0..=10);
        check.check(view(4, 4, 0.0)).unwrap();
        assert_eq!(check.check(next), expected, "{next:?}");
    }
}

#[test]
fn a_view_holds_on_the_newest_snapshot_for_ever_and_before_a_long_gap_until_that_is_crossed() {
    let holds_for = |mut check: Views| (0..1000).take_while(|_| check.check(view(10, 10, 0.0)).is_ok()).count();
    // 150 ms at 9.5 ms a command, after the first.
    assert_eq!([having([10]), having([10, 25]), having([10, 22])].map(holds_for), [1000, 16, 1]);
}

#[test]
fn a_snapshot_that_is_acknowledged_after_it_was_blended_across_does_not_count() {
    let mut check = having([10, 14]);
    check.check(view(10, 14, 0.1)).unwrap();
    check.acknowledged.push(Tick(12));
    assert_eq!(check.check(view(10, 12, 0.9)), Err(ViewError::Unacknowledged));
}

#[test]
fn playback_drops_snapshots_that_it_could_not_draw() {
    let mut playback = Playback::new(&Settings::default(), 0.1..=0.1);
    let insert = |playback: &mut Playback<()>, tick, time| playback.insert(Tick(tick), ServerTime(time), ());
    assert!(insert(&mut playback, 10, 1.0) && insert(&mut playback, 20, 1.1));
    for (tick, time) in [(10, 1.0), (15, 1.2), (30, 1.1), (30, f64::NAN), (30, f64::INFINITY)] {
        assert!(!insert(&mut playback, tick, time), "{tick} {time}");
    }
    playback.advance(0.01, ServerTime(f64::NAN));
    assert_eq!(playback.view(), None);
    playback.advance(0.01, ServerTime(1.15));
    assert_eq!(playback.view(), Some(view(10, 20, 0.5)));
    assert!(!insert(&mut playback, 15, 1.05));
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn every_view_of_a_playback_passes_whatever_the_link_and_the_clock_do(
        ticks_a_snapshot in 1_usize..8,
        max_delay in 0.0..0.3,
        max_extrapolation in prop_oneof![Just(0.0), 0.0..0.125],
        // For each tick: by how many its snapshot is late, unless it is lost, and a jump of the client's clock.
        ticks in prop::collection::vec(
            (prop::option::weighted(0.7, prop_oneof![9 => 0_usize..4, 1 => 0_usize..40]), prop::option::weighted(0.05, -0.3..0.3)),
            300,
        ),
    ) {
        let time_of = |tick: usize| ServerTime(tick as f64 / 60.0);
        let mut settings = Settings::default();
        settings.max_extrapolation = max_extrapolation;
        let mut playback = Playback::new(&settings, 0.05..=max_delay);
        let mut check = Views::new(settings, 60.0, max_delay);
        let mut clock_error = 0.0;
        for (now, &(_, jump)) in ticks.iter().enumerate() {
            for sent in (0..=now).step_by(ticks_a_snapshot).filter(|&sent| ticks[sent].0 == Some(now - sent)) {
                if playback.insert(Tick(sent as u32), time_of(sent), Tick(sent as u32)) {
                    check.acknowledged.push(Tick(sent as u32));
                }
            }
            clock_error = jump.unwrap_or(clock_error);
            playback.advance(1.0 / 60.0, ServerTime(time_of(now).0 + clock_error));
            if let Some(view) = playback.view() {
                prop_assert_eq!(check.check(view), Ok(()), "tick {}: {:?}", now, view);
                prop_assert_eq!(playback.drawn(), Some([&view.older(), &view.newer()]));
            }
        }
        prop_assert!(playback.view().is_some());
    }
}
