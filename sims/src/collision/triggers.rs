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
    /// The trigger's tag at the time of the entry.
    pub trigger_tag: u64,
    /// The other's tag at that time.
    pub other_tag: u64,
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
        let left = self.inside.keys().filter(|pair| !now.contains(pair)).map(|&pair| (pair, false));
        let entered = now.iter().filter(|pair| !self.inside.contains_key(pair)).map(|&pair| (pair, true));
        let mut due: Vec<_> = left.chain(entered).collect();
        while !due.is_empty() {
            for (pair @ (trigger, other), is_entering) in due {
                // The list changes before each is told, so a `tell` that calls this again hears of nothing twice.
                let news = if is_entering {
                    let tags = is_there(self, &pair).then(|| [trigger, other].map(|id| self.entries[id].collider.tag));
                    tags.filter(|&own| self.inside.insert(pair, own).is_none())
                } else {
                    self.inside.remove(&pair)
                };
                if let Some([trigger_tag, other_tag]) = news {
                    tell(self, Crossing { trigger, other, is_entering, trigger_tag, other_tag });
                }
            }
            due = self.inside.keys().filter(|pair| !is_there(self, pair)).map(|&pair| (pair, false)).collect();
        }
    }
}
