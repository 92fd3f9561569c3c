//! A cloud's shape, as the distance to it. A ray can then leap over clear air.

use std::f32::consts::TAU;
use std::sync::Arc;

use diptych_assets::Field;
use diptych_assets::generate::hash;
use glam::{IVec2, IVec3, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::Cloud;
use super::voxels::Voxels;

/// A user's density of 1 lies this far inside, in halves of the box's shortest side.
pub const TEXTURE_DEPTH: f32 = 0.15;
/// Distances are exact only this near.
const NEAR: f32 = 0.12;

/// All that a shape depends on.
#[derive(Clone)]
pub struct Recipe {
    /// Half of its box, whose shortest is 1.
    pub half: Vec3,
    seed: u32,
    spiral: f32,
    pub volume: Option<Arc<Field>>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let parts = |own: &Self| (own.half, own.seed, own.spiral, own.volume.as_ref().map(Arc::as_ptr));
        parts(self) == parts(other)
    }
}

#[derive(Clone, Copy)]
struct Ball {
    middle: Vec3,
    radius: f32,
}

impl Recipe {
    pub fn new(name: &str, cloud: &Cloud, volume: Option<Arc<Field>>) -> Self {
        let named = || name.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        // Rounded, so that a cloud which grows evenly keeps its shape.
        let half = (cloud.size / cloud.size.min_element() * 64.0).round() / 64.0;
        Self { half, seed: cloud.seed.unwrap_or_else(named), spiral: cloud.spiral.to_radians(), volume }
    }

    /// Negative inside, in halves of the box's shortest side.
    pub fn distances(&self, cells: i32) -> Voxels {
        let mut voxels = match &self.volume {
            Some(volume) => self.resampled(volume, cells),
            None => self.heaped(cells),
        };
        voxels.spread(2.0 * self.half / (cells - 1) as f32, if self.volume.is_some() { 0.0 } else { NEAR });
        voxels
    }

    /// About y, for a point so far from the axis to the rim.
    fn wound(&self, out: f32) -> Quat {
        Quat::from_rotation_y(self.spiral * (1.0 - out).max(0.0))
    }

    fn resampled(&self, volume: &Field, cells: i32) -> Voxels {
        let (size, channels) =
            (IVec3::from([2, 1, 0].map(|axis| volume.shape[axis] as i32)), volume.shape.get(3).unwrap_or(&1));
        let source = Voxels { size, values: volume.values.iter().step_by(*channels).copied().collect() };
        Voxels::from_fn(IVec3::splat(cells), |at| {
            let place = at.as_vec3() * 2.0 / (cells - 1) as f32 - 1.0;
            -TEXTURE_DEPTH
                * source.sample(0.5 + 0.5 * (self.wound(place.xz().length()).inverse() * place)).clamp(0.0, 1.0)
        })
    }

    /// Billows on billows over a flat base, as rising air makes them.
    fn heaped(&self, cells: i32) -> Voxels {
        let (spacing, base) = (2.0 * self.half / (cells - 1) as f32, -0.86 * self.half.y);
        let mut voxels = Voxels { size: IVec3::splat(cells), values: vec![NEAR; cells.pow(3) as usize] };
        let mut draws = 0..;
        let mut random = || hash(IVec2::new(draws.next().unwrap_or(0), 7), self.seed);
        let mut balls = self.towers(base, &mut random);
        for children in [11, 7, 0] {
            for ball in &balls {
                let [first, last] =
                    [-1.0, 1.0].map(|side| (ball.middle + self.half + side * (ball.radius + NEAR)) / spacing);
                voxels.lower(first.ceil().as_ivec3(), last.as_ivec3(), |at| {
                    let place = at.as_vec3() * spacing - self.half;
                    (place.distance(ball.middle) - ball.radius).max(0.5 * (base + 0.08 - place.y))
                });
            }
            let mut child = |parent: &Ball| {
                let out = (vec3(random(), random(), random()) - vec3(0.5, 0.36, 0.5)).normalize_or(Vec3::Y);
                let own = Ball {
                    middle: parent.middle + 0.9 * parent.radius * out,
                    radius: parent.radius * (0.26 + 0.26 * random()),
                };
                let is_buried = voxels.sample(0.5 + 0.5 * own.middle / self.half) < -own.radius;
                (!is_buried && own.middle.y > base).then(|| self.fitted(own))
            };
            balls = balls.iter().flat_map(|own| std::iter::repeat_n(own, children)).filter_map(&mut child).collect();
        }
        voxels
    }

    fn fitted(&self, ball: Ball) -> Ball {
        let room = 0.96 * self.half - vec3(ball.middle.x.abs(), ball.middle.y, ball.middle.z.abs());
        Ball { radius: ball.radius.min(room.min_element()), ..ball }
    }

    fn towers(&self, base: f32, random: &mut impl FnMut() -> f32) -> Vec<Ball> {
        let is_wound = self.spiral != 0.0;
        let girth = if is_wound {
            (0.13 * self.half.xz().min_element()).min(0.6)
        } else {
            (0.33 * self.half.xz().min_element()).min(0.58)
        };
        let count = (self.half.x * self.half.z / (girth * girth)).clamp(5.0, 90.0) as usize;
        let (mut balls, phase) = (Vec::new(), TAU * random());
        for index in 0..count {
            let share = (index as f32 + 0.3 * random()) / count as f32;
            let (out, turn) = match is_wound {
                true => (0.22 + 0.78 * share, TAU * (index % 3) as f32 / 3.0 + 0.2 * random()),
                false => (share.sqrt(), 2.4 * index as f32 + random()),
            };
            let way = self.wound(out) * Vec2::from_angle(phase + turn).extend(0.0).xzy();
            let (foot, mut radius) =
                (way * out * (self.half - 1.25 * girth), girth * (1.05 - 0.4 * out) * (0.8 + 0.4 * random()));
            let top = base + (1.75 * self.half.y - radius) * (1.0 - 0.9 * out * out) * (1.0 - 0.6 * out * random());
            let mut middle = foot.with_y(base + 0.45 * radius);
            for _ in 0..24 {
                balls.push(self.fitted(Ball { middle, radius }));
                middle += vec3(0.9 * (random() - 0.5), 0.65, 0.9 * (random() - 0.5)) * radius;
                radius *= 0.88 + 0.18 * random();
                if middle.y > top {
                    break;
                }
            }
        }
        balls
    }
}

/// For each cell: its distance, and the share of the sky that the cloud above leaves it.
pub fn texels(distances: &Voxels) -> Vec<Vec2> {
    let (size, mut texels) = (distances.size, vec![Vec2::ZERO; distances.values.len()]);
    for at in Voxels::all(IVec3::new(size.x, size.z, size.y)).rev().map(|own| own.xzy()) {
        let around = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].map(|by| at + 2 * by + IVec3::Y);
        let open: f32 = around.into_iter().map(|own| distances.index(own).map_or(1.0, |index| texels[index].y)).sum();
        if let Some(index) = distances.index(at) {
            let distance = distances.values[index];
            texels[index] =
                Vec2::new(distance, 0.25 * open * (-(-distance / 0.1).clamp(0.0, 1.0) * 9.0 / size.y as f32).exp());
        }
    }
    texels
}
