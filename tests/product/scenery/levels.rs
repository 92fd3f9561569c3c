use diptych::assets::Model;
use diptych::glam::{Affine3A, Vec3};
use diptych::world::{Actor, World};
use serde_json::json;

use super::{counted, differing};
use crate::support::{on_each_device, scene};

#[test]
fn made_levels_lose_triangles_with_distance_and_hardly_change_the_picture() {
    for model in [
        "{ shape.sphere.radius = 0.9, static = true }",
        "{ shape.figure = {}, clip = 'run', levels = true, position = [0, -0.9, 0] }",
    ] {
        let scene =
            scene(&["size=[128, 128]", "environment.intensity=1", "sun.shadows=false", &format!("models.a={model}")]);
        on_each_device(|gpu| {
            let mut world = World::new(gpu, &scene).unwrap();
            let [near, far] = [4.0, 24.0].map(|distance| {
                world.camera.position.z = distance;
                let [finest, chosen] = [0.0, 1.0].map(|error| {
                    world.detail.error = error;
                    counted(gpu, &mut world)
                });
                let count = differing(&finest.0, &chosen.0, 40);
                assert!((count as f32) < 1200.0 / distance, "{count} pixels differ at {distance} m");
                chosen.1[1] as f32 / finest.1[1] as f32
            });
            assert!(far < near && far < 0.15, "{near}, then {far} of {model}");
        });
    }
}

/// A red square, and a green and a blue triangle, each 2 m wide.
fn three_levels(nodes: serde_json::Value, tops: &[u32]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let corners = [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    std::fs::write(folder.path().join("a.bin"), corners.map(f32::to_le_bytes).as_flattened()).unwrap();
    let material = |color: [u8; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}});
    let mesh = |own: u32| json!({"primitives": [{"attributes": {"POSITION": own.min(1)}, "mode": 5, "material": own}]});
    let file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": tops}],
        "nodes": nodes,
        "meshes": ([0, 1, 2].map(mesh)),
        "materials": ([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]].map(material)),
        "accessors": ([4, 3].map(|count| json!({"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3"}))),
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": "a.bin", "byteLength": 48}],
    });
    Model::decode(file.to_string().as_bytes(), folder.path().join("a.gltf")).unwrap()
}

#[test]
fn a_models_own_levels_show_one_at_a_time_and_then_it_vanishes() {
    let by_extension =
        three_levels(json!([{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1, 2]}}}, {"mesh": 1}, {"mesh": 2}]), &[0]);
    let names = json!([{"mesh": 2, "name": "Rock_LOD2.001"}, {"mesh": 0, "name": "Rock_LOD0.001"}, {"mesh": 1, "name": "Rock_lod1.001"}]);
    let actors = [Actor::new(by_extension), Actor::scenery(three_levels(names, &[0, 1, 2]), [Affine3A::IDENTITY])]
        .map(Result::unwrap);
    on_each_device(|gpu| {
        for actor in &actors {
            let mut world = World::new(gpu, &scene(&["detail.smallest=4"])).unwrap();
            world.actors.spawn(actor.clone());
            let at = |distance: u32| {
                world.camera.position = Vec3::Z * distance as f32;
                world.picture(gpu).unwrap().pixel(16, 16)
            };
            let mut colors: Vec<_> = (4..60).map(at).collect();
            colors.dedup();
            assert_eq!(colors, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]]);
        }
    });
}

#[test]
fn levels_of_one_name_pair_up_and_those_with_no_mesh_show_the_finest_with_a_warning() {
    let shown = |model: &Model| {
        let meshes = model.nodes.iter().filter_map(|own| own.mesh);
        Vec::from_iter(meshes.map(|own| Vec::from_iter(model.meshes[own].primitives.iter().map(|own| own.material))))
    };
    let twice =
        three_levels(json!([0, 0, 1, 1].map(|own| json!({"mesh": own, "name": format!("A_LOD{own}")}))), &[0, 1, 2, 3]);
    assert_eq!((shown(&twice), twice.warnings.len()), (vec![vec![0, 1]; 2], 0));
    let nodes =
        json!([{"name": "A_LOD0", "children": [2]}, {"name": "A_LOD1", "children": [3]}, {"mesh": 0}, {"mesh": 1}]);
    let empty = three_levels(nodes, &[0, 1]);
    assert_eq!(shown(&empty), [[0]]);
    assert!(empty.warnings[0].contains("only the finest level of `A_LOD0`"));
}
