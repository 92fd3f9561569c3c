//! What the fighters are under their clothes.

mod eyes;
mod face;
mod hair;
mod head;
mod limbs;

pub use face::complexion;
pub use hair::{crop, ponytail};
pub use head::{add_head, head};
pub use limbs::{bare_feet, defined, fists, muscular_arm, muscular_trunk};
