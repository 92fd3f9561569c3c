use diptych_assets::Bounds;
use diptych_hal::{Frame, Load, PassRecorder, Rect, Texture};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::Camera;
use crate::mesh::{Draw, Meshes, Purpose};
use crate::view::{Sight, View};

/// The box of the world that a map covers.
#[derive(Clone, Copy)]
pub(crate) struct ShadowFit {
    pub world_to_clip: Mat4,
    pub direction: Vec3,
    /// In texels.
    pub size: u32,
    /// In metres.
    pub side: f32,
    pub depth: f32,
}

impl ShadowFit {
    /// Covers those casters whose shadows can fall within a radius of a point, and `margin` more texels on each side.
    /// `None` if there are none.
    pub fn around(
        direction: Vec3,
        size: u32,
        margin: u32,
        casters: impl Iterator<Item = Bounds>,
        within: Option<(Vec3, f32)>,
    ) -> Option<Self> {
        let casters: Bounds = casters.map(|bounds| bounds.transformed(&turn(direction))).collect();
        let (middle, reach) = within.map_or((Vec2::ZERO, f32::INFINITY), |(middle, reach)| {
            (turn(direction).transform_point3(middle).xy(), reach)
        });
        let (min, max) = (casters.min.xy().max(middle - reach), casters.max.xy().min(middle + reach));
        Self::of(direction, size, margin, Bounds { min: min.extend(casters.min.z), max: max.extend(casters.max.z) })
    }

    /// Covers some casters, with the depth to hold whichever of the others lie in line with them.
    pub fn in_line(
        direction: Vec3,
        size: u32,
        casters: impl Iterator<Item = Bounds>,
        others: impl Iterator<Item = Bounds>,
    ) -> Option<Self> {
        let turned = |bounds: Bounds| bounds.transformed(&turn(direction));
        let own: Bounds = casters.map(turned).collect();
        let overlaps =
            |other: &Bounds| other.min.xy().cmple(own.max.xy()).all() && other.max.xy().cmpge(own.min.xy()).all();
        let all: Bounds = others.map(turned).filter(overlaps).chain([own]).collect();
        Self::of(direction, size, 4, Bounds { min: own.min.with_z(all.min.z), max: own.max.with_z(all.max.z) })
    }

    /// Covers a sphere, and all casters in line with it. Its middle moves by whole texels and its depths in large steps.
    pub fn stable(direction: Vec3, size: u32, middle: Vec3, radius: f32, casters: &Bounds) -> Self {
        let casters = casters.transformed(&turn(direction));
        let step = (casters.size().z.max(1e-3).log2().ceil() - 2.0).exp2();
        let [near, far] = [(-casters.max.z / step - 0.1).floor(), (-casters.min.z / step + 0.1).ceil()];
        // Noise in the radius must not change the size of a texel from frame to frame.
        let side = f32::from_bits(((2.0 * radius).to_bits() + 0x4_0000) & !0x3_ffff);
        Self::snapped(direction, size, turn(direction).transform_point3(middle).xy(), side, [near * step, far * step])
    }

    /// The same between planes that lie so far toward the light and away from it.
    pub fn between(direction: Vec3, size: u32, middle: Vec3, radius: f32, [before, after]: [f32; 2]) -> Self {
        let middle = turn(direction).transform_point3(middle);
        Self::snapped(direction, size, middle.xy(), 2.0 * radius, [-middle.z - before, -middle.z + after])
    }

    fn snapped(direction: Vec3, size: u32, middle: Vec2, side: f32, [near, far]: [f32; 2]) -> Self {
        let texel = side / size as f32;
        let Vec2 { x, y } = (middle / texel).round() * texel - side / 2.0;
        let projection = glam::camera::rh::proj::directx::orthographic(x, x + side, y, y + side, near, far);
        Self { world_to_clip: projection * turn(direction), direction, size, side, depth: far - near }
    }

    /// The box is in the sun's axes.
    fn of(direction: Vec3, size: u32, margin: u32, covered: Bounds) -> Option<Self> {
        covered.min.xy().cmplt(covered.max.xy()).all().then_some(())?;
        // The side changes in steps and the centre moves by whole texels, so that edges do not crawl as things move.
        let needed = covered.size().xy().max_element() * size as f32 / (size - 2 * margin) as f32;
        let side = ((needed.log2() * 4.0).ceil() / 4.0).exp2();
        let (near, depth) = (-covered.max.z - side / 100.0, covered.size().z + side / 50.0);
        Some(Self::snapped(direction, size, covered.center().xy(), side, [near, near + depth]))
    }

    /// To texture coordinates and depth.
    pub fn world_to_map(&self) -> Mat4 {
        Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
            * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0))
            * self.world_to_clip
    }

    /// Starts a pass that draws to a map, and gives what that covers. The border stays clear, for what lies outside to read.
    pub fn begin<'f, 'g>(&self, frame: &'f mut Frame<'g>, name: &str, map: Texture) -> (PassRecorder<'f, 'g>, Sight) {
        let view = View::through(self.world_to_clip);
        let mut pass = frame.pass(name).depth(map, Load::Clear([1.0; 4]));
        let uniforms = pass.uniforms(&view);
        pass.scissor(Rect { x: 1, y: 1, width: self.size - 2, height: self.size - 2 }).bind(0, &[uniforms.into()]);
        (pass, view.sight())
    }

    /// Draws the wanted casters, of those that are not in groups.
    pub fn draw(
        &self,
        frame: &mut Frame,
        name: &str,
        map: Texture,
        meshes: &mut Meshes,
        wanted: impl Fn(&Draw) -> bool,
    ) {
        let (mut pass, covered) = self.begin(frame, name, map);
        meshes.draw(&mut pass, Purpose::Shadow, |draw| draw.casts_shadow && covered.sees(&draw.bounds) && wanted(draw));
    }
}

fn turn(direction: Vec3) -> Affine3A {
    Affine3A::from_mat4(Camera { position: Vec3::ZERO, look_at: direction, ..Camera::default() }.view())
}
