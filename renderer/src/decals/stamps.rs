//! The pictures of decals that have no files.

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use diptych_assets::generate::fractal;
use diptych_assets::{Image, linear_to_srgb};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::Stamp;

const SIDE: u32 = 256;
/// The depth that the normals are made for, as a share of the picture's side.
const DEPTH: f32 = 0.06;

fn rising(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Stamp {
    /// Its cover, its brightness and its height, at a place from 0 to 1.
    fn at(self, uv: Vec2) -> Vec3 {
        let (offset, noise) = (2.0 * uv - 1.0, |cells, seed| fractal(uv, cells, 4, seed) - 0.5);
        let (radius, turn) = (offset.length(), offset.to_angle() / TAU);
        match self {
            Self::Plain => Vec3::ONE,
            Self::Stain => {
                let edge = radius + 0.9 * noise(3, 1) + 0.2 * noise(12, 2);
                let cover = rising(0.68, 0.58, edge) * rising(1.0, 0.9, radius);
                Vec3::new(cover, 1.0 - 0.25 * rising(0.4, 0.62, edge), 1.0)
            }
            Self::Crater => {
                let pit = rising(0.45, 0.1, radius + 0.22 * noise(4, 3));
                let aside = ((turn + 0.06 * noise(5, 4)) * 9.0).rem_euclid(1.0) - 0.5;
                let crack = rising(1.0, 0.3, aside.abs() * radius / (0.11 * (0.95 - radius).max(1e-3)));
                let height = 1.0 - pit * (0.9 + 0.12 * noise(7, 5)) - 0.2 * crack * (1.0 - pit);
                Vec3::new(rising(0.0, 0.1, pit).max(crack), 0.25 + 0.75 * height * (1.0 - 0.7 * crack), height)
            }
            Self::Seal => {
                let chord = |side: u32| (offset.dot(Vec2::from_angle(side as f32 * TAU / 8.0)) - 0.53).abs();
                let star = (0..8).map(chord).fold(1.0, f32::min) + (radius - 0.75).max(0.0);
                let beads = Vec2::new(radius - 0.85, ((turn * 32.0).rem_euclid(1.0) - 0.5) * radius * TAU / 32.0)
                    .length()
                    - 0.015;
                let nearest =
                    [0.94, 0.76, 0.3, 0.12].into_iter().map(|own| (radius - own).abs()).fold(star.min(beads), f32::min);
                Vec3::new(rising(0.03, 0.018, nearest), 1.0, 1.0 - 0.15 * rising(0.028, 0.0, nearest))
            }
        }
    }

    /// Its colours, its normals and its heights.
    pub(super) fn pictures(self) -> &'static [Arc<Image>; 3] {
        static MADE: [OnceLock<[Arc<Image>; 3]>; Stamp::ALL.len()] = [const { OnceLock::new() }; _];
        MADE[self as usize].get_or_init(|| {
            let side = if self == Self::Plain { 1 } else { SIDE };
            let paint = |texel: &(dyn Fn(Vec2) -> Vec4 + Sync)| {
                Arc::new(Image::from_fn(UVec2::splat(side), |at| texel((at.as_vec2() + 0.5) / side as f32)))
            };
            let slope = |uv: Vec2, axis: Vec2| {
                (self.at(uv + axis / SIDE as f32).z - self.at(uv - axis / SIDE as f32).z) * DEPTH * SIDE as f32 / 2.0
            };
            [
                paint(&|uv| Vec3::splat(linear_to_srgb(self.at(uv).y)).extend(self.at(uv).x)),
                paint(&|uv| {
                    (Vec3::new(-slope(uv, Vec2::X), slope(uv, Vec2::Y), 1.0).normalize() * 0.5 + 0.5).extend(1.0)
                }),
                paint(&|uv| Vec4::splat(self.at(uv).z)),
            ]
        })
    }
}
