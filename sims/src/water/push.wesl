// Water heaps up ahead of a moving body and sinks around and behind it.

import package::stamp::{Stamp, Stamped, area, covering, nearest, place_of};
import package::sum::split;

@vertex
fn place(stamp: Stamp, @builtin(vertex_index) corner: u32) -> Stamped {
    return covering(stamp, corner);
}

// The area's tuning holds the wave speed, and what turns metres into the sum's unit.
@fragment
fn push(body: Stamped) -> @location(0) vec4f {
    let cell = place_of(body.pixel);
    let offset = vec3f(cell.x, 0.0, cell.y) - body.start.xyz;
    let along = nearest(offset, body.axis.xyz);
    let away = (offset - body.axis.xyz * along) * body.axis.w;
    let nearness = saturate(1.0 - dot(away, away));
    let velocity = mix(body.start_velocity, body.end_velocity, along);
    let speed = length(velocity);
    let pushed = (2.0 * dot(velocity.xz, away.xz) - 0.6 * speed) / (speed + area.tuning.x + 1e-6);
    return split(body.start.w * nearness * nearness * pushed * area.tuning.y);
}
