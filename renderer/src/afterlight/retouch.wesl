// The after-light stage's own effects.

import package::brdf::PI;
import package::canvas::{FARTHEST, ahead_at, depths, inside, picture};
import package::hdr::{luminance, storable};
import package::ledger::{Lit, lit_at};
import package::marks::mark_at;
import package::sparse::pixel_width;
import package::surfaces::{facet_at, point_of};
import package::view::{cover, distance_of, toward_eye, view};

struct Cheap {
    position: vec3f,
    // Of its range squared; 0 past the last.
    inverse: f32,
    color: vec3f,
    in_shadow: f32,
    of_whom: vec4f,
}

struct Retouch {
    ink: vec4f,
    // The width in pixels, the gap, the crease's cosine, and the one ID or 0.
    edges: vec4f,
    // As `Visibility`.
    lift: vec3f,
    // The least that a crease bends a surface, for each pixel's width.
    bend: f32,
    outlined: vec4f,
    // The way to the sun, and what a white surface that faces it sends back.
    toward_sun: vec4f,
    sun_on_white: vec4f,
    lights: array<Cheap, 32>,
}

@group(1) @binding(2) var<uniform> retouch: Retouch;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// How much a surface is each of `Subjects`.
fn kinds_of(is_character: bool, value: f32) -> vec4f {
    return vec4f(1.0, f32(is_character), f32(!is_character), value);
}

// A line lies on the far side of an edge, and belongs to what is on the near one.
fn edge_toward(pixel: vec2i, own: Lit, ahead: f32, step: vec2i) -> f32 {
    let other = mark_at(pixel + step);
    if other.id == 0u || retouch.edges.w * (f32(other.id) - retouch.edges.w) != 0.0 {
        return 0.0;
    }
    let there = ahead_at(pixel + step);
    var edge = f32(there < ahead);
    if other.id == own.id {
        let normal = facet_at(inside(pixel + step)).normal;
        let apart = point_of(pixel + step, there) - point_of(pixel, ahead);
        let gap = min(abs(dot(apart, own.normal)), ahead - there) / (retouch.edges.y * there);
        let crease = saturate(8.0 * (retouch.edges.z - dot(normal, own.normal))) * f32(step.x + step.y > 0);
        edge = max(saturate(2.0 * gap - 1.0), crease);
    }
    return edge * dot(retouch.outlined, kinds_of(other.is_character, other.value));
}

// Stored depth runs evenly across a plane, so this is 0 unless an edge lies between the two taps. What is nearer counts for more.
fn unevenness(pixel: vec2i, depth: f32, step: vec2i) -> f32 {
    let last = vec2i(view.size) - 1;
    let excess = textureLoad(depths, clamp(pixel + step, vec2i(0), last), 0).x + textureLoad(depths, clamp(pixel - step, vec2i(0), last), 0).x - 2.0 * depth;
    return max(4.0 * excess, -excess);
}

// Most pixels lie on no edge, and the rest need look only across the stronger.
fn inked(pixel: vec2i, own: Lit, depth: f32, ahead: f32) -> f32 {
    let far = i32(retouch.edges.x);
    let straight = vec2f(unevenness(pixel, depth, vec2i(far, 0)), unevenness(pixel, depth, vec2i(0, far)));
    let most = max(straight.x, straight.y);
    if ahead - distance_of(depth + most) <= min(retouch.edges.y * ahead, retouch.bend * retouch.edges.x * pixel_width(ahead)) {
        return 0.0;
    }
    let step = select(vec2i(0, far), vec2i(far, 0), straight.x > straight.y);
    return max(edge_toward(pixel, own, ahead, step), edge_toward(pixel, own, ahead, -step)) * retouch.ink.a;
}

fn cheaply_lit(own: Lit, position: vec3f) -> vec3f {
    let kinds = kinds_of(own.is_character, own.value);
    var sum = vec3f(0.0);
    for (var index = 0; index < 32; index++) {
        let light = retouch.lights[index];
        if light.inverse == 0.0 {
            break;
        }
        let offset = light.position - position;
        let squared = dot(offset, offset) + 1e-4;
        let reach = squared * light.inverse;
        if reach >= 1.0 {
            continue;
        }
        let inverse = inverseSqrt(squared);
        let arrives = (1.0 - reach * reach) * saturate(dot(own.normal, offset) * inverse) * inverse * inverse;
        sum += light.color * (arrives * (1.0 - light.in_shadow * own.attenuation) * dot(light.of_whom, kinds));
    }
    return sum * own.base_color / PI;
}

fn made_visible(own: Lit, light: vec3f, position: vec3f) -> vec3f {
    let sunward = saturate(dot(own.normal, retouch.toward_sun.xyz));
    let sun = own.base_color * retouch.sun_on_white.rgb * (sunward * (1.0 - own.attenuation) * retouch.lift.x);
    let lifted = light + sun + own.indirect * retouch.lift.y;
    // It comes from the eye, so that the form still shows.
    let least = own.base_color * (retouch.lift.z * (0.4 + 0.6 * saturate(dot(own.normal, toward_eye(position)))));
    return lifted + least * saturate(1.0 - luminance(lifted) / (luminance(least) + 1e-9));
}

@fragment
fn finish(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let own = lit_at(pixel);
    let depth = textureLoad(depths, inside(pixel), 0).x;
    let ahead = min(distance_of(depth), FARTHEST);
    var color = textureLoad(picture, pixel, 0);
    var light = color.rgb;
    @if(LIGHTS) if own.id > 0u {
        light += cheaply_lit(own, point_of(pixel, ahead));
    }
    @if(VISIBILITY) if own.is_character {
        light = made_visible(own, light, point_of(pixel, ahead));
    }
    color = vec4f(storable(light), color.a);
    @if(OUTLINE) color = mix(color, vec4f(retouch.ink.rgb, 1.0), inked(pixel, own, depth, ahead));
    return color;
}
