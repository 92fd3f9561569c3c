// What a surface is, in RGBA8: its object's ID in 15 bits, a bit for characters, its material's value, and how far light scatters in it.

import package::canvas::{ahead_at, inside};
import package::surfaces::distance_at;

@group(2) @binding(1) var marks: texture_2d<f32>;

struct Mark {
    // 0 where there is no mesh.
    id: u32,
    is_character: bool,
    value: f32,
    // In metres.
    subsurface: f32,
}

// As in `material.rs`.
const DEEPEST: f32 = 0.1;

fn pack_marks(bits: u32) -> vec4f {
    return vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn unpack_marks(texel: vec4f) -> Mark {
    let bytes = vec2u(texel.xy * 255.0 + 0.5);
    return Mark(bytes.x | ((bytes.y & 127u) << 8u), bytes.y > 127u, texel.z, texel.w * texel.w * DEEPEST);
}

// Whether the pre-pass's surface is still in sight. Grass, snow and water are drawn over it.
fn is_laid_bare(pixel: vec2i) -> bool {
    let laid = distance_at(pixel);
    return laid > 0.0 && ahead_at(pixel) > 0.998 * min(laid, 50000.0);
}

fn mark_at(pixel: vec2i) -> Mark {
    return unpack_marks(textureLoad(marks, inside(pixel), 0) * f32(is_laid_bare(pixel)));
}
