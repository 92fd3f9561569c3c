// Shrinks the picture again and again, then enlarges it step by step, mixing in each size on the way.

@if(ENLARGE)
struct Params {
    // The share of the result that this size gives.
    share: f32,
}

@if(!ENLARGE)
struct Params {
    // From a texel's middle to its taps, in texels.
    radius: f32,
}

// One glint would otherwise flash across the whole picture.
const BRIGHTEST: f32 = 256.0;

fn ring(uv: vec2f, radius: vec2f) -> vec4f {
    let other = vec2f(radius.x, -radius.y);
    return (source_sample(uv + radius) + source_sample(uv - radius) + source_sample(uv + other) + source_sample(uv - other)) / 4.0;
}

fn cell(at: vec2i) -> vec4f {
    let texel = 1.0 / vec2f(output_size());
    let uv = (vec2f(at) + 0.5) * texel;
    @if(ENLARGE)
    return mix(ring(uv, texel), detail_load(at), params.share);
    @if(!ENLARGE)
    return min(mix(ring(uv, params.radius * texel), source_sample(uv), 0.8 * params.radius - 0.2), vec4f(BRIGHTEST));
}
