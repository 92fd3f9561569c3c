//! Arithmetic on one number or on four at once. The solver is written once over both.

use std::ops::{Add, Div, Mul, Neg, Sub};

use glam::Vec4;
use wide::f32x4;

/// An index for each lane. Those past the last lane are unused.
pub type Indices = [u32; 4];

/// A number in each lane.
pub trait Real:
    Copy
    + Default
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    const LANES: usize;

    fn all(value: f32) -> Self;
    fn each(value: impl FnMut(usize) -> f32) -> Self;
    fn lane(self, lane: usize) -> f32;
    fn root(self) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;
    /// `then` where it is above 0.
    fn pick(self, then: Self, otherwise: Self) -> Self;
    fn any_positive(self) -> bool;
    fn gather(cells: &[Vec4], at: &Indices) -> [Self; 4];
    fn scatter(values: [Self; 4], cells: &mut [Vec4], at: &Indices);

    #[inline(always)]
    fn size(self) -> Self {
        self.most(-self)
    }

    #[inline(always)]
    fn share(self) -> Self {
        self.most(Self::all(0.0)).least(Self::all(1.0))
    }

    /// Nearly the sine of so many turns, and the same on every machine.
    #[inline(always)]
    fn wave(self) -> Self {
        // Adding this rounds to a whole number.
        let whole = Self::all(12_582_912.0);
        let turn = self - ((self + whole) - whole);
        turn * (Self::all(8.0) - Self::all(16.0) * turn.size())
    }
}

impl Real for f32 {
    const LANES: usize = 1;

    #[inline(always)]
    fn all(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn each(mut value: impl FnMut(usize) -> f32) -> Self {
        value(0)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> f32 {
        self
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn pick(self, then: Self, otherwise: Self) -> Self {
        if self > 0.0 { then } else { otherwise }
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self > 0.0
    }

    #[inline(always)]
    fn gather(cells: &[Vec4], at: &Indices) -> [Self; 4] {
        cells[at[0] as usize].to_array()
    }

    #[inline(always)]
    fn scatter(values: [Self; 4], cells: &mut [Vec4], at: &Indices) {
        cells[at[0] as usize] = values.into();
    }
}

impl Real for f32x4 {
    const LANES: usize = 4;

    #[inline(always)]
    fn all(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn each(value: impl FnMut(usize) -> f32) -> Self {
        Self::from_array(std::array::from_fn(value))
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f32 {
        self.as_array()[lane]
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.fast_min(other)
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        self.fast_max(other)
    }

    #[inline(always)]
    fn pick(self, then: Self, otherwise: Self) -> Self {
        self.simd_gt(Self::ZERO).select(then, otherwise)
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self.simd_gt(Self::ZERO).any()
    }

    #[inline(always)]
    fn gather(cells: &[Vec4], &[a, b, c, d]: &Indices) -> [Self; 4] {
        let load = |at: u32| Self::from_array(cells[at as usize].to_array());
        Self::transpose([load(a), load(b), load(c), load(d)])
    }

    #[inline(always)]
    fn scatter(values: [Self; 4], cells: &mut [Vec4], at: &Indices) {
        for (own, &at) in Self::transpose(values).into_iter().zip(at) {
            cells[at as usize] = own.to_array().into();
        }
    }
}
