// Each particle draws a soft bank, which swells and fades over its life.

import package::particle::{chances, particle};
import package::stamp::{area, around, clip_at, place_of};
import package::sum::split;

struct Puff {
    @builtin(position) pixel: vec4f,
    // Its middle, and 1 over its radius along x and z.
    @location(0) @interpolate(flat, either) shape: vec4f,
    @location(1) @interpolate(flat, either) density: f32,
}

// The area's tuning holds the largest radius, and the density at the heart of a bank.
@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Puff {
    let puff = particle(slot);
    let chance = chances(slot, 7u);
    let radii = area.tuning.x * (0.25 + 0.75 * chance.x * chance.x) * vec2f(1.0, 0.45 + 0.4 * chance.y);
    let age = puff.left / max(puff.life, 1.0);
    let middle = puff.position.xz - area.center.xz;
    return Puff(clip_at(middle + around(corner) * radii), vec4f(middle, 1.0 / radii), 4.0 * age * (1.0 - age) * area.tuning.y);
}

@fragment
fn thicken(in: Puff) -> @location(0) vec4f {
    let away = (place_of(in.pixel) - in.shape.xy) * in.shape.zw;
    let nearness = saturate(1.0 - dot(away, away));
    return split(in.density * nearness * nearness);
}
