//! A model's lights, lenses and materials as its dials leave them.

use glam::{Affine3A, Vec3, Vec4};

use crate::setting::MAX_DISTANCE;
use crate::{Color, Dial, Dials, Lens, LensField, Light, LightField, Model, Node};

impl Model {
    /// A dial's value with no clip playing; `None` if the model has no such thing.
    pub(super) fn rest_value(&self, dial: Dial) -> Option<Vec4> {
        let number = match dial {
            Dial::Weight(node, target) => self.nodes.get(node)?.weights.get(target).copied().unwrap_or(0.0),
            Dial::Material(index, factor) => {
                let mut material = self.materials.get(index)?.clone();
                let own = material.factor_mut(factor);
                return Some(std::array::from_fn(|at| own.get(at).copied().unwrap_or(0.0)).into());
            }
            Dial::Light(index, field) => {
                let light = self.lights.get(index)?;
                match field {
                    LightField::Color => return Some(light.color.0.extend(0.0)),
                    LightField::Intensity => light.intensity,
                    LightField::Range => light.range.unwrap_or(MAX_DISTANCE),
                    LightField::InnerCone => light.cone[0],
                    LightField::OuterCone => light.cone[1],
                }
            }
            Dial::Lens(index, field) => {
                let lens = self.lenses.get(index)?;
                match field {
                    LensField::Fov => lens.fov,
                    LensField::Height => lens.height.unwrap_or(0.0),
                    LensField::Near => lens.near.unwrap_or(0.0),
                    LensField::Far => lens.far.unwrap_or(MAX_DISTANCE),
                }
            }
        };
        Some(Vec4::X * number)
    }

    /// The lights that shine when the nodes are placed so. Their values are as the file and the dials give them, and
    /// may be out of range. Each comes with its node.
    pub fn placed_lights<'a>(
        &'a self,
        placed: &'a [Affine3A],
        dials: &'a Dials,
    ) -> impl Iterator<Item = (&'a Node, Light)> {
        self.nodes.iter().zip(placed).filter(|(node, _)| !node.hidden).filter_map(|(node, place)| {
            let (index, light) = node.light.map(|index| (index, self.lights[index]))?;
            let dial = |field| dials.0.get(&Dial::Light(index, field));
            let number = |field| dial(field).map(|value| value.x);
            let light = Light {
                position: place.transform_point3(light.position),
                direction: place.transform_vector3(light.direction).normalize_or(Vec3::NEG_Y),
                color: dial(LightField::Color).map_or(light.color, |value| Color(value.truncate())),
                intensity: number(LightField::Intensity).unwrap_or(light.intensity),
                range: number(LightField::Range).or(light.range),
                cone: [(LightField::InnerCone, 0), (LightField::OuterCone, 1)]
                    .map(|(field, at)| number(field).unwrap_or(light.cone[at])),
                ..light
            };
            Some((node, light))
        })
    }

    /// The lens of the camera at a node.
    pub fn lens_at(&self, node: usize, dials: &Dials) -> Option<Lens> {
        let index = self.nodes.get(node)?.lens?;
        let (lens, number) = (&self.lenses[index], |field| dials.0.get(&Dial::Lens(index, field)).map(|value| value.x));
        Some(Lens {
            name: lens.name.clone(),
            fov: number(LensField::Fov).unwrap_or(lens.fov),
            height: lens.height.map(|height| number(LensField::Height).unwrap_or(height)),
            near: number(LensField::Near).or(lens.near),
            far: number(LensField::Far).or(lens.far),
            _more: (),
        })
    }
}
