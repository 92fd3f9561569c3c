// Volumetric fog in cells of 16 pixels and 32 slices: one pass lights each cell, one adds them up along each ray, and one lays the sums.

import package::canvas::ahead_at;
import package::hdr::storable;
@if(LAMP_LOOP) import package::lamps::{MOST_LAMPS, lamps_near, nth_arrival};
import package::lighting::{LISTED_LIGHTS, arriving, is_past_list, lighting, mottle, rough_ambient};
import package::mist::{COLUMNS, fog_to, mist, phase, slice_corner, slice_start};
import package::shadow::roughly_sunlit;
import package::view::{cover, point_at, toward_eye, view};

struct Medium {
    color: vec3f,
    density: f32,
    // Of the sky, the sun and other lights.
    gains: vec3f,
    anisotropy: f32,
    drift: vec3f,
    frequency: f32,
    // The height, the falloff and the patchiness.
    profile: vec4f,
}

@group(1) @binding(2) var<uniform> medium: Medium;
@group(3) @binding(0) var lit: texture_2d<f32>;

// A shadow's edge would show the cells if each took one.
const SUN_TAPS: i32 = 8;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// A texel's cell within its slice, and that slice.
fn cell_of(texel: vec2f) -> vec3f {
    let tile = floor(texel / mist.cells);
    return vec3f(texel - tile * mist.cells, tile.x + tile.y * COLUMNS);
}

fn point_in(cell: vec3f) -> vec3f {
    return point_at(cell.xy * 16.0 * view.pixel, slice_start(cell.z));
}

fn density_at(position: vec3f) -> f32 {
    let at = (position - medium.drift) * medium.frequency;
    let noise = mottle(at.xz + 0.37 * at.y) + mottle(at.yx * 1.3 + 0.41 * at.z + 5.0) + mottle(at.zy * 2.1 + 0.53 * at.x + 9.0);
    let patches = mix(1.0, 2.0 * smoothstep(0.9, 2.1, noise), medium.profile.z);
    return medium.density * patches * exp(-max(position.y - medium.profile.x, 0.0) / medium.profile.y);
}

fn lamps_at(position: vec3f, onward: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 1u; index < LISTED_LIGHTS; index++) {
        if is_past_list(lighting.lights[index].inverse_range) {
            break;
        }
        let light = arriving(lighting.lights[index], position);
        sum += lighting.lights[index].color * (light.w * phase(dot(light.xyz, onward), medium.anisotropy));
    }
    @if(LAMP_LOOP) let near = lamps_near(position);
    @if(LAMP_LOOP) for (var nth = 0; nth < MOST_LAMPS; nth++) {
        let own = nth_arrival(nth, near, position, vec3f(0.0), vec4f(1.0));
        if own.min_roughness < 0.0 {
            break;
        }
        sum += own.light * phase(dot(own.toward, onward), medium.anisotropy);
    }
    return sum;
}

// What a cell by itself adds, and what it covers.
@if(LIGHTS_FOG)
@fragment
fn light_cell(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let cell = cell_of(texel.xy);
    let middle = point_in(cell + vec3f(0.0, 0.0, 0.5));
    let onward = -toward_eye(middle);
    var sunlit = 0.0;
    for (var tap = 0; tap < SUN_TAPS; tap++) {
        let share = (vec3f(f32((tap * 3) & 7), f32((tap * 5 + 2) & 7), f32(tap)) + 0.5) / f32(SUN_TAPS);
        sunlit += roughly_sunlit(point_in(cell + share - vec3f(0.5, 0.5, 0.0)), vec3f(0.0)) / f32(SUN_TAPS);
    }
    let sun = lighting.lights[0].color * (sunlit * phase(dot(lighting.lights[0].toward, onward), medium.anisotropy));
    let lamps = 0.5 * (lamps_at(point_in(cell + vec3f(-0.25, -0.25, 0.25)), onward) + lamps_at(point_in(cell + vec3f(0.25, 0.25, 0.75)), onward));
    let light = medium.color * (mat3x3f(rough_ambient(vec3f(0.0)), sun, lamps) * medium.gains);
    return vec4f(storable(light), 1.0) * (1.0 - exp(-density_at(middle) * distance(point_in(cell), point_in(cell + vec3f(0.0, 0.0, 1.0)))));
}

@if(SUM)
@fragment
fn sum_cells(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let cell = cell_of(texel.xy);
    var sum = vec4f(0.0);
    for (var slice = 0; slice < 32; slice++) {
        if f32(slice) > cell.z {
            break;
        }
        sum += textureLoad(lit, vec2i(slice_corner(f32(slice)) + cell.xy), 0) * (1.0 - sum.a);
    }
    return sum;
}

@if(LAY)
@fragment
fn lay(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return fog_to(point_at(pixel.xy * view.pixel, ahead_at(vec2i(pixel.xy))));
}
