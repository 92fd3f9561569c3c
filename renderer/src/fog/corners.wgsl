// Keeps each cell with its three neighbours, so that a vertex filters the map with one fetch.
fn cell(at: vec2i) -> vec4f {
    return vec4f(density_load(at).x, density_load(at + vec2i(1, 0)).x, density_load(at + vec2i(0, 1)).x, density_load(at + vec2i(1, 1)).x);
}
