use glam::{IVec2, Vec3Swizzles};

use super::*;

fn hills() -> Terrain {
    let layers = [("plain".into(), LayerSettings::default())].into();
    Terrain::new(&TerrainSettings {
        size: Vec3::new(300.0, 120.0, 200.0),
        points: Some(100),
        layers,
        ..TerrainSettings::default()
    })
    .unwrap()
}

#[test]
fn a_scatter_keeps_to_its_rules_and_its_seed() {
    let (terrain, rule) =
        (hills(), Rule { slopes: Some([10.0, 30.0]), heights: Some([40.0, 80.0]), ..Rule::default() });
    let clearing = Patch { position: Vec2::ZERO, size: Vec2::splat(60.0), turn: 0.0, removed: false, _more: () };
    let scatter = Scatter { count: Some(2000), rule, outside: vec![clearing], ..Scatter::default() };
    let places = scatter.places(&terrain).unwrap();
    assert_eq!(places.len(), 2000);
    for place in places.iter().map(|own| Vec3::from(own.translation)) {
        let (height, normal) = terrain.ground(place.xz()).unwrap();
        assert!(height == place.y && (40.0..80.0).contains(&height) && place.xz().abs().max_element() > 30.0);
        assert!((10.0..30.0).contains(&normal.y.acos().to_degrees()));
    }
    assert!(
        places == scatter.places(&terrain).unwrap()
            && places != Scatter { seed: Some(1), ..scatter }.places(&terrain).unwrap()
    );
}

#[test]
fn a_density_map_says_how_many_stand_where() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("density.png");
    crate::Image::from_fn(UVec2::splat(200), |at| glam::Vec4::splat(if at.x < 100 { 1.0 } else { 0.25 }))
        .save(&map)
        .unwrap();
    let places = Scatter { density: Some(0.5), rule: Rule { map: Some(map), ..Rule::default() }, ..Scatter::default() }
        .places(&hills())
        .unwrap();
    let west = places.iter().filter(|own| own.translation.x < 0.0).count() as f32;
    assert!((west / 15_000.0 - 1.0).abs() < 0.02 && ((places.len() as f32 - west) / 3750.0 - 1.0).abs() < 0.05);
}

#[test]
fn no_cone_holds_any_ground() {
    let size = UVec2::splat(32);
    let mut image =
        crate::Image::from_fn(size, |at| glam::Vec4::splat(crate::generate::fractal(at.as_vec2() / 32.0, 2, 2, 0)));
    cones::add_cones(&mut image, 1);
    assert!(image.pixels.iter().all(|own| own[3] > 0));
    for (apex, other) in
        cells_between(UVec2::ZERO, size).flat_map(|own| cells_between(UVec2::ZERO, size).map(move |other| (own, other)))
    {
        let [low, high] = [apex, other].map(|own| image.pixel(own.x, own.y).map(|own| f32::from(own) / 255.0));
        let apart =
            ((other.as_ivec2() - apex.as_ivec2() + 16).rem_euclid(IVec2::splat(32)) - 16).as_vec2().length() / 32.0;
        assert!(low[3] * low[3] * WIDEST_CONE * (high[2] - low[2]) <= apart + 1e-6);
    }
}

#[test]
fn a_game_s_own_heights_keep_their_holes() {
    let heights = HeightField::from_fn(Vec2::ZERO, Vec2::splat(8.0), UVec2::splat(9), |at| {
        (at != Vec2::splat(4.0)).then_some(at.x)
    });
    let layers = [("plain".into(), LayerSettings::default())].into();
    let terrain = Terrain::of_heights(heights, &TerrainSettings { layers, ..TerrainSettings::default() }).unwrap();
    assert_eq!(
        [2.5, 3.5, 4.5, 5.5, 8.5].map(|x| terrain.ground(Vec2::new(x, 4.2)).map(|own| own.0)),
        [Some(2.5), None, None, Some(5.5), None]
    );
}
