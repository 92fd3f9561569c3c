//! Each fighter from head to foot. Nothing is kept that clothes hide, so a lining closes each gap behind a hem.

mod gi;
mod jacket;
mod ties;
mod trousers;

pub use gi::{grappler, is_torn};
use glam::Vec3;
pub use jacket::striker;

use super::sculpt::{Clay, Surface};

/// A strip from the open edges that `is_hem` picks, into what is worn under them, which it meets `rise` higher.
fn lining(cloth: &Surface, under: &Clay, rise: fn(Vec3) -> f32, is_hem: impl Fn(Vec3) -> bool) -> Surface {
    cloth.rim(|vertex| {
        is_hem(vertex.position).then(|| under.settle(vertex.position + Vec3::Y * rise(vertex.position), -0.7))
    })
}
