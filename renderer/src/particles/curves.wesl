// How a particle changes from birth to death, at thirteen even steps.

struct Curves {
    tints: array<vec4f, 13>,
    sizes: array<vec4f, 13>,
}

// The keys on either side of an age from 0 to 1, and the share of the second.
fn curve_keys(age: f32) -> vec3f {
    let first = min(floor(12.0 * age), 11.0);
    return vec3f(first, first + 1.0, 12.0 * age - first);
}
