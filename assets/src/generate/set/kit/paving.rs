//! Paving stones.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::generate::set::stage::Stage;
use crate::generate::set::stuff::Paint;

/// Fills a cell whose corners run counter-clockwise from above. Its sides slope down into its neighbours', so it
/// needs no ground under it. `wear`, in metres, chips its corners and tilts it.
pub fn slab(s: &mut Stage, [stone, joint]: [Paint; 2], corners: [Vec3; 4], wear: f32) {
    let middle = corners.into_iter().sum::<Vec3>() / 4.0;
    let (tilt, shift) = (s.jitter().with_y(0.0) * wear * 0.3, s.jitter().xy() * 3.0);
    let mut outline = Vec::new();
    for (index, &corner) in corners.iter().enumerate() {
        for neighbour in [corners[(index + 3) % 4], corners[(index + 1) % 4]] {
            let chip = 0.012 + wear * (0.4 + 2.2 * s.random().powi(3));
            outline.push((corner, corner.move_towards(neighbour, chip), wear * s.between(0.2, 0.7)));
        }
    }
    outline.push(outline[0]);
    let first = s.vertices.len() as u32;
    let uv = |at: Vec3| -> Vec2 { at.xz() + shift };
    // From the joint up to the face: how far in, how far down, how far the normal leans, and the share of joint.
    for (inset, drop, lean, grime) in
        [(None, 0.04, 0.8, 1.0), (Some(0.006), 0.012, 0.7, 0.5), (Some(0.035), 0.0, 0.0, 0.0)]
    {
        for &(corner, chipped, margin) in &outline {
            let out = (corner - middle).normalize();
            let at = inset.map_or(corner + out * 0.012, |inset| chipped - out * (inset + margin));
            let lift = Vec3::Y * (tilt.dot(at - middle) - drop);
            s.vertex(at + lift, Vec3::Y - tilt + out * lean, uv(at), stone.toward(joint, grime).tint);
        }
    }
    s.stitch(stone.stuff, first, outline.len());
    let hub = s.vertex(middle, Vec3::Y - tilt, uv(middle), stone.tint);
    (hub - 9..hub - 1).for_each(|corner| s.face(stone.stuff, [corner, corner + 1, hub]));
}
