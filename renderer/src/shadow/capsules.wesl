// The soft shadow of one body's capsules, multiplied into the screen's mask.

import package::lighting::lighting;
import package::surfaces::{CHARACTER, distance_at, facet_at, point_of};
import package::view::unit;

struct Body {
    window: vec4f,
    sphere: vec4f,
    // The way that the ambient light comes from, and its angular radius.
    light: vec4f,
    // The strengths of that light's shadow, of the sun's, and of the occlusion from all around.
    strengths: vec3f,
    depth: f32,
    // Two ends each, the first with the radius. That is 0 past the last.
    ends: array<vec4f, 32>,
}

@group(1) @binding(2) var<uniform> body: Body;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let is_high = vec2<bool>(((0x32u >> corner) & 1u) != 0u, ((0x2cu >> corner) & 1u) != 0u);
    return vec4f(select(body.window.xy, body.window.zw, is_high), body.depth, 1.0);
}

// The share of a cone of light that a capsule hides, taken as its sphere nearest to the cone's axis. `start` is from the receiver.
fn hidden(start: vec3f, along: vec3f, radius: f32, toward: vec3f, cone: f32) -> f32 {
    let across = along - toward * dot(along, toward);
    let middle = start + along * saturate(-dot(start, across) / (dot(across, across) + 1e-9));
    let span = max(length(middle), 1e-6);
    let own = atan(radius / span);
    let apart = acos(clamp(dot(middle, toward) / span, -1.0, 1.0));
    // A long capsule covers a band of the cone, and a short one a disc.
    let most = saturate(own * (own + 0.6 * min(length(across) / span, 2.0 * cone)) / (cone * cone));
    return most * (1.0 - smoothstep(0.0, 1.0, (apart - abs(cone - own) * 0.5) / (cone + own - abs(cone - own) * 0.5)));
}

@fragment
fn occlude(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let depth = distance_at(pixel);
    let position = point_of(pixel, depth);
    let fade = saturate(2.5 - 2.5 * distance(position, body.sphere.xyz) / body.sphere.w);
    let facet = facet_at(pixel);
    if fade == 0.0 || depth == 0.0 || (facet.id & CHARACTER) != 0u {
        discard;
    }
    var open = vec3f(1.0);
    for (var index = 0; index < 16; index++) {
        let radius = body.ends[2 * index].w;
        if radius == 0.0 {
            break;
        }
        let start = body.ends[2 * index].xyz - position;
        let along = body.ends[2 * index + 1].xyz - body.ends[2 * index].xyz;
        let nearest = start + along * saturate(-dot(start, along) / (dot(along, along) + 1e-9));
        let squared = dot(nearest, nearest);
        // What lies in a capsule, or faces away from it, is the body's own surface.
        let ahead = saturate(dot(facet.normal, unit(nearest)) * 4.0 + 0.5);
        var shade = vec3f(hidden(start, along, radius, body.light.xyz, body.light.w), 0.0, saturate(dot(facet.normal, unit(nearest)) * radius * radius / squared));
        @if(SUN) shade.y = hidden(start, along, radius, lighting.lights[0].toward, 0.25 * body.light.w);
        open *= 1.0 - shade * ahead;
    }
    let kept = 1.0 - (1.0 - open) * body.strengths * fade;
    return vec4f(kept.y, 1.0, 1.0, kept.x * kept.z);
}
