//! Clients whose screens do not run at the tick rate.

use hitreg::Sampling;
use hitreg::nalgebra::Point3;
use hitreg_game::{Arena, Client, Controls, Server};
use hitreg_net::VirtualClock;

use super::*;

#[test]
fn every_seen_hit_confirms_at_any_frame_rate() {
    let worst = Link::with_ping_ms(250.0).jitter_ms(40.0).loss_percent(20.0);
    for fps in [30.0, 60.0, 144.0, 240.0] {
        for (weapon, shots) in [("smg", 300), ("shotgun", 40), ("rifle", 200), ("knife", 60)] {
            range::assert_agrees(&range::run(weapon, shots, |range| range.fps = fps));
        }
        range::assert_agrees(&range::run("smg", 300, |range| (range.fps, range.link) = (fps, worst.clone())));
    }
}

#[test]
fn agreement_holds_for_clients_that_extrapolate_or_blend_in_the_roots_frame() {
    range::assert_agrees(&range::run("smg", 500, |range| {
        range.rules.history.max_extrapolation = 0.1;
        range.rules.interpolation_delay = 0.01..=0.01;
    }));
    range::assert_agrees(&range::run("smg", 500, |range| range.rules.history.sampling = Sampling::InRootFrame));
}

/// How fast each of four things moves from frame to frame, in cm/s: a runner, a door, the own eye and an own rocket.
fn speeds_between_frames(fps: f64) -> Vec<[f32; 4]> {
    // It opens by 12 m from second 3 to second 6.
    let arena = Arena::default().door([-900.0, 0.0, 150.0], [10.0, 50.0, 150.0], 0.0, [0.0, 1200.0, 0.0], 12.0);
    let mut duel = Duel::new(rules(|rules| (rules.arena, rules.interpolation_delay) = (arena, 0.1..=0.1))).strafing();
    duel.game.controls(duel.shooter).walk.y = -1.0;
    duel.game.controls(duel.shooter).aim = Aim::default();
    duel.game.run(1.0);
    duel.fire("rocket");

    let controls = duel.game.controls(duel.shooter).clone();
    let mut ticks = 0.0;
    let places: Vec<[Point3<f32>; 4]> = Vec::from_iter((0..fps as u32).map(|frame| {
        let now = f64::from(frame) / fps;
        while (ticks + 1.0) / 64.0 <= now {
            duel.game.tick();
            ticks += 1.0;
        }
        let client = duel.game.client(duel.shooter);
        client.draw_frame(Duration::from_secs_f64(now - ticks / 64.0), &controls);
        let boxes = client.drawn_hitboxes();
        let door = boxes.iter().find(|(owner, _)| owner.is_none()).unwrap().1.location;
        let pelvis = client.drawn_hitbox(duel.target, "pelvis").unwrap().location;
        [[0.0, pelvis.y, 0.0].into(), door, client.muzzle().unwrap(), client.projectiles()[0].1]
    }));
    places.windows(2).map(|pair| std::array::from_fn(|at| (pair[1][at] - pair[0][at]).norm() * fps as f32)).collect()
}

#[test]
fn what_moves_at_a_steady_speed_moves_evenly_from_frame_to_frame() {
    for fps in [30.0, 60.0, 144.0, 240.0] {
        for speeds in speeds_between_frames(fps) {
            // Drawn only on ticks, each would stand still in some frames and jump in others.
            let mut errors = speeds.iter().zip([600.0, 400.0, 600.0, 1500.0]).map(|(seen, truth)| seen / truth - 1.0);
            assert!(errors.all(|error| error.abs() < 0.05), "{fps}: {speeds:?}");
        }
    }
}

/// As an engine runs: each frame first runs all the ticks that are due, then draws, then reads the trigger.
#[test]
fn a_loop_that_runs_its_ticks_in_bunches_inside_its_frames_loses_no_hit() {
    for fps in [13, 30, 60, 144] {
        let rules = rules(|rules| rules.lethal = false);
        let clock = VirtualClock::default();
        let tick = Duration::from_secs(1) / 64;
        let (client_end, server_end, _) = Link::with_ping_ms(80.0).jitter_ms(10.0).connect(&clock, 1);
        let mut server = Server::new(rules.clone(), 1).unwrap();
        let mut client = Client::new(rules, client_end).unwrap();
        let shooter = server.accept(server_end).unwrap();
        server.teleport(shooter, [0.0; 3]);
        let target = server.add_target([1000.0, 0.0, 0.0]).unwrap();
        let mut controls = Controls::default();
        let mut next_tick = Duration::ZERO;
        controls.aim = Aim::AtHitbox(target, 0);
        controls.walk.y = -0.5;
        for frame in 0..8 * fps {
            let now = Duration::from_secs(frame.into()) / fps;
            while server.next_tick_at() <= now {
                clock.advance_to(server.next_tick_at());
                server.move_target(target, [1000.0, 500.0 * clock.now().as_secs_f32(), 0.0], Rotator::default());
                server.catch_up(server.next_tick_at());
            }
            clock.advance_to(now);
            while next_tick <= now {
                client.receive(next_tick);
                client.send(&controls);
                next_tick += tick;
            }
            client.draw_frame(now + tick - next_tick, &controls);
            controls.trigger = (2..7).contains(&now.as_secs()).then(|| "pistol".into());
            client.pull_trigger(&controls);
        }
        let mut seen = Vec::new();
        let mut confirmed = Vec::new();
        while let Some(event) = client.poll_event() {
            match event {
                ClientEvent::Seen(shot, hits) => seen.push((shot, hits[0])),
                ClientEvent::Judged(shot, Reply::Hit(damage)) => confirmed.push((shot, damage[0].hit)),
                _ => {}
            }
        }
        assert!(seen.len() >= 30 && seen == confirmed, "{fps}: {} of {}", confirmed.len(), seen.len());
        assert_eq!(server.refusals(shooter).count(), 0);
    }
}
