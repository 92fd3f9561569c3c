// Writes finished tiles to their slots in the pool.

import package::brick::{covering_tile, encoded_distance, sample_of, tile_corner};
import package::nearest::{bits_of, distance_of_key, occlusion_of};

@group(0) @binding(0) var<uniform> size: vec2f;
@if(ATOMIC) @group(1) @binding(0) var<storage, read> cells: array<vec2u>;
@if(!ATOMIC) @group(1) @binding(0) var keys: texture_2d<f32>;
@if(!ATOMIC) @group(1) @binding(1) var low_bits: texture_2d<f32>;
@if(!ATOMIC) @group(1) @binding(2) var high_bits: texture_2d<f32>;

struct Stored {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) tile: f32,
}

@vertex
fn place(@location(0) slot: f32, @builtin(vertex_index) corner: u32, @builtin(instance_index) tile: u32) -> Stored {
    return Stored(covering_tile(i32(slot), corner, size), f32(tile));
}

@if(ATOMIC)
fn gathered(tile: i32, texel: vec2i) -> vec2u {
    let sample = sample_of(texel);
    return cells[512 * tile + sample.x + 8 * sample.y + 64 * sample.z];
}

@if(!ATOMIC)
fn gathered(tile: i32, texel: vec2i) -> vec2u {
    let at = tile_corner(tile) + (texel & vec2i(31, 15));
    return vec2u(u32(textureLoad(keys, at, 0).x * 65536.0 + 0.5), bits_of(textureLoad(low_bits, at, 0), textureLoad(high_bits, at, 0)));
}

@fragment
fn store(in: Stored) -> @location(0) vec4f {
    let own = gathered(i32(in.tile), vec2i(in.pixel.xy));
    return vec4f(encoded_distance(distance_of_key(own.x)), f32(occlusion_of(own.x, own.y)) / 255.0, 0.0, 1.0);
}
