// What the passes before shading leave for each pixel of opaque surfaces.

// The sun, two spot lights and ambient occlusion.
@group(0) @binding(20) var screen_mask: texture_2d<f32>;
@group(0) @binding(21) var lamp_diffuse: texture_2d<f32>;
@group(0) @binding(22) var lamp_specular: texture_2d<f32>;

fn mask_under(pixel: vec4f) -> vec4f {
    return textureLoad(screen_mask, vec2i(pixel.xy), 0);
}

// What a white matt surface sends back of the light volumes, and what a white mirror does.
fn diffuse_under(pixel: vec4f) -> vec3f {
    return textureLoad(lamp_diffuse, vec2i(pixel.xy), 0).rgb;
}

fn specular_under(pixel: vec4f) -> vec3f {
    return textureLoad(lamp_specular, vec2i(pixel.xy), 0).rgb;
}
