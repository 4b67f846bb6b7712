//! How a projectile flies and ends, as the keys of a weapon file.

use hitreg::FileError;

use super::assembly::Assembly;
use super::blast::is_blast;
use super::bullet::Reader;
use super::folder::Project;
use super::names::{FUSE, Names, SPEED, SPEED_IN_WEAPON};
use super::scope::Scope;
use super::sheet::{Sheet, Usual};
use super::sourced::Sourced;
use crate::command::import::class::Class;
use crate::command::import::cpp::BEGINNINGS;
use crate::command::import::tokens::Statement;
use crate::command::import::uasset::Value;
use crate::command::import::{GRAVITY, MAX_LIFETIME};

/// Seconds for which one flies that nothing ends.
const LIFETIME: f64 = 4.0;
/// Seconds of a fuse that was not found.
const FUSE_TIME: f64 = 3.0;
/// The most timers and handlers of one class that are followed.
const MAX_DELEGATES: usize = 16;
/// The delegates that tell a projectile that it has met something.
const MEETINGS: Names = &["OnComponentHit", "OnActorHit", "OnComponentBeginOverlap", "OnProjectileBounce"];

/// When a projectile ends by itself.
struct Ending {
    seconds: Sourced,
    explodes: bool,
}

pub(super) fn read(
    sheet: &mut Sheet,
    project: &Project,
    bullet: Class,
    weapon: Option<(&Assembly, &Scope)>,
) -> Result<(), FileError> {
    let classes = [bullet];
    let bullet = &classes[0];
    let (own, mover) = (Scope::of(&classes), Scope::of_component(bullet.mover(), bullet));
    let scopes: Vec<&Scope> = weapon.map(|(_, scope)| scope).into_iter().chain([&own, &mover]).collect();
    sheet.take_mends(&scopes);
    sheet.projectiles.clone_from(&bullet.lineage);
    let mut reader = Reader { sheet, project, bullet, own: &own, mover: &mover, weapon };
    let explodes = reader.damage();
    reader.flight()?;
    let bounces = reader.bouncing(explodes);
    reader.ending(explodes, bounces);
    sheet.note_graphs(&bullet.graph_calls);
    sheet.list_unused(&own);
    sheet.list_unused(&mover);
    Ok(())
}

impl Reader<'_, '_> {
    fn flight(&mut self) -> Result<(), FileError> {
        let speed = self.speed();
        let lack =
            format!("{} has no InitialSpeed; give it with --set {}.speed=VALUE", self.bullet.name(), self.sheet.name);
        let speed = self.sheet.put_number("speed", speed).ok_or_else(|| FileError::new(lack))?;

        let scale = self.sheet.number(self.mover, &["ProjectileGravityScale"], Usual::Engine(1.0));
        let (pull, of_world) = match self.project.sources.defines.get(&["DefaultGravityZ"]).and_then(Sourced::of) {
            Some(upward) => (-upward.number, format!(" ({})", upward.source)),
            None => (GRAVITY, String::new()),
        };
        let gravity = scale.map(|scale| scale.made(scale.number * pull + 0.0, format_args!("times {pull}{of_world}")));
        self.sheet.put_number("gravity", gravity);

        let mut balls = self.bullet.components.values().filter(|component| component.base == "SphereComponent");
        let first = balls.next();
        let ball = if balls.next().is_none() { first } else { None };
        let radius = ball.and_then(|ball| Sourced::of(ball.facts.get(&["SphereRadius"])?));
        self.sheet.put_number("radius", radius.or(Some(Sourced::assumed(5.0, "it has no one sphere of a given size"))));

        let homes = self.sheet.switch(self.mover, &["bIsHomingProjectile"]).is_some();
        let pull = self.sheet.positive(self.mover, &["HomingAccelerationMagnitude"], Usual::Nothing);
        if let (true, Some(pull)) = (homes, pull) {
            let rate = pull.made((pull.number / speed.number).to_degrees(), "over its speed, in degrees");
            self.sheet.put_number("turn_rate", Some(rate));
            self.sheet.note(
                "its turn_rate is an approximation: Unreal pulls it towards its target, and we turn it".to_owned(),
            );
        }
        Ok(())
    }

    fn speed(&mut self) -> Option<Sourced> {
        let of_actor = self.sheet.positive(self.own, SPEED, Usual::Course(15_000.0));
        let of_weapon = self.weapon.and_then(|(_, scope)| self.sheet.positive(scope, SPEED_IN_WEAPON, Usual::Nothing));
        let of_mover = self.sheet.positive(self.mover, &["InitialSpeed"], Usual::Nothing);
        let of_velocity = self.mover.find(&["Velocity"]).and_then(|fact| match fact.value {
            Some(Value::Triple([x, y, z])) => Some(Sourced { number: x.hypot(y).hypot(z), source: fact.source() }),
            _ => None,
        });
        let speed = of_mover.or(of_velocity).or(of_weapon.clone()).or(of_actor.clone())?;
        for other in [of_actor, of_weapon].into_iter().flatten().filter(|other| other.number != speed.number) {
            self.sheet.remark(&format!("Its speed is not the {} of {}.", other.number, other.source));
        }
        Some(match self.sheet.positive(self.mover, &["MaxSpeed"], Usual::Nothing) {
            Some(most) if most.number < speed.number => {
                most.made(most.number, format_args!("which limits {}", speed.source))
            }
            _ => speed,
        })
    }

    /// Returns whether it bounces.
    fn bouncing(&mut self, explodes: bool) -> bool {
        let by_name = self.bullet.lacks_source && self.bullet.is_kind_of("grenade");
        let why = self.sheet.switch(self.mover, &["bShouldBounce"]);
        let Some(why) = why.or(by_name.then(|| "assumed: it is a grenade".to_owned())) else { return false };
        let ending_meeting = self.delegates(|statement| MEETINGS.iter().any(|name| statement.has(name)));
        let ending_meeting = ending_meeting
            .into_iter()
            .find_map(|(_, handler)| self.bullet.run_by(&[handler]).into_iter().find(|statement| ends(statement)));
        if let Some(statement) = ending_meeting.filter(|statement| statement.depth == 0 && statement.has("Destroy")) {
            self.sheet
                .note(format!("it would bounce, but {} ends it at the first thing that it meets", statement.origin()));
            return false;
        }
        self.sheet.put_number("bounces", Some(Sourced { number: 1000.0, source: format!("without end, by {why}") }));
        let bounciness = self.sheet.number(self.mover, &["Bounciness"], Usual::Engine(0.6));
        self.sheet.put_number("restitution", bounciness.clone());
        let friction = self.sheet.number(self.mover, &["Friction"], Usual::Engine(0.2));
        match self.sheet.switch(self.mover, &["bBounceAngleAffectsFriction"]) {
            Some(source) => {
                let change = 1.0 + bounciness.map_or(0.0, |bounciness| bounciness.number);
                let friction =
                    friction.map(|friction| friction.made(friction.number / change, "over 1 plus its bounciness"));
                self.sheet.put_number("friction", friction);
                self.sheet.note(format!("its friction is an approximation, because of {source}"));
            }
            None => {
                self.sheet.put_number("friction", friction.clone());
                self.sheet.put_number(
                    "bounce_friction",
                    friction.map(|friction| Sourced { number: friction.number.min(1.0), ..friction }),
                );
            }
        }
        match ending_meeting {
            Some(statement) => {
                self.sheet.note(format!("{} ends it at some things, which are taken to be players", statement.origin()))
            }
            None if explodes => {
                self.sheet.put("bounces_off_players", "true", "no code was found that ends it at a player")
            }
            None => {}
        }
        true
    }

    /// The statements of its first moments that are `wanted`, each with the method that it names.
    fn delegates<'s>(&self, wanted: impl Fn(&Statement) -> bool) -> Vec<(&'s Statement, &'s str)>
    where
        Self: 's,
    {
        let statements = self.bullet.constructors.iter().copied().chain(self.bullet.run_by(&BEGINNINGS));
        let named = statements.filter(|statement| wanted(statement)).filter_map(|statement| {
            let words = statement.words.windows(4).find(|words| words[0] == "&" && words[2] == "::")?;
            Some((statement, words[3].as_str()))
        });
        named.take(MAX_DELEGATES).collect()
    }

    /// The first of its timers and its life span ends it.
    fn ending(&mut self, explodes: bool, bounces: bool) {
        let bullet = self.bullet;
        let at_rest = self.delegates(|statement| statement.has("OnProjectileStop"));
        let at_rest = at_rest.into_iter().find(|(_, handler)| bullet.run_by(&[handler]).into_iter().any(ends));
        let explodes_when_destroyed = bullet.run_by(&["Destroyed", "EndPlay"]).into_iter().any(is_blast);
        let mut endings = Vec::new();
        if let (true, Some((statement, _))) = (bounces, at_rest) {
            self.sheet
                .note(format!("{} ends it when it comes to rest, and a time stands in for that", statement.origin()));
            endings.push(Ending { seconds: Sourced::assumed(FUSE_TIME, "it has come to rest by then"), explodes });
        }
        for (statement, handler) in self.delegates(|statement| statement.has("SetTimer")) {
            let run = bullet.run_by(&[handler]);
            if run.iter().any(|statement| ends(statement)) {
                let explodes = explodes_when_destroyed || run.into_iter().any(is_blast);
                endings.extend(self.seconds(statement, "SetTimer", 3).map(|seconds| Ending { seconds, explodes }));
            }
        }
        let initial = self.sheet.positive(self.own, &["InitialLifeSpan"], Usual::Nothing);
        let set = bullet.run_by(&BEGINNINGS).into_iter().rfind(|statement| statement.has("SetLifeSpan"));
        let set = set.or(bullet.constructors.iter().copied().rfind(|statement| statement.has("SetLifeSpan")));
        let span = set.and_then(|statement| self.seconds(statement, "SetLifeSpan", 0)).or(initial);
        let explodes_at_span = explodes_when_destroyed || bullet.run_by(&["LifeSpanExpired"]).into_iter().any(is_blast);
        endings.extend(span.map(|seconds| Ending { seconds, explodes: explodes_at_span }));

        let first = endings.into_iter().min_by(|a, b| a.seconds.number.total_cmp(&b.seconds.number));
        let Ending { seconds, explodes } = first.unwrap_or_else(|| match bounces {
            true => {
                let fuse = self.sheet.positive(self.own, FUSE, Usual::Nothing);
                // With the C++ at hand, a fuse that no timer uses is only a guess.
                let is_known = bullet.lacks_source;
                let guess = |fuse: Sourced| if is_known { fuse } else { Sourced::assumed(fuse.number, &fuse.source) };
                Ending { seconds: fuse.map_or(Sourced::assumed(FUSE_TIME, "no timer was found"), guess), explodes }
            }
            false => Ending {
                seconds: Sourced::assumed(LIFETIME, "nothing was found that ends its flight"),
                explodes: false,
            },
        });
        if seconds.number > MAX_LIFETIME {
            self.sheet.note(format!(
                "it flies for {MAX_LIFETIME} s at most, and not {} ({})",
                seconds.number, seconds.source
            ));
        }
        let seconds = Sourced { number: seconds.number.min(MAX_LIFETIME), ..seconds };
        let is_fuse = self.sheet.is_given("fuse") || (explodes && !self.sheet.is_given("lifetime"));
        self.sheet.put_number(if is_fuse { "fuse" } else { "lifetime" }, Some(seconds));
    }

    fn seconds(&mut self, statement: &Statement, call: &str, position: usize) -> Option<Sourced> {
        let seconds = self.argument(statement.call(call)?.get(position)?, statement);
        if seconds.is_none() {
            self.sheet.note(format!("the time of {call} in {} was not understood", statement.origin()));
        }
        seconds.filter(|seconds| seconds.number > 0.0)
    }
}

fn ends(statement: &Statement) -> bool {
    is_blast(statement) || matches!(statement.texts()[..], ["Destroy", "(", ")"] | ["this", "->", "Destroy", "(", ")"])
}
