//! Equirectangular pictures: directions, diffuse light, and the suns hidden in them.

use std::f32::consts::{PI, TAU};

use diptych_assets::{Color, HdrImage, luminance};
use glam::{Mat3, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::MAX_EXTRACTED;
use crate::{Harmonics, Light, LightKind, hdr};

/// Excess light within this many degrees of a peak belongs to that peak's light.
const CLUSTER_DEGREES: f32 = 15.0;

/// The direction through the middle of a pixel.
pub fn direction(size: UVec2, at: UVec2) -> Vec3 {
    let uv = (at.as_vec2() + 0.5) / size.as_vec2();
    let (around, down) = (Vec2::from_angle((uv.x - 0.5) * TAU), Vec2::from_angle(uv.y * PI));
    Vec3::new(around.x * down.y, down.x, around.y * down.y)
}

/// The filtered light along a unit direction.
pub fn sample(map: &HdrImage, direction: Vec3) -> Vec3 {
    let uv = Vec2::new(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
    let at = uv * map.size.as_vec2() - 0.5;
    let (first, t, size) = (at.floor().as_ivec2(), at.fract_gl(), map.size.as_ivec2());
    let pixel = |x: i32, y: i32| map.pixel(x.rem_euclid(size.x) as u32, y.clamp(0, size.y - 1) as u32);
    let row = |y| pixel(first.x, y).lerp(pixel(first.x + 1, y), t.x);
    row(first.y).lerp(row(first.y + 1), t.y)
}

/// The solid angle of a pixel in a row.
fn solid_angle(size: UVec2, row: u32) -> f32 {
    let height = |edge: u32| (f64::from(edge) * std::f64::consts::PI / f64::from(size.y)).cos();
    (height(row) - height(row + 1)) as f32 * TAU / size.x as f32
}

/// The mean of the brightest channel over the sphere.
fn mean(map: &HdrImage) -> f32 {
    let rows = (0..).zip(map.pixels.chunks(map.size.x as usize));
    let sums = rows.map(|(y, row)| row.iter().map(|pixel| pixel.max_element()).sum::<f32>() * solid_angle(map.size, y));
    sums.sum::<f32>() / (2.0 * TAU)
}

/// A scale at which the map fits an HDR texture, except for small parts far brighter than its mean.
pub fn scale(map: &HdrImage) -> f32 {
    let brightest = map.pixels.iter().fold(0.0, |brightest, pixel| pixel.max_element().max(brightest));
    let scale = mean(map).min(brightest / hdr::RANGE);
    if scale > 1e-30 { scale } else { 1.0 }
}

/// A direction, and the illuminance that comes from it.
pub type Beam = (Vec3, Vec3);

/// Dims the pixels that are above a ceiling, and returns the light that they lost.
pub fn clip(map: &mut HdrImage, ceiling: f32) -> Vec<Beam> {
    let size = map.size;
    let over = (0..).zip(&mut map.pixels).filter(|(_, pixel)| pixel.max_element() > ceiling * 1.0001);
    let lost = over.map(|(index, pixel): (u32, &mut Vec3)| {
        let kept = *pixel * (ceiling / pixel.max_element());
        let at = UVec2::new(index % size.x, index / size.x);
        (direction(size, at), (std::mem::replace(pixel, kept) - kept) * solid_angle(size, at.y))
    });
    lost.collect()
}

/// Takes the brightest clusters out of some beams, as directional lights, brightest first. A cluster too faint to cast
/// a visible shadow beside an `ambient` luminance stays.
pub fn extract_lights(beams: &mut Vec<Beam>, ambient: f32) -> Vec<Light> {
    let mut lights = Vec::new();
    while let Some(&(peak, _)) = beams.iter().max_by(|a, b| luminance(a.1).total_cmp(&luminance(b.1)))
        && lights.len() < MAX_EXTRACTED
    {
        let is_near = |beam: &Beam| beam.0.dot(peak) > CLUSTER_DEGREES.to_radians().cos();
        let cluster = || beams.iter().copied().filter(is_near);
        let light: Vec3 = cluster().map(|(_, light)| light).sum();
        if luminance(light) <= 0.1 * ambient {
            break;
        }
        let toward = cluster().map(|(direction, light)| direction * luminance(light)).sum::<Vec3>().normalize_or(peak);
        let (color, intensity) = (Color(light / light.max_element()), light.max_element());
        lights.push(Light { kind: LightKind::Directional, direction: -toward, color, intensity, ..Light::default() });
        beams.retain(|beam| !is_near(beam));
    }
    lights.sort_by(|a, b| b.intensity.total_cmp(&a.intensity));
    lights
}

/// What a map and some beams give to matt surfaces.
pub fn harmonics(map: &HdrImage, beams: &[Beam], turn: Mat3) -> Harmonics {
    let add = |sum: Harmonics, (direction, light): Beam| sum + Harmonics::of_beam(turn * direction, light);
    let row = |y: u32| {
        let share = solid_angle(map.size, y);
        (0..map.size.x)
            .map(|x| (direction(map.size, UVec2::new(x, y)), map.pixel(x, y) * share))
            .fold(Harmonics::default(), add)
    };
    // Summed in order, so that the result does not depend on the number of threads.
    let rows: Vec<_> = (0..map.size.y).into_par_iter().map(row).collect();
    beams.iter().copied().fold(rows.into_iter().sum(), add)
}

/// The mean light from just above the horizon.
pub fn horizon(panorama: &HdrImage) -> Vec3 {
    let row = panorama.size.y * 12 / 25;
    (0..panorama.size.x).map(|column| panorama.pixel(column, row)).sum::<Vec3>() / panorama.size.x as f32
}
