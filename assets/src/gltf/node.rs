//! The tree of nodes, with the scenes, lights and cameras that belong to it.

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::container::Document;
use super::schema::{self, item};
use super::{each, name_or};
use crate::clip::rotation;
use crate::{Color, Lens, Light, Model, Node, Transform, limits};

/// A model's nodes have parents first, which a file's need not.
pub struct Tree {
    /// For each of the model's nodes, its index in the file and its parent in the model.
    order: Vec<(usize, Option<usize>)>,
    /// For each of the file's nodes, its index in the model.
    pub places: Vec<usize>,
}

impl Tree {
    pub fn of(root: &schema::Root) -> Result<Self, String> {
        limits::at_most(root.nodes.len() as u64, "nodes", limits::NODES)?;
        let mut has_parent = vec![false; root.nodes.len()];
        for &child in root.nodes.iter().flat_map(|node| &node.children) {
            item(&root.nodes, "node", child)?;
            if std::mem::replace(&mut has_parent[child], true) {
                return Err(format!("node {child} has two parents, or is in a cycle"));
            }
        }
        let (mut order, mut places) = (Vec::new(), vec![None; root.nodes.len()]);
        let mut waiting: Vec<_> = (0..places.len()).rev().filter(|&i| !has_parent[i]).map(|i| (i, None, 1)).collect();
        while let Some((index, parent, depth)) = waiting.pop() {
            limits::at_most(depth, "or more levels of nested nodes", limits::NESTING)?;
            places[index] = Some(order.len());
            waiting.extend(root.nodes[index].children.iter().rev().map(|&child| (child, places[index], depth + 1)));
            order.push((index, parent));
        }
        let reached = |(index, place): (usize, Option<usize>)| {
            place.ok_or_else(|| format!("node {index} is in or under a cycle"))
        };
        Ok(Self { order, places: places.into_iter().enumerate().map(reached).collect::<Result<_, _>>()? })
    }
}

pub fn add_all(document: &Document, tree: &Tree, model: &mut Model) -> Result<(), String> {
    let root = document.root;
    let mut nodes = each(&root.nodes, "node", |index, source| node(document, index, source))?;
    model.nodes =
        tree.order.iter().map(|&(index, parent)| Node { parent, ..std::mem::take(&mut nodes[index]) }).collect();
    model.lights = each(&root.extensions.lights.lights, "light", |_, source| light(source))?;
    model.lenses = each(&root.cameras, "camera", lens)?;
    model.scenes = each(&root.scenes, "scene", |index, source| {
        let tops = source.nodes.iter().map(|&node| item(&tree.places, "node", node).copied());
        Ok((name_or(&source.name, "scene", index), tops.collect::<Result<_, _>>()?))
    })?;
    if let Some(index) = root.scene.or((!root.scenes.is_empty()).then_some(0)) {
        item(&root.scenes, "scene", index)?;
        model.show_scene_at(index);
    }
    Ok(())
}

fn node(document: &Document, index: usize, source: &schema::Node) -> Result<Node, String> {
    let mesh = source.mesh.map(|mesh| item(&document.root.meshes, "mesh", mesh)).transpose()?;
    Ok(Node {
        name: name_or(&source.name, "node", index),
        rest: rest(source),
        mesh: source.mesh,
        skin: source.skin,
        weights: source.weights.clone().or(mesh.map(|mesh| mesh.weights.clone())).unwrap_or_default(),
        instances: instances(document, &source.extensions.instancing)?,
        light: source.extensions.lights.light,
        lens: source.camera,
        tags: tags(&source.extras),
        ..Node::default()
    })
}

fn rest(source: &schema::Node) -> Transform {
    match source.matrix {
        Some(matrix) => {
            let mut matrix = Affine3A::from_mat4(matrix);
            // An axis that is scaled to nothing has lost its direction, which the other two give.
            let is_flat = [0, 1, 2].map(|axis| matrix.matrix3.col(axis) == glam::Vec3A::ZERO);
            for axis in (0..3).filter(|&axis| is_flat[axis]) {
                let [next, last] = [1, 2].map(|later| matrix.matrix3.col((axis + later) % 3).normalize_or_zero());
                *matrix.matrix3.col_mut(axis) =
                    next.cross(last).normalize_or((next + last).normalize_or(glam::Vec3A::X).any_orthonormal_vector());
            }
            let (scale, turn, translation) = matrix.to_scale_rotation_translation();
            Transform {
                translation,
                rotation: rotation(turn.into()),
                scale: Vec3::select(is_flat.into(), Vec3::ZERO, scale),
            }
        }
        None => Transform {
            translation: source.translation,
            rotation: source.rotation.map_or(Quat::IDENTITY, rotation),
            scale: source.scale.unwrap_or(Vec3::ONE),
        },
    }
}

fn instances(document: &Document, source: &schema::Instancing) -> Result<Vec<Affine3A>, String> {
    use crate::Property::*;
    let mut places = Vec::new();
    for (name, property) in [("TRANSLATION", Translation), ("ROTATION", Rotation), ("SCALE", Scale)] {
        let Some(&accessor) = source.attributes.get(name) else { continue };
        let values = document.floats::<4>(accessor)?;
        if !places.is_empty() && places.len() != values.len() {
            return Err("its instances' attributes differ in number".into());
        }
        places.resize(values.len(), Transform::IDENTITY);
        places.iter_mut().zip(values).for_each(|(place, value)| property.set(place, value.into()));
    }
    Ok(places.iter().map(Transform::matrix).collect())
}

/// A property gives the tag `key=value`, and also `key` unless it is false, 0 or empty. The words of `tags` are tags.
fn tags(extras: &Value) -> Vec<String> {
    let mut tags = Vec::new();
    for (key, value) in extras.as_object().into_iter().flatten() {
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let text = match value {
                Value::String(words) if key == "tags" => {
                    tags.extend(words.split(',').map(str::trim).filter(|word| !word.is_empty()).map(String::from));
                    continue;
                }
                Value::String(text) => text.clone(),
                Value::Bool(_) | Value::Number(_) => value.to_string(),
                _ => continue,
            };
            tags.extend((!matches!(text.as_str(), "false" | "0" | "")).then(|| key.clone()));
            tags.push(format!("{key}={text}"));
        }
    }
    tags.sort();
    tags.dedup();
    tags
}

fn light(source: &schema::Light) -> Result<Light, String> {
    let cone = [source.spot.inner_cone_angle, source.spot.outer_cone_angle.unwrap_or(std::f32::consts::FRAC_PI_4)];
    Ok(Light {
        kind: source.r#type.parse().map_err(|_| format!("its type {:?} is unknown", source.r#type))?,
        position: Vec3::ZERO,
        direction: Vec3::NEG_Z,
        color: source.color.map_or(Color::WHITE, Color),
        intensity: source.intensity.unwrap_or(1.0),
        range: source.range.filter(|&range| range > 0.0),
        cone: cone.map(f32::to_degrees),
        ..Light::default()
    })
}

fn lens(index: usize, source: &schema::Camera) -> Result<Lens, String> {
    let (view, is_flat) = match source.r#type.as_str() {
        "perspective" => (&source.perspective, false),
        "orthographic" => (&source.orthographic, true),
        other => return Err(format!("its type {other:?} is unknown")),
    };
    Ok(Lens {
        name: name_or(&source.name, "camera", index),
        fov: view.yfov.map_or(Lens::default().fov, f32::to_degrees),
        height: is_flat.then(|| 2.0 * view.ymag.abs()),
        near: view.znear,
        far: view.zfar,
        _more: (),
    })
}
