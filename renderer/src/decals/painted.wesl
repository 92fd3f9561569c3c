// What decals have left for a pixel, each multiplied by its cover.

import package::lighting::smooth_sampler;
import package::view::view;

@group(0) @binding(28) var decal_colors: texture_2d<f32>;
// Slopes in the world, and how much of the surface's own they replace.
@group(0) @binding(29) var decal_bumps: texture_2d<f32>;
// Roughness and metalness.
@group(0) @binding(30) var decal_finishes: texture_2d<f32>;

// With no decal in sight, each picture is one empty texel.
fn paint_at(picture: texture_2d<f32>, pixel: vec4f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, pixel.xy * view.pixel, 0.0);
}

fn painted_color(pixel: vec4f, own: vec3f) -> vec3f {
    let paint = paint_at(decal_colors, pixel);
    return own * (1.0 - paint.a) + paint.rgb;
}

// Not of unit length.
fn painted_normal(pixel: vec4f, own: vec3f, smooth_normal: vec3f) -> vec3f {
    let paint = paint_at(decal_bumps, pixel);
    return mix(own, smooth_normal, paint.a) + paint.xyz;
}

fn painted_finish(pixel: vec4f, own: vec2f) -> vec2f {
    let paint = paint_at(decal_finishes, pixel);
    return own * (1.0 - paint.a) + paint.xy;
}
