use glam::{Affine3A, Vec2, Vec3};

use super::*;
use crate::generate::Shape;

fn cut(shape: &Shape, pieces: u32) -> Fracture {
    let inner = MaterialSettings { pattern: Some(Pattern::Plain), ..MaterialSettings::default() };
    Fracture::cut(&shape.build().unwrap(), Affine3A::IDENTITY, &FractureSettings { pieces, seed: 1, inner, _more: () })
        .unwrap()
}

#[test]
fn shards_are_closed_and_add_up_to_the_solid_even_if_it_is_hollow() {
    let pipe = [[0.8, 0.0], [1.0, 0.0], [1.0, 2.0], [0.8, 2.0], [0.8, 0.0]].map(Vec2::from).into();
    let shapes = [
        Shape::Box { size: Vec3::new(3.0, 2.0, 0.4), bevel: 0.0 },
        Shape::Sphere { radius: 0.3 },
        Shape::Lathe { profile: pipe, flutes: 0 },
    ];
    for shape in shapes {
        let whole = Fracture::of_nodes(&shape.build().unwrap(), Affine3A::IDENTITY).unwrap().shards[0].volume();
        let fracture = cut(&shape, 30);
        assert_eq!(fracture.shards.len(), 30);
        for shard in &fracture.shards {
            let (open, area) = shard
                .polygons
                .iter()
                .fold((Vec3::ZERO, 0.0), |(open, area), own| (open + own.facing(), area + own.area()));
            assert!(open.length() < 2e-3 * area && shard.volume() > 0.0, "{shape:?} is open by {open} of {area}");
        }
        let sum: f32 = fracture.shards.iter().map(Shard::volume).sum();
        assert!((sum / whole - 1.0).abs() < 2e-3, "{sum} against {whole}");
        fracture.skinned().validate().and(fracture.pivoted().validate()).unwrap();
    }
}

#[test]
fn a_ball_has_a_ball_s_normals_until_it_is_broken_and_its_cuts_are_softened() {
    let model = cut(&Shape::Sphere { radius: 1.0 }, 8).skinned();
    let [outer, inner] = &model.meshes[0].primitives[..] else { panic!("it should have two materials") };
    let on_rim = inner.vertices.iter().filter(|own| own.uvs[1].x < 0.01);
    assert!(on_rim.clone().count() > 100);
    assert!(outer.vertices.iter().chain(on_rim).all(|own| own.normal.dot(own.position) > 0.98));
    for ((own, turn), shade) in inner.vertices.iter().zip(&inner.targets[0].normals).zip(&inner.targets[0].colors) {
        assert!((shade.x + 0.2 * own.uvs[1].x).abs() < 1e-4 && turn.length() > 0.01);
    }
}

#[test]
fn mending_smooths_the_cracks_of_a_fracture_from_elsewhere_and_its_morph_gives_them_back() {
    let mut model = cut(&Shape::Sphere { radius: 1.0 }, 8).skinned();
    model.meshes[0].target_names.clear();
    for primitive in &mut model.meshes[0].primitives {
        primitive.targets.clear();
        primitive.generate_flat_normals();
    }
    let faceted = model.clone();
    model.mend();
    model.validate().unwrap();
    let roundness = |model: &Model| {
        let [outer, inner] = [0, 1].map(|at| &model.meshes[0].primitives[at].vertices);
        let is_shared = |own: &&crate::Vertex| outer.iter().any(|other| other.position.distance(own.position) < 1e-5);
        let rim: Vec<_> = inner.iter().step_by(7).filter(is_shared).collect();
        rim.iter().map(|own| own.normal.dot(own.position)).sum::<f32>() / rim.len() as f32
    };
    assert!(roundness(&faceted) < 0.3 && roundness(&model) > 0.8, "{} to {}", roundness(&faceted), roundness(&model));
    let (mended, own) = (&model.meshes[0].primitives[1], &faceted.meshes[0].primitives[1]);
    let back = mended.vertices.iter().zip(&mended.targets[0].normals).map(|(own, turn)| own.normal + turn.truncate());
    assert!(back.zip(&own.vertices).all(|(back, own)| back.distance(own.normal) < 1e-5));
}
