//! Finds the strands among a model's bones, and how they lie at rest.

use std::collections::VecDeque;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Model, Part as ModelPart};
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::Part;

/// A chain of bones. Each has a particle at its start, and the last has one at its tip too.
#[derive(Clone, Debug)]
pub struct Strand {
    pub part: usize,
    pub nodes: Vec<usize>,
    /// Where its particles are at rest.
    pub points: Vec<Vec3>,
    /// For each bone at rest: z runs along it, and y is its face.
    pub frames: Vec<Quat>,
    /// The strand and the bone that it branches from, unless it hangs from the body.
    pub fork: Option<(usize, usize)>,
    /// Its first particle.
    pub first: u32,
}

impl Strand {
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|own| own[0].distance(own[1])).sum()
    }

    /// The particle that is as far along it as one of another strand is.
    pub fn beside(&self, index: usize, other: &Self) -> usize {
        (index * self.nodes.len() + other.nodes.len() / 2) / other.nodes.len()
    }
}

/// A model at rest, at its wearer's scale.
pub struct Rest<'a> {
    pub model: &'a Model,
    pub nodes: Vec<Affine3A>,
    /// The vertices that follow each node more than any other.
    pub flesh: Vec<Vec<Vec3>>,
    pub children: Vec<Vec<usize>>,
}

impl<'a> Rest<'a> {
    pub fn new(model: &'a Model, scale: Vec3) -> Self {
        let (mut nodes, mut flesh, mut children) =
            (Vec::new(), vec![Vec::new(); model.nodes.len()], vec![Vec::new(); model.nodes.len()]);
        model.place_nodes(&model.rest_pose(), Affine3A::from_scale(scale), &mut nodes);
        for ModelPart { node, instance, primitive, skin, .. } in model.parts() {
            for vertex in &primitive.vertices {
                let (node, bind) = match skin.zip(vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1))) {
                    Some((skin, (joint, _))) => (skin.joints[joint], skin.inverse_binds[joint]),
                    None => (node, instance),
                };
                flesh[node].push(nodes[node].transform_point3(bind.transform_point3(vertex.position)));
            }
        }
        model
            .nodes
            .iter()
            .enumerate()
            .for_each(|(index, own)| own.parent.into_iter().for_each(|parent| children[parent].push(index)));
        Self { model, nodes, flesh, children }
    }

    pub fn place(&self, node: usize) -> Vec3 {
        self.nodes[node].translation.into()
    }

    /// The first bone of each strand that a part names.
    pub fn roots(&self, name: &str, part: &Part) -> Result<Vec<usize>, SettingError> {
        let (mut roots, nodes, own) = (Vec::new(), &self.model.nodes, [name.to_owned()]);
        for wanted in part.bones.as_ref().map_or(&own[..], super::Names::all) {
            let is_like =
                |node: usize| wanted.contains('*') && is_like(&wanted.to_lowercase(), &nodes[node].name.to_lowercase());
            let tops: Vec<_> =
                (0..nodes.len()).filter(|&node| is_like(node) && !nodes[node].parent.is_some_and(is_like)).collect();
            let named =
                || setting::find_word("bone", wanted, nodes.iter().map(|own| own.name.as_str())).map(|own| vec![own]);
            for top in
                if tops.is_empty() { named().map_err(|problem| SettingError::new("bones", problem))? } else { tops }
            {
                if self.children[top].len() > 1 { roots.extend(&self.children[top]) } else { roots.push(top) }
            }
        }
        Ok(roots)
    }

    /// Where the last bone of a chain ends. `None` if it moves nothing, and so only marks the end of the one before.
    fn tip(&self, node: usize) -> Option<Vec3> {
        let (start, flesh) = (self.place(node), &self.flesh[node]);
        let way = flesh.iter().map(|&own| own - start).sum::<Vec3>().try_normalize()?;
        Some(start + way * flesh.iter().map(|&own| (own - start).dot(way)).fold(0.0, f32::max))
    }

    /// The strands from some roots, each before those that branch from it. They are numbered from `first`.
    pub fn strands(&self, part: usize, roots: &[usize], first: usize) -> Vec<Strand> {
        let (mut strands, mut waiting) = (Vec::new(), VecDeque::from_iter(roots.iter().map(|&root| (root, None))));
        while let Some((root, fork)) = waiting.pop_front() {
            let chain: Vec<_> =
                std::iter::successors(Some(root), |&node| self.children[node].first().copied()).collect();
            let (mut nodes, mut points, mut forks) = (Vec::new(), vec![self.place(root)], Vec::new());
            for (index, &node) in chain.iter().enumerate() {
                // A bone with no length is carried by the one before it.
                let end = chain.get(index + 1).map(|&next| self.place(next)).or_else(|| self.tip(node));
                if let Some(end) = end.filter(|own| own.distance(self.place(node)) > 1e-4) {
                    nodes.push(node);
                    points.push(end);
                }
                forks.extend(self.children[node].iter().skip(1).map(|&child| (child, nodes.len().checked_sub(1))));
            }
            let own = first + strands.len();
            waiting.extend(forks.into_iter().map(|(child, bone)| (child, bone.map(|bone| (own, bone)).or(fork))));
            if !nodes.is_empty() {
                strands.push(Strand { part, nodes, points, frames: Vec::new(), fork, first: 0 });
            }
        }
        strands
    }

    /// Gives a strand its frames. Its face is across `side` if it has neighbours, and else the way that its flesh is thinnest.
    pub fn frame(&self, strand: &mut Strand, side: impl Fn(usize) -> Option<Vec3>) {
        let mut across = Vec3::X;
        let frame = |(index, ends): (usize, &[Vec3])| {
            let along = (ends[1] - ends[0]).normalize();
            let (a, b) = along.any_orthonormal_pair();
            let spread = self.flesh[strand.nodes[index]]
                .iter()
                .map(|&own| glam::Vec2::new((own - ends[0]).dot(a), (own - ends[0]).dot(b)));
            let doubled = spread.map(|own| own.rotate(own)).sum::<glam::Vec2>().try_normalize();
            let widest =
                doubled.map(|own| glam::Vec2::from_angle(0.5 * own.to_angle())).map(|own| a * own.x + b * own.y);
            across = side(index + 1).or(widest).unwrap_or(across).reject_from_normalized(along).normalize_or(a);
            Quat::from_mat3(&Mat3::from_cols(across, along.cross(across), along)).normalize()
        };
        strand.frames = strand.points.windows(2).enumerate().map(frame).collect();
    }
}

fn is_like(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = pieces.next().and_then(|first| name.strip_prefix(first));
    let rest = rest.and_then(|own| own.strip_suffix(pieces.next_back().unwrap_or_default()));
    rest.and_then(|own| pieces.try_fold(own, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Puts a sheet's roots in order from one side to the other, and says whether they close into a ring.
pub fn side_by_side(rest: &Rest, roots: &mut [usize]) -> bool {
    let middle = |root: usize| {
        let chain: Vec<_> = std::iter::successors(Some(root), |&node| rest.children[node].first().copied()).collect();
        chain.iter().map(|&node| rest.place(node)).sum::<Vec3>() / chain.len() as f32
    };
    let mut all: Vec<_> = roots.iter().map(|&root| (root, middle(root))).collect();
    for next in 1..all.len() {
        let apart = |index: &usize| all[*index].1.distance(all[next - 1].1);
        let nearest = (next..all.len()).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(next);
        all.swap(next, nearest);
    }
    // From a start in its middle, that went out to one side and then jumped back. Cutting at each long jump mends it.
    let gap = |all: &[(usize, Vec3)], index: usize| all[index].1.distance(all[(index + 1) % all.len()].1);
    let path = |all: &[(usize, Vec3)]| (0..all.len() - 1).map(|index| gap(all, index)).sum::<f32>();
    let turned = |cut: usize| all[..cut].iter().rev().chain(&all[cut..]).copied().collect::<Vec<_>>();
    let Some(mut all) = (0..all.len()).map(turned).min_by(|a, b| path(a).total_cmp(&path(b))) else { return false };
    let widest = (0..all.len()).max_by(|&a, &b| gap(&all, a).total_cmp(&gap(&all, b))).unwrap_or(0);
    all.rotate_left((widest + 1) % roots.len());
    roots.iter_mut().zip(&all).for_each(|(root, own)| *root = own.0);
    all.len() >= 4 && gap(&all, all.len() - 1) < 1.7 * path(&all) / (all.len() - 1) as f32
}
