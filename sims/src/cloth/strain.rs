//! Measures how well a character's cloth holds together.

use super::algebra::V;
use super::character::Character;
use super::lanes::Real;
use super::layers::Worn;

/// The worst of a character's cloth after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Strain {
    /// The most that a strand is longer than at rest, or that a held tip is off its place, as a share of the strand.
    pub strands: f32,
    /// The share by which its links are longer than at rest, all together. Those that are slack count as at rest.
    pub links: f32,
    /// The share by which the link that is stretched most is longer than at rest.
    pub worst_link: f32,
    /// The number of its particles.
    pub particles: usize,
    /// How many particles are in its wearer's capsules, and over a centimetre deeper than they lie at rest.
    pub in_body: usize,
    /// How many particles are on the wrong side of another layer.
    pub crossed: usize,
}

impl Strain {
    pub(super) fn of<R: Real>(character: &Character<R>) -> Self {
        let (solver, strands, particles) = (&character.solver, &character.rig.strands, &character.solver.particles);
        let (mut layers, fabrics) = (solver.layers.clone(), &solver.fabrics[..]);
        let worn = Worn { strands, bones: &solver.edges[solver.links..], fabrics, particles };
        layers.fit(worn);
        layers.find_tangles(worn, 0..fabrics.len());
        let crossed = layers.tangles.chunk_by(|a, b| a.0 == b.0).count();
        let mut own = Self { particles: particles.now.len() - 1, crossed, ..Self::default() };
        let capsules: Vec<_> =
            character.capsules().iter().map(|(own, parts)| (own.placed::<f32>(own), parts)).collect();
        for (strand, hold) in strands.iter().zip(character.holds()) {
            let (first, last) = (strand.first, strand.first + strand.nodes.len() as u32);
            let off =
                if solver.fabrics[strand.part].are_tips_held { particles.at(last).distance(hold.tip) } else { 0.0 };
            let length: f32 = (first..last).map(|own| particles.at(own).distance(particles.at(own + 1))).sum();
            own.strands = own.strands.max((length + off) / strand.length() - 1.0);
            let is_inside = |index: &u32| {
                let (at, allowed) =
                    (V::all(particles.at(*index)), (particles.before[*index as usize].w - 0.01).min(0.0));
                capsules
                    .iter()
                    .any(|(own, parts)| *parts >> strand.part & 1 == 1 && own.touch(at, at).distance < allowed)
            };
            own.in_body += (first..=last).filter(|&own| particles.is_free(own)).filter(is_inside).count();
        }
        let mut whole = 0.0;
        for (batch, lane) in
            solver.edges[..solver.links].iter().flat_map(|own| (0..R::LANES).map(move |lane| (own, lane)))
        {
            let rest = batch.length.lane(lane) * f32::from(solver.fabrics[batch.part].links > 0.0);
            if rest > 0.0 {
                let excess = (particles.at(batch.from[lane]).distance(particles.at(batch.to[lane])) - rest).max(0.0);
                (own.links, own.worst_link, whole) =
                    (own.links + excess, own.worst_link.max(excess / rest), whole + rest);
            }
        }
        Self { links: own.links / f32::max(whole, 1e-9), ..own }
    }
}
