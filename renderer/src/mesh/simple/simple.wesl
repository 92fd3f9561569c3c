// The simple model. All that varies slowly is lit here, at the vertices.

import package::brdf::{PI, grazing};
import package::entries::{Shaded, shaded};
import package::factors::material;
@if(INDEXED) import package::factors::take_material;
import package::lighting::{arriving, clarity, grazed, lighting, rough_ambient};
import package::mist::fogged;
import package::object::object;
import package::pixel::{light_of, texel_of};
import package::shadow::{in_map, in_silhouettes};
import package::varyings::Varyings;
import package::vertex::{Vertex, cofactors_of, light_uv, morphed, rows_of};
@if(INDEXED) import package::vertex::material_of;
import package::view::{distance_of, point_at, view};

// Wet ground mirrors more than still water does, so that puddles read from above too.
const PUDDLE_F0: f32 = 0.08;

fn coordinates(uvs: vec4f, rows: array<vec4f, 2>, offset: vec2f) -> vec2f {
    return vec2f(dot(uvs, rows[0]), dot(uvs, rows[1])) + offset;
}

@vertex
fn place(stored: Vertex) -> Varyings {
    @if(INDEXED) take_material(material_of(stored));
    let in = morphed(stored);
    let rows = rows_of(in);
    let position = vec4f(in.position, 1.0) * rows;
    var normal = vec4f(in.normal.xyz, 0.0) * rows;
    var handedness = 1.0;
    @if(MIRRORED) handedness = -1.0;
    @if(UNEVEN) normal = in.normal.xyz * cofactors_of(rows) * handedness;
    let shrink = inverseSqrt(dot(normal, normal) + 1e-30);
    normal *= shrink;
    let offset = view.gaze.xyz - position * view.gaze.w;
    let squared = dot(offset, offset) + 1e-30;
    let to_eye = offset * inverseSqrt(squared);
    let facing = dot(normal, to_eye);
    let sun = lighting.lights[0];

    var out: Varyings;
    @if(INDEXED) out.material = material_of(in);
    out.clip = view.world_to_clip * vec4f(position, 1.0);
    @if(BLENDED) out.clip.z *= 1.0003;
    @if(MAPPED) out.uvs = coordinates(in.uvs, material.shared_rows, material.shared_offsets.xy).xyxy;
    @if(OCCLUSION_MAP) out.uvs = vec4f(out.uvs.xy, coordinates(in.uvs, material.occlusion_rows, material.shared_offsets.zw));
    @if(LIGHT_MAP) out.uvs = vec4f(out.uvs.xy, light_uv(stored));
    @if(TANGENTS) {
        let tangent = vec4f(in.tangent.xyz, 0.0) * rows;
        var scale = shrink;
        @if(UNEVEN) scale = inverseSqrt(dot(tangent, tangent) + 1e-30);
        out.tangent = vec4f(tangent * (scale * material.normal_scale), in.tangent.w * handedness);
    }

    // A vertex cannot know which side of it a pixel shows, and takes the one toward the eye.
    var outward = normal;
    @if(TWO_SIDED) outward *= select(1.0, -1.0, facing < -0.2);
    var ambient = vec3f(0.0);
    @if(!BAKED) ambient = rough_ambient(outward);
    var outline = vec3f(0.0);
    for (var index = 0; index < 5; index++) {
        if object.lamps[index].inverse_range < 0.0 {
            break;
        }
        let lamp = arriving(object.lamps[index], position);
        ambient += object.lamps[index].color * (lamp.w * saturate(dot(outward, lamp.xyz)) * (1.0 / PI));
        @if(BACKLIT) outline += object.lamps[index].color * (lamp.w * grazed(outward, to_eye, lamp.xyz));
    }

    var clear = 1.0;
    var added = vec3f(0.0);
    @if(HAZE) {
        clear = clarity(sqrt(squared));
        added = lighting.haze.rgb * (1.0 - clear);
    }
    var brightness = clear;
    let edge = 1.0 - abs(facing);
    @if(CLOTH) brightness *= 1.0 + 0.6 * edge * edge;
    var color = material.base_color;
    @if(SHEEN) color += vec4f(material.sheen_color * (0.08 + 0.5 * edge * edge), 0.0);
    out.tint = in.color * color * vec4f(vec3f(brightness), 1.0);
    var highlight = material.highlight * clear;
    // The environment's highlight has no shape here, only a rise toward the outline.
    @if(GLOSSY && !MIRRORS) added += ambient * (mix(material.f0.g, material.rim_gloss, grazing(abs(facing))) * material.specular * in.color.g * clear);
    @if(GLOWS && !EMISSIVE_MAP && !CANCELS) added += material.emissive * (lighting.pre_exposure * clear);
    @if(!GLOSSY) highlight = 0.6 * material.f0.g * material.specular * in.color.g * clear;
    @if(MIRRORS) highlight = clear;
    // Water lies only on what is level, and the mirror image is right only near its own height.
    @if(PUDDLE) let lies = saturate(8.0 * normal.y - 6.5) * saturate(2.0 - 8.0 * abs(position.y - lighting.puddles.z));
    @if(PUDDLE) highlight = mix(PUDDLE_F0, 1.0, grazing(to_eye.y)) * clear * lies * lighting.puddles.w;

    var aim = vec3f(0.0);
    // Short enough that its product with any normal can be saturated.
    @if(GLOSSY || HAIR) aim = (sun.toward + to_eye) * 0.25;
    @if(MIRRORS) aim = position;
    @if(PUDDLE) aim = vec3f(position.xz * lighting.puddles.x + 0.5, 3.5 * lies);
    let shadow = in_map(position, outward * 1.5);
    var riders = vec4f(0.0);
    @if(WET) riders = vec4f(stored.position * object.wet_scale + object.wet_offset, 0.0);
    @if(BACKLIT) {
        riders.w = grazed(outward, to_eye, sun.toward) * material.backlight * clear;
        added += outline * (material.backlight * clear);
        @if(SILHOUETTES) added += sun.color * riders.w;
    }
    @if(SILHOUETTES) riders = in_silhouettes(position);
    @if(GLASS) out.tangent.w *= length(rows[0].xyz);
    @if(GLASS && !TANGENTS) out.tangent.w = length(rows[0].xyz);

    out.normal = vec4f(normal, riders.x);
    out.aim = vec4f(aim, riders.y);
    out.ambient = vec4f(ambient, riders.z);
    out.added = vec4f(added, highlight);
    out.shadow = vec4f(shadow, riders.w);
    return out;
}

@fragment
fn shade(in: Varyings, @builtin(front_facing) is_front: bool) -> Shaded {
    @if(INDEXED) take_material(in.material);
    let texel = texel_of(in);
    var out = vec4f(min(light_of(in, texel, is_front), vec3f(30000.0)), 1.0);
    @if(MASKED) if texel.a < material.cutoff {
        discard;
    }
    @if(BLENDED || GLASS) {
        let height = point_at(in.clip.xy * view.pixel, distance_of(in.clip.z)).y;
        if height < view.heights.x || height > view.heights.y {
            discard;
        }
    }
    @if(MISTY) out = vec4f(fogged(out.rgb, point_at(in.clip.xy * view.pixel, distance_of(in.clip.z))), 1.0);
    @if(BLENDED && !PUDDLE) out *= saturate(texel.a);
    @if(BLENDED && PUDDLE) out *= saturate(in.tint.a);
    return shaded(out, 1.0);
}
