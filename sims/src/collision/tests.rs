use std::collections::BTreeSet;

use diptych_assets::HeightField;
use glam::{Quat, UVec2, Vec2, Vec3};
use proptest::prelude::*;
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};

use super::*;

fn point(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

fn placement() -> impl Strategy<Value = Placement> {
    (point(4.0), point(3.0)).prop_map(|(position, turn)| Placement { position, rotation: Quat::from_scaled_axis(turn) })
}

fn convex() -> impl Strategy<Value = Convex> {
    (0..5, point(0.7)).prop_map(|(kind, size)| {
        let size = size + 0.9;
        let made = match kind {
            0 => Convex::sphere(size.x),
            1 => Convex::capsule(size.y, 0.5 * size.x),
            2 => Convex::cylinder(size.y, 0.5 * size.x),
            3 => Convex::cuboid(size),
            _ => Convex::hull(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(-0.5), Vec3::ONE].map(|own| own * size)),
        };
        made.unwrap()
    })
}

fn hills() -> Shape {
    Shape::of_heights(&HeightField::from_fn(Vec2::splat(-3.0), Vec2::splat(6.0), UVec2::splat(7), |at| {
        Some(at.x.sin() * at.y.cos())
    }))
    .unwrap()
}

/// A world in which some colliders have been moved, removed and replaced.
fn world() -> impl Strategy<Value = CollisionWorld> {
    let changes = prop::collection::vec((convex(), placement(), point(0.3), 0..8), 1..60);
    (changes, placement()).prop_map(|(changes, ground)| {
        let mut world = CollisionWorld::new(Layers::new(&["a", "b"]).unwrap());
        let mut ids = vec![world.add(Collider::new(hills(), ground)).unwrap()];
        world.set_meeting(Layer(0), Layer(1), false);
        for (shape, place, nudge, kind) in changes {
            let some = ids[ids.len() * kind as usize / 8];
            match (kind, world.get(some).map(|own| own.placement)) {
                (1, _) => _ = world.remove(some),
                (2, Some(_)) => world.place(some, place).unwrap(),
                (_, Some(own)) => world.place(some, Placement { position: own.position + nudge, ..own }).unwrap(),
                _ => {}
            }
            ids.push(world.add(Collider::new(shape, place).in_layer(Layer(u8::from(kind == 7)))).unwrap());
        }
        world
    })
}

const FIRST_LAYER: Filter = Filter { layer: Some(Layer(0)), except: None, triggers: false, _more: () };

fn all(world: &CollisionWorld) -> impl Iterator<Item = (ColliderId, &dyn rapier3d::parry::shape::Shape, Pose)> {
    let seen = world.iter().filter(|(_, own)| own.layer == Layer(0));
    seen.map(|(id, own)| (id, &*own.shape.0, own.placement.pose().unwrap()))
}

fn is_near(found: Option<f32>, wanted: Option<f32>, within: f32) -> bool {
    found.zip(wanted).map_or(found == wanted, |(found, wanted)| (found - wanted).abs() <= within)
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(400) })]

    #[test]
    fn rays_and_closest_points_match_brute_force(world in world(), from in point(7.0), to in point(5.0)) {
        let hits = all(&world).filter_map(|(_, own, pose)| own.cast_ray(&pose, &Ray::new(from, to - from), 1.0, true));
        let found = world.cast_ray(from, to - from, &FIRST_LAYER).unwrap();
        prop_assert!(is_near(found.map(|own| own.share), hits.reduce(f32::min), 1e-4), "{found:?}");
        prop_assert!(found.is_none_or(|own| own.normal.is_normalized() && own.normal.dot(to - from) <= 1e-3), "{found:?}");
        let distances = all(&world).map(|(_, own, pose)| own.distance_to_point(&pose, from, true)).filter(|&own| own <= 3.0);
        prop_assert!(is_near(world.closest(from, 3.0, &FIRST_LAYER).unwrap().map(|own| own.distance), distances.reduce(f32::min), 1e-4));
    }

    #[test]
    fn sweeps_and_overlaps_match_brute_force(world in world(), shape in convex(), from in placement(), way in point(6.0)) {
        let (pose, moving) = (from.pose().unwrap(), &*shape.0.0);
        let wanted: BTreeSet<_> = all(&world).filter(|(_, own, at)| query::intersection_test(at, *own, &pose, moving).unwrap().intersecting).map(|own| own.0).collect();
        let mut found = BTreeSet::new();
        world.overlaps(&shape, from, &FIRST_LAYER, |id| assert!(found.insert(id))).unwrap();
        prop_assert_eq!(&found, &wanted);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hits = all(&world).filter(|own| !wanted.contains(&own.0)).filter_map(|(_, own, at)| query::cast_shapes(&at, Vec3::ZERO, own, &pose, way, moving, options).unwrap());
        let first = hits.map(|own| own.time_of_impact).reduce(f32::min);
        match world.sweep(&shape, from, way, &FIRST_LAYER).unwrap() {
            Some(own) if wanted.contains(&own.collider) => prop_assert!(own.normal.dot(way) < 0.0 && first.is_none_or(|first| own.share <= first), "{own:?}"),
            impact => prop_assert!(is_near(impact.map(|own| own.share), first, 1e-3), "{impact:?} against {first:?}"),
        }
    }

    #[test]
    fn a_penetration_is_the_shortest_way_out(world in world(), shape in convex(), at in placement()) {
        let (pose, mut found) = (at.pose().unwrap(), Vec::new());
        world.penetrations(&shape, at, &FIRST_LAYER, |own| found.push(own)).unwrap();
        for (id, own, place) in all(&world) {
            let wanted = query::contact(&place, own, &pose, &*shape.0.0, 0.0).unwrap().map_or(0.0, |own| -own.dist);
            let found = found.iter().find(|own| own.collider == id);
            prop_assert!((found.map_or(0.0, |own| own.depth) - wanted).abs() < 0.02, "{found:?} against {wanted}");
            if let Some(found) = found.filter(|_| own.is_convex()) {
                let freed = Pose::from_parts(at.position + found.normal * (found.depth + 5e-3), at.rotation);
                prop_assert!(!query::intersection_test(&place, own, &freed, &*shape.0.0).unwrap().intersecting, "{found:?}");
            }
        }
    }

    #[test]
    fn entries_and_exits_pair_up_whatever_the_callback_does(turns in prop::collection::vec((point(1.5), 0..6usize), 80)) {
        let (mut world, ball, mut inside) = (CollisionWorld::default(), Convex::sphere(0.8).unwrap(), BTreeSet::new());
        let made = |at: Vec3, kind: usize| Collider { is_trigger: kind.is_multiple_of(2), ..Collider::new(ball.clone(), at) };
        let mut whims = turns.iter().cycle().copied();
        for &(at, kind) in &turns {
            let ids: Vec<_> = world.iter().map(|own| own.0).collect();
            match ids.get(kind).filter(|_| ids.len() > 7) {
                Some(&id) => world.place(id, at).unwrap(),
                None => _ = world.add(made(at, kind)).unwrap(),
            }
            world.update_triggers(|world, Crossing { trigger, other, is_entering, .. }| {
                assert!(if is_entering { inside.insert((trigger, other)) } else { inside.remove(&(trigger, other)) });
                assert!(!is_entering || world.get(trigger).is_some_and(|own| own.is_trigger) && world.get(other).is_some());
                // What takes the place of one that is removed is far from everything, and must hear nothing.
                assert!([trigger, other].iter().all(|&id| world.get(id).is_none_or(|own| own.tag == 0 || own.placement.position.x < 50.0)));
                if let Some((_, whim @ 0..2)) = whims.next() && world.remove([trigger, other][whim]).is_some() {
                    world.add(made(Vec3::X * 100.0 * (1 + world.entries.len()) as f32 + 1e3 * at, 1).tagged(1)).unwrap();
                }
            });
            prop_assert!(inside.iter().all(|&(a, b)| world.get(a).is_some() && world.get(b).is_some()));
        }
        world.iter().map(|own| own.0).collect::<Vec<_>>().into_iter().for_each(|id| _ = world.remove(id));
        world.update_triggers(|_, own| assert!(!own.is_entering && inside.remove(&(own.trigger, own.other))));
        prop_assert!(inside.is_empty());
    }

    #[test]
    fn queries_from_a_new_thread_allocate_nothing(world in world(), shape in convex(), at in placement(), way in point(6.0)) {
        let ask = || {
            let filter = Filter::default();
            world.cast_ray(at.position, way, &filter).and(world.sweep(&shape, at, way, &filter)).unwrap();
            world.overlaps(&shape, at, &filter, drop).and(world.penetrations(&shape, at, &filter, drop)).unwrap();
            world.closest(at.position, f32::INFINITY, &filter).unwrap();
        };
        let counted = std::thread::scope(|scope| scope.spawn(|| allocation_counter::measure(ask)).join().unwrap());
        prop_assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_trigger_tells_of_what_its_layer_meets() {
    let layers = Layers::new(&["door", "player", "ghost"]).unwrap();
    let [door, player, ghost] = ["door", "player", "ghost"].map(|name| layers.find(name).unwrap());
    let (mut world, ball, mut told) = (CollisionWorld::new(layers), Convex::sphere(0.5).unwrap(), Vec::new());
    world.set_meeting(ghost, door, false);
    let trigger = world.add(Collider::new(ball.clone(), Vec3::ZERO).in_layer(door).tagged(7).trigger()).unwrap();
    let movers =
        [player, ghost].map(|own| world.add(Collider::new(ball.clone(), Vec3::X * -3.0).in_layer(own)).unwrap());
    for x in -3..=3 {
        movers.into_iter().for_each(|id| world.place(id, Vec3::X * 0.8 * x as f32).unwrap());
        world.update_triggers(|_, own| told.push((x, own)));
    }
    assert_eq!(
        told,
        [(-1, true), (2, false)].map(|(x, is_entering)| (
            x,
            Crossing { trigger, other: movers[0], is_entering, trigger_tag: 7, other_tag: 0 }
        ))
    );
    assert!(world.cast_ray(Vec3::Y, Vec3::NEG_Y, &Filter::default()).unwrap().is_none());
    assert!(
        world.place(movers[0], Vec3::NAN).is_err()
            && Convex::hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]).is_err()
    );
    assert!(CollisionWorld::default().add(Collider::new(ball, Vec3::ZERO).in_layer(ghost)).is_err());
}

#[test]
fn what_has_landed_on_a_wide_floor_can_slide_and_jump_but_not_sink() {
    let [a, b, c, d] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z) * 500.0);
    let slab = Collider::new(Convex::cuboid(Vec3::new(1e3, 2.0, 1e3)).unwrap(), Vec3::NEG_Y);
    for floor in [slab, Collider::new(Shape::mesh([[a, b, c], [a, c, d]]).unwrap(), Vec3::ZERO)] {
        let mut world = CollisionWorld::default();
        world.add(floor).unwrap();
        for (body, index) in [Convex::capsule(1.0, 0.3), Convex::cuboid(Vec3::splat(1.6))]
            .iter()
            .flatten()
            .flat_map(|own| (0..200).map(move |index| (own, index as f32)))
        {
            let (from, sweep) =
                (Vec3::new(2.0 * index * index.sin(), 3.0, 2.0 * index * index.cos()), |from: Vec3, way| {
                    world.sweep(body, from, way, &Filter::default()).unwrap()
                });
            let impact = sweep(from, Vec3::NEG_Y * 4.0).unwrap();
            assert!((4.0 * impact.share - 2.2).abs() < 1e-3 && impact.normal.y > 0.999, "{impact:?}");
            let landed = from - Vec3::Y * 4.0 * impact.share;
            assert_eq!(
                [sweep(landed, Vec3::Y), sweep(landed + impact.normal * 1e-3, Vec3::new(3.0, 0.0, 1.0))],
                [None; 2],
                "at {landed}"
            );
            assert!(
                sweep(landed, Vec3::NEG_Y).is_some_and(|own| own.share < 1e-3 && own.normal.y > 0.99),
                "at {landed}"
            );
        }
    }
}
