// For every pixel: the pixels to where it was in the last picture, and its distance. What has no motion of its own moves by the camera's.

import package::canvas::{FARTHEST, depths, inside};
import package::marks::is_laid_bare;
import package::motion::{has_motion, last_picture, motion_bytes, motion_since, unpack_motion};
import package::view::{cover, distance_of, point_at, view};

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn flow(@builtin(position) at: vec4f) -> @location(0) vec4f {
    // An edge goes with the nearer of its two sides, since its pixels hold some of both.
    var pixel = vec2i(at.xy);
    var nearest = textureLoad(depths, pixel, 0).x;
    var best = 1.01 * nearest;
    for (var index = 0; index < 4; index++) {
        let other = inside(vec2i(at.xy) + 2 * vec2i(index & 1, index >> 1u) - 1);
        let depth = textureLoad(depths, other, 0).x;
        if depth > best {
            pixel = other;
            nearest = depth;
            best = 1.01 * depth;
        }
    }
    let ahead = min(distance_of(nearest), FARTHEST);
    let bytes = motion_bytes(pixel);
    let position = vec4f(point_at(at.xy * view.pixel, ahead), 1.0);
    // Both ends are projected, so that a still camera gives exactly 0.
    let motion = motion_since(last_picture.world_to_clip * position, at.xy) - motion_since(view.world_to_clip * position, at.xy);
    return vec4f(select(motion, unpack_motion(bytes), has_motion(bytes) && is_laid_bare(pixel)) * view.size, ahead, 0.0);
}
