//! Lays a garment's strands around a model at rest.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::{Garment, GarmentKind};
use crate::setting::{SettingError, find_name};
use crate::{Bounds, Model};

pub struct Fit {
    pub bone: Option<usize>,
    /// Side by side, each from its root to its tip.
    pub strands: Vec<Vec<Vec3>>,
    /// The upright line that they lie around.
    pub axis: Vec2,
    /// The model's height as a share of a person's.
    pub stature: f32,
}

fn bone(model: &Model, garment: &Garment, kind: GarmentKind) -> Result<Option<usize>, SettingError> {
    let names = || model.nodes.iter().map(|own| own.name.as_str());
    if let Some(name) = &garment.bone {
        return find_name("bone", name, names()).map(Some).map_err(|problem| SettingError::new("bone", problem));
    }
    let is_joint = |node: &usize| model.skins.iter().any(|own| own.joints.contains(node));
    let holding = |word: &str| {
        (0..model.nodes.len())
            .filter(is_joint)
            .filter(|&node| model.nodes[node].name.to_lowercase().contains(word))
            .collect::<Vec<_>>()
    };
    let found = match kind {
        GarmentKind::Flag => return Ok(None),
        GarmentKind::Skirt => ["hips", "pelvis", "hip"].into_iter().find_map(|own| holding(own).first().copied()),
        GarmentKind::Hair => holding("head").first().copied(),
        _ => ["chest", "spine", "torso"].into_iter().find_map(|own| holding(own).last().copied()),
    };
    found
        .map(Some)
        .ok_or_else(|| SettingError::new("bone", "is missing, and no bone of the model has a usual name for it"))
}

/// Each vertex that is not a garment's, with the node that it follows most.
fn flesh(model: &Model, placed: &[Affine3A]) -> Vec<(usize, Vec3)> {
    let parts = model.parts().filter(|own| !model.nodes[own.node].intangible);
    let points = parts.flat_map(|part| {
        part.primitive.vertices.iter().map(move |vertex| {
            let (node, bind) = match part.skin.zip(vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1))) {
                Some((skin, (joint, _))) => (skin.joints[joint], skin.inverse_binds[joint]),
                None => (part.node, part.instance),
            };
            (node, (placed[node] * bind).transform_point3(vertex.position))
        })
    });
    points.collect()
}

pub fn fit(model: &Model, placed: &[Affine3A], garment: &Garment, kind: GarmentKind) -> Result<Fit, SettingError> {
    let (bone, flesh) = (bone(model, garment, kind)?, flesh(model, placed));
    let whole = Bounds::around(flesh.iter().map(|own| own.1));
    let stature = Some(whole.size().y / 1.75).filter(|own| own.is_normal() && *own > 0.0).unwrap_or(1.0);
    let (usual, length, flare) = match kind {
        GarmentKind::Cape => ([13, 11], 1.0, 0.3),
        GarmentKind::Skirt => ([16, 8], 0.6, 0.2),
        GarmentKind::Flag => ([7, 10], 0.7, 0.45),
        GarmentKind::Hair => ([13, 8], 0.62, 0.05),
        GarmentKind::Necklace => ([1, 12], 0.15, 0.0),
    };
    let [length, flare, clearance, rise] =
        [garment.length.unwrap_or(length), garment.flare.unwrap_or(flare), garment.clearance, garment.rise]
            .map(|own| own * stature);
    let [count, bones] = garment.bones.unwrap_or(usual);
    let shares = |count: u32| (0..=count).map(move |own| own as f32 / count as f32);
    let summit = if whole.is_empty() { Vec3::ZERO } else { whole.center().with_y(whole.max.y) };
    let origin = bone.map_or(summit, |own| placed[own].translation.into());
    if kind == GarmentKind::Flag {
        let strand = |down: f32| {
            shares(bones)
                .map(|out| origin + Vec3::new(clearance + out * length, rise - down * flare.max(0.01 * length), 0.0))
                .collect()
        };
        return Ok(Fit {
            bone,
            strands: shares(count - 1).map(strand).collect(),
            axis: origin.xz() - Vec2::Y * 1e3 * length,
            stature,
        });
    }

    // Hair and capes lie on the trunk, and not on what hangs from it.
    let trunk: Vec<_> = std::iter::successors(bone, |&own| model.nodes[own].parent).collect();
    let is_under = |node: usize| {
        kind == GarmentKind::Skirt
            || trunk.contains(&node)
            || kind != GarmentKind::Hair && model.nodes[node].parent == bone
    };
    let own = Bounds::around(flesh.iter().filter(|own| Some(own.0) == bone).map(|own| own.1));
    let own = if own.is_empty() { Bounds::centered(origin, Vec3::splat(0.1 * stature)) } else { own };
    let axis = if kind == GarmentKind::Hair { own.center().xz() } else { origin.xz() };
    let near: Vec<_> = flesh
        .iter()
        .filter(|own| is_under(own.0) && own.1.xz().distance(axis) < 0.27 * stature)
        .map(|own| own.1)
        .collect();
    let girth = |height: f32, way: Vec2| {
        let level = near.iter().filter(|own| (own.y - height).abs() < 0.02 * stature).map(|own| own.xz() - axis);
        let mut reaches: Vec<_> =
            level.filter(|own| own.dot(way) > 0.96 * own.length()).map(|own| own.dot(way)).collect();
        reaches.sort_by(f32::total_cmp);
        reaches.get(reaches.len() * 9 / 10).copied().unwrap_or(0.04 * stature)
    };
    let at = |way: Vec2, reach: f32, height: f32| (axis + way * reach).extend(height).xzy();
    // From the back, round by its wearer's left.
    let way = |turn: f32| Vec2::new(turn.sin(), -turn.cos());
    let neck = model
        .nodes
        .iter()
        .zip(placed)
        .filter(|own| own.0.parent == bone && own.0.name.to_lowercase().contains("neck"))
        .map(|own| own.1.translation.y)
        .next();
    let top = rise
        + match kind {
            GarmentKind::Skirt => origin.y + 0.09 * stature,
            GarmentKind::Hair => own.max.y - 0.07 * stature,
            _ => neck.unwrap_or(own.max.y) - 0.005 * stature,
        };
    if kind == GarmentKind::Necklace {
        // It lies on the front of the body, from beside the neck.
        let point = |share: f32| {
            let (sin, cos) = (PI * share).sin_cos();
            let at = Vec2::new(
                axis.x + 0.068 * stature * cos,
                top + 0.025 * stature - (length + 0.025 * stature) * sin * sin,
            );
            let front = near.iter().map(|own| own.z - 3.0 * (own.xy().distance(at) - 0.008 * stature).max(0.0));
            at.extend(front.fold(axis.y - 0.03 * stature, f32::max) + 0.01 * stature + clearance)
        };
        return Ok(Fit { bone, strands: vec![shares(bones).map(point).collect()], axis, stature });
    }
    let strand = |index: u32| {
        let side = index as f32 / (count - 1) as f32 - 0.5;
        let mut widest: f32 = 0.0;
        let point = |share: f32| {
            let (turn, drop) = match kind {
                GarmentKind::Skirt => (TAU * index as f32 / count as f32, share),
                GarmentKind::Hair => (
                    side * (3.4 - 1.7 * (3.0 * share).min(1.0)),
                    share * (1.0 - 0.9 * side * side) * (0.92 + 0.08 * (7.0 * index as f32).sin()),
                ),
                // Its sides start lower, and so further out on the shoulders.
                _ => (
                    side * (2.9 - 0.7 * (4.0 * share).min(1.0)),
                    share * (0.55 + 0.45 * (2.0 * share).min(1.0)) + 0.2 * side * side * stature / length,
                ),
            };
            let (way, height) = (way(turn), top - drop * length);
            let collar = if kind == GarmentKind::Cape && share == 0.0 { 0.15 * stature } else { f32::MAX };
            widest = widest.max(girth(height, way).min(collar));
            let eased = if share == 0.0 { 0.004 } else { 0.025 } * stature + clearance * (0.25 + 6.0 * share).min(1.0);
            // What is longer than its wearer is tall trails on the ground.
            let trailing = if whole.is_empty() { 0.0 } else { (whole.min.y + 0.01 * stature - height).max(0.0) };
            at(way, widest + eased + flare * share + trailing, height + trailing)
        };
        shares(bones).map(point).collect()
    };
    Ok(Fit { bone, strands: (0..count).map(strand).collect(), axis, stature })
}
