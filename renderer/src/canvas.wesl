// The picture so far, for a pass that covers it.

import package::lighting::smooth_sampler;
import package::view::{distance_of, view};

@group(1) @binding(3) var depths: texture_2d<f32>;
@group(2) @binding(5) var picture: texture_2d<f32>;

// The sky is taken to lie this far away, which FP16 still holds.
const FARTHEST: f32 = 60000.0;

fn inside(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}

fn color_at(pixel: vec2i) -> vec4f {
    return textureLoad(picture, inside(pixel), 0);
}

fn color_between(uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, uv, 0.0);
}

// The metres along the view to whatever is in front.
fn ahead_at(pixel: vec2i) -> f32 {
    return min(distance_of(textureLoad(depths, inside(pixel), 0).x), FARTHEST);
}

// A uniform that a pass branches on. Mesa 22's software Vulkan driver would otherwise compile the pass anew on every draw.
fn per_pixel(uniform_value: f32, pixel: vec2i) -> f32 {
    return uniform_value + f32(min(pixel.x, 0));
}

// Between 0 and 1. Any 4×4 pixels have each sixteenth once, so a blur of that size leaves no pattern.
fn dither(pixel: vec2i) -> f32 {
    let fine = ((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1);
    let coarse = ((pixel.x ^ pixel.y) & 2) + ((pixel.y >> 1u) & 1);
    return (f32(4 * fine + coarse) + 0.5) / 16.0;
}

// The nth of some points that lie evenly over a disc of radius 1.
fn on_disc(nth: f32, count: f32) -> vec2f {
    // Drivers' cosines agree only near 0.
    let angle = 6.2831853 * (fract(nth * 0.381966) - 0.5);
    return vec2f(cos(angle), sin(angle)) * sqrt((nth + 0.5) / count);
}
