// Motion vectors in RGBA8: the way to where a point was in the last picture, with high bytes in red and green and low ones in blue and
// alpha. Zero in red and green means that it has no motion of its own. Simple foliage then keeps its coordinates in the other two.

import package::view::view;

struct LastPicture {
    // Shifted by this one's jitter.
    world_to_clip: mat4x4f,
    // In x, the seconds since.
    age: vec4f,
}

@group(0) @binding(25) var<uniform> last_picture: LastPicture;
@group(2) @binding(0) var motions: texture_2d<f32>;

const STEPS: f32 = 60000.0;

fn motion_since(last_clip: vec4f, pixel: vec2f) -> vec2f {
    let uv = last_clip.xy / max(last_clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5;
    return clamp(uv - pixel * view.pixel, vec2f(-0.5), vec2f(0.5));
}

fn pack_motion(motion: vec2f) -> vec4f {
    let code = vec2u(motion * STEPS + 32768.5);
    return vec4f(vec4u(code >> vec2u(8u), code & vec2u(255u))) / 255.0;
}

fn pack_leaf(uv: vec2f) -> vec4f {
    return vec4f(0.0, 0.0, min(floor(fract(uv) * 255.0), vec2f(254.0)) + 1.0) / 255.0;
}

fn motion_bytes(pixel: vec2i) -> vec4f {
    return floor(textureLoad(motions, pixel, 0) * 255.0 + 0.5);
}

fn has_motion(bytes: vec4f) -> bool {
    return bytes.r > 0.0;
}

fn unpack_motion(bytes: vec4f) -> vec2f {
    return (bytes.rg * 256.0 + bytes.ba - 32768.0) / STEPS;
}

fn is_leaf(bytes: vec4f) -> bool {
    return bytes.r == 0.0 && bytes.b > 0.0;
}

fn unpack_leaf(bytes: vec4f) -> vec2f {
    return (bytes.ba - 0.5) / 255.0;
}
