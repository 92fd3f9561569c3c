use super::rays::{Eye, Solid, hemisphere, trace};
use super::*;

const EYE: Eye = Eye { position: Vec3::new(0.6, 1.6, 3.2), look_at: Vec3::new(0.0, 0.3, 0.0), side: 160 };
const SOLIDS: [Solid; 4] = [
    Solid::Box(Vec3::new(0.0, -0.5, 0.0), Vec3::new(30.0, 1.0, 30.0)),
    Solid::Box(Vec3::new(0.0, 0.45, -1.2), Vec3::new(9.0, 0.9, 1.0)),
    Solid::Box(Vec3::new(0.6, 0.25, -0.2), Vec3::new(0.6, 0.5, 1.0)),
    Solid::Ball(Vec3::new(-0.5, 0.35, 0.1), 0.35),
];

fn solids(material: impl Fn(usize) -> String, sky: f32, more: &[&str]) -> LoadedScene {
    let own = SOLIDS.iter().enumerate().map(|(index, own)| own.setting(index, &material(index)));
    let own = Vec::from_iter(own.chain(EYE.settings()));
    let changes = Vec::from_iter(own.iter().map(String::as_str).chain(more.iter().copied()));
    under_sky(scene(&changes), sky)
}

#[test]
fn occlusion_is_the_share_of_rays_that_are_stopped() {
    let expected = Vec::from_iter(EYE.ways().map(|way| {
        trace(&SOLIDS, EYE.position, way).map_or(1.0, |hit| {
            let is_open = |way| trace(&SOLIDS, hit.point + hit.normal * 1e-3, way).is_none_or(|own| own.distance > 0.6);
            mean(hemisphere(hit.normal, 128).map(|way| is_open(way).into()))
        })
    }));
    let dark = |_| "{ color = [0.05, 0.05, 0.05], specular = 0 }".to_owned();
    on_each_device(|gpu| {
        let [plain, shaded] = [&[][..], &["post.occlusion={}"]].map(|own| light_of(gpu, &solids(dark, 10.0, own)));
        let pairs = || pixels(&shaded).zip(pixels(&plain)).map(|(a, b)| a.x / b.x).zip(&expected);
        let in_corners = || pairs().filter(|own| *own.1 < 0.9);
        let all = mean(pairs().map(|own| (own.0 - own.1).abs()));
        let (error, without) =
            (mean(in_corners().map(|own| (own.0 - own.1).abs())), mean(in_corners().map(|own| 1.0 - own.1)));
        println!("occlusion: {all} in all, {error} in corners, {without} there without it");
        assert!(all < 0.04 && error < 0.4 * without);
    });
}

#[test]
fn a_mirror_shows_what_rays_meet() {
    const GLOWS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let material = |index: usize| match index {
        0 => "{ color = [1, 1, 1], metallic = 1, roughness = 0 }".to_owned(),
        _ => format!("{{ color = {}, unlit = true }}", GLOWS[index]),
    };
    // A screen holds only what the eye sees too.
    let is_seen = |point: Vec3| {
        let way = (point - EYE.position).normalize();
        EYE.ways().any(|own| own.dot(way) > 0.999_99)
            && trace(&SOLIDS, EYE.position, way).is_some_and(|own| own.point.distance(point) < 0.01)
    };
    let expected = Vec::from_iter(EYE.ways().map(|way| {
        let floor = trace(&SOLIDS, EYE.position, way).filter(|own| own.solid == 0)?;
        match trace(&SOLIDS, floor.point + Vec3::Y * 1e-3, way.reflect(Vec3::Y)) {
            Some(hit) => is_seen(hit.point).then_some(GLOWS[hit.solid]),
            None => Some(Vec3::splat(0.1)),
        }
    }));
    on_each_device(|gpu| {
        let [without, half, full] =
            ["post.exposure=0", "post.reflections={}", "post.reflections.stride=1"].map(|own| {
                let light = light_of(gpu, &solids(material, 0.1, &[own]));
                mean(
                    pixels(&light)
                        .zip(&expected)
                        .filter_map(|(found, own)| Some((found - (*own)?).abs().max_element())),
                )
            });
        println!("reflections: {half} by default, {full} for every pixel, {without} without them");
        assert!(half < 0.25 * without && full < half);
    });
}

#[test]
fn light_under_a_surface_dies_away_exponentially_past_a_shadows_edge() {
    let eave = "models.eave={ shape.box = { size = [6, 0.01, 3], bevel = 0 }, position = [0, 1.5, 0] }";
    let sun =
        ["sun={ azimuth = 0, elevation = 45, illuminance = 3, shadow_size = 2048, shadow_distance = 6 }", WALL, eave];
    let gpu = &mut device();
    let [plain, waxy] = ["0", "0.1"]
        .map(|own| light_of(gpu, &flat(&[&sun[..], &[&format!("models.wall.material.subsurface={own}")]].concat())));
    let lit = at(&plain, 0.0, -0.8).x;
    assert!(lit > 0.1 && at(&plain, 0.0, 0.08).x < 0.01 * lit);
    for row in 22..42 {
        let height = place_of(row * SIDE).y;
        let expected = 0.5 - 0.5 * height.signum() * (1.0 - (-height.abs() / 0.1).exp());
        let found = pixel(&waxy, 32, row).x / lit;
        assert!((found - expected).abs() < 0.06, "{found} is not {expected} at {height}");
    }
}

#[test]
fn simple_foliage_is_drawn_once_and_looks_as_if_it_were_drawn_twice() {
    let tree =
        ["size=[96, 96]", "camera={ position = [0, 4, 12], look_at = [0, 4, 0] }", "models.tree.shape.tree={}", SUN];
    let gpu = &mut device();
    let [forward, deferred] = ["false", "true"].map(|own| {
        let deferring = format!("models.tree.materials.leaves.deferred={own}");
        with_world(gpu, &scene(&[&tree[..], &["post.occlusion={}", &deferring]].concat()), |world, gpu| {
            let shaded = captured(world, gpu, "scene.opaque").values.chunks(4).filter(|own| own[3] > 0.5).count();
            (world.linear_picture(gpu).unwrap(), shaded)
        })
    });
    assert!(deferred.1 * 2 < forward.1, "meshes shade {} and {} pixels", deferred.1, forward.1);
    let brightness = mean(pixels(&forward.0).map(Vec3::max_element));
    assert!(apart(&forward.0, &deferred.0) < 0.2 * brightness, "{} of {brightness}", apart(&forward.0, &deferred.0));
}
