//! Picks the best few of many, with no allocation.

use smallvec::SmallVec;

/// The `N` items with the greatest measures, in falling order. Of two that are equal, the earlier is first.
pub fn greatest<T, const N: usize>(all: impl Iterator<Item = T>, measure: impl Fn(&T) -> f32) -> SmallVec<[T; N]>
where
    [T; N]: smallvec::Array<Item = T>,
{
    let mut best = SmallVec::<[T; N]>::new();
    for item in all {
        let own = measure(&item);
        let place = best.partition_point(|other| measure(other).total_cmp(&own).is_ge());
        if place < N {
            best.truncate(N - 1);
            best.insert(place, item);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_keeps_the_start_of_a_stable_sort() {
        let all = [(1.0, 'a'), (3.0, 'b'), (2.0, 'c'), (3.0, 'd'), (0.0, 'e'), (5.0, 'f'), (3.0, 'g')];
        let best = super::greatest::<_, 4>(all.into_iter(), |own| own.0);
        assert!(!best.spilled() && best.iter().map(|own| own.1).eq("fbdg".chars()));
    }
}
