//! The shadows of point and spot lights. Each has cells in one atlas, which are drawn again only when something in its reach changes.

use std::cmp::Reverse;

use diptych_assets::{Bounds, Light, LightKind, Scratch};
use diptych_hal::{Format, Frame, Gpu, Load, Rect, Result, Texture, TextureDesc};
use glam::{Mat4, UVec2, Vec3, Vec4};

use super::copy::Copier;
use crate::Role;
use crate::light::{LampPlan, axes, range, reach, sphere};
use crate::mesh::{Casting, Draw, Meshes};
use crate::view::{Sight, View};

/// The most lights that cast shadows in a frame: those that cover most of the picture.
pub const MAX_SHADOWED_LIGHTS: usize = 64;
const SMALLEST: u32 = 32;
/// The texels on each side of a cell that the filter may reach into.
const MARGIN: f32 = 4.0;

/// One light's cells, which lie in a row that wraps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LampShadow {
    pub light: usize,
    pub corner: UVec2,
    pub side: u32,
    pub faces: u32,
    /// That of the screen's mask which has it, or 0.
    pub channel: u32,
    pub near: f32,
    pub focus: f32,
    coverage: f32,
}

pub(crate) struct LampShadows {
    pub all: Scratch<LampShadow>,
    pub side: u32,
}

impl LampShadows {
    pub fn new(plan: &LampPlan, side: u32, view: &View, sights: &[Sight]) -> Self {
        let wish = |(index, light): (usize, &Light)| {
            let (most, range) = (light.shadow_size?, range(light, plan.pre_exposure)?);
            sights.iter().any(|own| own.sees(&reach(light, range))).then_some(())?;
            let (middle, radius) = sphere(light, range);
            let gap = if view.perspective > 0.0 { (middle.distance(view.eye) - radius / 2.0).max(1e-6) } else { 1.0 };
            let coverage = radius / (gap * view.up.length());
            Some(LampShadow {
                light: index,
                corner: UVec2::ZERO,
                side: ((most as f32 * coverage.min(1.0)) as u32)
                    .next_power_of_two()
                    .min(1 << most.ilog2())
                    .clamp(SMALLEST, side),
                faces: if light.kind == LightKind::Spot && light.cone[1] <= 75.0 { 1 } else { 6 },
                channel: 0,
                near: light.bulb.max((range / 500.0).min(0.03)),
                focus: 1.0,
                coverage,
            })
        };
        let mut all: Scratch<_> = plan.lights.iter().enumerate().filter_map(wish).collect();
        all.sort_unstable_by(|a, b| b.coverage.total_cmp(&a.coverage).then(a.light.cmp(&b.light)));
        all.truncate(MAX_SHADOWED_LIGHTS);
        while !shelve(&mut all, side) {
            let largest = all[0].side;
            let alike = all.iter().enumerate().filter(|own| own.1.side == largest);
            let Some((least, _)) = alike.min_by(|a, b| a.1.coverage.total_cmp(&b.1.coverage)) else { break };
            if largest > SMALLEST { all[least].side /= 2 } else { _ = all.remove(least) }
        }
        (1..=2).zip(all.iter_mut().filter(|own| own.faces == 1)).for_each(|(channel, own)| own.channel = channel);
        for own in all.iter_mut() {
            let slope = if own.faces == 1 { plan.lights[own.light].cone[1].to_radians().tan() } else { 1.0 };
            own.focus = (1.0 - 2.0 * MARGIN / own.side as f32) / slope;
        }
        Self { all, side }
    }

    /// The lights in the mask's second and third channels.
    pub fn masked(&self) -> [Option<usize>; 2] {
        let mut channels = self.all.iter().filter(|own| own.channel > 0).map(|own| own.light);
        [channels.next(), channels.next()]
    }
}

/// Lays cells out in rows, the largest first. Returns whether they fit.
fn shelve(all: &mut [LampShadow], atlas: u32) -> bool {
    all.sort_unstable_by_key(|own| (Reverse(own.side), own.light));
    let mut top = 0;
    for alike in all.chunk_by_mut(|a, b| a.side == b.side) {
        let (side, mut along) = (alike[0].side, 0);
        for own in alike {
            own.corner = UVec2::new(along % atlas, top + along / atlas * side);
            along += own.faces * side;
        }
        top += along.div_ceil(atlas) * side;
    }
    top <= atlas
}

impl LampShadow {
    fn rect(&self, face: u32, atlas: u32) -> Rect {
        let along = self.corner.x + face * self.side;
        Rect { x: along % atlas, y: self.corner.y + along / atlas * self.side, width: self.side, height: self.side }
    }

    /// As `unshadowed` in `lamps.wesl` reads it.
    fn view(&self, light: &Light, range: f32, face: u32) -> (View, Sight) {
        let (all, first) = (axes(light), face as usize / 2);
        let row = |axis: Vec3| axis.extend(-axis.dot(light.position));
        let ahead = row(all[(first + 2) % 3]) * if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        let [x, y] = [first, (first + 1) % 3].map(|own| row(all[own]) * self.focus);
        let view = View::through(Mat4::from_cols(x, y, ahead - Vec4::W * self.near, ahead).transpose());
        let mut sight = view.sight();
        sight.0[5] = Vec4::W * range - ahead;
        (view, sight)
    }
}

/// All that a light's cells depend on.
#[derive(Clone, Copy, PartialEq)]
struct Held {
    place: (UVec2, u32, u32),
    lens: [f32; 3],
    light: [Vec3; 3],
    casters: u64,
}

#[derive(Default)]
pub struct LampAtlas {
    texture: Option<(Texture, u32)>,
    held: Vec<Held>,
}

impl LampAtlas {
    pub fn prepare(&mut self, gpu: &mut Gpu, side: u32) -> Result<()> {
        if self.texture.is_none_or(|own| own.1 != side) {
            self.destroy(gpu);
            let texture = gpu.create_texture("lights' shadows", TextureDesc::target(Format::Depth32f, [side; 2]));
            self.texture = Some((texture.map_err(|error| error.cured_by("lower `lighting.atlas_size`"))?, side));
        }
        Ok(())
    }

    pub fn draw(
        &mut self,
        frame: &mut Frame,
        meshes: &mut Meshes,
        (shadows, plan): (&LampShadows, &LampPlan),
        copier: Copier,
    ) -> Option<Texture> {
        let (atlas, side) = self.texture?;
        let (mut stale, mut held) = (Scratch::<(usize, f32, Bounds)>::default(), Scratch::<Held>::default());
        for (index, own) in shadows.all.iter().enumerate() {
            let light = &plan.lights[own.light];
            let range = range(light, plan.pre_exposure)?;
            let bounds = reach(light, range);
            let is_near = |draw: &Draw| draw.casts_shadow && draw.bounds.overlap(&bounds).is_some();
            let moves = |draw: &Draw| draw.role == Role::Fighter || draw.is_carried();
            let now = (!meshes.draws().any(|draw| moves(draw) && is_near(draw))).then(|| Held {
                place: (own.corner, own.side, own.faces),
                lens: [own.near, own.focus, range],
                light: [light.position, light.direction, light.up],
                casters: meshes.fingerprint(is_near),
            });
            stale.extend(now.is_none_or(|now| !self.held.contains(&now)).then_some((index, range, bounds)));
            held.extend(now);
        }
        self.held.clone_from(&held);
        if !stale.is_empty() {
            let is_whole = stale.len() == shadows.all.len();
            let mut pass =
                frame.pass("shadow.lights").depth(atlas, if is_whole { Load::Clear([1.0; 4]) } else { Load::Keep });
            for (own, range, bounds) in
                stale.iter().map(|(index, range, bounds)| (&shadows.all[*index], *range, bounds))
            {
                for face in 0..own.faces {
                    let (view, sight) = own.view(&plan.lights[own.light], range, face);
                    let uniforms = pass.uniforms(&view);
                    pass.viewport(own.rect(face, side)).scissor(own.rect(face, side)).bind(0, &[uniforms.into()]);
                    if !is_whole {
                        copier.clear(&mut pass);
                    }
                    let casting = Casting { sight, is_masked: false, has_groups: true, is_finest: true };
                    meshes.cast(&mut pass, casting, |draw| draw.bounds.overlap(bounds).is_some());
                }
            }
        }
        Some(atlas)
    }

    pub fn forget(&mut self) {
        self.held.clear();
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.forget();
        self.texture.take().into_iter().for_each(|own| gpu.destroy_texture(own.0));
    }
}
