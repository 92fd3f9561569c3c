// Puts each piece in its cell, and empties the table of the next step.

import package::cells::{Cells, cell_of};
import package::piece::piece_texel;

@group(0) @binding(0) var<uniform> cells: Cells;
@group(0) @binding(1) var places: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> table: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> next_table: array<vec4u>;

@compute @workgroup_size(128)
fn bin(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var cell = id.x; cell < arrayLength(&next_table); cell += 128u * groups.x) {
        next_table[cell] = vec4u(0u);
    }
    let place = textureLoad(places, piece_texel(id.x), 0);
    let first = 4u * cell_of(place.xyz, cells);
    // Each entry keeps the greater and hands the lesser on, so the four end up the same in any order.
    var key = select(0u, id.x + 1u, place.w > 0.0);
    for (var entry = 0u; entry < 4u && key != 0u; entry++) {
        key = min(key, atomicMax(&table[first + entry], key));
    }
}
