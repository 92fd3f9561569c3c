//! A solid that is the same on both sides of x = 0, built by adding and carving simple forms.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec3A};

use super::ramp;

/// How much faster than true distance a form's estimate may change.
pub const SLACK: f32 = 1.25;

#[derive(Clone, Copy)]
enum Form {
    Egg { to_unit: Affine3A, inverse_radii: Vec3A },
    Cone { start: Vec3A, axis: Vec3A, radii: [f32; 2] },
    Below { height: f32 },
}

impl Form {
    fn distance(&self, point: Vec3A) -> f32 {
        match *self {
            Self::Egg { to_unit, inverse_radii } => {
                let unit = to_unit.transform_point3a(point) + 1e-6;
                let length = unit.length();
                // The gradient estimate jumps about near the middle, so the inside is measured plainly.
                let (outside, inside) = (length / (unit * inverse_radii).length(), inverse_radii.max_element().recip());
                (length - 1.0) * (inside + (outside - inside) * length.min(1.0))
            }
            Self::Cone { start, axis, radii } => {
                let t = ((point - start).dot(axis) / axis.length_squared()).clamp(0.0, 1.0);
                point.distance(start + axis * t) - radii[0] - (radii[1] - radii[0]) * t
            }
            Self::Below { height } => point.y - height,
        }
    }
}

#[derive(Clone, Copy)]
struct Stroke {
    form: Form,
    /// The width of its fillet with what came before.
    blend: f32,
    /// 1 adds and -1 carves.
    sign: f32,
    padding: f32,
}

impl Stroke {
    fn distance(&self, point: Vec3A) -> f32 {
        self.form.distance(point) - self.padding
    }

    fn apply(&self, solid: f32, form: f32) -> f32 {
        let solid = solid * self.sign;
        let overlap = (self.blend - (solid - form).abs()).max(0.0);
        (solid.min(form) - overlap * overlap / (4.0 * self.blend)) * self.sign
    }
}

#[derive(Clone, Default)]
pub struct Clay {
    strokes: Vec<Stroke>,
    frame: Affine3A,
}

impl Clay {
    /// Later forms are given in this frame, which may scale evenly.
    pub fn within(self, frame: Affine3A) -> Self {
        Self { frame, ..self }
    }

    fn scale(&self) -> f32 {
        self.frame.x_axis.length()
    }

    fn add(mut self, form: Form, blend: f32) -> Self {
        self.strokes.push(Stroke { form, blend: (blend * self.scale()).max(1e-3), sign: 1.0, padding: 0.0 });
        self
    }

    fn turned_egg(self, center: Vec3, turn: Quat, radii: Vec3, blend: f32) -> Self {
        let placed =
            self.frame * Affine3A::from_mat3_translation(Mat3::from_quat(turn) * Mat3::from_diagonal(radii), center);
        let inverse_radii = (radii * self.scale()).recip().into();
        self.add(Form::Egg { to_unit: placed.inverse(), inverse_radii }, blend)
    }

    pub fn egg(self, center: [f32; 3], radii: [f32; 3], blend: f32) -> Self {
        self.turned_egg(center.into(), Quat::IDENTITY, radii.into(), blend)
    }

    /// An egg from tip to tip. Its radii are those that lie along x and z when it is upright.
    pub fn muscle(self, from: [f32; 3], to: [f32; 3], [width, depth]: [f32; 2], blend: f32) -> Self {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let axis = (to - from) * (to.y - from.y).signum();
        let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize());
        self.turned_egg(from.midpoint(to), turn, Vec3::new(width, axis.length() / 2.0, depth), blend)
    }

    /// Tapered capsules through balls, each `[x, y, z, radius]`.
    pub fn limb(self, balls: &[[f32; 4]], blend: f32) -> Self {
        balls.windows(2).fold(self, |clay, pair| {
            let [start, end] = [0, 1].map(|end| clay.frame.transform_point3a(Vec3A::from_slice(&pair[end])));
            let radii = [0, 1].map(|end| pair[end][3] * clay.scale());
            clay.add(Form::Cone { start, axis: end - start, radii }, blend)
        })
    }

    /// Makes the last form take away.
    pub fn carved(mut self) -> Self {
        self.strokes.last_mut().expect("a form comes first").sign = -1.0;
        self
    }

    /// Grown, and with its hollows bridged, as cloth over it would be.
    pub fn padded(mut self, padding: f32, blend: f32) -> Self {
        self.strokes.iter_mut().for_each(|stroke| (stroke.padding, stroke.blend) = (padding, stroke.blend.max(blend)));
        self.within(Affine3A::IDENTITY)
    }

    /// Takes away what is below the ground.
    pub fn grounded(self, blend: f32) -> Self {
        self.add(Form::Below { height: 0.0 }, blend).carved()
    }

    fn folded(point: Vec3) -> Vec3A {
        // Rounded, so that the two halves meet without a crease.
        Vec3A::new((point.x * point.x + 0.02).sqrt(), point.y, point.z)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let point = Self::folded(point);
        self.strokes.iter().fold(1e3, |solid, stroke| stroke.apply(solid, stroke.distance(point)))
    }

    pub fn gradient(&self, point: Vec3) -> Vec3 {
        const STEP: f32 = 0.04;
        let corners = [[1.0, -1.0, -1.0], [-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0; 3]].map(Vec3::from);
        corners.iter().map(|&corner| corner * self.distance(point + corner * STEP)).sum::<Vec3>() / (4.0 * STEP)
    }

    /// How concave its surface is at a point, over about `reach`: 0 where it is flat or round, and 1 in a crease.
    pub fn hollow(&self, point: Vec3, reach: f32) -> f32 {
        let around: f32 = Vec3::AXES
            .iter()
            .map(|&axis| self.distance(point + axis * reach) + self.distance(point - axis * reach))
            .sum();
        ramp(0.35, -0.75, (around - 6.0 * self.distance(point)) / reach)
    }

    /// The point near by that is `height` above its surface.
    pub fn settle(&self, point: Vec3, height: f32) -> Vec3 {
        (0..3).fold(point, |at, _| at - self.gradient(at).normalize_or_zero() * (self.distance(at) - height))
    }

    /// Where a ray from inside first leaves it.
    pub fn exit(&self, origin: Vec3, direction: Vec3) -> Vec3 {
        (0..12).fold(origin, |at, _| at - direction * self.distance(at) * 0.9)
    }

    /// Only the strokes that shape it within a ball.
    pub fn near(&self, center: Vec3, radius: f32) -> Self {
        let (point, mut solid, mut strokes) = (Self::folded(center), 1e3, Vec::new());
        for stroke in &self.strokes {
            let form = stroke.distance(point);
            if form - solid * stroke.sign < 2.0 * SLACK * radius + stroke.blend {
                strokes.push(*stroke);
            }
            if stroke.sign > 0.0 && solid - form > 2.0 * SLACK * radius + stroke.blend {
                strokes = vec![*stroke];
            }
            solid = stroke.apply(solid, form);
        }
        Self { strokes, frame: self.frame }
    }
}
