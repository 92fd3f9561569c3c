//! The city's shared materials, and the flat shapes that cost least when there are thousands of them.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::generate::fractal;
use crate::generate::pattern::{Swatch, Texel, lay, set_in, tile};
use crate::generate::set::stage::{Stage, facing};
use crate::generate::set::stuff::{Paint, Stuff};
use crate::generate::set::{Place, textures};
use crate::{MapKind, Material, Mesh, Primitive};

/// The first of the model's materials, in order. Here `Sign` is window glass.
const SHARED: [Stuff; 7] =
    [Stuff::Matt, Stuff::Gloss, Stuff::Sign, Stuff::Cloth, Stuff::Sprays, Stuff::Wood, Stuff::Ground];

/// What walls are made of: plaster, stone and brick.
pub struct Palette(pub [Material; 3]);

impl Palette {
    pub fn new() -> Self {
        let walls = [(5.0, textures::plaster as fn(Vec2) -> Texel), (4.5, textures::masonry), (2.2, bricks)];
        Self(walls.map(|(repeat, texel)| {
            let mut material = Material { roughness: 0.9, ..Material::default() };
            lay(&mut material, MapKind::BaseColor, Swatch::new(512, texel).colors(|_| 1.0), repeat);
            material
        }))
    }

    pub fn shared(&self) -> Vec<Material> {
        let material = |stuff: Stuff| match stuff {
            Stuff::Sign => Material { name: "glass".into(), roughness: 0.08, ior: 2.3, ..Material::default() },
            Stuff::Ground => {
                let mut own = Material { name: "paving".into(), roughness: 0.7, ..stuff.material(Place::Street) };
                own.maps[MapKind::MetallicRoughness as usize] = None;
                own
            }
            _ => stuff.material(Place::Bath),
        };
        SHARED.map(material).into()
    }
}

fn bricks(uv: Vec2) -> Texel {
    let ((chance, inset), stain) = (tile(uv, [9, 28].into(), 0.5), fractal(uv, 2, 4, 3));
    let flat = |color: Vec3| Texel { color, roughness: 1.0, height: 0.0 };
    let face = vec3(0.55, 0.48, 0.46).lerp(vec3(0.95, 0.88, 0.8), chance) * (0.7 + 0.45 * stain);
    set_in(flat(face), flat(vec3(0.75, 0.95, 1.0)), inset / 0.004)
}

/// A primitive for each material that something is built of.
pub fn built(build: impl FnOnce(&mut Stage)) -> Mesh {
    let mut stage = Stage::default();
    build(&mut stage);
    let primitive = |(material, stuff): (usize, Stuff)| {
        let (mut own, mut known) = (Primitive { material, ..Primitive::default() }, vec![None; stage.vertices.len()]);
        for corner in stage.faces.iter().filter(|face| face.stuff == stuff).flat_map(|face| face.corners) {
            own.indices.push(*known[corner as usize].get_or_insert_with(|| {
                own.vertices.push(stage.vertices[corner as usize]);
                own.vertices.len() as u32 - 1
            }));
        }
        (!own.indices.is_empty()).then_some(own)
    };
    Mesh { primitives: SHARED.into_iter().enumerate().filter_map(primitive).collect(), ..Mesh::default() }
}

/// Built once for each level of detail, which is given its number. `errors` are those of all but the first, in metres.
pub fn in_levels(errors: &[f32], build: impl Fn(&mut Stage, usize)) -> Mesh {
    let levels =
        [0.0].iter().chain(errors).enumerate().map(|(level, &error)| (built(|s| build(s, level)), Some(error)));
    Mesh::of_levels(&levels.collect::<Vec<_>>())
}

impl Stage {
    /// From its lower left corner on, counter-clockwise. `shade` multiplies the paint at its foot and at its top.
    pub(super) fn facet(&mut self, paint: Paint, corners: [Vec3; 4], shade: [f32; 2]) {
        let [a, b, c, _] = corners;
        let (normal, right) = (facing([a, b, c]).normalize(), (b - a).normalize());
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| {
            let at = corners[index];
            self.vertex(at, normal, vec2(at.dot(right), at.dot(right.cross(normal))), paint.tint * shade[index / 2])
        });
        self.face(paint.stuff, [a, b, c]);
        self.face(paint.stuff, [a, c, d]);
    }

    /// A rectangle that faces +z.
    pub(super) fn pane(
        &mut self,
        paint: Paint,
        [left, right]: [f32; 2],
        [low, high]: [f32; 2],
        z: f32,
        shade: [f32; 2],
    ) {
        self.facet(paint, [[left, low], [right, low], [right, high], [left, high]].map(|[x, y]| vec3(x, y, z)), shade);
    }

    /// A box that stands out from a wall, and so has no back.
    pub(super) fn ledge(&mut self, paint: Paint, [left, right]: [f32; 2], [low, high]: [f32; 2], [back, z]: [f32; 2]) {
        self.pane(paint, [left, right], [low, high], z, [0.92, 1.0]);
        let around = [vec2(left, low), vec2(right, low), vec2(right, high), vec2(left, high)];
        for (index, shade) in [[0.4, 0.7], [0.6, 0.9], [0.8, 1.0], [0.6, 0.9]].into_iter().enumerate() {
            let (from, to) = (around[index], around[(index + 1) % 4]);
            self.facet(paint, [from.extend(back), to.extend(back), to.extend(z), from.extend(z)], shade);
        }
    }

    /// Four faces between two level rectangles about the y axis, each given as half its width, its height and half its depth.
    pub(super) fn girdle(&mut self, paint: Paint, low: Vec3, high: Vec3, shade: [f32; 2]) {
        let around = [vec3(-1.0, 1.0, 1.0), Vec3::ONE, vec3(1.0, 1.0, -1.0), vec3(-1.0, 1.0, -1.0)];
        for (from, to) in around.into_iter().zip(around.into_iter().cycle().skip(1)) {
            self.facet(paint, [low * from, low * to, high * to, high * from], shade);
        }
    }

    /// The level rectangle that closes a girdle.
    pub(super) fn lid(&mut self, paint: Paint, corner: Vec3) {
        self.facet(
            paint,
            [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, z]| corner * vec3(x, 1.0, z)),
            [1.0; 2],
        );
    }
}
