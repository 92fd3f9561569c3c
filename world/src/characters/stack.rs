use std::collections::BTreeMap;

use diptych_assets::setting::SettingError;
use diptych_assets::table;

use crate::Ease;

table! {
    /// A rig that lies on the stack for a time, and the `[characters.pushes.<name>]` table of a scene.
    pub struct RigPush {
        /// One of the scene's `rigs`.
        rig: String = String::new();
        /// The second at which it is pushed.
        time: f64 = 0.0 => 0.0..=f64::MAX;
        /// The second at which it is popped; absent, never.
        until: Option<f64> = None => 0.0..=f64::MAX;
        /// The seconds over which it blends in after `time`.
        fade: f64 = 0.5 => 0.0..=1e6;
        /// The seconds over which it blends out after `until`; absent, `fade`.
        fade_out: Option<f64> = None => 0.0..=1e6;
        /// How much it covers what lies under it, from 0 to 1.
        weight: f32 = 1.0 => 0.0..=1.0;
        /// The characters that it is for; empty, all.
        models: Vec<String> = Vec::new();
    }
    and |own: &RigPush| own.until.is_none_or(|until| until >= own.time).then_some(()).ok_or_else(|| SettingError::new("until", "is before `time`"))
}

impl RigPush {
    /// Pushes a rig for all characters, with the usual fade.
    pub fn of(rig: &str) -> Self {
        Self { rig: rig.into(), ..Self::default() }
    }

    /// The second by which it has blended out.
    pub(crate) fn end(&self) -> Option<f64> {
        self.until.map(|own| own + self.fade_out.unwrap_or(self.fade))
    }

    pub(super) fn share_at(&self, time: f64) -> f32 {
        let risen = |start: f64, fade: f64| Ease::InOut.apply((time - start + 1e-9) / fade.max(1e-12));
        let left = self.until.map_or(1.0, |own| 1.0 - risen(own, self.fade_out.unwrap_or(self.fade)));
        self.weight * (risen(self.time, self.fade) * left) as f32
    }
}

table! {
    /// Which rigs light characters, and the `[characters]` table of a scene.
    pub struct CharacterLighting {
        /// The rig at the bottom of the stack; absent, the world's own light is.
        rig: Option<String> = None;
        /// The rigs above the bottom one, in the order of their times.
        pushes: BTreeMap<String, RigPush> = BTreeMap::new();
    }
}
