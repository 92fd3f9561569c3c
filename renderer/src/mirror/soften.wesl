// Hides the mirror image's small size, turns it the right way round, and stores it as an HDR texture.

import package::hdr::encode;

struct Params {
    // Half a texel's size, and the same negated.
    half_texel: vec4f,
}

fn cell(at: vec2i) -> vec4f {
    let uvs = (vec2f(at) * vec2f(-2.0, 2.0) + vec2f(-1.0, 1.0)).xyxy * params.half_texel.xyxy + params.half_texel + vec4f(1.0, 0.0, 1.0, 0.0);
    let sum = source_sample(uvs.xy) + source_sample(uvs.zy) + source_sample(uvs.xw) + source_sample(uvs.zw);
    return encode(sum.rgb * 0.25);
}
