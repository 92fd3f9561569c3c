//! Writes generated models as glTF, to stand in for a reader's own.

use diptych::assets::{ChannelTarget, Clip, Model, Primitive, Property};
use diptych::glam::Mat4;
use serde_json::{Value, json};

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add<T: bytemuck::Pod, const N: usize>(
        &mut self,
        items: impl IntoIterator<Item = [T; N]>,
        component: u32,
    ) -> usize {
        let items = Vec::from_iter(items);
        let bytes: &[u8] = bytemuck::cast_slice(items.as_flattened());
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        self.accessors.push(
            json!({ "bufferView": self.views.len(), "componentType": component, "count": items.len(), "type": kind }),
        );
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, items: impl Iterator<Item = [f32; N]> + Clone) -> usize {
        let index = self.add(items.clone(), 5126);
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            self.accessors[index][key] = (0..N).map(|at| items.clone().map(|own| own[at]).reduce(pick)).collect();
        }
        index
    }

    fn primitive(&mut self, primitive: &Primitive, is_skinned: bool) -> Value {
        let vertices = || primitive.vertices.iter();
        let mut attributes = json!({
            "POSITION": self.floats(vertices().map(|own| own.position.to_array())),
            "NORMAL": self.floats(vertices().map(|own| own.normal.to_array())),
            "TEXCOORD_0": self.floats(vertices().map(|own| own.uvs[0].to_array())),
            "COLOR_0": self.floats(vertices().map(|own| own.color.truncate().to_array())),
        });
        if is_skinned {
            attributes["JOINTS_0"] = self.add(vertices().map(|own| own.joints.map(|own| own as u8)), 5121).into();
            attributes["WEIGHTS_0"] = self.floats(vertices().map(|own| own.weights.to_array())).into();
        }
        let indices = self.add(primitive.indices.iter().map(|&own| [u16::try_from(own).unwrap()]), 5123);
        json!({ "attributes": attributes, "indices": indices, "material": primitive.material })
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for channel in &clip.channels {
            let ChannelTarget::Node(node, property) = channel.target else { continue };
            let output = match property {
                Property::Rotation => self.floats(channel.values.iter().map(|own| own.to_array())),
                _ => self.floats(channel.values.iter().map(|own| own.truncate().to_array())),
            };
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": format!("{property:?}").to_lowercase() } }));
            samplers.push(json!({ "input": self.floats(channel.times.iter().map(|&own| [own])), "output": output }));
        }
        json!({ "name": clip.name, "channels": channels, "samplers": samplers })
    }
}

/// Its nodes, meshes, skins, linear clips and plain colours.
pub fn glb(model: &Model) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let children = |parent| Vec::from_iter((0..model.nodes.len()).filter(|&own| model.nodes[own].parent == parent));
    let nodes = model.nodes.iter().enumerate().map(|(index, own)| {
        let children = Some(children(Some(index))).filter(|own| !own.is_empty());
        let mut node = json!({ "name": own.name, "translation": own.rest.translation, "rotation": own.rest.rotation,
            "scale": own.rest.scale, "mesh": own.mesh, "skin": own.skin, "children": children });
        node.as_object_mut().unwrap().retain(|_, own| !own.is_null());
        node
    });
    let materials = model.materials.iter().map(|own| {
        json!({ "name": own.name, "pbrMetallicRoughness": {
            "baseColorFactor": own.base_color, "metallicFactor": own.metallic, "roughnessFactor": own.roughness } })
    });
    let meshes = Vec::from_iter(model.meshes.iter().map(|mesh| {
        json!({ "primitives": Vec::from_iter(mesh.primitives.iter().map(|own| buffer.primitive(own, !model.skins.is_empty()))) })
    }));
    let skins = Vec::from_iter(model.skins.iter().map(|skin| {
        let matrices = buffer.floats(skin.inverse_binds.iter().map(|&own| Mat4::from(own).to_cols_array()));
        json!({ "joints": skin.joints, "inverseBindMatrices": matrices })
    }));
    let animations = Vec::from_iter(model.clips.iter().map(|own| buffer.animation(own)));
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "Diptych" }, "scene": 0, "scenes": [{ "nodes": children(None) }],
        "nodes": Vec::from_iter(nodes), "materials": Vec::from_iter(materials), "meshes": meshes, "skins": skins,
        "animations": animations, "accessors": buffer.accessors, "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    root.as_object_mut().unwrap().retain(|_, own| *own != json!([]));
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", length(2), length(28 + text.len() + buffer.bytes.len()), length(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &length(buffer.bytes.len()), b"BIN\0", &buffer.bytes].concat()
}
