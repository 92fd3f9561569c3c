//! The manual's Rust that no example has.

use diptych::assets::generate::Shape as Generated;
use diptych::assets::{Bounds, Model, Node, Transform};
use diptych::glam::{Affine3A, Vec3, Vec3Swizzles};
use diptych::sims::cloth::{Attire, Cloth, ClothSettings, Part, WearerPose, Wearing};
use diptych::sims::collision::{Collider, CollisionWorld, Filter, Shape};
use diptych::world::{Actor, Actors, Error};

use crate::support::scene;

#[test]
fn cloth_with_no_world() -> Result<(), Error> {
    let bone = |(index, name): (usize, &str)| Node {
        name: name.into(),
        parent: index.checked_sub(1),
        rest: Transform::at(Vec3::X * 0.3),
        ..Node::default()
    };
    let model = Model {
        nodes: ["back", "cape", "middle", "hem"].into_iter().enumerate().map(bone).collect(),
        ..Model::default()
    };
    let (pose, origin, part, mut nodes) = (model.rest_pose(), Affine3A::IDENTITY, Part::default(), Vec::new());

    let mut cloth = Cloth::new(ClothSettings::default())?;
    let attire = Attire { parts: [("cape".into(), part)].into(), ..Attire::default() };
    let hero = cloth.add("hero", &model, Vec3::ONE, attire)?;

    model.place_nodes(&pose, origin, &mut nodes);
    cloth.step(&[Wearing::new(hero, WearerPose::new(origin, &nodes, &pose.dials))], &[])?;
    cloth.draped(hero).for_each(|(node, place)| nodes[node] = place);
    assert!(nodes[3].translation.y < -0.05, "{}", nodes[3]);
    Ok(())
}

#[test]
fn game_code_on_a_terrain() -> Result<(), Error> {
    let mut actors = scene(&[
        "terrains.land={ points = 17, patches.cave = { position = [0, 0], size = [99, 99], removed = true } }",
    ])
    .actors;
    let (player, mut colliders) = (Vec3::new(1.0, 200.0, 2.0), CollisionWorld::default());
    let around_player = Bounds::centered(player, Vec3::new(20.0, 900.0, 20.0));

    let footing = actors.footing(player.xz()); // position, normal, layer and surface; or `ground`, for less
    assert!(footing.is_none());
    actors.terrains.get_mut("land").unwrap().set_removed("cave", false)?;
    colliders.add(Collider::new(Shape::of_terrain(&actors.terrains["land"], around_player)?, Vec3::ZERO))?;
    let impact = colliders.cast_ray(player, Vec3::NEG_Y * 300.0, &Filter::default())?.unwrap();
    assert!((200.0 - 300.0 * impact.share - actors.footing(player.xz()).unwrap().position.y).abs() < 0.01);
    Ok(())
}

#[test]
fn places_of_static_scenery() -> Result<(), Error> {
    let (mut actors, rock, transforms) =
        (Actors::default(), Generated::Sphere { radius: 1.0 }.build()?, [Affine3A::IDENTITY; 9]);
    let (here, there, heights) = (Affine3A::IDENTITY, Affine3A::from_translation(Vec3::X), [2.0; 10]);

    let rocks = actors.spawn(Actor::scenery(rock, transforms)?);
    let places = actors.get_mut(rocks)?.places.as_mut().unwrap();
    let new = places.add(here); // each sends 48 bytes a part, unless a buffer must grow or a group be split anew
    places.set(new, there);
    places.remove(7);
    places.update_all(|index, place| place.translation.y = heights[index]); // on all threads
    assert_eq!((places.iter().count(), places.get(new).unwrap().translation), (9, [1.0, 2.0, 0.0].into()));
    Ok(())
}
