// A cloud as an upright picture that faces the eye. A user's holds colour. With `BAKED`, it holds how much light gets through
// from its right, its left and above.

import package::hdr::storable;
import package::lighting::{environment_light, lighting, rough_ambient, smooth_sampler};
import package::view::{distance_of, toward_eye, unit, view};

struct Billboard {
    middle: vec3f,
    opacity: f32,
    color: vec3f,
    // Half of its width and of its height.
    half: vec2f,
}

@group(1) @binding(0) var<uniform> billboard: Billboard;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var depths: texture_2d<f32>;

// As in `march.wesl`.
const VISIBILITY: f32 = 22000.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    // The way to the sun, along its sides and toward the eye.
    @location(2) toward: vec3f,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32((0x16u >> index) & 1u), f32((0x34u >> index) & 1u));
    let out = toward_eye(billboard.middle);
    let right = unit(vec3f(out.z, 0.0, -out.x) + 1e-4 * unit(view.right));
    let axes = mat3x3f(right, cross(out, right), out);
    let position = billboard.middle + axes * vec3f((uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0)) * billboard.half, 0.0);
    return Varyings(view.world_to_clip * vec4f(position, 1.0), position, uv, lighting.lights[0].toward * axes);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let texel = textureSample(picture, smooth_sampler, in.uv);
    let own = texel.rgb / max(texel.a, 1e-3);
    let rim = saturate(-in.toward.z) * saturate(-in.toward.z) * (0.12 + 2.2 * (1.0 - texel.a));
    let front = saturate(in.toward.z) * saturate(in.toward.z);
    @if(BAKED) let sides = saturate(vec3f(in.toward.x, -in.toward.x, in.toward.y));
    @if(BAKED) let sunlit = dot(sides * sides, own) + front * (0.5 + 0.2 * (own.x + own.y + own.z)) + rim;
    @if(BAKED) var light = lighting.sun_on_white * sunlit + mix(0.6 * rough_ambient(vec3f(0.0)), rough_ambient(vec3f(0.0, 1.0, 0.0)), own.z);
    @if(!BAKED) var light = own * (lighting.sun_on_white * (0.55 + 0.3 * in.toward.z + rim) + rough_ambient(vec3f(0.0, 0.5, 0.0)));
    let ray = -toward_eye(in.position);
    let away = distance(in.position, view.eye);
    light = mix(environment_light(vec3f(ray.x, max(ray.y, 0.02), ray.z), 0.2), light * billboard.color, exp(-away / VISIBILITY));
    // It fades into surfaces, and near the eye, where it would show that it is flat.
    let clearance = distance_of(textureLoad(depths, vec2i(in.clip.xy), 0).x) - dot(in.position - view.eye, view.forward);
    let faded = saturate(2.0 * clearance / billboard.half.x) * saturate(away / billboard.half.x - 0.5);
    return vec4f(storable(light), 1.0) * (texel.a * billboard.opacity * faded);
}
