use std::sync::Arc;

use diptych::assets::{Basis, Image, Map, MapKind, Material, Model};
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::renderer::{Output, Streaming};
use diptych::world::World;

use super::differing;
use crate::support::{DEVICES, on_each_device, open_under, scene, square, with_model};

fn held(gpu: &Gpu) -> u64 {
    gpu.holdings().iter().filter(|own| own.name.starts_with("maps of")).map(|own| own.bytes).sum()
}

fn poster(map: Map) -> Model {
    let mut material = Material { unlit: true, ..Material::default() };
    *material.map_mut(MapKind::BaseColor) = Some(map);
    Model::single(square(2.0), material)
}

fn noise() -> Model {
    let texel = |at: diptych::glam::UVec2| Vec3::splat(diptych::assets::generate::hash(at.as_ivec2(), 0)).extend(1.0);
    poster(Map::new(Image::from_fn([512; 2].into(), texel)))
}

#[test]
fn levels_follow_distance_and_the_picture_is_as_with_all_of_them() {
    let scene = with_model(scene(&["size=[128, 128]"]), noise());
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let mut pictures = |streaming| {
            world.streaming = streaming;
            [30.0, 1.0, 9.0, 30.0].map(|distance| {
                world.camera.position = Vec3::new(0.2, 0.0, 1.0) * distance;
                (world.picture(gpu).unwrap(), held(gpu))
            })
        };
        let (whole, streamed) = (pictures(None), pictures(Some(Streaming::default())));
        whole.iter().zip(&streamed).for_each(|(whole, own)| assert_eq!(differing(&whole.0, &own.0, 1), 0));
        let [far, near, middle, again] = streamed.map(|own| own.1);
        assert!(
            near == whole[0].1 && middle < near / 10 && far < middle && again == far,
            "{far}, {near}, {middle}, {again}"
        );
        world.destroy(gpu);
    });
}

#[test]
fn the_budget_holds_and_only_a_hurried_frame_goes_without() {
    let scene = (0..4)
        .fold(scene(&["size=[128, 128]", "camera.position=[0, 0, 1]", "streaming.upload_mb=1"]), |all, _| {
            with_model(all, noise())
        });
    let (gpu, each) = (&mut open_under(DEVICES[0], "native"), (512 * 512 * 4 * 4) / 3 - 1);
    let mut world = World::new(gpu, &scene).unwrap();
    assert_eq!(held(gpu), 4 * each);
    world.streaming.as_mut().unwrap().budget_mb = 2.0;
    world.draw(gpu, Output::Display).unwrap();
    assert!((1 << 20..2 << 20).contains(&held(gpu)));
    world.streaming.as_mut().unwrap().budget_mb = 9.0;
    let growth = [0; 2].map(|_| world.draw(gpu, Output::Display).map(|_| held(gpu)).unwrap());
    assert!(growth[0] < growth[1] && growth[1] < 4 * each, "{growth:?}");
    world.picture(gpu).unwrap();
    assert_eq!(held(gpu), 4 * each);
}

#[test]
fn basis_textures_stay_compressed_where_the_device_has_a_format_for_them() {
    for file in [
        &include_bytes!("../../../assets/fixtures/etc1s.ktx2")[..],
        include_bytes!("../../../assets/fixtures/uastc.ktx2"),
    ] {
        let image = Arc::new(Image::decode(file).unwrap());
        let scene = with_model(scene(&[]), poster(Map { basis: Basis::of(file, &image), ..Map::new(image) }));
        let masked = ["GL_ARB_texture_compression_bptc", "GL_EXT_texture_compression_bptc"].map(String::from).into();
        let options = diptych_backend_gl::GlOptions {
            api: diptych_backend_gl::GlApi::Es,
            masked_extensions: masked,
            ..Default::default()
        };
        let with_etc2 = Gpu::new(
            Box::new(diptych_backend_gl::GlBackend::open(&options, |_| true).unwrap()),
            diptych::hal::Target::native(),
        );
        let draw = |mut gpu: Gpu| (World::new(&mut gpu, &scene).unwrap().picture(&mut gpu).unwrap(), held(&gpu));
        let plain = draw(open_under(DEVICES[0], "portable"));
        for (picture, bytes) in DEVICES.map(|own| open_under(own, "native")).into_iter().chain([with_etc2]).map(draw) {
            assert_eq!(
                (plain.1, bytes, differing(&plain.0, &picture, 10)),
                (4 * (128 + 32 + 8 + 2 + 1), 16 * (8 + 2 + 3), 0)
            );
        }
    }
}
