//! Tracers, impacts and blasts, which fade.

use hitreg::nalgebra::{Point3, UnitQuaternion};
use hitreg::unreal::Rotator;
use hitreg_game::Mark;
use macroquad::prelude::{Color, draw_line_3d, draw_sphere, draw_sphere_wires, get_time};

use crate::drawing::{TRACE, shown};

const SECONDS: f64 = 1.5;
const SPARK: Color = Color::from_hex(0xfff1c4);
const BEAM: Color = Color::from_hex(0x5aebff);
const FIRE: Color = Color::from_hex(0xff8a3d);

/// Each with the time at which it was left.
#[derive(Default)]
pub(crate) struct Effects(Vec<(f64, Mark)>);

impl Effects {
    pub(crate) fn add(&mut self, marks: Vec<Mark>) {
        let now = get_time();
        self.0.retain(|(at, _)| now - at < SECONDS);
        // A grenade that rolls touches the floor in every tick.
        for mark in marks {
            let last = self.0.iter().rev().find_map(|(_, earlier)| impact_of(earlier));
            if impact_of(&mark).zip(last).is_none_or(|(here, last)| (here - last).norm() > 8.0) {
                self.0.push((now, mark));
            }
        }
    }

    pub(crate) fn draw(&self) {
        for &(at, mark) in &self.0 {
            let left = (1.0 - (get_time() - at) / SECONDS).max(0.0) as f32;
            match mark {
                Mark::Line { from, to } => draw_line_3d(shown(from), shown(to), TRACE.with_alpha(left)),
                Mark::Beam { from, to } => draw_line_3d(shown(from), shown(to), BEAM.with_alpha(left * left)),
                Mark::Impact { location, normal } => {
                    draw_sphere(shown(location), 0.04, None, SPARK.with_alpha(left));
                    draw_line_3d(shown(location), shown(location + normal * 20.0), SPARK.with_alpha(left));
                }
                Mark::Blast { centre, radius } => {
                    let grown = (8.0 * (1.0 - left)).min(1.0) * radius / 100.0;
                    draw_sphere(shown(centre), 0.2 * grown * left, None, FIRE.with_alpha(0.7 * left));
                    draw_sphere_wires(shown(centre), grown, None, FIRE.with_alpha(0.6 * left));
                }
                Mark::Cone { apex, tip, degrees } => {
                    let aim = UnitQuaternion::from(Rotator::facing(tip - apex));
                    let rim = |sixths: i8| {
                        let yaw = Rotator::new(0.0, f32::from(sixths) * degrees / 6.0, 0.0);
                        apex + aim * yaw.forward() * (tip - apex).norm()
                    };
                    (-3..3).for_each(|sixth| draw_slice(apex, rim(sixth), rim(sixth + 1), left));
                }
                Mark::Arc { pivot, from, to, .. } => draw_slice(pivot, from, to, left),
                _ => {}
            }
        }
    }
}

/// A blade, and the way of its tip, since its owner sees the blade end on.
fn draw_slice(pivot: Point3<f32>, from: Point3<f32>, to: Point3<f32>, opacity: f32) {
    draw_line_3d(shown(pivot.lerp(&from, 0.1)), shown(from), TRACE.with_alpha(opacity));
    draw_line_3d(shown(from), shown(to), TRACE.with_alpha(opacity));
}

fn impact_of(mark: &Mark) -> Option<Point3<f32>> {
    if let Mark::Impact { location, .. } = *mark { Some(location) } else { None }
}
