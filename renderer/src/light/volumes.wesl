// The light pre-pass: each light adds its diffuse and its specular term to the pixels that it can reach. There is no Fresnel.

import package::brdf::{PI, lobe};
import package::hdr::storable;
import package::lamps::{arrival, lamp_at, traits_of};
import package::screen::mask_under;
import package::shading::facing_of;
import package::surfaces::{STANDARD, distance_at, facet_at, point_of};
import package::view::{toward_eye, unit};

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) sphere: vec4f,
    @location(1) @interpolate(flat, either) index: i32,
}

struct Terms {
    @location(0) diffuse: vec4f,
    @location(1) specular: vec4f,
}

// `rest` is the depth of the volume's far side, and the light's index.
@vertex
fn place(@builtin(vertex_index) corner: u32, @location(0) window: vec4f, @location(1) sphere: vec4f, @location(2) rest: vec2f) -> Varyings {
    let is_high = vec2<bool>(((0x32u >> corner) & 1u) != 0u, ((0x2cu >> corner) & 1u) != 0u);
    return Varyings(vec4f(select(window.xy, window.zw, is_high), rest.x, 1.0), sphere, i32(rest.y));
}

@fragment
fn accumulate(in: Varyings) -> Terms {
    let pixel = vec2i(in.pixel.xy);
    let distance = distance_at(pixel);
    let position = point_of(pixel, distance);
    let offset = in.sphere.xyz - position;
    if dot(offset, offset) >= in.sphere.w || distance == 0.0 {
        discard;
    }
    let facet = facet_at(pixel);
    let traits = traits_of(in.index);
    if dot(offset, facet.normal) <= 0.0 || ((facet.id & STANDARD) == 0u && traits.y == 0.0) {
        discard;
    }
    var masked = vec4f(1.0);
    @if(SCREEN_MASK && LAMP_SHADOWS) masked = mask_under(in.pixel);
    let own = arrival(in.index, lamp_at(in.index), traits, position, facet.normal, masked);
    let to_eye = toward_eye(position);
    let lit = saturate(dot(facet.normal, own.toward));
    let spread = lobe(max(facet.roughness, own.min_roughness), facet.normal, unit(own.toward + to_eye), facing_of(facet.normal, to_eye), lit);
    return Terms(vec4f(storable(own.light * (lit / PI)), 0.0), vec4f(storable(own.light * (lit * spread)), 0.0));
}
