//! The model of the `rig` case, which holds what no scene file can make: all that glTF has besides plain meshes.

use diptych_assets::generate::{Shape, fractal};
use diptych_assets::*;
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};

const FRUIT: usize = 0;
const CAMERA: usize = 5;
const CAGE_MATERIAL: usize = 2;

pub fn model() -> Model {
    let at = |x, y, z| Transform::at(Vec3::new(x, y, z));
    let showing = |name: &str, mesh, rest| Node { name: name.into(), mesh: Some(mesh), rest, ..Node::default() };
    let around = |index: u8| Quat::from_rotation_y(f32::from(index) * std::f32::consts::TAU / 12.0) * Vec3::X * 0.75;
    let beads =
        (0..12).map(|index| Affine3A::from_translation(around(index)) * Affine3A::from_scale(Vec3::splat(0.22)));
    let aimed = |pitch: f32, roll: f32| Quat::from_rotation_x(pitch) * Quat::from_rotation_z(roll);
    let nodes = vec![
        showing("fruit", 0, at(0.0, 0.5, 0.0)),
        Node { instances: beads.collect(), tags: vec!["beads".into()], ..showing("ring", 1, at(0.0, 0.11, 0.0)) },
        showing("cage", 2, at(-1.5, 0.5, 0.0)),
        showing("layered", 3, at(1.5, 0.5, 0.0)),
        Node { tags: vec!["spare".into()], ..showing("stand-in", 1, at(0.8, 0.5, -1.4)) },
        Node { lens: Some(0), rest: Transform { rotation: aimed(-0.3, 0.06), ..at(0.0, 1.9, 4.4) }, ..Node::default() },
        Node {
            light: Some(0),
            rest: Transform { rotation: aimed(-0.9, 0.0), ..at(-0.6, 2.4, 2.0) },
            ..Node::default()
        },
    ];
    let mesh = |primitive| Mesh { primitives: vec![primitive], ..Mesh::default() };
    let plain = |hex, metallic| Material {
        base_color: Color::srgb(hex).0.extend(1.0),
        metallic,
        roughness: 0.4,
        ..Material::default()
    };
    let mut model = Model {
        nodes,
        meshes: vec![
            fruit(),
            mesh(Primitive { variants: [(0, 4)].into(), ..ball(1) }),
            mesh(ball(CAGE_MATERIAL)),
            mesh(ball(3)),
        ],
        materials: vec![plain(0xd04830, 0.0), plain(0x3060c0, 0.0), cage(), layered(), plain(0xffd070, 1.0)],
        variants: vec!["gold".into()],
        lights: vec![Light { kind: LightKind::Spot, position: Vec3::ZERO, direction: Vec3::NEG_Z, ..Light::default() }],
        lenses: vec![Lens { name: "dolly".into(), fov: 40.0, near: Some(0.1), far: Some(100.0), ..Lens::default() }],
        clips: vec![show()],
        ..Model::default()
    };
    model.fill_tangents();
    model
}

fn ball(material: usize) -> Primitive {
    let mut ball =
        Shape::Sphere { radius: 0.5 }.build().expect("the radius is valid").meshes.remove(0).primitives.remove(0);
    // Its coordinates are in metres; maps should meet themselves round the back.
    ball.vertices.iter_mut().for_each(|vertex| vertex.uvs = [vertex.uvs[0] / std::f32::consts::FRAC_PI_2; 2]);
    Primitive { material, ..ball }
}

/// A ball that grows tall, and grows green ribs.
fn fruit() -> Mesh {
    let mut primitive = ball(0);
    let each =
        |shift: fn(Vec3) -> Vec3| primitive.vertices.iter().map(|vertex| shift(vertex.normal).extend(0.0)).collect();
    fn rib(normal: Vec3) -> f32 {
        (8.0 * normal.x.atan2(normal.z)).cos() * (1.0 - normal.y * normal.y)
    }
    let tall = MorphTarget {
        positions: each(|n| Vec3::Y * 0.3 * (n.y + 1.0)),
        normals: each(|n| Vec3::Y * -0.375 * n.y),
        ..MorphTarget::default()
    };
    let ribbed = MorphTarget {
        positions: each(|n| n * 0.1 * rib(n)),
        colors: each(|n| Vec3::X * (rib(n) - 1.0)),
        ..MorphTarget::default()
    };
    primitive.targets = vec![tall, ribbed];
    Mesh { primitives: vec![primitive], target_names: vec!["tall".into(), "ribbed".into()], ..Default::default() }
}

fn cage() -> Material {
    let bars = Image::from_fn(UVec2::splat(32), |at| Vec4::ONE.with_w(f32::from(at.min_element() < 12)));
    let mut material = Material { alpha: AlphaMode::Mask(0.5), double_sided: true, ..Material::default() };
    let transform = UvTransform { scale: Vec2::splat(4.0), ..UvTransform::default() };
    material.maps[MapKind::BaseColor as usize] = Some(Map { transform, uv_set: 1, ..Map::new(bars) });
    material
}

/// Every layer, with a map of its own for every kind, so that they must be packed.
fn layered() -> Material {
    let map = |kind: MapKind| {
        let side = 16 << (kind as u32 % 3);
        let noise =
            |at: UVec2, channel: u32| fractal((at.as_vec2() + 0.5) / side as f32, 2, 1, 4 * kind as u32 + channel);
        Some(Map::new(Image::from_fn(UVec2::splat(side), |at| {
            let texel = Vec4::from([0, 1, 2, 3].map(|channel| noise(at, channel)));
            let is_normal = matches!(kind, MapKind::Normal | MapKind::ClearcoatNormal);
            if is_normal { (0.4 + 0.2 * texel).with_z(1.0) } else { 0.3 + 0.7 * texel }
        })))
    };
    let (metallic, roughness, clearcoat, anisotropy, iridescence, transmission, thickness) =
        (0.5, 0.5, 1.0, 0.6, 0.8, 0.6, 0.3);
    let (emissive, sheen_color, maps) = (Vec3::splat(0.05), Vec3::splat(0.4), MapKind::ALL.map(map));
    let layers = Material {
        metallic,
        roughness,
        clearcoat,
        anisotropy,
        iridescence,
        transmission,
        thickness,
        ..Material::default()
    };
    Material { emissive, sheen_color, maps, sheen_roughness: 0.6, clearcoat_roughness: 0.3, ..layers }
}

fn show() -> Clip {
    let channel = |target, values: [Vec4; 2]| Channel {
        target,
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: values.into(),
    };
    let dial = |dial, from: f32, to: f32| channel(ChannelTarget::Dial(dial), [from, to].map(Vec4::splat));
    let channels = vec![
        dial(Dial::Weight(FRUIT, 1), 0.0, 1.5),
        dial(Dial::Material(CAGE_MATERIAL, Factor::Offset(MapKind::BaseColor)), 0.0, 0.6),
        channel(
            ChannelTarget::Dial(Dial::Material(CAGE_MATERIAL, Factor::BaseColor)),
            [Vec4::ONE, Vec4::new(0.0, 0.3, 0.2, 1.0)],
        ),
        dial(Dial::Light(0, LightField::Intensity), 5.0, 50.0),
        dial(Dial::Lens(0, LensField::Fov), 40.0, 26.0),
        channel(ChannelTarget::Node(CAMERA, Property::Translation), [0.0, 0.3].map(|x| Vec4::new(x, 1.9, 4.4, 0.0))),
    ];
    Clip { name: "show".into(), channels, ..Default::default() }
}
