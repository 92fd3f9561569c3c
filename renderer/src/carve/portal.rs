//! Another world, seen through an opening.

use std::sync::Arc;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Field, HdrImage, choice};
use diptych_hal::{Gpu, Texture, TextureDesc, TextureKind, block};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};

use crate::depot::{Depot, Encoding};
use crate::environment::{FACES, cube, panorama};
use crate::rows::rows_of;
use crate::view::View;
use crate::{Camera, Environment, Result, hdr};

choice! {
    /// The outline of a portal's opening.
    #[derive(Default)]
    pub enum Opening {
        /// Square at all corners.
        #[default]
        Rectangle = "rectangle",
        /// Round all over.
        Ellipse = "ellipse",
        /// Round at the top, and square at the bottom.
        Arch = "arch",
    }
}

/// The other world that a portal shows: a cube map.
#[derive(Debug)]
pub struct Beyond {
    /// Its faces, one below the other, and what multiplies them.
    faces: HdrImage,
    scale: f32,
}

impl Beyond {
    fn new(mut faces: HdrImage) -> Self {
        let scale = panorama::scale(&faces);
        faces.pixels.iter_mut().for_each(|own| *own /= scale);
        Self { faces, scale }
    }

    /// What an environment shows as its background, on faces with this side in texels.
    ///
    /// # Errors
    /// Names `resolution` if `side` is not from 16 to 4096.
    pub fn of_environment(environment: &Environment, side: u32) -> Result<Self, SettingError> {
        setting::within("resolution", side, 16..=4096)?;
        let (map, scale, turn) = environment.background();
        Ok(Self { faces: cube::from_panorama(map, side, turn), scale })
    }

    /// From the light, as `[side, side, 4]` with `side` in pixels, that `draw` gives for each of six cameras at a place
    /// in metres.
    ///
    /// # Errors
    /// Those of `draw`. Names `resolution` if `side` is not from 16 to 4096, or a view has another shape or is not
    /// finite.
    pub fn of_views<E: From<SettingError>>(
        position: Vec3,
        side: u32,
        mut draw: impl FnMut(Camera) -> Result<Field, E>,
    ) -> Result<Self, E> {
        setting::within("resolution", side, 16..=4096)?;
        let mut pixels = Vec::new();
        for [out, _, down] in FACES {
            let light =
                draw(Camera { position, look_at: position + 16.0 * out, up: -down, fov: 90.0, ..Camera::default() })?;
            if light.shape != [side as usize, side as usize, 4] || !light.is_whole() {
                return Err(
                    SettingError::new("resolution", "is not the size of the views, or they are not finite").into()
                );
            }
            // A cube's faces are seen from outside.
            pixels.extend(
                light.values.chunks(4 * side as usize).flat_map(|row| row.chunks(4).rev().map(Vec3::from_slice)),
            );
        }
        Ok(Self::new(HdrImage { size: UVec2::new(side, 6 * side), pixels }))
    }

    fn upload(&self, gpu: &mut Gpu) -> diptych_hal::Result<Texture> {
        let format = hdr::format(gpu.capabilities());
        let desc = TextureDesc::new(format, [self.faces.size.x; 2]).layered(TextureKind::Cube, 6);
        let cube =
            gpu.create_texture("portal", desc).map_err(|error| error.cured_by("lower the portal's `resolution`"))?;
        gpu.write_texture(cube, 0, &hdr::texels(&self.faces.pixels, format))
            .inspect_err(|_| gpu.destroy_texture(cube))?;
        Ok(cube)
    }
}

/// An opening with a room behind it, whose walls show another world.
#[derive(Clone, Debug)]
pub struct Portal {
    /// The other world.
    pub beyond: Arc<Beyond>,
    /// From the opening's middle to the world. It faces +z.
    pub placement: Affine3A,
    /// The opening's width and height, in metres.
    pub size: Vec2,
    /// Its outline.
    pub opening: Opening,
    /// The box in which the eye is through, in metres in the opening's own space.
    pub room: Bounds,
    /// The point from which the other world looks as it was made, in metres in the opening's own space.
    pub middle: Vec3,
    /// Turns the other world.
    pub tilt: Quat,
    /// From 0, where the other world is infinitely far, to 1, where it is painted on the room's walls.
    pub perspective: f32,
    /// Multiplies the other world's light.
    pub intensity: f32,
    #[doc(hidden)]
    pub _more: (),
}

impl Portal {
    /// An opening of a width and a height in metres, at the origin and facing +z, on to a world that is infinitely far. It has no room.
    pub fn new(beyond: Arc<Beyond>, size: Vec2) -> Self {
        Self {
            beyond,
            placement: Affine3A::IDENTITY,
            size,
            opening: Opening::default(),
            room: Bounds::EMPTY,
            middle: Vec3::ZERO,
            tilt: Quat::IDENTITY,
            perspective: 0.0,
            intensity: 1.0,
            _more: (),
        }
    }

    /// Whether a point in the world is through its opening, and in its room.
    pub fn holds(&self, point: Vec3) -> bool {
        let own = self.placement.inverse().transform_point3(point);
        own.z <= 0.0 && self.room.distance(own) == 0.0
    }
}

block! {
    pub struct Doorway { rows: [Vec4; 3], turn: [Vec4; 3], middle: Vec3, perspective: f32, half: Vec2, round: Vec2, scale: f32, is_through: f32, _padding: Vec2 }
}

impl Portal {
    /// Checks it, and returns the cube of its other world.
    pub(super) fn require(&self, gpu: &mut Gpu, depot: &mut Depot) -> Result<Texture> {
        setting::each_within("size", self.size.to_array(), 1e-3..=setting::MAX_DISTANCE)?;
        setting::within("perspective", self.perspective, 0.0..=1.0)?;
        setting::within("intensity", self.intensity, 0.0..=1e9)?;
        Ok(depot.hold(&self.beyond, Encoding::Numbers, || self.beyond.upload(gpu))?)
    }

    pub(super) fn seen_from(&self, view: &View) -> Doorway {
        // How much of its upper half is round, and of its lower one.
        let round = match self.opening {
            Opening::Rectangle => Vec2::ZERO,
            Opening::Arch => Vec2::new((self.size.x / self.size.y).min(1.0), 0.0),
            Opening::Ellipse => Vec2::ONE,
        };
        Doorway {
            rows: rows_of(&self.placement.inverse()),
            turn: rows_of(&Affine3A::from_quat(self.tilt.inverse())),
            middle: self.middle,
            perspective: self.perspective,
            half: self.size / 2.0,
            round,
            _padding: Vec2::ZERO,
            scale: self.beyond.scale * self.intensity,
            is_through: self.holds(view.eye).into(),
        }
    }
}
