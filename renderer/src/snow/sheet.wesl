// What snow's shaders share.

struct Sheet {
    // The middle of its ground.
    center: vec3f,
    quads: u32,
    size: vec2f,
    cell_size: vec2f,
    color: vec3f,
    translucency: f32,
    slush_color: vec3f,
    sparkle: f32,
    // The cells toward the sun at which a print's wall is looked for, and how far the sun's ray rises on the way.
    sunward: vec2i,
    rise: f32,
    // Repeats of the grain in a metre.
    grain_scale: f32,
    // The step to a blur's tap, and the same negated.
    step: vec4f,
}

@group(1) @binding(0) var<uniform> sheet: Sheet;
// The sun's light, how trodden it is, and its slope along x and z; then the first two blurred.
@group(1) @binding(1) var sharp: texture_2d<f32>;
@group(1) @binding(2) var soft: texture_2d<f32>;

// From the middle of a cell, counted in cells.
fn position_at(cell: vec2f, height: f32) -> vec3f {
    let offset = cell * sheet.cell_size - 0.5 * sheet.size;
    return sheet.center + vec3f(offset.x, height, offset.y);
}
