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
    // The speed of open air. Dust shows where it moves about as fast.
    brisk: f32,
    // The time, from 0 to 160 in 20 seconds.
    risen: f32,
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
    // The way to the sun, along the quad's sides and toward the eye; or a flame's place in the shared noise.
    @location(4) toward: vec3f,
}

// The share of the sun's and the sky's light on white that a flame gives. Any brighter, and tone maps would bleach it.
const FLAME_BRIGHTNESS: f32 = 0.42;

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Varyings {
    let own = particle(slot);
    let chance = chances(slot, u32(own.life));
    let middle = own.position - own.velocity * puff.lag;
    let age = saturate(1.0 - (own.left + 60.0 * puff.lag) / max(own.life, 1.0));
    let to_eye = toward_eye(middle);
    @if(!FLAME) let motion = own.velocity;
    @if(FLAME) let motion = own.velocity + vec3f(0.0, 1.5, 0.0);
    let sideways = motion - to_eye * dot(motion, to_eye) + 1e-3 * view.up;
    let along = unit(sideways);
    let across = cross(along, to_eye);
    let radius = mix(puff.radii.x, puff.radii.y, sqrt(age)) * (0.55 + 0.9 * chance.x * chance.x);
    let at = vec2f(2.0 * f32(corner & 1u) - 1.0, select(-1.0, 1.0, corner > 1u && corner < 5u));
    let offset = across * (at.x * radius) + along * (at.y * (radius + 0.5 * puff.shutter * length(sideways)));

    let away = distance(middle, view.eye);
    // It fades near the eye, where it would fill the picture.
    var opacity = puff.color.a * f32(own.left > 0.0) * mix(1.0, saturate(away / (6.0 * radius) - 1.0), view.perspective);
    @if(DUST) opacity *= saturate(5.0 * age) * saturate(3.0 - 3.0 * age) * smoothstep(0.3, 1.0, (length(own.velocity) + 0.01) / (puff.brisk + 0.01));
    @if(SMOKE) opacity *= saturate(12.0 * age) * (1.0 - age) * (1.0 - 0.5 * age);
    @if(FLAME) opacity *= saturate(8.0 * age);
    let clear = clarity(away);
    let ambient = rough_ambient(vec3f(0.0, 0.5, 0.0));
    let white = max(lighting.sun_on_white.g + ambient.g, 0.8 * lighting.pre_exposure);
    let toward = lighting.lights[0].toward * mat3x3f(across, along, to_eye);
    // Fine particles send most light onward.
    let onward = 0.5 - 0.5 * toward.z;
    @if(DUST) let albedo = puff.color.rgb;
    @if(!DUST) let albedo = puff.color.rgb * (0.3 + 1.2 * age + 0.4 * chance.y);
    @if(DUST) let rest = mix(lighting.haze.rgb, albedo * ambient, clear);
    // The fire lights the underside of young smoke.
    @if(SMOKE) let rest = mix(lighting.haze.rgb, albedo * ambient + vec3f(0.2, 0.05, 0.008) * (white * saturate(1.0 - 5.0 * age) * saturate(0.5 - 0.5 * offset.y / radius)), clear);
    @if(FLAME) let rest = vec3f(FLAME_BRIGHTNESS * white * clear);
    let position = middle + offset * f32(opacity > 0.0);
    @if(DUST) let in_noise = at * vec2f(1.9, 1.3) + age * vec2f(0.7, 1.3);
    @if(SMOKE) let in_noise = at * 2.1 + age * vec2f(0.7, 1.3);
    @if(FLAME) let in_noise = at * vec2f(2.6, 2.4) - vec2f(0.0, 4.0 * age);
    // Neighbours share part of their noise, which joins them into one sheet.
    @if(!FLAME) let last = toward;
    @if(FLAME) let last = vec3f(vec2f(dot(position, unit(view.right)), 0.45 * position.y) * (2.4 / puff.radii.x) - vec2f(0.0, puff.risen), 0.0);
    return Varyings(
        view.world_to_clip * vec4f(position, 1.0),
        vec4f(at, 16.0 * chance.zw + in_noise),
        vec4f(position, 1.0 / radius),
        vec4f(albedo * lighting.sun_on_white * ((0.6 + 0.7 * onward * onward) * clear), opacity),
        vec4f(rest, age),
        last,
    );
}

fn torn(at: vec2f) -> f32 {
    return 0.62 * mottle(at) + 0.38 * mottle(at * 1.9 + at.yx * vec2f(1.1, -1.1));
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    @if(FLAME) let pixel = vec2i(in.clip.xy);
    @if(!FLAME) let pixel = 2 * vec2i(in.clip.xy);
    let clearance = distance_of(textureLoad(depths, pixel, 0).x) - dot(in.position.xyz - view.eye, view.forward);
    let opacity = in.sun.a * saturate(clearance * in.position.w + 0.3);
    let inside = saturate(1.0 - dot(in.uvs.xy, in.uvs.xy));
    let noise = torn(in.uvs.zw);
    @if(FLAME) {
        // It wavers and narrows toward its tip, and is eaten into shreds as it cools.
        let up = 0.5 + 0.5 * in.uvs.y;
        let licks = 0.45 * noise + 0.55 * torn(in.toward.xy);
        let aside = in.uvs.x + (licks - 0.5) * 2.0 * up;
        let tongue = saturate(1.0 - aside * aside * (1.0 + 3.0 * up * up) - in.uvs.y * in.uvs.y) * saturate(2.5 * inside);
        let heat = saturate(tongue * (3.2 * licks - 0.55) - 0.02 - 0.3 * up - 0.6 * in.rest.a);
        let light = vec3f(0.8 + 1.1 * heat, 0.06 + heat * (0.3 + 1.0 * heat), 0.003 + 0.25 * heat * heat * heat) * in.rest.rgb;
        return vec4f(min(light, vec3f(30000.0)), 0.75) * (0.75 * opacity * smoothstep(0.0, 0.5, heat) * saturate(3.0 * up));
    }
    @if(DUST) {
        let light = in.rest.rgb + in.sun.rgb * roughly_sunlit(in.position.xyz, vec3f(0.0));
        return vec4f(min(light, vec3f(30000.0)), 1.0) * (opacity * inside * smoothstep(0.15, 0.8, inside * noise + 0.1));
    }
    @if(SMOKE) {
        // A billow is bright where it thins toward the sun.
        let thinning = noise - torn(in.uvs.zw + 0.4 * in.toward.xy) + 0.3 * dot(in.uvs.xy, in.toward.xy);
        let light = in.rest.rgb + in.sun.rgb * (roughly_sunlit(in.position.xyz, vec3f(0.0)) * saturate(0.5 + 1.4 * thinning));
        return vec4f(min(light, vec3f(30000.0)), 1.0) * (opacity * smoothstep(0.0, 0.6, inside * (0.2 + 1.3 * noise) - 0.12));
    }
}
