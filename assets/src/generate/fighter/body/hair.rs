//! Hair: a cap that is combed toward one point, and locks on top of it. Its v runs along the strands.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::generate::fighter::Build;
use crate::generate::fighter::rig::{Bone, Rig, Tail};
use crate::generate::fighter::sculpt::{Clay, Strand, Surface, graph, jitter, ramp, spline, srgb};
use crate::generate::fighter::wardrobe::Parts;

const LOCK: &[[f32; 2]] = &[[0.0, 0.75], [0.25, 1.0], [0.55, 0.85], [0.8, 0.48], [1.0, 0.0]];

const SPIKE: &[[f32; 2]] = &[[0.0, 1.0], [0.25, 1.0], [0.5, 0.75], [0.75, 0.4], [1.0, 0.0]];

/// Positive in the hair. It takes a point in the head's frame.
pub fn past_hairline(build: Build, at: Vec3) -> f32 {
    let (brow, burn) = build.pick((5.8, -2.6), (7.6, -0.8));
    let by_degrees = [
        [0.0, brow],
        [32.0, brow - 0.4],
        [52.0, 4.2],
        [66.0, 1.6],
        [73.0, burn],
        [79.0, burn],
        [85.0, 1.4],
        [101.0, 1.2],
        [116.0, -3.2],
        [150.0, -5.8],
    ];
    0.7 * (at.y - graph(&by_degrees, at.x.abs().atan2(at.z).to_degrees()))
}

struct Scalp<'a> {
    build: Build,
    clay: &'a Clay,
    frame: Affine3A,
}

impl<'a> Scalp<'a> {
    const MIDDLE: Vec3 = vec3(0.0, 2.0, -0.5);

    fn new(rig: &Rig, head: &'a Clay) -> Self {
        Self { build: rig.build, clay: head, frame: rig.head() }
    }

    /// In the head's frame.
    fn point(&self, way: Vec3, height: f32) -> Vec3 {
        let on_skull = self.clay.exit(self.frame.transform_point3(Self::MIDDLE), way);
        self.frame.inverse().transform_point3(on_skull) + way * height
    }

    /// The same by degrees from the front toward the left, and above level.
    fn at(&self, [around, up, height]: [f32; 3]) -> Vec3 {
        self.point(
            Quat::from_rotation_y(around.to_radians()) * Quat::from_rotation_x(-up.to_radians()) * Vec3::Z,
            height,
        )
    }

    /// Ridges that run from a pole to the hairline, each four columns wide.
    fn cap(&self, pole: Vec3, ridges: usize, rows: usize, volume: f32) -> Surface {
        let (columns, upright) = (4 * ridges, Quat::from_rotation_arc(Vec3::Y, pole));
        let grid = Surface::grid(columns, rows, |column, row| {
            let (column, polar) = (column % columns, 2.15 * row as f32 / rows as f32);
            let around = TAU * (column as f32 + 0.35 * jitter(column, 1)) / columns as f32;
            let way = upright * Quat::from_rotation_y(around) * Quat::from_rotation_x(-polar) * Vec3::Y;
            let ridge =
                (PI * (column % 4) as f32 / 4.0).sin() * (0.3 + 0.12 * jitter(column / 4, 2)) * ramp(0.0, 0.6, polar);
            let depth = past_hairline(self.build, self.point(way, 0.0));
            self.point(way, 0.06 + (volume + ridge) * (1.0 - (1.0 - (depth / 2.2).clamp(0.0, 1.0)).powi(2)))
        });
        grid.keep(|at| -past_hairline(self.build, at))
    }
}

/// Each lock takes its own part of the map and its own shade, and is darker at the root.
fn varied(lock: Surface, index: usize) -> Surface {
    lock.each(|vertex| {
        let shade = (0.85 + 0.15 * jitter(index, 7)) * (0.6 + 0.4 * ramp(0.0, 4.0, vertex.uvs[0].y));
        vertex.color *= Vec3::splat(shade).extend(1.0);
        vertex.uvs[0] += 9.0 * jitter(index, 8);
    })
}

/// Short spikes, swept up and back from a headband, outside which `past_band` is positive.
pub fn crop(rig: &Rig, head: &Clay, past_band: impl Fn(Vec3) -> f32, parts: &mut Parts) {
    const SPIKES: usize = 72;
    let (scalp, crown) = (Scalp::new(rig, head), Quat::from_rotation_x(-0.16));
    let spikes = (0..SPIKES).map(|index| {
        // A sunflower's spiral covers the top of the head evenly.
        let up = 0.5 + 0.5 * index as f32 / SPIKES as f32;
        let out = crown * Quat::from_rotation_y(2.4 * index as f32) * vec3(0.0, up, (1.0 - up * up).sqrt());
        let (root, stray) = (scalp.point(out, 0.1), Vec3::from([2, 3, 4].map(|seed| jitter(index, seed))));
        let sweep = (vec3(0.0, 0.3 + 0.6 * out.z, -0.8) + 0.22 * stray).reject_from_normalized(out).normalize();
        let length = (5.6 + 1.1 * jitter(index, 5)) * (0.96 + 0.05 * out.z);
        let rise = 0.42 + 0.08 * out.z + 0.12 * jitter(index, 6);
        let path =
            [root, root + (0.6 * rise * out + 0.35 * sweep) * length, root + (rise * out + 0.9 * sweep) * length];
        let spike = Strand { size: [1.65, 0.75], taper: SPIKE, sides: 5, rows: 4 }.along(&path, out - sweep);
        varied(massed(spike), index)
    });
    let forelocks =
        [(-30.0, -12.0, 22.0), (-16.0, -9.0, 15.0), (-3.0, -7.0, 20.0), (15.0, 9.0, 17.0), (30.0, 10.0, 24.0)];
    let forelocks = forelocks.into_iter().enumerate().map(|(index, (around, drift, end))| {
        let path = [[around, 46.0, 0.3], [around + 0.3 * drift, 36.0, 1.7], [around + drift, end, 1.5]];
        let lock = Strand { size: [1.25, 0.45], taper: LOCK, sides: 5, rows: 6 };
        varied(lock.along(&path.map(|at| scalp.at(at)), Vec3::Y), index)
    });
    // By degrees around the head, and above level at the root and at the tip.
    let nape = [
        (74.0, 6.0, -36.0),
        (92.0, 10.0, -8.0),
        (108.0, 6.0, -22.0),
        (122.0, -2.0, -40.0),
        (137.0, -8.0, -50.0),
        (154.0, -10.0, -55.0),
        (171.0, -12.0, -57.0),
    ];
    let nape = nape.into_iter().enumerate().map(|(index, (around, root, tip))| {
        let path = [[around, root, 0.3], [around + 2.0, f32::midpoint(root, tip), 0.55], [around + 1.0, tip, 0.3]]
            .map(|at| scalp.at(at));
        let lock = Strand { size: [1.3, 0.4], taper: LOCK, sides: 4, rows: 5 };
        varied(massed(lock.along(&path, path[0])), index).doubled()
    });
    let cap = scalp.cap(vec3(0.0, 0.9, -0.43).normalize(), 12, 18, 0.3).tinted(Vec3::splat(0.7));
    let cap = cap.placed(rig.head()).keep(|point| -past_band(point));
    parts.hair.push(
        spikes.chain(forelocks).chain(nape).collect::<Surface>().placed(rig.head()).and(cap).fixed_to(Bone::Head),
    );
}

/// Shaded partly as the whole head of hair is, so that locks do not look like separate tubes.
fn massed(lock: Surface) -> Surface {
    lock.each(|vertex| {
        vertex.normal = (vertex.normal + 0.8 * (vertex.position - Scalp::MIDDLE).normalize()).normalize()
    })
}

/// A high ponytail, a parted fringe, and a lock before each ear.
pub fn ponytail(rig: &Rig, head: &Clay, parts: &mut Parts) {
    let (scalp, frame) = (Scalp::new(rig, head), rig.head());
    let pole = vec3(0.0, 0.72, -0.69).normalize();
    // By degrees around the head at the root and at the tip, the tip's degrees above level, and the width.
    let fringe = [
        (16.0, 5.0, 14.0, 0.8),
        (14.0, -7.0, 3.0, 1.2),
        (10.0, -20.0, 5.0, 1.5),
        (8.0, -28.0, -1.0, 0.7),
        (3.0, -36.0, 3.0, 1.6),
        (-6.0, -48.0, -2.0, 1.7),
        (-18.0, -60.0, -10.0, 1.6),
        (20.0, 24.0, 6.0, 0.7),
        (22.0, 36.0, 5.0, 1.3),
        (27.0, 47.0, 0.0, 1.6),
        (36.0, 59.0, -9.0, 1.6),
    ];
    let fringe = fringe.map(|(root, tip, end, width): (f32, f32, f32, f32)| {
        let around = |share: f32| root + (tip - root) * share;
        let path =
            [[root, 62.0, 0.2], [around(0.35), 44.0, 1.25], [around(0.75), 24.0 + 0.4 * end, 1.2], [tip, end, 0.55]];
        Strand { size: [width, 0.4], taper: LOCK, sides: 6, rows: 10 }.along(&path.map(|at| scalp.at(at)), Vec3::Y)
    });
    let side = [scalp.at([48.0, 42.0, 0.1]), scalp.at([64.0, 10.0, 1.0]), vec3(7.3, -3.5, 3.4), vec3(6.0, -9.0, 4.2)];
    let side = Strand { size: [1.1, 0.45], taper: LOCK, sides: 6, rows: 12 }.along(&side, Vec3::X).doubled();
    let locks = fringe.into_iter().chain([side]).enumerate().map(|(index, lock)| varied(massed(lock), index));
    parts
        .hair
        .push(locks.chain([scalp.cap(pole, 24, 22, 0.55)]).collect::<Surface>().placed(frame).fixed_to(Bone::Head));

    let root = scalp.point(pole, 0.0);
    let spine =
        [[0.0; 3], [0.0, 3.8, -5.5], [0.0, -2.0, -10.5], [0.0, -13.0, -11.5], [0.0, -25.0, -11.0], [0.0, -37.0, -12.0]]
            .map(|offset| root + Vec3::from(offset));
    let locks = (0..11).map(|index| {
        let (around, reach) = (TAU * index as f32 / 11.0, 0.87 + 0.13 * jitter(index, 3));
        let point = |step: usize| {
            let t = reach * step as f32 / 9.0;
            let ahead = (spline(&spine, t + 0.02) - spline(&spine, t - 0.02)).normalize();
            let spread =
                graph(&[[0.0, 0.6], [0.08, 0.6], [0.3, 2.4], [0.55, 2.8], [1.0, 2.2 + 1.4 * jitter(index, 4)]], t);
            spline(&spine, t) + Quat::from_axis_angle(ahead, around + 0.9 * t) * Vec3::X * spread
        };
        let taper = &[[0.0, 0.45], [0.1, 0.5], [0.35, 1.0], [0.7, 0.85], [1.0, 0.0]];
        let path: [Vec3; 10] = std::array::from_fn(point);
        varied(Strand { size: [1.9, 1.1], taper, sides: 6, rows: 18 }.along(&path, path[0] - root), index)
    });
    let points = spine[1..].iter().map(|&point| frame.transform_point3(point)).collect();
    let tail = Tail { name: "ponytail", parent: Bone::Head, points, stiffness: 25.0 };
    parts.hair.push(locks.collect::<Surface>().placed(frame).swinging(tail, &mut parts.tails));

    let taper = &[[0.0, 1.2], [0.25, 1.2], [0.38, 0.95], [0.62, 0.95], [0.75, 1.15], [0.88, 1.15], [1.0, 0.6]];
    let clasp = Strand { size: [1.75; 2], taper, sides: 14, rows: 8 }.along(&[root, spline(&spine, 0.12)], Vec3::Y);
    parts.trim.push(clasp.tinted(srgb(0xc99a45)).placed(frame).fixed_to(Bone::Head));
}
