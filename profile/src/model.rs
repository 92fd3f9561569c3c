//! The cost model: from what a pass did to its time on a target. It knows no pass and no scene by name.

use diptych_hal::naga::ShaderStage;
use diptych_hal::{Batch, Blend, Bound, Call, Compare, Format, Rates, Slot};
use serde::{Deserialize, Serialize};

use crate::shader::{ShaderCost, ShaderCosts};

/// A storage buffer is read and written a vector at a time.
const VECTOR_BYTES: u64 = 16;

/// What a pass spends the longest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bottleneck {
    /// Vertex shaders, their fetches, or setting up triangles.
    Vertex,
    /// The texels that pixels read.
    Fetch,
    /// The operations of pixels.
    Arithmetic,
    /// Bytes to and from memory.
    Bandwidth,
}

impl Bottleneck {
    pub(crate) const ALL: [Self; 4] = [Self::Vertex, Self::Fetch, Self::Arithmetic, Self::Bandwidth];
}

impl std::fmt::Display for Bottleneck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["vertex", "fetch", "arithmetic", "bandwidth"][*self as usize])
    }
}

macro_rules! work {
    ($($amount:ident),+ $(,)?) => {
        /// Amounts, each in the unit of one of a target's rates.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Work { $(pub $amount: f64),+ }

        impl std::ops::AddAssign for Work {
            fn add_assign(&mut self, more: Self) { $(self.$amount += more.$amount;)+ }
        }
    };
}

work! {
    vertex_operations, vertex_scalar_operations, vertex_fetches, triangles,
    operations, fetches,
    bytes, color_bytes, depth_bytes, cleared_bytes,
    // Draws whose shader has a loop with no known bound.
    assumed,
}

impl Work {
    pub fn of(batch: &Batch, rates: &Rates, shaders: &mut ShaderCosts) -> Self {
        let (mut work, fragments) = (Self::default(), batch.fragments as f64);
        let mut stage = |stage, call| {
            let uniforms = |slot, offset| word(batch, call, slot, offset);
            shaders.get(batch.pipeline, &batch.program, stage, &uniforms)
        };
        let Some(desc) = &batch.desc else {
            let call = &batch.calls[0];
            work.add_pixels(batch, &stage(ShaderStage::Compute, call), call.invocations as f64, rates);
            return work;
        };
        for call in &batch.calls {
            let (cost, vertices) = (stage(ShaderStage::Vertex, call), call.invocations as f64);
            let (vector, scalar) = if rates.four_wide {
                (cost.vector_operations, cost.scalar_operations)
            } else {
                (cost.lane_operations, 0)
            };
            work.vertex_operations += vertices * f64::from(vector);
            work.vertex_scalar_operations += vertices * f64::from(scalar);
            work.vertex_fetches += vertices * f64::from(cost.fetches.values().sum::<u32>());
            work.triangles += call.primitives as f64;
            work.bytes += call.bytes as f64 + moved(batch, call, &cost, vertices);
            work.assumed += f64::from(cost.is_assumed);
        }
        let wasted = (rates.edge_pixels * (fragments * work.triangles).sqrt()).min(3.0 * fragments);
        work.add_pixels(batch, &stage(ShaderStage::Fragment, &batch.calls[0]), fragments + wasted, rates);
        let written = desc.write_mask.contains(&true).then(|| desc.colors.iter().map(|own| own.bytes()).sum::<usize>());
        work.color_bytes =
            fragments * written.unwrap_or(0) as f64 * if desc.blend == Blend::Replace { 1.0 } else { 2.0 };
        let depth_trips =
            desc.depth.map_or(0, |depth| u8::from(depth.compare != Compare::Always) + u8::from(depth.write));
        work.depth_bytes = fragments * Format::Depth32f.bytes() as f64 * f64::from(depth_trips);
        work.bytes += work.color_bytes + work.depth_bytes;
        work
    }

    fn add_pixels(&mut self, batch: &Batch, cost: &ShaderCost, runs: f64, rates: &Rates) {
        let operations =
            if rates.four_wide { cost.vector_operations + cost.scalar_operations } else { cost.lane_operations };
        let clocks = |slot| sizes(batch, &batch.calls[0], slot).0.div_ceil(rates.fetch_bytes.unwrap_or(4).into());
        self.operations += runs * f64::from(operations);
        self.fetches +=
            runs * cost.fetches.iter().map(|(&slot, &count)| u64::from(count) * clocks(slot)).sum::<u64>() as f64;
        self.bytes += moved(batch, &batch.calls[0], cost, runs);
        self.assumed += f64::from(cost.is_assumed);
    }

    /// The milliseconds that it needs of each [`Bottleneck`].
    pub fn times(&self, rates: &Rates, is_compute: bool) -> [f64; 4] {
        let (operations, fetches, bandwidth) = match rates.compute.filter(|_| is_compute) {
            Some(own) => (own.operations, own.fetches, own.bandwidth),
            None => (rates.operations, rates.fetches, rates.bandwidth),
        };
        let vector_rate = rates.vertex_operations.unwrap_or(operations);
        let both_rates = vector_rate + rates.vertex_scalar_operations.unwrap_or(0.0);
        let vertex = (self.vertex_operations / vector_rate)
            .max((self.vertex_operations + self.vertex_scalar_operations) / both_rates)
            .max(self.vertex_fetches / rates.vertex_fetches.unwrap_or(fetches))
            .max(self.triangles / rates.triangles);
        let memory = (self.bytes / bandwidth)
            .max(self.color_bytes / rates.color_bandwidth.unwrap_or(bandwidth))
            .max(self.depth_bytes / rates.depth_bandwidth.unwrap_or(bandwidth));
        let clears = self.cleared_bytes / rates.clear_bandwidth.unwrap_or(bandwidth);
        [vertex, self.fetches / fetches, self.operations / operations, memory + clears].map(|seconds| seconds * 1e3)
    }

    /// The milliseconds of a whole pass, which is the sum of these parts.
    pub fn time(&self, parts: &[Self], rates: &Rates, is_compute: bool) -> (f64, Bottleneck) {
        let times = self.times(rates, is_compute);
        let longest = Bottleneck::ALL.into_iter().max_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize]));
        let longest = longest.unwrap_or(Bottleneck::Vertex);
        let in_turn = parts
            .iter()
            .map(|part| part.times(rates, is_compute))
            .map(|[vertex, fetch, arithmetic, bandwidth]| vertex + fetch.max(arithmetic).max(bandwidth));
        let overhead = rates.compute.filter(|_| is_compute).map_or(rates.pass_us, |own| own.pass_us) / 1e3;
        (
            overhead + times[longest as usize] + rates.unhidden * (in_turn.sum::<f64>() - times[longest as usize]),
            longest,
        )
    }
}

fn bound<'a>(batch: &Batch, call: &'a Call, slot: Slot) -> Option<&'a Bound> {
    call.bound.get(batch.program.bindings.iter().position(|binding| binding.slot == slot)?)
}

fn word(batch: &Batch, call: &Call, slot: Slot, offset: u32) -> Option<u32> {
    let Bound::Uniform(buffer, range) = bound(batch, call, slot)? else { return None };
    Some(u32::from_le_bytes(*buffer.get(range.clone())?.get(offset as usize..)?.first_chunk()?))
}

/// The bytes of one texel of a resource, and of all of it.
fn sizes(batch: &Batch, call: &Call, slot: Slot) -> (u64, u64) {
    match bound(batch, call, slot) {
        Some(Bound::Texture(desc)) => (desc.format.bytes() as u64, desc.bytes() as u64),
        Some(&Bound::Storage(bytes)) => (VECTOR_BYTES, bytes.into()),
        _ => (0, 0),
    }
}

/// The cache is taken to be perfect: a batch moves no texel twice.
fn moved(batch: &Batch, call: &Call, cost: &ShaderCost, runs: f64) -> f64 {
    let bytes = |(&slot, &count): (&Slot, &u32)| {
        let (texel, whole) = sizes(batch, call, slot);
        (runs * f64::from(count) * texel as f64).min(whole as f64)
    };
    cost.fetches.iter().chain(&cost.stores).map(bytes).sum()
}
