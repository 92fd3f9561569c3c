// Throws one decal on to the pre-pass's surfaces. Its tangents are its box's own axes, laid flat on each.

import package::canvas::per_pixel;
import package::lighting::smooth_sampler;
import package::marks::{marks, unpack_marks};
import package::surfaces::{along_surface, distance_at, point_of};
import package::view::{cover, toward_eye, unit};

struct Thrown {
    // From the world to its box, in metres.
    rows: mat3x4f,
    color: vec4f,
    size: vec3f,
    fade: f32,
    // Roughness, metalness, the normals' scale, and the depth of parallax.
    finish: vec4f,
    // The cosine of its angle, whether it overwrites, whether it paints characters, and its dye.
    rules: vec4f,
}

@group(1) @binding(2) var<uniform> thrown: Thrown;
@group(3) @binding(0) var colors: texture_2d<f32>;
@group(3) @binding(1) var normals: texture_2d<f32>;
@group(3) @binding(2) var heights: texture_2d<f32>;

const LAYERS: i32 = 12;

struct Paint {
    @location(0) color: vec4f,
    @location(1) bumps: vec4f,
    @location(2) finish: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn in_picture(offset: vec3f) -> vec2f {
    return (vec4f(offset, 0.0) * thrown.rows).xz / thrown.size.xz;
}

// Follows the line of sight down through the heights. `sink` is how far it moves over their whole depth.
fn sunk(uv: vec2f, sink: vec2f, steps: mat2x2f) -> vec2f {
    var above = 1.0 - textureSampleGrad(heights, smooth_sampler, uv, steps[0], steps[1]).r;
    for (var layer = 1; layer <= LAYERS; layer++) {
        let depth = f32(layer) / f32(LAYERS);
        let gap = 1.0 - textureSampleGrad(heights, smooth_sampler, uv + sink * depth, steps[0], steps[1]).r - depth;
        if gap <= 0.0 {
            return uv + sink * (depth + gap / (max(above - gap, 1e-6) * f32(LAYERS)));
        }
        above = gap;
    }
    return uv + sink;
}

@fragment
fn paint(@builtin(position) at: vec4f) -> Paint {
    let pixel = vec2i(at.xy);
    let distance = distance_at(pixel);
    let position = point_of(pixel, distance);
    let own = vec4f(position, 1.0) * thrown.rows;
    let fades = saturate((0.5 * thrown.size - abs(own)) / thrown.fade);
    let is_spared = per_pixel(thrown.rules.z, pixel) == 0.0 && unpack_marks(textureLoad(marks, pixel, 0)).is_character;
    if distance == 0.0 || is_spared || fades.x * fades.y * fades.z == 0.0 {
        discard;
    }
    // Derivatives would jump at each outline, and leave a seam of the smallest mip level.
    let across = along_surface(pixel, distance, vec2i(1, 0));
    let down = along_surface(pixel, distance, vec2i(0, 1));
    let steps = mat2x2f(in_picture(across), in_picture(down));
    let normal = unit(cross(unit(down), unit(across)));
    var uv = own.xz / thrown.size.xz + 0.5;
    if per_pixel(thrown.finish.w, pixel) > 0.0 {
        let to_eye = toward_eye(position);
        let facing = dot(to_eye, normal);
        uv = sunk(uv, in_picture(normal * facing - to_eye) * (thrown.finish.w / max(facing, 0.2)), steps);
    }
    let texel = textureSampleGrad(colors, smooth_sampler, uv, steps[0], steps[1]);
    let mapped = textureSampleGrad(normals, smooth_sampler, uv, steps[0], steps[1]).xyz * 2.0 - 256.0 / 255.0;
    let lean = (thrown.rows[0].xyz * mapped.x - thrown.rows[2].xyz * mapped.y) * (thrown.finish.z / max(mapped.z, 0.2));
    let share = thrown.color.a * fades.x * fades.y * fades.z * saturate((dot(normal, thrown.rows[1].xyz) - thrown.rules.x) * 8.0 + f32(thrown.rules.x < -0.999));
    let alpha = texel.a * share;
    return Paint(
        vec4f(texel.rgb * thrown.color.rgb * share, alpha) * thrown.rules.w,
        vec4f(lean - normal * dot(lean, normal), thrown.rules.y) * alpha,
        vec4f(thrown.finish.xy, 0.0, 1.0) * alpha,
    );
}
