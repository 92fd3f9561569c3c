//! A whole character, in layers.

use std::sync::LazyLock;

use diptych_assets::Garment;
use diptych_assets::generate::{Build, Shape};
use glam::Quat;

use super::*;

const LAYERS: [(&str, f32, f32, f32); 4] =
    [("underskirt", 0.8, 0.0, 0.02), ("skirt", 0.56, 0.03, 0.035), ("cape", 1.05, 0.01, 0.0), ("hair", 0.62, 0.0, 0.0)];

static DANCER: LazyLock<Model> = LazyLock::new(|| {
    let mut model = Shape::Fighter { build: Build::Dancer }.build().unwrap();
    for (name, length, clearance, rise) in LAYERS {
        model.wear(name, &Garment { length: Some(length), clearance, rise, ..Garment::default() }).unwrap();
    }
    model.wear("necklace", &Garment::default()).unwrap();
    model
});

fn clothes() -> Attire {
    let layers = LAYERS.iter().zip(1..).map(|(own, layer)| (own.0.into(), Part { layer, ..Part::default() }));
    Attire {
        parts: layers.chain([("necklace".into(), Part::default())]).collect(),
        body: BodySettings { shared: true, ..BodySettings::default() },
        _more: (),
    }
}

fn dancer<R: Real>() -> Trial<R> {
    let ground =
        HeightField::from_fn(glam::Vec2::splat(-500.0), glam::Vec2::splat(1e3), glam::UVec2::splat(2), |_| Some(0.0));
    Trial { ground: Some(ground), ..Trial::over(DANCER.clone(), clothes(), blowing(Gust::default())) }
}

#[test]
fn a_minute_of_running_spinning_and_teleporting_leaves_it_whole() {
    let (mut trial, mut position, mut heading) = (dancer::<wide::f32x4>(), Vec3::ZERO, 0.0);
    let (mut worst, mut wrong) = (Strain::default(), Vec::new());
    for step in 0..3600 {
        let time = step as f32 / 60.0;
        // She dances throughout, and on top of that runs at up to 6 m/s and then spins up to twice a second.
        let effort = (time * std::f32::consts::PI / 4.0).sin();
        heading += (0.5 - 12.0 * effort.min(0.0)) / 60.0;
        position += Quat::from_rotation_y(heading) * Vec3::Z * 0.1 * effort.max(0.0);
        if step % 190 == 189 {
            (position, heading) = (Vec3::new(300.0 * time.sin(), 0.0, -position.x), heading + 2.5);
        }
        trial.origin = Affine3A::from_rotation_translation(Quat::from_rotation_y(heading), position);
        trial.model.clips[0].sample((time + 2.7 * (step / 570) as f32) % 8.0, &mut trial.pose);
        assert!(trial.run(1).iter().all(|own| own.distance(position) < 3.0), "at step {step}");
        let own = trial.strain();
        wrong.push((own.in_body + own.crossed) as f32 / own.particles as f32);
        worst = Strain {
            strands: worst.strands.max(own.strands),
            links: worst.links.max(own.links),
            worst_link: worst.worst_link.max(own.worst_link),
            ..own
        };
    }
    let (mean, most) = (wrong.iter().sum::<f32>() / 3600.0, wrong.iter().copied().fold(0.0, f32::max));
    println!("{worst:?}; on the wrong side: {mean} on average, {most} at worst, {} at the end", wrong[3599]);
    assert!(worst.strands < 0.02 && worst.links < 0.02 && mean < 0.01 && wrong[3599] < 0.01);
}

#[test]
fn her_layers_part_within_a_second_when_they_start_inside_out() {
    let mut trial = dancer::<wide::f32x4>();
    trial.retune("underskirt", |own| own.layer = 3);
    trial.retune("cape", |own| own.layer = 0);
    trial.run(60);
    trial.retune("underskirt", |own| own.layer = 1);
    trial.retune("cape", |own| own.layer = 3);
    let before = trial.strain().crossed;
    let crossed: Vec<_> = (0..60).map(|_| (trial.run(1), trial.strain().crossed).1).collect();
    println!("{before} crossed, then {crossed:?}");
    // The gusts go on, and may cross a few again.
    assert!(before > 200 && crossed.contains(&0) && crossed[59] < 5);
}

#[test]
fn lanes_give_what_the_scalar_solver_does() {
    let (mut lanes, mut scalar) = (dancer::<wide::f32x4>(), dancer::<f32>());
    lanes.run(30);
    let state = lanes.cloth.state(lanes.id).unwrap();
    scalar.cloth.set_counters(&[30]);
    scalar.with(|cloth, own| cloth.start(&[own], &[(own.wearer, &state)], &[]));
    // Lanes take links and contacts in another order. Without those, they give the same bits.
    assert!(farthest(&lanes.run(1), &scalar.run(1)) < 0.01);
    let (model, hair) = (post(&[("hair", &awning(1.0))]), attire(&[("hair", Part::default())]));
    let mut scalar = Trial::<f32>::over(model.clone(), hair.clone(), blowing(Gust::default()));
    assert_eq!(Trial::new(model, hair, blowing(Gust::default())).run(60), scalar.run(60));
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let troupe = || {
        let (mut cloth, mut pose) = (Cloth::new(blowing(Gust::default())).unwrap(), DANCER.rest_pose());
        let ids = ["a", "b", "c"].map(|name| cloth.add(name, &DANCER, Vec3::ONE, clothes()).unwrap());
        for step in 0..60 {
            DANCER.clips[0].sample(2.0 + step as f32 / 60.0, &mut pose);
            let mut all = [0.0, 0.6, 1.2].map(|x| (Affine3A::from_translation(Vec3::X * x), Vec::new()));
            all.iter_mut().for_each(|(origin, nodes)| DANCER.place_nodes(&pose, *origin, nodes));
            let wearings = [0, 1, 2].map(|own| {
                Wearing::new(ids[own], WearerPose { origin: all[own].0, nodes: &all[own].1, dials: &pose.dials })
            });
            cloth.step(&wearings, &[]).unwrap();
        }
        ids.map(|id| cloth.state(id))
    };
    let [one, two, five] =
        [1, 2, 5].map(|own| rayon::ThreadPoolBuilder::new().num_threads(own).build().unwrap().install(troupe));
    assert!(one == two && one == five);
}

#[test]
fn in_still_air_her_layers_are_calm() {
    for meshes in [None, Some(diptych_assets::Selection::All(true))] {
        let attire = Attire { body: BodySettings { meshes, ..BodySettings::default() }, ..clothes() };
        let mut trial = Trial::new(DANCER.clone(), attire, ClothSettings::default());
        trial.model.clips[0].sample(0.0, &mut trial.pose);
        let (first, second) = (trial.run(300), trial.run(1));
        let mean =
            first.iter().zip(second).map(|(first, second)| first.distance(second)).sum::<f32>() / first.len() as f32;
        println!("a particle moves by {mean} m on average");
        assert!(mean < 0.002);
    }
}
