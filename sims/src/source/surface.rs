//! Points that lie evenly over a model's surface, and follow its nodes and bones.

use diptych_assets::generate::hash;
use diptych_assets::{Model, Part, Scratch, Topology};
use glam::{Affine3A, IVec2, Vec3, Vec4};

/// As in `launch.wesl`.
pub const POINTS: usize = 2048;

/// A share of a point, in the space of a node.
struct Tie {
    point: usize,
    node: usize,
    share: f32,
    position: Vec3,
    /// As long as the distance between points.
    normal: Vec3,
}

/// Where on a model an emitter starts things. Morph targets do not move them.
pub struct Sites(Vec<Tie>);

impl Sites {
    /// Sites spread evenly over a model; `None` if it shows no triangle.
    pub fn on(model: &Model) -> Option<Self> {
        Self::on_materials(model, |_| true)
    }

    /// Sites spread evenly over some of a model's materials, by their indices; `None` if those have no triangle.
    pub fn on_materials(model: &Model, is_wanted: impl Fn(usize) -> bool) -> Option<Self> {
        let mut rest = Vec::new();
        model.place_nodes(&model.rest_pose(), Affine3A::IDENTITY, &mut rest);
        let ties_of = |part: &Part, corner: u32| -> Vec<(usize, f32, Affine3A)> {
            let influences = part.primitive.vertices[corner as usize].influences();
            match part.skin {
                Some(skin) => influences.map(|(at, share)| (skin.joints[at], share, skin.inverse_binds[at])).collect(),
                None => vec![(part.node, 1.0, part.instance)],
            }
        };
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for part in model
            .parts()
            .filter(|own| own.primitive.topology == Topology::Triangles && is_wanted(own.primitive.material))
        {
            for &corners in part.primitive.indices.as_chunks::<3>().0 {
                let Some(&(node, _, bind)) = ties_of(&part, corners[0]).first() else { continue };
                let place =
                    |at: u32| (rest[node] * bind).transform_point3(part.primitive.vertices[at as usize].position);
                let [a, b, c] = corners.map(place);
                area += f64::from((b - a).cross(c - a).length()) / 2.0;
                triangles.push((area, part, corners));
            }
        }
        let spacing = Some((area / POINTS as f64).sqrt() as f32).filter(|own| own.is_normal())?;
        let ties = (0..POINTS).flat_map(|point| {
            let chance = |which| hash(IVec2::new(point as i32, which), 5);
            let wanted = area * (point as f64 + f64::from(chance(0))) / POINTS as f64;
            let (_, part, corners) =
                &triangles[triangles.partition_point(|own| own.0 < wanted).min(triangles.len() - 1)];
            let [a, b, c] = corners.map(|at| part.primitive.vertices[at as usize].position);
            let position = a.lerp(b.lerp(c, chance(1)), chance(2).sqrt());
            let (normal, rest) = ((b - a).cross(c - a), &rest);
            ties_of(part, corners[1]).into_iter().map(move |(node, share, bind)| {
                let normal = bind.transform_vector3(normal);
                let normal = normal * spacing / rest[node].transform_vector3(normal).length().max(1e-30);
                Tie { point, node, share, position: bind.transform_point3(position), normal }
            })
        });
        Some(Self(ties.collect()))
    }

    /// For each point, its place with the distance between points, and its normal.
    pub(super) fn placed(&self, nodes: &[Affine3A]) -> Scratch<[Vec4; 2]> {
        let mut sums = Scratch::<_>::from_iter(std::iter::repeat_n([Vec3::ZERO; 2], POINTS));
        for (tie, node) in
            self.0.iter().filter_map(|tie| Some((tie, nodes.get(tie.node).filter(|own| own.is_finite())?)))
        {
            sums[tie.point][0] += node.transform_point3(tie.position) * tie.share;
            sums[tie.point][1] += node.transform_vector3(tie.normal) * tie.share;
        }
        let texels =
            |[position, normal]: [Vec3; 2]| [position.extend(normal.length()), normal.normalize_or_zero().extend(0.0)];
        sums.iter().copied().map(texels).collect()
    }
}
