//! Where a model's cloth is wet.
//!
//! A coarse lattice stands in the space of its meshes. Each point near cloth follows the bones of the cloth beside it, is
//! soaked by whatever it is then in, and dries. A pixel looks the lattice up by its unskinned position, so a model needs
//! no unique texture coordinates. Poses are on the CPU, and so is this, on every backend.

use diptych_assets::generate::hash;
use diptych_assets::{Bounds, Model, Part, Scratch, Shading, Vertex};
use diptych_hal::{Format, Gpu, Texture, TextureDesc, TextureKind};
use glam::{Affine3A, IVec2, UVec3, Vec3};

use crate::{Error, STEP, WaterSettings};

/// Along the cloth's longest side.
const CELLS: f32 = 30.0;
/// The wetness that a rainfall of 1 adds in a second to what faces up.
const RAIN_RATE: f32 = 0.5;

/// What can wet cloth.
#[derive(Clone, Copy, Default)]
pub struct Soaking<'a> {
    /// The waters that soak whatever is under their surfaces.
    pub waters: &'a [&'a WaterSettings],
    /// The height below which all is soaked, in metres: that of puddles.
    pub floor: Option<f32>,
    /// How hard it rains, as in [`ParticleSettings::rainfall`](crate::ParticleSettings::rainfall).
    pub rainfall: f32,
    #[doc(hidden)]
    pub _more: (),
}

#[derive(Clone, Copy)]
struct Probe {
    cell: usize,
    /// At its lattice point, with the normal and weights of the nearest cloth. Joints are into `Wetness::binds`.
    vertex: Vertex,
    /// The wetness that it loses in a step.
    drying: f32,
}

/// How wet each part of one appearance of a model is, from 0 to 1.
pub struct Wetness {
    corner: Vec3,
    spacing: f32,
    size: UVec3,
    /// A node, and what takes a mesh into it.
    binds: Vec<(usize, Affine3A)>,
    probes: Vec<Probe>,
    values: Vec<f32>,
    texels: Vec<u8>,
    texture: Texture,
}

impl Wetness {
    /// Dry cloth; `None` if the model has no material whose shading is [`Shading::Cloth`].
    ///
    /// # Errors
    /// `Gpu` if the device has no room for its texture, or cannot write it.
    pub fn new(gpu: &mut Gpu, model: &Model) -> Result<Option<Self>, Error> {
        let is_cloth = |part: &Part| model.materials[part.primitive.material].shading() == Some(Shading::Cloth);
        let bounds: Bounds = model.parts().filter(is_cloth).map(|part| part.primitive.bounds()).collect();
        let spacing = bounds.size().max_element() / CELLS;
        if !spacing.is_normal() {
            return Ok(None);
        }
        let size = (bounds.size() / spacing).as_uvec3() + 2;
        let desc = TextureDesc::new(Format::R8, size.truncate()).layered(TextureKind::D3, size.z);
        let count = size.element_product() as usize;
        let texels = vec![0; count];
        let texture = gpu.all_or_nothing::<_, Error>(|gpu| {
            let texture = gpu.create_texture("wetness", desc)?;
            // A first write costs more than the rest, and would hold up the first step.
            gpu.write_texture(texture, 0, &texels)?;
            Ok(texture)
        })?;
        let (binds, probes, values) = Default::default();
        let mut own = Self { corner: bounds.min, spacing, size, binds, probes, values, texels, texture };
        let mut nearest = vec![(f32::INFINITY, None); count];
        model.parts().filter(is_cloth).for_each(|part| own.cover(model, part, &mut nearest));
        own.probes = nearest.into_iter().filter_map(|(_, probe)| probe).collect();
        own.values = vec![0.0; own.probes.len()];
        Ok(Some(own))
    }

    /// Offers a part's surface to the lattice points around it.
    fn cover(&mut self, model: &Model, part: Part, nearest: &mut [(f32, Option<Probe>)]) {
        let (Part { node, instance, primitive, skin, .. }, first) = (part, self.binds.len());
        if first >= usize::from(u16::MAX / 2) {
            return;
        }
        match skin {
            Some(skin) => self.binds.extend(skin.joints.iter().copied().zip(skin.inverse_binds.iter().copied())),
            None => self.binds.push((node, instance)),
        }
        let drying = STEP / model.materials[primitive.material].drying.max(STEP);
        let mut offer = |position: Vec3, mut vertex: Vertex| {
            if skin.is_none() {
                (vertex.joints, vertex.weights) = ([0; 4], glam::Vec4::X);
            }
            vertex.joints = vertex.joints.map(|joint| joint.saturating_add(first as u16));
            let low = ((position - self.corner) / self.spacing).as_uvec3().min(self.size - 2);
            for at in (0..8).map(|corner| low + UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)) {
                let cell = ((at.z * self.size.y + at.y) * self.size.x + at.x) as usize;
                let point = self.corner + at.as_vec3() * self.spacing;
                let gap = point.distance_squared(position);
                if gap < nearest[cell].0 {
                    nearest[cell] = (gap, Some(Probe { cell, vertex: Vertex { position: point, ..vertex }, drying }));
                }
            }
        };
        primitive.vertices.iter().for_each(|&vertex| offer(vertex.position, vertex));
        for corners in primitive.indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = corners.map(|index| &primitive.vertices[index as usize]);
            let [a, b, c] = [a, b, c].map(|own| own.position);
            let cuts = (2.0 * a.distance(b).max(b.distance(c)).max(c.distance(a)) / self.spacing) as usize;
            for (u, v) in (0..=cuts).flat_map(|u| (0..=cuts - u).map(move |v| (u, v))).filter(|_| cuts > 1) {
                let shares = Vec3::new(u as f32, v as f32, (cuts - u - v) as f32) / cuts as f32;
                offer(a * shares.x + b * shares.y + c * shares.z, *corners[shares.max_position()]);
            }
        }
    }

    /// Moves on by a step, with the model's nodes placed so in the world.
    ///
    /// # Errors
    /// `Gpu` if the device cannot write its texture.
    pub fn step(&mut self, gpu: &mut Gpu, nodes: &[Affine3A], soaking: &Soaking) -> Result<(), Error> {
        let placed = |&(node, bind): &(usize, Affine3A)| nodes.get(node).map_or(bind, |&own| own * bind);
        let bones: Scratch<_> = self.binds.iter().map(placed).collect();
        for (Probe { cell, vertex, drying }, value) in self.probes.iter().zip(&mut self.values) {
            let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
            for (bone, weight) in vertex.influences().filter_map(|(joint, weight)| Some((bones.get(joint)?, weight))) {
                position += bone.transform_point3(vertex.position) * weight;
                normal += bone.transform_vector3(vertex.normal) * weight;
            }
            let (normal, scale) = normal.normalize_and_length();
            let levels = soaking.waters.iter().filter(|water| water.covers(position)).map(|water| water.position().y);
            let level = levels.chain(soaking.floor).fold(f32::MIN, f32::max);
            // Water creeps a little way up cloth.
            let soaked = 1.0 + (level - position.y) / (2.0 * self.spacing * scale);
            let exposed = (0.25 + 0.75 * normal.y).max(0.0) * (0.3 + hash(IVec2::splat(*cell as i32), 3));
            *value = (*value - drying + soaking.rainfall * RAIN_RATE * exposed * STEP).max(soaked).clamp(0.0, 1.0);
        }
        self.upload(gpu)
    }

    /// The wetness of each lattice point near cloth, from 0 to 1.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Takes over what [`values`](Self::values) gave.
    ///
    /// # Errors
    /// `Gpu` if the device cannot write its texture.
    pub fn set_values(&mut self, gpu: &mut Gpu, values: &[f32]) -> Result<(), Error> {
        self.values.iter_mut().zip(values).for_each(|(own, given)| *own = given.clamp(0.0, 1.0));
        self.upload(gpu)
    }

    fn upload(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        let mut is_changed = false;
        for (probe, value) in self.probes.iter().zip(&self.values) {
            let texel = (value * 255.0 + 0.5) as u8;
            is_changed |= std::mem::replace(&mut self.texels[probe.cell], texel) != texel;
        }
        Ok(if is_changed { gpu.write_texture(self.texture, 0, &self.texels) } else { Ok(()) }?)
    }

    /// A 3D texture, and the scale and offset that turn an unskinned position into its coordinates.
    pub fn map(&self) -> (Texture, Vec3, Vec3) {
        let scale = (self.size.as_vec3() * self.spacing).recip();
        (self.texture, scale, (0.5 * self.spacing - self.corner) * scale)
    }

    /// Frees what it holds on the device.
    pub fn destroy(self, gpu: &mut Gpu) {
        gpu.destroy_texture(self.texture);
    }
}
