// A body blows fog away around it, the more the faster it moves.

import package::stamp::{Stamp, Stamped, area, covering, nearest, place_of};
import package::sum::split;

@vertex
fn place(stamp: Stamp, @builtin(vertex_index) corner: u32) -> Stamped {
    return covering(stamp, corner);
}

// The area's tuning ends with what turns a speed into a sum.
@fragment
fn blow(body: Stamped) -> @location(0) vec4f {
    let offset = vec3f(place_of(body.pixel) - body.start.xz, 0.0);
    let axis = vec3f(body.axis.xz, 0.0);
    let away = (offset - axis * nearest(offset, axis)) * body.axis.w;
    let nearness = saturate(1.0 - dot(away, away));
    return split(nearness * nearness * length(body.start_velocity + body.end_velocity) * (0.5 * area.tuning.z));
}
