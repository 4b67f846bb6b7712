//! The world in 3D.

use hitreg::BoxInformation;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::unreal::Rotator;
use hitreg_game::record::ShotRecord;
use macroquad::prelude::{
    Camera3D, Color, Mesh, Vec3, Vertex, clear_background, draw_line_3d, draw_mesh, draw_sphere, set_camera,
    set_default_camera, vec3,
};

use crate::game::Game;

pub(crate) const REWOUND: Color = Color::from_hex(0x5fd08a);
pub(crate) const ARRIVAL: Color = Color::from_hex(0xff7b72);
pub(crate) const SEEN: Color = Color::from_hex(0x5aa9ff);
const TRACE: Color = Color::from_hex(0xf2c14e);

/// From Unreal's left-handed centimetres to right-handed metres.
fn shown(point: Point3<f32>) -> Vec3 {
    vec3(point.x, -point.y, point.z) / 100.0
}

fn corner(placed: &BoxInformation, bits: usize) -> Vec3 {
    shown(
        placed.pose()
            * Point3::from(Vector3::from_fn(|axis, _| {
                placed.extent[axis] * if bits >> axis & 1 == 1 { 1.0 } else { -1.0 }
            })),
    )
}

fn solid(placed: &BoxInformation, colour: Color) {
    let mut mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
    for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)] {
        let normal = placed.rotation * Vector3::ith(axis, side as f32 * 2.0 - 1.0);
        let light = 0.7 + 0.3 * normal.dot(&Vector3::new(-0.5, 0.35, 0.8));
        let (lit, first) =
            (Color::new(colour.r * light, colour.g * light, colour.b * light, 1.0), mesh.vertices.len() as u16);
        for (across, along) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
            let at = corner(placed, side << axis | across << ((axis + 1) % 3) | along << ((axis + 2) % 3));
            mesh.vertices.push(Vertex::new(at.x, at.y, at.z, 0.0, 0.0, lit));
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
    }
    draw_mesh(&mesh);
}

fn outline(boxes: &[BoxInformation], colour: Color) {
    let edges = (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bits | bit))).filter(|(from, to)| from != to);
    for (placed, (from, to)) in boxes.iter().flat_map(|placed| edges.clone().map(move |edge| (placed, edge))) {
        draw_line_3d(corner(placed, from), corner(placed, to), colour);
    }
}

pub(crate) fn world(game: &mut Game, aim: Rotator, last_shot: Option<&ShotRecord>) {
    clear_background(Color::from_hex(0x141a24));
    let Some(eye) = game.client().muzzle() else { return };
    let (position, target) = (shown(eye), shown(eye + aim.forward() * 100.0));
    set_camera(&Camera3D {
        position,
        target,
        up: Vec3::Z,
        fovy: 0.95,
        z_near: 0.1,
        z_far: 300.0,
        ..Default::default()
    });
    solid(&[0.0, 0.0, -3.0, 0.0, 0.0, 0.0, 1.0, 3000.0, 3000.0, 1.0].into(), Color::from_hex(0x272e39));
    for line in (-30..=30).step_by(2).map(|metres| metres as f32) {
        draw_line_3d(vec3(line, -30.0, 0.0), vec3(line, 30.0, 0.0), Color::from_hex(0x39424f));
        draw_line_3d(vec3(-30.0, line, 0.0), vec3(30.0, line, 0.0), Color::from_hex(0x39424f));
    }
    game.rules.arena.walls().for_each(|wall| solid(&wall, Color::from_hex(0x566173)));
    for (owner, placed) in game.client().drawn_hitboxes() {
        solid(&placed, Color::from_hex(if owner.is_some() { 0xe8dcc8 } else { 0x8a6d4b }));
    }
    for (_, location) in game.client().projectiles().into_iter().filter(|(_, location)| (location - eye).norm() > 60.0)
    {
        draw_sphere(shown(location), 0.06, None, TRACE);
    }
    if let Some(shot) = last_shot {
        if let Some(subject) = shot.evidence().and_then(|evidence| evidence.bodies.first()) {
            subject.motion.last().into_iter().for_each(|arrival| outline(&arrival.boxes, ARRIVAL));
            outline(&subject.blended(), REWOUND);
            outline(shot.seen_boxes().unwrap_or_default(), SEEN);
        }
        shot.paths()
            .iter()
            .flat_map(|path| path.windows(2))
            .for_each(|step| draw_line_3d(shown(step[0]), shown(step[1]), TRACE));
    }
    set_default_camera();
}
