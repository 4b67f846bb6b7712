//! Lies about lag, place and stance, each told to a server by a client that is otherwise honest.

use hitreg::nalgebra::Vector3;
use hitreg::protocol::Command;
use hitreg::unreal::Rotator;
use hitreg_net::Link;

use crate::client::{Aim, Client, Controls};
use crate::lab::harness::{Harness, Pilot};
use crate::level::Arena;
use crate::protocol::{Body, Movement, PlayerId, Stop, Stride};
use crate::rules::Rules;
use crate::server::Server;

const LIAR: PlayerId = PlayerId(0);
const FOE: PlayerId = PlayerId(1);

/// The closure is given each of the liar's commands and the body before it, and returns whether to send that.
struct Lying<F>(F);

impl<F: FnMut(&mut Command, Body) -> bool> Pilot for Lying<F> {
    fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
        let (LIAR, Some(body)) = (player, client.body()) else { return client.send(controls) };
        client.send_through(controls, |command, mut server| {
            if let Some(mut command) = command
                && self.0(&mut command, body)
            {
                server.command(command).unwrap();
            }
        });
    }
}

fn duel(arena: Arena, ping_ms: f64) -> Harness {
    let mut game = Harness::new(Rules { arena, health: 1e5, ..Rules::default() }, 1).unwrap();
    for x in [0.0, 1000.0] {
        game.join(Link::with_ping_ms(ping_ms), [x, 0.0, 0.0]);
    }
    game.controls(FOE).aim = Aim::Along(Rotator::new(0.0, 180.0, 0.0));
    game.run(2.0);
    game
}

fn lie(game: &mut Harness, seconds: f64, lie: impl FnMut(&mut Command, Body) -> bool) {
    let mut pilot = Lying(lie);
    (0..(seconds * 64.0) as u32).for_each(|_| game.tick_piloted(&mut pilot));
}

fn damage_to(game: &mut Harness, player: PlayerId) -> f32 {
    1e5 - game.server().health(player).unwrap()
}

#[test]
fn a_client_that_acknowledges_no_teleport_push_or_respawn_fires_from_its_old_place_for_one_window_at_most() {
    let moves: [fn(&mut Server); 3] = [
        |server| server.teleport(LIAR, [0.0, 3000.0, 0.0]),
        |server| server.push(LIAR, [0.0, 2000.0, 0.0]),
        |server| server.respawn(LIAR, [0.0, 3000.0, 0.0]),
    ];
    for (index, server_moves) in moves.into_iter().enumerate() {
        let mut game = duel(Arena::default(), 60.0);
        let old_muzzle = game.client(LIAR).muzzle().unwrap().into();
        game.controls(LIAR).opt_out = true;
        game.controls(LIAR).trigger = Some("pistol".to_owned());
        game.run(0.02);
        server_moves(game.server());
        let from_old_place = |command: &mut Command, _| {
            command.acknowledged.clear();
            command.trigger.iter_mut().for_each(|trigger| trigger.muzzle = old_muzzle);
            true
        };
        lie(&mut game, 0.53, from_old_place);
        let within_window = damage_to(&mut game, FOE);
        lie(&mut game, 3.0, from_old_place);
        assert!(within_window > 0.0 && damage_to(&mut game, FOE) == within_window, "{index}");
    }
}

#[test]
fn a_client_that_jumps_and_then_sends_few_commands_or_none_falls() {
    for one_in in [20, u32::MAX] {
        let mut game = duel(Arena::default(), 60.0);
        game.controls(LIAR).jump = true;
        lie(&mut game, 0.3, |_, _| true);
        game.controls(LIAR).jump = false;
        assert!(game.server().position(LIAR).unwrap().z > 50.0);
        let mut count = 0;
        lie(&mut game, 1.5, |_, _| {
            count += 1;
            count % one_in == 0
        });
        assert_eq!(game.server().position(LIAR).unwrap().z, 0.0, "{one_in}");
    }
}

#[test]
fn a_client_whose_commands_are_all_too_late_to_move_it_falls() {
    let mut game = duel(Arena::default(), 60.0);
    lie(&mut game, 1.0, |_, _| false);
    let acknowledges_nothing = |command: &mut Command, _| {
        command.acknowledged.clear();
        true
    };
    lie(&mut game, 1.0, acknowledges_nothing);
    game.server().teleport(LIAR, [0.0, 0.0, 300.0]);
    lie(&mut game, 1.5, acknowledges_nothing);
    assert_eq!(game.server().position(LIAR).unwrap().z, 0.0);
}

#[test]
fn reported_stops_take_a_client_no_further_than_its_input_would() {
    for walk in [0.0, 1.0] {
        let mut game = duel(Arena::default(), 60.0);
        game.controls(LIAR).crouch = true;
        game.controls(LIAR).walk.y = walk;
        let mut count = 0;
        lie(&mut game, 5.0, |command, body| {
            count += 1;
            if count % 16 == 0 {
                let stop = Stop {
                    feet: body.feet + Vector3::y() * 60.0,
                    stride: Stride::new(Default::default(), false, true),
                    jolts: body.jolts,
                };
                command.input = hitreg_net::to_bytes(&Movement::Stop(stop)).unwrap();
            }
            true
        });
        let most = 5.0 * walk * game.server().rules().movement.crouch_speed;
        let distance = game.server().position(LIAR).unwrap().y;
        assert!((0.9 * most..=most).contains(&distance), "{distance} of {most}");
    }
}

#[test]
fn a_player_who_stands_only_for_the_tick_of_each_shot_can_be_shot() {
    for (period, phase) in [(2, 0), (2, 1), (10, 0), (10, 1)] {
        let mut game = duel(Arena::default().wall([70.0, 0.0, 70.0], [10.0, 300.0, 70.0], 0.0), 40.0);
        game.controls(LIAR).crouch = true;
        game.run(1.0);
        game.aim_at(LIAR, FOE, "head");
        game.aim_at(FOE, LIAR, "head");
        game.controls(FOE).trigger = Some("pistol".to_owned());
        for tick in 0..640 {
            let stands = tick % period == phase;
            game.controls(LIAR).crouch = !stands;
            game.controls(LIAR).trigger = stands.then(|| "pistol".to_owned());
            game.tick();
        }
        let [landed, taken] = [FOE, LIAR].map(|player| damage_to(&mut game, player));
        assert!(landed > 500.0 && taken >= landed / 4.0, "{period} {phase}: {landed} and {taken}");
    }
}
