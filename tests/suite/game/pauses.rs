//! A server whose loop stops for a while.

use super::*;

#[test]
fn shots_from_one_second_after_a_pause_of_the_server_all_confirm() {
    for pause in [200, 1200, 3000, 10_000].map(ms) {
        let mut duel = Duel::new(rules(|rules| rules.lethal = false));
        duel.game.set_frame_rate(duel.shooter, 144.0);
        duel.game.controls(duel.target).walk.y = 0.3;
        duel.game.pause_server(pause);
        duel.game.run(pause.as_secs_f64() + 1.0);
        for _ in 0..10 {
            let shot = duel.fire("pistol");
            duel.game.run(0.3);
            assert!(matches!(duel.game.reply(duel.shooter, shot.id), Some(Reply::Hit(_))), "{pause:?}");
        }
    }
}

#[test]
fn the_range_loses_hits_to_a_long_pause_and_recovers_within_a_second() {
    for (weapon, pause) in [("smg", 1200), ("rifle", 3000), ("smg", 10_000)] {
        let score = range::run(weapon, 600, |range| range.pause = Some(ms(pause)));
        assert!(score.lost > 0 && score.confirmed > 100 && score.recovered_ms.unwrap() < 1000, "{score:?}");
    }
}

#[test]
fn no_honest_shot_is_refused_as_future_after_a_short_pause() {
    for weapon in ["smg", "rifle", "rocket"] {
        let score = range::run(weapon, 300, |range| range.pause = Some(ms(300)));
        assert!(score.confirmed > 0 && !score.refused.contains_key("future"), "{score:?}");
    }
}
