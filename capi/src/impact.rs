//! What a query met, and what became of a claim.

use std::ffi::c_char;

use hitreg::{Hit, Impact, Verdict};

use crate::arguments::HitregReserved;
use crate::c_text::write_c_text;
use crate::layout::HITREG_NAME_SIZE;
use crate::space::HitregVec3;
use crate::world::{HITREG_NOBODY, HitregId, Scene};

/// What a trace met.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HitregImpactKind {
    /// No other field counts.
    Nothing,
    /// A hitbox of the character `id`.
    Character,
    /// A piece of cover of the character `id`, where it was seen.
    Cover,
    /// A wall. `id` is the number of its triangle, or what your trace gave.
    Wall,
}

/// What a trace met, and where.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregImpact {
    /// The kind says which other fields count.
    pub kind: HitregImpactKind,
    /// Whether the life that was hit goes on. Apply damage only if so: the victim may have died, respawned or left.
    pub is_on_current_life: bool,
    /// Whether the hit group is "head".
    pub is_head: bool,
    /// Whose it is.
    pub id: HitregId,
    /// The hitbox's position in the layout that the character had then.
    pub hitbox_index: usize,
    /// Where, in the rewound world. For a sphere, this is its centre at contact.
    pub location: HitregVec3,
    /// The unit vector out of the surface.
    pub normal: HitregVec3,
    /// The name of a character's hitbox.
    pub hitbox: [c_char; HITREG_NAME_SIZE],
    /// The hitbox's hit group.
    pub group: [c_char; HITREG_NAME_SIZE],
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// What became of a bullet.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HitregVerdictKind {
    /// The trace does not lead to any character that the claim names.
    Miss,
    /// The first thing on the trace was a hitbox of such a character.
    Hit,
    /// The trace leads to such a hitbox, but met something else first.
    Blocked,
}

/// The server's decision on one bullet or pellet.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregVerdict {
    #[expect(missing_docs)]
    pub kind: HitregVerdictKind,
    /// The hit, or what blocked it.
    pub impact: HitregImpact,
}

impl HitregImpact {
    pub(crate) const NOTHING: Self = Self {
        kind: HitregImpactKind::Nothing,
        is_on_current_life: false,
        is_head: false,
        id: HITREG_NOBODY,
        hitbox_index: 0,
        location: HitregVec3::ZERO,
        normal: HitregVec3::ZERO,
        hitbox: [0; HITREG_NAME_SIZE],
        group: [0; HITREG_NAME_SIZE],
        reserved: HitregReserved::NEW,
    };

    pub(crate) fn of_hit(hit: &Hit, scene: &Scene) -> Self {
        let mut impact = Self::NOTHING;
        impact.set_hit(hit, scene);
        impact
    }

    /// For one that is [`NOTHING`](Self::NOTHING).
    #[inline]
    fn set_hit(&mut self, hit: &Hit, scene: &Scene) {
        let hitbox = hit.hitbox();
        self.kind = HitregImpactKind::Character;
        self.is_on_current_life = hit.is_on_current_life(scene.roster.world());
        self.is_head = hitbox.is_head();
        self.id = scene.id(hit.victim);
        self.hitbox_index = hit.hitbox_index;
        self.location = scene.origin.host_point(hit.location);
        self.normal = hit.normal.into();
        write_c_text(hitbox.name(), &mut self.hitbox);
        write_c_text(hitbox.group(), &mut self.group);
    }

    pub(crate) fn new(impact: &Impact, scene: &Scene) -> Self {
        let (kind, id, hitbox_index) = match *impact {
            Impact::Character(ref hit) => return Self::of_hit(hit, scene),
            Impact::Cover { entity, hitbox_index, .. } => (HitregImpactKind::Cover, scene.id(entity), hitbox_index),
            Impact::Wall { piece: Some(triangle), .. } => (HitregImpactKind::Wall, triangle.into(), 0),
            Impact::HostWall { id, .. } => (HitregImpactKind::Wall, id, 0),
            _ => (HitregImpactKind::Wall, HITREG_NOBODY, 0),
        };
        let location = scene.origin.host_point(impact.location());
        Self { kind, id, hitbox_index, location, normal: impact.normal().into(), ..Self::NOTHING }
    }

    pub(crate) fn or_nothing(impact: Option<&Impact>, scene: &Scene) -> Self {
        impact.map_or(Self::NOTHING, |impact| Self::new(impact, scene))
    }
}

impl HitregVerdict {
    pub(crate) const MISS: Self = Self { kind: HitregVerdictKind::Miss, impact: HitregImpact::NOTHING };

    pub(crate) fn new(verdict: &Verdict, scene: &Scene) -> Self {
        let mut converted = Self::MISS;
        converted.set(verdict, scene);
        converted
    }

    /// Fills in a [`MISS`](Self::MISS) where it lies, which spares a copy.
    #[inline]
    pub(crate) fn set(&mut self, verdict: &Verdict, scene: &Scene) {
        match verdict {
            Verdict::Miss => {}
            Verdict::Hit(hit) => {
                self.kind = HitregVerdictKind::Hit;
                self.impact.set_hit(hit, scene);
            }
            Verdict::Blocked(by) => {
                *self = Self { kind: HitregVerdictKind::Blocked, impact: HitregImpact::new(by, scene) }
            }
        }
    }
}
