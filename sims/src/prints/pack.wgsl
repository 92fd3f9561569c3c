// A cell holds the height of its snow, and the height that it had when fresh.

struct Params {
    // The height of a depth of 1 in `pressed`.
    ceiling: f32,
    // Packed snow gives no further than this share of its fresh height.
    packed: f32,
    // The metres that fall in a step.
    fallen: f32,
    // 1 if all of it is as high as the ceiling when fresh.
    is_level: f32,
    // The cells by which the window has moved.
    shift: vec2i,
}

fn cell(at: vec2i) -> vec4f {
    let was = at + params.shift;
    var here = select(vec2f(params.ceiling), snow_load(was).xy, all(was >= vec2i(0)) && all(was < snow_size()));
    here.y = select(here.y, params.ceiling, params.is_level > 0.5);
    let height = min(min(here.x + params.fallen, here.y), pressed_load(at).x * params.ceiling);
    return vec4f(max(height, here.y * params.packed), here.y, 0.0, 0.0);
}
