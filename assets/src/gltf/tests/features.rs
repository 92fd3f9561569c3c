use glam::{Affine3A, Vec2, Vec3, Vec4};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::*;
use crate::{Dial, Factor, LightKind, MapKind, Mips, Selection};

/// Appends floats to the buffer, and returns the index of their accessor.
fn accessor(json: &mut Value, bytes: &mut Vec<u8>, kind: &str, count: usize, values: &[f32]) -> usize {
    let view =
        push(&mut json["bufferViews"], json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": 4 * values.len()}));
    bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    push(&mut json["accessors"], json!({"bufferView": view, "componentType": 5126, "count": count, "type": kind}))
}

fn push(list: &mut Value, item: Value) -> usize {
    list.as_array_mut().unwrap().push(item);
    list.as_array().unwrap().len() - 1
}

/// The quad with one of nearly everything.
pub fn furnished() -> (Value, Vec<u8>) {
    let (mut json, mut bytes) = quad();
    let mut floats = |kind, count, values: &[f32]| accessor(&mut json, &mut bytes, kind, count, values);
    let shifts = floats("VEC3", 4, &[0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 1.]);
    let (times, weights) = (floats("SCALAR", 2, &[0., 1.]), floats("SCALAR", 4, &[0., 0., 1., 0.5]));
    let (pairs, places) = (floats("VEC2", 2, &[0., 0., 2., 4.]), floats("VEC3", 2, &[0., 0., 0., 10., 0., 0.]));
    let png = crate::Image::from_fn([2, 2].into(), |_| Vec4::new(1.0, 0.0, 0.0, 0.4)).to_small_png(&[]);
    let uri = format!("data:image/png,{}", percent_encoding::percent_encode(&png, percent_encoding::NON_ALPHANUMERIC));
    let pointer = |sampler, pointer| json!({"sampler": sampler, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}});
    let more = json!({
        "extensionsUsed": ["KHR_lights_punctual", "ACME_glitter"],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "spot": {"outerConeAngle": 0.5}}]},
            "KHR_materials_variants": {"variants": [{"name": "Old"}]},
        },
        "scenes": [{"nodes": [1]}, {"name": "Crowd", "nodes": [2]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}},
            {"name": "Flat", "type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}}],
        "images": [{"uri": uri}],
        "samplers": [{"minFilter": 9729, "wrapS": 33071}],
        "textures": [{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}],
        "materials": [
            {"name": "Paint", "emissiveTexture": {"index": 0, "texCoord": 3}, "extensions": {
                "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatNormalTexture": {"index": 0, "scale": 2}},
                "KHR_materials_volume": {"attenuationColor": [0.1, 0.2, 0.3]}}},
            {"pbrMetallicRoughness": {"roughnessFactor": 0.1}, "extensions": {"KHR_materials_pbrSpecularGlossiness":
                {"specularFactor": [0.9, 0.6, 0.3], "glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}},
        ],
        "animations": [{
            "samplers": [{"input": times, "output": weights}, {"input": times, "output": pairs}, {"input": times, "output": times}],
            "channels": [
                {"sampler": 0, "target": {"node": 0, "path": "weights"}},
                pointer(1, "/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset"),
                pointer(2, "/extensions/KHR_lights_punctual/lights/0/intensity"),
                pointer(2, "/cameras/0/perspective/yfov"),
                pointer(2, "/extras/mood"),
            ],
        }],
    });
    json.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json["nodes"][0]["extras"] = json!({"team": "red", "solid": 1, "loose": false, "tags": "door, wood"});
    (json["nodes"][0]["camera"], json["nodes"][1]["camera"]) = (json!(0), json!(1));
    json["nodes"][1]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    json["nodes"][2]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    (json["meshes"][0]["weights"], json["meshes"][0]["extras"]) = (json!([0, 0.25]), json!({"targetNames": ["Fold"]}));
    let primitive = &mut json["meshes"][0]["primitives"][0];
    (primitive["targets"], primitive["material"]) = (json!([{"POSITION": shifts}, {"POSITION": 0}]), json!(0));
    primitive["attributes"]["TEXCOORD_3"] = json!(1);
    primitive["extensions"] = json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    (json, bytes)
}

fn model() -> Model {
    let (json, bytes) = furnished();
    load(json.to_string().as_bytes(), &bytes).unwrap()
}

#[test]
fn morph_targets_have_default_and_animated_weights_and_their_own_flat_normals() {
    let (model, corner) = (model(), |model: &Model, pose| model.points(pose, Affine3A::IDENTITY).nth(1).unwrap());
    let (rest, mut later) = (model.rest_pose(), model.rest_pose());
    model.clips[0].sample(1.0, &mut later);
    assert_eq!([corner(&model, &rest), corner(&model, &later)], [Vec3::new(2.5, 0.0, 5.0), Vec3::new(3.0, 0.0, 7.0)]);
    let turned = model.meshes[0].primitives[0].targets[0].normals[0].truncate() + Vec3::Z;
    assert!(turned.abs_diff_eq(Vec3::new(-1.0, 0.0, 1.0).normalize(), 1e-6));
    assert_eq!(model.meshes[0].target_names, ["Fold", "morph1"]);
}

#[test]
fn pointers_drive_materials_lights_and_cameras_and_what_is_unknown_is_a_warning() {
    let model = model();
    let (mut pose, mut placed) = (model.rest_pose(), Vec::new());
    model.clips[0].sample(0.5, &mut pose);
    model.place_nodes(&pose, Affine3A::IDENTITY, &mut placed);
    assert_eq!(pose.dials.0[&Dial::Material(0, Factor::Offset(MapKind::Emissive))], Vec4::new(1.0, 2.0, 0.0, 0.0));
    let (_, light) = model.placed_lights(&placed, &pose.dials).next().unwrap();
    assert_eq!(
        (light.kind, light.intensity, light.position, light.direction),
        (LightKind::Spot, 0.5, Vec3::Z * 5.0, Vec3::NEG_Z)
    );
    assert_eq!(light.cone, [0.0, 0.5f32.to_degrees()]);
    let lens = |name| model.lens_at(model.find_camera(name).unwrap(), &pose.dials).unwrap();
    assert!((lens("leaf").fov - 0.5f32.to_degrees()).abs() < 1e-4);
    assert_eq!((lens("flat").height, lens("flat").far), (Some(4.0), Some(9.0)));
    assert_eq!(model.warnings, ["the extension ACME_glitter is ignored", "the animation of /extras/mood is ignored"]);
}

#[test]
fn materials_read_their_extensions_samplers_and_later_sets_of_coordinates() {
    let Model { materials, meshes, .. } = model();
    let paint = &materials[0];
    assert_eq!((paint.clearcoat, paint.clearcoat_normal_scale, paint.attenuation_color.z), (0.5, 2.0, 0.3));
    let map = paint.map(MapKind::Emissive).unwrap();
    assert_eq!((map.sampling.mips, map.sampling.wrap), (Mips::None, [crate::Wrap::Clamp, crate::Wrap::Repeat]));
    assert_eq!(meshes[0].primitives[0].vertices[1].uvs[map.uv_set], Vec2::ONE);
    assert!(meshes[0].primitives[0].vertices[0].tangent.abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 1e-6));
}

#[test]
fn specular_glossiness_becomes_a_dielectric_that_reflects_its_specular_colour() {
    let old = &model().materials[1];
    assert_eq!((old.metallic, old.ior, old.roughness, old.specular_color), (0.0, 0.0, 1.0, Vec3::new(0.9, 0.6, 0.3)));
    assert_eq!(old.map(MapKind::MetallicRoughness).unwrap().image.pixel(0, 0)[1], 204);
}

#[test]
fn scenes_variants_and_tags_choose_what_shows() {
    let mut model = model();
    assert_eq!(model.nodes[1].tags, ["door", "loose=false", "solid", "solid=1", "team", "team=red", "wood"]);
    let select = |terms: &[&str]| model.select(&Selection::Many(terms.iter().map(ToString::to_string).collect()));
    assert_eq!(select(&["team=red"]), Ok(vec![false, true, false]));
    assert_eq!(select(&["node1", "!Door"]), Ok(vec![true, false, false]));
    assert_eq!(select(&["!node1"]), Ok(vec![false, false, true]));
    assert!(select(&["wod"]).unwrap_err().contains("Did you mean `wood`?"));
    model.show_scene("crowd").and_then(|()| model.use_variant("old")).unwrap();
    assert_eq!(model.parts().map(|part| part.primitive.material).collect::<Vec<_>>(), [1, 1]);
    assert_eq!(model.bounds().size(), Vec3::new(11.25, 1.25, 0.0));
}

#[test]
fn whole_numbers_may_be_written_as_floats() {
    let (json, bytes) = furnished();
    let text = json.to_string().replace("\"count\":4", "\"count\":4.0").replace("\"index\":0", "\"index\":0e0");
    assert_eq!(points(&load(text.as_bytes(), &bytes).unwrap()), points(&model()));
}

#[test]
fn each_limit_is_held_by_counts_alone() {
    let chain = |length: usize| (1..=length).map(|next| json!({"children": [next]})).chain([json!({})]).collect();
    let mut header = crate::Image::from_fn([16_385, 1].into(), |_| Vec4::ONE).to_small_png(&[]);
    header.truncate(header.len() - 20);
    let wide = format!("data:,{}", percent_encoding::percent_encode(&header, percent_encoding::NON_ALPHANUMERIC));
    let changes: [(&str, Value, &str); 6] = [
        ("/accessors/2/count", json!(30_000_001), "triangles, but the limit is 30000000"),
        ("/accessors/0/count", json!(30_000_001), "vertices, but the limit"),
        ("/accessors/7/count", json!(2_000_001), "primitives to show, but the limit"),
        ("/accessors/5/count", json!(1u64 << 40), "bytes once decoded, but the limit"),
        ("/nodes", chain(4096), "nested nodes, but the limit is 4096"),
        ("/images/0/uri", json!(wide), "16385x1"),
    ];
    for (path, value, expected) in changes {
        let (mut json, bytes) = furnished();
        *json.pointer_mut(path).unwrap() = value;
        let cause = load(json.to_string().as_bytes(), &bytes).unwrap_err();
        assert!(cause.contains(expected), "{cause}");
    }
}
