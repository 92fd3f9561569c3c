//! What the pre-pass needs to know of each draw to write its motion and its marks.

use std::ops::Range;

use diptych_hal::{Attribute, BufferSlice, Frame};
use glam::Affine3A;

use super::Models;
use super::draws::Draws;
use super::material::marks;
use super::palette::PALETTE_SIZE;
use crate::Instance;
use crate::memory::Picture;
use crate::rows::{Rows, matrix_of, rows_of};

/// An element of a further instance stream.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Trace {
    /// Its transform in the last picture.
    last: [[f32; 4]; 3],
    marks: u32,
    /// 0 if it has no motion of its own.
    moves: u32,
}

impl Trace {
    pub const ATTRIBUTES: [Attribute; 4] = [Attribute::F32x4, Attribute::F32x4, Attribute::F32x4, Attribute::U32x2];
}

/// Each list has an entry for each draw, or none at all.
#[derive(Default)]
pub struct Traces {
    pub all: Vec<Trace>,
    /// In `rows`: its bones in the last picture, if they have moved.
    bones: Vec<(Range<usize>, Option<BufferSlice>)>,
    rows: Vec<Rows>,
}

impl Traces {
    pub fn gather(&mut self, models: &Models, draws: &Draws, instances: &[Instance], earlier: Option<&Picture>) {
        self.clear();
        for draw in &draws.list {
            let (instance, first) = (&instances[draw.instance], self.rows.len());
            let then = earlier.and_then(|own| own.nodes_of(instance.identity));
            let then = then.filter(|own| own.len() == instance.nodes.len() && instance.places.is_none());
            let (now, mut last) = (&draws.rows[draw.rows.clone()], None);
            match (then, draw.skin) {
                (None, _) => {}
                (Some(then), Some(skin)) => {
                    self.rows.extend(models[draw.model].bones(draw.part, skin, then).map(|own| rows_of(&own.0)))
                }
                (Some(then), None) if then[draw.node] == instance.nodes[draw.node] => {}
                (Some(then), None) => {
                    last = Some(then[draw.node] * instance.nodes[draw.node].inverse() * matrix_of(&now[0]))
                        .filter(Affine3A::is_finite);
                }
            }
            self.rows.truncate(if self.rows[first..] == *now { first } else { usize::MAX });
            let skin = instance.character.and_then(|own| own.skin).filter(|_| draw.variant.skin.is_some());
            self.all.push(Trace {
                last: last.map_or(now[0], |own| rows_of(&own)).map(Into::into),
                marks: marks(instance.id, instance.is_character, 0.0, skin.map_or(0.0, |own| own.0.subsurface)),
                moves: (last.is_some() || self.rows.len() > first).into(),
            });
            self.bones.push((first..self.rows.len(), None));
        }
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.bones.clear();
        self.rows.clear();
    }

    pub fn send(&mut self, frame: &mut Frame) {
        for (range, sent) in self.bones.iter_mut().filter(|own| !own.0.is_empty()) {
            *sent = Some(frame.partial_uniforms(&self.rows[range.clone()], size_of::<[Rows; PALETTE_SIZE]>() as u32));
        }
    }

    pub fn last_bones(&self, draw: usize) -> Option<BufferSlice> {
        self.bones.get(draw)?.1
    }
}
