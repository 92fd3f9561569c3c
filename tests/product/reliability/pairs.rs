//! Every two features are drawn together, and the backends must agree on them.

use std::collections::BTreeSet;

use diptych::assets::generate::hash;
use diptych::conformance::{Limit, PictureDifference};
use diptych::world::{SceneSource, World};

use crate::support::{DEVICES, open};

const BASE: &str = r##"
size = [160, 96]
camera = { position = [0.6, 1.7, 6], look_at = [0, 0.9, 0] }
sun = { shadow_size = 256, azimuth = -58, elevation = 27 }
post.exposure = 0
environment.resolution = 32
geometry.bricks = [8, 8, 8]
models.ground = { shape.plane.size = [30, 30], material = { color = "#b0a080", roughness = 0.3 } }
models.wall = { shape.box.size = [6, 3, 0.3], position = [0, 1.5, -2], material.color = "#c08060" }
models.hero = { shape.lathe.profile = [[0.3, 0], [0.2, 1.7], [0, 1.8]], position = [-1, 0, 0.5], velocity = [1, 0, 0] }
"##;

const FEATURES: [&str; 31] = [
    "after_light.outline={}",
    "capsule_shadows={}",
    "debris.stones={ count = 20, position = [2, 1.5, 0] }",
    "decals.seal={ stamp = 'seal', size = [2, 1, 2], position = [1.5, 0, 2] }",
    "fire={ flames = 64, smoke = 32, fuel.patch = { position = [2, 0, 1], size = [1, 1] } }",
    "fog={ cells = 32, vertices = 400, density = 0.2 }",
    "grass={ position = [-3, 0, 1], size = [2, 2], height = 0.3, density = 60 }",
    "height_fog.density=0.03",
    "lights.many={ copies = { count = 36, scatter = [6, 1, 5] }, position = [0, 0.7, 0], range = 1, intensity = 0.5 }",
    "lights.spot={ kind = 'spot', position = [0, 3, 1], shadow = true, shadow_size = 64 }",
    "models.glass={ shape.sphere = {}, position = [0.8, 0.9, 2], material = { transmission = 1, roughness = 0.1 } }",
    "models.hero.garments.flag.bones=[4, 4]",
    "models.hero.material.subsurface=0.05",
    "models.fern={ shape.tree.species = 'fern', position = [2.2, 0, 2.5], plant.impostor = false }",
    "ocean={ level = 0.1, cells = 32, grid = 32, wind = [2, 1] }",
    "particles.smoke={ position = [-2, 0.3, -1], count = 32 }",
    "portals.door={ position = [1, 0, -1.85], sky = 'night', resolution = 32 }",
    "post.antialias=taa",
    "post.depth_of_field.aperture=0.1",
    "post.motion_blur={}",
    "post.occlusion={}",
    "post.reflections={}",
    "shading=simple",
    "sky={ resolution = 32, cloud_cells = 16, clouds.one = { position = [0, 300, -900] } }",
    "snow={ position = [3, 0, 0], size = [2, 2], cells = 32, grid = 16, sparkle = 0 }",
    "sun.cascades={}",
    "sun.function.kind=sky",
    "terrains.hill={ points = 17, position = [0, -1, -12], size = [16, 6, 12] }",
    "volumetric_fog.density=0.03",
    "water.pond={ position = [-1, 0.3, 1], size = [2, 2], cells = 32, grid = 16 }",
    "wind.cells=[16, 8, 16]",
];

/// Few sets of features, among which every two are together at least once, and each is also without each other.
fn covering() -> Vec<Vec<bool>> {
    let count = FEATURES.len();
    let pairs = |set: &Vec<bool>| {
        let all = (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|&(a, b)| set[a] && a != b);
        BTreeSet::from_iter(all.map(|(a, b)| (a, b, set[b])))
    };
    let candidates = Vec::from_iter(
        (0..400).map(|seed| Vec::from_iter((0..count as i32).map(|at| hash([at, 0].into(), seed) < 0.6))),
    );
    let (mut covered, mut sets) = (BTreeSet::new(), Vec::new());
    while covered.len() < 2 * count * (count - 1) {
        let best = candidates.iter().max_by_key(|own| pairs(own).difference(&covered).count()).unwrap();
        covered.extend(pairs(best));
        sets.push(best.clone());
    }
    sets
}

#[test]
fn every_two_features_conform_together() {
    let mut gpus = [DEVICES[0], DEVICES[2]].map(open);
    for set in covering() {
        let features = Vec::from_iter(FEATURES.into_iter().zip(set).filter(|own| own.1).map(|own| own.0));
        let source = features.iter().try_fold(SceneSource::new("pairs", BASE, ""), |source, own| source.set(own));
        let scene = source.unwrap().load().unwrap();
        let [on_gl, on_wgpu] = gpus.each_mut().map(|gpu| {
            let mut world = World::new(gpu, &scene).unwrap();
            assert!(world.seek(gpu, 3).and_then(|()| world.linear_picture(gpu)).unwrap().is_whole(), "{features:#?}");
            let picture = world.picture(gpu).unwrap();
            world.destroy(gpu);
            picture
        });
        let difference = PictureDifference::between(&on_gl, &on_wgpu, Limit::NATIVE);
        assert!(difference.is_within_limit(), "{difference:?} with {features:#?}");
    }
}
