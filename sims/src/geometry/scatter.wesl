// A workgroup takes one triangle to all the samples of its brick.

import package::nearest::{bits_of, key_of, nearest_to, touched};

struct Drawn {
    // With the brick's tile.
    a: vec4f,
    b: vec4f,
    c: vec4f,
}

// For each sample, its key and its bits.
@group(0) @binding(0) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> triangles: array<Drawn>;

@compute @workgroup_size(8, 8, 2)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    for (var z = thread.z; z < 8u; z += 2u) {
        let within = 2u * (thread.x + 8u * thread.y + 64u * z);
        @if(CLEAR) {
            atomicStore(&cells[1024u * group.x + within], 0u);
            atomicStore(&cells[1024u * group.x + within + 1u], 0u);
        }
        @if(!CLEAR) {
            let own = triangles[group.x];
            let nearest = nearest_to(vec3f(vec3u(thread.xy, z)), own.a.xyz, own.b.xyz, own.c.xyz);
            let key = key_of(nearest);
            if key > 0u {
                atomicMax(&cells[1024u * u32(own.a.w) + within], key);
                atomicOr(&cells[1024u * u32(own.a.w) + within + 1u], bits_of(touched(nearest, -1.0), touched(nearest, 1.0)));
            }
        }
    }
}
