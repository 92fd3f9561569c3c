//! Times a mixed load on 10,000 moving colliders against rapier3d's, on one thread.

mod timing;

use diptych_assets::generate::hash;
use diptych_sims::collision::{Collider, CollisionWorld, Convex, Filter, Placement};
use glam::{IVec2, Quat, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhWorkspace};
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude as rapier;

const COLLIDERS: usize = 10_000;
const STEPS: usize = 300;
/// In each step.
const RAYS: usize = 1000;
/// Sweeps, overlaps and closest points: so many of each.
const OTHERS: usize = 250;
const ARENA: Vec3 = Vec3::new(160.0, 16.0, 160.0);

/// Within a cube of 1 about the origin.
fn scattered(index: usize, salt: usize) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| hash(IVec2::new(index as i32, salt as i32), axis) - 0.5))
}

/// Each collider turns, and goes round an ellipse of its own at up to about 8 m/s.
fn placement(index: usize, step: usize) -> Placement {
    let (time, pace) = (step as f32 / 60.0, scattered(index, 3));
    let (sin, cos) = (time * (1.0 + pace.x) + 6.0 * pace.y).sin_cos();
    let position = scattered(index, 0) * ARENA + 8.0 * (scattered(index, 1) * sin + scattered(index, 2) * cos);
    Placement { position, rotation: Quat::from_scaled_axis(pace * (2.0 * time + 5.0)) }
}

/// Where each query of a step starts, and its way.
fn questions(step: usize) -> Vec<(Vec3, Vec3)> {
    (0..RAYS).map(|own| (scattered(own, 10 + 2 * step) * ARENA, scattered(own, 11 + 2 * step).normalize())).collect()
}

fn shapes(index: usize) -> (Convex, rapier::SharedShape) {
    let size = scattered(index, 4) + 1.0;
    let (own, theirs) = match index % 3 {
        0 => (Convex::sphere(0.5 * size.x), rapier::SharedShape::ball(0.5 * size.x)),
        1 => (Convex::capsule(size.y, 0.3 * size.x), rapier::SharedShape::capsule_y(0.5 * size.y, 0.3 * size.x)),
        _ => (Convex::cuboid(size), rapier::SharedShape::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z)),
    };
    (own.expect("its size is valid"), theirs)
}

fn ours(hits: &mut usize) -> impl FnMut(usize) -> f64 {
    let (mut world, probe, filter) = (CollisionWorld::default(), shapes(1).0, Filter::default());
    let ids: Vec<_> = (0..COLLIDERS)
        .map(|own| world.add(Collider::new(shapes(own).0, placement(own, 0))).expect("it is in range"))
        .collect();
    move |step| {
        let (places, asked): (Vec<_>, _) = ((0..COLLIDERS).map(|own| placement(own, step)).collect(), questions(step));
        let mut work = || {
            ids.iter().zip(&places).try_for_each(|(&id, &place)| world.place(id, place))?;
            for &(from, way) in &asked {
                *hits += usize::from(world.cast_ray(from, way * 40.0, &filter)?.is_some());
            }
            asked[..OTHERS].iter().try_for_each(|&(from, way)| {
                *hits += usize::from(world.sweep(&probe, from, way * 5.0, &filter)?.is_some());
                *hits += usize::from(world.closest(from, 2.0, &filter)?.is_some());
                world.overlaps(&probe, from, &filter, |_| *hits += 1)
            })
        };
        timing::seconds(|| work().expect("the queries are in range"))
    }
}

/// Its broad phase also finds all pairs, which no query needs. `is_bare` leaves that out, and keeps only its tree up to date.
fn rapiers(hits: &mut usize, is_bare: bool) -> impl FnMut(usize) -> f64 {
    let (mut colliders, bodies, probe) = (rapier::ColliderSet::new(), rapier::RigidBodySet::new(), shapes(1).1);
    let (mut broad_phase, mut tree, mut workspace) =
        (rapier::BroadPhaseBvh::new(), Bvh::new(), BvhWorkspace::default());
    let ids: Vec<_> = (0..COLLIDERS).map(|own| colliders.insert(rapier::ColliderBuilder::new(shapes(own).1))).collect();
    move |step| {
        let (places, asked): (Vec<_>, _) = ((0..COLLIDERS).map(|own| placement(own, step)).collect(), questions(step));
        timing::seconds(|| {
            ids.iter().zip(&places).for_each(|(&id, own)| {
                colliders[id].set_position(rapier::Pose::from_parts(own.position, own.rotation))
            });
            if is_bare {
                (0..).zip(&ids).for_each(|(index, &id)| {
                    _ = tree.insert_or_update_partially(colliders[id].compute_aabb(), index, 0.0)
                });
                if step > 0 {
                    tree.optimize_incremental(&mut workspace);
                }
                tree.refit(&mut workspace);
            } else {
                broad_phase.update(&Default::default(), &colliders, &bodies, &ids, &[], &mut Vec::new());
            }
            let world = broad_phase.as_query_pipeline(
                &DefaultQueryDispatcher,
                &bodies,
                &colliders,
                rapier::QueryFilter::default(),
            );
            let world = if is_bare { rapier::QueryPipeline { bvh: &tree, ..world } } else { world };
            for &(from, way) in &asked {
                *hits += usize::from(
                    world.cast_ray_and_get_normal(&rapier::Ray::new(from, way * 40.0), 1.0, true).is_some(),
                );
            }
            for &(from, way) in &asked[..OTHERS] {
                let (pose, options) = (
                    rapier::Pose::from_translation(from),
                    ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) },
                );
                *hits += usize::from(world.cast_shape(&pose, way * 5.0, &*probe, options).is_some());
                *hits += usize::from(world.project_point(from, 2.0, true).is_some())
                    + world.intersect_shape(pose, &*probe).count();
            }
        })
    }
}

fn main() {
    let mut hits = [0; 3];
    let [a, b, c] = &mut hits;
    let [own, whole, bare] = timing::in_turns(STEPS, [&mut ours(a), &mut rapiers(b, false), &mut rapiers(c, true)]);
    println!("Diptych                   {own:7.3} ms  {} hits", hits[0]);
    for (name, time, hits) in [("rapier3d", whole, hits[1]), ("rapier3d's tree alone", bare, hits[2])] {
        println!("{name:25} {time:7.3} ms  {hits} hits  {:5.2} times as long (at least 1.15)", time / own);
    }
}
