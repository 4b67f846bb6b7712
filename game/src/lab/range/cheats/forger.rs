//! A client that forges shots and score requests.

use std::collections::VecDeque;
use std::sync::Arc;

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::protocol::{Command, FiredShot};
use hitreg::referee::Drawn;
use hitreg::weapons::Profile;
use hitreg::{Impact, Past, Tick, Trace, View};

use super::kinds::{Cheat, CheatScore};
use super::marksman::{self, Marksman, is_hitscan};
use super::trick::{Setup, Trick};
use crate::client::{Client, Controls};
use crate::protocol::{PlayerId, ServerStub};
use crate::rules::Rules;
use crate::server::ServerEvent;

/// The milliseconds by which it backtracks, in turn.
const BACKTRACKS: [f64; 4] = [50.0, 100.0, 150.0, 200.0];
const COPIES: usize = 5;

/// Stands still, aims perfectly at the nearest player, and lies about one thing.
pub(super) struct Forger {
    cheat: Cheat,
    rules: Arc<Rules>,
    marksman: Marksman,
    /// The marks of the latest commands, newest first.
    marks: VecDeque<Option<Mark>>,
    shots: usize,
}

#[derive(Clone, Copy)]
struct Mark {
    victim: PlayerId,
    point: Point3<f32>,
    drawn: Drawn,
}

impl Trick for Forger {
    fn play(&mut self, client: &mut Client, controls: &mut Controls) {
        let muzzle = self.marksman.start_tick(client);
        let target = muzzle.and_then(|muzzle| self.choose_target(client, muzzle));
        let newest = client.end.newest().map(|snapshot| snapshot.tick);
        client.send_through(controls, |command, mut server| {
            let Some(mut command) = command else { return };
            let drawn = command.picture.drawn;
            self.marks.push_front(target.map(|(victim, point)| Mark { victim, point, drawn }));
            self.marks.truncate(self.rules.tick_rate as usize);
            let forged = muzzle.zip(newest).and_then(|(muzzle, newest)| self.forge(&mut command, muzzle, newest));
            server.command(command).ok();
            if let Some((shot, mark)) = forged {
                self.claim(&mut server, shot, mark);
            }
            self.marksman.end_command();
        });
    }

    fn note(&mut self, event: &ServerEvent) {
        self.marksman.note(event);
    }

    fn score(&self) -> CheatScore {
        self.marksman.score.clone()
    }
}

impl Forger {
    pub(super) fn new(cheat: Cheat, setup: &Setup) -> Self {
        let suits = |profile: Profile| match cheat {
            Cheat::ExtraPellets | Cheat::TightSpread => profile.pellet_count().is_some(),
            Cheat::FastBullet => profile.speed().is_some(),
            _ => is_hitscan(profile),
        };
        let marksman = Marksman::new(setup, suits);
        Self { cheat, rules: Arc::clone(&setup.rules), marksman, marks: VecDeque::new(), shots: 0 }
    }

    /// The middle of the nearest player who is in sight, or for a wallbang, who is well behind a wall.
    fn choose_target(&self, client: &mut Client, muzzle: Point3<f32>) -> Option<(PlayerId, Point3<f32>)> {
        if self.cheat == Cheat::SelfHit {
            return client.player().zip(client.position());
        }
        let (past, stage) = client.draw()?;
        let targets = past.samples().filter_map(|sample| {
            let point = Point3::from(sample.root().translation.vector + Vector3::z() * 100.0);
            let suits = if self.cheat == Cheat::Wallbang {
                is_well_behind_a_wall(&past, muzzle, point)
            } else {
                past.trace(&Trace::ray(muzzle, point).ok()?)?.into_hit()?.victim == sample.entity()
            };
            suits.then_some((stage.player(sample.entity())?, point))
        });
        targets.min_by(|a, b| (a.1 - muzzle).norm().total_cmp(&(b.1 - muzzle).norm()))
    }

    /// Whom it claims, where, and in which moment. `None` if the server's method leaves nothing to lie about.
    fn choose_mark(&self, newest: Tick) -> Option<Mark> {
        let mark = self.marks[0]?;
        let step = self.rules.tick_rate / self.rules.snapshot_rate;
        let view = if let Drawn::View(view) = mark.drawn { Some(view) } else { None };
        let seeing = |view: View| Mark { drawn: Drawn::View(view), ..mark };
        match self.cheat {
            Cheat::Backtrack => {
                let ticks = BACKTRACKS[self.shots / 2 % BACKTRACKS.len()] / 1000.0 / self.rules.tick_seconds();
                (*self.marks.get(ticks.ceil() as usize)?).filter(|old| old.drawn != mark.drawn)
            }
            Cheat::Future => view.map(|_| seeing(View::holding(Tick(newest.0 + step)))),
            Cheat::StretchedView => {
                let view = view.filter(|view| view.older() < view.newer())?;
                let older = Tick(view.older().0.checked_sub(step)?);
                Some(seeing(View::between(older, view.newer(), 0.5 + view.fraction() / 2.0)))
            }
            _ => Some(mark),
        }
    }

    fn forge(&mut self, command: &mut Command, mut muzzle: Point3<f32>, newest: Tick) -> Option<(FiredShot, Mark)> {
        let is_ready = self.marksman.is_ready();
        let mark = self.choose_mark(newest)?;
        if !is_ready && self.cheat != Cheat::RapidFire {
            return None;
        }
        if self.cheat == Cheat::FarMuzzle {
            muzzle = mark.point + Vector3::new(0.0, 70.0, 150.0);
        }
        let mut shot = self.marksman.fire(command, muzzle, mark.point)?;
        // Every other time the command is honest, and only the request lies.
        if self.shots.is_multiple_of(2) {
            command.picture.drawn = mark.drawn;
        }
        self.shots += 1;
        let is_honest = self.cheat == Cheat::RapidFire && is_ready;
        if !is_honest && self.marksman.is_claimed(command.picture.drawn) {
            self.marksman.watch(shot.id, u32::from(self.cheat == Cheat::Replay));
        }
        shot.hit_time = mark.drawn;
        Some((shot, mark))
    }

    fn claim(&self, server: &mut ServerStub, mut shot: FiredShot, Mark { victim, point, .. }: Mark) {
        match self.cheat {
            Cheat::FastBullet => {
                let velocity = (point - shot.trace_start.point()) * self.rules.tick_rate as f32 * 1.1;
                server
                    .projectile_score_request(shot.id, victim, shot.trace_start, velocity.into(), 0, shot.hit_time)
                    .ok();
                return;
            }
            Cheat::ExtraPellets | Cheat::WeaponSwap => shot.hit_locations.extend([shot.hit_locations[0]; COPIES]),
            Cheat::TightSpread => shot.hit_locations.fill(point.into()),
            Cheat::Replay => return (0..COPIES).for_each(|_| marksman::claim(server, &shot, victim)),
            _ => return marksman::claim(server, &shot, victim),
        }
        server.shotgun_score_request(shot.id, vec![victim], shot.trace_start, shot.hit_locations, shot.hit_time).ok();
    }
}

fn is_well_behind_a_wall(past: &Past, muzzle: Point3<f32>, point: Point3<f32>) -> bool {
    let offsets = [[0.0; 3], [9.0, 9.0, 9.0], [9.0, -9.0, -9.0], [-9.0, 9.0, -9.0], [-9.0, -9.0, 9.0]];
    let mut rays = offsets.into_iter().filter_map(|offset| Trace::ray(muzzle, point + Vector3::from(offset)).ok());
    rays.all(|ray| matches!(past.trace(&ray), Some(Impact::Wall { .. })))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use hitreg_net::Link;

    use super::*;
    use crate::lab::harness::{Harness, Pilot};

    /// The first player names a view `shift` seconds early, as its command's own or as its shot's frame.
    struct Backtracking {
        shift: f64,
        in_frame: bool,
    }

    impl Pilot for Backtracking {
        fn end_tick(&mut self, player: PlayerId, client: &mut Client, controls: &mut Controls) {
            controls.trigger = Some("knife".to_owned());
            if player != PlayerId(0) {
                return client.send(controls);
            }
            let snapshots = (client.view_time().unwrap().0 - self.shift) * 32.0;
            let older = snapshots as u32 * 2;
            let view = View::between(Tick(older), Tick(older + 2), snapshots.fract() as f32);
            client.send_through(controls, |command, mut server| {
                let mut command = command.unwrap();
                let mut picture = command.picture;
                picture.drawn = view.into();
                if self.in_frame {
                    command.trigger.as_mut().unwrap().frame = Some(picture);
                } else {
                    command.picture = picture;
                }
                server.command(command).unwrap();
            });
            controls.trigger = None;
        }
    }

    /// The milliseconds by which that shot is judged before its honest twin's, if it is judged.
    fn gain(shift_ms: f64, in_frame: bool) -> Option<f64> {
        let mut game = Harness::new(Rules::default(), 1).unwrap();
        let [cheater, twin] = [0.0, 500.0].map(|y| game.join(Link::with_ping_ms(120.0), [0.0, y, 0.0]));
        game.run(3.0);
        game.tick_piloted(&mut Backtracking { shift: shift_ms / 1000.0, in_frame });
        game.controls(twin).trigger = None;
        game.run(0.5);
        let rewound = std::iter::from_fn(|| game.server().poll_event()).filter_map(|event| match event {
            ServerEvent::Judged { shooter, rewound, .. } => Some((shooter, rewound)),
            _ => None,
        });
        let rewound: BTreeMap<_, _> = rewound.collect();
        Some(((rewound[&cheater]? - rewound[&twin].unwrap()) * 1e5).round() / 100.0)
    }

    /// A view may run 5% slow, which is 0.78 ms of a tick. A frame may be as early as the command before.
    #[test]
    fn backtracking_gains_under_a_millisecond_by_its_view_and_a_tick_by_its_frame() {
        assert_eq!([0.5, 2.0, 10.0, 50.0, 200.0].map(|shift| gain(shift, false)), [Some(0.5), None, None, None, None]);
        assert_eq!([15.0, 16.0, 50.0, -1.0].map(|shift| gain(shift, true)), [Some(15.0), None, None, None]);
    }
}
