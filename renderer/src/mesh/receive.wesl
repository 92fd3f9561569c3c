// Draws what takes the shadow mask: its depth, and its normal.

import package::factors::material;
import package::maps;
import package::vertex::{Vertex, morphed, rows_of};
import package::view::{unit, view};

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @if(MASKED) @location(1) uvs: vec4f,
    @if(MASKED) @location(2) alpha: f32,
}

@vertex
fn place(stored: Vertex) -> Varyings {
    let in = morphed(stored);
    let rows = rows_of(in);
    var out: Varyings;
    out.clip = view.world_to_clip * vec4f(vec4f(in.position, 1.0) * rows, 1.0);
    out.normal = vec4f(in.normal.xyz, 0.0) * rows;
    @if(MASKED) {
        out.uvs = in.uvs;
        out.alpha = in.color.a * material.base_color.a;
    }
    return out;
}

@fragment
fn receive(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    @if(MASKED) if maps::base_color(in.uvs).a * in.alpha < material.cutoff {
        discard;
    }
    var half = 0.5;
    @if(TWO_SIDED) half = select(-0.5, 0.5, is_front);
    return vec4f(unit(in.normal) * half + 0.5, 1.0);
}
