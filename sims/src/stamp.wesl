// The shader's side of `stamp.rs`. Places are counted from the middle of the grid.

struct Area {
    center: vec3f,
    size: vec2f,
    cell_size: vec2f,
    // What each simulation's own stamps need.
    tuning: vec4f,
}

@group(0) @binding(0) var<uniform> area: Area;

struct Stamp {
    // With its radius.
    @location(0) start: vec4f,
    // With the radius of its effect.
    @location(1) end: vec4f,
    @location(2) start_velocity: vec3f,
    @location(3) end_velocity: vec3f,
}

struct Stamped {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) start: vec4f,
    // From start to end, and 1 over the radius of its effect.
    @location(1) @interpolate(flat, either) axis: vec4f,
    @location(2) @interpolate(flat, either) start_velocity: vec3f,
    @location(3) @interpolate(flat, either) end_velocity: vec3f,
}

fn clip_at(place: vec2f) -> vec4f {
    return vec4f(place * vec2f(2.0, -2.0) / area.size, 0.0, 1.0);
}

// From the pixel and not from a varying, which each rasteriser rounds in its own way.
fn place_of(pixel: vec4f) -> vec2f {
    return pixel.xy * area.cell_size - 0.5 * area.size;
}

// The corners of a triangle around the unit circle.
fn around(corner: u32) -> vec2f {
    return vec2f(1.7321 * (f32(corner) - 1.0), select(-1.0, 2.0, corner == 1u));
}

// A rectangle around all that a body reaches.
fn covering(stamp: Stamp, corner: u32) -> Stamped {
    let axis = stamp.end.xyz - stamp.start.xyz;
    let along = normalize(axis.xz + vec2f(1e-4 * stamp.end.w, 0.0)) * (1.01 * stamp.end.w);
    let is_far = corner % 2u == 1u;
    let side = select(-1.0, 1.0, corner > 1u && corner < 5u);
    let place = select(stamp.start.xz - along, stamp.end.xz + along, is_far) + vec2f(-along.y, along.x) * side;
    return Stamped(clip_at(place), stamp.start, vec4f(axis, 1.0 / stamp.end.w), stamp.start_velocity, stamp.end_velocity);
}

// How far along an axis its nearest point lies, from 0 to 1.
fn nearest(offset: vec3f, axis: vec3f) -> f32 {
    return saturate(dot(offset, axis) / max(dot(axis, axis), 1e-12));
}
