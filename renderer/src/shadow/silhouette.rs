//! The shadows that fighters cast on scenery: their silhouettes from the sun, in ever more blurred levels.

use diptych_assets::{Bounds, Scratch};
use diptych_hal::{
    Attachment, Format, Frame, Gpu, Load, Pipeline, PipelineDesc, Result, Sampler, Texture, shader_file,
};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::ShadowFit;
use crate::mesh::{Draw, Meshes, Purpose};
use crate::shaders::shader;
use crate::view::View;
use crate::{Role, StageShadows};

const LEVELS: u32 = 5;
/// The texels at each side that stay clear, so that the smallest level's edge does.
const MARGIN: u32 = 3 << (LEVELS - 1);
/// At a softness of 1, the levels gained for each of a fighter's own heights that the light travels past it.
const LEVELS_PER_HEIGHT: f32 = 1.9;
/// A texel of this share of a fighter's height is level 0 at its feet; a larger one needs less blur.
const CRISP: f32 = 1.0 / 180.0;

/// Where the silhouettes lie, and whose they are.
pub struct SilhouetteFit {
    fit: ShadowFit,
    /// Around all fighters of each channel.
    groups: [Bounds; 2],
    /// The middles of the two fighters that are farthest apart.
    anchors: [Vec3; 2],
    owners: Scratch<(usize, Bounds)>,
    softness: f32,
}

impl SilhouetteFit {
    /// Fighters share two channels: each joins whichever of the two farthest apart it is nearer.
    pub fn new<'a>(
        settings: &StageShadows,
        size: u32,
        direction: Vec3,
        casters: impl Iterator<Item = &'a Draw>,
    ) -> Option<Self> {
        let mut owners = Scratch::<(usize, Bounds)>::default();
        for draw in casters {
            match owners.binary_search_by_key(&draw.owner, |own| own.0) {
                Ok(at) => owners[at].1 = [owners[at].1, draw.bounds].into_iter().collect(),
                Err(at) => owners.insert(at, (draw.owner, draw.bounds)),
            }
        }
        let farthest = |from: Vec3| {
            let middles = owners.iter().map(|(_, bounds)| bounds.center());
            middles.max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        };
        let second = farthest(owners.first()?.1.center())?;
        let anchors = [farthest(second)?, second];
        let fit = ShadowFit::around(direction, size, MARGIN, owners.iter().map(|&(_, bounds)| bounds), None)?;
        let mut own = Self { fit, groups: [Bounds::EMPTY; 2], anchors, owners, softness: settings.softness };
        own.groups = [0, 1].map(|channel| {
            own.owners.iter().filter(|(_, bounds)| own.channel(bounds) == channel).map(|own| own.1).collect()
        });
        Some(own)
    }

    fn channel(&self, bounds: &Bounds) -> usize {
        usize::from(
            self.anchors[1].distance_squared(bounds.center()) < self.anchors[0].distance_squared(bounds.center()),
        )
    }

    /// `silhouette_rows` and `silhouette_fade` of `lighting.wesl`.
    pub fn reading(&self) -> ([Vec4; 4], Vec2) {
        let tallest = self.owners.iter().map(|(_, bounds)| bounds.size().max_element()).fold(1e-6, f32::max);
        let (gain, bias) =
            (self.softness * LEVELS_PER_HEIGHT, (CRISP * tallest * self.fit.size as f32 / self.fit.side).log2());
        let [red, green] = self.groups.map(|bounds| {
            let row = if bounds.is_empty() { Vec4::ZERO } else { travel(&bounds, self.fit.direction) * gain / tallest };
            row + Vec4::W * bias
        });
        // What lies a third of a fighter's height or more toward the sun is not in its shadow.
        let fade = Vec2::new(6.0 / gain, 2.0 - 6.0 * bias / gain);
        ([self.fit.world_to_map().row(0), self.fit.world_to_map().row(1), red, green], fade)
    }
}

/// The row that gives how far light has gone past a caster. The caster is taken to be the plane through its box from the
/// bottom edge nearest the sun to the top edge farthest from it, which suits one that stands and one that lies.
fn travel(bounds: &Bounds, direction: Vec3) -> Vec4 {
    let along = direction.xz().normalize_or(Vec2::X);
    let (run, rise) = (bounds.size().xz().dot(along.abs()), bounds.size().y);
    let normal = Vec3::new(along.x * rise, run.copysign(direction.y), along.y * rise);
    let normal = normal / normal.dot(direction).max(1e-9);
    normal.extend(-normal.dot(bounds.center()))
}

pub struct Silhouetter(Pipeline);

impl Silhouetter {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        gpu.create_pipeline(
            &shader(shader_file!("silhouette.wesl"), gpu.capabilities()),
            &PipelineDesc::new(&[Format::Rg8; 2]),
        )
        .map(Self)
    }

    pub fn draw(&self, frame: &mut Frame, meshes: &mut Meshes, fitted: &SilhouetteFit) -> Texture {
        let size = fitted.fit.size;
        let mut larger = frame.transient(Format::Rg8, [size; 2]);
        let mut pass = frame.pass("shadow.silhouettes").color(larger, Load::ZERO);
        for channel in 0..2 {
            let mut view = View::through(fitted.fit.world_to_clip);
            view.gaze = Vec4::AXES[channel];
            let uniforms = pass.uniforms(&view);
            meshes.draw(pass.bind(0, &[uniforms.into()]), Purpose::Silhouette, |draw| {
                let owner = fitted.owners.binary_search_by_key(&draw.owner, |&(owner, _)| owner);
                draw.role == Role::Fighter
                    && draw.casts_shadow
                    && owner.is_ok_and(|at| fitted.channel(&fitted.owners[at].1) == channel)
            });
        }
        let texture = frame.transient_with_levels(Format::Rg8, [size; 2], LEVELS);
        for level in 0..LEVELS {
            // No pass may read one level of a texture while it writes another.
            let (own, copy) =
                (Attachment { texture, level, layer: 0 }, frame.transient(Format::Rg8, [size >> level; 2]));
            let step = frame.uniforms(&(Vec4::new(0.5, 0.5, -0.5, -0.5) / (size >> level) as f32));
            let mut pass =
                frame.pass(format_args!("shadow.silhouettes.{level}")).color(own, Load::Keep).color(copy, Load::Keep);
            pass.pipeline(self.0).bind(0, &[step.into(), larger.into(), Sampler::LINEAR.into()]).draw(0..3, 0..1);
            larger = copy;
        }
        texture
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_pipeline(self.0);
    }
}
