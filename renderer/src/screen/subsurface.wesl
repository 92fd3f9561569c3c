// Along each axis, light falls off as exp(-distance / reach). The channel that a surface keeps most of reaches furthest, so skin bleeds red.

import package::canvas::{color_at, inside};
import package::hdr::storable;
import package::ledger::{base_at, mirrored_at};
import package::marks::mark_at;
import package::shading::strongest;
import package::surfaces::distance_at;
import package::view::{cover, view};

@group(3) @binding(0) var across: texture_2d<f32>;

// On each side, out to so many reaches.
const TAPS: i32 = 8;
const REACHES: f32 = 3.5;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn albedo_at(pixel: vec2i) -> vec3f {
    return base_at(pixel).rgb + 0.02;
}

// The light that has entered at a pixel, and whether any can.
fn entered(pixel: vec2i) -> vec4f {
    @if(ACROSS) return vec4f(storable((color_at(pixel).rgb - mirrored_at(pixel).rgb) / albedo_at(pixel)), 1.0) * f32(mark_at(pixel).subsurface > 0.0);
    @if(DOWN) return textureLoad(across, inside(pixel), 0);
}

fn spread(pixel: vec2i, reach: f32, axis: vec2i) -> vec3f {
    let distance = distance_at(pixel);
    let width = 2.0 * length(view.up) * view.pixel.y * mix(1.0, distance, view.perspective);
    let hue = albedo_at(pixel) / strongest(albedo_at(pixel));
    let rates = 1.0 / (reach * max(hue * hue, vec3f(0.1)));
    let own = entered(pixel).rgb;
    // A tap stands for a stretch of whole pixels, and weighs what the profile holds there.
    var sum = own;
    var start = 0.5;
    for (var tap = 1; tap <= TAPS; tap++) {
        let end = max(start + 1.0, REACHES * reach / width * f32(tap * tap) / f32(TAPS * TAPS));
        let weight = 0.5 * (exp(-start * width * rates) - exp(-end * width * rates));
        for (var side = -1; side <= 1; side += 2) {
            let at = pixel + axis * (side * i32(0.5 * (start + end) + 0.5));
            let other = entered(at);
            sum += (other.rgb - own) * weight * (other.a * saturate(1.5 - abs(distance_at(at) - distance) / (3.0 * reach + 2.0 * end * width)));
        }
        start = end;
    }
    return sum;
}

@fragment
fn scatter(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let reach = mark_at(pixel).subsurface;
    if reach == 0.0 {
        @if(ACROSS) return vec4f(0.0);
        @if(DOWN) return color_at(pixel);
    }
    @if(ACROSS) return vec4f(storable(spread(pixel, reach, vec2i(1, 0))), 1.0);
    @if(DOWN) return vec4f(storable(spread(pixel, reach, vec2i(0, 1)) * albedo_at(pixel) + mirrored_at(pixel).rgb), color_at(pixel).a);
}
