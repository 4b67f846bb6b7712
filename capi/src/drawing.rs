//! Reporting what an engine drew for a shot.

use hitreg::PlayerId;
use hitreg::evidence::{Drawing, Stop};
use hitreg::protocol::ShotId;

use crate::arguments::{HitregReserved, choice, given};
use crate::characters::HitregBox;
use crate::client::HitregClient;
use crate::object::{Mut, write};
use crate::space::{HitregTransform, HitregVec3};
use crate::status::{HitregStatus, run};

/// What your engine's own ray met first.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HitregStopKind {
    /// Neither of the others, or you have no ray of your own.
    None,
    /// A hitbox of the victim.
    Hitbox,
    /// A wall.
    Wall,
}

/// One character as your engine drew them for a shot.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HitregDrawing {
    /// Whom the bullet hit, or was aimed at.
    pub victim: u32,
    /// Their position and facing.
    pub root: HitregTransform,
    /// Each of their hitboxes in the world, in the layout's order.
    pub boxes: *const HitregBox,
    #[expect(missing_docs)]
    pub box_count: usize,
    /// A HitregStopKind. Default: none.
    pub stop: u32,
    /// The position in the layout of the hitbox that the ray met.
    pub hitbox_index: u32,
    /// Where the ray ended.
    pub location: HitregVec3,
    #[expect(missing_docs)]
    pub reserved: HitregReserved,
}

/// No boxes and no stop.
#[unsafe(no_mangle)]
pub extern "C" fn hitreg_default_drawing() -> HitregDrawing {
    HitregDrawing {
        victim: 0,
        root: HitregTransform::IDENTITY,
        boxes: std::ptr::null(),
        box_count: 0,
        stop: HitregStopKind::None as u32,
        hitbox_index: 0,
        location: HitregVec3::ZERO,
        reserved: HitregReserved::NEW,
    }
}

/// Tells the server's record what was drawn for the shot of `command`, so that `hitreg explain` can say why your engine
/// disagrees. Call it before the next command. It changes no verdict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitreg_client_report_drawing(
    client: Mut<HitregClient>,
    command: u32,
    drawing: Option<&HitregDrawing>,
) -> HitregStatus {
    run(|| {
        let given = given(drawing, "drawing")?;
        given.reserved.check("drawing")?;
        let client = &mut *write(client)?;
        let origin = client.host.origin;
        let location = origin.point(given.location);
        let stops = [None, Some(Stop::Hitbox(given.hitbox_index as usize, location)), Some(Stop::Wall(location))];
        let drawing = Drawing {
            root: origin.pose(&given.root),
            // SAFETY: the header has the caller put an array of that count in it.
            boxes: unsafe { HitregBox::convert_all(given.boxes, given.box_count, origin) }?,
            stop: choice(given.stop, &stops, "stop")?,
        };
        Ok(client.end.report_drawing(ShotId(command), PlayerId(given.victim), &drawing)?)
    })
}
