//! Cuts and events.

use super::World;
use crate::Fired;

impl World {
    /// Has anti-aliasing and motion blur start afresh with the next picture.
    pub fn forget_pictures(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
    }

    /// The events that have been reached since the last call, in order. After a [`restore`](Self::restore), those that follow come again.
    pub fn take_events(&mut self) -> Vec<Fired> {
        let (due, skipped) =
            (std::mem::replace(&mut self.announced, self.frame + 1)..=self.frame, std::mem::take(&mut self.skipped));
        let reached = self.events.iter().filter(|own| due.contains(&own.1.frame()));
        let mut fired = Vec::from_iter(reached.map(|(name, own)| Fired {
            name: name.clone(),
            event: own.clone(),
            is_skipped: skipped.contains(&own.frame()),
        }));
        fired.sort_by(|a, b| a.event.time.total_cmp(&b.event.time));
        fired
    }
}
