//! The world in 3D.

use hitreg::BoxInformation;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::record::ShotRecord;
use hitreg::unreal::Rotator;
use macroquad::prelude::{
    Camera3D, Color, Mesh, Vec3, Vertex, clear_background, draw_line_3d, draw_mesh, draw_sphere, set_camera,
    set_default_camera, vec3,
};

use crate::effects::Effects;
use crate::game::Game;

pub(crate) const REWOUND: Color = Color::from_hex(0x5fd08a);
pub(crate) const ARRIVAL: Color = Color::from_hex(0xff7b72);
pub(crate) const SEEN: Color = Color::from_hex(0x5aa9ff);
pub(crate) const TRACE: Color = Color::from_hex(0xf2c14e);
pub(crate) const LEVEL: Color = Color::from_hex(0x8794aa);
/// Whole triangles, within what macroquad draws at once.
const VERTICES_A_MESH: usize = 4500;

/// From Unreal's left-handed centimetres to right-handed metres.
pub(crate) fn shown(point: Point3<f32>) -> Vec3 {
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
        let lit = Color::new(colour.r * light, colour.g * light, colour.b * light, 1.0);
        let first = mesh.vertices.len() as u16;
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

/// Lit by their slope, and each a little differently, so that there is something to judge distance by.
pub(crate) fn meshes(triangles: impl Iterator<Item = [Point3<f32>; 3]>, colour: Color) -> Vec<Mesh> {
    let lit = |[a, b, c]: [Point3<f32>; 3]| {
        let normal = (b - a).cross(&(c - a)).normalize();
        let grain = ((a + b.coords + c.coords).coords.dot(&Vector3::new(0.37, 0.71, 0.13))).sin();
        let light = 0.62 + 0.33 * normal.dot(&Vector3::new(-0.5, 0.35, 0.8)) + 0.03 * grain;
        let lit = Color::new(colour.r * light, colour.g * light, colour.b * light, 1.0);
        [a, b, c].map(shown).map(|at| Vertex::new(at.x, at.y, at.z, 0.0, 0.0, lit))
    };
    let vertices: Vec<Vertex> = triangles.flat_map(lit).collect();
    let mesh = |vertices: &[Vertex]| Mesh {
        vertices: vertices.to_vec(),
        indices: (0..vertices.len() as u16).collect(),
        texture: None,
    };
    vertices.chunks(VERTICES_A_MESH).map(mesh).collect()
}

/// Around the camera, on a grid of 2 m.
fn floor(camera: Vec3) {
    let middle = (camera.truncate() / 2.0).round().extend(0.0) * 2.0;
    let place = [middle.x * 100.0, middle.y * -100.0, -3.0, 0.0, 0.0, 0.0, 1.0, 9000.0, 9000.0, 1.0];
    solid(&place.into(), Color::from_hex(0x272e39));
    for line in (-90..=90).step_by(2).map(|metres| metres as f32) {
        draw_line_3d(middle + vec3(line, -90.0, 0.0), middle + vec3(line, 90.0, 0.0), Color::from_hex(0x39424f));
        draw_line_3d(middle + vec3(-90.0, line, 0.0), middle + vec3(90.0, line, 0.0), Color::from_hex(0x39424f));
    }
}

pub(crate) fn world(game: &mut Game, level: &[Mesh], aim: Rotator, last_shot: Option<&ShotRecord>, effects: &Effects) {
    clear_background(Color::from_hex(0x141a24));
    let Some(eye) = game.client().eye() else { return };
    let position = shown(eye);
    let target = shown(eye + aim.forward() * 100.0);
    set_camera(&Camera3D {
        position,
        target,
        up: Vec3::Z,
        fovy: 0.95 - 0.45 * game.client().sights(),
        z_near: 0.1,
        z_far: 300.0,
        ..Default::default()
    });
    if game.rules.arena.has_floor() {
        floor(position);
    }
    level.iter().for_each(draw_mesh);
    meshes(game.client().drawn_movers().into_iter(), Color::from_hex(0xb58a55)).iter().for_each(draw_mesh);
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
    effects.draw();
    set_default_camera();
}
