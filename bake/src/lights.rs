//! What shines in a level: its lights, which fall off as they do in `lighting.wesl`, and its glowing faces.

use diptych_assets::{Light, LightKind, Mobility, luminance};
use glam::Vec3;

use crate::soup::Soup;

pub struct Lamp {
    light: Light,
    color: Vec3,
    cosines: [f32; 2],
}

/// The light that would reach a point that faces it.
#[derive(Clone, Copy)]
pub struct Beam {
    pub toward: Vec3,
    pub distance: f32,
    pub lux: Vec3,
}

impl Lamp {
    pub fn new(light: &Light) -> Self {
        let color = light.color.0 * light.intensity * light.projection.map_or(Vec3::ONE, |own| own.mean);
        Self {
            light: Light { direction: light.direction.normalize(), ..*light },
            color,
            cosines: light.cone.map(|own| own.to_radians().cos()),
        }
    }

    pub fn is_static(&self) -> bool {
        self.light.mobility == Mobility::Static
    }

    pub fn is_far(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    pub fn beam_to(&self, point: Vec3) -> Beam {
        let (Light { position, direction, range, bulb, kind, .. }, [inner, outer]) = (self.light, self.cosines);
        if self.is_far() {
            return Beam { toward: -direction, distance: f32::MAX, lux: self.color };
        }
        let (toward, distance) = (position - point).normalize_and_length();
        let window = range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).max(0.0));
        let cone = if kind == LightKind::Spot {
            ((-toward.dot(direction) - outer) / (inner - outer).max(1e-4)).clamp(0.0, 1.0)
        } else {
            1.0
        };
        Beam {
            toward,
            distance: distance - bulb,
            lux: self.color * (window * cone * cone / distance.max(bulb).max(1e-3).powi(2)),
        }
    }
}

/// Glowing faces, to be chosen by their power.
pub struct Emitters {
    /// Each one's index, after the share of the power up to it.
    shares: Vec<(f32, usize)>,
    /// For every face, the chance of each square metre of it.
    pub densities: Vec<f32>,
}

impl Emitters {
    pub fn new(soup: &Soup) -> Self {
        let points = [
            Vec3::splat(1.0 / 3.0),
            Vec3::new(0.7, 0.15, 0.15),
            Vec3::new(0.15, 0.7, 0.15),
            Vec3::new(0.15, 0.15, 0.7),
        ];
        let glows = Vec::from_iter(
            soup.faces.iter().map(|face| points.iter().map(|&own| luminance(soup.glow(face, own))).sum::<f32>()),
        );
        let powers = || {
            glows
                .iter()
                .zip(&soup.faces)
                .map(|(glow, face)| f64::from(glow * face.area))
                .enumerate()
                .filter(|own| own.1 > 0.0)
        };
        let all: f64 = powers().map(|own| own.1).sum();
        let shares = powers().scan(0.0, |sum, (face, power)| {
            *sum += power;
            Some(((*sum / all) as f32, face))
        });
        Self {
            shares: shares.collect(),
            densities: glows.iter().map(|&own| (f64::from(own) / all.max(1e-30)) as f32).collect(),
        }
    }

    pub fn pick(&self, chance: impl FnOnce() -> f32) -> Option<usize> {
        let (last, chance) = (self.shares.len().checked_sub(1)?, chance());
        Some(self.shares[self.shares.partition_point(|own| own.0 <= chance).min(last)].1)
    }
}
