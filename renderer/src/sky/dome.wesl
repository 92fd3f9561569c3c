// The sky along a ray: behind the scene; with `FACE`, on a face of a cube; or with `VEIL`, its layers alone over the scene.
// With `PHOTO`, the environment lies behind its clouds.

import package::brdf::PI;
import package::hdr::{encode, storable};
import package::layers::{Layer, Weather, clouded};
import package::lighting::lighting;
import package::view::{cover, distance_of, unit, view};

struct Dome {
    weather: Weather,
    // The light of the sun's or the moon's disc, and the square of its radius.
    disc: vec3f,
    radius_squared: f32,
    // The level way to the sun.
    sunward: vec2f,
    stars: f32,
    // From the world to axes in which the stars stand still.
    heavens: mat3x3f,
    // The farthest first.
    layers: array<Layer, 3>,
}

@group(1) @binding(0) var<uniform> dome: Dome;
@group(1) @binding(1) var table: texture_2d<f32>;
@group(1) @binding(2) var table_sampler: sampler;
@group(1) @binding(6) var depths: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // With the angle that a pixel spans.
    @location(0) ray: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    // Parallel rays would all show one colour, so an orthographic view gets the backdrop of an ordinary lens.
    let spread = mix(0.4 / length(view.up), 1.0, view.perspective);
    let clip = cover(corner);
    return Varyings(vec4f(clip, 0.0, 1.0), vec4f(view.forward + (view.right * clip.x + view.up * clip.y) * spread, 2.0 * spread * length(view.up) * view.pixel.y));
}

fn clear_sky(ray: vec3f) -> vec3f {
    @if(PHOTO) let uv = vec2f(0.5 + atan2(ray.z, ray.x + 1e-20) / (2.0 * PI) + lighting.environment_turn, atan2(length(ray.xz), ray.y) / PI);
    @if(!PHOTO) let shares = vec2f(0.5 * length(unit(ray * vec3f(1.0, 0.0, 1.0)).xz - dome.sunward), 0.5 - 0.5 * sign(ray.y) * sqrt(abs(ray.y)));
    @if(!PHOTO) let uv = (shares * vec2f(47.0, 95.0) + 0.5) / vec2f(48.0, 96.0);
    return textureSampleLevel(table, table_sampler, uv, 0.0).rgb;
}

// One in each cell of a cube's faces, most of them too faint to see.
fn starlight(ray: vec3f, pixel: f32) -> f32 {
    let fixed = dome.heavens * ray;
    let sizes = abs(fixed);
    let is_face = sizes >= vec3f(max(sizes.x, max(sizes.y, sizes.z)));
    let at = select(60.0 * fixed / dot(sizes, vec3f(is_face)), sign(fixed) * 60.5, is_face);
    let cell = vec3u(vec3i(floor(at)) + 64);
    var bits = (cell.x + 128u * cell.y + 16384u * cell.z) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    let chances = vec4f((vec4u(bits ^ (bits >> 13u)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
    let off = select(fract(at) - 0.2 - 0.6 * chances.xyz, vec3f(0.0), is_face) / (60.0 * max(pixel, 8e-4));
    return exp(-1.4 * dot(off, off)) * pow(chances.w + 1e-6, 24.0) * saturate(6.0 * ray.y) * min(1.2e-3 / pixel, 1.0);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let ray = normalize(in.ray.xyz);
    let clear = clear_sky(ray);
    @if(!VEIL) var light = vec4f(clear, 1.0);
    @if(!VEIL) let sight = vec2f(in.ray.w, 1e9);
    // The background has its clouds already.
    @if(VEIL) var light = vec4f(0.0, 0.0, 0.0, 1.0);
    @if(VEIL) let depth = textureLoad(depths, vec2i(in.clip.xy), 0).x;
    @if(VEIL) let sight = vec2f(in.ray.w, distance_of(depth) * length(in.ray.xyz) * f32(depth > 0.0));
    @if(ONE) light = clouded(light, clear, ray, sight, dome.layers[0], dome.weather);
    @if(TWO) light = clouded(light, clear, ray, sight, dome.layers[1], dome.weather);
    @if(THREE) light = clouded(light, clear, ray, sight, dome.layers[2], dome.weather);
    @if(FACE) return encode(light.rgb);
    @if(VEIL) return vec4f(storable(light.rgb * lighting.dome_scale), 1.0 - light.a);
    @if(!FACE && !VEIL) {
        // The disc is a light of its own, so the cube leaves it out.
        let off = ray - dome.weather.toward;
        let squared = dot(off, off) / dome.radius_squared;
        var disc = saturate((1.0 - sqrt(squared)) * sqrt(dome.radius_squared) / in.ray.w + 0.5) * saturate(ray.y / in.ray.w + 0.5);
        @if(TOON) disc += 0.12 * saturate(20.0 - 8.0 * squared) + 0.06 * saturate(30.0 - 5.0 * squared);
        @if(!TOON) disc += 0.06 / (1.0 + 0.5 * squared);
        var far = dome.disc * disc;
        @if(STARS) far += vec3f(0.85, 0.9, 1.0) * (dome.stars * starlight(ray, in.ray.w));
        return vec4f(storable((light.rgb + far * (light.a * light.a)) * lighting.dome_scale), 1.0);
    }
}
