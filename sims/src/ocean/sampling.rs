//! Lets shaders sample the ocean.

use std::f64::consts::TAU;

use bytemuck::Zeroable;
use diptych_assets::Scratch;
use diptych_hal::{Frame, Resource, Shader, Texture, block, shader_file};
use glam::{Vec3, Vec4};

use super::heroes::{Hero, MAX_HEROES};
use super::{MAX_ISLANDS, Ocean};
use crate::STEP;

/// Surf repeats after so many waves, as in `surf.wesl`.
const SET: f64 = 35.0;

block! {
    struct Sea {
        repeats: Vec3,
        level: f32,
        cells: u32,
        reach: f32,
        wave_height: f32,
        crests: f32,
        turns: f32,
        turns_a_step: f32,
        _before_charts: [f32; 2],
        charts: [Vec4; MAX_ISLANDS],
        heroes: [Hero; MAX_HEROES],
    }
}

/// What an ocean has besides its cascades. A shader serves all oceans of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OceanKind {
    /// Whether waves come ashore on any island.
    pub has_shores: bool,
    /// Whether it has any hero wave.
    pub has_heroes: bool,
}

impl OceanKind {
    /// Lets a shader import from `package::swell`. It declares the grids of [`Ocean::textures`].
    pub fn sampled_by(self, shader: Shader) -> Shader {
        let files = [
            shader_file!("sea.wesl"),
            shader_file!("swell.wesl"),
            shader_file!("surf.wesl"),
            shader_file!("heroes.wesl"),
        ];
        let shader = shader.imports(files).block::<Sea>().block::<Hero>();
        let grids =
            [("swell", true), ("earlier_swell", true), ("shores", self.has_shores), ("heroes", self.has_heroes)];
        let shader =
            grids.into_iter().filter(|own| own.1).fold(shader, |shader, (name, _)| shader.grid(name, Ocean::STATE));
        shader.flag("SHORES", self.has_shores).flag("HEROES", self.has_heroes)
    }
}

impl Ocean {
    /// The group that [`resource`](Self::resource) is bound to.
    pub const GROUP: u32 = 2;

    /// What it has besides its cascades, which changes only with its settings and its islands.
    pub fn kind(&self) -> OceanKind {
        OceanKind { has_shores: self.shores.grid.is_some(), has_heroes: self.heroes.grid.is_some() }
    }

    /// The grids that a shader of its [`kind`](Self::kind) reads, in order.
    pub fn textures(&self) -> Scratch<Texture> {
        self.displacements().into_iter().chain(self.shores.grid).chain(self.heroes.grid).map(Texture::from).collect()
    }

    /// What a shader from [`OceanKind::sampled_by`] needs in [`GROUP`](Self::GROUP).
    pub fn resource(&self, frame: &mut Frame) -> Resource {
        let (settings, mut heroes) = (&self.settings, [Hero::zeroed(); MAX_HEROES]);
        heroes.iter_mut().zip(settings.heroes.values()).for_each(|(own, wave)| *own = wave.at(self.steps));
        let turns_a_step = f64::from(settings.peak() * STEP) / TAU;
        let sea = Sea {
            repeats: settings.sizes().recip(),
            level: settings.level,
            cells: settings.cells,
            reach: self.reach(),
            wave_height: self.height,
            crests: settings.wavelength().recip(),
            turns: (f64::from(self.steps) * turns_a_step % SET) as f32,
            turns_a_step: turns_a_step as f32,
            _before_charts: [0.0; 2],
            charts: self.shores.placements(),
            heroes,
        };
        frame.uniforms(&sea).into()
    }
}
