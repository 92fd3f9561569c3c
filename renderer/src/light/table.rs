//! One texture with the tiles and, under them, every point and spot light. `lamps.wesl` reads it.

use bytemuck::Zeroable;
use diptych_assets::{Light, LightKind};
use diptych_hal::{Format, Gpu, Result, Texture, TextureDesc, block};
use glam::{Vec2, Vec3, Vec4};

use super::functions::frames_of;
use super::regime::Source;
use super::tiles::{TILES, Tiles};
use super::{LampPlan, PackedLight};
use crate::shadow::LampShadows;

const TILE_TEXELS: usize = (TILES * TILES) as usize;
const TEXELS: usize = size_of::<Record>() / size_of::<Vec4>();
const IN_ROW: usize = TILES as usize / TEXELS;

block! {
    struct Record {
        light: PackedLight,
        /// Negative past the last light.
        min_roughness: f32,
        treats_all_as_standard: f32,
        /// That of the screen's mask which has its shadow, or 0.
        channel: f32,
        gain: f32,
        right: Vec3,
        /// From the slope of a spot's ray to its picture; 0 for a point light.
        focus: f32,
        /// Its first cell's corner and side in the atlas, and how many cells it has.
        cell: Vec4,
        frames: Vec4,
        roll: Vec2,
        near: f32,
        shadow_focus: f32,
    }
}

/// To the right of a light, above it and ahead of it.
pub(crate) fn axes(light: &Light) -> [Vec3; 3] {
    let forward = light.direction.normalize();
    let sides = [light.up, Vec3::NEG_Z].map(|own| forward.cross(own.normalize_or_zero()));
    let right = sides.into_iter().find(|own| own.length() > 1e-5).map_or(Vec3::X, Vec3::normalize);
    [right, right.cross(forward), forward]
}

impl Record {
    fn of(light: &Light, pre_exposure: f32) -> Self {
        let mut own = Self {
            light: PackedLight::of(light, pre_exposure),
            min_roughness: light.min_roughness,
            treats_all_as_standard: light.treats_all_as_standard.into(),
            right: axes(light)[0],
            focus: if light.kind == LightKind::Spot { light.cone[1].min(80.0).to_radians().tan().recip() } else { 0.0 },
            ..Self::zeroed()
        };
        if let Some(shown) = &light.projection {
            (own.frames, own.gain, own.roll) =
                (frames_of(shown), shown.gain, Vec2::from_angle(shown.roll.to_radians()));
        }
        own
    }
}

#[derive(Default)]
pub(crate) struct LampTable {
    texture: Option<Texture>,
    tiles: Tiles,
    texels: Vec<Vec4>,
    /// What the texture holds.
    sent: Vec<Vec4>,
}

impl LampTable {
    pub fn prepare(&mut self, gpu: &mut Gpu, plan: &LampPlan, shadows: &LampShadows) -> Result<Texture> {
        let rows = (plan.lights.len() + 1).div_ceil(IN_ROW).next_power_of_two();
        self.texels.resize((TILE_TEXELS + rows * TILES as usize).max(self.sent.len()), Vec4::ZERO);
        let size = [TILES as u32, (self.texels.len() / TILES as usize) as u32];
        let (tiles, records) = self.texels.split_at_mut(TILE_TEXELS);
        if plan.regime.source != Source::Table {
            self.tiles.fill(plan.first_tile, &plan.lights, plan.pre_exposure, plan.regime.has_volumes(), tiles);
        }
        let records: &mut [Record] = bytemuck::cast_slice_mut(records);
        records.iter_mut().zip(plan.lights.iter()).for_each(|(room, own)| *room = Record::of(own, plan.pre_exposure));
        records[plan.lights.len()].min_roughness = -1.0;
        for own in shadows.all.iter() {
            let (record, cell) = (&mut records[own.light], own.corner.extend(own.side).as_vec3() / shadows.side as f32);
            (record.cell, record.channel) =
                (cell.extend(own.faces as f32), (own.channel * u32::from(plan.regime.has_mask)) as f32);
            (record.near, record.shadow_focus) = (own.near, own.focus);
        }
        let texture = match self.texture {
            Some(known) if self.sent == self.texels => return Ok(known),
            Some(known) if self.sent.len() == self.texels.len() => known,
            _ => {
                self.destroy(gpu);
                *self.texture.insert(gpu.create_texture("lights", TextureDesc::new(Format::Rgba32f, size))?)
            }
        };
        gpu.write_texture(texture, 0, bytemuck::cast_slice(&self.texels))?;
        self.sent.clone_from(&self.texels);
        Ok(texture)
    }

    pub fn destroy(&mut self, gpu: &mut Gpu) {
        self.texture.take().into_iter().for_each(|own| gpu.destroy_texture(own));
    }
}
