// A piece against the others, as the spheres inside them.

import package::binned::direction_of;
import package::cells::{DEPTH_PER_SLOT, cell_of, cell_texel};
import package::piece::{Piece, piece_texel};

@if(ATOMIC) @group(1) @binding(1) var<storage, read> table: array<vec4u>;
@if(!ATOMIC) @group(1) @binding(1) var first_layer: texture_2d<f32>;
@if(!ATOMIC) @group(1) @binding(2) var second_layer: texture_2d<f32>;
@if(!ATOMIC) @group(1) @binding(3) var third_layer: texture_2d<f32>;
@if(!ATOMIC) @group(1) @binding(4) var fourth_layer: texture_2d<f32>;

// Spheres touch when they overlap, and are moved apart only past this share of their radii, so that a heap comes to rest.
const SLOP: f32 = 0.06;

// Sums over the neighbours that touch it.
struct Jostle {
    push: vec3f,
    count: f32,
    shift: vec3f,
    // The sum of the normals of those that are held up and hold this one up.
    bearing: vec3f,
    roll: vec3f,
    // The greatest speed at which one meets it.
    knock: f32,
    // The greatest overlap, as a share of two radii.
    squeeze: f32,
}

@if(ATOMIC)
fn slots_in(cell: u32) -> vec4u {
    return table[cell];
}

@if(!ATOMIC)
fn slots_in(cell: u32) -> vec4u {
    let at = cell_texel(cell);
    var depths = vec4f(textureLoad(first_layer, at, 0).x, 0.0, 0.0, 0.0);
    if depths.x > 0.0 {
        depths = vec4f(depths.x, textureLoad(second_layer, at, 0).x, textureLoad(third_layer, at, 0).x, textureLoad(fourth_layer, at, 0).x);
    }
    return vec4u(depths / DEPTH_PER_SLOT + 0.5);
}

fn met(sum: Jostle, own: Piece, slot: u32, other: u32, place: vec4f) -> Jostle {
    let offset = own.position - place.xyz;
    let apart = own.inner + place.w;
    if other == slot || dot(offset, offset) >= apart * apart {
        return sum;
    }
    let motion = motions_load(piece_texel(other));
    // Two in one place part by their slots.
    let parted = offset + vec3f(1e-4, 0.0, 0.0) * (apart * select(-1.0, 1.0, slot > other));
    let normal = normalize(parted);
    // What is held up does not give way downward. One that it bears then feels the whole of its own fall.
    let rise = -dot(normal, params.gravity) * inverseSqrt(dot(params.gravity, params.gravity) + 1e-9);
    let borne = f32(motion.w > 0.0) * saturate(4.0 * rise - 0.6);
    let share = 0.5 + 0.5 * (borne - f32(own.calm > 0.0) * saturate(-4.0 * rise - 0.6));
    let relative = own.velocity - motion.xyz + params.gravity * (params.seconds * borne);
    let closing = max(-dot(relative, normal), 0.0);
    let sliding = relative - normal * dot(relative, normal);
    let grip = min(1.3 * params.friction * closing * inverseSqrt(dot(sliding, sliding) + 1e-12), 1.0);
    let push = normal * (closing * (1.0 + params.restitution * saturate(closing - 1.0) * 0.5)) - sliding * grip;
    let shift = normal * max(apart * (1.0 - SLOP) - length(offset), 0.0);
    let roll = cross(normal, sliding) * ((1.0 - grip) / apart);
    return Jostle(sum.push + push * share, sum.count + share, sum.shift + shift * share, sum.bearing + normal * borne, sum.roll + roll * share, max(sum.knock, closing * share), max(sum.squeeze, 1.0 - length(offset) / apart));
}

fn place_of(key: u32) -> vec4f {
    return places_load(piece_texel(max(key, 1u) - 1u));
}

fn met_in(before: Jostle, own: Piece, slot: u32, keys: vec4u, first_place: vec4f) -> Jostle {
    var sum = before;
    var left = keys;
    var place = first_place;
    while left.x != 0u {
        sum = met(sum, own, slot, left.x - 1u, place);
        left = vec4u(left.yzw, 0u);
        if left.x != 0u {
            place = place_of(left.x);
        }
    }
    return sum;
}

fn jostle(own: Piece, slot: u32) -> Jostle {
    var sum: Jostle;
    let strides = params.cells.strides;
    let corner = cell_of(own.position, params.cells) - strides.x - strides.y - strides.z;
    for (var row = 0u; row < 9u; row++) {
        let first = corner + (row % 3u) * strides.y + (row / 3u) * strides.z;
        // A row's loads are asked for together, since waiting for each in turn is most of a small set's time.
        let left = slots_in(first & strides.w);
        let middle = slots_in((first + 1u) & strides.w);
        let right = slots_in((first + 2u) & strides.w);
        if (left.x | middle.x | right.x) != 0u {
            let places = mat3x4f(place_of(left.x), place_of(middle.x), place_of(right.x));
            sum = met_in(met_in(met_in(sum, own, slot, left, places[0]), own, slot, middle, places[1]), own, slot, right, places[2]);
        }
    }
    return sum;
}

fn jostled(start: Piece, sum: Jostle) -> Piece {
    var own = start;
    // Each neighbour answered as if it were the only one.
    let share = 1.0 / max(sum.count, 1.0);
    own.velocity += sum.push * share;
    // Answers that are averaged never quite hold a piece up, so one that is slow and well seated is stopped outright.
    let seated = saturate(8.0 * -dot(direction_of(sum.bearing), direction_of(params.gravity)) - 5.6);
    own.velocity = mix(own.velocity, -params.gravity * params.seconds, seated * saturate(2.0 - 2.5 * length(own.velocity)));
    // Its flight will then lift it by half of a step's fall.
    own.position += params.gravity * (0.5 * params.seconds * params.seconds * seated);
    own.position += sum.shift * (0.8 * share);
    own.spin = mix(own.spin, sum.roll * share, 0.3 * min(sum.count, 1.0)) * (1.0 - 0.3 * seated);
    return own;
}
