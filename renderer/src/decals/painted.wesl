// What decals have left for a pixel, each multiplied by its cover.

@group(0) @binding(28) var decal_colors: texture_2d<f32>;
// Slopes in the world, and how much of the surface's own they replace.
@group(0) @binding(29) var decal_bumps: texture_2d<f32>;
// Roughness and metalness.
@group(0) @binding(30) var decal_finishes: texture_2d<f32>;

fn painted_color(pixel: vec4f, own: vec3f) -> vec3f {
    let paint = textureLoad(decal_colors, vec2i(pixel.xy), 0);
    return own * (1.0 - paint.a) + paint.rgb;
}

// Not of unit length.
fn painted_normal(pixel: vec4f, own: vec3f, smooth_normal: vec3f) -> vec3f {
    let paint = textureLoad(decal_bumps, vec2i(pixel.xy), 0);
    return mix(own, smooth_normal, paint.a) + paint.xyz;
}

fn painted_finish(pixel: vec4f, own: vec2f) -> vec2f {
    let paint = textureLoad(decal_finishes, vec2i(pixel.xy), 0);
    return own * (1.0 - paint.a) + paint.xy;
}
