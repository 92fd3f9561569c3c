//! Open country, which is seen from anywhere and collided with: no face is dropped, and nodes follow what things are.

mod nodes;
mod occlusion;
#[cfg(test)]
mod tests;
pub mod textures;

pub use nodes::model;

/// Half the side of the square, around the origin, that has detail.
pub const REACH: f32 = 112.0;

/// What faces belong to. Its name tags their nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub kind: Kind,
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A sheet that faces up. Beyond [`REACH`] it is far.
    Ground,
    /// Closed, and at least half a metre thick.
    #[default]
    Solid,
    /// One flat roof, square to the axes, for which its bounds can stand.
    Thin,
    /// Foliage and clutter, which nothing collides with.
    Porous,
    /// It fills the horizon: porous, and without shadows.
    Far,
}

impl Kind {
    pub const fn named(self, name: &'static str) -> Part {
        Part { kind: self, name }
    }
}

pub const CLUTTER: Part = Kind::Porous.named("clutter");
pub const FOLIAGE: Part = Kind::Porous.named("foliage");
pub const FAR: Part = Kind::Far.named("far");
