//! Follows light backward from a point. Light here is what a white matt surface sends back, in nits.

use std::f32::consts::PI;

use diptych_assets::{SettingError, luminance};
use diptych_renderer::BakeInput;
use glam::Vec3;

use crate::chance::{Chance, Choice};
use crate::lights::{Beam, Emitters, Lamp};
use crate::rays::{Hit, Rays};
use crate::soup::{Soup, between};

pub struct Tracer<'a> {
    pub level: &'a BakeInput,
    pub soup: Soup,
    rays: Rays,
    pub lamps: Vec<Lamp>,
    emitters: Emitters,
}

/// A point just off a surface.
#[derive(Clone, Copy)]
pub struct Spot {
    pub position: Vec3,
    pub normal: Vec3,
    pub plane: Vec3,
}

impl Spot {
    pub fn on(position: Vec3, normal: Vec3, plane: Vec3) -> Self {
        Self { position: position + plane * (1e-5 * position.abs().max_element() + 2e-5), normal, plane }
    }

    /// If nothing is in the way.
    pub fn takes(&self, beam: &Beam) -> Vec3 {
        beam.lux * (self.cosine(beam.toward) / PI)
    }

    fn cosine(&self, toward: Vec3) -> f32 {
        if self.plane.dot(toward) > 0.0 { self.normal.dot(toward).max(0.0) } else { 0.0 }
    }
}

/// The power heuristic: the weight of a sample with one density, where another way of sampling has the other.
fn weight(own: f32, other: f32) -> f32 {
    1.0 / (1.0 + (other / own).powi(2))
}

impl<'a> Tracer<'a> {
    pub fn new(level: &'a BakeInput) -> Result<Self, SettingError> {
        level.baked_lights().try_for_each(|own| own.validate()).map_err(|error| error.under(&["lights"]))?;
        let soup = Soup::new(level)?;
        let rays =
            Rays::new(&soup).ok_or_else(|| SettingError::new("models", "have no opaque triangle with an area"))?;
        Ok(Self {
            level,
            emitters: Emitters::new(&soup),
            lamps: level.baked_lights().map(Lamp::new).collect(),
            rays,
            soup,
        })
    }

    pub fn first_hit(&self, from: Vec3, way: Vec3) -> Option<Hit> {
        self.rays.first_hit(&self.soup, from, way)
    }

    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let (way, distance) = (to - from).normalize_and_length();
        self.rays.is_clear(&self.soup, from, way, distance, false)
    }

    pub fn is_reached(&self, position: Vec3, beam: &Beam) -> bool {
        self.rays.is_clear(&self.soup, position, beam.toward, beam.distance, true)
    }

    /// Where a ray lands. `None` on the back of what has one side, which is black.
    pub fn landing(&self, hit: &Hit, way: Vec3) -> Option<Spot> {
        let face = &self.soup.faces[hit.face];
        let plane = if face.plane.dot(way) < 0.0 {
            face.plane
        } else {
            self.soup.finish(face).is_two_sided.then_some(-face.plane)?
        };
        // On the very edge, it could lie beyond the wall that stands there.
        let shares = hit.shares.max(Vec3::splat(1e-4));
        Some(Spot::on(between(face.points, shares / shares.element_sum()), plane, plane))
    }

    /// The direct light of one lamp.
    pub fn lit_by(&self, lamp: &Lamp, spot: &Spot) -> Vec3 {
        let beam = lamp.beam_to(spot.position);
        let light = spot.takes(&beam);
        if light != Vec3::ZERO && self.is_reached(spot.position, &beam) { light } else { Vec3::ZERO }
    }

    /// One sample of the direct light of all lamps. Of those that are near, one is chosen by what it would give.
    fn lamplight(&self, spot: &Spot, chance: Chance) -> Vec3 {
        let (mut sum, mut all, mut chosen, mut left) = (Vec3::ZERO, 0.0, None, chance.one(Choice::Lamp));
        for lamp in &self.lamps {
            if lamp.is_far() {
                sum += self.lit_by(lamp, spot);
                continue;
            }
            let beam = lamp.beam_to(spot.position);
            let strength = luminance(beam.lux) * spot.cosine(beam.toward);
            if strength > 0.0 {
                all += strength;
                let share = strength / all;
                (chosen, left) = if left < share {
                    (Some((lamp, strength)), left / share)
                } else {
                    (chosen, (left - share) / (1.0 - share))
                };
            }
        }
        sum + chosen.map_or(Vec3::ZERO, |(lamp, strength)| self.lit_by(lamp, spot) * (all / strength))
    }

    /// One sample of the light of glowing faces, less the share that [`along`](Self::along) finds by itself.
    fn glowlight(&self, spot: &Spot, chance: Chance) -> Vec3 {
        let Some(index) = self.emitters.pick(|| chance.one(Choice::Emitter)) else { return Vec3::ZERO };
        let (face, at) = (&self.soup.faces[index], chance.two(Choice::OnEmitter));
        let shares = Vec3::new(1.0 - at.x.sqrt(), at.x.sqrt() * at.y, at.x.sqrt() * (1.0 - at.y));
        let (toward, distance) = (between(face.points, shares) - spot.position).normalize_and_length();
        let facing =
            if self.soup.finish(face).is_two_sided { face.plane.dot(toward).abs() } else { -face.plane.dot(toward) };
        let (diffuse, density) =
            (spot.cosine(toward) / PI, self.emitters.densities[index] * distance * distance / facing);
        let is_seen = diffuse > 0.0 && density > 0.0 && !self.soup.is_hole(face, shares);
        match is_seen && self.rays.is_clear(&self.soup, spot.position, toward, 0.999 * distance, false) {
            true => self.soup.glow(face, shares) * (diffuse / density * weight(density, diffuse)),
            false => Vec3::ZERO,
        }
    }

    /// One sample of all that reaches a spot but the direct light of lamps.
    pub fn gather(&self, spot: &Spot, chance: Chance) -> Vec3 {
        let way = chance.diffuse_way(spot.normal, spot.plane);
        self.glowlight(spot, chance) + self.along(spot.position, way, spot.cosine(way) / PI, chance)
    }

    /// One sample of the light from some way. `density` is that with which the way was chosen, or infinite if no glowing face
    /// was sampled beside it.
    pub fn along(&self, mut from: Vec3, mut way: Vec3, mut density: f32, mut chance: Chance) -> Vec3 {
        let (mut sum, mut through) = (Vec3::ZERO, Vec3::ONE);
        loop {
            let Some(hit) = self.first_hit(from, way) else { return sum + through * self.level.sky.along(way) };
            let Some(spot) = self.landing(&hit, way) else { return sum };
            let face = &self.soup.faces[hit.face];
            let other = self.emitters.densities[hit.face] * hit.distance * hit.distance / -spot.plane.dot(way);
            sum += through * self.soup.glow(face, hit.shares) * if other > 0.0 { weight(density, other) } else { 1.0 };
            (through, chance.depth) = (through * self.soup.albedo(face, hit.shares), chance.depth + 1);
            if chance.depth > self.level.settings.bounces || through == Vec3::ZERO {
                return sum;
            }
            sum += through * (self.lamplight(&spot, chance) + self.glowlight(&spot, chance));
            let survival = (1.6 * through.max_element()).min(1.0);
            if survival < 1.0 && chance.one(Choice::Survival) >= survival {
                return sum;
            }
            (through, from, way) = (through / survival, spot.position, chance.diffuse_way(spot.plane, spot.plane));
            density = spot.cosine(way) / PI;
        }
    }
}
