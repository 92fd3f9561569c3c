//! Geometry and materials, made in memory.

use diptych::assets::*;
use diptych::glam::{Affine3A, Quat, Vec3, Vec4};
use diptych::world::LoadedScene;

use crate::support::*;

fn flat_map(color: Vec4) -> Option<Map> {
    Some(Map::new(Image::from_fn([2, 2].into(), |_| color)))
}

/// Every pixel of the picture has a small square, which a joint of its own carries there from the origin.
#[test]
fn a_skin_of_a_thousand_bones_puts_every_vertex_in_its_place() {
    const SIDE: usize = 33;
    let (mut primitive, mut nodes) = (Primitive::default(), Vec::new());
    let shade = |index: usize| index as f32 / (SIDE * SIDE) as f32;
    for index in 0..SIDE * SIDE {
        let at = (Vec3::new((index % SIDE) as f32 - 16.0, 16.0 - (index / SIDE) as f32, 0.0)) * 2.0 / SIDE as f32;
        // A quarter of the way to a joint that is four times as far.
        nodes.push(Node { rest: Transform::at(at * 4.0), ..Node::default() });
        let (joints, weights) = ([index as u16, (SIDE * SIDE) as u16, 0, 0], Vec4::new(0.25, 0.75, 0.0, 0.0));
        let Primitive { vertices, indices, .. } = square(0.03);
        primitive.indices.extend(indices.iter().map(|corner| corner + 4 * index as u32));
        let color = Vec3::ONE.extend(shade(index));
        primitive.vertices.extend(vertices.into_iter().map(|vertex| Vertex { joints, weights, color, ..vertex }));
    }
    nodes.push(Node { mesh: Some(0), skin: Some(0), ..Node::default() });
    let skins = vec![Skin {
        joints: (0..nodes.len()).collect(),
        inverse_binds: vec![Affine3A::IDENTITY; nodes.len()],
        ..Default::default()
    }];
    let material = Material { alpha: AlphaMode::Blend, ..glowing(Vec3::ONE) };
    let scene = with_model(scene(&[]), Model { nodes, skins, ..Model::single(primitive, material) });
    on_each_device(|gpu| {
        for (index, found) in pixels(&light_of(gpu, &scene)).enumerate() {
            assert!((found.x - shade(index)).abs() < 0.001, "pixel {index} is {found}");
        }
    });
}

#[test]
fn a_mirrored_node_keeps_its_front_and_its_light() {
    let lit = |scale: Vec3, rotation: Quat| {
        let mut model = Model::single(square(1.0), Material::default());
        model.nodes[0].rest = Transform { scale, rotation, ..Transform::IDENTITY };
        with_model(scene(&["lights.a={ position = [0, 0, 2] }"]), model)
    };
    on_each_device(|gpu| {
        let mut seen =
            |scale: [f32; 3], turn: f32| middle(&light_of(gpu, &lit(scale.into(), Quat::from_rotation_y(turn))));
        let plain = seen([1.0; 3], 0.0);
        assert!(plain.x > 0.5);
        assert_close(seen([-1.0, 2.0, 1.0], 0.0), plain, 0.002);
        assert_close(seen([1.0, 1.0, -1.0], std::f32::consts::PI), plain, 0.002);
        assert_eq!(seen([1.0, 1.0, -1.0], 0.0), Vec3::ZERO);
    });
}

#[test]
fn a_line_lights_one_pixel_for_each_that_it_advances_even_from_behind_the_eye_or_morphed() {
    let line = |from: Vec3, to: Vec3| {
        let vertices = [from, to].map(|end| Vertex::new(end, Vec3::ZERO, [0.0; 2].into())).into();
        let primitive = Primitive { topology: Topology::Lines, vertices, indices: vec![0, 1], ..Primitive::default() };
        Model::single(primitive, glowing(Vec3::ONE))
    };
    let (left, right) = (Vec3::new(-2.0, -0.71, 0.0), Vec3::new(2.0, 0.93, 0.0));
    let mut morphed = line(left, left + Vec3::Y);
    let positions = vec![Vec4::ZERO, (right - left - Vec3::Y).extend(0.0)];
    morphed.meshes[0].primitives[0].targets.push(MorphTarget { positions, ..MorphTarget::default() });
    (morphed.meshes[0].target_names, morphed.nodes[0].weights) = (vec!["swing".into()], vec![1.0]);
    // The last is on the pixels' middle column, and reaches 6.25 of them below the picture's middle.
    let receding = line(Vec3::new(0.0, -0.5, 9.0), Vec3::new(0.0, -0.5, -1.28));
    on_each_device(|gpu| {
        let mut lit = |model: &Model| {
            let light = light_of(gpu, &with_model(scene(&[]), model.clone()));
            pixels(&light)
                .enumerate()
                .filter(|(_, own)| own.x > 0.5)
                .map(|(at, _)| [at % 33, at / 33])
                .collect::<Vec<_>>()
        };
        let mut slanted = lit(&line(left, right));
        assert_eq!(lit(&morphed), slanted);
        slanted.sort();
        let row = |x: usize| (16.5 - 16.5 * (0.11 + 0.41 * (x as f32 - 16.0) / 16.5)) as usize;
        assert_eq!(slanted, Vec::from_iter((0..33).map(|x| [x, row(x)])));
        assert_eq!(lit(&receding), Vec::from_iter((23..33).map(|y| [16, y])));
    });
}

#[test]
fn a_blended_mesh_hides_its_own_far_side_whatever_the_order_of_its_triangles() {
    let layered = |alpha: f32, is_far_turned: bool| {
        let [mut near, mut far] = [square(1.0), square(1.0)];
        near.vertices.iter_mut().for_each(|vertex| vertex.color = Vec4::new(1.0, 0.0, 0.0, alpha));
        far.vertices
            .iter_mut()
            .for_each(|vertex| (vertex.position.z, vertex.color) = (-0.5, Vec4::new(0.0, 1.0, 0.0, alpha)));
        if is_far_turned {
            far.indices.reverse();
        }
        near.indices.extend(far.indices.iter().map(|index| index + 4));
        near.vertices.extend(far.vertices);
        let material = Material { alpha: AlphaMode::Blend, unlit: true, double_sided: true, ..Material::default() };
        with_model(scene(&[]), Model::single(near, material))
    };
    on_each_device(|gpu| {
        assert_close(middle(&light_of(gpu, &layered(1.0, false))), Vec3::X, 0.002);
        assert_close(middle(&light_of(gpu, &layered(0.5, true))), Vec3::new(0.5, 0.25, 0.0), 0.002);
    });
}

#[test]
fn each_map_does_what_its_factor_would() {
    let base = Material { metallic: 1.0, emissive: Vec3::ONE, ..Material::default() };
    let mapped = |kind: MapKind, texel: Vec4| {
        let mut material = base.clone();
        material.maps[kind as usize] = flat_map(texel);
        Model::single(square(1.0), material)
    };
    let plain = |material| Model::single(square(1.0), material);
    let (color, linear) = (Vec3::new(0.8, 0.4, 0.2), Vec3::new(0.8, 0.4, 0.2).map(srgb_to_linear));
    let mut tilted = plain(base.clone());
    tilted.meshes[0].primitives[0]
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.normal = Vec3::new(0.2, 0.6, 1.0).normalize());
    let pairs = [
        (
            mapped(MapKind::BaseColor, color.extend(1.0)),
            plain(Material { base_color: linear.extend(1.0), ..base.clone() }),
        ),
        (mapped(MapKind::Emissive, color.extend(1.0)), plain(Material { emissive: linear, ..base.clone() })),
        (
            mapped(MapKind::MetallicRoughness, color.extend(1.0)),
            plain(Material { roughness: 0.4, metallic: 0.2, ..base.clone() }),
        ),
        (mapped(MapKind::Normal, Vec4::new(0.6, 0.8, 1.0, 1.0)), tilted),
    ];
    let lit = scene(&["lights.a={ position = [1, 2, 2], intensity = 60 }"]);
    let mut ambient = scene(&[]);
    ambient.environment = uniform_light(Vec3::ONE);
    on_each_device(|gpu| {
        let mut seen =
            |scene: &LoadedScene, model: &Model| middle(&light_of(gpu, &with_model(scene.clone(), model.clone())));
        let untouched = seen(&lit, &plain(base.clone()));
        for (by_map, by_factor) in &pairs {
            let found = seen(&lit, by_map);
            assert_close(found, seen(&lit, by_factor), 0.005);
            assert!(!found.abs_diff_eq(untouched, 0.05));
        }
        let mut reflected = |model| seen(&ambient, &model) - base.emissive;
        assert_close(
            reflected(mapped(MapKind::Occlusion, Vec4::splat(0.2))),
            0.2 * reflected(plain(base.clone())),
            0.03,
        );
    });
}

#[test]
fn shading_stays_finite_edge_on_head_on_and_without_normals() {
    let mut scene = scene(&[
        "environment.intensity=1",
        "post.bloom={}",
        "lights.eye.position=[0, 0, 4]",
        "lights.on.position=[0, 0, 0]",
    ]);
    let normals = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::ZERO];
    on_each_device(|gpu| {
        for (normal, roughness) in normals.into_iter().flat_map(|normal| [(normal, 0.0), (normal, 1.0)]) {
            let mut primitive = square(1.0);
            primitive.vertices.iter_mut().for_each(|vertex| (vertex.normal, vertex.tangent) = (normal, Vec4::ZERO));
            let mut material = Material { roughness, ..Material::default() };
            material.maps[MapKind::Normal as usize] = flat_map(Vec4::new(0.5, 0.5, 1.0, 1.0));
            scene.actors = Default::default();
            let light = light_of(gpu, &with_model(scene.clone(), Model::single(primitive, material)));
            assert!(light.values.iter().all(|value| value.is_finite()) && middle(&light).x > 0.0, "{normal}");
        }
    });
}

/// Option `n` is on in the models whose number has bit `n` of a covering array, so every pair of options is met in
/// all four combinations.
#[test]
fn every_pair_of_mesh_options_compiles_and_draws() {
    // The 35 ways to choose four of seven rows, and a row of none.
    let columns: Vec<u32> = (0..128u32).filter(|rows| rows.count_ones() == 4).collect();
    on_each_device(|gpu| {
        for (row, alpha) in
            (0..8).flat_map(|row| [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend].map(|a| (row, a)))
        {
            let on = |option: usize| columns[option] >> row & 1 == 1;
            let maps = std::array::from_fn(|kind| flat_map(Vec4::ONE).filter(|_| on(18 + kind)));
            // A white normal map tilts the varnish until it keeps half of this in.
            let emissive = Vec3::splat(2.0);
            let material = Material { alpha, maps, double_sided: on(5), emissive, ..Material::default() };
            let some = |option: usize| f32::from(on(option)) / 2.0;
            let material =
                Material { clearcoat: some(0), anisotropy: some(1), iridescence: some(2), unlit: on(3), ..material };
            let material = Material { transmission: some(4), dispersion: some(10), thickness: 0.1, ..material };
            let mut model = Model::single(square(1.0), Material { sheen_color: Vec3::splat(some(11)), ..material });
            let primitive = &mut model.meshes[0].primitives[0];
            primitive
                .targets
                .extend(on(12).then(|| MorphTarget { positions: vec![Vec4::X; 4], ..MorphTarget::default() }));
            if on(6) {
                primitive.vertices.iter_mut().for_each(|vertex| vertex.weights = Vec4::X);
                model.skins.push(Skin {
                    joints: vec![0],
                    inverse_binds: vec![Affine3A::IDENTITY],
                    ..Default::default()
                });
                model.nodes[0].skin = Some(0);
            }
            if on(7) {
                primitive.topology = Topology::Lines;
                primitive.vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::ZERO);
            }
            model.nodes[0].rest.scale.x = if on(8) { -1.0 } else { 1.0 };
            let sun = format!("sun={{ illuminance = 1, shadow_size = 16, shadows = {} }}", on(9));
            let light =
                light_of(gpu, &with_model(scene(&[&sun, "models.caster.shape.box.size=[0.1, 0.1, 0.1]"]), model));
            assert!(pixels(&light).filter(|light| light.x >= 0.9).count() > 20, "row {row}, {alpha:?}");
        }
    });
}
