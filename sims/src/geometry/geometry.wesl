// Samples the collision space from any shader. Lengths are in metres.

import package::brick::{decoded_distances, index_texel, texel_in_tile, tile_corner};
import package::binned::direction_of;

struct Space {
    first_brick: vec3i,
    voxel: f32,
    bricks: vec3i,
    voxels_per_metre: f32,
    // Where the index has the first brick.
    first_place: vec3i,
    bins_per_metre: f32,
}

@group(2) @binding(0) var<uniform> space: Space;
@group(2) @binding(1) var brick_index: texture_2d<f32>;
@group(2) @binding(2) var brick_pool: texture_2d<f32>;

struct Contact {
    // Negative behind a surface.
    distance: f32,
    // Zero where nothing is near.
    normal: vec3f,
    // That of the surface.
    velocity: vec3f,
}

// A point of the voxel lattice, in the brick that it starts a voxel of.
struct Located {
    // Negative if the brick is not held.
    slot: i32,
    sample: vec3i,
}

fn located(lattice: vec3f) -> Located {
    let brick = floor((lattice + 0.5) * (1.0 / 7.0));
    let within = vec3i(brick) - space.first_brick;
    if any(within < vec3i(0)) || any(within >= space.bricks) {
        return Located(-1, vec3i(0));
    }
    let unwrapped = within + space.first_place;
    let at = select(unwrapped, unwrapped - space.bricks, unwrapped >= space.bricks);
    let entry = textureLoad(brick_index, index_texel(at.x + space.bricks.x * (at.y + space.bricks.y * at.z)), 0).x;
    return Located(i32(entry) - 1, vec3i(lattice - 7.0 * brick));
}

fn stored_at(own: Located, offset: vec3i) -> vec2f {
    return textureLoad(brick_pool, tile_corner(own.slot) + texel_in_tile(own.sample + offset), 0).xy;
}

// If not, no triangle is within two voxels.
fn is_near_geometry(position: vec3f) -> bool {
    return located(floor(position * space.voxels_per_metre)).slot >= 0;
}

// From one sample: no triangle is nearer than this. It is negative behind one, and very large where no brick is held.
fn clearance(position: vec3f) -> f32 {
    let at = position * space.voxels_per_metre;
    let own = located(floor(at + 0.5));
    if own.slot < 0 {
        return 1e9;
    }
    return (decoded_distances(stored_at(own, vec3i(0)).xxxx).x - distance(at, floor(at + 0.5))) * space.voxel;
}

fn four_corners(own: Located, z: i32) -> vec4f {
    let low = vec2f(stored_at(own, vec3i(0, 0, z)).x, stored_at(own, vec3i(1, 0, z)).x);
    return decoded_distances(vec4f(low, stored_at(own, vec3i(0, 1, z)).x, stored_at(own, vec3i(1, 1, z)).x));
}

fn contact_within(near: vec4f, far: vec4f, t: vec3f) -> Contact {
    let square = mix(near, far, t.z);
    let edge = mix(square.xy, square.zw, t.y);
    let slope = vec3f(dot(near + far, vec4f(-1.0, 1.0, -1.0, 1.0)), dot(near + far, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(far - near, vec4f(1.0)));
    // Corners that cancel leave a rounding error, which has no direction.
    let normal = direction_of(slope * step(vec3f(1e-3), abs(slope)));
    return Contact(mix(edge.x, edge.y, t.x) * space.voxel, normal, vec3f(0.0));
}

// The distance to the triangles, which is at most two voxels, and the one normal of the voxel that a point is in.
fn geometry_contact(position: vec3f) -> Contact {
    let at = position * space.voxels_per_metre;
    let own = located(floor(at));
    if own.slot < 0 {
        return Contact(2.0 * space.voxel, vec3f(0.0), vec3f(0.0));
    }
    return contact_within(four_corners(own, 0), four_corners(own, 1), at - floor(at));
}

// The same from the same samples, for what must rest there. One normal cannot stand for both a floor and a wall, so in a
// voxel that holds a crease or an edge, the slope at the point itself takes its place.
fn resting_contact(position: vec3f) -> Contact {
    let at = position * space.voxels_per_metre;
    let own = located(floor(at));
    if own.slot < 0 {
        return Contact(2.0 * space.voxel, vec3f(0.0), vec3f(0.0));
    }
    let near = four_corners(own, 0);
    let far = four_corners(own, 1);
    let t = at - floor(at);
    let whole = contact_within(near, far, t);
    let square = mix(near, far, t.z);
    let deeper = mix((far - near).xy, (far - near).zw, t.y);
    let slope = vec3f(mix(square.y - square.x, square.w - square.z, t.y), mix(square.z - square.x, square.w - square.y, t.x), mix(deeper.x, deeper.y, t.x));
    let bent = smoothstep(0.04, 0.12, distance(slope, whole.normal));
    // Distances are too short in a crease, by as much as their slope is.
    let stretch = mix(1.0, clamp(length(slope), 0.3, 1.0), bent * saturate(2.0 - 4.0 * abs(whole.distance) * space.voxels_per_metre));
    return Contact(whole.distance / stretch, direction_of(mix(whole.normal, direction_of(slope), bent)), vec3f(0.0));
}

// What the nearest lattice point holds: its distance in voxels, and the byte of its occlusion bits.
fn nearest_sample(position: vec3f) -> vec2f {
    let own = located(floor(position * space.voxels_per_metre + 0.5));
    if own.slot < 0 {
        return vec2f(2.0, 0.0);
    }
    let stored = stored_at(own, vec3i(0));
    return vec2f(decoded_distances(stored.xxxx).x, floor(stored.y * 255.0 + 0.5));
}

// The bits of the eight half-size cells around the lattice point that is nearest.
fn occlusion_bits(position: vec3f) -> u32 {
    return u32(nearest_sample(position).y);
}

// Whether the half-size cell that a point is in touches a triangle, or lies up to two voxels behind one.
fn is_occluded(position: vec3f) -> bool {
    let at = position * space.voxels_per_metre + 0.5;
    let side = vec3u(step(vec3f(0.5), at - floor(at)));
    return ((occlusion_bits(position) >> (side.x + 2u * side.y + 4u * side.z)) & 1u) == 1u;
}
