use diptych::assets::{Field, HdrImage, Material, Model, Primitive, Vertex};
use diptych::glam::{Vec2, Vec3, Vec4};
use diptych::hal::{Gpu, Target};
use diptych::renderer::{Environment, EnvironmentSettings};
use diptych::world::{Actor, LoadedScene, SceneSource, World};
use diptych::{BackendName, DeviceOptions, GlApi};

pub const DEVICES: [(BackendName, Option<GlApi>); 3] =
    [(BackendName::Gl, Some(GlApi::Core)), (BackendName::Gl, Some(GlApi::Es)), (BackendName::Wgpu, None)];

pub fn open(device: (BackendName, Option<GlApi>)) -> Gpu {
    open_under(device, "native")
}

pub fn open_under((backend, gl_api): (BackendName, Option<GlApi>), target: &str) -> Gpu {
    DeviceOptions { backend, gl_api, ..DeviceOptions::default() }.open(Target::find(target).unwrap()).unwrap()
}

/// Runs a test on GL 3.3, ES 3.0 and wgpu. A missing one fails it.
pub fn on_each_device(mut test: impl FnMut(&mut Gpu)) {
    for mut gpu in DEVICES.into_iter().map(open) {
        println!("on {}", gpu.info());
        test(&mut gpu);
    }
}

/// A dark, empty scene of 33×33 pixels, seen from 4 m along +z, whose picture is 2 m wide at the origin.
pub fn scene(changes: &[&str]) -> LoadedScene {
    source(changes).load().unwrap()
}

pub fn source(changes: &[&str]) -> SceneSource {
    let text = "size = [33, 33]
        camera = { position = [0, 0, 4], look_at = [0, 0, 0], fov = 28.0725 }
        environment = { intensity = 0, resolution = 32 }
        post = { exposure = 0, tonemap = 'none', antialias = false }";
    let source = changes.iter().try_fold(SceneSource::new("test", text, ""), |source, change| source.set(change));
    source.unwrap()
}

pub fn environment(map: HdrImage) -> Environment {
    Environment::from_panorama(map, &EnvironmentSettings { resolution: 32, ..Default::default() }).unwrap()
}

pub fn uniform_light(light: Vec3) -> Environment {
    environment(HdrImage::from_fn([64, 32].into(), |_| light))
}

/// A square about the origin that faces +z.
pub fn square(side: f32) -> Primitive {
    let corner = |[u, v]: [f32; 2]| Vertex::new(Vec3::new(u - 0.5, 0.5 - v, 0.0) * side, Vec3::Z, Vec2::new(u, v));
    let vertices = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(corner).into();
    Primitive { vertices, indices: vec![0, 1, 2, 0, 2, 3], ..Primitive::default() }
}

pub fn glowing(light: Vec3) -> Material {
    Material { base_color: Vec4::W, metallic: 1.0, emissive: light, ..Material::default() }
}

pub fn with_model(mut scene: LoadedScene, model: Model) -> LoadedScene {
    scene.actors.spawn(Actor::new(model).unwrap());
    scene
}

/// The exposed light of frame 0.
pub fn light_of(gpu: &mut Gpu, scene: &LoadedScene) -> Field {
    let mut world = World::new(gpu, scene).unwrap();
    let light = world.linear_picture(gpu).unwrap();
    world.destroy(gpu);
    light
}

pub fn pixels(light: &Field) -> impl Iterator<Item = Vec3> {
    light.values.chunks(4).map(Vec3::from_slice)
}

pub fn pixel(light: &Field, x: usize, y: usize) -> Vec3 {
    pixels(light).nth(y * light.shape[1] + x).unwrap()
}

pub fn middle(light: &Field) -> Vec3 {
    pixel(light, light.shape[1] / 2, light.shape[0] / 2)
}

/// Within a share of the largest expected channel.
#[track_caller]
pub fn assert_close(found: Vec3, expected: Vec3, share: f32) {
    assert!(found.abs_diff_eq(expected, share * expected.abs().max_element()), "{found} is not {expected}");
}

/// Allocations are counted by thread, so all work must be on one.
pub fn on_one_thread(test: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(test);
}
