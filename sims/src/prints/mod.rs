//! What bodies press into something soft: they are drawn from below into depth, and each cell keeps the lowest.

use diptych_assets::Capsule;
use diptych_hal::{
    Compare, Format, Frame, Gpu, Grid, GridDesc, GridKind, Kernel, Load, Pipeline, PipelineDesc, Shader, block,
    shader_file,
};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::stamp::{self, Area, Stamp};
use crate::state::Twins;
use crate::{Body, Error, STEP};

/// Each cell has the height that is left, and the one that it had when fresh.
pub const STATE: GridKind = GridKind::D2(Format::Rg32f);
/// The most times that a body is pressed again along its way in one step.
const MOST_COPIES: f32 = 5.0;

block! {
    struct Params { ceiling: f32, packed: f32, fallen: f32, is_level: f32, shift: IVec2 }
}

/// Gives the ground's height in metres and its normal at an x and a z, if there is ground there.
pub type Underfoot<'a> = &'a dyn Fn(Vec2) -> Option<(f32, Vec3)>;

/// What is pressed in one step.
pub(crate) struct Softness<'a> {
    pub size: Vec2,
    /// Its middle; or with `follows`, what that is kept within a cell of.
    pub middle: Vec2,
    pub follows: bool,
    pub ground: Underfoot<'a>,
    /// Nothing of it is higher above that.
    pub ceiling: f32,
    /// It gives no further than this share of its fresh height.
    pub packed: f32,
    /// The metres that it rises again.
    pub recovery: f32,
    /// How much wider bodies count as.
    pub margin: f32,
}

pub(crate) struct Prints {
    kernel: Kernel,
    press: Pipeline,
    pub states: Twins,
    /// Of a window that follows: its middle, in cells from the origin.
    place: IVec2,
    touching: Vec<Stamp>,
}

impl Prints {
    /// `fresh` gives the height at a place from 0 to 1 across it.
    pub fn new(gpu: &mut Gpu, path: &str, cells: UVec2, fresh: impl Fn(Vec2) -> f32) -> Result<Self, Error> {
        let states = Twins::new(gpu, path, GridDesc::d2(STATE.format(), cells), "cells")?;
        let across = |at: u32| (UVec2::new(at % cells.x, at / cells.x).as_vec2() + 0.5) / cells.as_vec2();
        let fresh: Vec<_> = (0..cells.element_product()).flat_map(|at| [fresh(across(at)); 2]).collect();
        gpu.write_grid(states.current(), &fresh)?;
        let shader = Shader::new(shader_file!("pack.wgsl")).grid("snow", STATE).block::<Params>();
        let kernel = gpu.create_kernel(&shader.grid("pressed", GridKind::D2(Format::Depth32f)), STATE)?;
        let desc = stamp::of_bodies(PipelineDesc::new(&[]).depth(Compare::Less, true));
        let press = gpu.create_pipeline(&stamp::shader(shader_file!("press.wesl")), &desc)?;
        Ok(Self { kernel, press, states, place: IVec2::ZERO, touching: Vec::new() })
    }

    pub fn state(&self) -> Grid {
        self.states.current()
    }

    /// That of a window of some size that follows.
    pub fn middle(&self, size: Vec2) -> Vec2 {
        self.place.as_vec2() * size / self.state().size().xy().as_vec2()
    }

    pub fn counters(&self) -> [u32; 2] {
        self.place.as_uvec2().into()
    }

    pub fn set_counters(&mut self, counters: &[u32]) {
        self.place = counters.first_chunk().map_or(IVec2::ZERO, |&own| UVec2::from(own).as_ivec2());
    }

    /// Its passes are named `<path>.press` and `<path>.step`.
    pub fn step(&mut self, frame: &mut Frame, path: &str, soft: &Softness, bodies: &[Body]) {
        let (&Softness { size, ceiling, packed, .. }, cells, earlier) = (soft, self.state().size().xy(), self.place);
        if soft.follows {
            self.place = (soft.middle / size * cells.as_vec2()).round().as_ivec2();
        }
        let middle = if soft.follows { self.middle(size) } else { soft.middle };
        let mut area = Area::new(Vec3::new(middle.x, 0.0, middle.y), size, cells);
        area.tuning[0] = ceiling.recip();
        self.touching.clear();
        for body in bodies.iter().filter(|body| body.capsule.radius > 0.0) {
            let Capsule { ends, radius } = body.capsule;
            // The way that it has come is pressed too, so that a fast one leaves a furrow and not a row of dents.
            let earlier = |share: f32| [0, 1].map(|end| ends[end] - body.velocities[end] * STEP * share);
            let copies = (4.0 * body.speed() * STEP / radius).min(MOST_COPIES) as u32 + 1;
            let ways = [0, 1].map(|end| [earlier(1.0)[end], ends[end]]).into_iter().filter(|_| copies > 1);
            let (radius, reach) = (radius + soft.margin, 1.15 * (radius + soft.margin + 0.5 * ceiling));
            let stamp = |[start, end]: [Vec3; 2]| {
                let ((first, normal), (second, _)) = ((soft.ground)(start.xz())?, (soft.ground)(end.xz())?);
                let ends = [start + Vec3::Y * (soft.margin - first), end + Vec3::Y * (soft.margin - second)];
                let stamp = area.stamp(&Body { capsule: Capsule { ends, radius }, ..*body }, reach, ceiling)?;
                Some(Stamp { velocities: [-normal / normal.y.max(0.5); 2], ..stamp })
            };
            self.touching
                .extend((0..copies).map(|copy| earlier(copy as f32 / copies as f32)).chain(ways).filter_map(stamp));
        }
        let pressed = frame.transient(Format::Depth32f, cells);
        let mut pass = frame.pass(format_args!("{path}.press")).depth(pressed, Load::Clear([1.0; 4]));
        stamp::draw(&mut pass, self.press, &area, &self.touching);
        let ([current, next], most) = (self.states.turn(), cells.as_ivec2());
        let shift = self.place.saturating_sub(earlier).clamp(-most, most);
        let params = Params { ceiling, packed, fallen: soft.recovery, is_level: soft.follows.into(), shift };
        frame.kernel(format_args!("{path}.step"), &self.kernel).read(current).read(pressed).write(next).run(&params);
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.kernel);
        gpu.destroy_pipeline(self.press);
        self.states.destroy(gpu);
    }
}
