//! Light that is found on the screen: ambient occlusion, reflections and subsurface scattering.

mod occlusion;
mod reflections;
pub(crate) mod subsurface;

pub use occlusion::AmbientOcclusion;
pub use reflections::Reflections;
