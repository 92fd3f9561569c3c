// Each cell's slope along x and z, and its foam, which forms where water is pressed together and then fades.

struct Params {
    // Half of each cascade's cells in a metre.
    scales: vec3f,
    // How far water must be pressed together to foam, and the share of foam that a step leaves.
    threshold: f32,
    kept: f32,
}

fn beside(at: vec2i, by: vec2i) -> vec3f {
    let last = output_size().x - 1;
    return swell_load((at & vec2i(0, ~last)) + ((at + by) & vec2i(last))).xyz;
}

fn cell(at: vec2i) -> vec4f {
    let scale = params.scales[at.y / output_size().x];
    let by_x = (beside(at, vec2i(1, 0)) - beside(at, vec2i(-1, 0))) * scale + vec3f(1.0, 0.0, 0.0);
    let by_z = (beside(at, vec2i(0, 1)) - beside(at, vec2i(0, -1))) * scale + vec3f(0.0, 0.0, 1.0);
    let facing = cross(by_z, by_x);
    let slope = -facing.xz / max(facing.y, 0.3);
    let foam = max(surface_load(at).z * params.kept, saturate(8.0 * (1.0 - params.threshold - facing.y)));
    return vec4f(slope, foam, dot(slope, slope));
}
