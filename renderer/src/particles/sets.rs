//! The sets of large sprites in a scene, and how each is to be drawn.

use std::sync::Arc;

use diptych_assets::{Bounds, Image, Scratch};
use diptych_hal::block;
use diptych_sims::particles::{Look, Particles, Sprite, Style};
use glam::{Vec2, Vec3, Vec4};

use super::MAX_SORTED_PARTICLES;
use crate::Scene;

block! {
    pub struct Curves { tints: [Vec4; Look::KEYS], sizes: [Vec4; Look::KEYS] }
}

impl Curves {
    pub fn of(look: &Look) -> Self {
        Self { tints: look.tints, sizes: look.sizes.map(Vec4::splat) }
    }
}

block! {
    pub struct Puff {
        color: Vec4,
        radii: Vec2,
        shutter: f32,
        lag: f32,
        brisk: f32,
        risen: f32,
        glow: f32,
        softness: f32,
        frames: Vec3,
        capacity: u32,
        nearest: f32,
        depth: f32,
        _before_curves: Vec2,
        curves: Curves,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    /// Light that is only added needs none.
    Any,
    Sorted,
    Weighed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub sprite: Sprite,
    pub style: Style,
    pub order: Order,
}

impl Kind {
    /// Whether it is soft and lies many deep, and so is drawn at half size.
    pub fn is_veiled(self) -> bool {
        matches!(self.sprite, Sprite::Dust | Sprite::Smoke)
    }
}

pub struct Set<'a> {
    pub particles: &'a Particles,
    pub kind: Kind,
    pub puff: Puff,
    pub texture: Option<&'a Arc<Image>>,
    pub distance: f32,
}

impl<'a> Set<'a> {
    fn new(scene: &Scene, particles: &'a Particles, look: &Look, bounds: Bounds) -> Self {
        let Look { sprite, style, color, radii, glow, softness, flipbook, .. } = *look;
        let order = match particles.capacity() {
            _ if glow > 0.0 && sprite != Sprite::Flame => Order::Any,
            ..=MAX_SORTED_PARTICLES => Order::Sorted,
            _ => Order::Weighed,
        };
        let (eye, bounds) =
            (scene.camera.position, if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds });
        let around = bounds.grown(1.0 + 4.0 * radii.max_element());
        let puff = Puff {
            color,
            radii,
            shutter: look.stretch,
            lag: scene.lag,
            brisk: 0.0,
            risen: (8.0 * scene.time).rem_euclid(160.0) as f32,
            glow,
            softness,
            frames: flipbook
                .map_or(Vec3::new(1.0, 1.0, 0.0), |own| own.frames.as_vec2().extend(own.rate.unwrap_or(0.0))),
            capacity: particles.capacity(),
            nearest: around.distance(eye),
            depth: around.size().length(),
            _before_curves: Vec2::ZERO,
            curves: Curves::of(look),
        };
        Self {
            particles,
            kind: Kind { sprite, style, order },
            puff,
            texture: None,
            distance: bounds.center().distance(eye),
        }
    }
}

/// The farthest first. Smoke counts as a little further than it is, so that its own flames show through it.
pub fn sets<'a>(scene: &Scene<'a>) -> Scratch<Set<'a>, Set<'static>> {
    let mut sets = Scratch::default();
    for shower in scene.showers.iter().filter(|own| !own.is_culled()) {
        let look = shower.look();
        if look.style != Style::Mesh && !matches!(look.sprite, Sprite::Drop | Sprite::Flake) {
            let set = sets.push_mut(Set {
                texture: shower.texture(),
                ..Set::new(scene, shower.particles(), &look, shower.bounds())
            });
            set.puff.brisk = if shower.settings().is_weather() { shower.air(scene.surroundings).length() } else { 0.0 };
        }
    }
    if let Some(fire) = scene.fire {
        let looks = [
            Look::new(Sprite::Flame, Vec4::ONE, Vec2::new(1.1, 0.9) * fire.mean_radius(), 0.25),
            Look::new(Sprite::Smoke, Vec4::new(0.24, 0.21, 0.175, 0.6), Vec2::new(1.0, 7.0) * fire.mean_radius(), 0.1),
        ];
        for (particles, look) in fire.plumes().into_iter().zip(looks).filter_map(|(own, look)| Some((own?, look))) {
            // Flames light its underside.
            sets.push_mut(Set::new(scene, particles, &look, fire.bounds())).puff.brisk = 1.0;
        }
    }
    let distance = |own: &Set| own.distance + 1.5 * f32::from(own.kind.is_veiled());
    sets.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    sets
}
