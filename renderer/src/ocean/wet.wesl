// Darkens what waves have run up on, and has it shine until the water has sunk in.

import package::brdf::grazing;
import package::brine::{UP, brine};
import package::lighting::{environment_light, mottle};
import package::sea::sea;
import package::surf::{TROUGH, charted, coast_of, uncovered_for};
import package::view::{cover, distance_of, point_at, toward_eye, view};

@group(1) @binding(5) var depths: texture_2d<f32>;

// The share of its light that wet sand loses.
const DARKENING: f32 = 0.48;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn shade(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = point_at(pixel.xy * view.pixel, min(distance_of(textureLoad(depths, vec2i(pixel.xy), 0).x), 1e5));
    let height = position.y - sea.level;
    if abs(height) > sea.wave_height {
        discard;
    }
    let coast = coast_of(charted(position.xz).coast);
    let ragged = height + 0.06 * coast.height * (mottle(position.xz * 1.3) - 0.5);
    let dried = uncovered_for(position.xz, coast, ragged, brine.back) / (60.0 * sea.turns_a_step * brine.drying);
    // What stays under water is left to the water's own colour.
    let share = saturate(coast.stage) * saturate(2.0 + 2.0 * height / sea.wave_height) * saturate(50.0 * coast.height);
    let to_eye = toward_eye(position);
    let film = exp(-5.0 * dried) * saturate(3.0 * (height / (coast.height + 1e-6) + TROUGH + 0.3)) * saturate(2.0 - 8.0 * abs(height - coast.ground));
    let mirrored = 0.6 * film * mix(0.02, 1.0, grazing(saturate(to_eye.y)));
    return vec4f(environment_light(reflect(-to_eye, UP), 0.25) * mirrored, mix(DARKENING * exp(-dried * dried), 1.0, mirrored)) * share;
}
