//! Turns a stage into a model: drops what no camera sees, bakes the rest, and splits it by area.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::Place;
use super::bake::{SHADOW_RADIUS, bake};
use super::stage::{EYE, Face, Stage, corners_of, facing, polar, spread};
use super::stuff::Stuff;
use crate::{Material, Mesh, Model, Node, Primitive, Vertex};

const BANDS: [(&str, f32); 4] = [("ring", 4.6), ("near", 9.5), ("middle", SHADOW_RADIUS), ("far", 30.0)];
const SECTORS: [(&str, f32); 4] = [("left-wing", -55.0), ("left", -18.0), ("centre", 18.0), ("right", 55.0)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Area {
    Props,
    Ring,
    /// Indices into the bands and the sectors, or one past their ends.
    Around(usize, usize),
}

impl Area {
    fn of(face: &Face, middle: Vec3) -> Self {
        let band = BANDS.partition_point(|&(_, outer)| outer < middle.xz().length());
        let sector = SECTORS.partition_point(|&(_, end)| end < middle.x.atan2(-middle.z).to_degrees());
        match band {
            _ if face.is_prop => Self::Props,
            0 => Self::Ring,
            // So little lies this far out that its wings are not worth draws of their own.
            _ if band == BANDS.len() => Self::Around(band, sector.clamp(1, 3)),
            _ => Self::Around(band, sector),
        }
    }

    fn node(self, mesh: usize) -> Node {
        let node = Node { mesh: Some(mesh), intangible: true, ..Node::default() };
        match self {
            Self::Props => Node { name: "props".into(), tags: vec!["prop".into()], ..node },
            Self::Ring => Node { name: BANDS[0].0.into(), ..node },
            Self::Around(band, sector) => {
                let (band, outer) = BANDS.get(band).copied().unwrap_or(("horizon", f32::MAX));
                let sector = SECTORS.get(sector).map_or("right-wing", |sector| sector.0);
                Node { name: format!("{band}-{sector}"), shadowless: outer > SHADOW_RADIUS, ..node }
            }
        }
    }
}

pub fn model(mut stage: Stage, place: Place) -> Model {
    let seen = seen_faces(&stage, place);
    bake(&mut stage, &seen);
    let stuffs = Vec::from_iter(seen.iter().map(|face| face.stuff).collect::<BTreeSet<_>>());
    let materials: Vec<_> = stuffs.par_iter().map(|stuff| stuff.material(place)).collect();
    let mut areas = BTreeMap::<Area, BTreeMap<Stuff, Vec<_>>>::new();
    for face in seen {
        let middle = corners_of(&stage.vertices, &face).into_iter().sum::<Vec3>() / 3.0;
        // Coarse, so that neighbours stay together for the vertex cache.
        let depth = (middle.distance(EYE) * 4.0) as u32;
        areas.entry(Area::of(&face, middle)).or_default().entry(face.stuff).or_default().push((depth, face.corners));
    }
    let mut model = Model { materials, ..Model::default() };
    for (area, parts) in areas {
        let primitives = parts.into_iter().map(|(stuff, mut triangles)| {
            triangles.sort_by_key(|&(depth, _)| depth);
            let material = stuffs.partition_point(|&other| other < stuff);
            let corners = triangles.into_iter().flat_map(|(_, corners)| corners);
            primitive(&stage.vertices, corners, &model.materials, material)
        });
        let mesh = Mesh { primitives: primitives.collect(), ..Mesh::default() };
        model.nodes.push(area.node(model.meshes.len()));
        model.meshes.push(mesh);
    }
    model
}

/// Those that face a camera, its image in water, or the sun whose shadow they cast.
fn seen_faces(stage: &Stage, place: Place) -> Vec<Face> {
    let lowest = if matches!(place, Place::Street | Place::Bath) { -2.0 } else { 0.4 };
    let stands = spread(120.0, 240.0, 5).map(|degrees| polar(degrees, 6.0)).chain([Vec3::ZERO]);
    let eyes: Vec<_> = stands.flat_map(|stand| [lowest, 3.0].map(|height| stand.with_y(height))).collect();
    let is_seen = |face: &&Face| {
        let corners @ [corner, ..] = corners_of(&stage.vertices, face);
        let normal = facing(corners).normalize();
        let casts = corner.xz().length() < SHADOW_RADIUS && normal.dot(stage.sun) > -0.15;
        face.is_prop || face.stuff.is_double_sided() || casts || eyes.iter().any(|&eye| normal.dot(eye - corner) > 0.0)
    };
    stage.faces.iter().filter(is_seen).copied().collect()
}

/// The triangles with these corners, and the tangents that their material needs.
pub fn primitive(
    all: &[Vertex],
    corners: impl Iterator<Item = u32>,
    materials: &[Material],
    material: usize,
) -> Primitive {
    let mut primitive = gather(all, corners);
    if materials[material].needs_tangents() {
        add_tangents(&mut primitive);
    }
    Primitive { material, ..primitive }
}

fn gather(all: &[Vertex], corners: impl Iterator<Item = u32>) -> Primitive {
    let (mut vertices, mut known) = (Vec::new(), BTreeMap::new());
    let renumber = |corner: u32| {
        *known.entry(corner).or_insert_with(|| {
            vertices.push(all[corner as usize]);
            vertices.len() as u32 - 1
        })
    };
    let indices = corners.map(renumber).collect();
    Primitive { vertices, indices, ..Primitive::default() }
}

/// No texture of a set is mirrored, so every sign is positive.
fn add_tangents(primitive: &mut Primitive) {
    let mut sums = vec![Vec3::ZERO; primitive.vertices.len()];
    for corners in primitive.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| &primitive.vertices[corner as usize]);
        let along = (c.position - a.position) * (b.uvs[0].y - a.uvs[0].y)
            - (b.position - a.position) * (c.uvs[0].y - a.uvs[0].y);
        corners.iter().for_each(|&corner| sums[corner as usize] += along * 1e4);
    }
    for (vertex, sum) in primitive.vertices.iter_mut().zip(sums) {
        let normal = vertex.normal;
        vertex.tangent = sum.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector()).extend(1.0);
    }
}
