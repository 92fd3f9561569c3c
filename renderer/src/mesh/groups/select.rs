//! Chooses the patches that a view sees, four at a time and on all threads. Without compute it then chooses their instances too.

use std::ops::{Range, RangeInclusive};

use diptych_assets::Bounds;
use diptych_hal::{ListedDraw, block};
use rayon::prelude::*;

use super::Groups;
use super::patch::BLOCK;
use super::roster::Entry;
use crate::culling::Sieve;
use crate::mesh::levels::{Gauge, Levels};
use crate::rows::matrix_of;

/// The entries that one thread takes at a time.
const SHARE: usize = 512;
/// A draw costs about as much as so many indices, so hidden instances that have fewer do not part one.
const DRAW_INDICES: u32 = 600;
/// Boxes and instances round their distances differently.
const SLACK: f32 = 1e-4;

block! {
    /// A patch for `cull.wesl` to go through.
    pub struct Job {
        first: u32,
        count: u32,
        group: u32,
        scale: f32,
        /// It writes a draw for each of these ranks, from this one on.
        first_rank: u32,
        ranks: u32,
        pub first_draw: u32,
        pub viewer: u32,
    }
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub sieve: Sieve<'a>,
    /// Four bits for each four entries, set where one is potentially visible.
    pub visible: Option<&'a [u8]>,
    pub gauge: Gauge,
    pub only_casters: bool,
    /// Whether it wants jobs and not draws.
    pub wants_jobs: bool,
    /// Whether each entry gets a span of its own, and not only each run.
    pub is_itemised: bool,
}

/// What one share of the entries draws.
#[derive(Default)]
pub struct Share {
    pub draws: Vec<ListedDraw>,
    pub jobs: Vec<Job>,
    /// The first entry of each stretch, and its draws.
    pub spans: Vec<(u32, Range<u32>)>,
}

#[derive(Default)]
pub struct Selection(pub Vec<Share>);

impl Groups {
    pub(super) fn select(&self, query: &Query, Selection(shares): &mut Selection) {
        shares.resize_with(self.roster.entries.len().div_ceil(SHARE), Share::default);
        let instances = if query.wants_jobs { 0 } else { self.roster.instances / BLOCK };
        let is_much =
            (self.roster.entries.len() + instances) * if query.sieve.pyramid.is_some() { 8 } else { 1 } > 16_384;
        let all = shares.par_iter_mut().enumerate().with_min_len(if is_much { 1 } else { usize::MAX });
        all.for_each(|(index, share)| self.select_share(query, index * SHARE, share));
    }

    fn select_share(&self, query: &Query, first: usize, share: &mut Share) {
        share.draws.clear();
        share.jobs.clear();
        share.spans.clear();
        let (entries, mut run, mut end) = (&self.roster.entries, None, 0);
        let is_lenient =
            query.sieve.pyramid.is_none() && !(query.wants_jobs || query.is_itemised || query.only_casters);
        for (at, four) in self.roster.fours.iter().enumerate().skip(first / 4).take(SHARE / 4) {
            let [sees, holds] = four.against(&query.sieve.sight);
            if sees == 0 {
                continue;
            }
            let (visible, [near, far]) = (query.visible.map_or(15, |own| own[at]), four.distances(query.gauge.eye));
            let finest = query.gauge.are_finest(far * (1.0 + SLACK), &four.finest_until);
            // Most often four in a row are drawn whole, like those before them.
            if is_lenient
                && u32::from(visible) & holds & finest == 15
                && let Some((span, whole)) = share.spans.last_mut().zip(self.roster.whole.get(4 * at..4 * at + 4))
                && run.is_some_and(|own: u32| self.roster.runs[own as usize].entries.end >= 4 * at + 4)
            {
                share.draws.extend_from_slice(whole);
                (span.1.end, end) = (end + 4, end + 4);
                continue;
            }
            for (lane, entry) in entries[4 * at..].iter().take(4).enumerate() {
                let is_seen = sees >> lane & 1 == 1 && (visible >> lane & 1 == 1 || entry.is_restless);
                if !is_seen || entry.count == 0 || !if query.only_casters { entry.casts_shadow } else { entry.is_seen }
                {
                    continue;
                }
                let levels = &self.levels[entry.group as usize];
                let ranks = if finest >> lane & 1 == 1 {
                    1..=1
                } else {
                    ranks(levels, entry, [near[lane], far[lane]], &query.gauge)
                };
                let (first_rank, last_rank) = (1.max(*ranks.start()), levels.count.min(*ranks.end()));
                if first_rank > last_rank || query.sieve.pyramid.is_some_and(|own| own.hides(&entry.bounds)) {
                    continue;
                }
                let start = end;
                if query.wants_jobs {
                    let (Entry { first, count, group, scale, .. }, ranks) = (*entry, last_rank + 1 - first_rank);
                    share.jobs.push(Job {
                        first,
                        count,
                        group,
                        scale,
                        first_rank,
                        ranks,
                        first_draw: start,
                        viewer: 0,
                    });
                    end += ranks;
                } else {
                    let is_plain = entry.count == 1 || holds >> lane & 1 == 1 && query.sieve.pyramid.is_none();
                    let mut lister = Lister { entry, levels, draws: &mut share.draws, last: None };
                    match is_plain && ranks.start() == ranks.end() {
                        true => lister.add(first_rank, 0, entry.count),
                        false => self.list(query, holds >> lane & 1 == 1, &mut lister),
                    }
                    end = share.draws.len() as u32;
                }
                match share.spans.last_mut().filter(|_| run == Some(entry.run) && !query.is_itemised) {
                    Some(span) => span.1.end = end,
                    None => share.spans.push(((4 * at + lane) as u32, start..end)),
                }
                run = Some(entry.run);
            }
        }
    }

    /// Goes through a patch's blocks, and through the instances of those that may be mixed.
    fn list(&self, query: &Query, is_held: bool, lister: &mut Lister) {
        let (entry, levels, gauge) = (lister.entry, lister.levels, &query.gauge);
        let Sieve { sight, pyramid } = &query.sieve;
        let passes = |own: &Bounds| (is_held || sight.sees(own)) && !pyramid.is_some_and(|pyramid| pyramid.hides(own));
        let patch = &self.group(entry.group).patches[entry.patch as usize];
        for (first, (bounds, rows)) in (0..).step_by(BLOCK).zip(patch.blocks.iter().zip(patch.rows.chunks(BLOCK))) {
            let ranks = ranks(levels, entry, reach(bounds, gauge), gauge);
            let (rank, count, is_even) = (*ranks.start(), rows.len() as u32, ranks.start() == ranks.end());
            if is_even && !levels.shows(rank) {
                lister.last = None;
            } else if !passes(bounds) {
                continue;
            } else if is_even && levels.indices(rank).len() as u32 * count <= DRAW_INDICES {
                lister.add(rank, first, count);
            } else {
                for (index, own) in (first..).zip(rows.iter().map(matrix_of)) {
                    let rank =
                        if is_even { rank } else { levels.rank(levels.distance(&own, gauge), entry.scale, gauge) };
                    match levels.shows(rank) {
                        true if passes(&levels.bounds(&own)) => lister.add(rank, index, 1),
                        true => {}
                        false => lister.last = None,
                    }
                }
            }
        }
    }
}

fn reach(bounds: &Bounds, Gauge { eye, .. }: &Gauge) -> [f32; 2] {
    [bounds.distance(*eye), (eye - bounds.min).abs().max((eye - bounds.max).abs()).length()]
}

#[inline]
fn ranks(levels: &Levels, entry: &Entry, [near, far]: [f32; 2], gauge: &Gauge) -> RangeInclusive<u32> {
    levels.rank(near * (1.0 - SLACK), entry.scale, gauge)..=levels.rank(far * (1.0 + SLACK), entry.scale, gauge)
}

/// Joins one patch's instances into draws, straight from the instance buffer.
struct Lister<'a, 'b> {
    entry: &'a Entry,
    levels: &'a Levels,
    draws: &'b mut Vec<ListedDraw>,
    /// The rank of the last draw, if all that was passed over since is hidden, and so could be drawn with it.
    last: Option<u32>,
}

impl Lister<'_, '_> {
    #[inline]
    fn add(&mut self, rank: u32, first: u32, instances: u32) {
        let first_instance = self.entry.first + first;
        let is_near = |own: &&mut ListedDraw| {
            (first_instance - own.instance_range().end).saturating_mul(own.indices) <= DRAW_INDICES
        };
        let is_alike = self.last.replace(rank) == Some(rank);
        match self.draws.last_mut().filter(|_| is_alike).filter(is_near) {
            Some(own) => own.instances = first_instance + instances - own.first_instance,
            None => self.draws.push(listed(self.levels, rank, self.entry.block_offset, first_instance, instances)),
        }
    }
}

pub fn listed(levels: &Levels, rank: u32, block_offset: u32, first_instance: u32, instances: u32) -> ListedDraw {
    let (own, base_vertex) = (levels.indices(rank), levels.base_vertex);
    ListedDraw {
        indices: own.len() as u32,
        instances,
        first_index: own.start,
        base_vertex,
        first_instance,
        block_offset,
    }
}
