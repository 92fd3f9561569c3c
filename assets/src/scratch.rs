//! Lists that last no longer than a step or a frame.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// So that a thread which only ever drops lists does not hoard them.
const MOST_SPARE: usize = 32;

thread_local! {
    /// For each type `K`, a `Vec<Vec<K>>` of empty lists.
    static SPARE: RefCell<BTreeMap<TypeId, Box<dyn Any>>> = RefCell::default();
}

/// A `Vec` that leaves its room to the thread's next one, so that steady frames allocate nothing.
///
/// If `T` borrows, name a `K` of the same layout that does not, as in `Scratch<&str, &'static str>`.
#[derive(Debug)]
pub struct Scratch<T, K: 'static = T>(Vec<T>, PhantomData<fn() -> K>);

fn with_spare<K: 'static, R>(act: impl FnOnce(&mut Vec<Vec<K>>) -> R) -> Option<R> {
    let of_thread = |all: &RefCell<BTreeMap<TypeId, Box<dyn Any>>>| {
        let mut all = all.borrow_mut();
        all.entry(TypeId::of::<K>()).or_insert_with(|| Box::new(Vec::<Vec<K>>::new())).downcast_mut().map(act)
    };
    SPARE.try_with(of_thread).ok()?
}

/// Collecting a `Vec` into one of the same layout keeps its allocation.
fn emptied<A, B>(mut list: Vec<A>) -> Vec<B> {
    const { assert!(size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()) };
    list.clear();
    list.into_iter().filter_map(|_| None).collect()
}

impl<T, K> Default for Scratch<T, K> {
    fn default() -> Self {
        Self(with_spare::<K, _>(Vec::pop).flatten().map_or_else(Vec::new, emptied), PhantomData)
    }
}

impl<T, K> Drop for Scratch<T, K> {
    fn drop(&mut self) {
        let room = emptied::<T, K>(std::mem::take(&mut self.0));
        with_spare(|all| all.extend((all.len() < MOST_SPARE).then_some(room)));
    }
}

impl<T, K> FromIterator<T> for Scratch<T, K> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.extend(items);
        list
    }
}

impl<T, K> Deref for Scratch<T, K> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T, K> DerefMut for Scratch<T, K> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_starts_empty_in_the_room_of_the_last_even_if_that_borrowed() {
        let text = String::from("a b c");
        let words: Scratch<&str, &'static str> = text.split(' ').collect();
        let (room, other) = (words.as_ptr().addr(), Scratch::<&str>::from_iter(["d"]));
        assert_eq!((&words[..], &other[..]), (&["a", "b", "c"][..], &["d"][..]));
        drop(words);
        let next = Scratch::<&str>::default();
        assert_eq!((next.len(), next.as_ptr().addr()), (0, room));
    }
}
