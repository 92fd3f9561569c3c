// A surface before it is lit. A user's material, skin and decals each change it in turn.

struct Look {
    // In the world.
    position: vec3f,
    to_eye: vec3f,
    // The first set of texture coordinates, and the second.
    uv: vec2f,
    second_uv: vec2f,
    // In seconds.
    time: f32,
    // Linear.
    color: vec3f,
    alpha: f32,
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    // In nits.
    glow: vec3f,
    // The share of indirect light that reaches it.
    occlusion: f32,
    // From 0 to 1, for the after-light stage.
    value: f32,
}

// A vertex in the world, for a user's material to move.
struct Corner {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    time: f32,
}
