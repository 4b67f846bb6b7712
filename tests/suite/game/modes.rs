//! A user's own rules, properties, cover and calls.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hitreg::nalgebra::Point3;
use hitreg::rig::Rig;
use hitreg::{HitTime, Refusal, View};
use hitreg_game::protocol::{Ending, Property};
use hitreg_game::{Arena, Caller, ConfirmedHit, GameMode, Match, ServerEvent};
use hitreg_net::{Call, DecodeError, SendError};

use super::*;

const SHIELDED: Property<bool> = Property::new("shielded");
const COUNT: Property<u32> = Property::new("count");

hitreg_net::rpc! {
    struct ServerStub;
    trait ServerHandler {
        /// Its number is also that of the game's `command`.
        Reliable fn shout(number: u32) if number != 13;
        Unreliable fn whisper(number: u32);
        Reliable fn lecture(text: String);
    }
}

hitreg_net::rpc! {
    struct ClientStub;
    trait ClientHandler {
        Reliable fn echo(number: u32);
        Reliable fn repeat(text: String);
    }
}

/// Notes all that it hears. A hit counts unless the victim was seen shielded.
#[derive(Default)]
struct Witness {
    log: Vec<String>,
    calls: Vec<(u32, Result<HitTime, Foul>)>,
    /// For each hit, whether the victim was shielded as seen, and is now.
    hits: Vec<[bool; 2]>,
}

impl GameMode for Witness {
    fn on_spawn(&mut self, _: &mut Match, player: PlayerId) {
        self.log.push(format!("{} spawns", player.0));
    }

    fn on_hit(&mut self, _: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
        self.hits.push([&hit.victim.seen, &hit.victim.now].map(|state| state.get(SHIELDED)));
        (!hit.victim.seen.get(SHIELDED)).then_some(hit.strike.damage * 2.0)
    }

    fn on_death(&mut self, _: &mut Match, victim: PlayerId, killer: PlayerId) {
        self.log.push(format!("{} kills {}", killer.0, victim.0));
    }

    fn on_leave(&mut self, game: &mut Match, player: PlayerId) {
        self.log.push(format!("{} leaves {:?}", player.0, game.state(player).team()));
    }

    fn on_call(&mut self, caller: Caller, call: &Call) -> Result<(), DecodeError> {
        (self, caller).dispatch(call)
    }
}

impl ServerHandler for (&mut Witness, Caller<'_>) {
    fn shout(&mut self, number: u32) {
        let (witness, caller) = self;
        witness.calls.push((number, caller.view()));
        ClientStub(caller.game.multicast()).echo(number).unwrap();
    }

    fn lecture(&mut self, text: String) {
        ClientStub(self.1.game.multicast()).repeat(text).unwrap();
    }

    fn whisper(&mut self, number: u32) {
        let (_, caller) = self;
        ClientStub(caller.game.client(caller.player)).echo(number).unwrap();
    }
}

impl ClientHandler for Vec<u32> {
    fn echo(&mut self, number: u32) {
        self.push(number);
    }

    fn repeat(&mut self, _: String) {}
}

fn lossy() -> Link {
    Link::with_ping_ms(120.0).jitter_ms(20.0).loss_percent(10.0)
}

impl Duel {
    fn witnessed(link: Link, rules: Rules) -> Self {
        let mut duel = Self::over(link, rules);
        duel.game.server().set_mode(Witness::default());
        duel
    }

    fn witness(&mut self) -> &mut Witness {
        self.game.server().mode().unwrap()
    }

    fn echoes(&mut self, player: PlayerId) -> Vec<u32> {
        let mut echoes = Vec::new();
        for event in self.game.events(player) {
            if let ClientEvent::Call(call) = event {
                echoes.dispatch(call).unwrap();
            }
        }
        echoes
    }
}

#[test]
fn the_rules_decide_the_damage_and_hear_of_each_life_and_the_victim_is_told() {
    let mut duel = Duel::witnessed(lossy(), rules(|rules| rules.health = 110.0));
    let shooter = duel.shooter;
    let target = duel.target;
    for ammunition in [14, 13] {
        let shot = duel.fire("pistol");
        assert_eq!(duel.game.expect_hit(shooter, shot.id, target), 60.0);
        assert_eq!(duel.game.client(shooter).ammunition("pistol"), Some(ammunition));
        duel.game.run(0.2);
    }
    let hurts = duel.game.events(target).iter().filter_map(|event| match *event {
        ClientEvent::Hurt { by, amount, health, .. } => Some((by, amount, health)),
        _ => None,
    });
    assert_eq!(hurts.collect::<Vec<_>>(), [(shooter, 60.0, 50.0), (shooter, 60.0, 0.0)]);
    duel.game.run_until(|game| game.client(target).health() == Some(110.0));
    duel.game.server().set_health(shooter, -5.0);
    duel.game.server().set_team(target, Some(2));
    duel.game.leave(target);
    duel.game.run(0.5);
    assert_eq!(duel.witness().log, ["0 spawns", "1 spawns", "0 kills 1", "1 spawns", "0 kills 0", "1 leaves Some(2)"]);
}

#[test]
fn a_property_as_seen_is_what_the_shooters_client_showed_and_an_overruled_marker_is_denied() {
    let mut rules = rules_with_weapon("kind = 'hitscan'\ndamage = 0");
    rules.lethal = false;
    let mut duel = Duel::witnessed(lossy(), rules);
    let shooter = duel.shooter;
    let target = duel.target;
    let mut shown = Vec::new();
    for tick in 0..1500 {
        duel.game.server().set(target, SHIELDED, tick / 23 % 2 == 1).unwrap();
        if let Ok(shot) = duel.game.fire(shooter, "custom") {
            shown.push((shot.id, duel.game.client(shooter).state(target).get(SHIELDED)));
        } else {
            duel.game.tick();
        }
    }
    duel.game.run(1.0);
    let hits = duel.witness().hits.clone();
    assert!(hits.iter().map(|[seen, _]| seen).eq(shown.iter().map(|(_, shielded)| shielded)));
    assert!(hits.contains(&[true, false]) && hits.contains(&[false, true]));

    let denied = duel.game.events(shooter).iter().filter_map(|event| match event {
        ClientEvent::Denied { shot, reply: Reply::Refused(Foul::Overruled), .. } => Some(*shot),
        _ => None,
    });
    assert!(denied.eq(shown.iter().filter(|(_, shielded)| *shielded).map(|&(shot, _)| shot)));
}

#[test]
fn a_marker_is_denied_even_if_the_reply_comes_before_the_hit_is_seen() {
    let rules = rules_with_weapon("kind = 'projectile'\ndamage = 5\nspeed = 1000\ngravity = 0\nflight = 'present'");
    let mut duel = Duel::new(rules);
    let shot = duel.fire("custom");
    // The server's copy meets this at once. The client's has passed before it is drawn.
    duel.game.server().spawn_cover("crate", [100.0, 0.0, 150.0], [5.0, 100.0, 150.0], Rotator::default());
    assert_eq!(duel.health(), 100.0);
    let events = duel.game.events(duel.shooter);
    let [_fired, judged, _landed, seen, denied] = &events[..] else { panic!("{events:?}") };
    assert!(matches!((judged, seen), (ClientEvent::Judged(..), ClientEvent::Seen(..))));
    assert!(matches!(denied, ClientEvent::Denied { shot: id, hits, .. } if *id == shot.id && hits.len() == 1));
}

#[test]
fn properties_reach_a_late_joiner_and_a_client_that_stalls_while_they_all_change() {
    let mut duel = Duel::over(lossy(), Rules::default());
    let targets: Vec<_> =
        (0..40).map(|y| duel.game.server().add_target([0.0, y as f32 * 100.0, 0.0]).unwrap()).collect();
    duel.game.server().set_team(duel.shooter, Some(3));
    duel.game.server().set(duel.shooter, SHIELDED, false).unwrap();
    duel.game.link(duel.shooter).stall(ms(5000));
    for count in 1..=320 {
        targets.iter().for_each(|&target| duel.game.server().set(target, COUNT, count).unwrap());
        duel.game.tick();
    }
    let late = duel.game.join(lossy(), [0.0; 3]);
    duel.game.run(2.0);
    for player in [duel.shooter, late] {
        let client = duel.game.client(player);
        assert!(client.ending().is_none() && targets.iter().all(|&target| client.state(target).get(COUNT) == 320));
        assert_eq!(client.state(duel.shooter).team(), Some(3));
    }
    assert_eq!([duel.shooter, late].map(|player| duel.game.client(player).state(player).team()), [Some(3), None]);
    assert_eq!(
        duel.game.events(late).iter().filter(|event| matches!(event, ClientEvent::Replicated { .. })).count(),
        41
    );

    const MOTTO: Property<String> = Property::new("motto");
    assert!(matches!(duel.game.server().set(late, MOTTO, "a".repeat(993)), Err(SendError::TooLarge(_))));
    duel.game.server().set(late, MOTTO, "a".repeat(992)).unwrap();
    duel.game.run_until(|game| game.client(late).state(late).get(MOTTO).len() == 992);
}

#[test]
fn a_users_calls_reach_their_handlers_with_the_frame_that_was_drawn_and_shots_go_on() {
    let mut duel = Duel::witnessed(lossy(), Rules::default());
    let shooter = duel.shooter;
    let target = duel.target;
    let mut views: Vec<(u32, View)> = Vec::new();
    for number in 100..200 {
        let client = duel.game.client(shooter);
        client.draw_frame(ms(number as u64 % 15), &Default::default());
        views.push((number, client.view().unwrap()));
        ServerStub(client).shout(number).unwrap();
        duel.game.tick();
    }
    ServerStub(duel.game.client(target)).whisper(7).unwrap();
    duel.fire("pistol");
    assert_eq!((duel.health(), duel.refusals()), (40.0, vec![]));
    assert_eq!(duel.witness().calls, views.iter().map(|&(number, view)| (number, Ok(view.into()))).collect::<Vec<_>>());
    assert!(duel.echoes(shooter).into_iter().eq(100..200));
    assert_eq!(duel.echoes(target).iter().filter(|&&number| number == 7).count(), 1);

    // Straight onto the connection, as a released program would send it.
    ServerStub(duel.game.client(shooter).server().0).shout(1).unwrap();
    duel.game.link(shooter).stall(ms(1000));
    ServerStub(duel.game.client(shooter)).shout(2).unwrap();
    duel.game.run(2.0);
    assert_eq!(duel.witness().calls[101], (2, Err(Refusal::TooOld.into())));
}

#[test]
fn a_call_that_fails_validation_drops_its_sender_and_one_that_nobody_handles_is_only_counted() {
    let mut duel = Duel::new(Rules::default());
    ServerStub(duel.game.client(duel.shooter)).shout(13).unwrap();
    duel.game.run(0.5);
    assert_eq!(duel.game.server().refusals(duel.shooter).collect::<Vec<_>>(), [(Foul::Malformed, 1)]);

    duel.game.server().set_mode(Witness::default());
    [12, 13, 14].into_iter().for_each(|number| ServerStub(duel.game.client(duel.shooter)).shout(number).unwrap());
    duel.game.run(0.5);
    assert_eq!(duel.game.client(duel.shooter).ending(), Some(Ending::Kicked));
    assert!(
        std::iter::from_fn(|| duel.game.server().poll_event()).any(|event| event == ServerEvent::Left(duel.shooter))
    );
    assert_eq!([duel.echoes(duel.shooter), duel.echoes(duel.target)], [[12], [12]]);
}

#[test]
fn a_flood_of_calls_that_are_each_multicast_delays_only_its_sender() {
    let mut duel = Duel::witnessed(Link::with_ping_ms(300.0), Rules::default());
    duel.game.server().set_health(duel.target, 1000.0);
    for _ in 0..100 {
        (0..20).for_each(|_| ServerStub(duel.game.client(duel.target)).shout(0).unwrap());
        duel.game.tick();
    }
    assert!((500..=530).contains(&duel.witness().calls.len()), "{}", duel.witness().calls.len());
    let lecturer = duel.game.join(Link::default(), [0.0, 500.0, 0.0]);
    for _ in 0..400 {
        (0..2).for_each(|_| ServerStub(duel.game.client(lecturer)).lecture("a".repeat(1000)).unwrap());
        duel.game.tick();
    }
    let shot = duel.fire("pistol");
    let fired_at = duel.game.now();
    assert_eq!(duel.game.expect_hit(duel.shooter, shot.id, duel.target), 60.0);
    assert!(duel.game.now() < fired_at + ms(350));
}

#[test]
fn spawned_cover_blocks_exactly_when_it_was_drawn_in_the_way() {
    let mut duel = Duel::over(lossy(), rules_with_weapon("kind = 'hitscan'\ndamage = 0\npenetration = 1"));
    let shooter = duel.shooter;
    let mut cover = None;
    let mut shots = Vec::new();
    for tick in 0..1500 {
        let server = duel.game.server();
        let centre = [500.0, (tick % 101) as f32 * 4.0 - 150.0, 150.0];
        match (tick % 101, cover) {
            (20, _) => cover = server.spawn_cover("shield", centre, [5.0, 100.0, 150.0], Rotator::default()),
            (90, Some(cover)) => server.remove_cover(cover),
            (_, Some(cover)) => server.move_cover(cover, centre, Rotator::default()),
            _ => {}
        }
        let Ok(shot) = duel.game.fire(shooter, "custom").inspect_err(|_| duel.game.tick()) else { continue };
        let drawn = duel.game.client(shooter).drawn_hitboxes();
        let gap =
            drawn.iter().find(|(owner, _)| owner.is_none()).map_or(50.0, |(_, placed)| placed.location.y.abs() - 100.0);
        shots.extend((gap.abs() > 3.0).then_some((shot.id, gap < 0.0)));
    }
    assert!((60..150).contains(&shots.iter().filter(|(_, is_covered)| *is_covered).count()));
    for (shot, is_covered) in shots {
        assert_eq!(duel.game.explain(shooter, shot).contains("blocked by the shield"), is_covered);
        assert_eq!(matches!(duel.game.reply(shooter, shot), Some(Reply::Hit(_))), !is_covered);
    }
}

#[test]
fn a_match_has_up_to_256_pieces_of_cover_whatever_their_numbers() {
    let mut duel = Duel::new(Rules::default());
    let spawned = (0..300).map_while(|index| {
        let number = [f32::NAN, f32::INFINITY, -1e30, 0.0, -7.0][index % 5];
        duel.game.server().spawn_cover("junk", [number; 3], [number; 3], Rotator::new(number, number, number))
    });
    assert_eq!(spawned.count(), 256);
    duel.game.run(0.5);
    duel.fire("shotgun");
    duel.game.run(0.5);
    assert_eq!(duel.game.client(duel.shooter).drawn_hitboxes().len(), 256 + 18);
}

#[test]
fn the_past_of_a_player_has_a_runner_where_that_player_drew_them() {
    let mut duel = Duel::new(Rules::default()).strafing();
    let shooter = duel.shooter;
    let target = duel.target;
    let drawn = duel.game.client(shooter).drawn_hitbox(target, "head").unwrap();
    // That command takes 60 ms to arrive.
    duel.game.run(4.0 / 64.0);
    let server = duel.game.server();
    let head = server.past_of(shooter).unwrap().sample(server.entity_of(target).unwrap()).unwrap().hitbox("head");
    assert!(head == Some(drawn) && server.position(target).unwrap().y > drawn.location.y + 80.0);
    duel.game.freeze(shooter, ms(1000));
    duel.game.run(0.9);
    assert_eq!(duel.game.server().past_of(shooter).unwrap_err(), Refusal::TooOld.into());
}

#[test]
fn a_push_carries_as_far_as_its_speed_makes_it_and_a_stop_does_not_undo_it() {
    // 800 cm/s brakes in 160 cm. Going up at 490 as well, it first flies for a second.
    for (velocity, distance) in [([0.0, 800.0, 0.0], 160.0), ([0.0, 800.0, 490.0], 960.0), ([f32::NAN; 3], 0.0)] {
        let mut duel = Duel::over(Link::with_ping_ms(300.0), Rules::default());
        let shooter = duel.shooter;
        duel.game.controls(shooter).walk.x = 1.0;
        duel.game.run(0.25);
        duel.game.server().push(shooter, velocity);
        duel.game.controls(shooter).walk.x = 0.0;
        let shot = duel.fire("pistol");
        duel.game.expect_hit(shooter, shot.id, duel.target);
        duel.game.run(5.0);
        let feet = duel.game.server().position(shooter).unwrap();
        assert!((feet - Point3::new(150.0, distance, 0.0)).norm() < 13.0, "{feet}");
        assert_eq!(duel.game.client(shooter).position(), Some(feet));
    }
}

#[test]
fn a_stop_that_was_made_before_its_client_heard_of_a_push_is_refused() {
    let mut duel = Duel::over(Link::with_ping_ms(300.0), Rules::default());
    duel.game.server().push(duel.shooter, [0.0, 400.0, 0.0]);
    duel.game.controls(duel.shooter).walk.x = 1.0;
    duel.game.tick();
    duel.game.controls(duel.shooter).walk.x = 0.0;
    duel.game.run(2.0);
    // 400 cm/s brakes in 40 cm.
    assert!((duel.game.server().position(duel.shooter).unwrap().y - 40.0).abs() < 5.0);
}

#[test]
fn one_who_is_pushed_in_every_tick_still_hits() {
    let mut duel = Duel::over(Link::with_ping_ms(200.0), rules(|rules| rules.lethal = false));
    duel.game.controls(duel.shooter).trigger = Some("pistol".to_owned());
    for tick in 0..400 {
        duel.game.server().push(duel.shooter, [0.0, if tick / 50 % 2 == 0 { 45.0 } else { -45.0 }, 0.0]);
        duel.game.tick();
    }
    assert_eq!(duel.refusals(), []);
}

#[test]
fn a_third_person_muzzle_turns_crouches_and_stops_at_a_wall() {
    let mut duel = Duel::new(rules(|rules| {
        rules.muzzle = Some([70.0, 15.0, 140.0].into());
        rules.arena = Arena::default().wall([-40.0, 0.0, 150.0], [0.5, 500.0, 150.0], 0.0);
    }));
    let shot = duel.fire("pistol");
    assert_eq!(duel.game.expect_hit(duel.shooter, shot.id, duel.target), 30.0);
    for (yaw, crouch, muzzle) in
        [(90.0, false, [-15.0, 70.0, 140.0]), (0.0, true, [70.0, 15.0, 95.0]), (180.0, false, [-36.5, -7.8, 147.2])]
    {
        let controls = duel.game.controls(duel.shooter);
        (controls.aim, controls.crouch) = (Aim::Along(Rotator::new(30.0, yaw, 0.0)), crouch);
        duel.game.run(0.5);
        let start = duel.fire("knife").trace_start.point();
        assert!((start - Point3::from(muzzle)).norm() < 1.0, "{start}");
        duel.game.run(1.0);
    }
    assert_eq!(duel.refusals(), []);

    for level in ["yard", "tower", "train"] {
        let score = range::run("smg", 300, |range| {
            range.rules.muzzle = Some([70.0, 15.0, 140.0].into());
            range.rules.arena = Arena::named(level).unwrap();
        });
        assert!(score.seen_hits > 100 && score.confirmed == score.seen_hits && score.refused.is_empty(), "{score:?}");
    }
}

#[test]
fn a_rigs_muzzle_follows_its_bone_as_the_aim_bends_that() {
    let text = "aim = { arm = 1 }
bone = [{ name = 'hips' }, { name = 'unused' }, { name = 'arm', parent = 'hips', location = [0, 20, 130] }]
hitbox = { name = 'head', bone = 'hips', extent = [12, 12, 12], location = [0, 0, 170] }
muzzle = { bone = 'ARM', location = [80, 0, 0] }";
    let mut duel = Duel::new(rules(|rules| rules.rig = Rig::from_toml(text).unwrap()));
    duel.fire("pistol");
    assert_eq!(duel.health(), 70.0);
    duel.game.controls(duel.shooter).aim = Aim::Along(Rotator::new(30.0, 90.0, 0.0));
    assert_eq!(duel.fire("pistol").trace_start.point(), [-20.0, 69.0, 170.0].into());
    let error = Rig::from_toml(&text.replace("ARM", "armm")).unwrap_err().to_string();
    assert!(error.starts_with("line 4: there is no bone \"armm\""), "{error}");
}

#[test]
fn a_failed_expectation_explains_its_shot() {
    let mut duel =
        Duel::new(rules(|rules| rules.arena = Arena::default().wall([500.0, 0.0, 0.0], [5.0, 99.0, 999.0], 0.0)));
    let shooter = duel.shooter;
    let target = duel.target;
    let blocked = duel.fire("pistol").id;
    let fired_at = duel.game.now();
    duel.game.expect_miss(shooter, blocked);
    assert!(duel.game.now() < fired_at + ms(150));
    duel.game.server().teleport(target, [300.0, 0.0, 0.0]);
    duel.game.run(1.0);
    let hit = duel.fire("pistol").id;

    let mut message = |expect: &dyn Fn(&mut Harness)| {
        *catch_unwind(AssertUnwindSafe(|| expect(&mut duel.game))).unwrap_err().downcast::<String>().unwrap()
    };
    assert!(message(&|game| _ = game.expect_hit(shooter, blocked, target)).contains("was blocked by wall 0"));
    assert!(message(&|game| game.expect_blocked(shooter, blocked, "door")).contains("was blocked by wall 0"));
    assert!(message(&|game| game.expect_miss(shooter, hit)).contains("hit player1 in the head"));
    assert!(message(&|game| game.expect_refusal(shooter, hit, Foul::FarMuzzle)).contains("as far-muzzle, but"));
    assert!(message(&|game| game.run_until(|_| false)).contains("had not happened after 60s"));
    assert!(
        std::iter::from_fn(|| duel.game.server().poll_event()).all(|event| !matches!(event, ServerEvent::Recorded(_)))
    );
}

#[test]
fn cover_is_known_by_its_id_stops_projectiles_by_name_and_can_overrule_a_shot_that_had_not_seen_it() {
    struct FavourTheDefender;
    impl GameMode for FavourTheDefender {
        fn on_hit(&mut self, game: &mut Match, hit: &ConfirmedHit) -> Option<f32> {
            game.cover_between(hit.strike.from, hit.strike.hit.location).is_none().then_some(1.0)
        }
    }
    let mut duel = Duel::new(Rules::default());
    let shooter = duel.shooter;
    duel.game.server().set_mode(FavourTheDefender);
    let cover = duel.game.server().spawn_cover("shield", [300.0, 0.0, 100.0], [5.0, 90.0, 100.0], Rotator::default());
    let unseen = duel.fire("pistol");
    duel.game.expect_refusal(shooter, unseen.id, Foul::Overruled);
    duel.game.run_until(|game| game.client(shooter).drawn_cover().first().map(|(id, _)| *id) == cover);
    for weapon in ["pistol", "rifle", "rocket"] {
        duel.game.run(0.2);
        let shot = duel.fire(weapon);
        duel.game.expect_blocked(shooter, shot.id, "shield");
    }
    duel.game.server().remove_cover(cover.unwrap());
    duel.game.run(1.0);
    let shot = duel.fire("pistol");
    assert_eq!(duel.game.expect_hit(shooter, shot.id, duel.target), 1.0);
    let estimate = duel.game.client(shooter).server_time().unwrap().0;
    assert!((estimate - duel.game.now().as_secs_f64()).abs() < 0.02);
}
