use std::time::Instant;

/// The steps that each contender takes before the next has its turn.
const TURN: usize = 20;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The mean milliseconds of a step of each contender, after one turn to warm up. Each returns the seconds that a step took. They
/// take turns, so that a machine which is busy for a while slows them alike.
pub fn in_turns<const N: usize>(steps: usize, mut all: [&mut dyn FnMut(usize) -> f64; N]) -> [f64; N] {
    let mut sums = [0.0; N];
    for first in (0..=steps).step_by(TURN) {
        for (own, sum) in all.iter_mut().zip(&mut sums) {
            let spent: f64 = (first..first + TURN).map(own).sum();
            *sum += if first > 0 { spent } else { 0.0 };
        }
    }
    sums.map(|own| 1e3 * own / steps as f64)
}
