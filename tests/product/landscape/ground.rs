//! What covers a terrain: its layers, their tiling and their relief, and meshes that blend into them.

use std::path::Path;

use diptych::assets::generate::{fractal, hash};
use diptych::assets::terrain::{LayerSettings, Relief, Terrain, TerrainSettings, Tiling};
use diptych::assets::{Field, Image};
use diptych::glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use diptych::hal::{Format, GridDesc, Shader, ShaderFile};

use super::*;
use crate::support::*;

/// Under even light, a matt surface shows its own colour.
fn evenly_lit(changes: &[&str]) -> LoadedScene {
    let mut scene = scene(changes);
    scene.environment = uniform_light(Vec3::ONE);
    scene
}

#[test]
fn the_layer_that_is_drawn_is_the_one_that_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let paint = folder.path().join("paint.png");
    image::RgbImage::from_fn(64, 64, |x, _| image::Rgb([0, 255 * u8::from(x > 35), 0])).save(&paint).unwrap();
    let painted = format!(
        "terrains.land.layers.blue={{ order = 2, color = [0, 0, 1], rule = {{ map = {paint:?}, channel = 1 }} }}"
    );
    let scene = evenly_lit(&[
        HILLS,
        "terrains.land.layers.plain.color=[1, 0, 0]",
        "terrains.land.layers.green={ color = [0, 1, 0], rule.slopes = [15, 90], surface.friction = 0.9 }",
        &painted,
        "terrains.land.volumes.rink={ position = [90, 0, 90], size = [4, 40, 4], surface = { name = 'ice', friction = 0.03 } }",
        "size=[96, 96]",
        "camera={ position = [0, 50, 20], look_at = [0, 0, 0], fov = 50 }",
    ]);
    on_each_device(|gpu| {
        let (points, light) =
            with_world(gpu, &scene, |gpu, world| (seen(gpu, world), world.linear_picture(gpu).unwrap()));
        let (mut counts, mut wrong) = ([0; 3], 0);
        for (point, color) in
            points.iter().zip(pixels(&light)).filter(|own| own.1.max_element() > 0.7 * own.1.element_sum())
        {
            let footing = scene.actors.footing(point.1.unwrap().xz()).unwrap();
            counts[color.max_position()] += 1;
            wrong += usize::from(footing.layer != ["plain", "green", "blue"][color.max_position()]);
            assert_eq!(footing.surface.friction, if footing.layer == "green" { 0.9 } else { 0.6 });
        }
        assert!(counts.iter().all(|&own| own > 500) && wrong < 10, "{counts:?}, {wrong} wrong");
    });
    assert_eq!([91.0, 93.0].map(|x| &*scene.actors.footing(Vec2::new(x, 90.0)).unwrap().surface.name), ["ice", "blue"]);
}

fn blotches(path: &Path) {
    Image::from_fn(UVec2::splat(64), |at| Vec3::splat(1.6 * fractal(at.as_vec2() / 64.0, 4, 1, 1) - 0.3).extend(1.0))
        .save(path)
        .unwrap();
}

#[test]
fn bombing_and_wang_tiles_break_the_repeat_and_keep_contrast_with_no_seam() {
    let folder = tempfile::tempdir().unwrap();
    let texture = folder.path().join("blotches.png");
    blotches(&texture);
    // A repeat spans 64 pixels, as it does texels.
    let view = "camera={ position = [0, 9, 0], look_at = [0, 0, 0], up = [0, 0, -1], height = 6 }";
    on_each_device(|gpu| {
        let [plain, rest @ ..] =
            ["'repeat'", "'wang'", "'bombing', samples = 3", "'bombing', samples = 6"].map(|tiling| {
                let layer = format!(
                    "terrains.land.layers.plain={{ texture = {texture:?}, repeat = 1, mottle = 0, tiling = {tiling} }}"
                );
                let values: Vec<_> = pixels(&light_of(gpu, &evenly_lit(&[PLAIN, &layer, view, "size=[384, 384]"])))
                    .map(|own| own.x)
                    .collect();
                let middle = mean(values.iter().copied());
                let likeness =
                    |step: usize| mean(values.iter().zip(&values[step..]).map(|(a, b)| (a - middle) * (b - middle)));
                // A seam is a column or a row that differs from the next all along.
                let jump = |first: usize, along: usize, across: usize| {
                    mean(
                        (0..384)
                            .map(|own| first * across + own * along)
                            .map(|at| (values[at] - values[at + across]).abs()),
                    )
                };
                let seam = (0..383).flat_map(|own| [jump(own, 1, 384), jump(own, 384, 1)]).fold(0.0, f32::max);
                Vec4::new(middle, likeness(0).sqrt(), likeness(128 * 384).max(likeness(64 * 384)) / likeness(0), seam)
            });
        assert!(plain.z > 0.95, "{plain}");
        for own in rest {
            println!("mean, contrast, repeat and seam: {own} against {plain}");
            assert!(
                (own.x / plain.x - 1.0).abs() < 0.3 && own.y > 0.7 * plain.y && own.z < 0.6 && own.w < 1.5 * plain.w,
                "{own} against {plain}"
            );
        }
    });
}

/// The product's own march, over texels that are filtered in full precision.
const COATS: &str = "@group(1) @binding(0) var map: texture_2d<f32>;
fn texel(at: vec2f) -> vec2f { return textureLoad(map, vec2i(at + 1024.0) & vec2i(511), 0).zw; }
fn relief_at(uv: vec2f) -> vec2f {
    let first = floor(uv * 512.0 - 0.5);
    let t = uv * 512.0 - 0.5 - first;
    return mix(mix(texel(first), texel(first + vec2f(1.0, 0.0)), t.x), mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), t.x), t.y);
}";
const MARCHES: &str = "import package::relief::march;
struct Params { least_step: f32 }
fn cell(at: vec2i) -> vec4f { let ray = rays_load(at); return vec4f(march(ray.xy, ray.zw, params.least_step), 0.0, 0.0); }";

#[test]
fn both_reliefs_match_a_brute_force_march_and_cones_take_half_the_fetches() {
    let details = |relief| {
        let layer = LayerSettings { relief, tiling: Tiling::Repeat, ..LayerSettings::default() };
        let settings = TerrainSettings {
            points: Some(2),
            layers: [("pebbles".into(), layer)].into(),
            ..TerrainSettings::default()
        };
        Terrain::new(&settings).unwrap().land().layers[0].details.clone()
    };
    let maps = [Relief::Parallax, Relief::Cones].map(details);
    // From straight down to 70° off it, into a relief as deep as 3% of its picture.
    let ray = |index: i32| {
        let chance = |which| hash(IVec2::new(index, which), 0);
        Vec4::from((
            Vec2::new(chance(0), chance(1)),
            Vec2::from_angle(6.3 * chance(2)) * 0.03 * (1.22 * chance(3)).tan(),
        ))
    };
    let rays: Vec<_> = (0..64 * 64).map(ray).collect();
    let height = |uv: Vec2| {
        let (first, t) = ((uv * 512.0 - 0.5).floor().as_ivec2(), (uv * 512.0 - 0.5).fract_gl());
        let value = |x: i32, y: i32| {
            f32::from(maps[0].pixel((first.x + x) as u32 & 511, (first.y + y) as u32 & 511)[2]) / 255.0
        };
        let row = |y| value(0, y) * (1.0 - t.x) + value(1, y) * t.x;
        row(0) * (1.0 - t.y) + row(1) * t.y
    };
    let hit = |own: &Vec4| {
        (0..=4000)
            .map(|step| step as f32 / 4000.0)
            .find(|depth| 1.0 - depth <= height(Vec2::new(own.x, own.y) + Vec2::new(own.z, own.w) * depth))
    };
    let exact: Vec<_> = rays.iter().map(|own| hit(own).unwrap()).collect();

    on_each_device(|gpu| {
        let [given, found] =
            [(); 2].map(|()| gpu.create_grid("rays", GridDesc::d2(Format::Rgba32f, [64, 64])).unwrap());
        gpu.write_grid(given, &rays.iter().flat_map(Vec4::to_array).collect::<Vec<_>>()).unwrap();
        let files = [
            ShaderFile::new("relief.wesl", include_str!("../../../renderer/src/landscape/relief.wesl")),
            ShaderFile::new("coats.wesl", COATS),
        ];
        let shader = Shader::new(ShaderFile::new("marches.wesl", MARCHES)).imports(files).grid("rays", given.kind());
        let (kernel, map) = (
            gpu.create_kernel(&shader, found.kind()).unwrap(),
            gpu.create_texture("map", diptych::hal::TextureDesc::new(Format::Rgba8, [512; 2])).unwrap(),
        );
        let mut march = |image: &Image, steps: u32| {
            gpu.write_texture(map, 0, image.pixels.as_flattened()).unwrap();
            let mut frame = gpu.frame();
            frame.kernel("march", &kernel).bind(1, &[map.into()]).read(given).write(found).run(&(1.0 / steps as f32));
            frame.submit().unwrap();
            let all = gpu.read_grid(found).unwrap();
            (
                mean(all.chunks(4).zip(&exact).map(|(own, exact)| (own[0] - exact).abs())),
                mean(all.chunks(4).map(|own| own[1])),
            )
        };
        let cones = march(&maps[1], LayerSettings::default().steps);
        let even = (2..=128).map(|steps| march(&maps[0], steps)).find(|own| own.0 <= cones.0).unwrap();
        println!("error in depths, and fetches: cones {cones:?}, even steps {even:?}");
        assert!(cones.0 < 0.002 && cones.1 <= 0.5 * even.1);
    });
}

#[test]
fn relief_shifts_a_sunken_picture_by_its_depth() {
    let folder = tempfile::tempdir().unwrap();
    let [texture, heights] = ["blotches.png", "heights.npy"].map(|own| folder.path().join(own));
    blotches(&texture);
    Field { shape: vec![64, 64], values: (0..4096).map(|own| f32::from(own == 0)).collect() }
        .save_npy(&heights)
        .unwrap();
    on_each_device(|gpu| {
        let mut picture = |relief: &str, level: f32| {
            let layer = format!(
                "terrains.land.layers.plain={{ texture = {texture:?}, height_map = {heights:?}, repeat = 4, depth = 0.3, mottle = 0, tiling = 'repeat', relief = '{relief}' }}"
            );
            let view = "camera={ position = [2, 2, 4], look_at = [2, 0, 2], fov = 30 }";
            light_of(
                gpu,
                &evenly_lit(&[
                    PLAIN,
                    &layer,
                    &format!("terrains.land.position=[0, {level}, 0]"),
                    view,
                    "size=[96, 96]",
                ]),
            )
        };
        let lowered = picture("flat", -0.3);
        let errors = ["flat", "parallax", "cones"]
            .map(|own| mean(pixels(&picture(own, 0.0)).zip(pixels(&lowered)).map(|(a, b)| (a.x - b.x).abs())));
        assert!(errors[0] > 0.05 && errors[1].max(errors[2]) < 0.03 * errors[0], "{errors:?}");
    });
}

#[test]
fn a_mesh_takes_on_the_ground_near_it_by_height_and_by_depth() {
    let view = "camera={ position = [0, 3, 3], look_at = [0, 0.3, 0], fov = 25 }";
    on_each_device(|gpu| {
        // The line of sight sinks by about 0.7 of its length.
        for (by, reach) in [("height", 0.4), ("depth", 0.4 * 0.7)] {
            for is_static in [false, true] {
                let material = format!("{{ color = [1, 0, 0], ground_blend = 0.4, blend_by = '{by}' }}");
                let post = format!(
                    "models.post={{ shape.box.size = [0.6, 2, 0.6], static = {is_static}, material = {material} }}"
                );
                let scene =
                    evenly_lit(&[PLAIN, "terrains.land.layers.plain.color=[0, 1, 0]", &post, view, "size=[48, 128]"]);
                let (points, light) =
                    with_world(gpu, &scene, |gpu, world| (seen(gpu, world), world.linear_picture(gpu).unwrap()));
                let green = |heights: std::ops::Range<f32>| {
                    let within =
                        points.iter().zip(pixels(&light)).filter(|own| heights.contains(&(own.0.1.unwrap().y / reach)));
                    mean(within.map(|own| own.1.y / own.1.element_sum()))
                };
                let shares = [0.01..0.08, 0.45..0.55, 1.1..2.0].map(green);
                assert!(shares[0] > 0.9 && (0.3..0.7).contains(&shares[1]) && shares[2] < 0.05, "{shares:?} by {by}");
            }
        }
    });
}
