// Draws each piece as a point on its cell. The depth test keeps the highest slot that is under the last layer's.

import package::cells::{Cells, DEPTH_PER_SLOT, cell_of, cell_texel};
import package::piece::piece_texel;

@group(0) @binding(0) var<uniform> cells: Cells;
@group(0) @binding(1) var places: texture_2d<f32>;
@if(UNDER) @group(0) @binding(2) var above: texture_2d<f32>;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) depth: f32,
}

@vertex
fn place(@builtin(vertex_index) slot: u32) -> Point {
    let own = textureLoad(places, piece_texel(slot), 0);
    let uv = (vec2f(cell_texel(cell_of(own.xyz, cells))) + 0.5) / vec2f(cell_texel(cells.strides.w) + 1);
    return Point(vec4f(select(4.0, 2.0 * uv.x - 1.0, own.w > 0.0), 1.0 - 2.0 * uv.y, 0.5, 1.0), f32(slot + 1u) * DEPTH_PER_SLOT);
}

@fragment
fn rank(in: Point) -> @builtin(frag_depth) f32 {
    @if(UNDER) if in.depth > textureLoad(above, vec2i(in.clip.xy), 0).x - 0.5 * DEPTH_PER_SLOT {
        discard;
    }
    return in.depth;
}
