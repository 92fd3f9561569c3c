//! The files that the manual's snippets name.

use diptych::assets::generate::Shape;
use diptych::assets::{Image, Model};
use diptych::glam::{Vec3, Vec4};
use tempfile::TempDir;

use super::glb::glb;
use super::root;

const HERO: &str = "examples/game/hero.glb";
const SCENE: &str = "size = [64, 40]\nenvironment.resolution = 32\nsun.shadow_size = 64\npost.bloom = {}\nmodels.level.file = 'level.glb'";

pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let mut block = Shape::Box { size: Vec3::new(2.0, 1.0, 2.0), bevel: 0.0 }.build().unwrap();
    block.materials[0].name = "Asphalt".into();
    block.nodes[0].name = "Roof".into();
    block.nodes.push(diptych::assets::Node { name: "Foliage".into(), ..block.nodes[0].clone() });
    ["level", "rock", "oak", "street", "sword"].iter().for_each(|name| write(&format!("{name}.glb"), &glb(&block)));
    ["hero.glb", "moves.glb"].iter().for_each(|name| write(name, &std::fs::read(root().join(HERO)).unwrap()));
    let ramp = Image::from_fn([16, 16].into(), |at| Vec4::splat(0.5 + at.x as f32 / 64.0));
    for name in "blast heights gravel gravel_height isle path woods".split(' ') {
        ramp.save(folder.path().join(format!("{name}.png"))).unwrap();
    }
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    write("levels/one.toml", SCENE.replace("'level", "'../level").as_bytes());
    ["level", "stage", "winter"].iter().for_each(|name| write(&format!("{name}.toml"), SCENE.as_bytes()));
    folder
}

/// Delete the file to have it written anew.
#[test]
fn the_game_s_hero_is_the_generated_figure() {
    let (mut figure, path) = (Shape::Figure {}.build().unwrap(), root().join(HERO));
    figure.clips.iter_mut().zip(["Idle", "Walk", "Wave", "Run"]).for_each(|(clip, name)| clip.name = name.into());
    if !path.exists() {
        std::fs::write(&path, glb(&figure)).unwrap();
    }
    let names = |model: &Model| {
        Vec::from_iter(model.clips.iter().map(|own| &own.name).chain(model.nodes.iter().map(|own| &own.name)).cloned())
    };
    let hero = Model::load(path).unwrap();
    let [mut found, mut wanted] = [&hero, &figure].map(names);
    [&mut found, &mut wanted].into_iter().for_each(|own| own.sort());
    assert_eq!(found, wanted);
    assert!(hero.bounds().size().abs_diff_eq(figure.bounds().size(), 1e-3));
}
