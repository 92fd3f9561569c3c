// The transform with compute: a workgroup takes a whole row, from the spectrum, or a whole column, in its own memory.

import package::evolve::{Round, evolved, first_source, times, twiddle};

@group(0) @binding(0) var<uniform> given: Round;
@group(0) @binding(1) var values: texture_2d<f32>;
@group(0) @binding(2) var transformed: texture_storage_2d<rgba32float, write>;

var<workgroup> line: array<vec4f, 512>;

fn place(group: vec3u, index: i32) -> vec2i {
    let first = i32(group.y) * given.cells;
    return select(vec2i(index, first + i32(group.x)), vec2i(i32(group.x), first + index), given.axis == 1);
}

fn joined(index: i32, run: i32, radix: i32) -> vec4f {
    let first = first_source(index, run, radix);
    let by = twiddle(index, run, radix);
    let stride = given.cells / radix;
    var sum = vec4f(0.0);
    for (var source = 7; source >= 0; source--) {
        sum = times(sum, by) + select(vec4f(0.0), line[(first + source * stride) & 511], source < radix);
    }
    return sum;
}

@compute @workgroup_size(256)
fn transform(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // On a short line, several threads do the same work.
    let indices = (i32(thread) + vec2i(0, 256)) & vec2i(given.cells - 1);
    var two: array<vec4f, 2>;
    for (var half = 0; half < 2; half++) {
        two[half] = textureLoad(values, place(group, indices[half]), 0);
        if given.axis == 0 {
            two[half] = evolved(place(group, indices[half]), two[half], given);
        }
    }
    for (var run = 1; run < 512; run *= 8) {
        line[indices.x] = two[0];
        line[indices.y] = two[1];
        workgroupBarrier();
        let done = min(run, given.cells);
        let radix = min(given.cells / done, 8);
        two = array(joined(indices.x, done, radix), joined(indices.y, done, radix));
        workgroupBarrier();
    }
    textureStore(transformed, place(group, indices.x), two[0]);
    textureStore(transformed, place(group, indices.y), two[1]);
}
