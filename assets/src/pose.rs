//! All that clips change in a model.

use std::collections::BTreeMap;

use glam::Vec4;

use crate::{Factor, Transform};

/// Something other than a node's transform that a clip can drive. Indices are into its model's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Dial {
    /// The weight that a node gives one morph target of its mesh.
    Weight(usize, usize),
    /// A factor of a material.
    Material(usize, Factor),
    /// A field of a light.
    Light(usize, LightField),
    /// A field of a camera's lens.
    Lens(usize, LensField),
}

/// A field of a [`Light`](crate::Light).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LightField {
    /// Its linear colour.
    Color,
    /// Its strength in candela, or in lux for a directional light.
    Intensity,
    /// The metres at which it has faded to nothing.
    Range,
    /// The degrees from a spot's axis at which it starts to fade.
    InnerCone,
    /// The degrees from a spot's axis at which it is dark.
    OuterCone,
}

/// A field of a [`Lens`](crate::Lens).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LensField {
    /// The vertical field of view, in degrees.
    Fov,
    /// The metres of height that an orthographic one shows.
    Height,
    /// The metres within which nothing is drawn.
    Near,
    /// The metres past which nothing is drawn.
    Far,
}

/// The values of some dials, each in the first components of a vector. A morph target that is absent has no weight,
/// and anything else is as its model says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dials(pub BTreeMap<Dial, Vec4>);

impl Dials {
    /// Becomes a copy, and allocates nothing if it has the same dials.
    pub fn copy_from(&mut self, other: &Self) {
        match self.0.keys().eq(other.0.keys()) {
            true => self.0.values_mut().zip(other.0.values()).for_each(|(own, other)| *own = *other),
            false => self.clone_from(other),
        }
    }

    /// The morph targets that a node gives any weight, with those weights.
    pub fn weights(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        self.0.range(Dial::Weight(node, 0)..=Dial::Weight(node, usize::MAX)).filter_map(|(dial, value)| match *dial {
            Dial::Weight(_, target) if value.x != 0.0 => Some((target, value.x)),
            _ => None,
        })
    }

    /// The factors of a material that are set.
    pub fn factors(&self, material: usize) -> impl Iterator<Item = (Factor, Vec4)> {
        self.0.range(Dial::Material(material, Factor::BaseColor)..).map_while(move |(dial, &value)| match *dial {
            Dial::Material(own, factor) if own == material => Some((factor, value)),
            _ => None,
        })
    }
}

/// A model at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each node's transform, relative to its parent.
    pub nodes: Vec<Transform>,
    /// All that clips drive other than the nodes' transforms.
    pub dials: Dials,
    #[doc(hidden)]
    pub _more: (),
}

impl Pose {
    /// Becomes a copy, and allocates nothing if it is of the same model.
    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.dials.copy_from(&other.dials);
    }

    /// Moves toward a pose that has the same dials. `share` says how far, from 0 to 1, for each node and for what
    /// belongs to none.
    pub fn blend(&mut self, other: &Self, share: impl Fn(Option<usize>) -> f32) {
        for (node, (own, other)) in self.nodes.iter_mut().zip(&other.nodes).enumerate() {
            let share = share(Some(node));
            *own = if share == 1.0 { *other } else { own.blend(other, share) };
        }
        for ((dial, own), other) in self.dials.0.iter_mut().zip(other.dials.0.values()) {
            *own = own.lerp(*other, share(if let Dial::Weight(node, _) = *dial { Some(node) } else { None }));
        }
    }
}
