// Draws each triangle over its brick's tile: once for the depth test to keep the nearest, and once to blend its bits.

import package::brick::{covering_tile, sample_of};
import package::nearest::{Nearest, key_of, nearest_to, touched};

@group(0) @binding(0) var<uniform> size: vec2f;

struct Splat {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) a: vec3f,
    @location(1) @interpolate(flat, either) b: vec3f,
    @location(2) @interpolate(flat, either) c: vec3f,
}

@vertex
fn place(@location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: vec4f, @builtin(vertex_index) corner: u32) -> Splat {
    return Splat(covering_tile(i32(a.w), corner, size), a.xyz, b.xyz, c.xyz);
}

fn nearest_of(splat: Splat) -> Nearest {
    return nearest_to(vec3f(sample_of(vec2i(splat.pixel.xy))), splat.a, splat.b, splat.c);
}

@if(!TOUCH)
@fragment
fn rank(splat: Splat) -> @builtin(frag_depth) f32 {
    return f32(key_of(nearest_of(splat))) / 65536.0;
}

struct Bits {
    @location(0) low: vec4f,
    @location(1) high: vec4f,
}

@if(TOUCH)
@fragment
fn touch(splat: Splat) -> Bits {
    let nearest = nearest_of(splat);
    return Bits(touched(nearest, -1.0), touched(nearest, 1.0));
}
