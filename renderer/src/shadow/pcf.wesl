// Percentage-closer filters for the sun's atlas and the lamps'. Each tap is compared with the receiver's own plane.

import package::shadow::shadow_sampler;

struct Filter {
    // A texel's share of the atlas, and the texels from one tap to the next.
    texel: f32,
    softness: f32,
    // The least and the greatest bias, in the depths that a texel's width spans.
    bias: vec2f,
}

@group(0) @binding(16) var lamp_atlas: texture_depth_2d;

// The texels that this pixel has read, for the view that shows them.
var<private> fetches: f32;

struct Plane {
    at: vec3f,
    // What a step of one tap adds to the coordinates and to depth.
    step: f32,
    rise: vec2f,
}

// `slope` is the depth that the receiver gains with each texel, in `unit`s.
fn plane_of(at: vec3f, slope: vec2f, unit: f32, own: Filter) -> Plane {
    let held = clamp(slope, -own.bias.yy, own.bias.yy);
    let bias = clamp(0.5 * (abs(held.x) + abs(held.y)), own.bias.x, own.bias.y);
    return Plane(vec3f(at.xy, at.z - bias * unit), own.texel * own.softness, held * (unit * own.softness));
}

fn tap_on(map: texture_depth_2d, plane: Plane, offset: vec2f) -> f32 {
    fetches += 1.0;
    return textureSampleCompareLevel(map, shadow_sampler, plane.at.xy + offset * plane.step, saturate(plane.at.z + dot(offset, plane.rise)));
}

fn four_taps(map: texture_depth_2d, plane: Plane, reach: vec2f) -> f32 {
    let crossed = vec2f(reach.x, -reach.y);
    return tap_on(map, plane, reach) + tap_on(map, plane, -reach) + tap_on(map, plane, crossed) + tap_on(map, plane, -crossed);
}

// Four taps, or the full filter: sixteen, with binomial weights.
fn filtered(map: texture_depth_2d, plane: Plane, is_wide: bool) -> f32 {
    let inner = four_taps(map, plane, vec2f(0.5));
    if !is_wide {
        return inner / 4.0;
    }
    let edges = four_taps(map, plane, vec2f(1.5, 0.5)) + four_taps(map, plane, vec2f(0.5, 1.5));
    return (9.0 * inner + 3.0 * edges + four_taps(map, plane, vec2f(1.5))) / 64.0;
}

fn lamp_texel_size() -> f32 {
    return 1.0 / f32(textureDimensions(lamp_atlas).x);
}

fn in_atlas(at: vec3f, slope: vec2f, unit: f32, is_wide: bool) -> f32 {
    return filtered(lamp_atlas, plane_of(at, slope, unit, Filter(lamp_texel_size(), 1.0, vec2f(0.5, 6.0))), is_wide);
}
