// The after-light stage's own effects.

import package::brdf::PI;
import package::canvas::{ahead_at, color_at, inside, per_pixel};
import package::hdr::{luminance, storable};
import package::ledger::{Lit, lit_at};
import package::lighting::lighting;
import package::marks::mark_at;
import package::surfaces::{facet_at, point_of};
import package::view::{cover, toward_eye};

struct Cheap {
    position: vec3f,
    // 0 past the last.
    inverse_range: f32,
    color: vec3f,
    of_whom: f32,
    in_shadow: f32,
}

struct Retouch {
    ink: vec4f,
    // The width in pixels, the gap, the crease's cosine, and the one ID or 0.
    edges: vec4f,
    // As `Visibility`.
    lift: vec3f,
    outlined: f32,
    lights: array<Cheap, 32>,
}

@group(1) @binding(2) var<uniform> retouch: Retouch;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// `subjects` counts through `Subjects`.
fn share_of(subjects: f32, is_character: bool, value: f32) -> f32 {
    return vec4f(1.0, f32(is_character), f32(!is_character), value)[i32(subjects)];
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
        let crease = saturate(8.0 * (retouch.edges.z - dot(normal, own.normal))) * f32(step.x + 2 * step.y > 0);
        edge = max(saturate(2.0 * gap - 1.0), crease);
    }
    return edge * share_of(retouch.outlined, other.is_character, other.value);
}

fn inked(pixel: vec2i, own: Lit, ahead: f32) -> f32 {
    let far = i32(retouch.edges.x);
    let near = i32(0.7 * per_pixel(retouch.edges.x, pixel) + 0.2);
    var steps = array<vec2i, 4>(vec2i(far, 0), vec2i(0, far), vec2i(near, near), vec2i(-near, near));
    var most = 0.0;
    for (var index = 0; index < 4; index++) {
        if index < 2 || near > 0 {
            most = max(most, max(edge_toward(pixel, own, ahead, steps[index]), edge_toward(pixel, own, ahead, -steps[index])));
        }
    }
    return most * retouch.ink.a;
}

fn cheaply_lit(own: Lit, position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 32; index++) {
        let light = retouch.lights[index];
        if light.inverse_range == 0.0 {
            break;
        }
        let offset = light.position - position;
        let squared = max(dot(offset, offset), 1e-4);
        let reach = squared * light.inverse_range * light.inverse_range;
        let arrives = saturate(1.0 - reach * reach) * saturate(dot(own.normal, offset) * inverseSqrt(squared)) / squared;
        sum += light.color * (arrives * (1.0 - light.in_shadow * own.attenuation) * share_of(light.of_whom, own.is_character, own.value));
    }
    return sum * own.base_color / PI;
}

fn made_visible(own: Lit, light: vec3f, position: vec3f) -> vec3f {
    let sunward = saturate(dot(own.normal, lighting.lights[0].toward));
    let sun = own.base_color * lighting.sun_on_white * (sunward * (1.0 - own.attenuation) * retouch.lift.x);
    let lifted = light + sun + own.indirect * retouch.lift.y;
    // It comes from the eye, so that the form still shows.
    let least = own.base_color * (retouch.lift.z * (0.4 + 0.6 * saturate(dot(own.normal, toward_eye(position)))));
    return lifted + least * saturate(1.0 - luminance(lifted) / (luminance(least) + 1e-9));
}

@fragment
fn finish(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let own = lit_at(pixel);
    let ahead = ahead_at(pixel);
    var color = color_at(pixel);
    var light = color.rgb;
    @if(LIGHTS) if own.id > 0u {
        light += cheaply_lit(own, point_of(pixel, ahead));
    }
    @if(VISIBILITY) if own.is_character {
        light = made_visible(own, light, point_of(pixel, ahead));
    }
    color = vec4f(storable(light), color.a);
    @if(OUTLINE) color = mix(color, vec4f(retouch.ink.rgb, 1.0), inked(pixel, own, ahead));
    return color;
}
