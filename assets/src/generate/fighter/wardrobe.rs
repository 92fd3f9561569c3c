//! Gathers a fighter's surfaces by material, and makes primitives of them.

use glam::{Vec2, Vec3, Vec4, vec3};
use optimesh::vcacheoptimizer::optimize_vertex_cache;
use rayon::prelude::*;

use super::rig::{Bone, Rig, Tail};
use super::sculpt::{Surface, occlude, srgb};
use super::{METRES, body, weights};
use crate::generate::fabric;
use crate::{Image, Map, MapKind, Material, Primitive, UvTransform};

/// The index of the material `cloth`.
pub const CLOTH: usize = 3;

/// Vertices with no weights are given them by where they lie.
#[derive(Default)]
pub struct Parts {
    pub skin: Vec<Surface>,
    pub eyes: Vec<Surface>,
    pub hair: Vec<Surface>,
    pub cloth: Vec<Surface>,
    pub trim: Vec<Surface>,
    pub satin: Vec<Surface>,
    pub tails: Vec<Tail>,
}

impl Parts {
    /// Makes several regions of a body at once. The result is as if they had been made in turn.
    pub fn add_all(&mut self, regions: &[&(dyn Fn(&mut Self) + Sync)]) {
        let made = regions.par_iter().map(|make| {
            let mut own = Self::default();
            make(&mut own);
            own
        });
        for mut own in made.collect::<Vec<_>>() {
            let earlier = self.tails.iter().map(|tail| tail.points.len() as u16 - 1).sum::<u16>();
            for (all, surfaces) in self.lists().into_iter().zip(own.lists()) {
                let joints = surfaces.iter_mut().flat_map(|own| &mut own.vertices).flat_map(|own| &mut own.joints);
                joints.filter(|joint| usize::from(**joint) >= Bone::COUNT).for_each(|joint| *joint += earlier);
                all.append(surfaces);
            }
            self.tails.append(&mut own.tails);
        }
    }

    fn lists(&mut self) -> [&mut Vec<Surface>; 6] {
        [&mut self.skin, &mut self.eyes, &mut self.hair, &mut self.cloth, &mut self.trim, &mut self.satin]
    }

    pub fn finish(mut self, rig: &Rig) -> (Vec<Primitive>, Vec<Material>) {
        let (flesh, grey) = (vec3(0.36, 0.2, 0.17), Vec3::splat(0.22));
        let lists = self.lists().map(std::mem::take);
        let shadows = [flesh, Vec3::splat(0.7), grey, grey, grey, grey];
        let used = lists.into_iter().filter(|list| !list.is_empty());
        let mut surfaces: Vec<_> = used.map(Surface::from_iter).zip(shadows).collect();
        occlude(&mut surfaces);
        let primitives =
            surfaces.into_par_iter().enumerate().map(|(index, (surface, _))| primitive(rig, surface, index));
        rayon::join(|| primitives.collect(), || materials(rig))
    }
}

fn primitive(rig: &Rig, surface: Surface, material: usize) -> Primitive {
    let mut ordered = surface.triangles.clone();
    optimize_vertex_cache(ordered.as_flattened_mut(), surface.triangles.as_flattened(), surface.vertices.len());
    let Surface { vertices, triangles } =
        Surface::gathered(&surface.vertices, ordered).with_tangents().each(|vertex| {
            if vertex.weights == Vec4::ZERO {
                (vertex.joints, vertex.weights) = weights::influences(rig, vertex.position);
            }
            vertex.position *= METRES;
            vertex.uvs = [vertex.uvs[0] * METRES; 2];
        });
    Primitive { vertices, indices: triangles.into_flattened(), material, ..Primitive::default() }
}

fn materials(rig: &Rig) -> Vec<Material> {
    let plain = |name: &str, roughness| Material { name: name.into(), roughness, ..Material::default() };
    let [skin, hair, shine, cloth, thread] = rig
        .build
        .pick([0xc28f6f, 0x1d1410, 0x46301f, 0xe9e3d3, 0xcdc4ae], [0xe8b896, 0x151114, 0x352c2e, 0x35363f, 0x26272f])
        .map(srgb);
    let mut skin = Material { base_color: skin.extend(1.0), specular: 0.7, ..plain("skin", 0.52) };
    skin.maps[MapKind::BaseColor as usize] = Some(body::complexion(rig.build));
    let hair_base = Material { anisotropy: 0.7, specular: 0.5, ..plain("hair", 0.45) };
    let mut materials = vec![
        skin,
        plain("eyes", 0.15),
        mapped(hair_base, fabric::strands(hair, shine), 0.09),
        mapped(Material { specular: 0.4, ..plain("cloth", 0.9) }, fabric::weave(cloth, thread), 0.08),
        Material { specular: 0.5, ..plain("trim", 0.65) },
    ];
    if rig.build == super::Build::Striker {
        materials.push(mapped(plain("satin", 0.38), fabric::brocade(srgb(0x920f24), srgb(0xd6a850)), 0.17));
    }
    materials
}

/// With maps that repeat every so many metres.
fn mapped(mut material: Material, maps: Vec<(MapKind, Image)>, repeat: f32) -> Material {
    let transform = UvTransform { scale: Vec2::splat(repeat.recip()), ..UvTransform::default() };
    for (kind, image) in maps {
        material.maps[kind as usize] = Some(Map { transform, ..Map::new(image) });
    }
    material
}
