// Blackens whatever ground is drawn under burnt grass, and leaves embers in it.

import package::lighting::{clarity, lighting, mottle, rough_ambient};
import package::meadow::{glow, meadow};
import package::view::{cover, distance_of, point_at, view};

@group(1) @binding(1) var depths: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn blacken(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = point_at(pixel.xy * view.pixel, distance_of(textureLoad(depths, vec2i(pixel.xy), 0).x));
    let uv = (position.xz - meadow.corner) / meadow.size;
    if any(uv != saturate(uv)) {
        return vec4f(0.0);
    }
    let scorch = scorch_sample(uv);
    if scorch.x == 0.0 {
        return vec4f(0.0);
    }
    let is_low = saturate(1.5 - abs(position.y - ground_sample(uv).x) / meadow.height);
    let away = distance(position, view.eye);
    // Fine grain gives way to its mean before it would shimmer.
    let fine = mix(mottle(position.xz * 9.0), 0.5, saturate(away / 30.0 - 0.3));
    let coarse = 0.6 * mottle(position.xz * 0.7 + position.zx * vec2f(0.4, -0.4)) + 0.4 * mottle(position.xz * 2.6);
    let cover = 0.96 * is_low * saturate(scorch.x * 5.0 - coarse);
    let ash = 0.012 + 0.09 * scorch.x * smoothstep(0.5, 0.85, 0.7 * coarse + 0.3 * fine);
    let light = lighting.sun_on_white * saturate(lighting.lights[0].toward.y) + rough_ambient(vec3f(0.0, 1.0, 0.0));
    let embers = glow(min(scorch.w, 1.0) * saturate(5.0 * (0.5 * fine + 0.5 * coarse - 0.3 - 0.55 * scorch.x)));
    return vec4f(mix(lighting.haze.rgb, ash * light + embers, clarity(away)), 1.0) * cover;
}
