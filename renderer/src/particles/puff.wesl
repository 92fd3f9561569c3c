// Each particle is a quad that faces the eye: a dot, a picture, or a billow or a flame that noise tears.

import package::brdf::PI;
import package::curves::{Curves, curve_keys};
import package::lighting::{arriving, clarity, lighting, mottle, repeating, rough_ambient};
import package::mist::fog_to;
import package::particle::chances;
import package::quad::{ribbon_quad, sprite_quad};
import package::shadow::roughly_sunlit;
import package::view::{distance_of, unit, view};

struct Puff {
    // With its opacity.
    color: vec4f,
    // At birth and at death.
    radii: vec2f,
    // The seconds of motion that it is stretched by.
    shutter: f32,
    // The seconds to go back from the last step.
    lag: f32,
    // The speed of open air, since dust shows where it moves about as fast; for smoke, 1 if flames light it.
    brisk: f32,
    // The time, from 0 to 160 in 20 seconds.
    risen: f32,
    glow: f32,
    softness: f32,
    // The picture's columns and rows, and its frames in a second, or 0 for once in a life.
    frames: vec3f,
    capacity: u32,
    // The distances that the effect lies between, as the first and the length.
    nearest: f32,
    depth: f32,
    @align(16) curves: Curves,
}

@group(1) @binding(0) var<uniform> puff: Puff;
@group(1) @binding(1) var depths: texture_2d<f32>;
@if(PICTURE) @group(1) @binding(2) var picture: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // On the unit circle, and in the noise; or in two frames of the picture.
    @location(0) uvs: vec4f,
    // With 1 over the depth in which it fades into a surface.
    @location(1) position: vec4f,
    // The light that a shadow takes away, with its opacity; and the rest, with its age from 0 to 1.
    @location(2) sun: vec4f,
    @location(3) rest: vec4f,
    // The way to the sun, along the quad's sides and toward the eye; a flame's place in the shared noise; or the share
    // of the picture's second frame.
    @location(4) toward: vec3f,
}

// The share of the sun's and the sky's light on white that a flame gives. Any brighter, and tone maps would bleach it.
const FLAME_BRIGHTNESS: f32 = 0.42;

fn lamplight(position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 1u; index < 35u; index++) {
        if lighting.lights[index].inverse_range < 0.0 {
            break;
        }
        sum += lighting.lights[index].color * (min(arriving(lighting.lights[index], position).w, 2.0) * (0.6 / PI));
    }
    return sum;
}

fn in_frame(frame: f32, uv: vec2f) -> vec2f {
    let row = floor((frame + 0.5) / puff.frames.x);
    return (vec2f(frame - row * puff.frames.x, row) + 0.005 + 0.99 * uv) / puff.frames.xy;
}

@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) rank: u32) -> Varyings {
    var slot = rank;
    @if(SORTED) slot = u32(order_load(vec2i(vec2u(rank & 127u, rank >> 7u))).y);
    @if(!RIBBON) let quad = sprite_quad(slot, corner);
    @if(RIBBON) let quad = ribbon_quad(slot, corner, puff.capacity);
    let own = quad.particle;
    let at = quad.at;
    @if(!RIBBON) let chance = chances(slot, u32(own.life));
    @if(RIBBON) let chance = vec4f(0.7071);
    let middle = own.position - own.velocity * puff.lag;
    let age = saturate(1.0 - (own.left + 60.0 * puff.lag) / max(own.life, 1.0));
    let keys = curve_keys(age);
    let color = puff.color * mix(puff.curves.tints[i32(keys.x)], puff.curves.tints[i32(keys.y)], keys.z);
    var radius = mix(puff.radii.x, puff.radii.y, sqrt(age)) * mix(puff.curves.sizes[i32(keys.x)].x, puff.curves.sizes[i32(keys.y)].x, keys.z);
    @if(!PICTURE && !DOT) radius *= 0.55 + 0.9 * chance.x * chance.x;
    let away = distance(middle, view.eye);
    // Thinner than a pixel it would flicker, so it is widened and made fainter.
    let size = vec2f(radius, radius + 0.5 * puff.shutter * quad.speed);
    let drawn = max(size, vec2f(2.4 * length(view.up) * view.pixel.y * mix(1.0, away, view.perspective)));
    let offset = quad.axes * vec3f(at * drawn, 0.0);

    // It fades near the eye, where it would fill the picture.
    var closest = 1.5 * radius + 1e-6;
    @if(VEILED) closest = max(closest, min(6.0 * radius, 3.0));
    var opacity = color.a * f32(own.left > 0.0) * mix(1.0, saturate(away / closest - 1.0), view.perspective);
    opacity *= size.x * size.y / (drawn.x * drawn.y);
    @if(DUST) opacity *= saturate(5.0 * age) * saturate(3.0 - 3.0 * age) * smoothstep(0.3, 1.0, (length(own.velocity) + 0.01) / (puff.brisk + 0.01));
    @if(SMOKE) opacity *= saturate(12.0 * age) * (1.0 - age) * (1.0 - 0.5 * age);
    @if(FLAME) opacity *= saturate(8.0 * age);
    let clear = clarity(away);
    let ambient = rough_ambient(vec3f(0.0, 0.5, 0.0));
    let white = max(lighting.sun_on_white.g + ambient.g, 0.8 * lighting.pre_exposure);
    let position = middle + offset;
    var toward = lighting.lights[0].toward * quad.axes;
    // Fine particles send most light onward.
    let onward = 0.5 - 0.5 * toward.z;
    var albedo = color.rgb;
    @if(SMOKE) albedo *= 0.3 + 1.2 * age + 0.4 * chance.y;
    var sun = albedo * lighting.sun_on_white * ((0.6 + 0.7 * onward * onward) * clear);
    @if(!FLAME && !GLOWS) var rest = mix(lighting.haze.rgb, albedo * (ambient + lamplight(position)), clear);
    @if(SMOKE && !GLOWS) rest += vec3f(0.2, 0.05, 0.008) * (puff.brisk * white * clear * saturate(1.0 - 5.0 * age) * saturate(0.5 - 0.5 * offset.y / drawn.x));
    @if(GLOWS) let rest = albedo * (puff.glow * white * clear);
    @if(GLOWS) sun = vec3f(0.0);
    @if(FLAME) let rest = vec3f(select(FLAME_BRIGHTNESS, puff.glow, puff.glow > 0.0) * white * clear);
    // A flame takes no light, so this carries its colour.
    @if(FLAME) sun = albedo;

    var uvs = vec4f(at, 16.0 * chance.zw);
    @if(DUST) uvs += vec4f(0.0, 0.0, at * vec2f(1.9, 1.3) + age * vec2f(0.7, 1.3));
    @if(SMOKE) uvs += vec4f(0.0, 0.0, at * 2.1 + age * vec2f(0.7, 1.3));
    @if(FLAME) uvs += vec4f(0.0, 0.0, at * vec2f(2.6, 2.4) - vec2f(0.0, 4.0 * age));
    // Neighbours share part of their noise, which joins them into one sheet.
    @if(FLAME) toward = vec3f(vec2f(dot(position, unit(view.right)), 0.45 * position.y) * (2.4 / puff.radii.x) - vec2f(0.0, puff.risen), 0.0);
    @if(PICTURE) {
        let count = puff.frames.x * puff.frames.y;
        let looped = count * fract(age * own.life / 60.0 * puff.frames.z / count);
        let frame = select(age * (count - 1.0), looped, puff.frames.z > 0.0);
        var uv = vec2f(0.5, -0.5) * at + 0.5;
        @if(RIBBON) uv = vec2f(age, uv.x);
        uvs = vec4f(in_frame(floor(frame), uv), in_frame(select(floor(frame) + 1.0, 0.0, floor(frame) + 1.5 > count), uv));
        toward.x = fract(frame);
    }
    // A ribbon's end may be clear while the rest of its quad is not.
    @if(RIBBON) let is_shown = own.left > 0.0;
    @if(!RIBBON) let is_shown = own.left > 0.0 && (opacity > 0.0);
    let clip = select(vec4f(2.0, 2.0, 2.0, 1.0), view.world_to_clip * vec4f(position, 1.0), is_shown);
    return Varyings(clip, uvs, vec4f(position, 1.0 / (puff.softness * radius + 1e-4)), vec4f(sun, opacity), vec4f(rest, age), toward);
}

fn torn(at: vec2f) -> f32 {
    return 0.62 * mottle(at) + 0.38 * mottle(at * 1.9 + at.yx * vec2f(1.1, -1.1));
}

// Multiplied by its opacity.
fn layer_of(in: Varyings) -> vec4f {
    @if(!VEILED) let pixel = vec2i(in.clip.xy);
    @if(VEILED) let pixel = 2 * vec2i(in.clip.xy);
    let clearance = distance_of(textureLoad(depths, pixel, 0).x) - dot(in.position.xyz - view.eye, view.forward);
    let opacity = in.sun.a * saturate(clearance * in.position.w + 0.3);
    let inside = saturate(1.0 - dot(in.uvs.xy, in.uvs.xy));
    @if(DOT || PICTURE) let light = min(in.rest.rgb + in.sun.rgb * roughly_sunlit(in.position.xyz, vec3f(0.0)), vec3f(30000.0));
    @if(DOT) return vec4f(light, 1.0) * (opacity * smoothstep(0.0, 1.0, inside));
    @if(PICTURE) return vec4f(light, 1.0) * opacity * mix(textureSample(picture, repeating, in.uvs.xy), textureSample(picture, repeating, in.uvs.zw), in.toward.x);
    @if(!DOT && !PICTURE) let noise = torn(in.uvs.zw);
    @if(FLAME) {
        // It wavers and narrows toward its tip, and is eaten into shreds as it cools.
        let up = 0.5 + 0.5 * in.uvs.y;
        let licks = 0.45 * noise + 0.55 * torn(in.toward.xy);
        let aside = in.uvs.x + (licks - 0.5) * 2.0 * up;
        let tongue = saturate(1.0 - aside * aside * (1.0 + 3.0 * up * up) - in.uvs.y * in.uvs.y) * saturate(2.5 * inside);
        let heat = saturate(tongue * (3.2 * licks - 0.55) - 0.02 - 0.3 * up - 0.6 * in.rest.a);
        let natural = vec3f(0.8 + 1.1 * heat, 0.06 + heat * (0.3 + 1.0 * heat), 0.003 + 0.25 * heat * heat * heat) * in.sun.rgb;
        let dye = saturate(4.0 * length(in.sun.rgb - in.sun.gbr));
        let light = mix(natural, in.sun.rgb * (0.8 + 1.4 * heat) + 0.7 * heat * heat, dye) * in.rest.rgb;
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

struct Layer {
    @location(0) color: vec4f,
    @if(WEIGHED) @location(1) thickness: f32,
}

@fragment
fn shade(in: Varyings) -> Layer {
    var own = layer_of(in);
    @if(MISTY) {
        let fog = fog_to(in.position.xyz);
        own = vec4f(own.rgb * (1.0 - fog.a), own.a);
        @if(!GLOWS) own += vec4f(fog.rgb * own.a, 0.0);
    }
    @if(GLOWS) return Layer(vec4f(own.rgb, 0.0));
    @if(SORTED) return Layer(own);
    // The near side of the effect counts 64 times as much as the far.
    @if(WEIGHED) return Layer(own * exp2(-6.0 * saturate((distance(in.position.xyz, view.eye) - puff.nearest) / puff.depth)), -log(1.0 - min(own.a, 0.999)));
}
