//! Meshes whose vertices fetch their places from a simulation.

use bytemuck::Zeroable;
use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Shader, Texture, block};
use diptych_sims::particles::{Effect, Look, Particles};
use diptych_sims::{Damage, Debris, Shower};
use glam::Vec3;

use crate::particles::Curves;

/// How far from where they start pieces are sure to cast shadows, and to be drawn at all.
const NEAR: f32 = 4.0;
const FAR: f32 = 1e4;

/// A simulation or a terrain that places an instance's vertices. The model must have no skin.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Carrier<'a> {
    /// The model, which is [`Debris::model`], shows once for each piece.
    Debris(&'a Debris),
    /// The model, which is [`Shower::mesh`], shows once for each particle.
    Shower(&'a Shower),
    /// The shards of a [`pivoted`](diptych_assets::Fracture::pivoted) model loosen and fall where they are damaged.
    Damage(&'a Damage),
    /// The model, which is [`Terrain::model`], shows once for each tile.
    Terrain(&'a Terrain),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Carriage {
    Debris,
    Shower,
    Damage,
}

block! {
    pub struct Carried { size: Vec3, lag: f32, tint: Vec3, speed: f32, corner: Vec3, life: f32, variety: f32, _before_curves: Vec3, curves: Curves }
}

/// What one frame's draws need of a carrier.
pub struct Cargo {
    pub carriage: Carriage,
    pub block: Carried,
    pub grids: Scratch<Texture>,
    /// How many times the model shows, if not just where the instance is.
    pub count: Option<u32>,
    /// It changes when the picture of it does.
    pub revision: u32,
}

impl Carriage {
    pub fn declare(self, shader: Shader) -> Shader {
        let shader = shader.block::<Carried>().block::<Curves>().flag("SWARMED", self != Self::Damage);
        match self {
            Self::Debris => Debris::sampled_by(shader).flag("DEBRIS", true),
            Self::Shower => {
                shader.imports([Particles::SHADER]).grid("particles", Particles::STATE).flag("SHOWER", true)
            }
            Self::Damage => Damage::sampled_by(shader).imports([Particles::SHADER]).flag("DAMAGED", true),
        }
    }
}

impl Carrier<'_> {
    pub(super) fn cargo(self, lag: f32) -> Option<Cargo> {
        let plain = Carried { lag, ..Carried::zeroed() };
        let (carriage, block, grids, count) = match self {
            Self::Terrain(_) => return None,
            Self::Debris(own) => {
                let block = Carried { size: own.size(), tint: own.tint(), ..plain };
                (
                    Carriage::Debris,
                    block,
                    own.state().into_iter().map(Texture::from).collect(),
                    Some(own.settings().count),
                )
            }
            Self::Shower(own) => {
                let (look @ Look { radii, color, .. }, particles) = (own.look(), own.particles());
                let block = Carried {
                    size: radii.extend(0.0),
                    tint: color.truncate(),
                    variety: if own.settings().effect() == Effect::Leaves { 0.7 } else { 0.0 },
                    curves: Curves::of(&look),
                    ..plain
                };
                (Carriage::Shower, block, Scratch::from_iter([particles.state().into()]), Some(particles.capacity()))
            }
            Self::Damage(own) => {
                let (size, corner, life) = (own.bounds().size(), own.bounds().min, own.life.unwrap_or(1e6));
                (
                    Carriage::Damage,
                    Carried { size, corner, speed: own.speed, life, ..plain },
                    Scratch::from_iter([own.state().into()]),
                    None,
                )
            }
        };
        Some(Cargo {
            carriage,
            block,
            grids,
            count,
            revision: if let Self::Damage(own) = self { own.revision() } else { 0 },
        })
    }

    /// The box that most of it lies in, and one that all of it does, for a model whose own is `still`.
    pub(super) fn boxes(self, still: Bounds) -> Option<[Bounds; 2]> {
        let start = match self {
            Self::Debris(own) => own.bounds(),
            Self::Shower(own) if own.is_culled() => return None,
            Self::Shower(own) => own.bounds(),
            Self::Damage(own) if own.revision() == 0 => return Some([still; 2]),
            Self::Damage(_) => still,
            Self::Terrain(_) => return Some([still; 2]),
        };
        (!start.is_empty()).then(|| [start.grown(NEAR), start.grown(FAR)])
    }
}
