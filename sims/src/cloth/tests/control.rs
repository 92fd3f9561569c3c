use diptych_assets::{Material, Primitive, Skin, Vertex};
use glam::{Quat, Vec2, Vec4};

use super::*;

fn ribbon(settings: ClothSettings) -> Trial {
    Trial::new(post(&[("headband", &cord())]), attire(&[("headband", Part { layer: 2, ..Part::default() })]), settings)
}

#[test]
fn a_wind_blows_where_when_and_on_what_it_is_aimed_at() {
    let steady = Gust { velocity: Vec3::X * 5.0, turbulence: 0.0, ..Gust::default() };
    let is_blown = |gust: Gust, steps| ribbon(blowing(gust)).tip(steps).x > 0.2;
    let names = |name: &str| Some(vec![name.to_owned()]);
    for (model, part, layer, is_taken) in [
        ("wearer", "headband", 2, true),
        ("other", "headband", 2, false),
        ("wearer", "cape", 2, false),
        ("wearer", "headband", 1, false),
    ] {
        assert_eq!(
            is_blown(
                Gust {
                    aim: Aim { models: names(model), parts: names(part), layers: Some(vec![layer]), _more: () },
                    ..steady.clone()
                },
                60
            ),
            is_taken
        );
    }
    assert_eq!(
        [1.0, 4.0].map(|y| is_blown(Gust { position: Vec3::Y * y, radius: Some(2.0), ..steady.clone() }, 60)),
        [true, false]
    );
    assert_eq!(
        [55, 115, 400].map(|steps| is_blown(Gust { start: 1.0, life: Some(1.0), ..steady.clone() }, steps)),
        [false, true, false]
    );
}

#[test]
fn turbulence_and_flutter_each_keep_it_moving() {
    let path = |turbulence, flutter| {
        let mut trial = ribbon(blowing(Gust { velocity: Vec3::new(3.0, 0.0, 3.0), turbulence, ..Gust::default() }));
        trial.retune("headband", |own| own.flutter = Some(flutter));
        trial.run(400);
        let tips: Vec<_> = (0..60).map(|_| trial.tip(1)).collect();
        tips.windows(2).map(|own| own[0].distance(own[1])).sum::<f32>()
    };
    let [calm, gusty, fluttering] = [path(0.0, 0.0), path(0.6, 0.0), path(0.0, 1.0)];
    assert!(calm < 0.005 && gusty > 0.1 && fluttering > 0.03, "{calm}, {gusty}, {fluttering}");
}

#[test]
fn a_fast_collider_sweeps_cloth_aside_and_vanishes() {
    let mut trial = ribbon(ClothSettings::default());
    let mut put = |x: f32, steps| {
        let ball = Obstacle {
            position: Vec3::new(x, 0.9, 0.0),
            size: Vec3::splat(0.3),
            life: Some(1.0),
            ..Obstacle::default()
        };
        trial
            .cloth
            .set_settings(ClothSettings { colliders: [("ball".into(), ball)].into(), ..ClothSettings::default() })
            .unwrap();
        trial.run(steps)[6].x
    };
    // In one step it goes most of its own width, which only its places in between make up for.
    assert!(put(-0.18, 5).abs() < 1e-3 && put(0.02, 1) > 0.1 && put(0.05, 400).abs() < 0.01);
}

#[test]
fn a_sudden_change_is_blended_within_its_frame() {
    let jerk = |settings: ClothSettings| {
        let mut trial = ribbon(settings);
        trial.run(30);
        trial.origin = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.3), Vec3::new(1.5, 0.0, 0.0));
        let (first, root) = (trial.run(1), trial.origin.transform_point3(Vec3::Y * 1.5));
        assert!(first[0].distance(root) < 1e-4);
        farthest(&first, &trial.run(1))
    };
    let [blended, raw] = [0.2, 100.0].map(|sudden| jerk(ClothSettings { sudden, ..ClothSettings::default() }));
    let longer = jerk(ClothSettings { hidden_steps: 120, hidden_step: 0.03, ..ClothSettings::default() });
    assert!(blended < 0.1 * raw && longer < 0.3 * blended, "{blended}, {raw}, {longer}");
}

#[test]
fn a_saved_state_goes_on_as_it_would_have_and_turns_with_its_wearer() {
    let flag = || {
        Trial::new(
            post(&[("flag", &awning(1.5))]),
            attire(&[("flag", Part { flutter: Some(0.0), ..Part::default() })]),
            ClothSettings::default(),
        )
    };
    let mut trial = flag();
    for step in 0..40 {
        trial.origin = Affine3A::from_translation(Vec3::X * 0.002 * (step * step) as f32);
        trial.run(1);
    }
    let (state, origin, saved, later) =
        (trial.cloth.state(trial.id).unwrap(), trial.origin, trial.run(0), trial.run(20));
    let moved = Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(7.0, 0.0, 3.0));
    for (by, within) in [(Affine3A::IDENTITY, 1e-6), (moved, 2e-3)] {
        let mut other = Trial { origin: by * origin, ..flag() };
        other.cloth.set_counters(&[40]);
        other.with(|cloth, own| cloth.start(&[own], &[(own.wearer, &state)], &[]));
        let carried = |all: &[Vec3]| all.iter().map(|&own| by.transform_point3(own)).collect::<Vec<_>>();
        let apart = [farthest(&other.run(0), &carried(&saved)), farthest(&other.run(20), &carried(&later))];
        assert!(apart[0] < 1e-5 && apart[1] < within, "{apart:?}");
    }
    let other = ribbon(ClothSettings::default());
    assert!(!other.cloth.fits(other.id, &state));
}

#[test]
fn roots_tips_and_links_can_be_let_go() {
    let mut trial = ribbon(ClothSettings::default());
    trial.run(10);
    trial.retune("headband", |own| [own.attached, own.drag, own.damping] = [Some(0.0); 3]);
    assert!((1.5 - trial.run(30)[0].y - 0.5 * 9.81 * 0.25).abs() < 0.02);

    let mut trial = Trial::new(
        post(&[("necklace", &awning(1.0)[..1])]),
        attire(&[("necklace", Part::default())]),
        ClothSettings::default(),
    );
    assert!(trial.tip(30).y > 0.99);
    trial.retune("necklace", |own| own.tips_held = Some(0.0));
    assert!(trial.tip(200).y < 0.25);

    let gust = Gust {
        velocity: Vec3::X * 8.0,
        position: Vec3::new(0.3, 0.6, 0.5),
        radius: Some(0.5),
        turbulence: 0.0,
        ..Gust::default()
    };
    let mut trial = Trial::new(post(&[("flag", &awning(1.0))]), attire(&[("flag", Part::default())]), blowing(gust));
    let widest = |all: Vec<Vec3>| (0..8).map(|own| all[11 * own + 10].distance(all[11 * own + 21])).fold(0.0, f32::max);
    assert!(widest(trial.run(100)) < 0.103);
    trial.retune("flag", |own| own.links = Some(0.0));
    assert!(widest(trial.run(100)) > 0.15);
}

#[test]
fn a_weight_blends_with_the_animation_and_colliders_act_on_top() {
    let drawn = |weight: f32, colliders: &[Obstacle]| {
        let settings = ClothSettings {
            colliders: colliders.iter().map(|own| ("ball".into(), own.clone())).collect(),
            ..ClothSettings::default()
        };
        let part = Part { weight: Some(weight), bend: Some([0.0; 2]), ..Part::default() };
        let mut trial = Trial::new(
            post(&[("belt", &[line(Vec3::Y, Vec3::ONE.with_z(0.0), 8)])]),
            attire(&[("belt", part)]),
            settings,
        );
        trial.run(300);
        trial.drawn_tip()
    };
    for (weight, tip) in [(0.0, Vec3::ONE.with_z(0.0)), (0.5, Vec3::new(0.707, 0.293, 0.0)), (1.0, Vec3::ZERO)] {
        assert!(drawn(weight, &[]).distance(tip) < 0.02, "{weight}: {}", drawn(weight, &[]));
    }
    let position = Vec3::new(1.0, 0.85, 0.0);
    let tip = drawn(0.0, &[Obstacle { position, ..Obstacle::default() }]);
    assert!(tip.distance(position) > 0.25, "{tip}");
}

#[test]
fn a_root_on_the_skin_follows_its_triangle_until_that_collapses() {
    // One corner follows `lever`, and the others `base`.
    let corner = |position: Vec3, joint: u16| Vertex {
        joints: [joint, 0, 0, 0],
        weights: Vec4::X,
        ..Vertex::new(position, Vec3::Y, Vec2::ZERO)
    };
    let vertices = vec![corner(Vec3::NEG_X, 0), corner(Vec3::Z, 1), corner(Vec3::X, 0)];
    let mut model =
        Model::single(Primitive { vertices, indices: vec![0, 1, 2], ..Primitive::default() }, Material::default());
    model.nodes[0].skin = Some(0);
    model.nodes.extend(["base", "lever"].map(|name| Node { name: name.into(), ..Node::default() }));
    model.skins.push(Skin { joints: vec![1, 2], inverse_binds: vec![Affine3A::IDENTITY; 2], _more: () });
    hang(&mut model, 1, "belt", &[line(Vec3::new(0.0, 0.1, 0.5), Vec3::new(0.0, 0.5, 0.5), 4)]);
    let root = |anchor: Anchor, lever: Vec3| {
        let parts =
            attire(&[("belt", Part { anchor, meets: Some(diptych_assets::Selection::All(false)), ..Part::default() })]);
        let mut trial = Trial::new(model.clone(), parts, ClothSettings::default());
        trial.pose.nodes[2].translation = lever;
        trial.run(2)[0]
    };
    let (raised, flattened) = (Vec3::new(0.0, 1.0, -1.0), Vec3::NEG_Z);
    assert!(root(Anchor::Bone, raised).distance(Vec3::new(0.0, 0.1, 0.5)) < 1e-4);
    assert!(root(Anchor::Skin, raised).distance(Vec3::new(0.0, 0.5, -0.1)) < 1e-4);
    assert!(root(Anchor::Skin, flattened).distance(Vec3::new(0.0, 0.1, 0.0)) < 1e-4);
}

#[test]
fn what_a_model_has_not_got_is_refused_by_name() {
    let model = post(&[("hair", &cord())]);
    let problem = |bones: &str| {
        let parts = [("a".into(), Part { bones: Some(Names::One(bones.into())), ..Part::default() })].into();
        Attire { parts, body: BodySettings::default(), _more: () }.check(&model, Vec3::ONE).unwrap_err().to_string()
    };
    assert!(problem("hair_0_O").contains("cloth.a.bones") && problem("hair_0_O").contains("hair_0_0"));
    assert!(problem("top").contains("no bone that has any length"));
    let mut trial = ribbon(ClothSettings::default());
    trial.origin.translation.x = f32::NAN;
    trial.with(|cloth, own| cloth.step(&[own], &[]).map_or(Ok(()), |()| panic!("it took a NaN")));
}

#[test]
fn a_sudden_new_speed_is_taken_up() {
    let mut trial = ribbon(ClothSettings::default());
    for (speed, steps) in [(0.0, 5), (20.0, 60), (0.0, 300), (-40.0, 60)] {
        for _ in 0..steps {
            trial.origin.translation.x += speed / 60.0;
            trial.run(1);
        }
        let behind = trial.origin.translation.x - trial.tip(0).x;
        assert!((behind - (0.78 * speed).clamp(-0.78, 0.78)).abs() < 0.08, "{behind} at {speed} m/s");
    }
}

#[test]
fn what_has_come_loose_stays_behind() {
    let floor = Obstacle { shape: ObstacleShape::Plane, ..Obstacle::default() };
    let mut trial = ribbon(ClothSettings {
        colliders: [("floor".into(), floor)].into(),
        ..blowing(Gust { life: Some(0.5), ..Gust::default() })
    });
    trial.run(20);
    trial.retune("headband", |own| own.attached = Some(0.0));
    let landed = trial.run(400);
    for step in 0..60 {
        trial.origin.translation.x += if step == 0 { 10.0 } else { 0.05 };
        trial.run(1);
    }
    assert!(farthest(&landed, &trial.run(0)) < 0.01, "{}", farthest(&landed, &trial.run(0)));
}
