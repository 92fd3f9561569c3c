// What both of water's shaders share.

import package::lighting::smooth_sampler;

struct Pool {
    center: vec3f,
    quads: u32,
    size: vec2f,
    cell_size: f32,
    is_round: u32,
    // The share of light lost per metre.
    absorption: vec3f,
    refraction: f32,
    scattered: vec3f,
    caustics: f32,
    // The seconds to go back from the last step.
    lag: f32,
    // What the cloud of stirred silt sends back of white light.
    mud: vec3f,
}

@group(1) @binding(0) var<uniform> pool: Pool;
@group(1) @binding(1) var slopes: texture_2d<f32>;
@group(1) @binding(2) var behind_color: texture_2d<f32>;
@group(1) @binding(4) var mirror: texture_2d<f32>;

const UP: vec3f = vec3f(0.0, 1.0, 0.0);
const F0: f32 = 0.02;

fn on_grid(index: u32) -> vec3f {
    let side = pool.quads + 1u;
    var across = vec2f(f32(index % side), f32(index / side)) / f32(pool.quads) * 2.0 - 1.0;
    if pool.is_round != 0u {
        across *= sqrt(1.0 - 0.5 * across.yx * across.yx);
    }
    let offset = 0.5 * across * pool.size;
    return pool.center + vec3f(offset.x, dot(surface_sample(0.5 + 0.5 * across).xy, vec2f(1.0, -pool.lag)), offset.y);
}

fn across_grid(position: vec3f) -> vec2f {
    return (position.xz - pool.center.xz) / pool.size + 0.5;
}

// The slope along x and z, the curvature, and the share of light that silt stops in a metre.
fn slopes_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(slopes, smooth_sampler, uv, 0.0);
}
