//! One character's particles and constraints, and the order in which a step takes them.

use diptych_assets::{HeightField, Scratch};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::air::Air;
use super::algebra::V;
use super::edges::{Batch, ESCAPE, batches, braces};
use super::lanes::Real;
use super::layers::{Layers, Worn};
use super::part::Fabric;
use super::particles::Particles;
use super::rig::Rig;
use super::rods::{Flight, Hold, Packet, Substep, Swept};
use super::sheet::Sheet;
use super::solid::{Placed, Solid};
use crate::aabb::Aabb;

/// Beyond where its speed would take it in a step, a particle is taken to stay within so many metres, on a wearer of a person's height.
const STRAYING: f32 = 0.025;
/// How far behind a mesh's triangle a particle is still pushed out, on the same.
const MESH_DEPTH: f32 = 0.1;
/// A particle looks for another triangle of a mesh once in so many steps.
const LOOKING_STEPS: u32 = 12;
/// A sheet is kept spread between strands that are so many apart.
const RIB: usize = 4;
/// So many batches of edges share a first look at the solids.
const GROUP: usize = 8;
/// A link that is so many times its length holds like a contact.
const TAUT: f32 = 1.01;

/// A solid over one step.
#[derive(Clone, Copy)]
pub struct Moving {
    pub places: [Solid; 2],
    /// A bit for each part that meets it.
    pub parts: u64,
}

/// All that one step is taken through. Places are counted from the character's own origin.
pub struct Stride<'a> {
    pub seconds: f32,
    pub substeps: u32,
    pub number: u32,
    /// The shares of the way from the first of each pair to the second at which it starts and ends.
    pub span: [f32; 2],
    pub holds: [&'a [Hold]; 2],
    pub solids: &'a [Moving],
    pub velocity: Vec3,
    pub air: &'a Air,
    /// Whether the air of the step before is unknown.
    pub is_fresh: bool,
    pub water: f32,
    /// With where the character's origin is in it.
    pub ground: Option<(&'a HeightField, Vec3)>,
    pub layer_gap: f32,
}

/// What a step finds once, and its substeps solve.
#[derive(Clone, Default)]
struct Pairs {
    reaches: Vec<Aabb>,
    /// A batch of edges, and where its solids end in the next list.
    batches: Vec<(usize, usize)>,
    solids: Vec<usize>,
    /// A particle, the ground's normal and a point of it.
    ground: Vec<(u32, Vec3, Vec3)>,
}

#[derive(Clone)]
pub struct Solver<R> {
    pub particles: Particles,
    pub packets: Vec<Packet<R>>,
    /// For each strand, its packet and its lane.
    pub lanes: Vec<(usize, usize)>,
    /// The links, and then the bones.
    pub edges: Vec<Batch<R>>,
    pub links: usize,
    diagonals: Vec<Batch<R>>,
    ribs: Vec<Batch<R>>,
    pub layers: Layers<R>,
    pub fabrics: Vec<Fabric>,
    /// For each particle: its part, and how far it is from its wearer at rest.
    parts: Vec<usize>,
    clearances: Vec<f32>,
    /// For each mesh and particle, the triangle that was nearest.
    pub triangles: Vec<Vec<Option<u32>>>,
    pairs: Pairs,
    holds: Vec<Hold>,
    placed: Vec<Placed<R>>,
    flights: Vec<Vec<Flight<R>>>,
    swept: Vec<Swept<R>>,
}

impl<R: Real> Solver<R> {
    /// At rest.
    pub fn new(rig: &Rig, fabrics: Vec<Fabric>) -> Self {
        let strands = &rig.strands;
        let points = strands.iter().flat_map(|own| &own.points).map(|own| own.extend(1.0));
        let rest: Vec<_> = [Vec4::ZERO].into_iter().chain(points).collect();
        let particles = Particles { now: rest.clone(), before: rest.clone(), loose: rest.clone() };
        let mut order: Vec<_> = (0..strands.len()).collect();
        order.sort_by_key(|&own| strands[own].nodes.len());
        let alike = order.chunk_by(|&a, &b| strands[a].nodes.len() == strands[b].nodes.len());
        let packets: Vec<Packet<R>> =
            alike.flat_map(|own| own.chunks(R::LANES)).map(|own| Packet::new(own, strands)).collect();
        let mut lanes = vec![(0, 0); strands.len()];
        packets
            .iter()
            .enumerate()
            .for_each(|(index, own)| (0..own.used).for_each(|lane| lanes[own.strands[lane]] = (index, lane)));

        let ([mut links, mut bones, mut diagonals, mut ribs], mut layers) =
            (<[Vec<_>; 4]>::default(), Layers::default());
        for (part, (pairs, inside)) in rig.neighbours.iter().enumerate() {
            let across = |pair: [usize; 2]| {
                let [left, right] = pair.map(|own| &strands[own]);
                let (long, short) = if left.nodes.len() >= right.nodes.len() { (left, right) } else { (right, left) };
                (0..long.points.len())
                    .map(move |own| [long.first + own as u32, short.first + short.beside(own, long) as u32])
            };
            links.extend(batches(part, pairs.iter().copied().flat_map(across), &rest));
            diagonals.extend(braces(
                part,
                pairs.iter().flat_map(|&own| across(own).zip(across(own).skip(1)).map(Into::into)),
                &rest,
            ));
            let is_ring = pairs.first().zip(pairs.last()).is_some_and(|(first, last)| first[0] == last[1]);
            let further = pairs.iter().cycle().skip(RIB - 1).take(if is_ring {
                pairs.len()
            } else {
                pairs.len().saturating_sub(RIB - 1)
            });
            let spans = pairs.iter().zip(further).map(|(near, far)| [near[0], far[1]]).filter(|own| own[0] != own[1]);
            ribs.extend(batches(part, spans.flat_map(across), &rest));
            let own: Vec<_> = strands.iter().filter(|own| own.part == part).collect();
            // Bones that lie side by side share a batch, whose box is then small.
            let rows = own.chunks(R::LANES).flat_map(|own| {
                let row = move |bone: usize| {
                    own.iter().filter(move |own| bone < own.nodes.len()).map(move |own| own.first + bone as u32)
                };
                (0..own.iter().map(|own| own.nodes.len()).max().unwrap_or(0)).flat_map(row)
            });
            bones.extend(batches(part, rows.map(|own| [own, own + 1]), &rest));
            let neighbours = pairs.iter().map(|own| own.map(|own| &strands[own]));
            layers.sheets.extend((!pairs.is_empty()).then(|| Sheet::new(part, neighbours, &particles, *inside)));
        }
        let mut solver = Self {
            flights: packets.iter().map(|own| vec![Flight::default(); own.bones.len() + 1]).collect(),
            swept: vec![Swept::default(); strands.iter().map(|own| own.points.len()).max().unwrap_or(0)],
            parts: [0].into_iter().chain(strands.iter().flat_map(|own| own.points.iter().map(|_| own.part))).collect(),
            clearances: vec![f32::MAX; rest.len()],
            triangles: vec![vec![None; rest.len()]; rig.meshes.len()],
            links: links.len(),
            edges: [links, bones].concat(),
            particles,
            packets,
            diagonals,
            ribs,
            lanes,
            layers,
            fabrics: Vec::new(),
            pairs: Pairs::default(),
            holds: Vec::new(),
            placed: Vec::new(),
        };
        solver.measure_clearances(rig);
        solver.tune(rig, fabrics);
        solver
    }

    /// What lies in a capsule at rest is allowed to stay that deep in any, since a fitted capsule only comes near the body.
    fn measure_clearances(&mut self, rig: &Rig) {
        for (capsule, parts) in rig.capsules(None, Vec3::ZERO).map(|(own, parts)| (own.placed::<R>(&own), parts)) {
            for batch in self.edges.iter().filter(|own| parts >> own.part & 1 == 1) {
                let [from, to] = [batch.from, batch.to].map(|own| V::gather(&self.particles.now, &own).0);
                let [near, far, between] =
                    [(from, from), (to, to), (from, to)].map(|(from, to)| capsule.touch(from, to));
                let sag = between.distance - near.distance - (far.distance - near.distance) * between.share;
                for (ends, own) in [(batch.from, near.distance + sag), (batch.to, far.distance + sag)] {
                    (0..R::LANES).for_each(|lane| {
                        self.clearances[ends[lane] as usize] = self.clearances[ends[lane] as usize].min(own.lane(lane))
                    });
                }
            }
        }
    }

    pub fn tune(&mut self, rig: &Rig, fabrics: Vec<Fabric>) {
        for ((own, &part), &clearance) in
            self.particles.before.iter_mut().zip(&self.parts).zip(&self.clearances).skip(1)
        {
            own.w = fabrics[part].radius.min(clearance);
        }
        self.particles.before[Particles::SPARE as usize].w = -1e9;
        self.packets.iter_mut().for_each(|own| own.tune(&rig.strands, &fabrics, &mut self.particles));
        self.fabrics = fabrics;
    }

    pub fn rotation(&self, strand: usize, bone: usize) -> Quat {
        let (packet, lane) = self.lanes[strand];
        self.packets[packet].bones[bone].rotation.lane(lane)
    }

    pub fn advance(&mut self, rig: &mut Rig, stride: &Stride) {
        self.find_pairs(rig, stride);
        self.find_layers(rig, stride);
        self.packets.iter_mut().for_each(|own| own.feel(stride.air, &rig.strands, &self.particles, stride.is_fresh));
        let [first, last] = stride.span;
        let way = |substep: u32| first + (last - first) * substep as f32 / stride.substeps as f32;
        for substep in 1..=stride.substeps {
            let share = substep as f32 / stride.substeps as f32;
            let step = Substep {
                seconds: stride.seconds / stride.substeps as f32,
                share,
                velocity: stride.velocity,
                water: stride.water,
            };
            self.hold(rig, stride.holds, way(substep));
            for (own, flights) in self.packets.iter_mut().zip(&mut self.flights) {
                own.predict(&mut self.particles, &self.holds, &step, flights);
            }
            self.spread(step.seconds);
            self.link();
            self.layers.solve(&mut self.particles, stride.layer_gap, step.seconds);
            // What moves a particle from here on is a contact, which its strand gives way to.
            self.particles.loose.copy_from_slice(&self.particles.now);
            self.collide(rig, stride, [way(substep - 1), way(substep)], ESCAPE * rig.stature * step.seconds);
            self.layers.solve(&mut self.particles, stride.layer_gap, step.seconds);
            self.edges[..self.links]
                .iter()
                .for_each(|own| own.limit(&mut self.particles.now, self.fabrics[own.part].links, TAUT));
            for (own, flights) in self.packets.iter_mut().zip(&mut self.flights) {
                own.solve(&mut self.particles, &self.holds, &step, flights, &mut self.swept);
            }
        }
    }

    /// A branch follows the bone that it forks from, as that lay a substep ago, and does not pull on it.
    fn hold(&mut self, rig: &Rig, [then, now]: [&[Hold]; 2], share: f32) {
        self.holds.clear();
        for ((then, now), strand) in then.iter().zip(now).zip(&rig.strands) {
            let own = Hold {
                position: then.position.lerp(now.position, share),
                turn: then.turn.lerp(now.turn, share),
                tip: then.tip.lerp(now.tip, share),
            };
            self.holds.push(strand.fork.map_or(own, |(trunk, bone)| {
                let (turn, start) = (
                    self.rotation(trunk, bone) * rig.strands[trunk].frames[bone].inverse(),
                    rig.strands[trunk].first + bone as u32,
                );
                let ahead = 2.0 * self.particles.at(start) - self.particles.was_at(start);
                Hold { position: ahead + turn * (strand.points[0] - rig.strands[trunk].points[bone]), turn, ..own }
            }));
        }
    }

    fn spread(&mut self, seconds: f32) {
        for own in self.ribs.iter().filter(|own| self.fabrics[own.part].spread > 0.0) {
            let Fabric { spread, links, .. } = self.fabrics[own.part];
            let stiffness = (std::f32::consts::TAU * spread * seconds).powi(2);
            own.spread(&mut self.particles.now, links * stiffness / (1.0 + stiffness));
        }
    }

    fn link(&mut self) {
        let links = &mut self.edges[..self.links];
        links.iter_mut().for_each(|own| own.resume(&mut self.particles));
        let cells = &mut self.particles.now;
        self.diagonals.iter().for_each(|own| own.limit(cells, self.fabrics[own.part].links, 1.0));
        links.iter_mut().for_each(|own| own.link(cells, self.fabrics[own.part].links));
        links.iter_mut().rev().for_each(|own| own.link(cells, self.fabrics[own.part].links));
    }

    /// Finds what each particle and edge could meet in a step, apart from other layers.
    pub fn find_pairs(&mut self, rig: &mut Rig, stride: &Stride) {
        let Self { particles, pairs: Pairs { reaches, batches, solids, ground }, fabrics, .. } = self;
        let (straying, ahead) = (STRAYING * rig.stature, stride.substeps as f32);
        let reach = |(now, before): (&Vec4, &Vec4)| {
            Aabb::at(now.truncate())
                .with(Aabb::at((now + (now - before) * ahead).truncate()))
                .grown(before.w.max(0.0) + straying)
        };
        reaches.clear();
        reaches.extend(particles.now.iter().zip(&particles.before).map(reach));
        reaches[Particles::SPARE as usize] = Aabb::EMPTY;

        let over = |Moving { places: [then, now], .. }: &Moving| {
            let [first, last] = stride.span.map(|share| then.toward(now, share));
            (first.bounds().with(last.bounds()), last.placed::<R>(&first))
        };
        let (mut bounds, mut placed) = (Scratch::<Aabb>::default(), Scratch::<Placed<R>>::default());
        for (whole, own) in stride.solids.iter().map(over) {
            bounds.push(whole);
            placed.push(own);
        }
        batches.clear();
        solids.clear();
        let mut near = Scratch::<usize>::default();
        for (first, group) in (0..).step_by(GROUP).zip(self.edges.chunks(GROUP)) {
            let boxes: [_; GROUP] =
                std::array::from_fn(|own| group.get(own).map_or(Aabb::EMPTY, |own| own.bounds(reaches)));
            let whole: Aabb = boxes.into_iter().collect();
            near.clear();
            near.extend((0..bounds.len()).filter(|&own| bounds[own].meets(&whole)));
            for ((index, batch), own) in (first..).zip(group).zip(boxes).filter(|_| !near.is_empty()) {
                let (earlier, is_there) = (solids.len(), index >= self.links || fabrics[batch.part].links > 0.0);
                let is_near = |&solid: &usize| {
                    bounds[solid].meets(&own) & (stride.solids[solid].parts >> batch.part & 1 == 1) & is_there
                };
                batch.could_meet(
                    particles,
                    ahead,
                    straying,
                    near.iter().copied().filter(is_near).map(|own| (own, &placed[own])),
                    solids,
                );
                batches.extend((solids.len() > earlier).then_some((index, solids.len())));
            }
        }

        let free = || (1..particles.now.len() as u32).filter(|&own| particles.is_free(own));
        ground.clear();
        if let Some((heights, origin)) = stride.ground {
            ground.extend(free().filter_map(|own| {
                let (place, apart) = ((particles.at(own) + origin).xz(), Vec2::AXES.map(|axis| axis * straying));
                let height = heights
                    .height(place)
                    .filter(|height| reaches[own as usize].min.y + origin.y < height + 2.0 * straying)?;
                let slope =
                    Vec2::from(apart.map(|by| heights.height(place + by).map_or(0.0, |own| own - height))) / straying;
                Some((own, Vec3::new(-slope.x, 1.0, -slope.y).normalize(), particles.at(own).with_y(height - origin.y)))
            }));
        }
        let looks_again = stride.is_fresh || stride.number.is_multiple_of(LOOKING_STEPS);
        for (mesh, triangles) in rig.meshes.iter_mut().zip(&mut self.triangles) {
            free().for_each(|own| {
                triangles[own as usize] =
                    mesh.find(particles.at(own), 2.0 * MESH_DEPTH * rig.stature, triangles[own as usize], looks_again)
            });
        }
    }

    fn find_layers(&mut self, rig: &Rig, stride: &Stride) {
        let (particles, fabrics, ahead) = (&self.particles, &self.fabrics[..], stride.substeps as f32);
        let way = |own: u32| (particles.at(own) - particles.was_at(own)) * ahead - stride.velocity * stride.seconds;
        let worn = Worn { strands: &rig.strands, bones: &self.edges[self.links..], fabrics, particles };
        self.layers.find(worn, stride.layer_gap, way, stride.number);
    }

    /// Against the pairs that the last step found, over a part of its way.
    pub fn collide(&mut self, rig: &Rig, stride: &Stride, [before, share]: [f32; 2], escape: f32) {
        let Self { particles, pairs, fabrics, parts, .. } = self;
        self.placed.clear();
        self.placed.extend(
            stride.solids.iter().map(|Moving { places: [then, now], .. }| {
                then.toward(now, share).placed::<R>(&then.toward(now, before))
            }),
        );
        let mut first = 0;
        for &(batch, end) in &pairs.batches {
            let solids = pairs.solids[std::mem::replace(&mut first, end)..end].iter().map(|&own| &self.placed[own]);
            self.edges[batch].collide(particles, fabrics[self.edges[batch].part].friction, escape, solids);
        }
        for (mesh, triangles) in rig.meshes.iter().zip(&mut self.triangles) {
            for (own, triangle) in (0..).zip(triangles).filter_map(|(own, triangle)| Some((own, triangle.as_mut()?))) {
                let (found, fabric) = (mesh.walk(triangle, particles.at(own), share), &fabrics[parts[own as usize]]);
                if let Some(found) =
                    found.filter(|own| (-MESH_DEPTH * rig.stature..fabric.radius).contains(&own.distance))
                {
                    let depth = fabric.radius - found.distance;
                    particles.push(own, found.normal, depth, found.motion * (share - before), fabric.friction, escape);
                }
            }
        }
        for &(own, normal, point) in &pairs.ground {
            let fabric = &fabrics[parts[own as usize]];
            let depth = fabric.radius - (particles.at(own) - point).dot(normal);
            if depth > 0.0 {
                particles.push(own, normal, depth, Vec3::ZERO, 2.0 * fabric.friction, escape);
            }
        }
    }
}
