// The water between an eye that is in it and all that it sees. With `DIMS` it multiplies the picture, and else adds to it.

import package::brine::{kept_over, own_light, sunken_light};
import package::sea::sea;
import package::swell::sea_height;
import package::view::{cover, distance_of, point_at, view};

@group(1) @binding(4) var depths: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // How far the near plane is under the surface.
    @location(0) sunk: f32,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let start = point_at(cover(corner) * vec2f(0.5, -0.5) + 0.5, view.near);
    return Varyings(vec4f(cover(corner), 0.0, 1.0), sea_height(start.xz) - start.y);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let uv = in.clip.xy * view.pixel;
    let start = point_at(uv, 0.0);
    let end = point_at(uv, min(distance_of(textureLoad(depths, vec2i(in.clip.xy), 0).x), 1e4));
    let kept = kept_over(distance(start, end));
    let is_wet = f32(in.sunk > 0.0);
    // It is brighter toward the surface, and darker with depth.
    let lean = 1.0 + 0.75 * normalize(end - start).y;
    @if(DIMS) return mix(vec4f(1.0), vec4f(kept * sunken_light(end), kept.g), is_wet);
    @if(!DIMS) return vec4f(2.5 * lean * own_light(1.0) * kept_over(max(sea.level - start.y, 0.0)) * (1.0 - kept), 1.0 - kept.g) * is_wet;
}
