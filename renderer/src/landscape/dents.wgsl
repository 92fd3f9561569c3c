// Open snow's prints in a form that can be filtered: the share of its depth that is gone, how that changes from one cell to the
// next along x and z, and its mean over a wider ring.

fn dent(at: vec2i) -> f32 {
    let own = snow_load(at);
    return 1.0 - own.x / own.y;
}

fn cell(at: vec2i) -> vec4f {
    let sides = vec4f(dent(at + vec2i(1, 0)), dent(at + vec2i(0, 1)), dent(at - vec2i(1, 0)), dent(at - vec2i(0, 1)));
    let corners = vec4f(dent(at + vec2i(2, 2)), dent(at + vec2i(-2, 2)), dent(at - vec2i(2, 2)), dent(at + vec2i(2, -2)));
    let around = dot(corners, vec4f(0.25));
    let slope = 0.4 * (sides.xy - sides.zw) + 0.025 * (corners.x - corners.z + vec2f(1.0, -1.0) * (corners.w - corners.y));
    return vec4f(0.4 * dent(at) + dot(sides, vec4f(0.15)), slope, around);
}
