use diptych_assets::{Channel, Interpolation, Node, Property};
use glam::{Quat, Vec3, Vec4};

use super::*;

fn channel(node: usize, property: Property, keys: [Vec4; 2]) -> Channel {
    Channel {
        target: ChannelTarget::Node(node, property),
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: keys.to_vec(),
    }
}

/// A chain of three bones. In a second, `right` slides each by 1 along x, and `up` by 1 along y.
fn chain(bone_length: f32) -> Model {
    let rest = Vec3::Z * bone_length;
    let node = |(index, name): (usize, &str)| Node {
        name: name.into(),
        parent: index.checked_sub(1),
        rest: Transform::at(rest),
        ..Node::default()
    };
    let slide = |name: &str, by: Vec3| Clip {
        name: name.into(),
        channels: (0..3).map(|i| channel(i, Property::Translation, [rest, rest + by].map(|v| v.extend(0.0)))).collect(),
        _more: (),
    };
    let nodes = ["hip", "chest", "head"].into_iter().enumerate().map(node).collect();
    Model { nodes, clips: vec![slide("right", Vec3::X), slide("up", Vec3::Y)], ..Model::default() }
}

fn playing(playbacks: &[Playback]) -> Animator {
    let mut animator = Animator::new(chain(0.0).into());
    playbacks.iter().for_each(|playback| animator.play(playback).unwrap());
    animator
}

#[track_caller]
fn assert_at(animator: &Animator, node: usize, expected: [f32; 3]) {
    let found = animator.pose().nodes[node].translation;
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}

#[test]
fn clips_loop_hold_and_run_backward() {
    let cases = [(true, 1.0, 0.25), (false, 1.0, 1.0), (true, 2.0, 0.5), (true, -1.0, 0.75), (false, -0.5, 0.375)];
    for (looping, speed, x) in cases {
        let mut animator = playing(&[Playback { looping, speed, ..Playback::of("right") }]);
        animator.advance(1.25);
        assert_at(&animator, 0, [x, 0.0, 0.0]);
    }
}

#[test]
fn a_change_of_speed_keeps_the_pose() {
    let mut animator = playing(&[Playback::of("right")]);
    animator.advance(0.2);
    animator.set_speed(0, 3.0).unwrap();
    assert_at(&animator, 0, [0.2, 0.0, 0.0]);
    animator.advance(0.1);
    assert_at(&animator, 0, [0.5, 0.0, 0.0]);
}

#[test]
fn a_delayed_cross_fade_is_even_halfway_and_then_forgets_the_old_clip() {
    let mut animator = playing(&[Playback { delay: 0.2, fade: 0.4, ..Playback::of("up") }, Playback::of("right")]);
    animator.advance(0.1);
    assert_at(&animator, 0, [0.1, 0.0, 0.0]);
    animator.advance(0.3);
    assert_at(&animator, 0, [0.2, 0.1, 0.0]);
    animator.advance(0.3);
    assert_at(&animator, 0, [0.0, 0.5, 0.0]);
    assert_eq!((animator.tracks.len(), animator.playing(0).unwrap().0.name.as_str()), (1, "up"));
}

#[test]
fn a_mask_covers_a_bone_and_those_below_until_its_layer_is_silenced() {
    let upper = Playback { layer: 1, bones: vec!["chest".into()], weight: 0.5, ..Playback::of("up") };
    let mut animator = playing(&[upper, Playback::of("right")]);
    animator.advance(0.5);
    assert_at(&animator, 0, [0.5, 0.0, 0.0]);
    assert_at(&animator, 1, [0.25, 0.25, 0.0]);
    assert_at(&animator, 2, [0.25, 0.25, 0.0]);
    animator.play(&Playback { layer: 1, ..Playback::default() }).unwrap();
    assert_at(&animator, 2, [0.5, 0.0, 0.0]);
}

#[test]
fn root_motion_carries_on_through_loops_and_leaves_the_pose_in_place() {
    for speed in [1.0, -1.0] {
        let mut animator = playing(&[Playback { speed, ..Playback::of("right") }]);
        animator.enable_root_motion(None).unwrap();
        let travelled: Vec3 = (0..9).map(|_| animator.advance(0.3).translation).sum();
        assert!(travelled.abs_diff_eq(Vec3::X * 2.7 * speed, 1e-4), "{travelled}");
        assert_at(&animator, 0, [0.0; 3]);
    }
}

#[test]
fn four_loops_of_a_quarter_turn_come_back_to_the_start() {
    let mut model = chain(0.0);
    let turn = [Quat::IDENTITY, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)].map(Vec4::from);
    model.clips[0].channels.push(channel(0, Property::Rotation, turn));
    let mut animator = Animator::new(model.into());
    animator.play(&Playback::of("right")).unwrap();
    animator.enable_root_motion(Some("hip")).unwrap();
    let mut walk =
        |from, steps| (0..steps).fold(from, |place: glam::Affine3A, _| place * animator.advance(0.4).matrix());
    let halfway = walk(glam::Affine3A::IDENTITY, 5);
    assert!(halfway.translation.abs_diff_eq([1.0, 0.0, -1.0].into(), 1e-4), "{halfway}");
    assert!(walk(halfway, 5).abs_diff_eq(glam::Affine3A::IDENTITY, 1e-4));
}

#[test]
fn borrowed_clips_fit_a_larger_skeleton_and_do_not_hide_its_own() {
    let mut animator = Animator::new(chain(2.0).into());
    animator.borrow_clips(&chain(1.0), "small").unwrap();
    animator.play(&Playback::of("small.right")).unwrap();
    animator.advance(0.5);
    assert_at(&animator, 1, [1.0, 0.0, 2.0]);

    let mut stranger = chain(1.0);
    stranger.nodes.iter_mut().for_each(|node| node.name.push('2'));
    assert!(animator.borrow_clips(&stranger, "stranger").unwrap_err().problem.contains("matched by name"));
}

#[test]
fn a_misspelt_clip_is_answered_with_the_closest() {
    let error = playing(&[]).play(&Playback::of("rihgt")).unwrap_err();
    assert!(error.to_string().contains("Did you mean `right`?"), "{error}");
}
