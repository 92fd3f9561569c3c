use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::table;
use glam::{Quat, Vec3};

use super::Overrides;

table! {
    /// A box in which the scene looks otherwise, and the `[volumes.<name>]` table of a scene.
    pub struct LevelVolume {
        /// Its middle, in metres.
        #[schemars(with = "[f32; 3]")]
        position: Vec3 = Vec3::ZERO;
        /// In metres along its own axes.
        #[schemars(with = "[f32; 3]")]
        size: Vec3 = Vec3::splat(4.0) => 0.0..=MAX_DISTANCE;
        /// In degrees about y.
        turn: f32 = 0.0 => -720.0..=720.0;
        /// The metres outside it over which it fades.
        blend: f32 = 1.0 => 0.0..=MAX_DISTANCE;
        /// How much it counts inside, from 0 to 1.
        weight: f32 = 1.0 => 0.0..=1.0;
        /// Where volumes overlap, the higher is laid over the lower, and of equals the later name.
        priority: f32 = 0.0 => -1e6..=1e6;
        /// What it changes while the camera is in it.
        set: Overrides = Overrides::default();
        /// The rig of the characters that are in it.
        rig: Option<String> = None;
    }
}

impl LevelVolume {
    /// How much it counts at a point in metres, from 0 to 1.
    pub fn share_at(&self, point: Vec3) -> f32 {
        self.weight * share_in_box(point - self.position, self.size, self.turn, self.blend)
    }
}

/// 1 in a box about the origin, and 0 from `blend` metres outside it.
pub(crate) fn share_in_box(point: Vec3, size: Vec3, turn: f32, blend: f32) -> f32 {
    let own = Quat::from_rotation_y(-turn.to_radians()) * point;
    (1.0 - (own.abs() - size / 2.0).max(Vec3::ZERO).length() / blend.max(1e-9)).max(0.0)
}
