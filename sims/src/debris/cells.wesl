// The hashed grid that pieces find each other through. A cell keeps the four highest slots in it, each plus 1.

struct Cells {
    // What a step along each axis adds to a cell's number, and the number of cells less 1.
    strides: vec4u,
    per_metre: f32,
    capacity: u32,
}

fn cell_of(position: vec3f, cells: Cells) -> u32 {
    let at = bitcast<vec3u>(vec3i(floor(position * cells.per_metre))) * cells.strides.xyz;
    return (at.x + at.y + at.z) & cells.strides.w;
}

fn cell_texel(cell: u32) -> vec2i {
    return vec2i(vec2u(cell & 2047u, cell >> 11u));
}

// Without compute a slot is kept as a depth, in these units.
const DEPTH_PER_SLOT: f32 = 1.0 / 4194304.0;
