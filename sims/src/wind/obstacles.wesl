// How open each of a cell's lower faces is, and how many occlusion bits lie about it.

import package::air::air;
import package::faces::middle_of;
import package::geometry::{clearance, is_occluded, space};

struct Params {
    // What has not changed is copied from this many cells further on.
    shift: vec3i,
    // A change is looked at in every fourth layer of four cells along z, from this one.
    turn: i32,
    first_changed: vec3i,
    last_changed: vec3i,
}

// Four lanes lead from the middle of the cell below to this one's, placed like rooks so that each has a row and a
// column to itself. One bit closes a lane. Gives the share of lanes that are open, and of bits that are set.
fn lanes(middle: vec3f, axis: vec3f) -> vec2f {
    let face = middle - 0.5 * air.cell * axis;
    // The lanes' ends, and the corners of the bits there, lie within this distance.
    if clearance(face) > 0.66 * air.cell + 0.44 * space.voxel {
        return vec2f(1.0, 0.0);
    }
    var sums = vec2f(0.0);
    var aside = vec2f(0.125, 0.375);
    for (var lane = 0; lane < 4; lane++) {
        var count = 0.0;
        for (var along = 0; along < 4; along++) {
            let offset = axis.yzx * aside.x + axis.zxy * aside.y + axis * (0.25 * f32(along) - 0.375);
            count += f32(is_occluded(face + offset * air.cell));
        }
        sums += vec2f(f32(count == 0.0) / 4.0, count / 16.0);
        aside = vec2f(-aside.y, aside.x);
    }
    return sums;
}

fn cell(at: vec3i) -> vec4f {
    let before = at + params.shift;
    let is_known = all(before >= vec3i(0)) && all(before < output_size());
    if is_known && (((at.z >> 2u) & 3) != params.turn || any(at < params.first_changed) || any(at > params.last_changed)) {
        return obstacles_load(before);
    }
    var found = vec4f(0.0);
    for (var axis = 0; axis < 3; axis++) {
        let unit = vec3f(vec3i(axis) == vec3i(0, 1, 2));
        let own = lanes(middle_of(at), unit);
        found += vec4f(unit * own.x, own.y / 3.0);
    }
    // Exactly on a byte, so that no driver has to round.
    return floor(found * 255.0 + 0.37) / 255.0;
}
