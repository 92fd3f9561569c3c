//! A box of numbers.

use diptych_assets::generate::hash;
use glam::{IVec2, IVec3, Vec3};
use rayon::prelude::*;

pub struct Voxels {
    pub size: IVec3,
    /// With x running fastest, and z slowest.
    pub values: Vec<f32>,
}

fn cell(size: IVec3, index: i32) -> IVec3 {
    IVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
}

impl Voxels {
    pub fn all(size: IVec3) -> impl DoubleEndedIterator<Item = IVec3> {
        (0..size.element_product()).map(move |index| cell(size, index))
    }

    pub fn from_fn(size: IVec3, value: impl Fn(IVec3) -> f32 + Sync) -> Self {
        Self {
            size,
            values: (0..size.element_product()).into_par_iter().map(|index| value(cell(size, index))).collect(),
        }
    }

    /// Billows that repeat, from 0 on top of one to about 1 in a crease.
    pub fn billows(side: i32) -> Self {
        let octave = |cells: i32| {
            let chance = |at: IVec3| {
                Vec3::from([0, 1, 2].map(|seed| hash(IVec2::new(at.x + 64 * at.y, at.z), seed + cells as u32)))
            };
            let middles: Vec<_> = Self::all(IVec3::splat(cells)).map(chance).collect();
            move |place: Vec3| {
                let apart = |by: IVec3| {
                    let own = (place * cells as f32).as_ivec3() + by - 1;
                    let index = (own & (cells - 1)).dot(IVec3::new(1, cells, cells * cells));
                    (place * cells as f32).distance_squared(own.as_vec3() + middles[index as usize])
                };
                Self::all(IVec3::splat(3)).map(apart).fold(1.0, f32::min)
            }
        };
        let [coarse, fine] = [4, 8].map(octave);
        Self::from_fn(IVec3::splat(side), |at| {
            1.1 * coarse(at.as_vec3() / side as f32) + 0.55 * fine(at.as_vec3() / side as f32)
        })
    }

    pub fn index(&self, at: IVec3) -> Option<usize> {
        (at.min_element() >= 0 && at.cmplt(self.size).all())
            .then(|| ((at.z * self.size.y + at.y) * self.size.x + at.x) as usize)
    }

    /// Its first and last cells lie at 0 and 1.
    pub fn sample(&self, share: Vec3) -> f32 {
        let at = share.clamp(Vec3::ZERO, Vec3::ONE) * (self.size - 1).as_vec3();
        let corner = |by: IVec3| {
            let weight = Vec3::select(by.cmpeq(IVec3::ONE), at.fract(), 1.0 - at.fract()).element_product();
            self.index(at.as_ivec3() + by).map_or(0.0, |index| weight * self.values[index])
        };
        Self::all(IVec3::splat(2)).map(corner).sum()
    }

    /// Has each cell of a box keep the lesser of its own value and another.
    pub fn lower(&mut self, first: IVec3, last: IVec3, value: impl Fn(IVec3) -> f32) {
        let (first, last) = (first.max(IVec3::ZERO), last.min(self.size - 1));
        for (z, y) in (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (z, y))) {
            let row = &mut self.values[((z * self.size.y + y) * self.size.x) as usize..];
            (first.x..=last.x).for_each(|x| row[x as usize] = row[x as usize].min(value(IVec3::new(x, y, z))));
        }
    }

    /// Gives the cells that hold `near` or more about their distance from those that hold less, and never much too much.
    pub fn spread(&mut self, spacing: Vec3, near: f32) {
        let mut squares: Vec<_> = self.values.iter().map(|&own| if own < near { 0.0 } else { 1e4 }).collect();
        let strides = [1, self.size.x, self.size.x * self.size.y].map(|own| own as usize);
        for axis in 0..3 {
            let (count, mut line) = (self.size[axis] as usize, Vec::new());
            let steps: Vec<_> =
                (0..2 * count).map(|own| ((own as f32 - count as f32) * spacing[axis]).powi(2)).collect();
            for first in (0..squares.len()).filter(|own| (own / strides[axis]).is_multiple_of(count)) {
                line.clear();
                line.extend((0..count).map(|own| squares[first + own * strides[axis]]));
                for own in (0..count).filter(|&own| line[own] > 0.0) {
                    // Positive floats sort as their bits do, and whole numbers are compared several at once.
                    let least = line.iter().zip(&steps[count - own..]).map(|(a, b): (&f32, _)| (a + b).to_bits()).min();
                    squares[first + own * strides[axis]] = least.map_or(0.0, f32::from_bits);
                }
            }
        }
        for (own, square) in self.values.iter_mut().zip(squares).filter(|own| own.1 > 0.0) {
            *own = near + (square.sqrt() - spacing.max_element()).max(0.0);
        }
    }
}
