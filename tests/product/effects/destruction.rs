use diptych::assets::generate::Shape;
use diptych::assets::{Field, Fracture, FractureSettings, Model, Node, Transform};
use diptych::glam::{Affine3A, Vec3};
use diptych::hal::Gpu;
use diptych::sims::Hit;
use diptych::world::{Actor, Breakage, DestructionSettings, World};

use super::{GROUND, mean, vectors, world};
use crate::support::{DEVICES, on_each_device, open, pixel, pixels};

/// White before black, filling the middle of the picture.
const WALL: [&str; 3] = [
    "models.wall={ shape.box.size = [1.6, 1.6, 0.2], position = [0, 0.8, 0], material = { unlit = true, color = [1, 1, 1] } }",
    "models.ground.material={ unlit = true, color = [0, 0, 0] }",
    "camera={ position = [0, 0.8, 4], look_at = [0, 0.8, 0], fov = 28.0725 }",
];

fn walled(gpu: &mut Gpu, changes: &[&str]) -> World {
    world(gpu, &[&GROUND, &WALL, changes])
}

fn light_at(gpu: &mut Gpu, world: &mut World, frame: u32) -> Field {
    world.seek(gpu, frame).unwrap();
    world.linear_picture(gpu).unwrap()
}

fn is_solid(gpu: &mut Gpu, world: &mut World, point: Vec3) -> bool {
    world.effects.geometry.as_mut().unwrap().sample(gpu, &[point]).unwrap()[0].is_occluded
}

#[test]
fn an_object_is_swapped_for_debris_once_hits_have_taken_its_health_and_what_is_linked_goes_with_it() {
    let tables = [
        "models.cap={ shape.box = {}, position = [0, 3, 0] }",
        "destruction.wall={ kind = 'debris', health = 2, linked = ['cap'] }",
        "hits={ miss = { time = 0.05, position = [3, 1, 0] }, first = { time = 0.1, position = [1, 1, 0] }, second = { time = 0.2, position = [0, 1, 0], velocity = [0, 0, -3] } }",
    ];
    on_each_device(|gpu| {
        let mut world = walled(gpu, &tables);
        let [wall, cap] = ["wall", "cap"].map(|name| world.actors.find(name).unwrap());
        world.seek(gpu, 11).unwrap();
        assert!(world.destruction.health(wall) == Some(1.0) && is_solid(gpu, &mut world, Vec3::Y));
        assert_eq!(vectors(gpu, &world, "debris.wall.position"), []);
        world.seek(gpu, 12).unwrap();
        assert!(world.destruction.just_broken() == [wall] && world.actors.get(cap).unwrap().is_hidden);
        world.seek(gpu, 120).unwrap();
        let places = vectors(gpu, &world, "debris.wall.position");
        assert!(places.len() == 200 && mean(&places).z < -0.5 && places.iter().all(|own| (0.0..0.3).contains(&own.y)));
        assert!(!is_solid(gpu, &mut world, Vec3::Y));
    });
}

#[test]
fn what_moves_into_an_object_fast_enough_swaps_it_for_shards_that_land_and_vanish() {
    on_each_device(|gpu| {
        for (speed, count) in [(1, 0), (5, 12)] {
            let ball = format!(
                "models.ball={{ shape.sphere.radius = 0.2, position = [0, 1, 1], velocity = [0, 0, -{speed}] }}"
            );
            let mut world = walled(gpu, &[&ball, "destruction.wall={ pieces = 12, life = 3 }"]);
            let (light, wall) = (light_at(gpu, &mut world, 170), world.actors.find("wall").unwrap());
            let places: Vec<_> = world.destruction.pieces(wall).iter().map(|own| own.position).collect();
            assert!(places.len() == count && places.iter().all(|own| (0.0..0.7).contains(&own.y)), "{places:?}");
            assert_eq!(pixel(&light, 16, 6).x > 0.9, count == 0);
            assert!(pixels(&light).any(|own| own.x > 0.9));
            let is_left = pixels(&light_at(gpu, &mut world, 230)).any(|own| own.x > 0.9);
            assert_eq!((is_left, world.destruction.pieces(wall).len()), (count == 0, 0));
        }
    });
}

#[test]
fn a_baked_fracture_starts_out_looking_whole_and_needs_no_rigid_body() {
    let ball = [
        "models.wall={ shape.sphere.radius = 0.7, position = [0, 0.9, 0] }",
        "environment.intensity=1",
        "destruction.wall={ kind = 'baked', time = 0.1 }",
    ];
    on_each_device(|gpu| {
        let mut world = walled(gpu, &ball);
        let [whole, begun, fallen] = [5, 6, 100].map(|frame| light_at(gpu, &mut world, frame));
        let changed = |other: &Field| {
            pixels(&whole).zip(pixels(other)).filter(|(a, b)| a.distance(*b) > 0.02 * a.length()).count()
        };
        let wall = world.actors.find("wall").unwrap();
        assert!(changed(&begun) < 8 && changed(&fallen) > 300, "{} and {}", changed(&begun), changed(&fallen));
        assert!(world.actors.get(wall).unwrap().is_hidden && world.destruction.pieces(wall).is_empty());
    });
}

#[test]
fn painted_damage_adds_up_and_opens_a_hole_only_where_it_reaches_one() {
    on_each_device(|gpu| {
        let mut world = walled(gpu, &["destruction.wall={ kind = 'damage', pieces = 120, life = 0.3 }"]);
        let mut after_a_hit = |frame| {
            world
                .destruction
                .hit(Hit { position: Vec3::new(0.4, 1.2, 0.0), radius: 0.6, damage: 0.6, ..Hit::default() })
                .unwrap();
            let light = light_at(gpu, &mut world, frame);
            let most =
                world.effects.field(gpu, "destruction.wall.damage").unwrap().values.into_iter().fold(0.0, f32::max);
            (
                (most * 100.0).round(),
                pixel(&light, 23, 9).x > 0.5,
                (4..12).all(|x| (16..28).all(|y| pixel(&light, x, y).x > 0.9)),
            )
        };
        assert_eq!([50, 100].map(&mut after_a_hit), [(60.0, true, true), (120.0, false, true)]);
    });
}

#[test]
fn a_prop_sleeps_until_it_is_touched_and_then_vanishes_by_time_distance_or_damage() {
    let ball = "models.ball={ shape.sphere.radius = 0.2, position = [0, 2, 1.5], velocity = [0, 0, -2] }";
    let gpu = &mut open(DEVICES[0]);
    for (key, is_gone) in [("speed=1", false), ("life=1", true), ("distance=3", true), ("health=1", true)] {
        let tables =
            ["models.wall.position=[0, 2, 0]", "hits.late={ time = 2, radius = 9 }", "destruction.wall.kind=prop"];
        let mut world = walled(gpu, &[&tables[..], &[ball, &format!("destruction.wall.{key}")]].concat());
        let wall = world.actors.find("wall").unwrap();
        let [before, pushed, after] =
            [30, 50, 180].map(|frame| (world.seek(gpu, frame).unwrap(), world.actors.get(wall).unwrap().clone()).1);
        assert!(
            before.transform.translation == Vec3::Y * 2.0 && pushed.transform.translation.z < -0.1 && !pushed.is_hidden,
            "{key}"
        );
        assert!(
            after.is_hidden == is_gone && (is_gone || (0.09..0.81).contains(&after.transform.translation.y)),
            "{key}"
        );
    }
}

#[test]
fn a_game_breaks_its_own_models_in_its_own_pieces_or_by_their_own_clip() {
    let gpu = &mut open(DEVICES[2]);
    let cube = Shape::Box { size: Vec3::ONE, bevel: 0.0 }.build().unwrap();
    let half = |x| Node {
        mesh: Some(0),
        rest: Transform { scale: Vec3::new(0.5, 1.0, 1.0), ..Transform::at(Vec3::X * x) },
        ..Node::default()
    };
    let halves = Model { nodes: vec![half(-0.25), half(0.25)], ..cube.clone() };
    let mut world = walled(gpu, &["models.wall.position=[0, 0, -99]"]);
    let id = world.actors.spawn(Actor::new(cube.clone()).unwrap());
    world.actors.get_mut(id).unwrap().transform.translation.y = 2.0;
    world.destruction.add(&mut world.actors, id, DestructionSettings::default(), Some(&halves)).unwrap();
    world.destruction.shatter(id);
    world.seek(gpu, 150).unwrap();
    let pieces = world.destruction.pieces(id);
    assert!(
        pieces.len() == 2 && pieces.iter().all(|own| own.position.y < 0.52) && pieces[1].position.x > 0.5,
        "{pieces:?}"
    );

    let mut baked = Fracture::cut(&cube, Affine3A::IDENTITY, &FractureSettings::default()).unwrap().skinned();
    baked.materials.iter_mut().for_each(|own| own.unlit = true);
    let rise = |node| diptych::assets::Channel {
        target: diptych::assets::ChannelTarget::Node(node, diptych::assets::Property::Translation),
        interpolation: diptych::assets::Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: [0.0, 20.0].map(|y| (baked.nodes[node].rest.translation + Vec3::Y * y).extend(0.0)).into(),
    };
    let clip =
        diptych::assets::Clip { name: "rise".into(), channels: (0..24).map(rise).collect(), ..Default::default() };
    let id = world.actors.spawn(Actor::new(Model { clips: vec![clip], ..baked }).unwrap());
    world.actors.get_mut(id).unwrap().transform.translation.y = 0.8;
    let settings = DestructionSettings { clip: Some("rise".into()), touch: 0.0, ..Breakage::Baked.into() };
    world.destruction.add(&mut world.actors, id, settings, None).unwrap();
    assert!(pixel(&light_at(gpu, &mut world, 160), 16, 16).x > 0.5);
    world.destruction.shatter(id);
    assert!(
        pixel(&light_at(gpu, &mut world, 161), 16, 16).x > 0.5
            && pixel(&light_at(gpu, &mut world, 180), 16, 12).x == 0.0
    );
}

#[test]
fn a_state_saved_in_mid_air_goes_on_on_another_device() {
    let tables = [
        "destruction.wall={ time = 0.1, debris = 'chips' }",
        "debris.chips.count=50",
        "hits.late={ time = 0.4, radius = 9, velocity = [9, 0, 0] }",
    ];
    let [mut gl, _, mut wgpu] = DEVICES.map(open);
    let (mut first, mut second) = (walled(&mut gl, &tables), walled(&mut wgpu, &tables));
    first.seek(&mut gl, 15).unwrap();
    let saved = first.save(&mut gl).unwrap();
    first.restore(&mut gl, &saved).and(second.restore(&mut wgpu, &saved)).unwrap();
    first.seek(&mut gl, 30).and(second.seek(&mut wgpu, 30)).unwrap();
    let wall = first.actors.find("wall").unwrap();
    let velocities: Vec<_> = second.destruction.pieces(wall).iter().map(|own| own.velocity).collect();
    assert!(first.destruction.pieces(wall) == second.destruction.pieces(wall) && mean(&velocities).x > 5.0);
    let [wanted, found] =
        [vectors(&mut gl, &first, "debris.chips.position"), vectors(&mut wgpu, &second, "debris.chips.position")];
    assert!(found.len() == 50 && mean(&wanted).distance(mean(&found)) < 0.01);
    assert_eq!(first.effects.fields(), crate::support::scene(&[&GROUND[..], &WALL, &tables].concat()).effects.fields());
}

#[test]
fn a_map_of_damage_collapses_and_what_stood_on_it_falls() {
    let tables = [
        "destruction={ wall = { kind = 'damage', pieces = 30 }, vase.kind = 'prop' }",
        "models.vase={ shape.box.size = [0.2, 0.2, 0.2], position = [0, 1.7, 0] }",
        "hits={ a = { time = 0.1, position = [0.8, 0, 0], radius = 1.2, damage = 9 }, b = { time = 0.2, position = [-0.5, 0.3, 0], radius = 1.4, damage = 1e9 } }",
        "hits.c={ time = 0.3, position = [0, 0.8, 0], radius = 1.4, damage = 9 }",
    ];
    let gpu = &mut open(DEVICES[0]);
    let mut world = walled(gpu, &tables);
    let [wall, vase] = ["wall", "vase"].map(|name| world.actors.find(name).unwrap());
    let healths =
        [5, 10, 100].map(|frame| (world.seek(gpu, frame).unwrap(), world.destruction.health(wall).unwrap()).1);
    assert!(healths[0] == 1.0 && (0.2..0.9).contains(&healths[1]) && healths[2] == 0.0, "{healths:?}");
    assert!(!is_solid(gpu, &mut world, Vec3::Y) && world.actors.get(vase).unwrap().transform.translation.y < 0.2);
}

#[test]
fn many_break_at_once_with_their_own_velocity_and_a_blast_throws_their_debris() {
    let tables = [
        "models.jar={ shape.sphere.radius = 0.1, position = [-6, 0.5, -3], velocity = [0, 0, 4], copies = { count = 40, step = [0.3, 0, 0] } }",
        "destruction.jar={ kind = 'debris', time = 0.1, speed = 0, touch = 0 }",
        "hits.blast={ time = 2.5, position = [0, -9, 0], radius = 20, outward = 6 }",
    ];
    let gpu = &mut open(DEVICES[0]);
    let mut world = world(gpu, &[&GROUND, &tables]);
    let [flying, resting, thrown] =
        [12, 149, 155].map(|frame| (world.seek(gpu, frame).unwrap(), vectors(gpu, &world, "debris.jar.velocity")).1);
    assert!(flying.len() == 200 && (mean(&flying).z - 4.0).abs() < 0.3, "{} at {}", flying.len(), mean(&flying));
    assert!(mean(&resting).length() < 0.05 && mean(&thrown).y > 3.0);
}

#[test]
fn what_flies_through_a_ring_leaves_it_whole_and_stones_lie_on_a_prop() {
    let tables = [
        "models.ring={ shape.lathe.profile = [[1, 0], [1.2, 0], [1.2, 0.2], [1, 0.2], [1, 0]], position = [4, 2, 0] }",
        "models.ball={ shape.sphere.radius = 0.15, position = [4, 4, 0], velocity = [0, -5, 0] }",
        "models.crate={ shape.box.size = [1.5, 1, 1.5], position = [0, 0.5, 0] }",
        "destruction={ ring = {}, crate.kind = 'prop' }",
        "debris.stones={ count = 20, position = [0, 1.2, 0], size = [0.8, 0, 0.8], emitter.spread = 0 }",
    ];
    let gpu = &mut open(DEVICES[0]);
    let mut world = world(gpu, &[&GROUND, &tables]);
    world.seek(gpu, 90).unwrap();
    assert_eq!(world.destruction.health(world.actors.find("ring").unwrap()), Some(1.0));
    assert_eq!(
        vectors(gpu, &world, "debris.stones.position").iter().filter(|own| (1.0..1.15).contains(&own.y)).count(),
        20
    );
}
