// Each drop fetches the surface under it, and dents it by as much as it has sunk in during the last step. Nothing here
// is a threshold, so a slightly different path makes a slightly different ripple.

import package::particle::particle;
import package::stamp::{area, around, clip_at, place_of};
import package::sum::split;

struct Dent {
    @builtin(position) pixel: vec4f,
    // Its middle, 1 over its radius, and its depth.
    @location(0) @interpolate(flat, either) shape: vec4f,
}

const RADIUS_IN_CELLS: f32 = 2.5;
const SECONDS: f32 = 1.0 / 60.0;

// The area's tuning ends with the dent's depth and the distance over which a drop sinks in.
@vertex
fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) slot: u32) -> Dent {
    let drop = particle(slot);
    let at = drop.position - area.center;
    let below = surface_sample(at.xz / area.size + 0.5).x - at.y;
    let sunk = saturate(vec2f(below, below + drop.velocity.y * SECONDS) / area.tuning.w);
    let depth = saturate(sunk.x - sunk.y) * saturate(-0.4 * drop.velocity.y) * area.tuning.z;
    let radius = RADIUS_IN_CELLS * max(area.cell_size.x, area.cell_size.y);
    return Dent(clip_at(at.xz + around(corner) * select(0.0, radius, depth > 0.0)), vec4f(at.xz, 1.0 / radius, depth));
}

@fragment
fn dent(in: Dent) -> @location(0) vec4f {
    let away = (place_of(in.pixel) - in.shape.xy) * in.shape.z;
    let nearness = saturate(1.0 - dot(away, away));
    return split(-in.shape.w * nearness * nearness);
}
