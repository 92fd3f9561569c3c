// The underside of a body as a depth, so that the depth test keeps the lowest: not every device can blend FP32.

import package::stamp::{Stamp, Stamped, area, covering, place_of};

// Past this share of a body's radius its dent has a straight wall, so that the depth is continuous in where it is.
const ROUND: f32 = 0.92;
const WALL_SLOPE: f32 = 2.35;

@vertex
fn place(stamp: Stamp, @builtin(vertex_index) corner: u32) -> Stamped {
    return covering(stamp, corner);
}

// The area's tuning holds 1 over the height of a depth of 1. A body's ends are given above the ground, and its first velocity is that ground's slope.
@fragment
fn press(body: Stamped) -> @builtin(frag_depth) f32 {
    let offset = place_of(body.pixel) - body.start.xz;
    let radius = body.start.w;
    // The lowest point over a cell belongs to a ball downhill of the one whose middle is nearest.
    let run = max(length(body.axis.xz), 1e-4 * radius);
    let across = dot(offset, vec2f(-body.axis.z, body.axis.x)) / run;
    let chord = sqrt(max(radius * radius - across * across, 0.01 * radius * radius));
    let along = saturate((dot(offset, body.axis.xz) / run - chord * body.axis.y / length(vec2f(run, body.axis.y))) / run);
    let away = length(offset - body.axis.xz * along);
    let inner = min(away, ROUND * radius);
    let underside = body.start.y + body.axis.y * along - sqrt(radius * radius - inner * inner) + (away - inner) * WALL_SLOPE;
    // It leaves its rectangle above any snow.
    return saturate(max((underside - dot(body.start_velocity.xz, offset - body.axis.xz * along)) * area.tuning.x, 8.0 * away * body.axis.w - 7.0));
}
