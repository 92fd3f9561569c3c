// What a pass after the light can read of each opaque pixel. Light is multiplied by the exposure.

import package::canvas::inside;
import package::marks::{is_laid_bare, mark_at};
import package::surfaces::facet_at;

@group(2) @binding(2) var indirects: texture_2d<f32>;
@group(2) @binding(3) var mirroreds: texture_2d<f32>;
@group(2) @binding(4) var bases: texture_2d<f32>;

// Where no mesh is in sight, all of it is 0.
struct Lit {
    id: u32,
    is_character: bool,
    // What its material supplies.
    value: f32,
    // The share of the sun that reaches it.
    attenuation: f32,
    // What it sends to the eye of the sky's light, or of a bake's.
    indirect: vec3f,
    base_color: vec3f,
    metallic: f32,
    roughness: f32,
    normal: vec3f,
}

fn base_at(pixel: vec2i) -> vec4f {
    let texel = textureLoad(bases, inside(pixel), 0);
    return vec4f(texel.rgb * texel.rgb, texel.a);
}

fn mirrored_at(pixel: vec2i) -> vec4f {
    return textureLoad(mirroreds, inside(pixel), 0);
}

fn lit_at(pixel: vec2i) -> Lit {
    if !is_laid_bare(pixel) {
        return Lit();
    }
    let mark = mark_at(pixel);
    let indirect = textureLoad(indirects, inside(pixel), 0);
    let base = base_at(pixel);
    let facet = facet_at(inside(pixel));
    return Lit(mark.id, mark.is_character, mark.value, indirect.a, indirect.rgb, base.rgb, base.a, facet.roughness, facet.normal);
}
