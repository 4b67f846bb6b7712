//! Characters by a game's own ids.

use hitreg::{Hit, Hitbox, LagCompensation, Layout, Level, Roster, ServerTime, Tick, Timeline, Trace};

#[derive(Default)]
struct Game {
    roster: Roster<&'static str>,
    timeline: Timeline,
    ticks: u32,
}

impl Game {
    fn join(&mut self, id: &'static str, x: f32) {
        self.roster.insert(id, LagCompensation::new(&Layout::new([Hitbox::sphere("head", 1.0)]).unwrap()));
        self.roster.get_mut(&id).unwrap().place([x, 0.0, 0.0]).unwrap();
    }

    fn play(&mut self, ticks: u32) {
        for tick in self.ticks..self.ticks + ticks {
            self.roster.record(&mut self.timeline, Tick(tick), ServerTime(f64::from(tick) / 60.0)).unwrap();
        }
        self.ticks += ticks;
    }

    fn shoot(&self, tick: u32) -> Hit {
        let ray = Trace::ray([0.0; 3].into(), [100.0, 0.0, 0.0].into()).unwrap();
        self.timeline.past(Tick(tick), Level::EMPTY).unwrap().trace(&ray).unwrap().into_hit().unwrap()
    }
}

#[test]
fn one_who_has_left_keeps_their_id_while_a_shot_can_meet_them() {
    let mut game = Game::default();
    game.join("bob", 10.0);
    game.play(5);
    assert!(game.roster.remove(&"bob"));
    assert!(!game.roster.remove(&"bob"));
    game.play(5);
    let hit = game.shoot(2);
    assert_eq!(game.roster.id(hit.victim), Some(&"bob"));
    assert!(game.roster.get_mut(&"bob").is_none());

    game.play(60);
    assert_eq!(game.roster.id(hit.victim), None);
    assert_eq!(game.roster.entity(&"bob"), None);
}

#[test]
fn an_id_that_is_used_again_names_the_newcomer_after_the_first_is_forgotten() {
    let mut game = Game::default();
    game.join("bob", 10.0);
    game.play(5);
    game.join("bob", 20.0);
    game.play(5);
    assert!(!game.shoot(2).is_on_current_life(game.roster.world()));
    assert!(game.shoot(7).is_on_current_life(game.roster.world()));

    game.play(60);
    assert_eq!(game.roster.entity(&"bob"), Some(game.shoot(69).victim));
}
