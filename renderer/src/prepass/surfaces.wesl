// What the depth pre-pass leaves: a normal in 11 + 11 bits, roughness in 8 and an ID in 2, and beside them the distance.

import package::view::{point_at, toward_eye, unit, view};

@group(1) @binding(0) var surfaces: texture_2d<f32>;
@group(1) @binding(1) var distances: texture_2d<f32>;

// The bits of an ID.
const STANDARD: u32 = 1u;
const CHARACTER: u32 = 2u;

struct Facet {
    normal: vec3f,
    roughness: f32,
    id: u32,
}

fn pack_facet(facet: Facet) -> vec4f {
    let both = vec2u(folded(facet.normal) * 1023.0 + 1023.5);
    let rest = ((both.x & 7u) << 5u) | ((both.y & 7u) << 2u) | facet.id;
    return vec4f(vec2f(both >> vec2u(3u)), floor(facet.roughness * 255.0 + 0.5), f32(rest)) / 255.0;
}

fn facet_at(pixel: vec2i) -> Facet {
    let bytes = vec4u(textureLoad(surfaces, pixel, 0) * 255.0 + 0.5);
    let both = (bytes.xy << vec2u(3u)) | (vec2u(bytes.w >> 5u, bytes.w >> 2u) & vec2u(7u));
    return Facet(unfolded(vec2f(both) / 1023.0 - 1.0), f32(bytes.z) / 255.0, bytes.w & 3u);
}

// The octahedral map, with up in its middle.
fn folded(direction: vec3f) -> vec2f {
    let on = direction / max(dot(abs(direction), vec3f(1.0)), 1e-20);
    return select(on.xz, (1.0 - abs(on.zx)) * select(vec2f(1.0), vec2f(-1.0), on.xz < vec2f(0.0)), on.y < 0.0);
}

fn unfolded(at: vec2f) -> vec3f {
    let up = 1.0 - abs(at.x) - abs(at.y);
    let level = at - sign(at) * saturate(-up);
    return normalize(vec3f(level.x, up, level.y));
}

// 0 where nothing was drawn.
fn distance_at(pixel: vec2i) -> f32 {
    return textureLoad(distances, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0).x;
}

fn point_of(pixel: vec2i, distance: f32) -> vec3f {
    return point_at((vec2f(pixel) + 0.5) * view.pixel, distance);
}

// The step across a pixel's own surface, from whichever neighbour is nearer in depth.
fn along_surface(pixel: vec2i, distance: f32, step: vec2i) -> vec3f {
    let both = vec2f(distance_at(pixel + step), distance_at(pixel - step));
    let is_inside = vec2<bool>(all(pixel + step < vec2i(view.size)), all(pixel - step >= vec2i(0)));
    let gaps = select(vec2f(1e30), abs(both - distance), is_inside);
    if gaps.x < gaps.y {
        return point_of(pixel + step, both.x) - point_of(pixel, distance);
    }
    return point_of(pixel, distance) - point_of(pixel - step, both.y);
}

// The normal of the triangle itself. A bias that followed the stored one would follow its bumps.
fn plane_at(pixel: vec2i, distance: f32) -> vec3f {
    let normal = cross(unit(along_surface(pixel, distance, vec2i(0, 1))), unit(along_surface(pixel, distance, vec2i(1, 0))));
    return unit(normal + 1e-6 * toward_eye(point_of(pixel, distance)));
}
