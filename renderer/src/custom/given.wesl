// What a scene gives a user's shader, or a material that has a cube map of its own.

struct Given {
    params: array<vec4f, 16>,
    time: f32,
    // Brings that cube's mean to its intensity.
    cube_scale: f32,
    displacement: f32,
}

@if(STAGE) @group(1) @binding(2) var<uniform> given: Given;
@if(!STAGE) @group(1) @binding(17) var<uniform> given: Given;
@group(1) @binding(18) var own_cube: texture_cube<f32>;
