//! Trees of tubes and cards.

mod foliage;

use std::f32::consts::TAU;

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Pattern, earth, hash};
use crate::{AlphaMode, Color, Map, MapKind, Material, Mesh, Model, Node, Primitive, Sampling, Vertex, Wrap, choice};

const GOLDEN_ANGLE: f32 = 2.399_963;

choice! {
    /// A generated plant.
    #[derive(Default)]
    pub enum Species {
        /// A conifer 16 m tall.
        #[default]
        Spruce = "spruce",
        /// A spruce under snow.
        Snowy = "snowy",
        /// A broad tree 12 m tall.
        Beech = "beech",
        /// A rosette of fronds 0.8 m tall.
        Fern = "fern",
    }
}

struct Grower {
    wood: Primitive,
    leaves: Primitive,
    seed: u32,
    drawn: i32,
}

impl Grower {
    /// From -1 to 1.
    fn chance(&mut self) -> f32 {
        self.drawn += 1;
        2.0 * hash(IVec2::new(self.drawn, 0), self.seed) - 1.0
    }

    fn jitter(&mut self) -> Vec3 {
        Vec3::new(self.chance(), self.chance(), self.chance())
    }

    /// Around points that each have a radius.
    fn tube(&mut self, spine: &[(Vec3, f32)], sides: u32) {
        let (first, last, mut run) = (self.wood.vertices.len() as u32, spine.len() - 1, 0.0);
        let mut across = (spine[1].0 - spine[0].0).normalize().any_orthonormal_vector();
        for (index, &(middle, radius)) in spine.iter().enumerate() {
            let along = (spine[(index + 1).min(last)].0 - spine[index.saturating_sub(1)].0).normalize();
            (across, run) =
                (across.reject_from(along).normalize(), run + middle.distance(spine[index.saturating_sub(1)].0));
            self.wood.vertices.extend((0..=sides).map(|side| {
                let out = Quat::from_axis_angle(along, TAU * (side % sides) as f32 / sides as f32) * across;
                let uv = Vec2::new(side as f32 / sides as f32 * (TAU * spine[0].1).ceil(), -run);
                Vertex::new(middle + out * radius, out, uv)
            }));
        }
        let corners = (0..last as u32 * (sides + 1)).filter(|own| own % (sides + 1) < sides);
        self.wood
            .indices
            .extend(corners.flat_map(|own| [0, 1, sides + 2, 0, sides + 2, sides + 1].map(|step| first + own + step)));
    }

    /// A strip along some points, with the picture's foot at the first. Its shade goes from one value to another.
    fn card(&mut self, spine: &[Vec3], half_width: Vec3, shades: [f32; 2]) {
        let (first, last) = (self.leaves.vertices.len() as u32, spine.len() - 1);
        let tint = Vec3::splat(0.92 + 0.08 * self.chance()) + Vec3::new(0.03, 0.01, 0.0) * self.chance();
        let normal = half_width.cross(spine[last] - spine[0]).normalize();
        for (index, &middle) in spine.iter().enumerate() {
            let along = index as f32 / last as f32;
            let color = (tint * (shades[0] + (shades[1] - shades[0]) * along)).min(Vec3::ONE).extend(1.0);
            let corner = |side: f32| Vertex {
                color,
                ..Vertex::new(middle + half_width * side, normal, Vec2::new(0.5 + 0.5 * side, 1.0 - along))
            };
            self.leaves.vertices.extend([-1.0, 1.0].map(corner));
        }
        self.leaves
            .indices
            .extend((0..last as u32).flat_map(|own| [0, 1, 3, 0, 3, 2].map(|step| first + 2 * own + step)));
    }

    fn trunk(&mut self, height: f32, radius: f32, wander: f32) -> Vec<(Vec3, f32)> {
        let ring = |share: f32| {
            let flare = 1.0 + 0.55 * (1.0 - share / 0.06).max(0.0).powi(2);
            (
                Vec3::Y * share * height + self.jitter().with_y(0.0) * wander * share.max(0.0).sqrt(),
                radius * flare * (1.02 - share),
            )
        };
        let spine = [-0.04, 0.01, 0.06, 0.2, 0.4, 0.6, 0.8, 1.0].map(ring);
        self.tube(&spine, 8);
        spine.into()
    }

    fn spruce(&mut self) {
        const BOUGHS: u32 = 120;
        let trunk = self.trunk(15.6, 0.22, 0.06);
        for bough in 0..BOUGHS {
            // They stand in whorls of six.
            let share = (((bough / 6 * 6) as f32 + 1.0 + self.chance()) / BOUGHS as f32).powf(0.85);
            let (root, out) =
                (at_height(&trunk, 2.3 + 13.2 * share), heading(bough as f32 * GOLDEN_ANGLE + 0.4 * self.chance()));
            let length = (0.45 + 2.75 * (1.0 - share) * (0.75 + 2.5 * share).min(1.0)) * (1.0 + 0.25 * self.chance());
            let rise = -0.5 + 1.0 * share * share + 0.12 * self.chance();
            let spine = [0.0, 0.55, 1.0].map(|own: f32| root + (out + Vec3::Y * (rise + 0.24 * own)) * (length * own));
            if share < 0.5 {
                self.tube(&[(spine[0], 0.03), (spine[1] - Vec3::Y * 0.03, 0.012)], 3);
            }
            let (side, roll) = (out.cross(Vec3::Y), 0.25 * self.chance());
            for lean in [-0.55, 0.55] {
                self.card(
                    &spine,
                    (side + Vec3::Y * (lean + roll)).normalize() * (0.14 + 0.26 * length),
                    [0.3 + 0.3 * share, 1.05],
                );
            }
        }
        for side in [Vec3::X, Vec3::Z] {
            let tip = trunk[trunk.len() - 1].0;
            self.card(&[tip - Vec3::Y * 0.9, tip + Vec3::Y * 0.4], side * 0.26, [0.8, 1.0]);
        }
    }

    fn beech(&mut self) {
        const LIMBS: u32 = 15;
        let (trunk, heart) = (self.trunk(9.5, 0.3, 0.25), Vec3::Y * 7.2);
        for limb in 0..LIMBS {
            let share = limb as f32 / (LIMBS - 1) as f32;
            let (root, out) =
                (at_height(&trunk, 2.8 + 6.0 * share), heading(limb as f32 * GOLDEN_ANGLE + 0.4 * self.chance()));
            let reach =
                (out * (1.0 - 0.8 * share * share) + Vec3::Y * (0.3 + 0.4 * share)) * (3.7 + 0.7 * self.chance());
            let spine = [0.0, 0.35, 0.7, 1.0].map(|own: f32| {
                (
                    root + reach * own + (self.jitter() * 0.25 + Vec3::Y * (0.5 - 0.6 * own)) * own,
                    (0.11 - 0.05 * share) * (1.15 - own),
                )
            });
            self.tube(&spine, 4);
            for twig in 0..4 {
                let from = spine[1 + twig * 2 / 3].0;
                let to = if twig == 3 {
                    spine[3].0
                } else {
                    from + (self.jitter() + reach.normalize() * 0.6).normalize() * 1.5
                };
                if twig < 3 {
                    self.tube(&[(from, 0.03), (to, 0.008)], 3);
                }
                for _ in 0..8 {
                    let foot = to + self.jitter() * Vec3::new(0.6, 0.4, 0.6);
                    let way = ((foot - heart).normalize() * 0.6 + self.jitter() * Vec3::new(1.0, 0.6, 1.0)).normalize();
                    let side = way.cross(Vec3::Y + self.jitter() * 0.9).normalize();
                    let shade = (0.2 + 0.17 * (foot - heart).length() + 0.04 * (foot.y - heart.y)).clamp(0.3, 1.0);
                    self.card(&[foot - way * 0.3, foot + way * 1.1], side * 0.62, [0.8 * shade, 1.1 * shade]);
                }
            }
        }
    }

    fn fern(&mut self) {
        for frond in 0..12 {
            let (out, spread) =
                (heading(frond as f32 * GOLDEN_ANGLE), 0.3 + 0.05 * frond as f32 + 0.06 * self.chance());
            let spine = [0.0, 0.35, 0.7, 1.0].map(|own: f32| {
                out * (0.03 + spread * own * (0.5 + 0.6 * own)) + Vec3::Y * own * (1.35 - (0.35 + 0.7 * spread) * own)
            });
            self.card(&spine, out.cross(Vec3::Y) * 0.17, [0.45, 1.05]);
        }
    }
}

fn heading(angle: f32) -> Vec3 {
    Vec2::from_angle(angle).extend(0.0).xzy()
}

fn at_height(spine: &[(Vec3, f32)], height: f32) -> Vec3 {
    let above = spine.partition_point(|own| own.0.y < height).clamp(1, spine.len() - 1);
    let (low, high) = (spine[above - 1].0, spine[above].0);
    low.lerp(high, (height - low.y) / (high.y - low.y))
}

pub fn tree(species: Species, seed: u32) -> Model {
    let mut grower = Grower {
        wood: Primitive::default(),
        leaves: Primitive { material: 1, ..Primitive::default() },
        seed,
        drawn: 0,
    };
    match species {
        Species::Spruce | Species::Snowy => grower.spruce(),
        Species::Beech => grower.beech(),
        Species::Fern => grower.fern(),
    }
    let [color, accent] = if species == Species::Beech {
        [0x857d6e, 0x57503f].map(|own| Color::srgb(own).0)
    } else {
        earth::colors(Pattern::Bark)
    };
    let mut bark =
        Material { name: "bark".into(), base_color: color.extend(1.0), roughness: 0.9, ..Material::default() };
    if species != Species::Fern {
        Pattern::Bark.paint(&mut bark, Some(Color(accent)), 1.0);
    }
    let mut leaves = Material {
        name: "leaves".into(),
        alpha: AlphaMode::Mask(0.5),
        double_sided: true,
        roughness: 0.75,
        specular: 0.3,
        ..Material::default()
    };
    leaves.translucency = if species == Species::Beech { 0.4 } else { 0.28 };
    let sampling = Sampling { wrap: [Wrap::Clamp; 2], ..Sampling::default() };
    leaves.maps[MapKind::BaseColor as usize] = Some(Map { sampling, ..Map::new(foliage::picture(species)) });
    let primitives = [grower.wood, grower.leaves].into_iter().filter(|own| !own.indices.is_empty()).collect();
    let mut model = Model {
        nodes: vec![Node { name: "tree".into(), mesh: Some(0), ..Node::default() }],
        meshes: vec![Mesh { primitives, ..Mesh::default() }],
        materials: vec![bark, leaves],
        ..Model::default()
    };
    model.fill_tangents();
    model
}
