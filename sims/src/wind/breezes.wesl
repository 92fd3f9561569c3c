import package::wind::{pressure_at, wind_at};

fn cell(at: vec2i) -> vec4f {
    let position = points_load(at).xyz;
    return vec4f(wind_at(position), pressure_at(position));
}
