use hitreg::{View, ViewCheck, ViewError};

use super::*;

/// A tick is 10 ms, and the greatest delay 150 ms.
fn having(ticks: impl IntoIterator<Item = u32>) -> ViewCheck {
    let mut check = ViewCheck::new(&Settings::default(), 0.15);
    ticks.into_iter().for_each(|tick| acknowledge(&mut check, tick));
    check
}

fn acknowledge(check: &mut ViewCheck, tick: u32) {
    check.acknowledge(Tick(tick), ServerTime(f64::from(tick) / 100.0));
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
        check.advance(0.01);
        assert_eq!(check.check(next), expected, "{next:?}");
    }
}

#[test]
fn a_view_holds_on_the_newest_snapshot_for_ever_and_before_a_long_gap_until_that_is_crossed() {
    let holds_for = |mut check: ViewCheck| {
        let mut hold = || {
            check.advance(0.01);
            check.check(view(10, 10, 0.0)).is_ok()
        };
        (0..1000).take_while(|_| hold()).count()
    };
    // 150 ms at 9.5 ms a command, after the first.
    assert_eq!([having([10]), having([10, 25]), having([10, 22])].map(holds_for), [1000, 16, 1]);
}

#[test]
fn a_snapshot_that_is_acknowledged_after_it_was_blended_across_does_not_count() {
    let mut check = having([10, 14]);
    check.check(view(10, 14, 0.1)).unwrap();
    acknowledge(&mut check, 12);
    assert_eq!(check.check(view(10, 12, 0.9)), Err(ViewError::Unacknowledged));
}
