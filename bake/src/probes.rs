//! Fills volumes with probes, and mends those that lie in walls.

use std::f32::consts::PI;

use diptych_assets::Bounds;
use diptych_renderer::{BakeInput, Harmonics, Probe, ProbeGrid, ProbeVolume};
use glam::{IVec3, UVec3, Vec3};

use crate::chance::Chance;
use crate::paths::Tracer;
use crate::soup::Soup;

/// What is traced for one: its harmonics, its room, and whether it is in the open.
pub const NUMBERS: usize = 34;
/// Paths for each that a texel has.
const PATHS: u32 = 8;
const FEELERS: u32 = 64;
/// About so many fill a level that has no volumes.
const DEFAULT_COUNT: f32 = 4096.0;

/// The finest first.
pub fn volumes(level: &BakeInput, soup: &Soup) -> Vec<ProbeVolume> {
    let mut all = Vec::from_iter(level.settings.volumes.values().copied());
    all.sort_by(|a, b| a.spacing.total_cmp(&b.spacing));
    if all.is_empty() {
        // Ground that casts no shadow may reach to the horizon.
        let has_casters = soup.faces.iter().any(|own| own.casts_shadow && own.area > 0.0);
        let faces = soup.faces.iter().filter(|own| own.area > 0.0 && (own.casts_shadow || !has_casters));
        let bounds = Bounds::around(faces.flat_map(|own| own.points));
        let size = bounds.size().max(Vec3::splat(bounds.size().max_element() / 8.0));
        let spacing = (size.element_product() / DEFAULT_COUNT).cbrt().max((size.max_element() / 8.0).min(1.0));
        all.push(ProbeVolume {
            position: bounds.center().with_y(bounds.min.y + size.y / 2.0),
            size,
            spacing,
            ..ProbeVolume::default()
        });
    }
    all
}

fn cell(index: u32, counts: UVec3) -> UVec3 {
    UVec3::new(index, index / counts.x, index / (counts.x * counts.y)) % counts
}

/// If a point is inside something, the way to the nearest of its walls.
fn way_out(tracer: &Tracer, position: Vec3, mut chance: Chance) -> Option<Vec3> {
    let (mut backs, mut nearest) = (0.0, Vec3::splat(1e18));
    for path in 0..FEELERS {
        chance.path = path;
        let way = chance.any_way();
        let Some((hit, face)) = tracer.first_hit(position, way).map(|own| (own, &tracer.soup.faces[own.face])) else {
            continue;
        };
        if face.plane.dot(way) > 0.0 {
            // The back of a two-sided face is no sign by itself: only being closed in by them is.
            backs += if tracer.soup.finish(face).is_two_sided { 0.26 } else { 1.0 };
            nearest = if hit.distance < nearest.length() { way * hit.distance } else { nearest };
        }
    }
    (backs > 0.25 * FEELERS as f32).then_some(nearest)
}

pub fn trace(tracer: &Tracer, volume: &ProbeVolume, index: u32) -> [f32; NUMBERS] {
    let (settings, mut numbers) = (&tracer.level.settings, [0.0; NUMBERS]);
    let mut chance = Chance::new(!settings.seed, index);
    let mut position = volume.to_world().transform_point3(cell(index, volume.counts()).as_vec3());
    let is_buried = |position| way_out(tracer, position, chance);
    // One that is in a wall steps out of it. Its neighbours' mean would mix the light of both sides.
    if let Some(out) = is_buried(position) {
        let moved = position + out + out.normalize() * 0.1 * volume.spacing;
        if out.length() < volume.spacing && is_buried(moved).is_none() {
            position = moved;
        } else if is_closed_in(tracer, position, chance) {
            return numbers;
        }
    }
    let paths = PATHS * settings.samples;
    let bounced = (0..paths).map(|path| {
        chance.path = path;
        let way = chance.any_way();
        Harmonics::of_beam(way, tracer.along(position, way, f32::INFINITY, chance) * (4.0 * PI / paths as f32))
    });
    let beams = tracer.lamps.iter().filter(|own| own.is_static() && volume.direct).map(|own| own.beam_to(position));
    let direct =
        beams.filter(|own| tracer.is_reached(position, own)).map(|own| Harmonics::of_beam(own.toward, own.lux));
    let Harmonics(terms) = bounced.chain(direct).sum();
    numbers[..27].copy_from_slice(terms.map(Into::<[f32; 3]>::into).as_flattened());
    let to_world = volume.to_world();
    let moved = to_world.inverse().transform_point3(position) - cell(index, volume.counts()).as_vec3();
    for (index, side) in [-1.0, 1.0].into_iter().flat_map(|own| [own; 3]).enumerate() {
        let (way, cell) = Vec3::from(to_world.matrix3.col(index % 3) * side).normalize_and_length();
        let free = tracer.first_hit(position, way).map_or(f32::MAX, |own| own.distance / cell);
        numbers[27 + index] = (moved[index % 3] + side * free).clamp(-Probe::REACH, Probe::REACH);
    }
    numbers[33] = 1.0;
    numbers
}

/// A room whose two-sided walls face outward looks like the inside of a wall, but is far wider, and so is no such thing.
fn is_closed_in(tracer: &Tracer, position: Vec3, mut chance: Chance) -> bool {
    (0..FEELERS).any(|path| {
        chance.path = path;
        let way = chance.any_way();
        tracer.first_hit(position, way).is_some_and(|own| tracer.landing(&own, way).is_none())
    })
}

/// Those that found no way out take the mean of their neighbours, ring by ring.
pub fn finish(volume: &ProbeVolume, traced: &[f32]) -> ProbeGrid {
    let read = |own: &[f32; NUMBERS]| {
        (own[33] > 0.0).then(|| Harmonics(std::array::from_fn(|term| Vec3::from_slice(&own[3 * term..]))))
    };
    let (counts, mut probes) = (volume.counts(), Vec::from_iter(traced.as_chunks().0.iter().map(read)));
    loop {
        let mend = |index: u32| {
            let around = IVec3::AXES
                .into_iter()
                .flat_map(|own| [own, -own])
                .map(|own| (cell(index, counts).as_ivec3() + own).as_uvec3());
            let around = around
                .filter(|own| own.cmplt(counts).all())
                .filter_map(|own| probes[((own.z * counts.y + own.y) * counts.x + own.x) as usize]);
            let count = Some(around.clone().count()).filter(|&own| own > 0)?;
            Some((index, around.sum::<Harmonics>() * (1.0 / count as f32)))
        };
        let mended =
            Vec::from_iter((0..probes.len() as u32).filter(|&own| probes[own as usize].is_none()).filter_map(mend));
        if mended.is_empty() {
            // The room of one that was mended is empty, so it counts only where no other does.
            let room = |own: &[f32; NUMBERS]| match own[33] > 0.0 {
                true => Bounds { min: Vec3::from_slice(&own[27..]), max: Vec3::from_slice(&own[30..]) },
                false => Bounds { min: Vec3::ONE, max: Vec3::NEG_ONE },
            };
            let probes = probes
                .into_iter()
                .zip(traced.as_chunks().0)
                .map(|(light, own)| Probe { light: light.unwrap_or_default(), room: room(own) });
            return ProbeGrid { to_world: volume.to_world(), counts, probes: probes.collect(), _more: () };
        }
        mended.into_iter().for_each(|(index, own)| probes[index as usize] = Some(own));
    }
}
