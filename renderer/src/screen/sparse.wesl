// For passes that visit every so manyth pixel: a texel stands for the pixel at `stride` times its place. Red of a guide is its distance.

import package::lighting::smooth_sampler;
import package::view::view;

fn sampled(texels: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(texels, smooth_sampler, uv, 0.0);
}

fn texel_size(texels: texture_2d<f32>) -> vec2f {
    return 1.0 / vec2f(textureDimensions(texels));
}

fn pixel_width(distance: f32) -> f32 {
    return 2.0 * length(view.up) * view.pixel.y * mix(1.0, distance, view.perspective);
}

// The distance that a surface gains with each pixel to the right and down.
fn rise_at(position: vec3f, normal: vec3f, distance: f32) -> vec2f {
    let facing = max(-dot(normal, mix(view.forward, (position - view.eye) / distance, view.perspective)), 0.03);
    return vec2f(dot(normal, view.right), -dot(normal, view.up)) * view.pixel * (2.0 * mix(1.0, distance, view.perspective) / facing);
}

fn between_texels(guides: texture_2d<f32>, pixel: vec2f, stride: f32) -> vec2f {
    return (floor(pixel) / stride + 0.5) * texel_size(guides);
}

// The same place, unless the texels around it lie on other surfaces. Then it is the one that is nearest in distance.
fn on_own_surface(guides: texture_2d<f32>, uv: vec2f, distance: f32) -> vec2f {
    if abs(sampled(guides, uv).r - distance) < 0.005 * distance {
        return uv;
    }
    let size = texel_size(guides);
    var best = vec3f(uv, 1e30);
    for (var index = 0; index < 4; index++) {
        let other = (floor(uv / size - 0.25) + vec2f(f32(index & 1), f32(index >> 1u)) + 0.5) * size;
        let gap = abs(sampled(guides, other).r - distance);
        best = select(best, vec3f(other, gap), gap < 0.999 * best.z);
    }
    return best.xy;
}
