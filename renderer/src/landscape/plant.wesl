// Sways a plant's vertices in its own space, and sinks it with distance. See `pivots.rs`.

import package::factors::Growth;
import package::view::unit;
import package::waves::swing;

struct Outdoors {
    // The camera's, in every pass.
    eye: vec3f,
    // The time, from 0 to 1 in 64 seconds.
    turns: f32,
    wind: vec2f,
    // Of the map.
    corner: vec2f,
    per_metre: f32,
    // What is smaller than this, for each metre away, is not drawn.
    vanishing: f32,
}

@group(2) @binding(9) var<uniform> outdoors: Outdoors;
@group(2) @binding(10) var breeze: texture_2d<f32>;

// The speed that bends it half way.
const STIFFNESS: f32 = 11.0;

fn origin_of(rows: mat3x4f) -> vec3f {
    return vec3f(rows[0].w, rows[1].w, rows[2].w);
}

fn scale_of(rows: mat3x4f) -> f32 {
    return length(vec3f(rows[0].y, rows[1].y, rows[2].y));
}

// How hard the wind pushes it, in its own axes and about 0 to 1.
fn push_on(rows: mat3x4f, growth: Growth) -> vec3f {
    let origin = origin_of(rows);
    let uv = (origin.xz - outdoors.corner) * outdoors.per_metre;
    let inside = saturate(8.0 * (0.48 - max(abs(uv.x - 0.5), abs(uv.y - 0.5))));
    let wind = mix(outdoors.wind, textureLoad(breeze, vec2i(clamp(uv, vec2f(0.0), vec2f(0.999)) * vec2f(textureDimensions(breeze))), 0).xy, inside);
    let own = dot(origin.xz, vec2f(0.37, 0.61));
    let waves = swing(outdoors.turns * vec4f(7.0, 19.0, 23.0, 0.0) + vec4f(-0.012 * dot(origin.xz, unit(vec3f(outdoors.wind, 0.0)).xy), own, 1.7 * own, 0.0));
    let bent = wind * (length(wind) / (dot(wind, wind) + STIFFNESS * STIFFNESS));
    let swung = bent * (0.65 + 0.25 * waves.x + 0.25 * waves.y) + vec2f(-bent.y, bent.x) * (0.2 * waves.z);
    return (rows[0].xyz * swung.x + rows[2].xyz * swung.y) * (growth.sway / scale_of(rows));
}

// Turns a point about a pivot, the way of a shift.
fn turned(point: vec3f, pivot: vec3f, shift: vec3f) -> vec3f {
    return pivot + unit(point + shift - pivot) * distance(point, pivot);
}

fn leaned(point: vec3f, push: vec3f, weight: f32, growth: Growth) -> vec3f {
    return turned(point, vec3f(0.0), push * (0.08 * weight * (growth.top - growth.bottom)));
}

// The leaf turns about its stalk, then its branch about that's root, then all of it about its foot.
fn swayed(position: vec3f, packed: vec2f, rows: mat3x4f, growth: Growth) -> vec3f {
    let push = push_on(rows, growth);
    let bits = vec2u(packed + 0.25);
    let weight = f32(bits.y >> 15u) / 255.0;
    let strength = length(push) * saturate(40.0 * weight);
    let own = dot(origin_of(rows).xz, vec2f(0.37, 0.61));

    let from_stalk = (vec3f((vec3u(bits.y) >> vec3u(0u, 5u, 10u)) & vec3u(31u)) - 15.0) * (growth.leaf / 15.0);
    let flutter = swing(outdoors.turns * vec4f(97.0, 71.0, 113.0, 0.0) + own + dot(position - from_stalk, vec3f(0.5, 0.8, 0.6)) / (growth.leaf + 0.1 * growth.radius));
    var point = position + cross(flutter.xyz, from_stalk) * (0.2 * strength);
    if bits.x > 0u {
        let across = (vec3f((vec3u(bits.x) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) - 1.0) / 254.0;
        let pivot = mix(vec3f(-growth.radius, growth.bottom, -growth.radius), vec3f(growth.radius, growth.top, growth.radius), across);
        let waves = swing(outdoors.turns * vec4f(37.0, 47.0, 0.0, 0.0) + own + dot(across, vec3f(31.0, 17.0, 43.0)));
        let arm = min(distance(point, pivot), growth.radius);
        point = turned(point, pivot, (unit(push) * (0.6 + 0.5 * waves.x) + vec3f(0.0, 0.7 * waves.y, 0.0)) * (0.16 * strength * arm * saturate(2.0 * arm / growth.radius)));
    }
    return leaned(point, push, weight, growth);
}

// It is gone just before it would no longer be drawn.
fn sunk(point: vec3f, rows: mat3x4f, growth: Growth) -> vec3f {
    let height = growth.top - growth.bottom;
    let away = distance(vec4f(0.0, growth.bottom + 0.5 * height, 0.0, 1.0) * rows, outdoors.eye);
    let share = smoothstep(0.75, 0.99, away * max(growth.nearness, outdoors.vanishing / (0.7 * max(height, 2.0 * growth.radius) * scale_of(rows))));
    return vec3f(point.xz * (1.0 - share * share), max(point.y - share * height, min(point.y, growth.bottom))).xzy;
}
