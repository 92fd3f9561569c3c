// The shader's side of `object.rs`.

import package::lighting::PackedLight;

struct Object {
    // From an unskinned position to the map of wetness.
    wet_scale: vec3f,
    wet_offset: vec3f,
    // Its fill light if it has one, then the lamps that reach it.
    lamps: array<PackedLight, 5>,
}

@group(2) @binding(3) var<uniform> object: Object;
@group(2) @binding(4) var wetness: texture_3d<f32>;
