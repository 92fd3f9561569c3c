//! A grid of streets. Each house has a mesh and a material of its own, and all that is fixed to it is an instance of a prop.

mod fittings;
mod furniture;
mod house;
mod pieces;

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, IVec2, Quat, Vec3, vec3};
use pieces::Palette;
use rayon::prelude::*;

use super::stage::spread;
use crate::generate::hash;
use crate::{Material, Mesh, Model, Node, Transform};

/// In metres: from street to street, and from the middle of a block to its facades and to its kerbs.
const PITCH: f32 = 72.0;
const FACADE: f32 = 27.0;
const KERB: f32 = 31.0;
const PAVEMENT: f32 = 0.12;
/// Fallen leaves bring each block up to so many.
const INSTANCES_A_BLOCK: usize = 3087;

/// What is instanced. A number picks a colour or a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Prop {
    Window(usize),
    Shutters(usize),
    Balcony,
    Flowers(usize),
    Dormer,
    Chimney,
    Shop(usize),
    Door,
    Awning(usize),
    Pavement,
    Kerb,
    Tree(usize),
    Lamp,
    Bench,
    Bunting,
    Leaf(usize),
}

/// What one block is made of, and the dice for it.
struct Block {
    at: IVec2,
    throws: u32,
    houses: Vec<(Mesh, Material, Affine3A)>,
    props: Vec<(Prop, Affine3A)>,
}

impl Block {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.throws += 1;
        low + (high - low) * hash(self.at, self.throws)
    }

    fn one_of(&mut self, count: usize) -> usize {
        self.between(0.0, count as f32) as usize
    }

    fn put(&mut self, prop: Prop, within: Affine3A, at: Vec3) {
        self.props.push((prop, within * Affine3A::from_translation(at)));
    }

    fn strew(&mut self, prop: Prop, within: Affine3A, at: Vec3, [least, most]: [f32; 2]) {
        let (scale, turn) = (Vec3::splat(self.between(least, most)), Quat::from_rotation_y(self.between(0.0, TAU)));
        self.props.push((prop, within * Affine3A::from_scale_rotation_translation(scale, turn, at)));
    }

    fn new(at: IVec2, palette: &Palette) -> Self {
        let mut block = Self { at, throws: 0, houses: Vec::new(), props: Vec::new() };
        let middle = Affine3A::from_translation(vec3(at.x as f32 + 0.5, 0.0, at.y as f32 + 0.5) * PITCH);
        let sides = [0.0, 1.0, 2.0, 3.0].map(|own| middle * Affine3A::from_rotation_y(own * FRAC_PI_2));
        block.put(Prop::Pavement, middle, Vec3::ZERO);
        let mut trees = Vec::new();
        for (index, side) in sides.into_iter().enumerate() {
            house::row(&mut block, side, palette);
            spread(0.5 - KERB, KERB - 0.5, 62).for_each(|x| block.put(Prop::Kerb, side, vec3(x, 0.0, KERB)));
            for x in [-21.0, -7.0, 7.0, 21.0] {
                let (kind, at) = (block.one_of(3), vec3(x, PAVEMENT, KERB - 0.9));
                block.strew(Prop::Tree(kind), side, at, [0.8, 1.1]);
                trees.push((kind, side, at));
            }
            for x in [-28.5, -14.0, 0.0, 14.0] {
                block.put(Prop::Lamp, side, vec3(x, PAVEMENT, KERB - 0.5));
            }
            for x in [-17.5, 3.5, 10.5] {
                block.put(Prop::Bench, side, vec3(x, PAVEMENT, KERB - 1.0));
            }
            for x in [-14.0, 14.0].into_iter().filter(|_| index < 2) {
                block.put(Prop::Bunting, side, vec3(x, 9.5, PITCH / 2.0));
            }
        }
        while block.props.len() + block.houses.len() < INSTANCES_A_BLOCK {
            let (kind, side, foot) = trees[block.one_of(trees.len())];
            let way = Quat::from_rotation_y(block.between(0.0, TAU)) * Vec3::X * block.between(0.3, 2.0).powi(2);
            let at = foot + way * vec3(1.5, 0.0, 0.7);
            block.strew(Prop::Leaf(kind), side, at.with_y(if at.z < KERB { PAVEMENT } else { 0.0 }), [0.75, 1.35]);
        }
        block
    }
}

pub fn city(blocks: u32) -> Model {
    let (palette, side) = (Palette::new(), blocks as i32);
    let build = |index: i32| Block::new(IVec2::new(index % side, index / side) - side / 2, &palette);
    let built: Vec<_> = (0..side * side).into_par_iter().map(build).collect();
    let (mut model, mut props) =
        (Model { materials: palette.shared(), ..Model::default() }, BTreeMap::<_, Vec<_>>::new());
    let add = |model: &mut Model, mesh: Mesh, node: Node| {
        model.nodes.push(Node { mesh: Some(model.meshes.len()), ..node });
        model.meshes.push(mesh);
    };
    for block in built {
        block.props.into_iter().for_each(|(prop, place)| props.entry(prop).or_default().push(place));
        for (mut mesh, material, place) in block.houses {
            let (name, (scale, rotation, translation)) =
                (format!("house {}", model.nodes.len()), place.to_scale_rotation_translation());
            mesh.primitives[0].material = model.materials.len();
            model.materials.push(Material { name: name.clone(), ..material });
            let rest = Transform { translation, rotation, scale };
            add(&mut model, mesh, Node { name, rest, tags: vec!["houses".into()], ..Node::default() });
        }
    }
    for (prop, instances) in props {
        let name = format!("{prop:?}").to_lowercase().replace(['(', ')'], "");
        let shadowless = matches!(prop, Prop::Leaf(_) | Prop::Kerb | Prop::Pavement);
        let porous = prop != Prop::Pavement;
        add(
            &mut model,
            mesh_of(prop),
            Node { name, instances, shadowless, porous, intangible: true, ..Node::default() },
        );
    }
    let road = Node { name: "road".into(), shadowless: true, ..Node::default() };
    add(&mut model, furniture::road(blocks as f32 * PITCH), road);
    model.fill_tangents();
    model
}

fn mesh_of(prop: Prop) -> Mesh {
    match prop {
        Prop::Window(style) => fittings::window(style),
        Prop::Shutters(color) => fittings::shutters(color),
        Prop::Balcony => fittings::balcony(),
        Prop::Flowers(color) => fittings::flowers(color),
        Prop::Dormer => fittings::dormer(),
        Prop::Chimney => fittings::chimney(),
        Prop::Shop(color) => fittings::shop(color),
        Prop::Door => fittings::door(),
        Prop::Awning(color) => fittings::awning(color),
        Prop::Pavement => furniture::pavement(),
        Prop::Kerb => furniture::kerb(),
        Prop::Tree(color) => furniture::tree(color),
        Prop::Lamp => furniture::lamp(),
        Prop::Bench => furniture::bench(),
        Prop::Bunting => furniture::bunting(),
        Prop::Leaf(color) => furniture::leaf(color),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_block_has_its_share_of_a_million_instances_and_no_two_houses_are_alike() {
        let model = super::city(2);
        model.validate().unwrap();
        assert!((model.nodes.iter().map(|own| own.places().len()).sum::<usize>() - 1) * 81 >= 1_000_000);
        let houses = &model.meshes[..64];
        assert!((1..64).all(|index| !houses[..index].contains(&houses[index])));
    }
}
