//! A projectile's Blueprint as the keys of a weapon file.

use std::collections::BTreeSet;

use hitreg::FileError;

use super::damage::{DAMAGE, HEAD_DAMAGE, HEAD_MULTIPLIER, usual_head_damage};
use super::sheet::{Names, Sheet, Sourced, Usual};
use crate::command::import::GRAVITY;
use crate::command::import::class::{Class, Fact, Facts};
use crate::command::import::tokens::{Statement, literal};
use crate::command::import::uasset::Value;

/// Seconds for which one flies that has no fuse.
const LIFETIME: f64 = 4.0;
const SPEED: Names = &["InitialSpeed"];
const FUSE: Names = &["DestroyTime", "FuseTime", "ExplodeTime"];
const BLAST_CALL: &str = "ApplyRadialDamageWithFalloff";
/// The methods that the engine calls when a projectile ends.
const ENDINGS: [&str; 2] = ["OnHit", "Destroyed"];

struct Reader<'a> {
    sheet: &'a mut Sheet,
    bullet: &'a Class<'a>,
    weapon: Option<&'a Class<'a>>,
}

pub(super) fn read(sheet: &mut Sheet, bullet: &Class, weapon: Option<&Class>) -> Result<(), FileError> {
    let mover = bullet.components.values().find(|component| component.class.ends_with("MovementComponent"));
    let none = Facts::default();
    let mover = mover.map_or(&none, |mover| &mover.facts);
    let mut reader = Reader { sheet, bullet, weapon };
    let explodes = reader.damage();
    reader.flight(mover, explodes)?;
    reader.sheet.remark_on_unused(bullet);
    Ok(())
}

impl Reader<'_> {
    /// The course's firing code gives the projectile its weapon's damage, and some projects' does not.
    fn member(&mut self, names: Names, usual: Usual) -> Option<Sourced> {
        let name = self.bullet.defaults.get(names).map_or(names[0], |fact| &fact.name);
        let setters = setters_of(self.bullet, name);
        let own = self.sheet.number(self.bullet, &self.bullet.defaults, names, usual);
        let Some(weapon) = self.weapon else { return own };
        match weapon.statements().find_map(|statement| Some((statement, handed_on(statement, name, &setters)?))) {
            Some((statement, word)) => {
                let given = self.value(weapon, &[word], statement)?;
                Some(Sourced { source: format!("{}, handed on in {}", given.source, statement.origin()), ..given })
            }
            None if !weapon.has_source && self.bullet.defaults.get(names).is_none() => {
                self.sheet.number(weapon, &weapon.defaults, names, usual)
            }
            None => own,
        }
    }

    /// A number, or a member of `class`.
    fn value(&mut self, class: &Class, words: &[&str], statement: &Statement) -> Option<Sourced> {
        match (words, literal(words)) {
            (_, Some(Value::Number(number))) => Some(Sourced { number, source: statement.origin() }),
            ([member], _) => self.sheet.find(&class.defaults, &[member]).and_then(Sourced::of),
            _ => None,
        }
    }

    /// A value of the projectile, or one times another.
    fn argument(&mut self, words: &[&str], statement: &Statement) -> Option<Sourced> {
        match words {
            [member] if DAMAGE.contains(member) => self.member(DAMAGE, Usual::Nothing),
            [left, "*", right] => {
                let [left, right] = [self.argument(&[left], statement)?, self.argument(&[right], statement)?];
                let source = format!("{}, times {} in {}", left.source, right.number, statement.origin());
                Some(Sourced { number: left.number * right.number, source })
            }
            _ => self.value(self.bullet, words, statement),
        }
    }

    /// Returns whether it explodes.
    fn damage(&mut self) -> bool {
        let by_name = !self.bullet.has_source && ["rocket", "grenade"].iter().any(|word| self.bullet.is_kind_of(word));
        let [damage, least, inner, outer] = match blast_call(self.bullet) {
            Some(statement) => self.arguments_of_blast(statement),
            None if by_name => {
                let mut radius = |names, usual| self.sheet.number(self.bullet, &self.bullet.defaults, names, usual);
                let inner = radius(&["DamageInnerRadius"], Usual::Course(200.0));
                let outer = radius(&["DamageOuterRadius", "DamageRadius"], Usual::Course(500.0));
                let least = Sourced::assumed(10.0, "the course's least damage");
                [self.member(DAMAGE, Usual::Course(20.0)), Some(least), inner, outer]
            }
            None => {
                let damage = self.member(DAMAGE, Usual::Course(20.0));
                let multiplier = self.member(HEAD_MULTIPLIER, Usual::Nothing);
                let in_head = self.member(HEAD_DAMAGE, usual_head_damage(multiplier.as_ref()));
                self.sheet.put_damage(damage, in_head, multiplier);
                return false;
            }
        };
        let least = least.filter(|least| damage.as_ref().is_some_and(|damage| least.number <= damage.number));
        self.sheet.put_damage(damage, None, None);
        let keys = ["blast_least_damage", "blast_inner", "blast_outer"];
        keys.into_iter().zip([least, inner, outer]).for_each(|(key, value)| self.sheet.put_number(key, value));
        self.sheet.put_number("self_damage", Some(Sourced::assumed(1.0, "radial damage does not spare its owner")));
        true
    }

    /// Its damage, its least damage and its two radii.
    fn arguments_of_blast(&mut self, statement: &Statement) -> [Option<Sourced>; 4] {
        let arguments = statement.call(BLAST_CALL).unwrap_or_default();
        [(1, 20.0), (2, 10.0), (4, 200.0), (5, 500.0)].map(|(position, usual)| {
            let read = arguments.get(position).and_then(|words| self.argument(words, statement));
            let why = format!("argument {} in {} was not understood", position + 1, statement.origin());
            self.sheet.notes.extend(read.is_none().then(|| why.clone()));
            read.or(Some(Sourced::assumed(usual, &why)))
        })
    }

    fn flight(&mut self, mover: &Facts, explodes: bool) -> Result<(), FileError> {
        let sheet = &mut *self.sheet;
        let bullet = self.bullet;
        let of_actor = sheet.number(bullet, &bullet.defaults, SPEED, Usual::Course(15_000.0));
        let of_mover = sheet.number(bullet, mover, SPEED, Usual::Nothing).filter(|speed| speed.number > 0.0);
        if let Some((actor, mover)) = of_actor.as_ref().zip(of_mover.as_ref())
            && actor.number != mover.number
        {
            sheet.remark(&format!(
                "It flies at its movement component's speed. The actor's is {} ({}).",
                actor.number, actor.source
            ));
        }
        let speed = of_mover
            .or(of_actor)
            .ok_or_else(|| FileError::new(format_args!("{} has no InitialSpeed", bullet.name())))?;
        sheet.put_number("speed", Some(speed));
        let scale = sheet.number(bullet, mover, &["ProjectileGravityScale"], Usual::Engine(1.0));
        let gravity = |scale: Sourced| Sourced {
            number: scale.number * GRAVITY,
            source: format!("{}, times {GRAVITY}", scale.source),
        };
        sheet.put_number("gravity", scale.map(gravity));
        sheet.put_number("radius", Some(Sourced::assumed(5.0, "the course's rewind sweeps a ball of this size")));

        let bounces = sheet.find(mover, &["bShouldBounce"]).filter(|fact| fact.flag() == Some(true)).map(Fact::source);
        let by_name = !bullet.has_source && bullet.is_kind_of("grenade");
        let Some(why) = bounces.or(by_name.then(|| "assumed: it is a grenade".to_owned())) else {
            sheet.put_number(
                "lifetime",
                Some(Sourced::assumed(LIFETIME, "the course's rewind follows it for this long")),
            );
            return Ok(());
        };
        sheet.put("bounces", 1000, &format!("without end, by {why}"));
        for (key, names, usual) in [("restitution", &["Bounciness"], 0.6), ("friction", &["Friction"], 0.2)] {
            let value = sheet.number(bullet, mover, names, Usual::Engine(usual));
            sheet.put_number(key, value);
        }
        let fuse = sheet.number(bullet, &bullet.defaults, FUSE, Usual::Course(3.0));
        let fuse = fuse.or(Some(Sourced::assumed(3.0, "no DestroyTime was found")));
        sheet.put_number(if explodes { "fuse" } else { "lifetime" }, fuse);
        if explodes {
            sheet.put("bounces_off_players", true, "assumed: the course's grenade goes off by its fuse alone");
        }
        Ok(())
    }
}

/// The methods of `class` that assign to its `member`.
fn setters_of<'a>(class: &'a Class, member: &str) -> BTreeSet<&'a str> {
    let assigns = |statement: &Statement| matches!(statement.texts()[..], [left, "=", _] if left == member);
    let setters = class.methods.iter().filter(|(_, statements)| statements.iter().any(assigns));
    setters.map(|(name, _)| name.as_str()).collect()
}

/// What `statement` gives to another object's `member`: by assignment, or as a setter's argument of the same name.
fn handed_on<'a>(statement: &'a Statement, member: &str, setters: &BTreeSet<&str>) -> Option<&'a str> {
    match statement.texts()[..] {
        [_, "->", name, "=", value] if name.eq_ignore_ascii_case(member) => Some(value),
        [_, "->", method, "(", ..] if setters.contains(method) => {
            let arguments = statement.call(method)?;
            arguments.iter().find(|words| words[..] == [member]).map(|words| words[0])
        }
        _ => None,
    }
}

/// The call that does a projectile's radial damage, if its class comes to run one.
fn blast_call<'a>(bullet: &'a Class) -> Option<&'a Statement> {
    let is_run = |name: &str| ENDINGS.contains(&name) || bullet.statements().any(|other| other.call(name).is_some());
    let blast_of = |(name, statements): &'a (String, Vec<Statement>)| {
        Some((name, statements.iter().find(|statement| statement.call(BLAST_CALL).is_some())?))
    };
    // A class has one or two such methods, and its own come last.
    let blasts = bullet.methods.iter().rev().copied().filter_map(blast_of).take(8);
    blasts.into_iter().find(|(name, _)| is_run(name)).map(|(_, statement)| statement)
}
