// One level of each cascade's map: the mean of a square of its cells, from at most eight by eight of them.

struct Params {
    side: i32,
}

fn cell(at: vec2i) -> mat3x4f {
    // The filter takes four cells at once.
    let count = clamp(params.side / 2, 1, 4);
    let apart = f32(params.side) / f32(count);
    let texel = 1.0 / vec2f(surface_size());
    var sums = mat3x4f();
    for (var y = 0; y < count; y++) {
        for (var x = 0; x < count; x++) {
            let uv = (vec2f(at * params.side) + (vec2f(vec2i(x, y)) + 0.5) * apart) * texel;
            sums += mat3x4f(surface_sample(uv), surface_sample(uv + vec2f(0.0, 1.0 / 3.0)), surface_sample(uv + vec2f(0.0, 2.0 / 3.0)));
        }
    }
    return sums * (1.0 / f32(count * count));
}
