//! Chooses a level of detail. The choice follows from an instance's place alone, so every route and backend makes the same.

use std::ops::Range;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Level, MAX_LEVELS};
use diptych_hal::block;
use glam::{Affine3A, Mat3A, UVec2, Vec3, Vec3A, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Camera;
use crate::rows::{Rows, matrix_of};

/// How much of a model may be left out far away, and the `[detail]` table of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Detail {
    /// The pixels by which a level may stray from the finest; at 0, only the finest is shown.
    pub error: f32,
    /// What is static or has levels is not drawn once it spans fewer pixels.
    pub smallest: f32,
    /// Whether mirror images in water show stand-ins: few triangles in the plainest shading.
    pub stand_ins: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Detail {
    fn default() -> Self {
        Self { error: 1.0, smallest: 1.5, stand_ins: false, _more: () }
    }
}

impl Detail {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names `error` or `smallest` if it is not from 0 to 1000 pixels.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::within("error", self.error, 0.0..=1000.0).and(setting::within("smallest", self.smallest, 0.0..=1000.0))
    }
}

block! {
    /// How large a pixel is at each distance from an eye.
    #[derive(Default, PartialEq)]
    pub struct Gauge {
        pub eye: Vec3,
        pub for_each_metre: f32,
        pub at_eye: f32,
        error: f32,
        smallest: f32,
        _padding: f32,
    }
}

impl Gauge {
    pub fn new(camera: &Camera, size: UVec2, Detail { error, smallest, .. }: Detail) -> Self {
        let spread = camera.height.map_or(2.0 * (camera.fov.to_radians() / 2.0).tan(), |_| 0.0);
        let [for_each_metre, at_eye] = [spread, camera.height.unwrap_or(0.0)].map(|own| own / size.y as f32);
        Self { eye: camera.position, for_each_metre, at_eye, error, smallest, _padding: 0.0 }
    }

    /// A bit for each of four things that are at their finest up to some distances. See [`Levels::finest_until`].
    #[inline]
    pub fn are_finest(&self, distances: Vec4, until: &[Vec4; 2]) -> u32 {
        let pixels = distances * self.for_each_metre + self.at_eye;
        ((pixels * self.smallest).cmplt(until[0]) & (pixels * self.error).cmplt(until[1])).bitmask()
    }

    /// In the units of a mesh of some scale.
    #[inline]
    pub fn pixel(&self, distance: f32, scale: f32) -> f32 {
        (self.at_eye + self.for_each_metre * distance.max(0.0)) / scale
    }
}

/// The nearest power of two to a matrix's greatest stretch. Instances of about one size then switch at one distance.
#[inline]
pub fn scale_of(matrix: &Mat3A) -> f32 {
    let squared =
        matrix.x_axis.length_squared().max(matrix.y_axis.length_squared()).max(matrix.z_axis.length_squared());
    f32::from_bits((2.0 * squared).sqrt().clamp(1e-30, 1e30).to_bits() & 0x7f80_0000)
}

block! {
    /// A part's levels, ranked by distance: at 0 it is too near to be shown, from 1 to `count` it is, and after that too far.
    pub struct Levels {
        /// Of a box around it and `center`.
        middle: Vec3,
        pub base_vertex: u32,
        reach: Vec3,
        pub count: u32,
        center: Vec3,
        radius: f32,
        /// From which each rank but 0 starts.
        errors: [f32; 8],
        first_indices: [u32; 8],
        index_counts: [u32; 8],
        farthest: f32,
        _padding: [f32; 3],
    }
}

impl Levels {
    /// `each` gives the error and the indices of each level.
    pub fn new(bounds: &Bounds, level: Level, base_vertex: u32, each: impl Iterator<Item = (f32, Range<u32>)>) -> Self {
        let (Level { errors: [least, most], center, radius, farthest, .. }, mut own) =
            (level, <Self as bytemuck::Zeroable>::zeroed());
        own.errors = [f32::MAX; 8];
        for (index, (error, indices)) in each.take(MAX_LEVELS).enumerate() {
            (own.errors[index], own.errors[index + 1], own.count) = (error.max(least), most, own.count + 1);
            (own.first_indices[index], own.index_counts[index]) = (indices.start, indices.len() as u32);
        }
        let bounds: Bounds = [*bounds, Bounds::around([center])].into_iter().collect();
        Self { middle: bounds.center(), reach: bounds.size() / 2.0, center, radius, base_vertex, farthest, ..own }
    }

    #[inline]
    pub fn bounds(&self, matrix: &Affine3A) -> Bounds {
        let (middle, reach) =
            (matrix.transform_point3a(self.middle.into()), matrix.matrix3.abs() * Vec3A::from(self.reach));
        Bounds { min: (middle - reach).into(), max: (middle + reach).into() }
    }

    pub fn bounds_of_all(&self, all: &[Rows]) -> Bounds {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for matrix in all.iter().map(matrix_of) {
            let (middle, reach) =
                (matrix.transform_point3a(self.middle.into()), matrix.matrix3.abs() * Vec3A::from(self.reach));
            (min, max) = (min.min(middle - reach), max.max(middle + reach));
        }
        Bounds { min: min.into(), max: max.into() }
    }

    #[inline]
    pub fn distance(&self, matrix: &Affine3A, gauge: &Gauge) -> f32 {
        matrix.transform_point3(self.center).distance(gauge.eye)
    }

    /// `distance` is to its centre.
    #[inline]
    pub fn rank(&self, distance: f32, scale: f32, gauge: &Gauge) -> u32 {
        let pixel = gauge.pixel(distance - self.radius * scale, scale);
        let passed =
            |first: usize| Vec4::from_slice(&self.errors[first..]).cmple(Vec4::splat(pixel * gauge.error)).bitmask();
        if pixel * gauge.smallest > 2.0 * self.radius || distance > self.farthest {
            self.count + 1
        } else {
            (passed(0) | passed(4) << 4).trailing_ones()
        }
    }

    /// The most metres that the gauge's smallest size and its error can span, for the rank to be 1 from the eye on.
    pub fn finest_until(&self, scale: f32) -> [f32; 2] {
        [
            2.0 * self.radius * scale,
            if self.errors[0] > 0.0 || self.farthest < f32::MAX { -1.0 } else { self.errors[1] * scale },
        ]
    }

    #[inline]
    pub fn shows(&self, rank: u32) -> bool {
        (1..=self.count).contains(&rank)
    }

    /// Those of a rank that it shows.
    #[inline]
    pub fn indices(&self, rank: u32) -> Range<u32> {
        let first = self.first_indices[rank as usize - 1];
        first..first + self.index_counts[rank as usize - 1]
    }
}
