// Reads a fire's points in any shader, from the grids `fire` and `fire_places`.
//
// A point's state is how far it has come (to 1 it warms, and to 2 it burns), the seconds for which its fire may still
// spread, the way that the fire came from, and its fierceness, which is 0 unless it is burning.

struct FirePoint {
    position: vec3f,
    radius: f32,
    // Each from 0 to 1.
    warmth: f32,
    charred: f32,
    // 0 unless it is burning, 1 in still air, and more downwind.
    fierceness: f32,
    // Toward what lit it.
    source: vec3f,
}

fn fire_cell(index: i32) -> vec2i {
    return vec2i(index & 511, index >> 9u);
}

// A direction as a whole number: 8 bits along each axis.
fn packed_direction(toward: vec3f) -> f32 {
    return dot(floor(toward * inverseSqrt(dot(toward, toward) + 1e-12) * 127.0 + 127.37), vec3f(1.0, 256.0, 65536.0));
}

fn fire_point(index: i32) -> FirePoint {
    let place = fire_places_load(fire_cell(index));
    let state = fire_load(fire_cell(index));
    let bytes = vec3f((vec3u(u32(state.z)) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
    let source = select(vec3f(0.0), bytes / 127.0 - 1.0, state.x >= 1.0);
    return FirePoint(place.xyz, place.w, min(state.x, 1.0), saturate(state.x - 1.0), state.w, source);
}
