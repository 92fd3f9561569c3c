// Shades simple foliage from what the pre-pass has left of it: a normal, texture coordinates, a material and a brightness.

import package::canvas::inside;
import package::entries::{Shaded, noted_base, noted_indirect, noted_mirrored, shaded};
import package::hdr::storable;
import package::lighting::{clarity, lighting, repeating};
import package::motion::{is_leaf, motion_bytes, unpack_leaf};
import package::screen::{diffuse_under, mask_under};
import package::shading::{Surface, direct_light, indirect_light};
@if(LAMP_LOOP) import package::shading::lamplight;
import package::shadow::sunlit;
import package::surfaces::{distance_at, facet_at, point_of};
import package::view::{cover, toward_eye, view};

struct Leaf {
    color: vec3f,
    translucency: f32,
    // Roughness, the strength of its highlight, and whether it has a map.
    finish: vec4f,
}

@group(1) @binding(2) var<uniform> leaves: array<Leaf, 4>;
@group(3) @binding(0) var map_0: texture_2d<f32>;
@group(3) @binding(1) var map_1: texture_2d<f32>;
@group(3) @binding(2) var map_2: texture_2d<f32>;
@group(3) @binding(3) var map_3: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// How far the coordinates run to the next pixel. A neighbour may be another leaf, so the lesser of two counts.
fn run_along(pixel: vec2i, uv: vec2f, step: vec2i) -> f32 {
    var least = 0.0625;
    for (var side = -1; side <= 1; side += 2) {
        let other = motion_bytes(inside(pixel + side * step));
        least = select(least, min(least, distance(unpack_leaf(other), uv)), is_leaf(other));
    }
    return least;
}

fn texel_of(slot: u32, uv: vec2f, run: f32) -> vec3f {
    let steps = mat2x2f(run, 0.0, 0.0, run);
    if slot == 0u {
        return textureSampleGrad(map_0, repeating, uv, steps[0], steps[1]).rgb;
    } else if slot == 1u {
        return textureSampleGrad(map_1, repeating, uv, steps[0], steps[1]).rgb;
    } else if slot == 2u {
        return textureSampleGrad(map_2, repeating, uv, steps[0], steps[1]).rgb;
    }
    return textureSampleGrad(map_3, repeating, uv, steps[0], steps[1]).rgb;
}

@fragment
fn shade(@builtin(position) at: vec4f) -> Shaded {
    let pixel = vec2i(at.xy);
    let bytes = motion_bytes(pixel);
    if !is_leaf(bytes) {
        discard;
    }
    let facet = facet_at(pixel);
    let code = u32(facet.roughness * 255.0 + 0.5);
    let leaf = leaves[code >> 6u];
    let uv = unpack_leaf(bytes);
    let run = max(max(run_along(pixel, uv, vec2i(1, 0)), run_along(pixel, uv, vec2i(0, 1))), 1.0 / 255.0);
    let root = f32(code & 63u) / 63.0;
    let color = saturate(leaf.color * mix(vec3f(1.0), texel_of(code >> 6u, uv, run), leaf.finish.z) * (root * root));

    var surface: Surface;
    surface.position = point_of(pixel, distance_at(pixel));
    surface.normal = facet.normal;
    surface.to_eye = toward_eye(surface.position);
    surface.passed = color * leaf.translucency;
    surface.diffuse = color - surface.passed;
    surface.gloss = vec2f(0.04, 1.0) * leaf.finish.y;
    surface.f0 = surface.gloss.xxx;
    surface.f90 = surface.gloss.y;
    surface.roughness = leaf.finish.x;

    var masked = vec4f(1.0);
    @if(SCREEN_MASK) masked = mask_under(at);
    let share = sunlit(surface.position, lighting.lights[0].toward) * masked.r;
    var light = indirect_light(surface, masked.a) + direct_light(surface, share);
    @if(BUFFERS) light += surface.diffuse * diffuse_under(at);
    @if(LAMP_LOOP) light += lamplight(surface, facet.normal, masked, 0.0);
    noted_base = vec4f(color, 0.0);
    noted_indirect.a = share;
    // The pre-pass has no roughness for it, so it takes no reflections from the screen.
    noted_mirrored.a = 0.0;
    var clear = 1.0;
    @if(HAZE) clear = clarity(distance(surface.position, view.eye));
    return shaded(vec4f(mix(lighting.haze.rgb, storable(light), clear), 1.0), clear);
}
