// Lights snow in its own texture, and blurs that light along one axis.

import package::lighting::{lighting, smooth_sampler};
import package::shadow::{in_map, in_silhouettes, outside_silhouettes, softly_sunlit};
import package::sheet::{position_at, sharp, sheet};
import package::view::cover;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) near: vec4f,
    @location(1) far: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let uv = (cover(corner) * vec2f(0.5, -0.5) + 0.5).xyxy;
    return Varyings(vec4f(cover(corner), 0.0, 1.0), uv + 0.5 * sheet.step, uv + 1.5 * sheet.step);
}

@if(!BLUR)
@fragment
fn light(in: Varyings) -> @location(0) vec4f {
    let at = vec2i(in.pixel.xy);
    let here = snow_load(at);
    let after = vec2f(snow_load(at + vec2i(1, 0)).x, snow_load(at + vec2i(0, 1)).x);
    let before = vec2f(snow_load(at - vec2i(1, 0)).x, snow_load(at - vec2i(0, 1)).x);
    let slope = (after - before) * (0.5 / sheet.cell_size);
    let normal = normalize(vec3f(-slope.x, 1.0, -slope.y));
    let position = position_at(in.pixel.xy, here.x);
    var sunlit = softly_sunlit(in_map(position, normal));
    @if(SILHOUETTES) sunlit *= outside_silhouettes(in_silhouettes(position));
    @if(SHADOWS) sunlit *= saturate(1.5 - (snow_load(at + sheet.sunward).x - here.x) / sheet.rise);
    return vec4f(saturate(dot(normal, lighting.lights[0].toward)) * sunlit, 1.0 - (here.x + 1e-6) / (here.y + 1e-6), slope);
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(sharp, smooth_sampler, uv, 0.0);
}

@if(BLUR)
@fragment
fn blur(in: Varyings) -> @location(0) vec4f {
    return (tap(in.near.xy) + tap(in.near.zw)) * 0.35 + (tap(in.far.xy) + tap(in.far.zw)) * 0.15;
}
