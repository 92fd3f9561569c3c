use diptych_assets::{Model, Node, Transform};
use glam::Vec3;

use super::*;

fn arm() -> Actor {
    let hand = Node { name: "hand".into(), rest: Transform::at(Vec3::X * 100.0), ..Node::default() };
    let mut actor = Actor::new(Model { nodes: vec![hand], ..Model::default() }).unwrap();
    actor.transform.scale = Vec3::splat(0.01);
    actor
}

fn hand(actors: &mut Actors, id: ActorId) -> Vec3 {
    actors.bone(id, "hand").unwrap().translation.into()
}

#[test]
fn an_attached_actor_follows_its_bone_in_metres_and_stays_when_the_holder_goes() {
    let mut actors = Actors::default();
    let [held, holder] = [arm(), Actor { turn: 90.0, ..arm() }].map(|actor| actors.spawn(actor));
    actors.attach(held, holder, "hand").unwrap();
    (0..60).for_each(|_| actors.step());
    actors.place();
    assert!(actors.get(held).unwrap().nodes[0].translation.abs_diff_eq([0.0, 0.0, -2.0].into(), 1e-4));
    assert!(actors.attach(holder, held, "hand").is_err());

    actors.remove(holder).unwrap();
    assert!(hand(&mut actors, held).abs_diff_eq(Vec3::NEG_Z * 2.0, 1e-4));
    assert!(actors.get_mut(holder).is_err() && actors.remove(holder).is_err());
}

#[test]
fn whatever_changes_a_pose_shows_in_the_next_placing() {
    let figure = || Actor::new(diptych_assets::generate::Shape::Figure {}.build().unwrap()).unwrap();
    let run = crate::Playback { start: Some(0.2), ..crate::Playback::of("run") };
    let mut actors = Actors::default();
    let id = actors.spawn(figure());
    let changes: [&dyn Fn(&mut Actor); 8] = [
        &|own| own.animator.play(&run).unwrap(),
        &|own| own.step(),
        &|own| own.animator.skip(0.1),
        &|own| own.animator.enable_root_motion(None).unwrap(),
        &|own| own.animator.disable_root_motion(),
        &|own| own.transform.translation.x += 1.0,
        &|own| own.set_drape([(1, Affine3A::IDENTITY)]),
        &|own| own.animator = figure().animator,
    ];
    for (index, change) in changes.into_iter().enumerate() {
        actors.place();
        let before = actors.all[id].nodes.clone();
        change(&mut actors.all[id]);
        actors.place();
        assert_ne!(actors.all[id].nodes, before, "change {index}");
    }
}

#[test]
fn velocity_and_turn_make_a_circle() {
    let mut actors = Actors::default();
    let id = actors.spawn(Actor { velocity: Vec3::Z * std::f32::consts::PI, turn: 180.0, ..arm() });
    (0..60).for_each(|_| actors.step());
    assert!((actors.get(id).unwrap().transform.translation.length() - 2.0).abs() < 1e-3);
}

#[test]
fn a_name_is_matched_alike_with_and_without_a_message() {
    let mut actors = Actors::default();
    for name in ["", "Boat", "run", "RUN", "Éclair", "twin", "twin"] {
        actors.spawn(Actor { name: name.into(), ..arm() });
    }
    for name in ["", "Boat", "bOAT", "run", "RUN", "Run", "éclair", "twin", "Twin", "nobody"] {
        assert_eq!(actors.named(name), actors.find(name).ok(), "{name}");
    }
}

#[test]
fn a_table_s_name_gives_all_its_copies_and_a_copy_s_gives_that_one() {
    let mut actors = Actors::default();
    let [first, second, own, _] = [("boat", "boat"), ("boat.1", "boat"), ("raft", ""), ("buoy", "")]
        .map(|(name, family)| actors.spawn(Actor { name: name.into(), family: family.into(), ..arm() }));
    assert_eq!(actors.family("Boat").unwrap(), [first, second]);
    assert_eq!(actors.family("BOAT.1").unwrap(), [second]);
    assert_eq!(actors.family("raft").unwrap(), [own]);
    assert!(actors.family("bot").is_err());
}
