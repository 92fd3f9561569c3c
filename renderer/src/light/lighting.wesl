// The lights of a frame. All of it is already multiplied by the pre-exposure.

import package::brdf::PI;
import package::hdr::decode;

struct PackedLight {
    position: vec3f,
    // 0 for a directional light, and negative past the last light.
    inverse_range: f32,
    toward: vec3f,
    cone_scale: f32,
    color: vec3f,
    cone_offset: f32,
}

struct Lighting {
    world_to_shadow: mat4x4f,
    // The factors of 1, x, y, z, xy, yz, zx, z² and x².
    harmonics: array<vec4f, 9>,
    // A texel's side in the map, and the same negated.
    shadow_texel: vec4f,
    // The map's side in texels, depth per unit of the map on a 45° slope, and the metres that a point is lifted by.
    shadow_size: f32,
    shadow_slope: f32,
    shadow_offset: f32,
    pre_exposure: f32,
    environment_scale: f32,
    environment_turn: f32,
    // What the tone map adds to the metered exposure.
    exposure_stops: f32,
    // As `environment_scale`, for the sky that is seen.
    dome_scale: f32,
    // What a white matt surface that faces the sun sends back of it.
    sun_on_white: vec3f,
    // The first four harmonics, as a row for each of red, green and blue.
    rough_harmonics: mat3x4f,
    // Its light, and the share that it scatters per metre, in stops.
    haze: vec4f,
    // From the world to the silhouettes' coordinates, and to each one's level.
    silhouette_rows: mat4x4f,
    // From a level to the strength of the shadow: a scale and an offset.
    silhouette_fade: vec2f,
    // The size of a texel of the shadow mask.
    mask_texel: vec2f,
    // 1 over the length of the ripples' grid, the shift of a slope of 1, their level, and whether there is a mirror image.
    puddles: vec4f,
    // The first is the sun. Simple meshes have lamps of their own, and need the room for bones.
    @if(!SIMPLE && !FEW_LIGHTS) lights: array<PackedLight, 35>,
    @if(!SIMPLE && FEW_LIGHTS) lights: array<PackedLight, 17>,
    @if(SIMPLE) lights: array<PackedLight, 1>,
}

@if(!FEW_LIGHTS) const LISTED_LIGHTS: u32 = 35u;
@if(FEW_LIGHTS) const LISTED_LIGHTS: u32 = 17u;

@group(0) @binding(1) var<uniform> lighting: Lighting;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(0) @binding(3) var environment: texture_cube<f32>;
@group(0) @binding(4) var reflectance_table: texture_2d<f32>;
@group(0) @binding(12) var repeating: sampler;
// See `grain.rs`.
@group(0) @binding(13) var grain: texture_2d<f32>;
@group(0) @binding(14) var metered: texture_2d<f32>;

// What multiplies light that an artist has given in nits. With `CANCELS`, it then leaves the exposure as it was given.
fn authored() -> f32 {
    @if(!CANCELS) return lighting.pre_exposure;
    @if(CANCELS) return exp2(-textureLoad(metered, vec2i(0), 0).x - lighting.exposure_stops);
}

// The environment's levels are blurred for roughness 0 to 1 in equal steps.
const ROUGHEST_LEVEL: f32 = 5.0;

fn environment_light(direction: vec3f, roughness: f32) -> vec3f {
    let texel = textureSampleLevel(environment, smooth_sampler, direction, roughness * ROUGHEST_LEVEL);
    return decode(texel) * lighting.environment_scale;
}

// What a white matt surface sends back of the environment.
fn ambient_light(n: vec3f) -> vec3f {
    let squares = n.xyzz * n.yzxz;
    let linear = lighting.harmonics[0] + lighting.harmonics[1] * n.x + lighting.harmonics[2] * n.y + lighting.harmonics[3] * n.z;
    let mixed = linear + lighting.harmonics[4] * squares.x + lighting.harmonics[5] * squares.y + lighting.harmonics[6] * squares.z;
    return max((mixed + lighting.harmonics[7] * squares.w + lighting.harmonics[8] * (n.x * n.x)).rgb, vec3f(0.0));
}

// The same from the first four harmonics.
fn rough_ambient(normal: vec3f) -> vec3f {
    return max(vec4f(normal, 1.0) * lighting.rough_harmonics, vec3f(0.0));
}

// The share of light that crosses so many metres of haze.
fn clarity(distance: f32) -> f32 {
    return exp2(-distance * lighting.haze.w);
}

// Where there is a table, that has all but the directional lights.
fn is_past_list(inverse_range: f32) -> bool {
    @if(TABLED) return inverse_range != 0.0;
    @if(!TABLED) return inverse_range < 0.0;
}

// The way to a light, and the share of its colour that falls on a point that faces it.
fn arriving(light: PackedLight, position: vec3f) -> vec4f {
    if light.inverse_range == 0.0 {
        return vec4f(light.toward, 1.0);
    }
    let offset = light.position - position;
    let squared = max(dot(offset, offset), 1e-12);
    let toward = offset * inverseSqrt(squared);
    let reach = squared * light.inverse_range * light.inverse_range;
    @if(!LIGHTS_FOG) var share = saturate(1.0 - reach * reach) / squared;
    // A cell of fog would flash as its middle passed by a light.
    @if(LIGHTS_FOG) var share = saturate(1.0 - reach * reach) / (squared + 0.1);
    if light.cone_scale > 0.0 {
        let cone = saturate(dot(toward, light.toward) * light.cone_scale + light.cone_offset);
        share *= cone * cone;
    }
    return vec4f(toward, share);
}

// Backlight: what an outline sends on of each lux from behind it, the most on the side where the light is.
fn grazed(normal: vec3f, to_eye: vec3f, toward: vec3f) -> f32 {
    let edge = saturate(1.0 - 1.5 * abs(dot(normal, to_eye)));
    return edge * edge * saturate(-1.5 * dot(to_eye, toward)) * saturate(dot(normal, toward) + 0.7) * (1.0 / PI);
}

// What a surface reflects of uniform light is `f0 * x + f90 * y`, and white sheen reflects `z`.
fn reflectance(facing: f32, roughness: f32) -> vec3f {
    return textureSampleLevel(reflectance_table, smooth_sampler, vec2f(facing, roughness), 0.0).xyz;
}

// Smooth noise from 0 to 1, with a new value at each whole number. It repeats after 16.
fn mottle(at: vec2f) -> f32 {
    let t = fract(at);
    // The grain's random values are in squares of 8 texels, so the filter mixes them only where four meet.
    return textureSampleLevel(grain, repeating, (8.0 * floor(at) + t * t * (3.0 - 2.0 * t) - 0.5) / 128.0, 0.0).a;
}
