//! The referee of a server that has the stream of commands.

mod slips;

use hitreg::referee::{Armoury, Claim, Foul, MuzzleZone, Referee, Rulebook, Shot, Trigger, Turn, Volley, Weapon};
use hitreg::{Playback, View, ViewError, Viewpoint};
use proptest::prelude::*;

use super::*;

const EYE: [f32; 3] = [0.0, -1000.0, 0.0];
const AHEAD: [f32; 3] = [0.0, 1.0, 0.0];

/// A server that sends every tick to one client. That client has each at once, and draws 6 ticks late.
struct Match {
    server: Fixture,
    referee: Referee,
    shooter: Entity,
    target: Entity,
}

fn rulebook(weapon: Weapon) -> Rulebook {
    Rulebook::new(60.0, 0.05..=0.15, [weapon])
}

fn view(older: u32, fraction: f32) -> View {
    View::between(Tick(older), Tick(older + 1), fraction)
}

impl Match {
    /// Its latest command drew tick 13.
    fn new(rulebook: &Rulebook) -> Self {
        let mut server = Fixture::with(|settings| *settings = rulebook.history);
        let shooter = server.spawn(&head(), EYE);
        let target = server.spawn(&head(), [0.0; 3]);
        let referee = Referee::new(rulebook, 1, ServerTime(0.0)).unwrap();
        let mut this = Self { server, referee, shooter, target };
        (0..20).for_each(|_| _ = this.tick());
        this
    }

    fn now(&self) -> ServerTime {
        self.server.at(self.server.next_tick.into())
    }

    fn tick(&mut self) -> Turn {
        let tick = self.server.next_tick;
        self.server.idle_to(tick);
        self.referee.handle_snapshot(Tick(tick), self.server.at(tick.into()));
        let drawn = tick.checked_sub(6).map(|tick| View::holding(Tick(tick)));
        self.referee.handle_command(self.now(), &[Tick(tick)], drawn).unwrap()
    }

    fn pull(&mut self, trigger: Trigger, zone: MuzzleZone) -> Result<Shot, Foul> {
        let Self { server, referee, shooter, .. } = self;
        let past = |hit_time| server.timeline.past(Viewpoint::of(*shooter, hit_time), &server.physics);
        referee.handle_trigger(&trigger, [zone], past)
    }

    fn pull_in(&mut self, frame: View) -> Result<Shot, Foul> {
        self.pull(Trigger::new(0, EYE, AHEAD).in_frame(frame), MuzzleZone::around(EYE, 1.0))
    }
}

fn pistol() -> Rulebook {
    rulebook(Weapon::hitscan(5000.0, 0.1))
}

#[test]
fn a_frame_lies_between_its_commands_view_and_the_one_before() {
    let out_of_place = Err(Foul::View(ViewError::FrameOutOfPlace));
    for (frame, is_taken) in [
        (view(12, 0.0), true),
        (view(12, 0.4), true),
        (view(13, 0.0), true),
        (view(11, 0.9), false),
        (view(13, 0.1), false),
    ] {
        let judged = Match::new(&pistol()).pull_in(frame).map(|shot| shot.hit_time);
        assert_eq!(judged, if is_taken { Ok(frame.into()) } else { out_of_place }, "{frame:?}");
    }
}

#[test]
fn a_claim_names_its_shots_frame_and_not_its_commands_view() {
    for (named, expected) in [(view(12, 0.4), Ok(())), (view(13, 0.0), Err(Foul::ChangedTime))] {
        let mut game = Match::new(&pistol());
        let shot = game.pull_in(view(12, 0.4)).unwrap();
        let claim = Claim::hitscan(game.target, EYE.into(), Point3::origin());
        assert_eq!(game.referee.handle_claim(game.now(), shot.command, claim, named).map(drop), expected);
    }
}

#[test]
fn a_third_person_muzzle_passes_within_the_guns_reach_unless_a_wall_is_between() {
    let socket = |x: f32| [x, -1000.0, 0.0];
    for (muzzle, expected) in
        [(socket(-79.0), Ok(())), (socket(-81.0), Err(Foul::FarMuzzle)), (socket(60.0), Err(Foul::MuzzleBehindWall))]
    {
        let mut game = Match::new(&pistol());
        game.server.wall(socket(45.0), [5.0, 100.0, 100.0]);
        assert_eq!(game.pull(Trigger::new(0, muzzle, AHEAD), MuzzleZone::around(EYE, 80.0)).map(drop), expected);
    }
}

#[test]
fn a_trigger_of_nonsense_is_refused() {
    let nan = [f32::NAN; 3];
    let bad_trace = Foul::Rewind(Refusal::BadTrace);
    for (trigger, expected) in [
        (Trigger::new(0, nan, AHEAD), bad_trace),
        (Trigger::new(0, EYE, nan), bad_trace),
        (Trigger::new(0, EYE, [0.0; 3]), bad_trace),
        (Trigger::new(usize::MAX, EYE, AHEAD), Foul::WrongWeapon),
    ] {
        assert_eq!(Match::new(&pistol()).pull(trigger, MuzzleZone::around(EYE, 1.0)), Err(expected));
    }
}

#[test]
fn commands_that_are_ahead_of_the_clock_wait_unless_the_server_has_lost_that_time() {
    let run_at_once = |lost: f64| {
        let mut game = Match::new(&pistol());
        game.referee.handle_pause(lost);
        let now = game.now();
        (0..1000).take_while(|_| game.referee.handle_command(now, &[], view(13, 0.0)).is_some()).count()
    };
    assert_eq!([0.0, 3.0, f64::NAN].map(run_at_once), [1, 181, 1]);
}

#[test]
fn an_entitys_own_view_is_of_the_frames_time_between_the_nearest_snapshots_that_held_it() {
    let mut rulebook = pistol();
    rulebook.history.max_entity_gap = 0.25;
    let game = Match::new(&rulebook);
    let between = |older, newer, fraction| View::between(Tick(older), Tick(newer), fraction);
    for (own, expected) in [
        (between(12, 15, 1.0 / 6.0), Ok(())),
        (between(12, 15, 0.1), Err(ViewError::FrameOutOfPlace)),
        (View::holding(Tick(12)), Err(ViewError::FrameOutOfPlace)),
        (between(9, 15, 3.5 / 6.0), Err(ViewError::Stretched)),
        (view(12, 0.5), Err(ViewError::Unacknowledged)),
    ] {
        let checked = game.referee.check_entity_view(view(12, 0.5), own, |tick| tick.0 % 3 == 0);
        assert_eq!(checked, expected.map_err(Foul::View), "{own:?}");
    }
}

#[test]
fn breaking_off_a_burst_does_not_skip_its_pause() {
    let mut weapon = Weapon::hitscan(5000.0, 0.1);
    (weapon.burst_shots, weapon.burst_pause) = (3, 1.0);
    let mut armoury = Armoury::new(&rulebook(weapon), 1).unwrap();
    armoury.fire(0, &Trigger::new(0, EYE, AHEAD)).unwrap();
    let is_ready = |command| armoury.check(command, 0).is_ok();
    assert_eq!([5, 6, 30, 59, 60].map(is_ready), [false, true, false, false, true]);
}

#[test]
fn scatter_fills_its_cone_with_no_bias_and_differs_by_seed() {
    let mut shotgun = Weapon::shotgun(1000.0, 200, 0.0);
    shotgun.scatter = 0.1;
    let slopes = |seed| {
        let volley = Armoury::new(&rulebook(shotgun.clone()), seed).unwrap().fire(0, &Trigger::new(0, [0.0; 3], AHEAD));
        let Ok(Volley::Rays(pellets)) = volley else { panic!() };
        Vec::from_iter(pellets.iter().map(|pellet| pellet.coords.xz() / pellet.coords.norm()))
    };
    // The sine of the widest angle is the scatter.
    let widest = slopes(1).iter().map(|slope| slope.norm()).fold(0.0, f32::max);
    let mean = slopes(1).iter().sum::<hitreg::nalgebra::Vector2<f32>>() / 200.0;
    assert!((0.09..=0.1).contains(&widest) && mean.norm() < 0.01, "{widest} {mean}");
    assert_ne!(slopes(1), slopes(2));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn every_frame_of_a_playback_passes_whatever_the_link_and_the_clock_do(
        ticks_a_snapshot in 1_usize..8,
        max_extrapolation in prop_oneof![Just(0.0), 0.0..0.125],
        // For each tick: by how many its snapshot is late, unless it is lost; a jump of the client's clock; and when
        // its frame is drawn, which may be after the next tick was due.
        ticks in prop::collection::vec(
            (prop::option::weighted(0.7, 0_usize..4), prop::option::weighted(0.05, -0.3..0.3), 0.0..0.02),
            200,
        ),
    ) {
        let mut rulebook = rulebook(Weapon::aimed(0.0));
        rulebook.history.max_extrapolation = max_extrapolation;
        rulebook.history.max_record_time = hitreg::Window::Seconds(4.0);
        let mut server = Fixture::with(|settings| *settings = rulebook.history);
        let mut referee = Referee::new(&rulebook, 1, ServerTime(0.0)).unwrap();
        let mut playback = Playback::new(&rulebook.history, rulebook.interpolation_delay.clone());
        let mut clock_error = 0.0;
        let mut shots = 0;
        for (now, &(_, jump, frame_at)) in ticks.iter().enumerate() {
            server.idle_to(now as u32);
            referee.handle_snapshot(Tick(now as u32), server.at(now as f64));
            let arriving = (0..=now).step_by(ticks_a_snapshot).filter(|&sent| ticks[sent].0 == Some(now - sent));
            let acknowledged: Vec<Tick> = arriving
                .map(|sent| Tick(sent as u32))
                .filter(|&tick| playback.insert(tick, server.at(tick.0.into()), ()))
                .collect();
            let frame = playback.frame(frame_at);
            clock_error = jump.unwrap_or(clock_error);
            playback.advance(1.0 / 60.0, ServerTime(server.at(now as f64).0 + clock_error));

            let drawn = playback.view();
            prop_assert!(referee.handle_command(server.at(now as f64 + 1.0), &acknowledged, drawn).is_some());
            let Some(frame) = frame else { continue };
            let past = |hit_time| server.timeline.past(hit_time, &server.physics);
            let trigger = Trigger::new(0, EYE, AHEAD).in_frame(frame);
            let shot = referee.handle_trigger(&trigger, [MuzzleZone::around(EYE, 1.0)], past);
            prop_assert_eq!(shot.map(|shot| shot.hit_time), Ok(frame.into()), "tick {}", now);
            shots += 1;
        }
        prop_assert!(shots > 100);
    }
}

#[test]
fn a_client_cannot_charge_one_weapon_while_it_fires_another_or_lie_about_holding_an_automatic() {
    let mut bow = Weapon::aimed(0.1);
    bow.charges = true;
    let mut armoury = Armoury::new(&Rulebook::new(60.0, 0.05..=0.15, [bow, Weapon::aimed(0.1)]), 1).unwrap();
    for command in 0..=60 {
        if command % 6 == 0 {
            armoury.fire(command, &Trigger::new(1, [0.0; 3], [1.0, 0.0, 0.0])).unwrap();
        }
        armoury.hold(command, Some(0));
    }
    assert_eq!([armoury.held(61, 0), armoury.held(66, 1), armoury.held(91, 0)], [0.0, 1.1, 0.5]);
    armoury.hold(100, Some(1));
    assert_eq!(armoury.held(200, 1), 0.0);
}
