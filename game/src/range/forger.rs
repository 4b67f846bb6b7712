//! A client that forges shots and score requests.

use std::collections::{BTreeMap, VecDeque};

use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg::{Impact, Tick, Trace, View};

use super::cheat::Cheat;
use crate::client::{Client, ClientEvent, Controls, Shot};
use crate::protocol::{Command, PlayerId, Reply, ReportedTime, ShotId, Trigger, WeaponId};
use crate::rules::Rules;
use crate::weapons::{Armoury, Kind, Weapon};
use crate::world::muzzle_of;

/// The milliseconds by which it backtracks, in turn.
const BACKTRACKS: [f64; 4] = [50.0, 100.0, 150.0, 200.0];
const COPIES: usize = 5;

/// Stands still, aims perfectly at the nearest player, and lies about one thing.
pub(super) struct Forger {
    cheat: Cheat,
    weapon: Option<WeaponId>,
    /// What the server would allow an honest player.
    armoury: Armoury,
    /// Of the latest ticks, newest first.
    marks: VecDeque<Option<Mark>>,
    /// Each forged shot, and how many of its claims may honestly do damage.
    forged: BTreeMap<ShotId, u32>,
    shots: usize,
    pub(super) succeeded: u64,
}

#[derive(Clone, Copy)]
struct Mark {
    victim: PlayerId,
    point: Point3<f32>,
    reported: ReportedTime,
}

impl Forger {
    pub(super) fn new(cheat: Cheat, rules: &Rules) -> Self {
        let suits = |weapon: &&Weapon| match weapon.kind {
            Kind::Shotgun { .. } => matches!(cheat, Cheat::ExtraPellets | Cheat::TightSpread),
            Kind::Projectile(_) => cheat == Cheat::FastBullet,
            _ => !matches!(cheat, Cheat::ExtraPellets | Cheat::TightSpread | Cheat::FastBullet),
        };
        let weapon = rules.weapons.iter().filter(|weapon| weapon.is_claimed()).find(suits);
        Self {
            cheat,
            weapon: weapon.and_then(|weapon| rules.weapons.id_of(weapon.name())),
            armoury: Armoury::new(&rules.weapons, rules.tick_rate),
            marks: VecDeque::new(),
            forged: BTreeMap::new(),
            shots: 0,
            succeeded: 0,
        }
    }

    /// Plays one tick. `Some` if it forged a shot in it.
    pub(super) fn play(&mut self, rules: &Rules, client: &mut Client, controls: &Controls) -> Option<()> {
        let mut command = (!std::mem::replace(&mut client.sits_out, true)).then(|| client.compose(controls))??;
        let (muzzle, number) = (muzzle_of(&client.prediction.body()?), client.commands_sent);
        self.marks.push_front(self.mark(client, muzzle, command.reported));
        self.marks.truncate(rules.tick_rate as usize);

        let is_ready = self.weapon.is_some_and(|weapon| self.armoury.check(weapon, number).is_ok());
        let mark = self.aim(rules, client).filter(|_| is_ready || self.cheat == Cheat::RapidFire);
        if let Some((mark, weapon)) = mark.zip(self.weapon) {
            self.pull_trigger(&mut command, &mark, weapon, muzzle);
            if is_ready {
                self.armoury.spend(weapon, rules.weapons.by_id(weapon)?, number);
            }
        }
        let shot = client.issue(&command, true).ok()??;
        self.shots += 1;
        self.claim(rules, client, &shot, &mark?)?;
        let is_forged = rules.is_claimed(rules.weapons.by_id(self.weapon?)?, command.reported);
        (is_forged && !(self.cheat == Cheat::RapidFire && is_ready)).then(|| {
            self.forged.insert(shot.id, u32::from(self.cheat == Cheat::Replay));
            self.forged.retain(|old, _| number - old.0 < 60 * rules.tick_rate);
        })
    }

    /// The middle of the nearest player who is in sight, or for a wallbang, who is well behind a wall.
    fn mark(&self, client: &mut Client, muzzle: Point3<f32>, reported: ReportedTime) -> Option<Mark> {
        let (past, stage) = client.draw()?;
        let marks = past.samples().filter_map(|sample| {
            let point = Point3::from(sample.root().translation.vector + Vector3::z() * 100.0);
            let suits = match past.trace(&Trace::ray(muzzle, point).ok()?)? {
                Impact::Wall { .. } => {
                    self.cheat == Cheat::Wallbang && {
                        let corners = [[9.0, 9.0, 9.0], [9.0, -9.0, -9.0], [-9.0, 9.0, -9.0], [-9.0, -9.0, 9.0]]
                            .map(Vector3::from);
                        let mut rays = corners.iter().filter_map(|corner| Trace::ray(muzzle, point + corner).ok());
                        rays.all(|ray| matches!(past.trace(&ray), Some(Impact::Wall { .. })))
                    }
                }
                impact => self.cheat != Cheat::Wallbang && impact.into_hit()?.victim == sample.entity(),
            };
            suits.then_some(Mark { victim: stage.player(sample.entity())?, point, reported })
        });
        marks.min_by(|a, b| (a.point - muzzle).norm().total_cmp(&(b.point - muzzle).norm()))
    }

    /// Whom it claims, where, and in which moment. `None` if the server's method leaves nothing to lie about.
    fn aim(&self, rules: &Rules, client: &Client) -> Option<Mark> {
        let (mark, step) = (self.marks[0]?, rules.tick_rate / rules.snapshot_rate);
        let view = if let ReportedTime::View(view) = mark.reported { Some(view) } else { None };
        let seeing = |view: View| Some(Mark { reported: ReportedTime::View(view), ..mark });
        match self.cheat {
            Cheat::Backtrack => {
                let ticks = BACKTRACKS[self.shots / 2 % BACKTRACKS.len()] / 1000.0 / rules.tick_seconds();
                (*self.marks.get(ticks.ceil() as usize)?).filter(|old| old.reported != mark.reported)
            }
            Cheat::Future => {
                seeing(View::holding(view.and(client.newest_snapshot()).map(|newest| Tick(newest.0 + step))?))
            }
            Cheat::StretchedView => {
                let view = view.filter(|view| view.older() < view.newer())?;
                seeing(View::between(
                    Tick(view.older().0.checked_sub(step)?),
                    view.newer(),
                    0.5 + view.fraction() / 2.0,
                ))
            }
            Cheat::SelfHit => Some(Mark { victim: client.player()?, point: client.position()?, ..mark }),
            _ => Some(mark),
        }
    }

    fn pull_trigger(&self, command: &mut Command, mark: &Mark, weapon: WeaponId, mut muzzle: Point3<f32>) {
        if self.cheat == Cheat::FarMuzzle {
            muzzle = mark.point + Vector3::new(0.0, 70.0, 150.0);
        }
        command.trigger = Some(Trigger { weapon, muzzle: muzzle.into() });
        command.facing = Rotator::facing(mark.point - muzzle).into();
        // Every other time the command is honest, and only the request lies.
        if self.shots.is_multiple_of(2) {
            command.reported = mark.reported;
        }
    }

    fn claim(&self, rules: &Rules, client: &mut Client, shot: &Shot, mark: &Mark) -> Option<()> {
        let (&Shot { id, trace_start: start, .. }, &Mark { victim, point, reported }) = (shot, mark);
        let (mut server, mut locations) = (client.server(), shot.hit_locations.clone());
        match self.cheat {
            Cheat::FastBullet => {
                let velocity = (point - start.point()) * rules.tick_rate as f32 * 1.1;
                return server.projectile_score_request(id, victim, start, velocity.into(), 0, reported).ok();
            }
            Cheat::ExtraPellets | Cheat::WeaponSwap => locations.extend([locations[0]; COPIES]),
            Cheat::TightSpread => locations.fill(point.into()),
            _ => {
                let mut copies = 0..if self.cheat == Cheat::Replay { COPIES } else { 1 };
                return copies.try_for_each(|_| server.score_request(id, victim, start, locations[0], reported)).ok();
            }
        }
        server.shotgun_score_request(id, vec![victim], start, locations, reported).ok()
    }

    pub(super) fn note(&mut self, event: &ClientEvent) {
        if let ClientEvent::Judged(shot, Reply::Hit(_)) = event
            && let Some(allowed) = self.forged.get_mut(shot)
            && allowed.checked_sub(1).map(|left| *allowed = left).is_none()
        {
            self.forged.remove(shot);
            self.succeeded += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use hitreg_net::Link;

    use super::*;
    use crate::harness::Harness;
    use crate::server::ServerEvent;

    /// The seconds by which a shot that names a view `shift` earlier is judged before its honest twin's, if it is.
    fn gain(shift: f64) -> Option<f64> {
        let rules = Rules::default();
        let mut game = Harness::new(rules.clone(), 1).unwrap();
        let [cheater, twin] = [0.0, 500.0].map(|y| game.join(Link::with_ping_ms(120.0), [0.0, y, 0.0]));
        game.run(3.0);
        game.tick_with(|player, client, controls| {
            controls.trigger = Some("knife".to_owned());
            if player == cheater {
                let mut command = client.compose(controls).unwrap();
                let snapshots = (client.view_time().unwrap().0 - shift) * f64::from(rules.snapshot_rate);
                let older = snapshots as u32 * 2;
                let view = View::between(Tick(older), Tick(older + 2), snapshots.fract() as f32);
                (command.reported, client.sits_out) = (ReportedTime::View(view), true);
                client.issue(&command, false).unwrap();
            }
        });
        game.run(0.5);
        let rewound = std::iter::from_fn(|| game.server().poll_event()).filter_map(|event| match event {
            ServerEvent::Judged { shooter, rewound, .. } => Some((shooter, rewound)),
            _ => None,
        });
        let rewound: BTreeMap<_, _> = rewound.collect();
        Some(rewound[&cheater]? - rewound[&twin].unwrap())
    }

    /// A view may run 5% slow, which is 0.78 ms of a tick.
    #[test]
    fn backtracking_gains_under_a_millisecond_on_an_honest_twin() {
        assert!(gain(0.0005).is_some_and(|gain| (gain - 0.0005).abs() < 1e-5), "{:?}", gain(0.0005));
        assert_eq!([0.002, 0.01, 0.032, 0.05, 0.1, 0.2].map(gain), [None; 6]);
    }
}
