// Periodic and random values that every driver computes alike.

// From -1 to 1 and back, once in each unit.
fn swing(turns: vec4f) -> vec4f {
    let zigzag = abs(2.0 * fract(turns) - 1.0);
    return zigzag * zigzag * (6.0 - 4.0 * zigzag) - 1.0;
}

// Its slope.
fn swing_slope(turns: vec4f) -> vec4f {
    let signed = 2.0 * fract(turns) - 1.0;
    return 24.0 * signed * (1.0 - abs(signed));
}

// Four from 0 to 1.
fn chances(a: u32, b: u32) -> vec4f {
    var bits = (a * 0x9e3779b9u + b * 0x85ebca6bu) + vec4u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u, 0xc2b2ae35u);
    bits = (bits ^ (bits >> vec4u(16u))) * 0x7feb352du;
    return vec4f(((bits ^ (bits >> vec4u(15u))) * 0x846ca68bu) >> vec4u(8u)) / 16777216.0;
}

fn chances_at(cell: vec2f, seed: u32) -> vec4f {
    return chances(u32(i32(cell.x)) + 7919u * seed, u32(i32(cell.y)));
}
