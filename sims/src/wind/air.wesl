// The wind without the fluid: the global wind, emitters, indoor volumes, and shelter found from the occlusion bits.

import package::binned::{bin_of, binned_texel, direction_of, entries_near, item_in, unrotated};
import package::collider::{collider_in, colliders_near, meets, off_collider, world_contact};
import package::geometry::{is_occluded, nearest_sample, space};

struct Air {
    // The grid's lowest corner.
    origin: vec3f,
    cell: f32,
    // Zero if it is not simulated.
    cells: vec3f,
    cells_per_metre: f32,
    velocity: vec3f,
    gusts: f32,
    // How far each of the gusts' waves has travelled, in turns.
    phases: vec4f,
    // Their turns in a metre along x and along z.
    waves_x: vec4f,
    waves_z: vec4f,
    bins_per_metre: f32,
}

@group(2) @binding(4) var<uniform> air: Air;
@group(2) @binding(5) var emitter_list: texture_2d<f32>;

const BOX: f32 = 0.0;
const SPHERE: f32 = 1.0;
const CYLINDER: f32 = 2.0;
const SWIRL: f32 = 1.0;
const RADIATE: f32 = 2.0;
const INDOORS: f32 = 3.0;
// The voxels for which a lee lasts.
const LEE: f32 = 48.0;

fn global_wind(position: vec3f) -> vec3f {
    let zigzag = abs(2.0 * fract(air.waves_x * position.x + air.waves_z * position.z - air.phases) - 1.0);
    let waves = (zigzag * zigzag * (6.0 - 4.0 * zigzag) - 1.0) * air.gusts;
    let across = vec3f(-air.velocity.z, 0.0, air.velocity.x);
    return air.velocity * (1.0 + dot(waves, vec4f(0.45, 0.3, 0.0, 0.2))) + across * dot(waves, vec4f(0.0, 0.1, 0.3, -0.1));
}

struct Emitted {
    velocity: vec3f,
    // How much say the emitters have, from 0 to 1.
    weight: f32,
    // The volume that they add, per second and cubic metre.
    outflow: f32,
    outdoors: f32,
}

fn emitter_texel(index: i32) -> vec4f {
    return textureLoad(emitter_list, binned_texel(index), 0);
}

// 0 in the middle and 1 on the outside, from a place in a shape that reaches from -1 to 1.
fn outwardness(shape: f32, at: vec3f) -> f32 {
    let along = 0.5 + 0.5 * at.y;
    let cone = select(max(length(at.xz) / max(along, 0.2), along), 1.0, along < 0.0);
    let round = select(select(cone, max(length(at.xz), abs(at.y)), shape == CYLINDER), length(at), shape == SPHERE);
    return select(round, max(max(abs(at.x), abs(at.y)), abs(at.z)), shape == BOX);
}

fn emitted_at(position: vec3f) -> Emitted {
    var sum = Emitted(vec3f(0.0), 0.0, 0.0, 1.0);
    let entries = entries_near(emitter_texel(bin_of(position, air.bins_per_metre)), position);
    for (var entry = entries.x; entry < entries.y; entry++) {
        let item = item_in(emitter_texel(entry >> 2u), entry);
        let place = emitter_texel(item);
        let extent = emitter_texel(item + 2);
        let way = emitter_texel(item + 3);
        let kind = emitter_texel(item + 4);
        let offset = position - place.xyz;
        let local = unrotated(offset, emitter_texel(item + 1));
        if kind.x == INDOORS {
            let past = abs(local) - extent.xyz;
            sum.outdoors *= saturate(2.0 * max(max(past.x, past.y), past.z) * air.cells_per_metre);
            continue;
        }
        let weight = smoothstep(0.0, 1.0, (1.0 - outwardness(place.w, local / extent.xyz)) * extent.w) * kind.y;
        let off_axis = offset - way.xyz * dot(offset, way.xyz);
        let away = select(select(offset + way.xyz * extent.y, off_axis, place.w == CYLINDER), offset, place.w <= SPHERE);
        // A swirl's core turns as one, as a real vortex's does.
        let around = cross(way.xyz, off_axis) / max(length(off_axis), 0.3 * extent.x);
        sum.velocity += select(select(way.xyz, around, kind.x == SWIRL), direction_of(away), kind.x == RADIATE) * (way.w * weight);
        sum.weight += weight;
        // What a steady speed away from a point, or from a line, takes.
        let spreading = select(2.0, 1.0, place.w == CYLINDER) / max(length(away), air.cell);
        sum.outflow += select(0.0, way.w * weight * spreading, kind.x == RADIATE);
    }
    sum.weight = min(sum.weight, 1.0);
    return sum;
}

// The voxels to the first triangle along a ray. No stride is long enough to pass a wall's occlusion bits.
fn voxels_to_triangles(start: vec3f, way: vec3f) -> f32 {
    var reach = 1.0;
    for (var index = 0; index < 48; index++) {
        let sample = nearest_sample(start + way * reach);
        if sample.y > 0.0 || reach >= LEE {
            break;
        }
        reach += select(1.0, 2.0, sample.x > 1.55);
    }
    return min(reach, LEE);
}

// The same for colliders that are broad enough to shelter anything. Each is found from three voxels away.
fn voxels_to_colliders(start: vec3f, way: vec3f) -> f32 {
    var reach = LEE;
    for (var index = 0; index < 8; index++) {
        let middle = start + way * f32(6 * index + 3);
        let entries = colliders_near(middle);
        for (var entry = entries.x; entry < entries.y; entry++) {
            let own = collider_in(entry);
            let broad = step(vec3f(0.9 * space.voxel), own.half_size + own.radius);
            if broad.x + broad.y + broad.z >= 2.0 && meets(own, middle - 3.0 * way, middle + 3.0 * way) {
                reach = min(reach, max(off_collider(own, start).w * space.voxels_per_metre, f32(6 * index)));
            }
        }
    }
    return reach;
}

// The share of the global wind that what stands upwind leaves. The ray rises, as a wake closes in from above.
fn openness_upwind(position: vec3f) -> f32 {
    let way = (vec3f(0.0, 0.16, 0.0) - direction_of(air.velocity)) * space.voxel;
    let to_triangles = voxels_to_triangles(position + vec3f(0.0, space.voxel, 0.0), way);
    let share = min(to_triangles, voxels_to_colliders(position, way)) / LEE;
    return 1.0 - 0.85 * (1.0 - share * share);
}

fn direct_wind(position: vec3f) -> vec3f {
    let contact = world_contact(position);
    if contact.distance < 0.0 || is_occluded(position) {
        return contact.velocity;
    }
    let emitted = emitted_at(position);
    let free = global_wind(position) * (emitted.outdoors * openness_upwind(position)) + emitted.velocity;
    // Near a surface it runs along it.
    let nearness = saturate(1.0 - contact.distance * 0.5 * space.voxels_per_metre);
    return free - contact.normal * (min(dot(free - contact.velocity, contact.normal), 0.0) * nearness);
}
