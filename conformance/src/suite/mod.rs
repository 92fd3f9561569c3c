//! The built-in cases.

mod ablations;
mod chaos;
mod rig;

use std::iter::repeat;

use ablations::{SCENES, TECHNIQUES};
pub use chaos::Chaos;
use diptych_world::{BUILT_IN, SceneSource};
use glam::UVec2;

use crate::case::Origin;
use crate::{Case, Limit, Result};

/// What an ablation of a technique must break.
const TWENTIETH: Limit = Limit { agreeing: 0.95, flip: 1.0, ..Limit::STRICT };

impl Case {
    /// The HAL's checks, a small case for each feature, then every built-in scene at 640×384. `adjust` may change each
    /// scene first.
    ///
    /// # Errors
    /// Those of `adjust`, and [`Error::Scene`](crate::Error::Scene) if a scene does not parse as `adjust` leaves it.
    pub fn suite(adjust: impl Fn(SceneSource) -> Result<SceneSource>) -> Result<Vec<Self>> {
        let (mut cases, rig) = (vec![Self::new("hal", Origin::Checks)], std::sync::Arc::new(rig::model()));
        let limits = [(SCENES, Limit::STRICT), (TECHNIQUES, TWENTIETH)];
        for (&(name, text, ablations), limit) in limits.iter().flat_map(|(all, limit)| all.iter().zip(repeat(*limit))) {
            let source = adjust(SceneSource::new(name, text, "").provide("rig", rig.clone()))?;
            let mut own = Self::of_scene(source.clone())?;
            own[0].ablation_limit = limit;
            for change in ablations {
                let ablated =
                    if change.contains('=') { source.clone().set(change) } else { source.clone().unset(change) };
                own[0].ablations.push((change.to_string(), Origin::Scene(ablated?, None)));
            }
            cases.extend(own);
        }
        let chaos = |name, coupling| Self::of_subject(name, move |gpu| Chaos::new(gpu, coupling));
        cases.push(chaos("chaos", Chaos::COUPLING).at([5, 200]).chaotic().unlike(chaos("coupling=0", 0.0)));
        for scene in BUILT_IN {
            let source = SceneSource::find(scene.name)?.set("size=[640, 384]")?;
            let own = Self::of_scene(adjust(source)?)?;
            let snapshot_size = Some(UVec2::new(320, 192));
            cases.extend(own.into_iter().map(|case| Self { snapshot_size, is_showcase: true, ..case }));
        }
        Ok(cases)
    }
}
