// A face of the sky's cube for one roughness, from a small sharp cube.

import package::hdr::{decode, encode};
import package::view::{cover, view};

// Directions about z, each with its weight.
@group(1) @binding(0) var<uniform> taps: array<vec4f, 40>;
@group(1) @binding(1) var sharp: texture_cube<f32>;
@group(1) @binding(2) var filtering: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let clip = cover(corner);
    return Varyings(vec4f(clip, 0.0, 1.0), view.forward + view.right * clip.x + view.up * clip.y);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(in.ray);
    let right = normalize(cross(vec3f(1e-4, 1.0, 0.0), normal));
    let axes = mat3x3f(right, cross(normal, right), normal);
    var sum = vec3f(0.0);
    for (var index = 0; index < 40; index++) {
        sum += decode(textureSampleLevel(sharp, filtering, axes * taps[index].xyz, 0.0)) * taps[index].w;
    }
    return encode(sum);
}
