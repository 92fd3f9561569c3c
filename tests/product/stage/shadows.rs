use diptych::profile::Profiler;
use diptych::renderer::Output;
use diptych::world::World;

use super::*;
use crate::support::{DEVICES, on_each_device, open_under};

/// From -x, at 45°, so that a thing's shadow lies as far along +x as it is high.
const SUN: [&str; 4] = [WHITE_SUN, "sun.azimuth=-90", "sun.elevation=45", "sun.stage={}"];
const LIT: f32 = std::f32::consts::FRAC_1_SQRT_2;

fn ground(role: &str) -> String {
    format!("models.ground={{ shape.plane.size = [3, 3], material = {MATT}, role = '{role}' }}")
}

/// How much of the sun each pixel lacks.
fn shade(values: &[f32]) -> Vec<f32> {
    values.iter().map(|value| 1.0 - value / LIT).collect()
}

#[test]
fn each_of_the_three_means_puts_a_shadow_where_the_rays_do() {
    // Out of the picture, with a shadow from x = -0.25 to 0.25.
    let slab = "models.slab={ shape.box.size = [0.5, 0.002, 0.8], position = [-1.5, 1.5, 0] }";
    on_each_device(|gpu| {
        for shading in ["shading=simple", "shading=physical"] {
            for (receiver, caster) in
                [("prop", "fighter"), ("scenery", "fighter"), ("scenery", "scenery"), ("fighter", "prop")]
            {
                let cast =
                    [shading, slab, &ground(receiver), &format!("models.slab.role={caster}"), "sun.stage.softness=0.1"];
                let shade = shade(&row(&shot(gpu, &[&FROM_ABOVE, &SUN, &cast]), 64));
                let width = shade.iter().sum::<f32>();
                let middle = shade.iter().zip(0..).map(|(own, x)| own * (x as f32 + 0.5)).sum::<f32>() / width;
                let is_placed = (width - 32.0).abs() < 1.0 && (middle - 64.0).abs() < 1.0;
                assert!(
                    is_placed && shade[64] > 0.99 && shade[8].abs() < 0.005,
                    "{shading} {caster} on {receiver}: {width} at {middle}"
                );
            }
        }
    });
}

#[test]
fn a_fighter_does_not_shadow_its_own_lit_side() {
    let ball = format!("models.ball={{ shape.sphere.radius = 0.9, material = {MATT}, role = 'fighter' }}");
    on_each_device(|gpu| {
        let [shadowed, plain] = ["true", "false"]
            .map(|on| greens(&shot(gpu, &[&FROM_ABOVE, &SUN, &[&ball, &format!("sun.shadows={on}")]])));
        assert!(shadowed.iter().zip(&plain).all(|(own, plain)| plain - own < 0.01 || *plain < 0.3));
    });
}

#[test]
fn the_mask_blurs_along_a_surface_but_not_across_an_edge_in_depth() {
    // A roof shades the ground from x = -0.5 to 0.5, under a tile that is itself in the sun.
    let things = [
        &*ground("prop"),
        "models.roof={ shape.box.size = [1, 0.002, 3], position = [-2, 2, 0], role = 'fighter' }",
        &format!(
            "models.tile={{ shape.plane.size = [0.33, 0.33], position = [0, 1.5, 0], material = {MATT}, role = 'fighter' }}"
        ),
    ];
    on_each_device(|gpu| {
        let [sharp, soft] = [0, 2].map(|blur| {
            shade(&row(&shot(gpu, &[&FROM_ABOVE, &SUN, &things, &[&format!("sun.stage.blur={blur}")]]), 64))
        });
        let grey = |shade: &[f32]| shade.iter().filter(|own| (0.02..0.98).contains(*own)).count();
        assert!(grey(&soft) >= grey(&sharp) + 12, "{soft:?}");
        assert!(grey(&soft[44..84]) == 0 && soft[64] < 0.01 && soft[48] > 0.99, "{soft:?}");
    });
}

#[test]
fn a_silhouette_is_crisp_at_the_feet_and_soft_at_the_head_and_owes_nothing_to_the_depth_map() {
    let pole = [
        &*ground("scenery"),
        "models.pole={ shape.box.size = [0.1, 1.8, 0.4], position = [-0.95, 0.9, 0], role = 'fighter' }",
    ];
    on_each_device(|gpu| {
        let [fine, coarse] =
            [1024, 16].map(|size| shot(gpu, &[&FROM_ABOVE, &SUN, &pole, &[&format!("sun.stage.depth_size={size}")]]));
        assert_eq!(row(&fine, 64)[8..], row(&coarse, 64)[8..]);
        let [feet, head] = [10, 105].map(|x| shade(&column(&fine, x)));
        // Blurring moves shadow and adds none. An edge's width is the area between it and a step.
        let edge = |shade: &[f32]| shade.iter().map(|own| own.min(1.0 - own)).sum::<f32>();
        assert!([&feet, &head].iter().all(|own| (own.iter().sum::<f32>() - 25.6).abs() < 0.7));
        assert!(edge(&feet) < 1.2 && edge(&head) > 3.0 * edge(&feet), "{} and {}", edge(&feet), edge(&head));
    });
}

#[test]
fn scenery_between_the_sun_and_a_fighter_takes_no_silhouette() {
    let things = [
        "models.ball={ shape.sphere.radius = 0.3, position = [1, 0, 0], role = 'fighter' }",
        &*format!("models.awning={{ shape.plane.size = [1, 1], position = [0, 1, 0], material = {MATT} }}"),
    ];
    on_each_device(|gpu| assert!(shade(&row(&shot(gpu, &[&FROM_ABOVE, &SUN, &things]), 64))[64].abs() < 0.005));
}

#[test]
fn scenery_is_baked_again_only_when_it_changes() {
    let things = [&*ground("scenery"), "models.slab={ shape.box.size = [0.5, 0.01, 0.8], position = [-1.5, 1.5, 0] }"];
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene(&[&FROM_ABOVE[..], &SUN, &things].concat())).unwrap();
        gpu.set_surveying(true);
        let mut look = |world: &mut World| {
            let middle =
                world.step(gpu).and_then(|()| world.linear_picture(gpu)).map(|light| row(&light, 64)[64]).unwrap();
            (middle < 0.01, gpu.take_survey().passes.iter().filter(|pass| pass.name.starts_with("shadow")).count())
        };
        assert_eq!(look(&mut world), (true, 0));
        world.actors.get_mut(world.actors.find("slab").unwrap()).unwrap().transform.translation.x -= 0.6;
        assert_eq!([look(&mut world), look(&mut world)], [(false, 1), (false, 0)]);
    });
}

#[test]
fn the_mask_costs_the_same_whatever_the_scene() {
    let gpu = &mut open_under(DEVICES[0], "arcade");
    let [few, many] = [1, 30].map(|count| {
        let balls = format!("models.ball={{ shape.sphere = {{}}, role = 'fighter', copies = {{ count = {count}, step = [0.1, 0, 0] }} }}");
        let mut world = World::new(gpu, &scene(&[&SUN[..], &["size=[1280, 768]", &balls]].concat())).unwrap();
        let mut profiler = Profiler::default();
        profiler.begin_frame(gpu, 0).unwrap();
        world.draw(gpu, Output::Display).unwrap();
        let passes = profiler.finish(gpu).unwrap().passes;
        passes.iter().filter(|pass| pass.name.starts_with("shadow.mask")).filter_map(|pass| pass.predicted_ms).sum::<f64>()
    });
    assert!(few > 0.0 && few <= 1.5 && few == many, "{few} and {many} ms");
}
