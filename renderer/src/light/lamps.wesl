// The point and spot lights of `table.rs`, with their shadows and their functions.

import package::brdf::PI;
import package::functions::projected;
import package::lighting::{PackedLight, arriving};
import package::pcf::{in_atlas, lamp_texel_size};

@group(0) @binding(15) var lamp_table: texture_2d<f32>;

@if(TILES && !RIGGED) const MOST_LAMPS: i32 = 4;
// The other two slots are for a character's own lights.
@if(TILES && RIGGED) const MOST_LAMPS: i32 = 2;
@if(!TILES) const MOST_LAMPS: i32 = 4096;

// What one light brings to a point that faces it.
struct Arrival {
    toward: vec3f,
    light: vec3f,
    min_roughness: f32,
}

fn lamp_texel(index: i32, part: i32) -> vec4f {
    return textureLoad(lamp_table, vec2i((index & 15) * 8 + part, 128 + index / 16), 0);
}

fn lamp_at(index: i32) -> PackedLight {
    let place = lamp_texel(index, 0);
    let way = lamp_texel(index, 1);
    let color = lamp_texel(index, 2);
    return PackedLight(place.xyz, place.w, way.xyz, way.w, color.rgb, color.w);
}

// Its minimum roughness, whether it treats all materials as standard, its channel of the mask, and its function's gain.
fn traits_of(index: i32) -> vec4f {
    return lamp_texel(index, 3);
}

// The indices of a tile's lights, then -1.
fn tile_at(position: vec3f) -> vec4f {
    return textureLoad(lamp_table, vec2i(floor(position.xz * 0.5)) & vec2i(127), 0);
}

// To its right, above it and ahead of it.
fn lamp_axes(index: i32, lamp: PackedLight) -> mat3x3f {
    let right = lamp_texel(index, 4).xyz;
    return mat3x3f(right, cross(lamp.toward, right), -lamp.toward);
}

fn lamp_function(index: i32, lamp: PackedLight, position: vec3f, gain: f32) -> vec3f {
    let frames = lamp_texel(index, 6);
    if frames.w == 0.0 {
        return vec3f(1.0);
    }
    let way = (position - lamp.position) * lamp_axes(index, lamp);
    let roll = lamp_texel(index, 7).xy;
    let focus = lamp_texel(index, 4).w;
    let aside = vec2f(dot(way.xy, roll), way.x * roll.y - way.y * roll.x);
    var uv = aside * (0.5 * focus / max(way.z, 1e-6)) + 0.5;
    if focus == 0.0 {
        uv = vec2f(0.5 + atan2(aside.y, aside.x + 1e-12) / (2.0 * PI), 1.0 - atan2(length(aside), way.z + 1e-12) / PI);
    }
    return projected(uv, frames, gain);
}

// The share of a light that gets past what casts its shadows.
fn unshadowed(index: i32, lamp: PackedLight, position: vec3f, normal: vec3f, is_wide: bool) -> f32 {
    let cell = lamp_texel(index, 5);
    if cell.w == 0.0 {
        return 1.0;
    }
    let lens = lamp_texel(index, 7).zw;
    let axes = lamp_axes(index, lamp);
    let texels = cell.z / lamp_texel_size();
    let lift = 2.0 * distance(position, lamp.position) / (lens.y * texels);
    var way = (position + normal * lift - lamp.position) * axes;
    var lean = normal * axes;
    var face = 0.0;
    if cell.w > 1.0 {
        let reach = abs(way);
        if reach.x > max(reach.y, reach.z) {
            way = way.yzx;
            lean = lean.yzx;
            face = 2.0;
        } else if reach.y > reach.z {
            way = way.zxy;
            lean = lean.zxy;
            face = 4.0;
        }
        face += f32(way.z < 0.0);
        way.z = abs(way.z);
    }
    let ahead = max(way.z, lens.x);
    let along = cell.x + face * cell.z;
    let corner = vec2f(fract(along), cell.y + floor(along) * cell.z);
    let uv = corner + cell.z * saturate(way.xy * vec2f(0.5, -0.5) * (lens.y / ahead) + 0.5);
    // The depth that a texel's width spans here, and how many of those the surface's plane gains with each texel.
    let unit = 2.0 * lens.x / (lens.y * texels * ahead);
    let slope = lean.xy * vec2f(1.0, -1.0) * (ahead / max(dot(normal, lamp.position - position), 1e-6));
    return in_atlas(vec3f(uv, 1.0 - lens.x / ahead), slope, unit, is_wide);
}

// `mask` is the screen's, which has the shadows of two of the lights.
fn arrival(index: i32, lamp: PackedLight, traits: vec4f, position: vec3f, normal: vec3f, mask: vec4f) -> Arrival {
    let share = arriving(lamp, position);
    var light = lamp.color * share.w;
    @if(LAMP_SHADOWS || LAMP_FUNCTIONS) if share.w > 0.0 {
        @if(LAMP_FUNCTIONS) light *= lamp_function(index, lamp, position, traits.w);
        @if(LAMP_SHADOWS && !SCREEN_MASK) light *= unshadowed(index, lamp, position, normal, false);
        @if(LAMP_SHADOWS && SCREEN_MASK) if traits.z > 0.0 {
            light *= select(mask.g, mask.b, traits.z > 1.0);
        } else {
            light *= unshadowed(index, lamp, position, normal, false);
        }
    }
    return Arrival(share.xyz, light, traits.x);
}

// What `nth_arrival` needs to find the lights of a point.
fn lamps_near(position: vec3f) -> vec4f {
    @if(TILES) return tile_at(position);
    @if(!TILES) return vec4f(0.0);
}

// Past the last, its minimum roughness is negative.
fn nth_arrival(nth: i32, near: vec4f, position: vec3f, normal: vec3f, mask: vec4f) -> Arrival {
    @if(!TILES) let index = nth;
    @if(TILES) let index = i32(near[nth]);
    let traits = traits_of(max(index, 0));
    if index < 0 || traits.x < 0.0 {
        return Arrival(normal, vec3f(0.0), -1.0);
    }
    @if(BUFFERS) if traits.y > 0.0 {
        return Arrival(normal, vec3f(0.0), 0.0);
    }
    return arrival(index, lamp_at(index), traits, position, normal, mask);
}
