//! Clips, whose channels name their targets by node and path or by JSON pointer.

use std::collections::HashSet;

use glam::Vec4;

use super::container::Document;
use super::node::Tree;
use super::schema::{self, item};
use super::{each, material, name_or};
use crate::{Channel, ChannelTarget, Clip, Dial, Interpolation, LensField, LightField, Model, Property};

const TO_DEGREES: f32 = 180.0 / std::f32::consts::PI;

/// What a channel of the file drives.
enum Aim {
    /// With the factor that turns the file's units into the target's.
    One(ChannelTarget, f32),
    /// All the morph weights of a node.
    Weights(usize),
}

pub fn add_all(document: &Document, tree: &Tree, model: &mut Model) -> Result<(), String> {
    let clips = each(&document.root.animations, "animation", |_, source| {
        let (mut channels, mut ignored) = (Vec::new(), Vec::new());
        for channel in &source.channels {
            let Some(pointer) = pointer(&channel.target) else { continue };
            match aim(&pointer, tree)? {
                Some(aim) => {
                    channels.extend(convert(document, item(&source.samplers, "sampler", channel.sampler)?, aim)?)
                }
                None => ignored.push(format!("the animation of {pointer} is ignored")),
            }
        }
        Ok((channels, ignored))
    })?;
    let mut taken = HashSet::new();
    for (index, (channels, ignored)) in clips.into_iter().enumerate() {
        let name = name_or(&document.root.animations[index].name, "clip", index);
        let name = if taken.insert(name.clone()) { name } else { format!("{name}.{index}") };
        model.clips.push(Clip { name, channels, _more: () });
        model.warnings.extend(ignored);
    }
    Ok(())
}

fn pointer(target: &schema::Target) -> Option<String> {
    let by_node = || Some(format!("/nodes/{}/{}", target.node?, target.path));
    target.extensions.pointer.pointer.clone().or_else(by_node)
}

/// `None` for what cannot be driven.
fn aim(pointer: &str, tree: &Tree) -> Result<Option<Aim>, String> {
    let under = |list: &str| {
        let (index, path) = pointer.strip_prefix(list)?.split_once('/')?;
        Some((index.parse::<usize>().ok()?, path))
    };
    let dial = |dial, scale| Aim::One(ChannelTarget::Dial(dial), scale);
    if let Some((index, path)) = under("/nodes/") {
        let node = *item(&tree.places, "node", index)?;
        let part = |property| Some(Aim::One(ChannelTarget::Node(node, property), 1.0));
        return Ok(match path {
            "translation" => part(Property::Translation),
            "rotation" => part(Property::Rotation),
            "scale" => part(Property::Scale),
            "weights" => Some(Aim::Weights(node)),
            _ => path.strip_prefix("weights/").and_then(|at| Some(dial(Dial::Weight(node, at.parse().ok()?), 1.0))),
        });
    }
    let factor =
        under("/materials/").and_then(|(index, path)| Some((Dial::Material(index, material::factor_at(path)?), 1.0)));
    let light = under("/extensions/KHR_lights_punctual/lights/").and_then(|(index, path)| {
        let (field, scale) = match path {
            "color" => (LightField::Color, 1.0),
            "intensity" => (LightField::Intensity, 1.0),
            "range" => (LightField::Range, 1.0),
            "spot/innerConeAngle" => (LightField::InnerCone, TO_DEGREES),
            "spot/outerConeAngle" => (LightField::OuterCone, TO_DEGREES),
            _ => return None,
        };
        Some((Dial::Light(index, field), scale))
    });
    let lens = under("/cameras/").and_then(|(index, path)| {
        let (field, scale) = match path.split_once('/')?.1 {
            "yfov" => (LensField::Fov, TO_DEGREES),
            "ymag" => (LensField::Height, 2.0),
            "znear" => (LensField::Near, 1.0),
            "zfar" => (LensField::Far, 1.0),
            _ => return None,
        };
        Some((Dial::Lens(index, field), scale))
    });
    Ok(factor.or(light).or(lens).map(|(found, scale)| dial(found, scale)))
}

fn convert(document: &Document, curve: &schema::Curve, aim: Aim) -> Result<Vec<Channel>, String> {
    let interpolation = match curve.interpolation.as_deref() {
        None | Some("LINEAR") => Interpolation::Linear,
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(other) => return Err(format!("interpolation {other:?} is unknown")),
    };
    let times = document.floats::<1>(curve.input)?.into_flattened();
    let channel = |target, values| Channel { target, interpolation, times: times.clone(), values };
    match aim {
        Aim::One(target, scale) => {
            let values = match target {
                ChannelTarget::Node(..) => document.floats::<4>(curve.output)?,
                ChannelTarget::Dial(_) => document.vectors(curve.output)?,
            };
            Ok(vec![channel(target, values.into_iter().map(|value| Vec4::from(value) * scale).collect())])
        }
        Aim::Weights(node) => {
            let weights = document.floats::<1>(curve.output)?.into_flattened();
            let each = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
            let targets = weights.len().checked_div(each).filter(|targets| targets * each == weights.len());
            let targets = targets.ok_or("a channel's times and weights differ in number")?;
            let values = |target: usize| weights[target..].iter().step_by(targets).map(|&w| Vec4::X * w).collect();
            Ok((0..targets)
                .map(|target| channel(ChannelTarget::Dial(Dial::Weight(node, target)), values(target)))
                .collect())
        }
    }
}
