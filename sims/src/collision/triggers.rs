//! Tells a game what has entered and left its triggers.

use std::collections::BTreeSet;

use super::{ColliderId, CollisionWorld, Filter};

/// A collider has begun or ceased to overlap a trigger. Either may have been removed by the time of an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crossing {
    /// The trigger.
    pub trigger: ColliderId,
    /// The collider that has entered or left it.
    pub other: ColliderId,
    /// Whether it has entered, and not left.
    pub is_entering: bool,
}

impl CollisionWorld {
    /// Reports the exits since the last call, and then the entries. `tell` may change the world in any way. Every entry that it is
    /// told of is followed by one exit, within this call if it removes either collider. What it moves or adds waits for the next.
    pub fn update_triggers(&mut self, mut tell: impl FnMut(&mut Self, Crossing)) {
        let mut now = BTreeSet::new();
        for &trigger in &self.triggers {
            let own = &self.entries[trigger];
            let filter = Filter { layer: Some(own.collider.layer), ..Filter::default() };
            self.overlapping(&own.collider.shape, &own.pose, &filter, |other| _ = now.insert((trigger, other)));
        }
        let is_there = |world: &Self, &(trigger, other): &(ColliderId, ColliderId)| {
            [trigger, other].iter().all(|&id| world.entries.contains_key(id))
        };
        let left: Vec<_> = self.inside.difference(&now).map(|&pair| (pair, false)).collect();
        let mut due: Vec<_> = left.into_iter().chain(now.difference(&self.inside).map(|&pair| (pair, true))).collect();
        while !due.is_empty() {
            for (pair @ (trigger, other), is_entering) in due {
                // The list changes before each is told, so a `tell` that calls this again hears of nothing twice.
                let is_news = if is_entering {
                    is_there(self, &pair) && self.inside.insert(pair)
                } else {
                    self.inside.remove(&pair)
                };
                if is_news {
                    tell(self, Crossing { trigger, other, is_entering });
                }
            }
            due = self.inside.iter().filter(|pair| !is_there(self, pair)).map(|&pair| (pair, false)).collect();
        }
    }
}
