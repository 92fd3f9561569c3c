//! Mud walls: boxes added and cut away, made into one closed shell with soft, uneven edges.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3, Vec3Swizzles, ivec3, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::facets::Shell;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::Paint;

/// How far from an outer edge its rounding begins.
const SHOULDER: f32 = 0.17;
const LONGEST_CELL: f32 = 1.7;

/// Boxes by their least and greatest corners.
#[derive(Default)]
pub struct Adobe {
    pub solids: Vec<[Vec3; 2]>,
    pub hollows: Vec<[Vec3; 2]>,
}

fn holds(boxes: &[[Vec3; 2]], point: Vec3) -> bool {
    boxes.iter().any(|&[low, high]| (point.cmpge(low - 1e-3) & point.cmple(high + 1e-3)).all())
}

impl Adobe {
    pub fn build(&self, s: &mut Stage, mud: Paint) {
        let lines = [0, 1, 2].map(|axis| self.lines(axis));
        let cells = IVec3::from(lines.each_ref().map(|own| own.len() as i32 - 1));
        let position = |at: IVec3| Vec3::from([0, 1, 2].map(|axis| lines[axis][at[axis] as usize]));
        let is_filled = |cell: IVec3| {
            let middle = || position(cell).midpoint(position(cell + 1));
            (cell.cmpge(IVec3::ZERO) & cell.cmplt(cells)).all()
                && holds(&self.solids, middle())
                && !holds(&self.hollows, middle())
        };
        let point = |at: IVec3| {
            let around = (0..8).map(|bits| ivec3(bits & 1, bits >> 1 & 1, bits >> 2));
            let inward: Vec<_> = around.filter(|&side| is_filled(at - side)).map(|side| 1 - 2 * side).collect();
            let is_rounded = inward.len() <= 2 && !holds(&self.hollows, position(at));
            let rounding = inward.iter().sum::<IVec3>().signum().as_vec3() * if is_rounded { 0.052 } else { 0.0 };
            weathered(s, position(at) + rounding, mud)
        };
        let (mut shell, mut known) = (Shell::default(), BTreeMap::new());
        let all = (0..cells.element_product()).map(|at| ivec3(at, at / cells.x, at / (cells.x * cells.y)) % cells);
        for cell in all.filter(|&cell| is_filled(cell)) {
            for axis in 0..3 {
                let [out, u, v] = [0, 1, 2].map(|next| IVec3::AXES[(axis + next) % 3]);
                for (neighbour, corner, u, v) in [(cell + out, cell + out, u, v), (cell - out, cell, v, u)] {
                    if !is_filled(neighbour) {
                        let quad = [corner, corner + u, corner + u + v, corner + v].map(|at| {
                            *known.entry(at.to_array()).or_insert_with(|| {
                                shell.points.push(point(at));
                                shell.points.len() - 1
                            })
                        });
                        shell.quads.push(quad);
                    }
                }
            }
        }
        s.shell(&shell, 55.0, |_, _| mud.stuff);
    }

    /// Where planes across an axis cut it into cells, each wholly mud or wholly air.
    fn lines(&self, axis: usize) -> Vec<f32> {
        let ends = |&[low, high]: &[Vec3; 2]| [low[axis], high[axis]];
        let shoulders = self.solids.iter().map(ends).flat_map(|[low, high]| {
            // Its foot is buried, and needs none.
            [if axis == 1 { low } else { low + SHOULDER }, high - SHOULDER]
        });
        let mut planes: Vec<_> = self.solids.iter().chain(&self.hollows).flat_map(ends).chain(shoulders).collect();
        planes.sort_by(f32::total_cmp);
        planes.dedup_by(|a, b| (*a - *b).abs() < 0.01);
        let cut = |gap: &[f32]| spread(gap[0], gap[1], ((gap[1] - gap[0]) / LONGEST_CELL) as usize + 2).skip(1);
        [planes[0]].into_iter().chain(planes.windows(2).flat_map(cut)).collect()
    }
}

/// No wall is true, and splashes darken its foot.
fn weathered(s: &Stage, point: Vec3, mud: Paint) -> (Vec3, Vec3) {
    let at = s.to_set(point);
    let wander = |seed| patches(at.xz() + 0.6 * at.y, 2.4, seed) - 0.5;
    let moved = point + vec3(0.16 * wander(1), 0.3 * wander(2) * ramp(0.0, 3.5, point.y), 0.16 * wander(3));
    let splashed = Vec3::ONE.lerp(vec3(0.74, 0.66, 0.6), ramp(1.3, -0.2, at.y + wander(4)));
    (moved, mud.tint * splashed * (1.0 + 0.35 * wander(5)))
}
