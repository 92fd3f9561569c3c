// Lays a run of clouds, which were marched at a small size, over the picture.

import package::lighting::{mottle, smooth_sampler};
import package::view::{cover, distance_of, point_at, view};

// 1 over the pixels along a side of a texel, and 1 over the texels along each side.
@group(1) @binding(0) var<uniform> shrink: vec4f;
@group(1) @binding(1) var far: texture_2d<f32>;
@group(1) @binding(2) var near: texture_2d<f32>;
@group(1) @binding(3) var ends: texture_2d<f32>;
@group(1) @binding(4) var depths: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(far, smooth_sampler, uv, 0.0);
}

// Beside a surface, each texel gives what lies before the pixel's own depth, and counts for little if it saw no such depth.
fn beside_surface(pixel: vec2f, at: vec2f) -> vec4f {
    let own = log2(clamp(distance_of(textureLoad(depths, vec2i(pixel), 0).x), 1e-3, 1e7));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var index = 0; index < 4; index++) {
        let corner = vec2i(index & 1, index >> 1u);
        let texel = clamp(vec2i(floor(at)) + corner, vec2i(0), vec2i(textureDimensions(far)) - 1);
        let seen = textureLoad(ends, texel, 0).xy;
        let shares = abs(1.0 - vec2f(corner) - fract(at));
        let weight = (shares.x * shares.y + 1e-3) / (0.03 + min(abs(own - seen.x), abs(own - seen.y)));
        sum += weight * mix(textureLoad(near, texel, 0), textureLoad(far, texel, 0), saturate((own - seen.x + 0.02) / (seen.y - seen.x + 0.04)));
        total += weight;
    }
    return sum / total;
}

// Two noises from -1 to 1, which are fixed to a point.
fn wisps(point: vec3f) -> vec2f {
    return 2.0 * vec2f(mottle(point.xy + vec2f(0.6, 0.35) * point.z), mottle(point.zy + vec2f(-0.6, 0.35) * point.x)) - 1.0;
}

@fragment
fn lay(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy * shrink.xy;
    let seen = textureSampleLevel(ends, smooth_sampler, at * shrink.zw, 0.0);
    let plain = tap(at * shrink.zw);
    if seen.z > 0.0 {
        return beside_surface(pixel.xy, at - 0.5);
    }
    if plain.a <= 0.0 {
        discard;
    }
    // Noise that is fixed to the cloud, and about a texel fine, frays what the filter would leave blurred.
    let away = exp2(seen.w / plain.a);
    let point = point_at(pixel.xy * view.pixel, away);
    let level = log2(2.6 * length(view.up) * shrink.w * mix(1.0, away, view.perspective));
    let scale = exp2(-floor(level));
    let noise = mix(wisps(point * scale), wisps(point * (0.5 * scale)), fract(level));
    let frayed = tap((at + 0.55 * noise) * shrink.zw);
    return vec4f(frayed.rgb * (1.0 + 0.035 * (noise.x + noise.y) * frayed.a), frayed.a);
}
