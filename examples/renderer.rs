//! The renderer with no world and no scene file: one model under the day sky. Writes `renderer.png`.

use diptych::assets::{Image, Model};
use diptych::glam::{Affine3A, UVec2, Vec3};
use diptych::renderer::{Camera, Environment, Instance, Output, Renderer, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut diptych::open("auto".parse()?)?;
    let mut renderer = Renderer::new(gpu, &Environment::new(&Default::default(), None)?)?;
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/hero.glb"))?;
    let id = renderer.add_model(gpu, &model, &Default::default())?;

    let mut nodes = Vec::new();
    model.place_nodes(&model.rest_pose(), Affine3A::IDENTITY, &mut nodes);
    let camera = Camera { position: Vec3::new(1.2, 1.3, 2.6), look_at: Vec3::Y * 0.9, ..Camera::default() };
    let size = UVec2::new(640, 384);
    let picture = renderer.draw(gpu, &Scene::new(&camera, &[Instance::new(id, &nodes)]), size, Output::Display)?;

    let pixels = gpu.read_texture(picture)?.as_chunks().0.to_vec();
    Ok(Image { size, pixels }.save("renderer.png")?)
}
