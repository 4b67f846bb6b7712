//! A program that leaves a call out, repeats it or moves it gets an error, or verdicts that are still right.
//!
//! `play`, `rule_on`, `send` and `command` take their event by value, so a repeat does not compile. The doc of
//! `ServerEnd::play` has that test.

use super::*;

/// Fires a scattering gun and a projectile at a target who moves.
fn play(mut bout: Bout) -> Bout {
    bout.strafer = Some(BOB);
    bout.hold(ALICE, "gun", 4.0);
    bout.hold(ALICE, "seeker", 3.0);
    bout.run(2.0);
    bout
}

fn assert_right(bout: &Bout, least: usize, what: impl std::fmt::Debug) {
    let [seen, confirmed] = bout.agreement(ALICE);
    assert!(seen >= least && seen == confirmed, "{what:?}: {confirmed} of {seen}, with {:?}", bout.refusals(ALICE));
    assert_eq!(bout.errors, [], "{what:?}");
}

#[test]
fn each_call_of_the_loops_is_left_out_repeated_and_moved() {
    use Call::*;
    let repeatable =
        [ServerReceive, ServerPoll, ServerDatagram, ClientReceive, ClientPoll, ClientDatagram, Frame, Fire];
    let left_out = repeatable.into_iter().chain([Play, RuleOn, Send, Command]).map(Slip::LeaveOut);
    let moved = [ServerReceive, Play, RuleOn, Send, Command, Frame, Fire].map(Slip::Move);
    for slip in left_out.chain(repeatable.map(Slip::Repeat)).chain(moved) {
        let mut bout = Bout::new(&[GUN]).duel(bad_link(), 10.0);
        bout.slip = Some(slip);
        let bout = play(bout);
        let expected: &[EndError] = match slip {
            Slip::LeaveOut(Play) => &[EndError::Unanswered("play")],
            Slip::LeaveOut(Send) => &[EndError::Unanswered("send")],
            Slip::LeaveOut(Command) => &[EndError::Unanswered("command")],
            Slip::Move(Play) => &[EndError::Unanswered("play"), EndError::Stale("play")],
            Slip::Move(Send) => &[EndError::Unanswered("send"), EndError::Stale("send")],
            Slip::Move(Command) => &[EndError::Unanswered("command"), EndError::Stale("command")],
            Slip::Move(RuleOn) => &[EndError::Stale("rule_on")],
            _ => &[],
        };
        if expected.is_empty() {
            assert_right(&bout, 35, slip);
        }
        assert!(bout.errors.starts_with(expected), "{slip:?}: {:?}", bout.errors.first());
    }
}

#[test]
fn joining_and_leaving_are_left_out_and_repeated() {
    let mut bout = Bout::new(&[GUN]).duel(ping(60.0), 10.0);
    assert_eq!(bout.server.join(ALICE), Err(EndError::IdInUse(ALICE)));
    let unknown = Err(EndError::UnknownPlayer(BOB));
    assert_eq!(
        [bout.server.leave(BOB), bout.server.kick(BOB), bout.server.resupply(BOB)],
        [(); 3].map(|()| unknown.clone())
    );

    // A client that was never joined hears nothing, and a player who was never removed falls silent.
    bout.join(PlayerId(3), ping(60.0), [0.0, 9.0, 1.5]);
    bout.server.leave(PlayerId(3)).unwrap();
    bout.seats.remove(&ALICE);
    bout.run(15.5);
    assert_eq!(bout.seat(PlayerId(3)).client.ending(), Some(hitreg::protocol::Ending::TimedOut));
    assert!(bout.server.channel(ALICE).is_none() && bout.errors.is_empty());
}

#[test]
fn a_living_player_who_is_not_posed_and_a_pose_that_is_no_number_are_errors() {
    let mut bout = Bout::new(&[GUN]).duel(ping(60.0), 10.0);
    bout.places.remove(&ALICE);
    bout.run(0.02);
    assert_eq!(bout.errors.pop(), Some(EndError::NotPosed(ALICE)));
    bout.put(ALICE, [f32::NAN; 3]);
    bout.run(0.02);
    assert_eq!(bout.errors.pop(), Some(EndError::Pose(PoseError::BadRoot)));
}

#[test]
fn deaths_respawns_teleports_and_refills_can_be_repeated_and_come_in_any_order() {
    type Declare = fn(&mut ServerEnd<Balls>, PlayerId);
    let [die, respawn, teleport]: [Declare; 3] = [ServerEnd::die, ServerEnd::respawn, ServerEnd::teleport];
    let resupply: Declare = |server, _| server.resupply(ALICE).unwrap();
    for calls in
        [[die, die, respawn], [die, respawn, respawn], [teleport, respawn, teleport], [resupply, respawn, resupply]]
    {
        for apart in [0.0, 0.05] {
            let mut bout = Bout::new(&[GUN]).duel(bad_link(), 10.0);
            for call in calls {
                [ALICE, BOB].into_iter().for_each(|id| call(&mut bout.server, id));
                bout.run(apart);
            }
            bout.run(0.5);
            assert_right(&play(bout), 35, apart);
        }
    }
}

#[test]
fn a_player_above_max_ping_still_hits_with_bullets_and_projectiles() {
    let bolt = "name = 'bolt', kind = 'projectile', damage = 7, fire_delay = 1, speed = 5000, gravity = 0";
    let limit = |rulebook: &mut Rulebook| rulebook.max_ping = Some(0.1);
    let mut bout = Bout::with(Space::godot(), &[GUN, bolt], limit).duel(ping(200.0), 10.0);
    for weapon in ["gun", "bolt"] {
        bout.tap(ALICE, weapon);
        bout.run(1.0);
    }
    assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (27.0, vec![]));
}

#[test]
fn refused_shots_leave_the_scatter_in_step() {
    let mut bout = Bout::new(&[GUN]).duel(ping(200.0), 20.0);
    bout.server.set_loadout(ALICE, &["seeker"]).unwrap();
    bout.run(0.5);
    assert_eq!(bout.seat(ALICE).client.can_fire("gun"), Err(client::FireError::NotOwned));
    bout.server.set_loadout(ALICE, &["gun", "seeker"]).unwrap();
    bout.run(0.5);
    bout.server.respawn(ALICE);
    bout.run(0.05);
    bout.tap(ALICE, "gun");
    bout.run(0.5);
    assert_eq!((bout.damage_to(BOB), bout.refusals(ALICE)), (0.0, vec![Foul::DeadShooter]));

    bout.seat(ALICE).events.clear();
    assert_right(&play(bout), 35, "after the refusals");
}

#[test]
fn a_weapon_that_is_misspelt_is_an_error() {
    let mut bout = Bout::new(&[GUN]).duel(ping(60.0), 10.0);
    assert_eq!(bout.server.set_loadout(ALICE, &["gnu"]), Err(EndError::UnknownWeapon("gnu".into())));
    bout.tap(ALICE, "gnu");
    assert_eq!(bout.errors[0], EndError::UnknownWeapon("gnu".into()));
}

#[test]
fn a_loop_that_drops_the_time_that_it_missed_recovers() {
    // By the real clock that takes a second. A clock that has stopped too must first run the commands of the pause.
    for (seconds, stops_clock, recovery) in [(0.2, false, 1.0), (1.7, false, 1.0), (3.0, false, 1.0), (1.7, true, 2.7)]
    {
        let mut bout = Bout::new(&[GUN]).duel(bad_link(), 10.0);
        bout.pause = Some((2.0..2.0 + seconds, stops_clock));
        bout.hold(ALICE, "gun", 0.5 + seconds + recovery);
        bout.seat(ALICE).events.clear();
        assert_right(&play(bout), 35, (seconds, stops_clock));
    }
}

#[test]
fn a_match_that_runs_out_of_ticks_says_so() {
    let mut bout = Bout::new(&[]);
    let years = Duration::from_secs(3 * 365 * 86_400);
    assert_eq!(bout.server.poll(years, &bout.game).err(), Some(EndError::OutOfTicks));
}
