import package::wind::wind_at;

struct Params {
    corner: vec2f,
    cell: f32,
}

fn cell(at: vec2i) -> vec4f {
    let place = params.corner + (vec2f(at) + 0.5) * params.cell;
    return vec4f(wind_at(vec3f(place.x, heights_load(at).x, place.y)).xz, 0.0, 0.0);
}
