//! A tree of boxes that changes as they move. Leaves go where they add the least surface, and rotations keep it so.

use crate::aabb::Aabb;

const NONE: u32 = u32::MAX;
/// A search keeps so many branches for later, and past that calls itself.
const STACK: usize = 48;

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    /// A leaf has `NONE`, and then its item.
    children: [u32; 2],
    parent: u32,
    height: u32,
}

/// Names a leaf until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf(u32);

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: Option<u32>,
}

impl Tree {
    pub fn bounds(&self) -> Aabb {
        self.root.map_or(Aabb::EMPTY, |root| self.node(root).bounds)
    }

    pub fn insert(&mut self, bounds: Aabb, item: u32) -> Leaf {
        let leaf = self.add(Node { bounds, children: [NONE, item], parent: NONE, height: 0 });
        self.attach(leaf);
        Leaf(leaf)
    }

    pub fn remove(&mut self, Leaf(leaf): Leaf) {
        self.detach(leaf);
        self.free.push(leaf);
    }

    /// Has a leaf hold a box. Only if it does not already is it moved, and then it is given `roomy`.
    pub fn fit(&mut self, Leaf(leaf): Leaf, bounds: &Aabb, roomy: impl FnOnce() -> Aabb) {
        if !self.node(leaf).bounds.holds(bounds) {
            self.detach(leaf);
            self.nodes[leaf as usize].bounds = roomy();
            self.attach(leaf);
        }
    }

    /// Visits each item whose box meets another.
    pub fn overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let cost = |own: &Aabb| if own.meets(bounds) { 0.0 } else { f32::INFINITY };
        self.search(1.0, &cost, |item, limit| {
            visit(item);
            limit
        });
    }

    /// Visits the items whose boxes cost no more than a limit, the cheapest branch first. Each visit gives a new limit.
    pub fn search(&self, limit: f32, cost: &impl Fn(&Aabb) -> f32, mut visit: impl FnMut(u32, f32) -> f32) {
        if let Some(root) = self.root.filter(|&root| cost(&self.node(root).bounds) <= limit) {
            self.search_from(root, limit, cost, &mut visit);
        }
    }

    fn search_from(
        &self,
        mut at: u32,
        mut limit: f32,
        cost: &impl Fn(&Aabb) -> f32,
        visit: &mut impl FnMut(u32, f32) -> f32,
    ) -> f32 {
        let (mut later, mut kept) = ([(0, 0.0); STACK], 0);
        loop {
            let [first, second] = self.node(at).children;
            if first == NONE {
                limit = visit(second, limit);
            } else {
                let [a, b] = [(first, cost(&self.node(first).bounds)), (second, cost(&self.node(second).bounds))];
                let [near, far] = if b.1 < a.1 { [b, a] } else { [a, b] };
                if far.1 <= limit && kept < STACK {
                    (later[kept], kept) = (far, kept + 1);
                } else if far.1 <= limit {
                    limit = self.search_from(far.0, limit, cost, visit);
                }
                if near.1 <= limit {
                    at = near.0;
                    continue;
                }
            }
            let Some(next) = later[..kept].iter().rposition(|own| own.1 <= limit) else { return limit };
            (at, kept) = (later[next].0, next);
        }
    }

    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn add(&mut self, node: Node) -> u32 {
        let index = self.free.pop().unwrap_or(self.nodes.len() as u32);
        self.nodes.resize(self.nodes.len().max(index as usize + 1), node);
        self.nodes[index as usize] = node;
        index
    }

    /// Goes down by the child that could cost the least, for as long as that could beat the best so far.
    fn best_sibling(&self, root: u32, bounds: &Aabb) -> u32 {
        let (mut at, mut inherited, own) = (root, 0.0, bounds.area());
        let (mut best, mut joined) = ((root, f32::INFINITY), self.node(root).bounds.with(*bounds).area());
        loop {
            let node = self.node(at);
            best = if joined + inherited <= best.1 { (at, joined + inherited) } else { best };
            if node.children[0] == NONE {
                return best.0;
            }
            inherited += joined - node.bounds.area();
            let [a, b] = node.children.map(|index| {
                let child = self.node(index);
                let joined = child.bounds.with(*bounds).area();
                let least = if child.height == 0 { joined } else { joined + (own - child.bounds.area()).min(0.0) };
                let apart = (child.bounds.min + child.bounds.max).distance_squared(bounds.min + bounds.max);
                ((least, apart, child.height), joined, index)
            });
            let ((least, ..), next_joined, next) = if b.0 < a.0 { b } else { a };
            if inherited + least > best.1 {
                return best.0;
            }
            (at, joined) = (next, next_joined);
        }
    }

    fn attach(&mut self, leaf: u32) {
        let Some(root) = self.root else {
            (self.root, self.nodes[leaf as usize].parent) = (Some(leaf), NONE);
            return;
        };
        let sibling = self.best_sibling(root, &self.node(leaf).bounds);
        let above = self.node(sibling).parent;
        let parent = self.add(Node { bounds: Aabb::EMPTY, children: [sibling, leaf], parent: above, height: 0 });
        self.replace(above, sibling, parent);
        (self.nodes[sibling as usize].parent, self.nodes[leaf as usize].parent) = (parent, parent);
        self.refit(parent, true);
    }

    fn detach(&mut self, leaf: u32) {
        let parent = self.node(leaf).parent;
        if parent == NONE {
            self.root = None;
            return;
        }
        let Node { children: [a, b], parent: above, .. } = *self.node(parent);
        self.replace(above, parent, if a == leaf { b } else { a });
        self.free.push(parent);
        self.refit(above, false);
    }

    fn replace(&mut self, parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = Some(new),
        }
    }

    /// Returns whether that changed it.
    fn enclose(&mut self, index: u32) -> bool {
        let [a, b] = self.node(index).children.map(|own| *self.node(own));
        let (fresh, node) = ((a.bounds.with(b.bounds), 1 + a.height.max(b.height)), &mut self.nodes[index as usize]);
        let is_changed = fresh != (node.bounds, node.height);
        (node.bounds, node.height) = fresh;
        is_changed
    }

    fn refit(&mut self, mut at: u32, rotates: bool) {
        while at != NONE {
            if rotates {
                self.rotate(at);
            }
            if !self.enclose(at) && !rotates {
                return;
            }
            at = self.node(at).parent;
        }
    }

    /// Swaps a child with a child of the other, if that makes the other smaller.
    fn rotate(&mut self, at: u32) {
        let ([a, b], mut best) = (self.node(at).children, (0.0, NONE, NONE));
        for (child, other) in [(a, b), (b, a)] {
            let Node { children: [first, second], bounds, .. } = *self.node(other);
            for (moved, kept) in [(first, second), (second, first)].into_iter().filter(|_| first != NONE) {
                let gain = bounds.area() - self.node(child).bounds.with(self.node(kept).bounds).area();
                best = if gain > best.0 { (gain, child, moved) } else { best };
            }
        }
        let (gain, child, moved) = best;
        if gain > 0.0 {
            let other = self.node(moved).parent;
            self.replace(at, child, moved);
            self.replace(other, moved, child);
            self.enclose(other);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3A;

    use super::*;

    #[test]
    fn boxes_in_a_row_or_in_one_place_make_a_shallow_tree() {
        for spacing in [0.0, 1.0] {
            let mut tree = Tree::default();
            (0..4096).for_each(|index| _ = tree.insert(Aabb::at(Vec3A::X * spacing * index as f32).grown(0.4), index));
            let height = tree.node(tree.root.unwrap()).height;
            assert!(height <= 24, "{height} levels at a spacing of {spacing}");
        }
    }
}
