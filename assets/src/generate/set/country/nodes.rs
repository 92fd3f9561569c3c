//! Turns a stage of open country into a model, with a node for each part in each quarter of the compass.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::occlusion::occlude;
use super::{FAR, Kind, Part, REACH};
use crate::generate::set::Place;
use crate::generate::set::chunks::primitive;
use crate::generate::set::stage::{Stage, corners_of};
use crate::generate::set::stuff::Stuff;
use crate::{Mesh, Model, Node};

/// North is -z, and east is +x.
const TILES: [[&str; 3]; 3] =
    [["north-west", "north", "north-east"], ["west", "centre", "east"], ["south-west", "south", "south-east"]];

pub fn model(mut stage: Stage, place: Place) -> Model {
    for face in stage.faces.iter_mut().filter(|face| face.part.kind == Kind::Ground) {
        if middle(corners_of(&stage.vertices, face)).abs().max_element() > REACH {
            face.part = FAR;
        }
    }
    let stuffs = Vec::from_iter(stage.faces.iter().map(|face| face.stuff).collect::<BTreeSet<_>>());
    let (materials, ()) = rayon::join(
        || stuffs.par_iter().map(|stuff| stuff.material(place)).collect(),
        || {
            if !stage.is_for_light_map {
                occlude(&mut stage)
            }
        },
    );
    let mut chunks = BTreeMap::<_, BTreeMap<Stuff, Vec<u32>>>::new();
    for face in &stage.faces {
        let tile = tile(face.part.kind, middle(corners_of(&stage.vertices, face)));
        chunks.entry((face.part, tile)).or_default().entry(face.stuff).or_default().extend(face.corners);
    }
    let mut model = Model { materials, ..Model::default() };
    let mesh = |corners: &BTreeMap<Stuff, Vec<u32>>| {
        let primitives = corners.iter().map(|(stuff, corners)| {
            let material = stuffs.partition_point(|other| other < stuff);
            primitive(&stage.vertices, corners.iter().copied(), &model.materials, material)
        });
        Mesh { primitives: primitives.collect(), ..Mesh::default() }
    };
    model.meshes = chunks.par_iter().map(|(_, corners)| mesh(corners)).collect();
    model.nodes = chunks.keys().enumerate().map(|(mesh, &(part, tile))| node(part, tile, mesh)).collect();
    // Each leaf would be a chart of its own.
    let probed =
        model.nodes.iter_mut().filter(|own| stage.is_for_light_map && own.tags.iter().any(|own| own == "porous"));
    probed.for_each(|own| own.tags.push("probed".into()));
    model
}

fn middle(corners: [Vec3; 3]) -> Vec2 {
    corners.into_iter().sum::<Vec3>().xz() / 3.0
}

fn tile(kind: Kind, at: Vec2) -> Option<&'static str> {
    let edge = if kind == Kind::Far { 0.6 * at.abs().max_element() } else { REACH / 3.0 };
    let third = |along: f32| usize::from(along > -edge) + usize::from(along > edge);
    (kind != Kind::Thin).then(|| TILES[third(at.y)][third(at.x)])
}

fn node(Part { kind, name }: Part, tile: Option<&str>, mesh: usize) -> Node {
    let tags = match kind {
        Kind::Ground | Kind::Solid => vec![name],
        Kind::Thin => vec!["thin"],
        Kind::Porous | Kind::Far => vec![name, "porous"],
    };
    Node {
        name: tile.map_or(name.into(), |tile| format!("{name}-{tile}")),
        tags: tags.into_iter().map(String::from).collect(),
        mesh: Some(mesh),
        shadowless: matches!(kind, Kind::Ground | Kind::Far),
        intangible: true,
        ..Node::default()
    }
}
