//! A server that leaves out a call of its referee, repeats one or mixes the two ways is told so, or is still right.

use hitreg::referee::{Progress, Step};
use hitreg::{Ballistics, Impact, Level};

use super::*;

/// The drawn tick of the latest command.
fn drawn(game: &Match) -> View {
    View::holding(Tick(game.server.next_tick - 7))
}

fn fire(game: &mut Match) -> Result<Shot, Foul> {
    game.pull(Trigger::new(0, EYE, AHEAD), MuzzleZone::around(EYE, 1.0))
}

fn claim(game: &mut Match, command: u32, through: Point3<f32>) -> Result<Shot, Foul> {
    let claim = Claim::hitscan(game.target, EYE.into(), through);
    game.referee.handle_claim(game.now(), command, claim, drawn(game))
}

/// Makes each of the two calls that fly projectiles so many times.
fn fly(game: &mut Match, with_command: usize, with_tick: usize) -> Vec<Step> {
    let now = game.now();
    let Match { server, referee, shooter, .. } = game;
    let past = |hit_time| server.timeline.past(Viewpoint::of(*shooter, hit_time), Level::EMPTY);
    let mut steps = Vec::from_iter((0..with_command).flat_map(|_| referee.fly_with_command(past)));
    steps.extend((0..with_tick).flat_map(|_| referee.fly_with_tick(now, past)));
    steps
}

/// It flies 100 in a step, and so meets the target in its tenth.
fn bolt(max_ping: Option<f64>) -> Rulebook {
    let mut ballistics = Ballistics::UNREAL;
    ballistics.gravity *= 0.0;
    let mut rulebook = rulebook(Weapon::projectile(6000.0, ballistics, 0.1));
    rulebook.max_ping = max_ping;
    rulebook
}

fn distant(rulebook: &Rulebook) -> Match {
    let mut game = Match::new(rulebook);
    game.referee.handle_ping(0.3);
    (0..120).for_each(|_| _ = game.tick());
    game
}

#[test]
fn a_projectile_that_is_not_flown_is_an_error_that_names_the_call() {
    for (max_ping, calls, forgotten) in [(None, [0, 1], "fly_with_command"), (Some(0.1), [1, 0], "fly_with_tick")] {
        let mut game = distant(&bolt(max_ping));
        fire(&mut game).unwrap();
        let turns = [(); 5].map(|()| (fly(&mut game, calls[0], calls[1]), game.tick()).1.hit_time);
        assert_eq!(turns[4], Err(Foul::Forgotten(forgotten)));
    }
}

#[test]
fn a_projectile_that_is_flown_twice_is_no_faster() {
    for max_ping in [None, Some(0.1)] {
        let mut game = distant(&bolt(max_ping));
        fire(&mut game).unwrap();
        let has_landed = |step: &Step| matches!(step.progress, Progress::Landed(Impact::Character(_)));
        let ticks = (0..20).position(|_| (fly(&mut game, 2, 2), game.tick()).0.iter().any(has_landed));
        assert_eq!(ticks, Some(9), "{max_ping:?}");
    }
}

#[test]
fn a_shot_above_max_ping_hits_once_if_it_is_traced_and_is_an_error_if_not() {
    let mut rulebook = pistol();
    rulebook.max_ping = Some(0.1);
    for (traces, answer) in [(0, Foul::Forgotten("trace")), (1, Foul::AlreadyJudged), (2, Foul::AlreadyJudged)] {
        let mut game = distant(&rulebook);
        let shot = fire(&mut game).unwrap();
        let past = |hit_time| game.server.timeline.past(Viewpoint::of(game.shooter, hit_time), Level::EMPTY);
        let verdicts = (0..traces).flat_map(|_| game.referee.trace(shot.command, past)).flatten();
        assert_eq!(verdicts.filter(|verdict| verdict.hit().is_some()).count(), traces.min(1));
        assert_eq!(claim(&mut game, shot.command, Point3::origin()), Err(answer));
    }
}

#[test]
fn a_trigger_pull_that_is_skipped_is_an_error_at_the_next_claim() {
    let mut rulebook = pistol();
    rulebook.weapons[0].scatter = 0.1;
    for (skipped, expected) in [(0, Ok(())), (1, Err(Foul::Forgotten("handle_trigger")))] {
        let mut game = Match::new(&rulebook);
        let mut client = Armoury::new(&rulebook, 1).unwrap();
        let trigger = Trigger::new(0, EYE, AHEAD);
        (0..skipped).for_each(|command| drop(client.fire(command, &trigger)));
        let shot = fire(&mut game).unwrap();
        let Ok(Volley::Rays(rays)) = client.fire(shot.command, &trigger) else { panic!() };
        assert_eq!(claim(&mut game, shot.command, rays[0]).map(drop), expected);
    }
}

#[test]
fn a_weapon_that_needs_holds_or_movement_is_an_error_without_them() {
    let (mut charging, mut running) = (pistol(), pistol());
    charging.weapons[0].charges = true;
    running.weapons[0].moving_scatter = 0.1;
    assert_eq!(fire(&mut Match::new(&charging)), Err(Foul::Forgotten("handle_hold")));
    assert_eq!(fire(&mut Match::new(&running)), Err(Foul::Forgotten("handle_movement")));
}

#[test]
fn a_request_beside_commands_is_an_error() {
    let mut game = Match::new(&pistol());
    let (now, view) = (game.now(), drawn(&game));
    let claim = Claim::hitscan(game.target, EYE.into(), Point3::origin());
    let past = |hit_time| game.server.timeline.past(Viewpoint::of(game.shooter, hit_time), Level::EMPTY);
    let answer = game.referee.handle_request(now, 0, claim, view, [MuzzleZone::around(EYE, 1.0)], past);
    assert_eq!(answer, Err(Foul::Mixed));
}

#[test]
fn the_dead_and_those_who_lack_the_weapon_cannot_fire() {
    let mut game = Match::new(&pistol());
    game.server.component(game.shooter).die();
    (0..10).for_each(|_| _ = game.tick());
    assert_eq!(fire(&mut game), Err(Foul::DeadShooter));

    let mut game = Match::new(&pistol());
    game.referee.set_loadout([]);
    assert_eq!(fire(&mut game), Err(Foul::NotOwned));
}

#[test]
fn a_confirmed_hit_is_on_a_life_that_goes_on() {
    for respawns in [false, true] {
        let mut game = Match::new(&pistol());
        let command = fire(&mut game).unwrap().command;
        let shot = claim(&mut game, command, Point3::origin()).unwrap();
        if respawns {
            game.server.component(game.target).respawn();
        }
        let mut rewind = game.server.timeline.rewind(Viewpoint::of(game.shooter, shot.hit_time), Level::EMPTY).unwrap();
        assert_eq!(shot.confirm(&mut rewind).unwrap()[0].hit().is_some(), !respawns);
    }
}

#[test]
fn a_burst_of_saved_commands_does_not_rush_a_projectile_past_the_window() {
    let mut rulebook = bolt(None);
    rulebook.weapons[0].authority = hitreg::weapons::Authority::View;
    // In place of a client that has saved the commands up by acknowledging late.
    rulebook.checks.speed = false;
    let mut game = Match::new(&rulebook);
    game.pull(Trigger::new(0, EYE, [1.0, 0.0, 0.0]), MuzzleZone::around(EYE, 1.0)).unwrap();
    let mut steps = 0;
    for _ in 0..100 {
        steps += fly(&mut game, 1, 0).len();
        game.referee.handle_command(game.now(), &[], drawn(&game)).unwrap();
    }
    // The window of 0.5 s and 0.2 s more are 42 steps.
    assert!((42..=43).contains(&steps), "{steps}");
}
