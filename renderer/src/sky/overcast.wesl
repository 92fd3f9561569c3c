// What the layers leave of the sun, on a square of level ground that repeats.

import package::layers::{Layer, Weather, clouded};
import package::view::cover;

struct Overcast {
    weather: Weather,
    // As seen from the middle of the square.
    layers: array<Layer, 3>,
    // The metres along its side, and along a texel's.
    side: f32,
    texel: f32,
}

@group(1) @binding(0) var<uniform> overcast: Overcast;

// The angle that the sun spans, which blurs a shadow's edge.
const DISC: f32 = 0.009;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From -0.5 to 0.5.
    @location(0) across: vec2f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    return Varyings(vec4f(cover(corner), 0.0, 1.0), cover(corner) * vec2f(0.5, -0.5));
}

fn through(index: u32, ground: vec2f) -> f32 {
    var weather = overcast.weather;
    var layer = overcast.layers[index];
    weather.flow_offset += ground * weather.flow_scale;
    layer.offset += mat2x2f(layer.to_noise.xy, layer.to_noise.zw) * ground;
    let spread = max(DISC, overcast.texel * weather.toward.y / max(layer.height, 1.0));
    return clouded(vec4f(1.0), vec3f(0.0), weather.toward, vec2f(spread, 1e9), layer, weather).a;
}

fn sunlight(across: vec2f) -> f32 {
    var left = through(0u, across * overcast.side);
    @if(TWO) left *= through(1u, across * overcast.side);
    @if(THREE) left *= through(2u, across * overcast.side);
    // As the sun's disc is dimmed.
    return left * left;
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    // Near an edge it fades into what lies beyond the opposite one, so that it repeats with no seam.
    let fade = 0.5 * smoothstep(vec2f(0.4), vec2f(0.5), abs(in.across));
    var left = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let is_beyond = vec2f(vec2u(corner & 1u, corner >> 1u));
        let weights = mix(1.0 - fade, fade, is_beyond);
        if weights.x * weights.y > 0.0 {
            left += weights.x * weights.y * sunlight(in.across - sign(in.across) * is_beyond);
        }
    }
    return vec4f(vec3f(left), 1.0);
}
