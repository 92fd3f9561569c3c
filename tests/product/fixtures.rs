//! What a model carries besides its meshes: morphs, instances, lights and cameras, and clips that drive them.

use diptych::assets::*;
use diptych::glam::{Affine3A, Quat, Vec3, Vec4};
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::world::{LoadedScene, World};

use crate::support::*;

/// A scene whose one model is this.
fn showing(model: Model, changes: &[&str]) -> LoadedScene {
    source(&[&["models.it.file=it"], changes].concat()).provide("it", model).load().unwrap()
}

/// The columns of the middle row that are lit.
fn lit_columns(light: &Field) -> Vec<usize> {
    (0..33).filter(|&x| pixel(light, x, 16).max_element() > 0.0).collect()
}

const PIXEL: f32 = 2.0 / 33.0;

fn dot() -> Model {
    Model::single(square(PIXEL), glowing(Vec3::ONE))
}

fn driving(dial: Dial, value: Vec4) -> Vec<Clip> {
    let channel = Channel {
        target: ChannelTarget::Dial(dial),
        interpolation: Interpolation::Step,
        times: vec![0.0],
        values: vec![value],
    };
    vec![Clip { name: "drive".into(), channels: vec![channel], ..Default::default() }]
}

#[test]
fn morph_targets_add_up_from_the_file_the_scene_and_a_clip_before_skinning() {
    let mut model = dot();
    let shift = |pixels: f32| MorphTarget { positions: vec![Vec4::X * pixels * PIXEL; 4], ..MorphTarget::default() };
    // They start off screen, where bounds that ignored them would cull them.
    model.meshes[0].primitives[0].vertices.iter_mut().for_each(|vertex| vertex.position.x -= 100.0 * PIXEL);
    model.meshes[0].primitives[0].targets = (0..70).map(|index| shift([200.0, 4.0, -6.0][index % 3])).collect();
    model.meshes[0].target_names = (0..70).map(|index| format!("shape{index}")).collect();
    (model.nodes[0].weights, model.clips) = (vec![0.5], driving(Dial::Weight(0, 68), Vec4::X * -0.5));
    let mut skinned = model.clone();
    skinned.meshes[0].primitives[0].vertices.iter_mut().for_each(|vertex| vertex.weights = Vec4::X);
    skinned.skins = vec![Skin {
        joints: vec![0],
        inverse_binds: vec![Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))],
        ..Default::default()
    }];
    skinned.nodes[0].skin = Some(0);
    on_each_device(|gpu| {
        for (model, column) in [(&model, 16 + 8 + 3), (&skinned, 16 - 8 - 3)] {
            // The ball's vertices come first in their buffer.
            let ball = "models.a={ shape.sphere = {}, position = [0, 9, 0] }";
            let scene = showing(model.clone(), &[ball, "models.it.morphs.shape1=2", "models.it.clip=drive"]);
            assert_eq!(lit_columns(&light_of(gpu, &scene)), [column]);
        }
    });
}

#[test]
fn instances_lie_in_their_node_and_tags_hide_nodes() {
    let mut model = dot();
    model.nodes[0].instances = [-5.0, 2.0].map(|pixels| Affine3A::from_translation(Vec3::X * pixels * PIXEL)).into();
    model.nodes[0].rest = Transform::at(Vec3::X * PIXEL);
    model.nodes.push(Node { mesh: Some(0), tags: vec!["spare".into()], ..Node::default() });
    on_each_device(|gpu| {
        let mut columns = |show| lit_columns(&light_of(gpu, &showing(model.clone(), &[show])));
        assert_eq!([columns("models.it.show=true"), columns("models.it.show=!spare")], [&[12, 16, 19][..], &[12, 19]]);
    });
}

#[test]
fn a_clip_drives_one_actor_s_material_and_leaves_its_twin_s() {
    let model = Model { clips: driving(Dial::Material(0, Factor::Emissive), Vec4::new(0.5, 0.25, 2.0, 0.0)), ..dot() };
    let twin = format!("models.twin={{ file = 'it', position = [{}, 0, 0] }}", 4.0 * PIXEL);
    on_each_device(|gpu| {
        let light = light_of(gpu, &showing(model.clone(), &[&twin, "models.it.clip=drive"]));
        assert_eq!([middle(&light), pixel(&light, 20, 16)], [Vec3::new(0.5, 0.25, 2.0), Vec3::ONE]);
    });
}

#[test]
fn a_model_s_lights_are_in_candela_and_it_looks_the_same_from_millimetres_to_kilometres() {
    let mut model = Model::single(square(4.0), Material { specular: 0.0, ..Material::default() });
    model.nodes.push(Node { light: Some(0), rest: Transform::at(Vec3::Z * 2.0), ..Node::default() });
    model.lights.push(Light { position: Vec3::ZERO, intensity: 1.0, ..Light::default() });
    on_each_device(|gpu| {
        for scale in [1e-3, 1.0, 1e3] {
            let changes = [
                &format!("models.it.scale={scale}"),
                &format!("camera.position=[0, 0, {}]", 4.0 * scale),
                "models.it.light_scale=12",
            ];
            let found = middle(&light_of(gpu, &showing(model.clone(), &changes)));
            assert_close(found, Vec3::splat(3.0 / std::f32::consts::PI), 0.003);
        }
    });
}

#[test]
fn a_file_s_camera_rolls_is_orthographic_and_has_a_far_plane() {
    let mut model = dot();
    let places = [[0.0, 6.0 * PIXEL, -3.0], [0.0, -4.0 * PIXEL, 2.0], [0.0, 0.0, -7.0]];
    model.nodes[0].instances = places.map(|place| Affine3A::from_translation(place.into())).into();
    let rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    model.nodes.push(Node {
        lens: Some(0),
        rest: Transform { rotation, ..Transform::at(Vec3::Z * 4.0) },
        ..Node::default()
    });
    model.lenses.push(Lens { name: "Flat".into(), height: Some(2.0), far: Some(10.0), ..Lens::default() });
    let scene = showing(model, &["camera={ name = 'flat' }"]);
    on_each_device(|gpu| assert_eq!(lit_columns(&light_of(gpu, &scene)), [12, 22]));
}

fn diagnosed(gpu: &mut Gpu, scene: &LoadedScene, diagnostic: Diagnostic) -> Field {
    let mut world = World::new(gpu, scene).unwrap();
    let texture = world.diagnose(gpu, diagnostic, Output::Linear).unwrap();
    Field { shape: vec![33, 33, 4], values: gpu.read_floats(texture).unwrap() }
}

#[test]
fn diagnostic_views_hold_normals_metres_layers_and_the_edges_in_sight() {
    let mut model = Model::single(square(16.0 * PIXEL), Material::default());
    let normal = Vec3::new(0.6, 0.0, 0.8);
    model.meshes[0].primitives[0].vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
    model.nodes.push(Node { mesh: Some(0), rest: Transform::at(Vec3::NEG_Z), ..Node::default() });
    let water = showing(dot(), &["water.pond={ position = [0, 1, 0], ripples = 0 }", "camera.position=[0, 4, 0]"]);
    let scene = showing(model, &[]);
    on_each_device(|gpu| {
        assert_close(middle(&diagnosed(gpu, &scene, Diagnostic::Normals)), normal, 0.001);
        assert_close(pixel(&diagnosed(gpu, &scene, Diagnostic::Depth), 20, 12), Vec3::splat(4.0), 1e-4);
        let layers = diagnosed(gpu, &scene, Diagnostic::Overdraw);
        assert_eq!([0, 9, 16].map(|x| pixel(&layers, x, 16).x), [0.0, 1.0, 2.0]);
        assert_eq!(lit_columns(&diagnosed(gpu, &scene, Diagnostic::Wireframe)), [8, 16, 24]);
        assert_close(middle(&diagnosed(gpu, &water, Diagnostic::Depth)), Vec3::splat(3.0), 1e-4);
    });
}
