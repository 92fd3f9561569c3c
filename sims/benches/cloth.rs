//! Times cloth against its scalar reference, against its size and against the number of threads.

mod timing;

use diptych_assets::generate::{Build, Shape};
use diptych_assets::{Garment, Model};
use diptych_sims::cloth::{Attire, Cloth, ClothSettings, Gust, Part, ScalarCloth, WearerPose, Wearing};
use glam::{Affine3A, Vec3};
use rayon::ThreadPoolBuilder;

/// The steps of the dance.
const STEPS: usize = 480;

/// A dancer in some garments, each with its strands and their bones, and with every pose of her dance.
struct Dressed {
    model: Model,
    attire: Attire,
    poses: Vec<diptych_assets::Pose>,
}

impl Dressed {
    fn new(body: &Model, garments: &[(&str, [u32; 2], u32)]) -> Self {
        let (mut model, mut attire) = (body.clone(), Attire::default());
        for &(name, bones, layer) in garments {
            let garment = Garment { bones: Some(bones), clearance: 0.02 * layer as f32, ..Garment::default() };
            model.wear(name, &garment).expect("the garment fits");
            attire.parts.insert(name.into(), Part { layer, ..Part::default() });
        }
        let pose = |step: usize| {
            let mut pose = model.rest_pose();
            model.clips[0].sample(step as f32 / 60.0, &mut pose);
            pose
        };
        Self { poses: (0..STEPS).map(pose).collect(), model, attire }
    }
}

/// Gives a closure that takes a step of so many characters, and returns the time of the cloth's share of it.
macro_rules! troupe {
    ($kind:ty, $dressed:expr, $count:expr, $threads:expr) => {{
        let (Dressed { model, attire, poses }, pool) =
            ($dressed, ThreadPoolBuilder::new().num_threads($threads).build().expect("threads start"));
        let settings = ClothSettings {
            substeps: Some(4),
            winds: [("gusts".into(), Gust::default())].into(),
            ..ClothSettings::default()
        };
        let mut cloth = <$kind>::new(settings).expect("the settings are valid");
        let add = |index: u32| {
            (
                cloth.add("dancer", model, Vec3::ONE, attire.clone()).expect("she can wear it"),
                Affine3A::from_translation(Vec3::X * 3.0 * index as f32),
                Vec::new(),
            )
        };
        let mut all: Vec<_> = (0..$count).map(add).collect();
        move |step: usize| {
            let pose = &poses[step % STEPS];
            all.iter_mut().for_each(|(_, origin, nodes)| model.place_nodes(pose, *origin, nodes));
            let wearings: Vec<_> = all
                .iter()
                .map(|(id, origin, nodes)| Wearing::new(*id, WearerPose::new(*origin, nodes, &pose.dials)))
                .collect();
            pool.install(|| timing::seconds(|| cloth.step(&wearings, &[]).expect("the pose is finite")))
        }
    }};
}

fn main() {
    let body = Shape::Fighter { build: Build::Dancer }.build().expect("the dancer builds");
    for (title, layers) in
        [("Hair, a cape and a skirt, on her body", [0, 0, 0]), ("The same in three layers", [3, 2, 1])]
    {
        let usual = Dressed::new(
            &body,
            &[("hair", [40, 14], layers[0]), ("cape", [32, 19], layers[1]), ("skirt", [40, 18], layers[2])],
        );
        let kinds = [("hair", 0), ("more hair", 0), ("cape", 1), ("skirt", 2), ("more skirt", 2)];
        let dense = Dressed::new(&body, &kinds.map(|(name, own)| (name, [64, 62], layers[own])));
        let [scalar, one, ten, threaded, single] = timing::in_turns(
            STEPS,
            [
                &mut troupe!(ScalarCloth, &usual, 1, 1),
                &mut troupe!(Cloth, &usual, 1, 1),
                &mut troupe!(Cloth, &usual, 10, 1),
                &mut troupe!(Cloth, &usual, 10, 2),
                &mut troupe!(Cloth, &dense, 1, 1),
            ],
        );
        println!("{title}");
        println!("  2,000 particles, scalar         {scalar:7.3} ms");
        println!("  2,000 particles                 {one:7.3} ms  {:5.2} times as fast (at least 3)", scalar / one);
        println!("  20,000 on ten characters        {ten:7.3} ms  {:5.2} times the cost (at most 11)", ten / one);
        println!(
            "  the same on two threads         {threaded:7.3} ms  {:5.2} times as fast (at least 1.6)",
            ten / threaded
        );
        println!("  20,160 on one character         {single:7.3} ms  {:5.2} times the cost (at most 11)", single / one);
    }
}
