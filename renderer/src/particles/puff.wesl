// Each particle is a quad that faces the eye, stretched along its motion and torn by noise.

import package::lighting::{clarity, lighting, mottle, rough_ambient};
import package::particle::{chances, particle};
import package::shadow::roughly_sunlit;
import package::view::{distance_of, toward_eye, unit, view};

struct Puff {
    // With its opacity.
    color: vec4f,
    // At birth and at death.
    radii: vec2f,
    // The seconds of motion that it is stretched by.
    shutter: f32,
    // The seconds to go back from the last step.
    lag: f32,
}

@group(1) @binding(0) var<uniform> puff: Puff;
@group(1) @binding(1) var depths: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // On the unit circle, and in the noise.
    @location(0) uvs: vec4f,
    // With 1 over the depth in which it fades into a surface.
    @location(1) position: vec4f,
    // The light that a shadow takes away, with its opacity; and the rest, with its age from 0 to 1.
    @location(2) sun: vec4f,
    @location(3) rest: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Varyings {
    let own = particle(slot);
    let chance = chances(slot, u32(own.life));
    let middle = own.position - own.velocity * puff.lag;
    let age = saturate(1.0 - (own.left + 60.0 * puff.lag) / max(own.life, 1.0));
    let to_eye = toward_eye(middle);
    @if(!FLAME) let motion = own.velocity;
    @if(FLAME) let motion = own.velocity + vec3f(0.0, 1.0, 0.0);
    let sideways = motion - to_eye * dot(motion, to_eye) + 1e-3 * view.up;
    let along = unit(sideways);
    let radius = mix(puff.radii.x, puff.radii.y, sqrt(age)) * (0.6 + 0.8 * chance.x);
    let at = vec2f(2.0 * f32(corner & 1u) - 1.0, select(-1.0, 1.0, corner > 1u && corner < 5u));
    let offset = cross(along, to_eye) * (at.x * radius) + along * (at.y * (radius + 0.5 * puff.shutter * length(sideways)));

    let away = distance(middle, view.eye);
    // It fades near the eye, where it would fill the picture.
    var opacity = puff.color.a * f32(own.left > 0.0) * mix(1.0, saturate(away / (4.0 * radius) - 0.7), view.perspective);
    @if(DUST) opacity *= saturate(5.0 * age) * saturate(3.0 - 3.0 * age) * smoothstep(0.0, 6.0, length(own.velocity) + 0.3);
    @if(SMOKE) opacity *= saturate(14.0 * age) * (1.0 - age) * (1.0 - age);
    @if(FLAME) opacity *= saturate(7.0 * age);
    let clear = clarity(away);
    let ambient = rough_ambient(vec3f(0.0, 0.5, 0.0));
    // Fine particles send most light onward, and the side toward the sun is the brighter.
    let onward = 0.5 - 0.5 * dot(to_eye, lighting.lights[0].toward);
    let lit = 0.55 + 0.7 * onward * onward + 0.3 * dot(unit(offset), lighting.lights[0].toward);
    @if(DUST) let albedo = puff.color.rgb;
    @if(!DUST) let albedo = puff.color.rgb * (0.35 + 1.3 * age + 0.3 * chance.y);
    @if(!FLAME) let rest = mix(lighting.haze.rgb, albedo * ambient, clear);
    // By day a flame is as bright as it must be to show.
    @if(FLAME) let rest = vec3f(max(lighting.sun_on_white.g + ambient.g, 0.5 * lighting.pre_exposure) * clear);
    let position = middle + offset * f32(opacity > 0.0);
    @if(!FLAME) let in_noise = at * 1.6 + age * vec2f(0.7, 1.3);
    @if(FLAME) let in_noise = at * vec2f(1.7, 1.3) - vec2f(0.0, 3.5 * age);
    return Varyings(
        view.world_to_clip * vec4f(position, 1.0),
        vec4f(at, 16.0 * chance.zw + in_noise),
        vec4f(position, 1.0 / radius),
        vec4f(albedo * lighting.sun_on_white * (lit * clear), opacity),
        vec4f(rest, age),
    );
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(in.uvs.xy, in.uvs.xy));
    let clearance = distance_of(textureLoad(depths, vec2i(in.clip.xy), 0).x) - dot(in.position.xyz - view.eye, view.forward);
    let opacity = in.sun.a * saturate(clearance * in.position.w + 0.3);
    let torn = 0.65 * mottle(in.uvs.zw) + 0.35 * mottle(in.uvs.zw * 1.9 + in.uvs.wz * vec2f(1.1, -1.1));
    @if(FLAME) {
        // It narrows to a tongue, and is eaten from the edge as it cools.
        let tongue = saturate(inside - 1.5 * in.uvs.x * in.uvs.x * saturate(in.uvs.y + 0.4));
        let heat = saturate(tongue * (0.35 + 1.3 * torn) - 0.2 - 0.75 * in.rest.a);
        let light = vec3f(2.4, 0.3 + 1.1 * heat, 0.03 + 0.25 * heat * heat) * in.rest.rgb;
        return vec4f(min(light, vec3f(30000.0)), 0.8) * (0.7 * opacity * smoothstep(0.0, 0.45, heat));
    }
    @if(!FLAME) {
        let light = in.rest.rgb + in.sun.rgb * (roughly_sunlit(in.position.xyz, vec3f(0.0)) * (0.8 + 0.4 * torn));
        return vec4f(min(light, vec3f(30000.0)), 1.0) * (opacity * inside * saturate(inside * 2.0 * torn));
    }
}
