use glam::{Vec3, Vec4};

/// What constraints of every kind share.
#[derive(Clone, Default)]
pub struct Particles {
    /// Where each is, and 1 over its mass, or 0 if it is held.
    pub now: Vec<Vec4>,
    /// Where it was after the last substep, and its radius.
    pub before: Vec<Vec4>,
    /// Where it was in this substep before anything pushed it.
    pub loose: Vec<Vec4>,
}

impl Particles {
    /// The particle that unused lanes work on. It is held, and nothing can reach it.
    pub const SPARE: u32 = 0;

    #[inline]
    pub fn at(&self, index: u32) -> Vec3 {
        self.now[index as usize].truncate()
    }

    #[inline]
    pub fn was_at(&self, index: u32) -> Vec3 {
        self.before[index as usize].truncate()
    }

    #[inline]
    pub fn put(&mut self, index: usize, position: Vec3) {
        self.now[index] = position.extend(self.now[index].w);
    }

    #[inline]
    pub fn is_free(&self, index: u32) -> bool {
        self.now[index as usize].w > 0.0
    }

    /// Out of a surface that has moved by `motion` in this substep.
    #[inline]
    pub fn push(&mut self, index: u32, normal: Vec3, depth: f32, motion: Vec3, friction: f32, escape: f32) {
        let moved = self.at(index) - self.was_at(index) - motion;
        let depth = depth.min(escape - moved.dot(normal)).max(0.0);
        let slid = moved.reject_from_normalized(normal).clamp_length_max(friction * depth);
        self.now[index as usize] += (normal * depth - slid).extend(0.0);
    }
}
