//! What one run of a shader costs, from its IR and the uniforms of a draw.

mod expression;
mod flow;
mod fold;
mod graph;
mod layout;
mod lower;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use diptych_hal::naga::ShaderStage;
use diptych_hal::{Pipeline, Program, Slot};

/// The rounds that a loop is taken to make if only the running shader knows.
pub(crate) const ASSUMED_ROUNDS: u32 = 8;
/// The ways through one shader that are remembered.
const REMEMBERED: usize = 64;

/// The four bytes at an offset in the uniform block of a slot.
pub type Uniforms<'a> = &'a dyn Fn(Slot, u32) -> Option<u32>;

/// The work of one vertex, pixel or invocation, after constant folding and dead-code removal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShaderCost {
    /// Instructions on two to four components. A multiplication and its addition are one.
    pub vector_operations: u32,
    /// Instructions on one, and each component of a transcendental.
    pub scalar_operations: u32,
    /// Both together on a machine that works one component at a time.
    pub lane_operations: u32,
    /// Texels or vectors read from each texture and storage buffer.
    pub fetches: BTreeMap<Slot, u32>,
    /// The same for those written.
    pub stores: BTreeMap<Slot, u32>,
    /// Whether it has a loop with no known bound.
    pub is_assumed: bool,
}

/// A cost, and the words of uniforms that led to it.
#[derive(Default)]
struct Way {
    words: Vec<(Slot, u32, Option<u32>)>,
    cost: Rc<ShaderCost>,
}

impl Way {
    /// A stage that the program lacks costs nothing.
    fn of(program: &Program, stage: ShaderStage, uniforms: Uniforms) -> Self {
        let Some(entry) = program.module.entry_points.iter().position(|entry| entry.stage == stage) else {
            return Self::default();
        };
        let flow::Walk { graph, roots, decisions, unbounded, .. } = flow::Walk::of(program, entry, uniforms);
        let words = graph.words(&decisions).into_iter().map(|(slot, offset)| (slot, offset, uniforms(slot, offset)));
        let cost = ShaderCost { is_assumed: !unbounded.is_empty(), ..graph.cost(&[roots, decisions].concat()) };
        Self { words: words.collect(), cost: cost.into() }
    }
}

/// Walks a shader again only for uniforms that send it a new way.
#[derive(Default)]
pub(crate) struct ShaderCosts(HashMap<(Pipeline, ShaderStage), VecDeque<Way>>);

impl ShaderCosts {
    pub fn get(
        &mut self,
        pipeline: Pipeline,
        program: &Program,
        stage: ShaderStage,
        uniforms: Uniforms,
    ) -> Rc<ShaderCost> {
        let ways = self.0.entry((pipeline, stage)).or_default();
        let fits = |way: &&Way| way.words.iter().all(|&(slot, offset, bits)| uniforms(slot, offset) == bits);
        if let Some(way) = ways.iter().find(fits) {
            return way.cost.clone();
        }
        ways.truncate(REMEMBERED);
        ways.push_front(Way::of(program, stage, uniforms));
        ways[0].cost.clone()
    }
}
