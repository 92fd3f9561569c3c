// The water between an eye that is in it and all that it sees. With `DIMS` it multiplies the picture, and else adds to it.

import package::brine::{INDEX, UP, brine, caustic_map, in_map, kept_over, own_light, sunken_light};
import package::lighting::{lighting, repeating};
import package::sea::sea;
import package::swell::sea_height;
import package::view::{cover, distance_of, point_at, view};

@group(1) @binding(5) var depths: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // How far the near plane is under the surface.
    @location(0) sunk: f32,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let start = point_at(cover(corner) * vec2f(0.5, -0.5) + 0.5, view.near);
    return Varyings(vec4f(cover(corner), 0.0, 1.0), mix(sea.level, sea_height(start.xz), view.perspective) - start.y);
}

// What multiplies the water's own light along a ray: waves gather the sun into shafts.
fn shafts(start: vec3f, way: vec3f, reach: f32) -> f32 {
    let down = refract(-lighting.lights[0].toward, UP, 1.0 / INDEX);
    var sum = 0.0;
    for (var index = 0; index < 6; index++) {
        let along = 1.5 + f32(index) * (1.0 + 0.2 * f32(index));
        let point = start + way * along;
        let depth = max(sea.level - point.y, 0.0);
        let slope = textureSampleLevel(caustic_map, repeating, in_map(point.xz + down.xz * (depth / min(down.y, -0.5)), brine.caustic_repeats), max(log2(0.25 * brine.caustic_repeats * f32(sea.cells)), 0.0));
        sum += slope.x * inverseSqrt(slope.x * slope.x + 0.006) * exp(-0.2 * depth) * saturate(reach - along);
    }
    return max(1.0 + 0.085 * brine.caustics * sum * saturate(4.0 * lighting.lights[0].toward.y), 0.0);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let uv = in.clip.xy * view.pixel;
    let start = point_at(uv, 0.0);
    let end = point_at(uv, min(distance_of(textureLoad(depths, vec2i(in.clip.xy), 0).x), 1e4));
    let kept = kept_over(distance(start, end));
    let is_wet = f32(in.sunk > 0.0);
    // It is brighter toward the surface, and darker with depth.
    let way = normalize(end - start);
    let lean = 1.0 + 0.75 * way.y + 1.2 * pow(saturate(dot(way, -refract(-lighting.lights[0].toward, UP, 1.0 / INDEX))) + 1e-6, 3.0);
    @if(DIMS) return mix(vec4f(1.0), vec4f(kept * sunken_light(end), kept.g), is_wet);
    @if(!DIMS) return vec4f(2.5 * lean * shafts(start, way, distance(start, end)) * own_light(1.0) * kept_over(max(sea.level - start.y, 0.0)) * (1.0 - kept), 1.0 - kept.g) * is_wet;
}
