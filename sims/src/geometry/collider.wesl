// The colliders, each of which is a box with rounded edges. They are found from up to three voxels away.

import package::binned::{bin_of, binned_texel, direction_of, entries_near, item_in, rotated, unrotated};
import package::geometry::{Contact, geometry_contact, space};

@group(2) @binding(3) var collider_list: texture_2d<f32>;

struct Collider {
    center: vec3f,
    radius: f32,
    turn: vec4f,
    half_size: vec3f,
    item: i32,
}

fn collider_texel(index: i32) -> vec4f {
    return textureLoad(collider_list, binned_texel(index), 0);
}

// The first entry, and the one after the last.
fn colliders_near(position: vec3f) -> vec2i {
    return entries_near(collider_texel(bin_of(position, space.bins_per_metre)), position);
}

fn collider_in(entry: i32) -> Collider {
    let item = item_in(collider_texel(entry >> 2u), entry);
    let place = collider_texel(item);
    return Collider(place.xyz, place.w, collider_texel(item + 1), collider_texel(item + 2).xyz, item);
}

fn collider_velocity(own: Collider, position: vec3f) -> vec3f {
    return collider_texel(own.item + 3).xyz + cross(collider_texel(own.item + 4).xyz, position - own.center);
}

// The way out, and the distance.
fn off_collider(own: Collider, position: vec3f) -> vec4f {
    let local = unrotated(position - own.center, own.turn);
    let past = abs(local) - own.half_size;
    let deepest = max(past.x, max(past.y, past.z));
    let outward = select(max(past, vec3f(0.0)), step(vec3f(deepest), past), deepest <= 0.0);
    let normal = rotated(direction_of(select(outward, -outward, local < vec3f(0.0))), own.turn);
    return vec4f(normal, length(max(past, vec3f(0.0))) + min(deepest, 0.0) - own.radius);
}

// Whether a segment meets a collider. For a box it is exact, however thin that is.
fn meets(own: Collider, start: vec3f, end: vec3f) -> bool {
    let local = unrotated(start - own.center, own.turn);
    let way = unrotated(end - start, own.turn);
    let inverse = 1.0 / select(way, vec3f(1e-9), abs(way) < vec3f(1e-9));
    let reach = (own.half_size + own.radius) * abs(inverse);
    let ins = -local * inverse - reach;
    let outs = -local * inverse + reach;
    let span = vec2f(max(max(ins.x, ins.y), max(ins.z, 0.0)), min(min(outs.x, outs.y), min(outs.z, 1.0)));
    let middle = max(abs(local + way * (0.5 * (span.x + span.y))) - own.half_size, vec3f(0.0));
    return span.x <= span.y && (own.radius == 0.0 || dot(middle, middle) <= own.radius * own.radius);
}

// For a segment of up to three voxels.
fn crosses_collider(start: vec3f, end: vec3f) -> bool {
    let entries = colliders_near(start);
    var is_crossed = false;
    for (var entry = entries.x; entry < entries.y; entry++) {
        is_crossed = meets(collider_in(entry), start, end) || is_crossed;
    }
    return is_crossed;
}

// With the nearest of the triangles and the colliders.
fn world_contact(position: vec3f) -> Contact {
    var contact = geometry_contact(position);
    let entries = colliders_near(position);
    for (var entry = entries.x; entry < entries.y; entry++) {
        let own = collider_in(entry);
        let off = off_collider(own, position);
        if off.w < contact.distance {
            contact = Contact(off.w, off.xyz, collider_velocity(own, position));
        }
    }
    return contact;
}
