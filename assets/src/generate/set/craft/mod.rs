//! Things that sail and fly, built of a set's pieces.

mod glider;
mod sloop;

use std::collections::BTreeMap;

pub use glider::glider;
pub use sloop::sloop;

use super::chunks::primitive;
use super::{Place, Stage};
use crate::{Mesh, Model, Node};

/// One node, with a primitive for each material.
pub fn craft(build: fn(&mut Stage)) -> Model {
    let (mut stage, mut corners) = (Stage::default(), BTreeMap::<_, Vec<u32>>::new());
    build(&mut stage);
    stage.faces.iter().for_each(|face| corners.entry(face.stuff).or_default().extend(face.corners));
    let materials: Vec<_> = corners.keys().map(|stuff| stuff.material(Place::Island)).collect();
    let part = |(index, own): (usize, Vec<u32>)| primitive(&stage.vertices, own.into_iter(), &materials, index);
    let mesh = Mesh { primitives: corners.into_values().enumerate().map(part).collect(), ..Mesh::default() };
    Model { nodes: vec![Node { mesh: Some(0), ..Node::default() }], meshes: vec![mesh], materials, ..Model::default() }
}
