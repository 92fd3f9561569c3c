// One cell's part in solving for the pressure.

// `lower` and `upper` are how easily air crosses its faces; `below` and `above` are its neighbours' values.
fn relaxed(at: vec3i, size: vec3i, own: f32, surplus: f32, lower: vec3f, upper: vec3f, below: vec3f, above: vec3f, weight: f32) -> f32 {
    // Past the border lies the value's opposite.
    let is_first = at == vec3i(0);
    let is_last = at == size - 1;
    let ease = dot(lower * (1.0 + vec3f(is_first)) + upper * (1.0 + vec3f(is_last)), vec3f(1.0));
    let drawn = dot(lower, select(below, vec3f(0.0), is_first)) + dot(upper, select(above, vec3f(0.0), is_last));
    return select(0.0, own + weight * ((drawn + surplus) / max(ease, 0.05) - own), ease > 1e-3);
}
