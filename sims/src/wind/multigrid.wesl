// The three steps of a multigrid cycle. `system` is as `system.wesl` writes it, at some level. With `AGAIN`, the
// cycle improves on what an earlier one found.

import package::relax::{balance, relaxed};

@if(RELAX)
struct Params {
    weight: f32,
    // 0 to start from nothing.
    kept: f32,
}

const X: vec3i = vec3i(1, 0, 0);
const Y: vec3i = vec3i(0, 1, 0);
const Z: vec3i = vec3i(0, 0, 1);

@if(RELAX || (AGAIN && COARSEN))
fn balance_at(at: vec3i, kept: f32) -> vec2f {
    let own = system_load(at);
    let upper = vec3f(system_load(at + X).x, system_load(at + Y).y, system_load(at + Z).z);
    let below = kept * vec3f(change_load(at - X).x, change_load(at - Y).x, change_load(at - Z).x);
    let above = kept * vec3f(change_load(at + X).x, change_load(at + Y).x, change_load(at + Z).x);
    return balance(at, system_size(), kept * change_load(at).x, own.w, own.xyz, upper, below, above);
}

// Eight cells become one.
@if(COARSEN)
fn cell(at: vec3i) -> vec4f {
    var sum = vec4f(0.0);
    for (var child = 0; child < 8; child++) {
        let side = vec3i(child, child >> 1u, child >> 2u) & vec3i(1);
        var own = system_load(2 * at + side);
        @if(AGAIN) own.w = balance_at(2 * at + side, 1.0).x;
        sum += own * vec4f(0.25 * vec3f(1 - side), 0.5);
    }
    // An open way is twice as long at this level, but a narrow gap is as short as it was. Were it counted as longer, each level
    // would double the pressure that a room behind it needs, and the fluid would blow up.
    return vec4f(sum.xyz * (2.0 - sum.xyz), sum.w);
}

// From the coarser level's values, which lean toward a neighbour only as far as the way to it is open.
@if(REFINE)
fn cell(at: vec3i) -> vec4f {
    let parent = at >> vec3u(1u);
    let side = at & vec3i(1);
    let toward = 2 * side - 1;
    let own = change_load(parent).x;
    let open = vec3f(system_load(parent + side * X).x, system_load(parent + side * Y).y, system_load(parent + side * Z).z);
    let next = vec3f(change_load(parent + toward * X).x, change_load(parent + toward * Y).x, change_load(parent + toward * Z).x);
    let is_outside = (at == vec3i(0)) | (at == output_size() - 1);
    var value = own + 0.25 * dot(open, select(next, vec3f(-own), is_outside) - own);
    @if(AGAIN) value += earlier_load(at).x;
    return vec4f(value);
}

@if(RELAX)
fn cell(at: vec3i) -> vec4f {
    return vec4f(relaxed(params.kept * change_load(at).x, balance_at(at, params.kept), params.weight));
}
