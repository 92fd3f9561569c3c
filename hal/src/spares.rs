//! Lets a backend use the buffers of its readbacks again, so that a steady frame makes none.

use std::collections::VecDeque;

/// Together they hold no more, which is room for a few pictures.
const MOST_BYTES: u64 = 32 << 20;
const MOST_BUFFERS: usize = 32;

/// Buffers that are not in use, each with its size in bytes.
pub struct Spares<T>(VecDeque<(u64, T)>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Spares<T> {
    /// Takes out a buffer of just this size, if it has one.
    pub fn take(&mut self, bytes: u64) -> Option<T> {
        self.0.remove(self.0.iter().rposition(|own| own.0 == bytes)?).map(|own| own.1)
    }

    /// Every buffer, to be freed.
    pub fn into_all(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map(|own| own.1)
    }

    /// Keeps a buffer, and frees those that have waited longest if it then holds too much.
    pub fn keep(&mut self, bytes: u64, buffer: T, mut free: impl FnMut(T)) {
        if bytes > MOST_BYTES {
            return free(buffer);
        }
        self.0.push_back((bytes, buffer));
        while self.0.len() > MOST_BUFFERS || self.0.iter().map(|own| own.0).sum::<u64>() > MOST_BYTES {
            self.0.pop_front().into_iter().for_each(|own| free(own.1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_make_way_and_a_huge_one_is_not_kept() {
        let (mut spares, mut freed) = (Spares::default(), String::new());
        for (megabytes, name) in [(20, 'a'), (1, 'b'), (33, 'c'), (20, 'd')] {
            spares.keep(megabytes << 20, name, |own| freed.push(own));
        }
        assert_eq!(freed, "ca");
        assert_eq!([20, 20, 2, 1].map(|own| spares.take(own << 20)), [Some('d'), None, None, Some('b')]);
    }
}
