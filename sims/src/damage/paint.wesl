// Adds a step's hits to a map of damage, and runs the clocks of what has broken off.

import package::binned::direction_of;

struct Params {
    corner: vec3f,
    seconds: f32,
    size: vec3f,
    // For each of eight: its place with its radius, and its velocity with its damage.
    @align(16) hits: array<vec4f, 16>,
}

fn cell(at: vec2i) -> vec4f {
    let own = damage_load(at);
    if own.w > 0.0 {
        return vec4f(own.xyz, own.w + params.seconds);
    }
    let position = params.corner + (vec3f(vec3i(at.x & 31, at.x >> 5u, at.y)) + 0.5) / 32.0 * params.size;
    var push = own.xyz;
    var sum = length(push);
    for (var index = 0; index < 8; index++) {
        let place = params.hits[2 * index];
        let blow = params.hits[2 * index + 1];
        let away = (position - place.xyz) / max(place.w, 1e-6);
        let added = blow.w * saturate(2.0 - 2.0 * length(away));
        push += direction_of(direction_of(blow.xyz) + away + vec3f(0.0, 1e-3, 0.0)) * added;
        sum += added;
    }
    return vec4f(direction_of(push) * min(sum, 4.0), params.seconds * f32(sum >= 0.999));
}
