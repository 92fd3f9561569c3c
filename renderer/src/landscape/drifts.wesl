// Snow over open country: its drifts, its prints and its glints.

import package::ground::{Covering, clamped, ground};
import package::waves::{chances_at, swing, swing_slope};

@group(2) @binding(18) var dents: texture_2d<f32>;

struct Snow {
    // How much of the ground it covers.
    share: f32,
    height: f32,
    slope: vec2f,
    // The share of its depth that is gone, and that of what lies around.
    dent: f32,
    around: f32,
}

fn snow_at(place: vec2f, covering: Covering) -> Snow {
    let soft = dot(covering.shares[0], ground.softness[0]) + dot(covering.shares[1], ground.softness[1]);
    let share = mix(smoothstep(0.3, 0.9, soft), smoothstep(0.72, 0.84, covering.normal.y), ground.snow_color.a);
    let along_x = vec4f(0.11, 0.23, -0.31, 0.17) * (0.4 / max(ground.depth, 0.05));
    let along_z = vec4f(0.05, -0.09, 0.47, 0.83) * (0.4 / max(ground.depth, 0.05));
    let turns = 0.35 * (place.x * along_x + place.y * along_z);
    let weights = vec4f(0.45, 0.3, 0.17, 0.08) * ground.drifts;
    let fresh = ground.depth * share * (1.0 + dot(swing(turns), weights));
    let rise = swing_slope(turns) * weights * (0.35 * ground.depth * share);

    // Snow breaks in clods, and not along a body's own outline.
    let clods = swing((place.x * vec4f(1.7, -0.9, 3.1, 0.7) + place.y * vec4f(0.8, 2.1, -1.3, 3.7)) * (0.07 / ground.cell));
    let from_middle = (place + (0.22 * clods.xy + 0.1 * clods.zw) * ground.cell - ground.window.xy) * ground.window.z;
    let dent = textureSampleLevel(dents, clamped, from_middle + 0.5, 0.0) * smoothstep(0.0, 0.1, 0.49 - max(abs(from_middle.x), abs(from_middle.y)));
    let slope = vec2f(dot(rise, along_x), dot(rise, along_z)) * (1.0 - dent.x) - dent.yz * (fresh / ground.cell);
    let rim = saturate(dent.w - dent.x) * 0.3;
    return Snow(share, fresh * (1.0 - dent.x + rim), slope, dent.x * share, dent.w * share);
}

// One crystal in each cell of a grid that is fixed in the world.
fn glint_in(place: vec2f, across: mat2x2f, level: f32, half: vec3f) -> f32 {
    let at = place * exp2(-level);
    let chance = chances_at(floor(at), u32(i32(level) + 64));
    // It is round in the picture, however the ground slants.
    let pixels = across * ((fract(at) - 0.25 - 0.5 * chance.xy) * exp2(level));
    let edge = saturate(4.0 - 8.0 * max(abs(fract(at.x) - 0.5), abs(fract(at.y) - 0.5)));
    let facing = normalize(vec3f(chance.z - 0.5, 0.22, chance.w - 0.5));
    return edge * saturate(1.0 - 0.8 * length(pixels)) * smoothstep(0.965, 0.995, dot(facing, half));
}

// The grid is as coarse as a few pixels need; where one gives way to the next, both show.
fn glint(place: vec2f, dx: vec2f, dy: vec2f, half: vec3f) -> f32 {
    let area = dx.x * dy.y - dx.y * dy.x;
    let across = mat2x2f(dy.y, -dx.y, -dy.x, dx.x) * (1.0 / max(abs(area), 1e-12));
    let level = clamp(log2(6.0 * sqrt(abs(area)) + 1e-6), -9.0, 4.0);
    if level >= 0.0 {
        return 0.0;
    }
    let near = mix(glint_in(place, across, floor(level), half), glint_in(place, across, floor(level) + 1.0, half), fract(level));
    return near * ground.sparkle * saturate(-0.4 * level);
}
