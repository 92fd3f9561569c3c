//! The shape of a piece: what it collides as, and what it looks like.

use std::collections::BTreeMap;

use diptych_assets::generate::{Chip, chip};
use diptych_assets::{Model, SettingError};
use diptych_hal::{Shader, ShaderFile};
use glam::{Affine3A, Vec3};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::transformation::try_convex_hull;

/// The most vertices of a shape, once those in one place are welded.
pub const MAX_VERTICES: usize = 16;
/// As shares of its radius: vertices nearer than this are one, and a shape thinner than this is a sheet.
const WELDED: f32 = 1e-3;
const FLAT: f32 = 0.15;

/// A shape of radius 1 about its centre of mass.
#[derive(Clone, Debug)]
pub struct Form {
    /// The points whose hull it collides as, in radii, with `rounding` around them.
    pub vertices: Vec<Vec3>,
    /// How far it reaches past its vertices, in radii.
    pub rounding: f32,
    /// The radius of the sphere inside it, as a share of its own.
    pub inner: f32,
    /// The radius that it had before it was scaled to 1, in metres.
    pub radius: f32,
    /// What is drawn.
    pub model: Model,
    pub(super) spread: Vec3,
}

impl Form {
    /// A built-in shape, stretched along its axes.
    ///
    /// # Errors
    /// Names `proportions` if they leave the shape too thin to have an area.
    pub fn of(shape: Chip, proportions: Vec3) -> Result<Self, SettingError> {
        let (model, vertices, rounding) = chip(shape);
        if rounding == 0.0 {
            let stretched = vertices.iter().map(|own| own * proportions).collect();
            return Self::around(stretched, &model.flattened(Affine3A::from_scale(proportions)));
        }
        // A capsule's, as a cylinder and a sphere by their shares of its volume.
        let half = 1.0 - rounding;
        let share = half / (half + 2.0 / 3.0 * rounding);
        let across = rounding * rounding * (share / 4.0 + (1.0 - share) / 5.0);
        let along = share * half * half / 3.0
            + (1.0 - share) * (half * half + 0.75 * half * rounding + rounding * rounding / 5.0);
        Ok(Self { vertices, rounding, inner: rounding, radius: 1.0, model, spread: Vec3::new(across, along, across) })
    }

    /// A model at rest, which collides as the hull of its vertices.
    ///
    /// # Errors
    /// Names `file` if the model is not valid, has over 16 distinct vertices, or has no area.
    pub fn of_model(model: &Model) -> Result<Self, SettingError> {
        let refusal = |problem: String| SettingError::new("file", problem);
        model.validate().map_err(|problem| refusal(format!("is a model whose {problem}")))?;
        let (reach, mut vertices) = (WELDED * model.bounds().size().length() / 2.0, Vec::<Vec3>::new());
        for point in model.points(&model.rest_pose(), Affine3A::IDENTITY) {
            if vertices.iter().all(|own| own.distance(point) > reach) {
                vertices.push(point);
            }
            if vertices.len() > MAX_VERTICES {
                return Err(refusal(format!(
                    "has more than {MAX_VERTICES} vertices once those in one place are welded; simplify it, or make it a \
                     `[destruction]` of the kind \"prop\""
                )));
            }
        }
        Self::around(vertices, model).map_err(|error| refusal(error.problem))
    }

    fn around(vertices: Vec<Vec3>, model: &Model) -> Result<Self, SettingError> {
        let refusal = || SettingError::new("proportions", "gives a shape that is too thin: it has no area");
        let corners = vertices.iter().flat_map(|a| {
            vertices.iter().flat_map(|b| vertices.iter().map(|c| (*b - *a).cross(*c - *a))).collect::<Vec<_>>()
        });
        let widest = corners.max_by(|a, b| a.length().total_cmp(&b.length())).filter(|own| own.length().is_normal());
        let widest = widest.ok_or_else(refusal)?;
        let (scale, middle) = (widest.length().sqrt(), vertices[0]);
        // A sheet has no volume to weigh, so it is made a little thicker.
        let is_sheet = vertices.iter().all(|own| (own - middle).dot(widest.normalize()).abs() < 0.004 * scale);
        let sides = if is_sheet { &[-0.004, 0.004][..] } else { &[0.0] };
        let thickened = vertices
            .iter()
            .flat_map(|own| sides.iter().map(move |side| (own - middle) / scale + widest.normalize() * side));
        let (points, faces) = try_convex_hull(&thickened.collect::<Vec<_>>()).map_err(|_| refusal())?;
        let mass = MassProperties::from_trimesh(1.0, &points, &faces);
        let center = middle + mass.local_com * scale;
        let radius = vertices.iter().fold(0.0, |most: f32, own| most.max(own.distance(center)));
        let clearance = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| points[at as usize]);
            (b - a).cross(c - a).try_normalize().map_or(f32::MAX, |normal| normal.dot(a - mass.local_com).abs())
        };
        let inertia = mass.reconstruct_inertia_matrix() * (mass.inv_mass * (scale / radius).powi(2));
        let moments = Vec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z);
        let spread = (moments.element_sum() / 2.0 - moments).max(Vec3::splat(1e-5));
        let inner = faces.iter().map(clearance).fold(f32::MAX, f32::min) * scale / radius;
        (spread.is_finite() && (1e-4..=1.0).contains(&inner) && radius.is_normal())
            .then_some(())
            .ok_or_else(refusal)?;
        let model =
            model.flattened(Affine3A::from_scale(Vec3::splat(radius.recip())) * Affine3A::from_translation(-center));
        let vertices = vertices.iter().map(|own| (own - center) / radius).collect();
        Ok(Self { vertices, rounding: 0.0, inner, radius, model, spread })
    }

    /// Whether it is a sheet, which flutters.
    pub fn is_flat(&self) -> bool {
        self.inner < FLAT
            && self.spread.min_element() < FLAT * FLAT * (self.spread.element_sum() - self.spread.max_element())
    }

    /// Gives a shader `package::hull`, with the vertices written out in its code.
    pub(super) fn compiled_into(&self, shader: Shader) -> Shader {
        let vector = |own: Vec3| format!("vec3f({:?}, {:?}, {:?})", own.x, own.y, own.z);
        let lines = include_str!("hull.wesl").lines().flat_map(|line| match line.split_once("$each ") {
            Some((_, each)) => (self.vertices.iter().enumerate())
                .map(|(index, &own)| each.replace("$vertex", &vector(own)).replace("$index", &index.to_string()))
                .collect(),
            None => vec![line.to_string()],
        });
        let values = BTreeMap::from([
            ("$rounding", format!("{:?}", self.rounding)),
            ("$inner", format!("{:?}", self.inner)),
            ("$spread", vector(self.spread)),
            ("$facing", vector(Vec3::AXES[self.spread.min_position()])),
            ("$first", vector(self.vertices[0])),
        ]);
        let text =
            values.iter().fold(lines.collect::<Vec<_>>().join("\n"), |text, (name, value)| text.replace(name, value));
        let shader = shader.imports([ShaderFile { path: "generated/hull.wesl".into(), text: text.into() }]);
        shader
            .flag("EDGED", self.vertices.len() > 1)
            .flag("FACED", self.vertices.len() > 2)
            .flag("FLAT", self.is_flat())
    }
}
