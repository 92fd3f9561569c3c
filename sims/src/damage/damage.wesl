// Reads the map of `damage/mod.rs`, which is bound as `damage`.

// The way that it was pushed, as long as the damage, and the seconds since that reached 1. `shares` are of the map's box.
fn damage_at(shares: vec3f) -> vec4f {
    let at = clamp(vec3i(shares * 32.0), vec3i(0), vec3i(31));
    return damage_load(vec2i(at.x + 32 * at.y, at.z));
}
