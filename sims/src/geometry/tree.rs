//! A tree of boxes, to find what lies near a place.

use diptych_assets::Bounds;

const LEAF: usize = 8;

struct Node {
    bounds: Bounds,
    /// Its part of `order`.
    items: std::ops::Range<u32>,
    /// The node after its descendants.
    next: u32,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

impl Tree {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut tree = Self { nodes: Vec::new(), order: (0..boxes.len() as u32).collect() };
        tree.split(boxes, 0, boxes.len());
        tree
    }

    fn split(&mut self, boxes: &[Bounds], start: usize, end: usize) {
        let (own, items) = (self.nodes.len(), &mut self.order[start..end]);
        let bounds: Bounds = items.iter().map(|&item| boxes[item as usize]).collect();
        self.nodes.push(Node { bounds, items: start as u32..end as u32, next: 0 });
        if items.len() > LEAF {
            let (axis, half) = (bounds.size().max_position(), items.len() / 2);
            let along = |item: &u32| boxes[*item as usize].center()[axis];
            items.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
            self.split(boxes, start, start + half);
            self.split(boxes, start + half, end);
        }
        self.nodes[own].next = self.nodes.len() as u32;
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    /// Every item whose box is wanted, and some of their neighbours.
    pub fn find(&self, is_wanted: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut at = 0;
        let leaves = std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(at)?;
                let is_entered = is_wanted(&node.bounds);
                at = if is_entered { at + 1 } else { node.next as usize };
                if is_entered && node.items.len() <= LEAF {
                    return Some(node.items.clone());
                }
            }
        });
        leaves.flatten().map(|place| self.order[place as usize] as usize)
    }
}
