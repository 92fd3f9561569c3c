// A bake's light in place of the environment's. A shader starts by taking that of its point.

import package::hdr::decode;
import package::lighting::{ambient_light as sky_ambient, environment_light as sky_light, lighting, smooth_sampler};
@if(ROOMS) import package::surfaces::folded;

struct Room {
    // From the world to its own axes.
    rows: mat3x4f,
    half: vec3f,
    // 1 over the metres in which it fades, or 0 past the last room.
    sharpness: f32,
    eye: vec3f,
    left: f32,
    // The way that most of its light comes from.
    lean: vec3f,
    top: f32,
}

struct Bakery {
    rooms: array<Room, 8>,
    lean: vec3f,
    scale: f32,
    texel: vec2f,
}

// The factors of x, y, z and 1; of xy, yz, zx and z²; and of x².
struct Terms {
    linear: mat3x4f,
    square: mat3x4f,
    last: vec4f,
}

struct Probing {
    // From a position to the share of each point.
    shares: mat4x4f,
    terms: array<Terms, 4>,
}

@group(0) @binding(23) var baked_atlas: texture_2d<f32>;
@group(0) @binding(24) var<uniform> bakery: Bakery;
@group(2) @binding(8) var<uniform> probing: Probing;

var<private> here: vec3f;
var<private> blended: Terms;
var<private> mapped: vec3f;
var<private> lean: vec3f;
var<private> is_mapped: bool;

fn texel_at(at: vec2f) -> vec3f {
    return decode(textureSampleLevel(baked_atlas, smooth_sampler, at * bakery.texel, 0.0));
}

// Filtered before they are decoded, a bright texel and a dark one would mix wrongly, and in steps.
fn in_light_map(at: vec2f) -> vec3f {
    @if(!HDR_ALPHA) return texel_at(at);
    @if(HDR_ALPHA) {
        let first = vec2i(at - 0.5);
        let past = fract(at - 0.5);
        let upper = mix(decode(textureLoad(baked_atlas, first, 0)), decode(textureLoad(baked_atlas, first + vec2i(1, 0), 0)), past.x);
        let lower = mix(decode(textureLoad(baked_atlas, first + vec2i(0, 1), 0)), decode(textureLoad(baked_atlas, first + 1, 0)), past.x);
        return mix(upper, lower, past.y);
    }
}

// A room holds in full a little beyond its walls, which need not be flat.
fn share_of(room: Room) -> f32 {
    return saturate(1.25 - 1.25 * room.sharpness * length(max(abs(vec4f(here, 1.0) * room.rows) - room.half, vec3f(0.0))));
}

// `normal` is the one that the light map was baked for. That is of the front alone, so a back takes probes.
fn take_bake(position: vec3f, normal: vec3f, uv: vec2f, is_front: bool) {
    here = position;
    is_mapped = is_front;
    @if(LIGHT_MAP) {
        // A light map has no direction, so bumps and reflections borrow that of the room, or of the sky.
        var left = 1.0;
        lean = vec3f(0.0);
        @if(ROOMS) for (var index = 0; index < 8; index++) {
            if bakery.rooms[index].sharpness == 0.0 {
                break;
            }
            let share = left * share_of(bakery.rooms[index]);
            lean += bakery.rooms[index].lean * share;
            left -= share;
        }
        lean += bakery.lean * left;
        mapped = in_light_map(uv) * (bakery.scale / (1.0 + dot(lean, normal)));
    }
    @if(LIGHT_MAP && PROBED) if is_front {
        return;
    }
    @if(PROBED) {
        var shares = max(vec4f(position, 1.0) * probing.shares, vec4f(0.0));
        shares /= dot(shares, vec4f(1.0));
        blended = Terms();
        for (var index = 0; index < 4; index++) {
            blended.linear += probing.terms[index].linear * shares[index];
            blended.square += probing.terms[index].square * shares[index];
            blended.last += probing.terms[index].last * shares[index];
        }
    }
}

// What a white matt surface sends back.
fn ambient_light(n: vec3f) -> vec3f {
    @if(!PROBED) return mapped * (1.0 + dot(lean, n));
    @if(LIGHT_MAP && PROBED) if is_mapped {
        return mapped * (1.0 + dot(lean, n));
    }
    @if(PROBED) return max(vec4f(n, 1.0) * blended.linear + (n.xyzz * n.yzxz) * blended.square + blended.last.rgb * (n.x * n.x), vec3f(0.0));
}

fn on_level(room: Room, at: vec2f, level: f32) -> vec3f {
    let side = 128.0 * exp2(-min(level, 4.0));
    return select(texel_at(vec2f(room.left + 256.0 - 2.0 * side, room.top) + 0.5 + at * (side - 1.0)), vec3f(1.0), level > 4.5);
}

// The ray is followed to the room's walls, and looked up from the room's eye.
@if(ROOMS)
fn in_room(room: Room, way: vec3f, roughness: f32) -> vec3f {
    let start = clamp(vec4f(here, 1.0) * room.rows, -room.half, room.half);
    let along = vec4f(way, 0.0) * room.rows;
    let reach = (room.half - start * sign(along)) / max(abs(along), vec3f(1e-6));
    let seen = normalize(here + way * (min(reach.x, min(reach.y, reach.z)) + 1e-4) - room.eye);
    let at = folded(mix(seen, way, roughness * roughness)) * 0.5 + 0.5;
    let level = floor(roughness * 5.0);
    return mix(on_level(room, at, level), on_level(room, at, level + 1.0), roughness * 5.0 - level);
}

// Reflections are divided by their own ambient light and multiplied by the pixel's, so one serves bright and dark corners.
fn environment_light(direction: vec3f, roughness: f32) -> vec3f {
    let way = normalize(direction);
    var sum = vec3f(0.0);
    var left = 1.0;
    @if(ROOMS) for (var index = 0; index < 8; index++) {
        if bakery.rooms[index].sharpness == 0.0 {
            break;
        }
        let share = left * share_of(bakery.rooms[index]);
        if share > 0.0 {
            sum += in_room(bakery.rooms[index], way, saturate(roughness)) * share;
            left -= share;
        }
    }
    if left > 0.0 {
        let mean = lighting.harmonics[0].rgb + (lighting.harmonics[7].rgb + lighting.harmonics[8].rgb) / 3.0;
        // Under a black sky there is no pattern to mirror, but still the light.
        sum += (sky_light(way, roughness) + 1e-9) / (max(sky_ambient(way), 0.1 * mean) + 1e-9) * left;
    }
    return sum * ambient_light(way);
}
