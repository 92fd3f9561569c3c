use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3A};
use rayon::prelude::*;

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
    /// What a renderer knows it by.
    identity: Arc<()>,
}

impl Clone for Places {
    fn clone(&self) -> Self {
        let Self { all, free, stamps, chunk_stamps, revision, sweep, .. } = self;
        let (stamps, chunk_stamps) = (stamps.clone(), chunk_stamps.clone());
        Self {
            all: all.clone(),
            free: free.clone(),
            stamps,
            chunk_stamps,
            revision: *revision,
            sweep: *sweep,
            identity: Arc::default(),
        }
    }
}

impl FromIterator<Affine3A> for Places {
    fn from_iter<I: IntoIterator<Item = Affine3A>>(places: I) -> Self {
        let all = Vec::from_iter(places);
        Self { stamps: vec![0; all.len()], chunk_stamps: vec![0; all.len().div_ceil(CHUNK)], all, ..Self::default() }
    }
}

impl Places {
    /// Adds a copy, and returns its index, which may be that of one that was removed.
    pub fn add(&mut self, place: Affine3A) -> usize {
        let index = self.free.pop().unwrap_or(self.all.len());
        self.all.resize(self.all.len().max(index + 1), Affine3A::ZERO);
        self.stamps.resize(self.all.len(), 0);
        self.chunk_stamps.resize(self.all.len().div_ceil(CHUNK), 0);
        *self.stamp(index) = place;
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
        Some(std::mem::replace(self.stamp(index), place))
    }

    /// Takes a copy away, and returns where it stood.
    pub fn remove(&mut self, index: usize) -> Option<Affine3A> {
        self.set(index, Affine3A::ZERO).inspect(|_| self.free.push(index))
    }

    /// Moves every copy: the quickest way when most do.
    pub fn update_all(&mut self, mut update: impl FnMut(usize, &mut Affine3A)) {
        (self.revision, self.sweep) = (self.revision + 1, self.revision + 1);
        self.all.iter_mut().enumerate().filter(|own| is_used(own.1)).for_each(|(index, own)| update(index, own));
    }

    /// Each copy, with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Affine3A)> {
        self.all.iter().enumerate().filter(|own| is_used(own.1))
    }

    /// A number that grows with each change.
    pub fn revision(&self) -> u64 {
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

    /// Whether those that have changed after a revision are finite, or with `None` all.
    pub(crate) fn are_finite(&self, since: Option<u64>) -> bool {
        // Only what is not finite fails to vanish.
        let is_finite = |Affine3A { matrix3: own, translation }: &Affine3A| {
            (own.x_axis + own.y_axis + own.z_axis + *translation) * 0.0 == Vec3A::ZERO
        };
        match since.filter(|&own| !self.is_swept_since(own)) {
            Some(revision) => self.changed_since(revision).all(|own| is_finite(&self.all[own])),
            None => self.all.par_chunks(64 * CHUNK).all(|own| own.iter().all(is_finite)),
        }
    }

    pub(crate) fn changed_since(&self, revision: u64) -> impl Iterator<Item = usize> {
        let chunks =
            self.stamps.chunks(CHUNK).zip(&self.chunk_stamps).enumerate().filter(move |own| *own.1.1 > revision);
        let stamps = chunks.flat_map(|(chunk, (stamps, _))| (chunk * CHUNK..).zip(stamps));
        stamps.filter(move |own| *own.1 > revision).map(|own| own.0)
    }

    fn stamp(&mut self, index: usize) -> &mut Affine3A {
        self.revision += 1;
        (self.stamps[index], self.chunk_stamps[index / CHUNK]) = (self.revision, self.revision);
        &mut self.all[index]
    }
}

#[inline]
fn is_used(place: &Affine3A) -> bool {
    place.matrix3.x_axis != Vec3A::ZERO || *place != Affine3A::ZERO
}
