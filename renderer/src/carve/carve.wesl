// The steps of carving, but for the lining.

import package::hdr::{decode, storable};
import package::lighting::{lighting, smooth_sampler};
import package::view::{cover, toward_eye, unit, view};

struct Doorway {
    // From the world to the opening's space, and from that to the other world.
    rows: mat3x4f,
    turn: mat3x4f,
    middle: vec3f,
    perspective: f32,
    half: vec2f,
    // How much of its upper half is round, and of its lower one.
    round: vec2f,
    scale: f32,
    // 1 if the eye is in the room.
    is_through: f32,
}

@group(3) @binding(0) var depths: texture_2d<f32>;
@group(3) @binding(1) var<uniform> doorway: Doorway;
@group(3) @binding(2) var beyond: texture_cube<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

struct Out {
    @location(0) color: vec4f,
    @if(PREPASS) @location(1) distance: vec4f,
    @if(WIDE && !PREPASS) @location(1) second: vec4f,
    @if(WIDE) @location(2) third: vec4f,
    @if(WIDE) @location(3) fourth: vec4f,
    @if(COPIES || CLEARS) @builtin(frag_depth) depth: f32,
}

@if(COPIES)
@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    return Varyings(vec4f(cover(corner), 0.0, 1.0), vec3f(0.0));
}

@if(!COPIES)
@vertex
fn place(@location(0) own: vec3f, @location(5) row_x: vec4f, @location(6) row_y: vec4f, @location(7) row_z: vec4f) -> Varyings {
    let position = vec4f(own, 1.0) * mat3x4f(row_x, row_y, row_z);
    var clip = view.world_to_clip * vec4f(position, 1.0);
    // As in `mesh.wesl`.
    @if(PREPASS) clip.z *= 0.9997;
    return Varyings(clip, position);
}

// From outside, the other world shows only along rays that enter by the opening; from inside, along all but those that leave by it.
@if(DOORWAY)
fn shows(point: vec3f, ray: vec3f) -> bool {
    let crossing = abs(point.xy - ray.xy * (point.z / ray.z)) / doorway.half;
    let round = select(doorway.round.y, doorway.round.x, point.y - ray.y * (point.z / ray.z) > 0.0);
    let corner = vec2f(crossing.x, saturate(1.0 - (1.0 - crossing.y) / max(round, 1e-6)));
    let is_in_opening = crossing.y < 1.0 && dot(corner, corner) < 1.0;
    let is_before = (vec4f(view.eye, 1.0) * doorway.rows).z > 0.0;
    return select(is_before && ray.z < 0.0 && is_in_opening, !(ray.z > 0.0 && is_in_opening), doorway.is_through > 0.5);
}

@fragment
fn carve(in: Varyings) -> Out {
    var out: Out;
    @if(COPIES) out.depth = textureLoad(depths, vec2i(in.clip.xy), 0).x;
    @if(DOORWAY) {
        let point = vec4f(in.position, 1.0) * doorway.rows;
        let ray = unit(vec4f(-toward_eye(in.position), 0.0) * doorway.rows + 1e-9);
        let leaves = doorway.is_through > 0.5;
        @if(BEYOND) let is_kept = shows(point, ray);
        // From inside, what is in the room is gone either way.
        @if(!BEYOND) let is_kept = shows(point, ray) || leaves;
        if !is_kept {
            discard;
        }
        @if(BEYOND && SHADE) {
            let way = vec4f(mix(ray, unit(point - doorway.middle), doorway.perspective), 0.0) * doorway.turn;
            out.color = vec4f(storable(decode(textureSampleLevel(beyond, smooth_sampler, way, 0.0)) * (doorway.scale * lighting.pre_exposure)), 1.0);
        }
        @if(BEYOND && NORMALS) out.color = vec4f(toward_eye(in.position), 1.0);
        @if(BEYOND && PREPASS) out.distance = vec4f(max(dot(in.position - view.eye, view.forward), 1e-12));
    }
    return out;
}
