use std::sync::{Arc, Weak};

use glam::{Affine3A, U64Vec2, Vec3A};
use rayon::prelude::*;

/// So many places are worth a thread.
const SHARE: usize = 8192;
/// So many places share a stamp of their own, so that a look for changes can skip them.
const CHUNK: usize = 256;

/// Where the copies of a static model stand. They cost no time while they stay put, and a change sends only itself to the device.
///
/// A place keeps its index until it is removed, and one that is all zeros counts as removed. Methods that take an index which is not in use do nothing, and say so.
#[derive(Debug, Default)]
pub struct Places {
    /// A removed one is all zero.
    all: Vec<Affine3A>,
    free: Vec<usize>,
    /// The revision in which each place, and each chunk, last changed.
    stamps: Vec<u64>,
    chunk_stamps: Vec<u64>,
    revision: u64,
    /// The last in which all changed.
    sweep: u64,
    /// How many are not finite.
    faults: usize,
    /// What a renderer knows it by.
    identity: Arc<()>,
}

/// Some [`Places`] at one moment. It equals another only if that is of the very same places, with no change between.
#[derive(Clone, Debug)]
pub struct Revision(Weak<()>, u64);

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0) && self.1 == other.1
    }
}

impl Clone for Places {
    fn clone(&self) -> Self {
        let Self { all, free, stamps, chunk_stamps, revision, sweep, faults, .. } = self;
        let (stamps, chunk_stamps) = (stamps.clone(), chunk_stamps.clone());
        Self {
            all: all.clone(),
            free: free.clone(),
            stamps,
            chunk_stamps,
            revision: *revision,
            sweep: *sweep,
            faults: *faults,
            identity: Arc::default(),
        }
    }
}

impl FromIterator<Affine3A> for Places {
    fn from_iter<I: IntoIterator<Item = Affine3A>>(places: I) -> Self {
        let all = Vec::from_iter(places);
        let (stamps, chunk_stamps) = (vec![0; all.len()], vec![0; all.len().div_ceil(CHUNK)]);
        let (free, faults) = (vacancies(&all).collect(), all.iter().filter(|own| !is_finite(own)).count());
        Self { free, faults, all, stamps, chunk_stamps, ..Self::default() }
    }
}

impl Places {
    /// Adds a copy, and returns its index, which may be that of one that was removed.
    pub fn add(&mut self, place: Affine3A) -> usize {
        let index = self.free.pop().unwrap_or(self.all.len());
        self.all.resize(self.all.len().max(index + 1), Affine3A::ZERO);
        self.stamps.resize(self.all.len(), 0);
        self.chunk_stamps.resize(self.all.len().div_ceil(CHUNK), 0);
        self.replace(index, place);
        index
    }

    /// Where a copy stands.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&Affine3A> {
        self.all.get(index).filter(|own| is_used(own))
    }

    /// Moves a copy, and returns where it stood.
    pub fn set(&mut self, index: usize, place: Affine3A) -> Option<Affine3A> {
        self.get(index)?;
        Some(self.replace(index, place))
    }

    /// Takes a copy away, and returns where it stood.
    pub fn remove(&mut self, index: usize) -> Option<Affine3A> {
        self.set(index, Affine3A::ZERO)
    }

    /// Moves every copy, on all threads: the quickest way when most do.
    pub fn update_all(&mut self, update: impl Fn(usize, &mut Affine3A) + Sync) {
        (self.revision, self.sweep) = (self.revision + 1, self.revision + 1);
        // Counts those that end up not finite, and those that vanish.
        let tally = |(share, places): (usize, &mut [Affine3A])| {
            (share * SHARE..).zip(places).filter(|own| is_used(own.1)).fold(U64Vec2::ZERO, |sums, (index, own)| {
                update(index, own);
                sums + U64Vec2::new((!is_finite(own)).into(), (!is_used(own)).into())
            })
        };
        let sums: U64Vec2 = self.all.par_chunks_mut(SHARE).enumerate().map(tally).sum();
        self.faults = sums.x as usize;
        if sums.y > 0 {
            self.free = vacancies(&self.all).collect();
        }
    }

    /// Each copy, with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Affine3A)> {
        self.all.iter().enumerate().filter(|own| is_used(own.1))
    }

    /// Their present state, to tell later whether they have changed.
    pub fn revision(&self) -> Revision {
        Revision(self.identity(), self.revision)
    }

    /// A number that grows with each change.
    pub(crate) fn changes(&self) -> u64 {
        self.revision
    }

    /// One more than the greatest index that was ever given out.
    pub(crate) fn end(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn identity(&self) -> Weak<()> {
        Arc::downgrade(&self.identity)
    }

    /// Whether all have changed after a revision. If not, [`changed_since`](Self::changed_since) tells which have.
    pub(crate) fn is_swept_since(&self, revision: u64) -> bool {
        self.sweep > revision
    }

    pub(crate) fn are_finite(&self) -> bool {
        self.faults == 0
    }

    pub(crate) fn changed_since(&self, revision: u64) -> impl Iterator<Item = usize> {
        let chunks =
            self.stamps.chunks(CHUNK).zip(&self.chunk_stamps).enumerate().filter(move |own| *own.1.1 > revision);
        let stamps = chunks.flat_map(|(chunk, (stamps, _))| (chunk * CHUNK..).zip(stamps));
        stamps.filter(move |own| *own.1 > revision).map(|own| own.0)
    }

    fn replace(&mut self, index: usize, place: Affine3A) -> Affine3A {
        self.revision += 1;
        self.faults = self.faults + usize::from(!is_finite(&place)) - usize::from(!is_finite(&self.all[index]));
        self.free.extend((!is_used(&place)).then_some(index));
        (self.stamps[index], self.chunk_stamps[index / CHUNK]) = (self.revision, self.revision);
        std::mem::replace(&mut self.all[index], place)
    }
}

fn vacancies(all: &[Affine3A]) -> impl Iterator<Item = usize> {
    (0..all.len()).filter(|&own| !is_used(&all[own]))
}

/// Only what is not finite fails to vanish.
#[inline]
fn is_finite(Affine3A { matrix3: own, translation }: &Affine3A) -> bool {
    (own.x_axis + own.y_axis + own.z_axis + *translation) * 0.0 == Vec3A::ZERO
}

#[inline]
fn is_used(place: &Affine3A) -> bool {
    place.matrix3.x_axis != Vec3A::ZERO || *place != Affine3A::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_a_place_vanishes_its_index_is_given_out_once_again() {
        let mut places = Places::from_iter([1, 0, 1, 1, 1].map(|own| [Affine3A::ZERO, Affine3A::IDENTITY][own]));
        places.update_all(|index, own| *own = if index == 3 { Affine3A::ZERO } else { *own });
        places.set(0, Affine3A::ZERO);
        places.remove(2);
        assert_eq!([(); 5].map(|()| places.add(Affine3A::IDENTITY)), [2, 0, 3, 1, 5]);
    }

    #[test]
    fn a_fault_counts_until_it_is_mended() {
        let mut places = Places::from_iter([Affine3A::NAN, Affine3A::IDENTITY]);
        places.update_all(|_, own| own.translation.x = f32::INFINITY);
        places.set(0, Affine3A::IDENTITY);
        assert!(!places.are_finite());
        places.remove(1);
        assert!(places.are_finite());
    }
}
