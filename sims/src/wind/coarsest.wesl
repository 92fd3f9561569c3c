// All the sweeps of the coarsest level in one workgroup's memory, where each would otherwise be a pass.

import package::relax::{balance, relaxed};

@group(0) @binding(0) var<uniform> weights: array<vec4f, 3>;
@group(0) @binding(1) var system: texture_3d<f32>;
@group(0) @binding(2) var change: texture_storage_3d<r32float, write>;

// Two copies, which take turns.
var<workgroup> values: array<f32, 2048>;

fn value_at(copy: i32, at: vec3i, size: vec3i) -> f32 {
    let inside = clamp(at, vec3i(0), size - 1);
    return values[1024 * copy + inside.x + size.x * (inside.y + size.y * inside.z)];
}

@compute @workgroup_size(256)
fn solve(@builtin(local_invocation_index) thread: u32) {
    let size = vec3i(textureDimensions(system));
    var places: array<vec3i, 4>;
    var owns: array<vec4f, 4>;
    var uppers: array<vec3f, 4>;
    for (var part = 0; part < 4; part++) {
        let index = min(256 * part + i32(thread), size.x * size.y * size.z - 1);
        let at = vec3i(index % size.x, index / size.x % size.y, index / (size.x * size.y));
        let next = min(at + 1, size - 1);
        places[part] = at;
        owns[part] = textureLoad(system, at, 0);
        uppers[part] = vec3f(
            textureLoad(system, vec3i(next.x, at.yz), 0).x,
            textureLoad(system, vec3i(at.x, next.y, at.z), 0).y,
            textureLoad(system, vec3i(at.xy, next.z), 0).z,
        );
        values[256 * part + i32(thread)] = 0.0;
    }
    for (var sweep = 0; sweep < 12; sweep++) {
        workgroupBarrier();
        let copy = sweep & 1;
        for (var part = 0; part < 4; part++) {
            let at = places[part];
            let below = vec3f(value_at(copy, at - vec3i(1, 0, 0), size), value_at(copy, at - vec3i(0, 1, 0), size), value_at(copy, at - vec3i(0, 0, 1), size));
            let above = vec3f(value_at(copy, at + vec3i(1, 0, 0), size), value_at(copy, at + vec3i(0, 1, 0), size), value_at(copy, at + vec3i(0, 0, 1), size));
            let weight = weights[sweep >> 2u][sweep & 3];
            let own = value_at(copy, at, size);
            let left = balance(at, size, own, owns[part].w, owns[part].xyz, uppers[part], below, above);
            values[1024 * (1 - copy) + 256 * part + i32(thread)] = relaxed(own, left, weight);
        }
    }
    for (var part = 0; part < 4; part++) {
        if 256 * part + i32(thread) < size.x * size.y * size.z {
            textureStore(change, places[part], vec4f(values[256 * part + i32(thread)]));
        }
    }
}
