//! Valid files, changed at random from a fixed seed, give a model or an error.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::{compressed, features, load};
use crate::{Image, Model};

fn config() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    all.push(path.into());
    value.as_object().into_iter().flatten().for_each(|(key, own)| pointers(own, &format!("{path}/{key}"), all));
    value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .for_each(|(at, own)| pointers(own, &format!("{path}/{at}"), all));
}

fn odd_value() -> impl Strategy<Value = Value> {
    let odd = json!([
        null,
        -1,
        0.5,
        255,
        5121,
        5123,
        1e30,
        -1e38,
        4294967296u64,
        u64::MAX,
        "",
        "VEC4",
        "CUBICSPLINE",
        [],
        {},
        [0],
        true
    ]);
    prop_oneof![(0..9).prop_map(Value::from), proptest::sample::select(odd.as_array().unwrap().clone())]
}

/// Goes through all that a world would ask of it.
fn use_up(model: Model) {
    let (mut pose, mut placed) = (model.rest_pose(), Vec::new());
    model.clips.iter().for_each(|clip| clip.sample(0.3, &mut pose));
    model.place_nodes(&pose, glam::Affine3A::IDENTITY, &mut placed);
    model.placed_lights(&placed, &pose.dials).for_each(|light| _ = light.1.clamped());
    model.fit_hulls();
    assert!(model.summary().to_string().starts_with("size") && model.validate().is_ok());
}

fn with_bytes_changed(file: &[u8], from: usize, changes: &[(Index, u8)]) -> Vec<u8> {
    let mut bytes = file.to_vec();
    changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes[from..]) = *byte);
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..config() })]

    #[test]
    fn changed_json_never_panics(changes in prop::collection::vec((any::<Index>(), odd_value()), 1..3)) {
        let ((mut json, bytes), mut all) = (features::furnished(), Vec::new());
        pointers(&json, "", &mut all);
        for (at, value) in changes {
            json.pointer_mut(at.get(&all[1..]).as_str()).into_iter().for_each(|own| *own = value.clone());
        }
        load(json.to_string().as_bytes(), &bytes).into_iter().for_each(use_up);
    }

    #[test]
    fn changed_compressed_bytes_never_panic(file: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let model = file.get(&compressed::MODELS);
        let binary = 20 + u32::from_le_bytes(model[12..16].try_into().unwrap()) as usize;
        Model::decode(&with_bytes_changed(model, binary, &changes), "changed.glb").into_iter().for_each(use_up);
        let image = Image::decode(&with_bytes_changed(compressed::TEXTURES[file.index(2)], 0, &changes));
        prop_assert!(image.is_err() || image.is_ok_and(|image| image.is_whole()));
    }
}
