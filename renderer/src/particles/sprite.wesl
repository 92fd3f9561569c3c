// Each particle is one triangle that faces the eye, stretched along its motion and lit at its vertices.

import package::brdf::PI;
import package::lighting::{arriving, grain, lighting, repeating, rough_ambient};
import package::particle::{chances, particle};
import package::view::{toward_eye, unit, view};

struct Look {
    // With its opacity.
    color: vec4f,
    radius: f32,
    // The seconds of motion that a streak shows.
    shutter: f32,
    // How far it swings from its path.
    flutter: f32,
    // How sharp its edge is, and how much of it is scattered specks.
    hardness: f32,
    specks: f32,
    // The seconds to go back from the last step.
    lag: f32,
}

@group(1) @binding(0) var<uniform> look: Look;

struct Varyings {
    @builtin(position) clip: vec4f,
    // On the unit circle, and in the grain.
    @location(0) uvs: vec4f,
    // Multiplied by alpha.
    @location(1) light: vec4f,
}

fn wave(turns: vec3f) -> vec3f {
    // Drivers' sines agree only near 0.
    return sin(2.0 * PI * fract(turns));
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Varyings {
    let own = particle(slot);
    let chance = chances(slot, 3u);
    var position = own.position - own.velocity * look.lag;
    let left = own.left + 60.0 * look.lag;
    if look.flutter > 0.0 {
        let swing = wave(left / 60.0 * (0.3 + 0.5 * chance.yzw) + chance.wyz);
        position += swing * vec3f(1.0, 0.3, 1.0) * look.flutter;
    }
    let to_eye = toward_eye(position);
    let depth = mix(1.0, dot(position - view.eye, view.forward), view.perspective);
    let sideways = own.velocity - to_eye * dot(own.velocity, to_eye) + 1e-4 * view.up;
    let along = unit(sideways);
    let radius = look.radius * (0.6 + 0.8 * chance.x);
    // Thinner than a pixel it would flicker, so it is widened and made fainter.
    let size = vec2f(radius, radius + 0.5 * look.shutter * length(sideways));
    let drawn = max(size, vec2f(2.4 * length(view.up) * view.pixel.y * depth));
    let at = vec2f(1.7321 * (f32(corner) - 1.0), select(-1.0, 2.0, corner == 1u));
    let offset = cross(along, to_eye) * (at.x * drawn.x) + along * (at.y * drawn.y);

    // Drops and flakes send most light onward.
    let onward = 0.5 - 0.5 * dot(to_eye, lighting.lights[0].toward);
    var light = rough_ambient(vec3f(0.0, 0.5, 0.0)) + lighting.sun_on_white * (0.5 + 0.7 * onward * onward);
    for (var index = 1u; index < 35u; index++) {
        if lighting.lights[index].inverse_range < 0.0 {
            break;
        }
        light += lighting.lights[index].color * (min(arriving(lighting.lights[index], position).w, 4.0) * (1.0 / PI));
    }
    // It fades in and out, and near the eye, where it would fill the picture.
    let fade = saturate(left / 4.0) * saturate((own.life - left + 1.0) / 3.0) * saturate(depth * length(view.up) / (40.0 * radius) - 0.3);
    let alpha = look.color.a * fade * (size.x * size.y) / (drawn.x * drawn.y);
    let clip = view.world_to_clip * vec4f(position + offset * f32(alpha > 0.0), 1.0);
    return Varyings(clip, vec4f(at, chance.zw + at * 0.1), vec4f(min(light * look.color.rgb, vec3f(30000.0)), 1.0) * alpha);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(in.uvs.xy, in.uvs.xy));
    var cover = saturate(inside * look.hardness);
    if look.specks > 0.0 {
        cover = saturate(inside * (0.1 * inside + look.specks * textureSampleLevel(grain, repeating, in.uvs.zw, 0.0).b) + saturate(14.0 * inside - 13.0));
    }
    return in.light * cover;
}
