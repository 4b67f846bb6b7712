//! What is taken down about one shot, for a record.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::RwLockWriteGuard;

use hitreg::hecs::Entity;
use hitreg::limits::MAX_PELLETS;
use hitreg::record::{Effect, ShotNotes};
use hitreg::referee::{Claim, Foul, Progress, Shot, Step, Trigger};
use hitreg::{Hit, HitTime, Impact, ServerTime, Verdict};

use crate::arguments::{finite, items, text};
use crate::names::NameSource;
use crate::object::{Mut, Object, create, destroy, opaque, read, write};
use crate::record::HitregRecordWriter;
use crate::referee::clock;
use crate::status::{Fallible, HitregStatus, run};
use crate::viewpoint::{HitregViewpoint, Sight};
use crate::world::{HITREG_NOBODY, HitregId, HitregWorld, Scene};

/// What is known of one shot. Pass it to each call of the referee about that shot, and then to the record writer.
pub struct HitregNotes(Object<Notes>);

opaque!(HitregNotes, Notes, "notes");

pub(crate) struct Notes {
    pub(crate) shot: ShotNotes,
    names: NameSource,
}

/// A hit that a client reports to have seen on its screen.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub struct HitregSeenHit {
    pub victim: HitregId,
    /// The name of the hitbox.
    pub hitbox: *const c_char,
    /// Counted from 0.
    pub pellet: u8,
}

/// Takes down what a referee says, if there are notes.
pub(crate) struct Listener<'a> {
    notes: Option<RwLockWriteGuard<'a, Notes>>,
    scene: &'a Scene,
}

impl<'a> Listener<'a> {
    pub(crate) fn new(notes: Mut<'a, HitregNotes>, scene: &'a Scene) -> Fallible<Self> {
        Ok(Self { notes: notes.map(|notes| write(Some(notes))).transpose()?, scene })
    }

    /// `fired` is there even if it was refused, unless it had no round.
    pub(crate) fn trigger(&mut self, trigger: &Trigger, fired: Option<&Shot>) {
        let Some(notes) = &mut self.notes else { return };
        notes.shot.trigger(trigger);
        if let Some(fired) = fired {
            notes.shot.shot(fired);
            notes.shot.fired_at = fired.fired_at.0;
        }
    }

    pub(crate) fn shot(&mut self, shot: &Shot) {
        let Some(notes) = &mut self.notes else { return };
        notes.shot.shot(shot);
    }

    pub(crate) fn hit_time(&mut self, hit_time: HitTime) {
        let Some(notes) = &mut self.notes else { return };
        notes.shot.hit_time(hit_time, None);
    }

    pub(crate) fn claim(&mut self, claim: &Claim, now: ServerTime) {
        let Some(notes) = self.notes.as_deref_mut() else { return };
        notes.shot.claim(claim, &notes.names.in_scene(self.scene));
        notes.shot.arrived = now;
    }

    pub(crate) fn unless_foul<T>(&mut self, answer: Result<T, Foul>) -> Fallible<T> {
        if let (Some(notes), Err(foul)) = (&mut self.notes, &answer) {
            notes.shot.foul(*foul);
        }
        Ok(answer?)
    }

    pub(crate) fn verdicts(&mut self, verdicts: &[Verdict]) {
        let Some(notes) = self.notes.as_deref_mut() else { return };
        notes.shot.verdicts(verdicts, &notes.names.in_scene(self.scene));
        for (pellet, verdict) in (0..=u8::MAX).zip(verdicts) {
            if let Some(hit) = verdict.hit() {
                self.hit(pellet, hit);
            }
        }
    }

    pub(crate) fn impact(&mut self, pellet: u8, impact: Option<&Impact>) {
        if let Some(Impact::Character(hit)) = impact {
            self.hit(pellet, hit);
        }
    }

    pub(crate) fn step(&mut self, step: &Step, now: Option<ServerTime>) {
        let Some(notes) = self.notes.as_deref_mut() else { return };
        notes.shot.shot(&step.shot);
        notes.shot.arrived = now.unwrap_or(notes.shot.arrived);
        match &step.progress {
            Progress::Landed(impact) => {
                notes.shot.stopped_by(impact, &notes.names.in_scene(self.scene));
                self.impact(0, (!step.shot.is_claimed).then_some(impact));
            }
            Progress::Refused(foul) => notes.shot.foul(*foul),
            _ => {}
        }
    }

    fn hit(&mut self, pellet: u8, hit: &Hit) {
        let Some(notes) = self.notes.as_deref_mut() else { return };
        let effect = if hit.is_on_current_life(self.scene.roster.world()) { Effect::Counted } else { Effect::Gone };
        notes.shot.hit(pellet, hit, effect, &notes.names.in_scene(self.scene));
    }
}

/// For a shot of the weapon of this name, which has arrived `now`. `shooter` may be HITREG_NOBODY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_notes_create(
    writer: Option<&HitregRecordWriter>,
    weapon: *const c_char,
    shooter: HitregId,
    now: f64,
    notes: Option<&mut MaybeUninit<*mut HitregNotes>>,
) -> HitregStatus {
    create(notes, || {
        let writer = read(writer)?;
        // SAFETY: the header has the caller pass a string.
        let weapon = unsafe { text(weapon, "weapon") }?;
        let shooter = (shooter != HITREG_NOBODY).then(|| writer.names.name(shooter));
        let shot = ShotNotes::new(weapon, shooter.as_deref(), clock(now)?, writer.units.clone());
        Ok(Notes { shot, names: writer.names })
    })
}

#[expect(missing_docs)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_notes_destroy(notes: *mut HitregNotes) -> HitregStatus {
    // SAFETY: the header has the caller pass what a create call gave, once.
    unsafe { destroy(notes) }
}

/// Notes damage that the shot dealt.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_notes_damage(
    notes: Mut<HitregNotes>,
    world: Option<&HitregWorld>,
    victim: HitregId,
    amount: f64,
) -> HitregStatus {
    run(|| {
        let notes = &mut *write(notes)?;
        let scene = &read(world)?.scene;
        notes.shot.damage(scene.entity(victim)?, finite(amount, "amount")? as f32, &notes.names.in_scene(scene));
        Ok(())
    })
}

/// Notes what the client reports to have hit on its screen, which says more than a claim. With no hits, it saw a miss.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_notes_seen(
    notes: Mut<HitregNotes>,
    world: Option<&HitregWorld>,
    hits: *const HitregSeenHit,
    count: usize,
) -> HitregStatus {
    run(|| {
        let notes = &mut *write(notes)?;
        let scene = &read(world)?.scene;
        let mut seen: Vec<(u8, Entity, &str)> = Vec::new();
        // SAFETY: the header has the caller pass an array of that count.
        for (index, hit) in unsafe { items(hits, count, MAX_PELLETS, "hits") }?.iter().enumerate() {
            // SAFETY: the header has the caller put a string in it.
            let hitbox = unsafe { text(hit.hitbox, "hitbox") }.map_err(|error| error.within("hits", index))?;
            seen.push((hit.pellet, scene.victim(hit.victim), hitbox));
        }
        notes.shot.seen(seen, &notes.names.in_scene(scene));
        Ok(())
    })
}

/// Notes that your own rules refused the shot. `words` can follow "because". The codes "dead-shooter", "overruled" and
/// "behind-cover" do not lower a report's agreement.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_notes_refusal(
    notes: Mut<HitregNotes>,
    code: *const c_char,
    words: *const c_char,
) -> HitregStatus {
    run(|| {
        // SAFETY: the header has the caller pass strings.
        let (code, words) = unsafe { (text(code, "code")?, text(words, "words")?) };
        write(notes)?.shot.refusal(code, words);
        Ok(())
    })
}

/// Appends a shot, with the frames and walls that bear on it. Call it when nothing more can happen to the shot, and while
/// its moment is still in the history. It takes up to a millisecond, and waits for the disk.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_record_writer_write(
    writer: Mut<HitregRecordWriter>,
    world: Option<&HitregWorld>,
    viewpoint: Option<&HitregViewpoint>,
    notes: Option<&HitregNotes>,
) -> HitregStatus {
    run(|| {
        let record = &mut *write(writer)?;
        let world = read(world)?;
        let sight = Sight::new(viewpoint, &world.scene)?;
        let mut shot = read(notes)?.shot.clone();
        shot.gather_evidence(|time| sight.past_at(&world.timeline, time), &record.names.in_scene(&world.scene));
        record.file.write(&shot.finish())
    })
}
