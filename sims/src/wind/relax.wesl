// One cell's part in solving for the pressure.

// What it still has too much of, and how much of that a unit of pressure drives out. `lower` and `upper` are how easily
// air crosses its faces; `below` and `above` are its neighbours' values.
fn balance(at: vec3i, size: vec3i, own: f32, surplus: f32, lower: vec3f, upper: vec3f, below: vec3f, above: vec3f) -> vec2f {
    // Past the border lies the value's opposite. The last faces are not kept, and to take them for open never overcorrects.
    let is_first = at == vec3i(0);
    let is_last = at == size - 1;
    let ease = max(dot(lower * (1.0 + vec3f(is_first)) + select(upper, vec3f(2.0), is_last), vec3f(1.0)), 0.05);
    let drawn = dot(lower, select(below, vec3f(0.0), is_first)) + dot(upper, select(above, vec3f(0.0), is_last));
    return vec2f(drawn + surplus - ease * own, ease);
}

// A cell that is shut in has no pressure.
fn relaxed(own: f32, balance: vec2f, weight: f32) -> f32 {
    return select(0.0, own + weight * balance.x / balance.y, balance.y > 0.05);
}
