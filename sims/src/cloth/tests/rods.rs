//! Strands against the elastica, the catenary and beam theory.

use super::*;

fn stiff(bend: [f32; 2], twist: f32, tip_weight: f32) -> Part {
    let [taper, damping, twist, tip_weight] = [1.0, 6.0, twist, tip_weight].map(Some);
    Part { bend: Some(bend), twist, taper, damping, tip_weight, ..Part::default() }
}

fn at_rest(points: Vec<Vec3>, part: Part, substeps: u32) -> Vec<Vec3> {
    let settings = ClothSettings { substeps: Some(substeps), ..ClothSettings::default() };
    Trial::new(post(&[("rod", &[points])]), attire(&[("rod", part)]), settings).run(300)
}

fn assert_within_2_percent(found: f32, wanted: f32, what: &str) {
    println!("{what}: {found} for {wanted}, {:+.2}%", 100.0 * (found / wanted - 1.0));
    assert!((found / wanted - 1.0).abs() < 0.02, "{what}");
}

#[test]
fn a_cantilever_bends_as_the_elastica_at_any_substep() {
    for (load, drop, pull_in) in
        [(1.0, 0.30172, 0.05643), (2.0, 0.49346, 0.16064), (5.0, 0.71379, 0.38763), (10.0, 0.81061, 0.555)]
    {
        // The rod's own weight is 1/200 of the load, and its EI is `bend`³ times the weight of a metre.
        let bend = f32::cbrt(200.0 / load);
        let [coarse, fine] =
            [4, 8].map(|own| at_rest(line(Vec3::ZERO, Vec3::X, 20), stiff([bend; 2], bend, 200.0), own)[20]);
        assert_within_2_percent(-coarse.y, drop, "drop");
        assert_within_2_percent(1.0 - coarse.x, pull_in, "pull-in");
        assert_within_2_percent(fine.y, coarse.y, "halved drop");
        assert_within_2_percent(1.0 - fine.x, 1.0 - coarse.x, "halved pull-in");
    }
}

#[test]
fn a_chain_hangs_as_the_catenary_at_any_substep() {
    for (length, sag) in [(1.05, 0.1393), (1.1, 0.2003), (1.2, 0.29234), (1.5, 0.50263), (2.0, 0.79639)] {
        let corner = Vec3::new(0.5, -f32::sqrt(length * length - 1.0) / 2.0, 0.0);
        let points = [&line(Vec3::ZERO, corner, 12)[..], &line(corner, Vec3::X, 12)[1..]].concat();
        let part = Part { tips_held: Some(1.0), ..stiff([0.0; 2], 0.0, 0.0) };
        let [coarse, fine] = [4, 8].map(|own| -at_rest(points.clone(), part.clone(), own)[12].y);
        assert_within_2_percent(coarse, sag, "sag");
        assert_within_2_percent(fine, coarse, "halved sag");
    }
}

#[test]
fn each_bend_and_the_twist_have_their_own_stiffness() {
    // Bare bones along z have their faces up.
    let drop = |points: &[Vec3], bend, twist| -at_rest(points.to_vec(), stiff(bend, twist, 200.0), 4).last().unwrap().y;
    let straight = line(Vec3::ZERO, Vec3::Z, 20);
    assert_within_2_percent(drop(&straight, [10.0, 20.0], 5.0), 200.0 / 3e3, "across its face");
    assert_within_2_percent(drop(&straight, [20.0, 10.0], 5.0), 200.0 / 24e3, "with the two swapped");
    // A crank's load twists its first arm by PL·L/GJ, of which the half bone at the corner is lost.
    let crank =
        [&line(Vec3::ZERO, Vec3::Z * 0.5, 25)[..], &line(Vec3::Z * 0.5, Vec3::new(0.5, 0.0, 0.5), 25)[1..]].concat();
    assert_within_2_percent(
        drop(&crank, [20.0; 2], 8.0) - drop(&crank, [20.0; 2], 20.0),
        24.5 * (1.0 / 512.0 - 1.0 / 8e3),
        "twist",
    );
}

#[test]
fn a_branch_follows_its_trunk() {
    let mut model = post(&[("hair", &[line(Vec3::Y, Vec3::ONE.with_z(0.0), 6)])]);
    let fork = model.nodes.len() - 3;
    hang(&mut model, fork, "twig", &[line(Vec3::Z * 0.05, Vec3::Z * 0.35, 3)]);
    let all = Trial::new(model, attire(&[("hair", Part::default())]), ClothSettings::default()).run(200);
    assert!(
        all.len() == 11
            && all[4].y < 0.6
            && (all[7].distance(all[4]) - 0.05).abs() < 2e-3
            && all[10].y < all[7].y - 0.1,
        "{all:?}"
    );
}

#[test]
fn stiffness_at_the_waist_holds_a_flare_and_so_do_ribs() {
    let strand = |turn: u32| {
        [0.15, 0.45].map(|own| glam::Quat::from_rotation_y(turn as f32 * std::f32::consts::TAU / 12.0) * Vec3::X * own)
    };
    let cone: Vec<_> = (0..12).map(strand).map(|[top, hem]| line(top + Vec3::Y, hem + Vec3::Y * 0.6, 6)).collect();
    let knee = |part: Part| {
        Trial::new(post(&[("skirt", &cone)]), attire(&[("skirt", part)]), ClothSettings::default()).run(200)[3]
            .with_y(0.0)
            .length()
    };
    let [flared, limp] = [None, Some([0.02; 2])].map(|bend| knee(Part { bend, ..Part::default() }));
    assert!(flared > 0.17 && limp < 0.15, "{flared} and {limp}");
    assert!(knee(Part { bend: Some([0.02; 2]), spread: Some(3.0), ..Part::default() }) > 0.25);
}

#[test]
fn very_uneven_stiffness_comes_to_rest() {
    let slanted = |own: &Vec<Vec3>| own.iter().map(|&own| glam::Quat::from_rotation_x(0.7) * own).collect();
    let model = post(&[("cape", &awning(1.0).iter().map(slanted).collect::<Vec<_>>())]);
    for (bend, twist, linked) in [
        ([0.075, 1.0], 0.1, true),
        ([0.5, 0.05], 0.1, true),
        ([0.02, 0.4], 0.1, false),
        ([0.075; 2], 100.0, true),
        ([0.0, 100.0], 0.0, false),
    ] {
        let part = Part { bend: Some(bend), twist: Some(twist), linked: Some(linked), ..Part::default() };
        let mut trial = Trial::new(model.clone(), attire(&[("cape", part)]), ClothSettings::default());
        let moved = farthest(&trial.run(600), &trial.run(1));
        assert!(moved < 2e-4, "{moved} with {bend:?} and {twist}");
    }
}
