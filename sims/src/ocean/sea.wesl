// What all the shaders that sample the ocean know of it.

struct Hero {
    // Its middle now, and a step ago.
    places: vec4f,
    way: vec2f,
    // 1 over its size.
    shares: vec2f,
    // Now, and a step ago.
    scales: vec4f,
}

struct Sea {
    // Each cascade's repeats in a metre.
    repeats: vec3f,
    level: f32,
    cells: i32,
    // No wave is higher.
    reach: f32,
    wave_height: f32,
    // Of the strongest waves: how many lie in a metre, how many have come in, and how many come in a step.
    crests: f32,
    turns: f32,
    turns_a_step: f32,
    // The least corner of each shore's chart, and 1 over its side.
    charts: array<vec4f, 8>,
    heroes: array<Hero, 4>,
}

@group(2) @binding(0) var<uniform> sea: Sea;
