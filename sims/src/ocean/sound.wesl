// Answers a pair of cells: where a ray starts and how it runs, or a place and zero.

import package::sea::sea;
import package::swell::{earlier_shift_at, rest_under, sea_height, shift_at};

fn clearance(position: vec3f) -> f32 {
    return position.y - sea_height(position.xz);
}

// The share of its way at which it first crosses the surface, or -1.
fn crossing(start: vec3f, way: vec3f) -> f32 {
    let planes = (sea.level + vec2f(sea.reach, -sea.reach) - start.y) / select(way.y, 1e-9, abs(way.y) < 1e-9);
    var span = vec2f(max(min(planes.x, planes.y), 0.0), min(max(planes.x, planes.y), 1.0));
    let side = select(-1.0, 1.0, clearance(start) > 0.0);
    var stride = (span.y - span.x) / 64.0;
    var is_found = false;
    // It strides on until it is through, and then halves the last stride twelve times.
    var left = 64;
    while left > 0 && stride > 0.0 {
        left -= 1;
        if side * clearance(start + way * (span.x + stride)) > 0.0 {
            span.x += stride;
        } else if !is_found {
            is_found = true;
            left = 12;
        }
        stride *= select(1.0, 0.5, is_found);
    }
    return select(-1.0, span.x + stride, is_found);
}

fn cell(at: vec2i) -> vec4f {
    let start = points_load(vec2i(at.x & ~1, at.y)).xyz;
    let way = points_load(vec2i(at.x | 1, at.y)).xyz;
    var share = 0.0;
    if any(way != vec3f(0.0)) {
        share = crossing(start, way);
    }
    let rest = rest_under(start.xz + way.xz * max(share, 0.0));
    let shift = shift_at(rest);
    if (at.x & 1) == 1 {
        return vec4f(60.0 * (shift - earlier_shift_at(rest)), 0.0);
    }
    // A breaker is steep however coarse the cascades are.
    let apart = min(1.0 / (sea.repeats.y * f32(sea.cells)), 0.25);
    let by_x = shift_at(rest + vec2f(apart, 0.0)) - shift_at(rest - vec2f(apart, 0.0)) + vec3f(2.0 * apart, 0.0, 0.0);
    let by_z = shift_at(rest + vec2f(0.0, apart)) - shift_at(rest - vec2f(0.0, apart)) + vec3f(0.0, 0.0, 2.0 * apart);
    return vec4f(share, sea.level + shift.y, normalize(cross(by_z, by_x)).xz);
}
