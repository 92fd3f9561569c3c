// The wave equation in whole numbers, so that every device gives the same bytes. A cell holds its height, its height a
// step ago, and its slopes along x and z, each plus 128. The grid repeats.

struct Params {
    // A cell's size in texture coordinates, and the same negated.
    texel: vec4f,
    kept: f32,
}

@group(1) @binding(0) var ripples: texture_2d<f32>;
@group(1) @binding(1) var repeating: sampler;

fn fetch(uv: vec2f) -> vec2f {
    return textureSampleLevel(ripples, repeating, uv, 0.0).xy;
}

fn cell(at: vec2i) -> vec4f {
    let middle = (vec2f(at) + 0.5) * params.texel.xy;
    let beside = middle.xyxy + params.texel;
    let here = floor(fetch(middle) * 255.0 - 127.5);
    let around = vec4f(fetch(vec2f(beside.x, middle.y)).x, fetch(vec2f(middle.x, beside.y)).x, fetch(vec2f(beside.z, middle.y)).x, fetch(vec2f(middle.x, beside.w)).x);
    let heights = floor(around * 255.0 - 127.5);
    // Rounding toward 0 lets the last ripple die, where rounding to nearest would keep it for ever.
    let height = trunc((dot(heights, vec4f(0.25)) + here.x - here.y) * params.kept);
    return (vec4f(height, here.x, heights.xy - heights.zw) + 128.0) / 255.0;
}
