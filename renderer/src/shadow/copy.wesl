// Writes depth alone: another map's, moved by whole texels, or with `CLEARS` the farthest.

import package::view::cover;

@group(1) @binding(0) var source: texture_2d<f32>;
// From a target's texel to the source's, and the source's last.
@group(1) @binding(1) var<uniform> shift: vec4f;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 1.0, 1.0);
}

@if(!CLEARS)
@fragment
fn copy(@builtin(position) texel: vec4f) -> @builtin(frag_depth) f32 {
    let at = floor(texel.xy) + shift.xy;
    let inside = clamp(at, vec2f(0.0), shift.zw);
    return select(1.0, textureLoad(source, vec2i(inside), 0).x, all(at == inside));
}
