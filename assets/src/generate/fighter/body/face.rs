//! The fine relief and the paint of the left half of a face, in the head's frame. Both follow the same lines.

use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use super::eyes;
use crate::generate::fighter::sculpt::{bell, graph, ramp};
use crate::generate::fighter::{Build, METRES};
use crate::generate::{fractal, hash};
use crate::{Image, Map, Sampling, UvTransform, Wrap, linear_to_srgb};

/// What the map covers, and how far above the eyes it starts.
const SPAN: Vec2 = vec2(10.0, 20.0);
const TOP: f32 = 5.5;

struct Lips {
    /// The height above the line between them.
    above: f32,
    /// The height of each here.
    upper: f32,
    lower: f32,
    /// From 0 in the middle to 1 at the corner.
    across: f32,
}

fn lips(build: Build, at: Vec2) -> Lips {
    let (level, width, upper, lower, smile) =
        build.pick((-6.55, 2.6, 0.52, 0.74, -0.14), (-5.55, 2.1, 0.6, 0.84, 0.02));
    let across = at.x / width;
    let line = level + smile * across * across - 0.07 * bell(across / 0.3) + 0.04 * bell((across - 0.4) / 0.3);
    let bow = graph(&[[0.0, 0.9], [0.22, 1.0], [0.6, 0.62], [1.0, 0.0]], across);
    Lips { above: at.y - line, upper: upper * bow + 1e-3, lower: lower * (1.0 - across * across).max(1e-3), across }
}

fn stroke(at: Vec2, from: Vec2, to: Vec2, width: f32) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    bell(at.distance(from.lerp(to, along)) / width) * bell(1.6 * along - 0.7)
}

fn spot(at: Vec2, center: [f32; 2], radii: [f32; 2]) -> f32 {
    bell(((at - Vec2::from(center)) / Vec2::from(radii)).length())
}

/// The fold above the upper lid.
fn lid_crease(build: Build, at: Vec2) -> f32 {
    let across = (at.x - eyes::CENTER.x) / (eyes::half_width(build) + 0.25);
    bell((at.y - eyes::lids(build, across)[1] - build.pick(0.26, 0.34)) / 0.14) * ramp(1.05, 0.7, across.abs())
}

/// The lines of a frown, and those beside the mouth.
fn furrows(build: Build, at: Vec2) -> f32 {
    let frown = stroke(at, vec2(0.45, 0.9), vec2(0.7, 2.9), 0.28);
    let cheek = stroke(at, vec2(1.9, -3.8), vec2(3.3, -6.9), 0.45);
    let bag = stroke(at, vec2(1.9, -0.7), vec2(3.9, -1.5), 0.35);
    build.pick(frown + cheek + 0.5 * bag, 0.0)
}

pub fn relief(build: Build, point: Vec3) -> f32 {
    let at = point.truncate();
    if point.z < 5.0 {
        return 0.0;
    }
    let Lips { above, upper, lower, across } = lips(build, at);
    let pout = 0.4 * upper * bell((above - 0.55 * upper) / (0.45 + 0.5 * upper))
        + 0.36 * lower * bell((above + 0.5 * lower) / (0.3 + 0.55 * lower));
    let parting = 0.2 * bell(above / 0.24) * ramp(1.15, 0.9, across);
    let corner = 0.13 * spot(vec2(across, above), [1.0, 0.0], [0.3, 0.7]);
    let hollows = 0.09 * spot(vec2(at.x, above), [0.0, 1.1], [0.45, 0.8])
        + 0.1 * spot(vec2(at.x, above), [0.0, -1.4], [2.0, 0.7]);
    pout - parting - corner - hollows - 0.09 * furrows(build, at)
}

/// In centimetres. The sides and the back of the head run off the map's edge, which is plain.
pub fn uv(point: Vec3) -> Vec2 {
    vec2(point.x + 1.2 * (2.5 - point.z).max(0.0), TOP - point.y)
}

fn brow(build: Build, at: Vec2) -> f32 {
    let (line, thickness): (&[[f32; 2]], _) = build.pick(
        (&[[0.9, 1.05], [2.4, 1.45], [4.3, 2.05], [5.7, 1.6]], 0.5),
        (&[[1.2, 1.35], [2.8, 1.7], [4.0, 1.95], [4.6, 1.95], [5.7, 1.55]], 0.25),
    );
    let along = (at.x - line[0][0]) / (5.7 - line[0][0]);
    let thickness = thickness * graph(&[[0.0, 0.7], [0.15, 1.0], [0.65, 0.9], [1.0, 0.15]], along);
    let offset = at.y - graph(line, at.x);
    let hairs = fractal(vec2((at.x - 1.6 * offset) * 0.5, offset * 0.05), 4, 1, 3);
    ramp(0.09, -0.09, offset.abs() - thickness * (0.7 + 0.5 * hairs))
        * ramp(-0.04, 0.1, along)
        * ramp(1.03, 0.92, along)
}

/// What multiplies the colour of skin.
fn paint(build: Build, at: Vec2, grain: f32) -> Vec3 {
    let Lips { above, upper, lower, across } = lips(build, at);
    let in_lips = ramp(0.06, -0.08, (above - upper).max(-above - lower)) * ramp(1.02, 0.92, across);
    let beard_line = graph(&[[0.0, -4.9], [2.0, -5.0], [3.4, -6.0], [5.2, -5.0], [6.6, -2.0]], at.x);
    let beard = ramp(0.5, -0.9, at.y - beard_line) * ramp(-13.8, -11.5, at.y) * ramp(9.5, 7.0, at.x) * (1.0 - in_lips);
    let (lids, nostril) = (eyes::outside_lids(build, at), build.pick([0.88, -4.62], [0.62, -3.9]));
    let layers = [
        (vec3(1.0, 0.74, 0.74), spot(at, [4.2, -3.0], [2.8, 2.2]) * build.pick(0.5, 0.65)),
        (vec3(1.0, 0.78, 0.76), spot(at, [0.0, -3.5], [1.8, 1.6]) * 0.6),
        (vec3(0.5, 0.56, 0.62), beard * build.pick(0.5 + 0.4 * grain, 0.0)),
        (build.pick(vec3(0.66, 0.56, 0.56), vec3(0.66, 0.42, 0.42)), spot(at, [3.6, 0.45], [2.5, 1.35])),
        (vec3(0.5, 0.36, 0.33), lid_crease(build, at) * 0.8),
        (vec3(0.3, 0.2, 0.18), ramp(0.16, 0.03, lids) * (0.4 + 0.6 * ramp(2.0, 4.2, at.x))),
        (vec3(0.75, 0.64, 0.6), furrows(build, at) * 0.6),
        (vec3(0.25, 0.13, 0.11), spot(at, nostril, build.pick([0.55, 0.27], [0.42, 0.2]))),
        (build.pick(vec3(0.8, 0.62, 0.66), vec3(0.76, 0.28, 0.36)) * (0.92 - 0.12 * above.signum()), in_lips),
        (vec3(0.22, 0.13, 0.13), bell(above / 0.12) * ramp(1.12, 0.98, across)),
        (build.pick(vec3(0.04, 0.05, 0.06), vec3(0.045, 0.05, 0.07)), brow(build, at)),
    ];
    layers.iter().map(|&(color, cover)| Vec3::ONE.lerp(color, cover)).product()
}

/// The skin's base map. Brows, lids and lips need finer edges than vertices could give them.
pub fn complexion(build: Build) -> Map {
    let size = UVec2::new(256, 512);
    let image = Image::from_fn(size, |texel| {
        let uv = (texel.as_vec2() + 0.5) / size.as_vec2() * SPAN;
        paint(build, vec2(uv.x, TOP - uv.y), hash(texel.as_ivec2(), 11)).map(linear_to_srgb).extend(1.0)
    });
    Map {
        transform: UvTransform { scale: (SPAN * METRES).recip(), ..UvTransform::default() },
        sampling: Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() },
        ..Map::new(image)
    }
}
