//! The character of `skinned`: a mannequin of 17 bones and 4,352 triangles, with a walk of one second.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3};

use crate::V3;

pub const BONES: usize = 17;
/// In each bone's channel, at even steps. The last repeats the first.
pub const KEYS: usize = 17;
/// A box about its hips that holds every pose.
pub const SIZE: V3 = [3.0, 8.0, 6.0];
const SIDES: usize = 16;
const RINGS: usize = 9;

#[derive(Clone, Copy)]
pub struct Bone {
    pub parent: Option<usize>,
    /// From its parent, and from the hips. No bone is turned at rest.
    pub offset: V3,
    pub head: V3,
    /// Up, or down if negative.
    length: f32,
    radius: f32,
    /// About X: in the mean, to either side, and how late in turns.
    swing: V3,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: V3,
    pub normal: V3,
    pub joints: [u8; 4],
    /// They add up to 255.
    pub weights: [u8; 4],
}

pub struct Character {
    /// Each comes after its parent.
    pub bones: Vec<Bone>,
    /// For each bone, its rotations.
    pub keys: Vec<[[f32; 4]; KEYS]>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

/// The moment of the walk that a character has reached before the first frame's step.
pub fn start(index: usize) -> f32 {
    (index * 37 % 100) as f32 / 100.0
}

pub fn key_times() -> [f32; KEYS] {
    std::array::from_fn(|key| key as f32 / (KEYS - 1) as f32)
}

fn skeleton() -> Vec<Bone> {
    let mut bones = Vec::<Bone>::new();
    let mut chain = |mut parent: Option<usize>, mut offset: V3, links: &[(f32, f32, V3)]| {
        for &(length, radius, swing) in links {
            let head = (Vec3::from(offset) + parent.map_or(Vec3::ZERO, |own| bones[own].head.into())).into();
            bones.push(Bone { parent, offset, head, length, radius, swing });
            (parent, offset) = (Some(bones.len() - 1), [0.0, length, 0.0]);
        }
    };
    let trunk = [(0.5, 0.6), (0.7, 0.55), (0.9, 0.7), (0.3, 0.2), (0.8, 0.4)];
    chain(None, [0.0; 3], &trunk.map(|(length, radius)| (length, radius, [0.0, 0.04, 0.0])));
    for (side, late) in [(1.0, 0.0), (-1.0, 0.5)] {
        let arm = [(-1.1, 0.2, [0.0, 0.6, late]), (-1.0, 0.16, [-0.5, 0.3, late]), (-0.4, 0.14, [0.0, 0.2, late])];
        let leg =
            [(-1.5, 0.3, [0.0, -0.6, late]), (-1.4, 0.22, [0.5, 0.5, late + 0.25]), (-0.6, 0.18, [-1.3, 0.2, late])];
        chain(Some(2), [0.85 * side, 0.7, 0.0], &arm);
        chain(Some(0), [0.35 * side, 0.0, 0.0], &leg);
    }
    bones
}

impl Default for Character {
    fn default() -> Self {
        let (bones, mut vertices, mut indices) = (skeleton(), Vec::new(), Vec::new());
        for (index, bone) in bones.iter().enumerate() {
            let (first, radii) = (vertices.len(), Vec3::new(bone.radius, 0.65 * bone.length.abs(), bone.radius));
            for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
                let (down, around) = (PI * ring as f32 / (RINGS - 1) as f32, TAU * side as f32 / SIDES as f32);
                let way = Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin());
                // The end at the joint follows the parent too.
                let shared = (-127.0 * way.y * bone.length.signum()) as u8;
                vertices.push(Vertex {
                    position: (Vec3::from(bone.head) + Vec3::Y * bone.length / 2.0 + way * radii).into(),
                    normal: (way / radii).normalize().into(),
                    joints: [index as u8, bone.parent.unwrap_or(0) as u8, 0, 0],
                    weights: [255 - shared, shared, 0, 0],
                });
                let corner = |(down, on): (usize, usize)| (first + (ring + down) * SIDES + (side + on) % SIDES) as u16;
                if ring + 1 < RINGS {
                    indices.extend([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(corner));
                }
            }
        }
        let keys = |Bone { swing: [mean, reach, late], .. }: &Bone| {
            key_times().map(|time| Quat::from_rotation_x(mean + reach * (TAU * (time - late)).sin()).into())
        };
        Self { keys: bones.iter().map(keys).collect(), bones, vertices, indices }
    }
}

impl Character {
    /// For subjects that do not animate by themselves: three rows of each bone's matrix, for one character in a frame.
    pub fn palette(&self, index: usize, position: V3, frame: usize) -> [[f32; 12]; BONES] {
        let key = (start(index) + (frame + 1) as f32 / 60.0).fract() * (KEYS - 1) as f32;
        let (root, mut placed) = (Affine3A::from_translation(position.into()), [Affine3A::IDENTITY; BONES]);
        std::array::from_fn(|at| {
            let (bone, [from, to]) =
                (self.bones[at], [0, 1].map(|own| Quat::from_array(self.keys[at][key as usize + own])));
            let own = Affine3A::from_rotation_translation(from.slerp(to, key.fract()), bone.offset.into());
            placed[at] = bone.parent.map_or(root, |own| placed[own]) * own;
            let rows = Mat4::from(placed[at] * Affine3A::from_translation(-Vec3::from(bone.head))).transpose();
            *rows.to_cols_array().first_chunk().expect("a matrix has four rows")
        })
    }
}
