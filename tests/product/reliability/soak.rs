//! A game that spawns, removes, reloads and resizes for a long time.

use std::collections::VecDeque;

use diptych::assets::generate::Shape;
use diptych::assets::{Color, MaterialSettings, Transform};
use diptych::glam::{UVec2, Vec3};
use diptych::hal::{Gpu, Target};
use diptych::renderer::{Decal, Output};
use diptych::sims::particles::Effect;
use diptych::sims::{Attach, DebrisSettings, WaterSettings};
use diptych::world::{Actor, ActorId, DestructionSettings, Lamp, LoadedScene, World};

use super::busy;
use crate::support::*;

/// The game does the same in each round of so many frames.
const ROUND: u32 = 200;
/// The scene is loaded anew after so many rounds.
const LEVEL: u32 = 50;

struct Churn {
    scene: LoadedScene,
    world: Option<World>,
    guests: VecDeque<(ActorId, String)>,
    frame: u32,
}

impl Churn {
    fn new(gpu: &mut Gpu) -> Self {
        let scene = busy().load().unwrap();
        Self { world: Some(World::new(gpu, &scene).unwrap()), scene, guests: VecDeque::new(), frame: 0 }
    }

    fn reload(&mut self, gpu: &mut Gpu) {
        self.world.take().unwrap().destroy(gpu);
        self.scene = busy().load().unwrap();
        self.world = Some(World::new(gpu, &self.scene).unwrap());
        self.guests.clear();
    }

    /// Each has a model, a name, a lamp and a decal that no other has had, and breaks.
    fn admit(&mut self) {
        let (world, name) = (self.world.as_mut().unwrap(), format!("guest{:06}", self.frame));
        let mut model = Shape::Box { size: Vec3::splat(0.3), bevel: 0.0 }.build().unwrap();
        model.restyle(None, &MaterialSettings { color: Some(Color::srgb(self.frame)), ..Default::default() }).unwrap();
        let mut guest = Actor::new(model).unwrap();
        (guest.name, guest.transform, guest.velocity) = (name.clone(), Transform::at(Vec3::Y * 0.3), Vec3::X);
        let id = world.actors.spawn(guest);
        world
            .destruction
            .add(&mut world.actors, id, DestructionSettings { pieces: Some(3), ..Default::default() }, None)
            .unwrap();
        let attach = Some(Attach { model: name.clone(), bone: "mesh".into(), ..Default::default() });
        world.lights.insert(name.clone(), Lamp { attach, intensity: 0.3, ..Lamp::default() });
        world.decals.insert(name.clone(), Decal::default());
        self.guests.back().into_iter().for_each(|own| world.destruction.shatter(own.0));
        self.guests.push_back((id, name));
    }

    fn round(&mut self, gpu: &mut Gpu) {
        for beat in 0..ROUND {
            if beat % 20 == 0 {
                self.admit();
            }
            let world = self.world.as_mut().unwrap();
            match (beat, self.guests.len()) {
                // Its lamp outlives it by a frame.
                (_, 4) if world.actors.remove(self.guests[0].0).is_ok() => {}
                (_, 4) => {
                    let name = self.guests.pop_front().unwrap().1;
                    world.lights.remove(&name).and(world.decals.remove(&name)).unwrap();
                }
                (30, _) => {
                    let water = WaterSettings { cells: 8, grid: 4, spray: 0, ..Default::default() };
                    world.effects.add_water(gpu, "more", water).unwrap();
                    world.effects.add_particles(gpu, "more", Effect::Sparks.into()).unwrap();
                    world.effects.add_debris(gpu, "more", DebrisSettings { count: 8, ..Default::default() }).unwrap();
                }
                (50, _) => world.effects.debris_mut("more").unwrap().hit(Default::default()).unwrap(),
                (70, _) => {
                    world.effects.remove_water(gpu, "more").unwrap();
                    world.effects.remove_particles(gpu, "more").unwrap();
                    world.effects.remove_debris(gpu, "more").unwrap();
                }
                _ => {}
            }
            // Dragged out to sizes that differ from round to round, and back.
            world.size = self.scene.size + UVec2::splat(if beat < 40 { beat + self.frame / ROUND % 17 } else { 0 });
            world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
            self.frame += 1;
        }
        gpu.finish().unwrap();
        if !gpu.is_dry() {
            let world = self.world.as_mut().unwrap();
            let mut fields =
                Vec::from_iter(world.effects.fields().iter().map(|own| world.effects.field(gpu, own).unwrap()));
            fields.push(world.linear_picture(gpu).unwrap());
            assert!(fields.iter().flat_map(|own| &own.values).all(|own| own.is_finite()), "at frame {}", self.frame);
        }
    }

    /// Returns the device's memory and objects, and the heap's growth so far, after each round. A driver allocates in its own ways
    /// and on other threads, so with one the process's resident memory stands for the heap.
    fn play(gpu: &mut Gpu, rounds: u32, level: u32) -> Vec<(u64, usize, i64)> {
        let (mut churn, mut heap) = (Self::new(gpu), 0);
        let play = |round: u32| {
            let played = allocation_counter::measure(|| {
                if round > 0 && round.is_multiple_of(level) {
                    churn.reload(gpu);
                }
                churn.round(gpu);
            });
            heap = if gpu.is_dry() { heap + played.bytes_current } else { resident_bytes() };
            println!("after round {round}, the heap has {heap} bytes");
            (gpu.usage().memory_bytes, gpu.usage().objects, heap)
        };
        (0..rounds).map(play).collect()
    }
}

/// 0 except on Linux.
fn resident_bytes() -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.split_whitespace().skip_while(|&own| own != "VmRSS:").nth(1);
    kilobytes.map_or(0, |own| 1024 * own.parse::<i64>().unwrap())
}

/// Holds the most of each mark in some later rounds to that in some earlier ones.
#[track_caller]
fn assert_flat(early: &[(u64, usize, i64)], late: &[(u64, usize, i64)], heap: i64) {
    let [early, late] =
        [early, late].map(|own| own.iter().fold((0, 0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2))));
    println!("the device's bytes, its objects and the heap's bytes go from {early:?} to {late:?}");
    assert!(late.0 <= early.0 && late.1 <= early.1 && late.2 - early.2 <= heap);
}

#[test]
fn twenty_thousand_frames_leave_the_heap_and_the_device_s_memory_flat() {
    on_one_thread(|| {
        let marks = Churn::play(&mut Gpu::dry_run(Target::portable()), 20_000 / ROUND, LEVEL);
        // Within a level, and from one to the next. Guests' shards differ in size, but a leak of 10 bytes a frame would fail.
        assert_flat(&marks[5..25], &marks[30..50], 48_000);
        assert_flat(&marks[..50], &marks[50..], 48_000);
    });
}

#[test]
fn nothing_turns_non_finite_or_stays_on_a_device() {
    for mut gpu in [DEVICES[0], DEVICES[2]].map(open) {
        let marks = Churn::play(&mut gpu, 2, 1);
        assert_flat(&marks[..1], &marks[1..], i64::MAX);
    }
}

#[test]
#[ignore = "it wants a real GPU, and the process to itself"]
fn twenty_thousand_frames_on_each_backend() {
    for device in [DEVICES[0], DEVICES[2]] {
        let marks = Churn::play(&mut open(device), 20_000 / ROUND, LEVEL);
        // wgpu's resident memory settles only in the course of the first level. In the second, a leak of 1 KB a frame would fail.
        assert_flat(&marks[55..75], &marks[80..], 5_000_000);
        assert_flat(&marks[..20], &marks[20..], i64::MAX);
    }
}

#[test]
fn ten_times_the_size_takes_at_most_ten_times_the_memory() {
    let memory = |change: &str| {
        let (gpu, scene) = (&mut Gpu::dry_run(Target::native()), busy().set(change).unwrap().load().unwrap());
        let mut world = World::new(gpu, &scene).unwrap();
        world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
        gpu.usage().memory_bytes as f64
    };
    let least = memory("render_scale=1");
    for (key, usual, large) in [
        ("size", "[1280, 768]", "[4048, 2428]"),
        ("water.pond.cells", "256", "809"),
        ("particles.smoke.count", "100000", "1000000"),
        ("debris.stones.count", "10000", "100000"),
        ("wind.cells", "[80, 32, 80]", "[200, 64, 160]"),
    ] {
        let [usual, large] = [usual, large].map(|own| memory(&format!("{key}={own}")));
        // Grids round up to whole rows.
        assert!(
            usual > least && large - least <= 10.5 * (usual - least),
            "`{key}` grows from {usual} to {large} bytes"
        );
    }
}
