// A cell holds the height of its snow, and the height that it had when fresh.

struct Params {
    // The height of a depth of 1 in `pressed`.
    ceiling: f32,
    // Packed snow gives no further than this share of its fresh height.
    packed: f32,
    // The metres that fall in a step.
    fallen: f32,
}

fn cell(at: vec2i) -> vec4f {
    let here = snow_load(at);
    let height = min(min(here.x + params.fallen, here.y), pressed_load(at).x * params.ceiling);
    return vec4f(max(height, here.y * params.packed), here.y, 0.0, 0.0);
}
