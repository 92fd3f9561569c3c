//! Draws grass: instanced tiles of blades that fetch their ground, lean and char in the vertex shader.
//!
//! A tile's blades lie in an order of which every beginning is spread evenly, so a far tile draws only the first few.

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{
    Attribute, Blend, Format, Frame, Gpu, Label, Load, PassRecorder, Pipeline, PipelineDesc, Result, Texture, block,
    shader_file,
};
use diptych_sims::{Grass, GrassSettings};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::canvas::Canvas;
use crate::mesh::Purpose;
use crate::shaders::{Variants, shader};
use crate::shadow::Shadows;
use crate::view::View;

/// In multiples of the settings' `detail`: a tile's side, and the distances at which blades straighten and end.
/// As in `blade.wesl`.
const TILE: f32 = 1.0 / 3.0;
const CURVED_WITHIN: f32 = 1.2;
const FARTHEST: f32 = 12.0;
/// Tiles are drawn with the blades of the next of these levels, each of which has this share of the last one's.
const LEVEL_SHARE: f32 = 0.7;
/// No blade reaches further from its root than this many mean heights.
const LONGEST: f32 = 1.7;

block! {
    struct Meadow {
        corner: Vec2,
        size: Vec2,
        color: Vec3,
        height: f32,
        tip_color: Vec3,
        detail: f32,
        tile: f32,
        blades: f32,
        turns: f32,
        triangles: u32,
        anchor: Vec2,
        outline_corner: Vec2,
        outline: Vec2,
        trodden_corner: Vec2,
        trodden_side: f32,
        _padding: Vec3,
    }
}

impl Meadow {
    fn new(grass: &Grass, time: f64) -> Self {
        let GrassSettings { position, size, height, detail, density, color, tip_color, trample, .. } =
            *grass.settings();
        let (corner, color, tip_color, tile) = (grass.grid().0, color.0, tip_color.0, TILE * detail);
        let (blades, turns) = ((density * tile * tile).ceil(), (time / 16.0).rem_euclid(1.0) as f32);
        let ([middle, outline], anchor) = (grass.outline(), position.xz() - size / 2.0 - corner);
        let (outline_corner, trodden_corner) =
            (middle - outline / 2.0 - corner, grass.trodden().map_or(Vec2::ZERO, |own| own.1 - trample / 2.0));
        Self {
            corner,
            size,
            color,
            height,
            tip_color,
            detail,
            tile,
            blades,
            turns,
            triangles: 1,
            anchor,
            outline_corner,
            outline,
            trodden_corner,
            trodden_side: trample,
            _padding: Vec3::ZERO,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Scorch,
    /// With whether it is trodden.
    Blades(Purpose, Shadows, bool),
}

impl Step {
    fn compile(self, gpu: &mut Gpu) -> Result<Pipeline> {
        let of = |root| {
            let own = shader(root, gpu.capabilities()).imports([shader_file!("meadow.wesl")]).block::<Meadow>();
            own.grid("ground", Grass::MAP).grid("sway", Grass::MAP).grid("scorch", Grass::MAP)
        };
        let (shader, desc) = match self {
            Self::Scorch => (
                of(shader_file!("ash.wesl")),
                PipelineDesc { blend: Blend::Over, ..PipelineDesc::new(&[Format::Rgba16f]) },
            ),
            Self::Blades(purpose, shadows, is_trodden) => {
                let shader = purpose.flag(shadows.flag(of(shader_file!("blade.wesl"))));
                let shader =
                    if is_trodden { shader.grid("trodden", Grass::TRODDEN).flag("TRODDEN", true) } else { shader };
                (shader, purpose.pipeline().instances(&[Attribute::F32x2]))
            }
        };
        gpu.create_pipeline(&shader, &desc)
    }
}

/// The box that it stays in, if any grows.
pub(crate) fn reach(grass: &Grass) -> Option<Bounds> {
    Some(grass.bounds().grown(LONGEST * grass.settings().height + grass.settings().cell)).filter(|own| !own.is_empty())
}

#[derive(Default)]
pub(crate) struct GrassPainter {
    pipelines: Variants<Step>,
    /// What it takes in the frame that was last prepared.
    shadows: Shadows,
}

impl GrassPainter {
    pub fn prepare(&mut self, gpu: &mut Gpu, grass: &Grass, purpose: Purpose, shadows: Shadows) -> Result<()> {
        self.shadows = shadows;
        let mut steps = [Step::Blades(purpose, shadows, grass.trodden().is_some())]
            .into_iter()
            .chain(grass.is_fuel().then_some(Step::Scorch));
        steps.try_for_each(|step| self.pipelines.require(step, || step.compile(gpu)).map(drop))
    }

    pub fn draw(&self, frame: &mut Frame, grass: &Grass, time: f64, canvas: &Canvas) {
        let window = reach(grass).and_then(|bounds| canvas.view.window_on(&bounds, canvas.size));
        if let Some((rect, _)) = window.filter(|_| grass.is_fuel()) {
            let (pipeline, meadow) = (*self.pipelines.get(&Step::Scorch), frame.uniforms(&Meadow::new(grass, time)));
            let mut pass = canvas.aside(frame, "grass.ash", canvas.color);
            pass.pipeline(pipeline).bind(1, &[meadow.into(), canvas.depth.into()]).scissor(rect);
            pass.grids(pipeline, &grass.maps().map(Texture::from)).draw(0..3, 0..1);
        }
        self.draw_blades(&mut canvas.pass(frame, "grass.draw", Load::Keep), grass, Purpose::Shade, time, &canvas.view);
    }

    pub fn draw_blades(&self, pass: &mut PassRecorder, grass: &Grass, purpose: Purpose, time: f64, view: &View) {
        let (pipeline, meadow) = (
            *self.pipelines.get(&Step::Blades(purpose, self.shadows, grass.trodden().is_some())),
            Meadow::new(grass, time),
        );
        pass.label(|| Label { model: "grass".into(), material: "grass".into() });
        let maps: Scratch<_> =
            grass.maps().into_iter().chain(grass.trodden().map(|own| own.0)).map(Texture::from).collect();
        pass.pipeline(pipeline).grids(pipeline, &maps);
        for level in tiles(grass, &meadow, view).chunk_by(|a, b| a.0 == b.0) {
            let share = LEVEL_SHARE.powi(level[0].0);
            let triangles = if share > CURVED_WITHIN.powi(-2) { 3 } else { 1 };
            let corners = triangles * if purpose == Purpose::Edges { 6 } else { 3 };
            let places: Scratch<_> = level.iter().map(|own| own.1).collect();
            let (uniforms, places) = (pass.uniforms(&Meadow { triangles, ..meadow }), pass.elements(&places));
            pass.bind(1, &[uniforms.into()]).vertices(0, places);
            pass.draw(0..corners * (meadow.blades * share).ceil() as u32, 0..level.len() as u32);
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}

/// The level and the place of each tile in sight, the nearest first.
fn tiles(grass: &Grass, meadow: &Meadow, view: &View) -> Scratch<(i32, Vec2)> {
    let (Some(bounds), sight) = (reach(grass), view.sight()) else { return Scratch::default() };
    let anchor = meadow.corner + meadow.anchor;
    let tile_at = |reach: f32| ((view.eye.xz() + reach - anchor) / meadow.tile).floor();
    let first = tile_at(-FARTHEST * meadow.detail).max((-meadow.anchor / meadow.tile).floor()).as_ivec2();
    let end =
        (tile_at(FARTHEST * meadow.detail) + 1.0).min(((meadow.size - meadow.anchor) / meadow.tile).ceil()).as_ivec2();
    let all = (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| Vec2::new(x as f32, z as f32)));
    let seen = all.filter_map(|place| {
        let [min, max] = [place, place + 1.0].map(|own| anchor + own * meadow.tile);
        let roots = Bounds { min: Vec3::new(min.x, bounds.min.y, min.y), max: Vec3::new(max.x, bounds.max.y, max.y) };
        let away = roots.distance(view.eye) / meadow.detail;
        (away < FARTHEST && sight.sees(&roots.grown(LONGEST * meadow.height))).then_some((away, place))
    });
    let mut seen: Scratch<_> = seen.collect();
    seen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.y.total_cmp(&b.1.y)).then(a.1.x.total_cmp(&b.1.x)));
    seen.iter().map(|&(away, place)| (away.max(1.0).powi(-2).log(LEVEL_SHARE) as i32, place)).collect()
}
