//! A point of view that passes draw from: the camera, its mirror image, or the sun.

use diptych_assets::Bounds;
use diptych_hal::{Rect, block};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::Camera;

const CORNER: Vec2 = Vec2::new(-1.0, 1.0);

block! {
    pub(crate) struct View {
        pub world_to_clip: Mat4,
        pub eye: Vec3,
        pub near: f32,
        pub right: Vec3,
        pub depth_scale: f32,
        pub up: Vec3,
        pub depth_offset: f32,
        pub forward: Vec3,
        pub perspective: f32,
        pub heights: Vec2,
        pub size: Vec2,
        pub gaze: Vec4,
        pixel: Vec2,
        corner: Vec2,
    }
}

/// The least and the greatest distance from a point to anything in some boxes.
pub(crate) fn distances(from: Vec3, boxes: impl Iterator<Item = Bounds>) -> [f32; 2] {
    boxes.fold([f32::INFINITY, 0.0], |[least, most], bounds| {
        let farthest = (from - bounds.min).abs().max((from - bounds.max).abs()).length();
        [least.min(bounds.distance(from)), most.max(farthest)]
    })
}

impl View {
    /// Depth is reversed: 1 at the near plane and 0 at the far one. Those that the camera lacks are fitted to the
    /// [`distances`] of what is drawn.
    pub fn of(camera: &Camera, size: UVec2, [nearest, farthest]: [f32; 2]) -> Self {
        let (view, aspect) = (camera.view(), size.x as f32 / size.y as f32);
        let extent =
            Vec2::new(aspect, 1.0) * camera.height.map_or((camera.fov.to_radians() / 2.0).tan(), |all| all / 2.0);
        let (near, depth_scale, depth_offset) = if camera.height.is_some() {
            let near = camera.near.unwrap_or(0.0);
            let far = camera.far.unwrap_or(f32::MAX).min(2.0 * farthest.max(near).max(camera.distance()));
            (near, -1.0 / (far - near), far / (far - near))
        } else {
            // In a corner of the picture, a thing's depth is less than its distance.
            let clear = nearest.min(camera.distance()) / (2.0 * extent.extend(1.0).length());
            let fitted = clear.max(1e-4 * camera.distance().max(farthest / 100.0));
            let near = camera.near.unwrap_or(fitted.min(camera.far.unwrap_or(f32::MAX) / 100.0));
            let beyond = camera.far.map_or(0.0, |far| near / (far - near));
            (near, -beyond, near * (1.0 + beyond))
        };
        let perspective = f32::from(camera.height.is_none());
        let rows = [
            view.row(0) / extent.x,
            view.row(1) / extent.y,
            -view.row(2) * depth_scale + Vec4::W * depth_offset,
            -view.row(2) * perspective + Vec4::W * (1.0 - perspective),
        ];
        Self {
            world_to_clip: Mat4::from_cols_array_2d(&rows.map(Into::into)).transpose(),
            eye: camera.position,
            near,
            right: view.row(0).truncate() * extent.x,
            depth_scale,
            up: view.row(1).truncate() * extent.y,
            depth_offset,
            forward: -view.row(2).truncate(),
            perspective,
            heights: Vec2::new(f32::MIN, f32::MAX),
            size: size.as_vec2(),
            gaze: if camera.height.is_none() { camera.position } else { view.row(2).truncate() }.extend(perspective),
            pixel: size.as_vec2().recip(),
            corner: CORNER,
        }
    }

    /// Moves the picture by so much in clip space, and returns the matrix that does so.
    pub fn jitter(&mut self, by: Vec2) -> Mat4 {
        let shift = Mat4::from_translation(by.extend(0.0));
        (self.world_to_clip, self.corner) = (shift * self.world_to_clip, self.corner - by);
        shift
    }

    /// A view for the rays through a face of a cube alone, from its outward, rightward and downward axes.
    pub fn of_face([forward, right, down]: [Vec3; 3], side: u32) -> Self {
        let pixel = Vec2::splat(1.0 / side as f32);
        Self { forward, right, up: -down, perspective: 1.0, pixel, corner: CORNER, ..bytemuck::Zeroable::zeroed() }
    }

    /// A view for depth alone.
    pub fn through(world_to_clip: Mat4) -> Self {
        Self { world_to_clip, ..bytemuck::Zeroable::zeroed() }
    }

    /// What a level mirror at a height below the eye shows. The picture is also flipped left to right, so that
    /// triangles keep their winding and the ordinary pipelines serve.
    pub fn mirrored(&self, height: f32, size: UVec2) -> Self {
        let flip = Vec3::new(1.0, -1.0, 1.0);
        let mirror = Mat4::from_translation(Vec3::Y * 2.0 * height) * Mat4::from_scale(flip);
        let clip = self.world_to_clip * mirror;
        // The mirror itself becomes the near plane. Scaled so, depth stays above 0 even in the picture's corners.
        let reach = if self.perspective > 0.0 { 1.0 } else { -self.depth_offset / self.depth_scale };
        let above = Vec4::new(0.0, 1.0, 0.0, -height) / (self.forward * reach + self.right + self.up).length();
        Self {
            world_to_clip: Mat4::from_cols(-clip.row(0), clip.row(1), clip.row(3) - above, clip.row(3)).transpose(),
            eye: mirror.transform_point3(self.eye),
            right: -self.right * flip,
            up: self.up * flip,
            forward: self.forward * flip,
            size: size.as_vec2(),
            gaze: mirror * self.gaze,
            pixel: size.as_vec2().recip(),
            corner: self.corner.with_x(-2.0 - self.corner.x),
            ..*self
        }
    }

    /// How far ahead a depth lies.
    pub fn distance_at(&self, depth: f32) -> f32 {
        match self.perspective > 0.0 {
            true => self.depth_offset / (depth - self.depth_scale).max(0.0),
            false => (depth - self.depth_offset) / self.depth_scale,
        }
    }

    /// The depth of what lies so far ahead.
    pub fn depth_at(&self, distance: f32) -> f32 {
        let depth = match self.perspective > 0.0 {
            true => self.depth_scale + self.depth_offset / distance,
            false => self.depth_scale * distance + self.depth_offset,
        };
        depth.clamp(0.0, 1.0)
    }

    /// All that it can see.
    pub fn sight(&self) -> Sight {
        self.sight_between(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The pixels of a picture that a box can cover, and what can be seen in them; `None` if there are none.
    pub fn window_on(&self, bounds: &Bounds, size: UVec2) -> Option<(Rect, Sight)> {
        let corners = bounds.corners().map(|corner| self.world_to_clip * corner.extend(1.0));
        let covered = Bounds::around(corners.map(|clip| clip.truncate() / clip.w));
        let [low, high] = match corners.iter().all(|clip| clip.w > 0.0) {
            true => [covered.min.xy().max(Vec2::NEG_ONE), covered.max.xy().min(Vec2::ONE)],
            false => [Vec2::NEG_ONE, Vec2::ONE],
        };
        let pixel = |x: f32, y: f32| (Vec2::new(x, -y) + 1.0) / 2.0 * size.as_vec2();
        let (first, end) = (pixel(low.x, high.y).floor().as_uvec2(), pixel(high.x, low.y).ceil().as_uvec2().min(size));
        let rect = || Rect { x: first.x, y: first.y, width: end.x - first.x, height: end.y - first.y };
        first.cmplt(end).all().then(|| (rect(), self.sight_between(low, high)))
    }

    /// What it sees between two corners in clip space.
    pub fn sight_between(&self, low: Vec2, high: Vec2) -> Sight {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.world_to_clip.row(row));
        Sight([x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y, z, w - z])
    }
}

/// The planes around what can be seen. Its tests are false only for what is wholly outside.
#[derive(Clone, Copy)]
pub(crate) struct Sight(pub [Vec4; 6]);

impl Sight {
    pub const NONE: Self = Self([Vec4::NEG_W; 6]);

    pub const ALL: Self = Self([Vec4::W; 6]);

    /// The same, with what lies behind the near plane.
    pub fn reaching_back(mut self) -> Self {
        self.0[5] = Vec4::W;
        self
    }

    #[inline]
    pub fn sees(&self, bounds: &Bounds) -> bool {
        let (center, reach) = (bounds.center().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        self.0.iter().all(|&plane| (plane * center + plane.abs() * reach).element_sum() >= 0.0)
    }

    /// Whether it sees a box, or anywhere that the box would pass on its way along a direction.
    pub fn sees_along(&self, bounds: &Bounds, direction: Vec3) -> bool {
        let (center, reach) = (bounds.center().extend(1.0), bounds.size() / 2.0);
        let is_inside = |plane: &Vec4| plane.dot(center) + plane.truncate().abs().dot(reach) >= 0.0;
        self.0.iter().all(|plane| is_inside(plane) || plane.truncate().dot(direction) > 0.0)
    }
}
