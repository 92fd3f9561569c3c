// One level of each cascade's map: the mean of a square of its cells.

import package::view::cover;

@group(1) @binding(0) var<uniform> side: vec4i;

struct Maps {
    @location(0) swell: vec4f,
    @location(1) chop: vec4f,
    @location(2) ripples: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// From at most eight by eight of them.
@fragment
fn shrink(@builtin(position) pixel: vec4f) -> Maps {
    let count = min(side.x, 8);
    let down = vec2i(0, surface_size().x);
    var sums = mat3x4f();
    for (var index = 0; index < 64; index++) {
        if index >= count * count {
            break;
        }
        let at = vec2i(pixel.xy) * side.x + vec2i(index % count, index / count) * (side.x / count);
        sums += mat3x4f(surface_load(at), surface_load(at + down), surface_load(at + 2 * down));
    }
    sums *= 1.0 / f32(count * count);
    return Maps(sums[0], sums[1], sums[2]);
}
