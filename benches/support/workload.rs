//! Characters of 18 boxes who run in circles on a 5 m grid at 64 Hz, and shots at their chests from 10 to 30 m.
//! Metres, Z up.

use std::f32::consts::TAU;
use std::time::Instant;

use hitreg::hecs::{Entity, World};
use hitreg::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use hitreg::{BoxInformation, Hitbox, LagCompensation, Layout, ServerTime, Tick, Timeline};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub(crate) const RATE: f64 = 64.0;
const CHEST: usize = 2;
/// Forward, sideways and up to the centre, then the half sizes, in centimetres. Those with a side are mirrored.
const BODY: [[f32; 6]; 12] = [
    [0., 0., 169., 10., 9., 11.],
    [0., 0., 153., 6., 6., 6.],
    [0., 0., 135., 12., 18., 14.],
    [0., 0., 113., 11., 16., 10.],
    [0., 0., 95., 11., 17., 10.],
    [-17., 0., 130., 7., 13., 16.],
    [0., 24., 133., 6., 6., 15.],
    [3., 24., 106., 6., 6., 13.],
    [5., 24., 86., 6., 6., 8.],
    [0., 10., 68., 8., 8., 20.],
    [0., 10., 30., 7., 7., 19.],
    [6., 10., 6., 13., 6., 6.],
];

pub(crate) struct Match {
    pub(crate) world: World,
    pub(crate) timeline: Timeline,
    pub(crate) characters: Vec<Entity>,
    pub(crate) tick: u32,
    dice: Pcg64Mcg,
}

#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub(crate) target: usize,
    pub(crate) time: ServerTime,
    pub(crate) start: Point3<f32>,
    /// Within half a metre of the chest.
    pub(crate) aim: Point3<f32>,
    /// 100 m away.
    pub(crate) end: Point3<f32>,
}

/// The boxes of one of `count` characters.
pub(crate) fn pose(count: usize, character: usize, time: ServerTime) -> Vec<BoxInformation> {
    let side = (count as f32).sqrt().ceil() as usize;
    let phase = character as f32 * 2.399_963 % TAU;
    let time = time.0 as f32;
    let angle = phase + 4.0 * time;
    let home = Vector3::new((character % side) as f32, (character / side) as f32, 0.0) * 5.0;
    let root =
        Isometry3::new(home + Vector3::new(angle.cos(), angle.sin(), 0.0) * 1.5, Vector3::z() * (angle + TAU / 4.0));
    let parts = BODY.iter().flat_map(|part| {
        [1.0, -1.0].into_iter().take(if part[1] == 0.0 { 1 } else { 2 }).map(move |side| (part, side))
    });
    let boxes = parts.zip(0_u8..).map(|((&[x, y, z, length, width, height], side), index)| {
        let swing = (9.0 * time + phase + f32::from(index)).sin();
        let local = Isometry3::from_parts(
            (Vector3::new(x + 5.0 * swing, y * side, z) / 100.0).into(),
            UnitQuaternion::new(Vector3::y() * 0.3 * swing),
        );
        BoxInformation::new(root * local, Vector3::new(length, width, height) / 100.0)
    });
    boxes.collect()
}

impl Match {
    /// With a full history.
    pub(crate) fn new(count: usize) -> Self {
        let hitboxes = pose(1, 0, ServerTime(0.0))
            .into_iter()
            .enumerate()
            .map(|(index, placed)| Hitbox::cuboid(&format!("box{index}"), placed.extent));
        let layout = Layout::new(hitboxes).unwrap();
        let mut world = World::new();
        let characters = (0..count).map(|_| world.spawn((LagCompensation::new(&layout),))).collect();
        let mut game =
            Self { world, timeline: Timeline::default(), characters, tick: 0, dice: Pcg64Mcg::seed_from_u64(1) };
        for _ in 0..70 {
            let poses = game.next_poses();
            game.set_poses(&poses);
            game.record();
        }
        game
    }

    pub(crate) fn now(&self) -> ServerTime {
        ServerTime(f64::from(self.tick) / RATE)
    }

    pub(crate) fn next_poses(&mut self) -> Vec<Vec<BoxInformation>> {
        self.tick += 1;
        (0..self.characters.len()).map(|character| pose(self.characters.len(), character, self.now())).collect()
    }

    pub(crate) fn set_poses(&mut self, poses: &[Vec<BoxInformation>]) {
        for (&character, boxes) in self.characters.iter().zip(poses) {
            self.world.query_one_mut::<&mut LagCompensation>(character).unwrap().pose(boxes[0].pose(), boxes).unwrap();
        }
    }

    pub(crate) fn record(&mut self) {
        let now = self.now();
        self.timeline.record(&mut self.world, Tick(self.tick), now).unwrap();
    }

    /// Each is for a time from 1 to 31 ticks ago, or else for now.
    pub(crate) fn shots(&mut self, count: usize, in_the_past: bool) -> Vec<Shot> {
        let characters = self.characters.len();
        let now = self.now();
        let dice = &mut self.dice;
        let shot = |_| {
            let target = dice.random_range(0..characters);
            let time = ServerTime(now.0 - f64::from(in_the_past) * dice.random_range(1.0..31.0) / RATE);
            let chest = pose(characters, target, time)[CHEST].location;
            let angle = dice.random_range(0.0..TAU);
            let distance = dice.random_range(10.0..30.0);
            let start =
                chest + Vector3::new(angle.cos() * distance, angle.sin() * distance, dice.random_range(0.5..2.0));
            let mut errors = std::iter::repeat_with(|| Vector3::from_fn(|_, _| dice.random_range(-0.5..0.5_f32)));
            let aim = chest + errors.find(|error| error.norm() <= 0.5).unwrap();
            Shot { target, time, start, aim, end: start + (aim - start).normalize() * 100.0 }
        };
        (0..count).map(shot).collect()
    }
}

/// Nanoseconds, and what `work` returns.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    (started.elapsed().as_nanos() as f64, result)
}

pub(crate) fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
