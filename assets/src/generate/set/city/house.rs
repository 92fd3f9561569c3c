//! Terraces of town houses, with shops below and mansards above.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec3, vec3};

use super::pieces::{Palette, built};
use super::{Block, FACADE, PAVEMENT, Prop};
use crate::Material;
use crate::generate::set::stuff::{Paint, Stuff};

const DEPTH: f32 = 12.0;
const GROUND_FLOOR: f32 = 4.3;
const STOREY: f32 = 3.2;
/// For plaster, stone and brick.
const COLORS: [&[u32]; 3] = [
    &[0xfff0d2, 0xffd690, 0xffc0a0, 0xf4b0a0, 0xd8e4e8, 0xe2e8c4, 0xfff8ec, 0xf8c070],
    &[0xfff0d8, 0xf8e2c0, 0xe8e0d4],
    &[0xe08868, 0xc87860, 0xe8a878],
];

/// The four houses along the +z side of a block. The first is on its corner.
pub fn row(block: &mut Block, side: Affine3A, palette: &Palette) {
    let mut left = -FACADE;
    for index in 0..4 {
        let right = -FACADE + 10.5 * (index + 1) as f32 + if index < 3 { block.between(-1.2, 1.2) } else { 0.0 };
        let place = side * Affine3A::from_translation(vec3(left.midpoint(right), PAVEMENT, FACADE - DEPTH / 2.0));
        House::new(block, right - left).build(block, place, index == 0, palette);
        left = right;
    }
}

struct House {
    half: Vec3,
    storeys: usize,
    wall: usize,
    windows: usize,
    shutters: Option<usize>,
    shop: usize,
}

impl House {
    fn new(block: &mut Block, width: f32) -> Self {
        let (storeys, wall) = (2 + block.one_of(3), [0, 0, 0, 1, 1, 2][block.one_of(6)]);
        let height = GROUND_FLOOR + STOREY * storeys as f32 + block.between(0.3, 0.9);
        let shutters = Some(block.one_of(4)).filter(|&own| wall == 0 && own < 3);
        Self {
            half: vec3(width / 2.0, height, DEPTH / 2.0),
            storeys,
            wall,
            windows: block.one_of(2),
            shutters,
            shop: block.one_of(4),
        }
    }

    fn build(&self, block: &mut Block, place: Affine3A, is_corner: bool, palette: &Palette) {
        let color =
            Stuff::Matt.hex(COLORS[self.wall][block.one_of(COLORS[self.wall].len())]).tint * block.between(0.8, 0.95);
        let roof = Stuff::Matt.hex([0x606874, 0x747c88, 0x9c5c44][block.one_of(3)]).tint;
        let roof = Paint { stuff: Stuff::Matt, tint: (roof / color).min(Vec3::ONE) };
        let (trim, half) = (Stuff::Matt.hex(0xffffff), self.half);
        let ring = |y: f32, out: f32| vec3(half.x + out, y, half.z + out);
        let mesh = built(|s| {
            // Less of the sky reaches the foot of a wall.
            s.girdle(trim, ring(0.0, 0.0), ring(half.y - 0.5, 0.0), [0.5, 0.85]);
            let course = [(GROUND_FLOOR - 0.3, 0.0), (GROUND_FLOOR - 0.05, 0.14), (GROUND_FLOOR + 0.1, 0.0)];
            let cornice = [(half.y - 0.5, 0.0), (half.y - 0.15, 0.42), (half.y, 0.42), (half.y + 0.08, 0.0)];
            for (pair, shade) in course.windows(2).chain(cornice.windows(2)).zip([0.45, 0.9, 0.4, 1.0, 0.7]) {
                s.girdle(trim, ring(pair[0].0, pair[0].1), ring(pair[1].0, pair[1].1), [shade, 0.95]);
            }
            s.girdle(roof, ring(half.y + 0.08, 0.0), ring(half.y + 2.7, -1.0), [0.7, 1.0]);
            s.girdle(roof, ring(half.y + 2.7, -1.0), ring(half.y + 3.7, -3.4), [0.95, 1.0]);
            s.lid(roof, ring(half.y + 3.7, -3.4));
        });
        block.houses.push((mesh, Material { base_color: color.extend(1.0), ..palette.0[self.wall].clone() }, place));

        let wall =
            |turn: f32, out: f32| place * Affine3A::from_rotation_y(turn) * Affine3A::from_translation(Vec3::Z * out);
        self.fit(block, wall(0.0, half.z), 2.0 * half.x, true);
        match is_corner {
            true => self.fit(block, wall(-FRAC_PI_2, half.x), DEPTH, true),
            false => self.fit(block, wall(PI, half.z), 2.0 * half.x, false),
        }
        for x in [1.3 - half.x, half.x - 1.3] {
            let z = block.between(-3.0, 3.0);
            block.put(Prop::Chimney, place, vec3(x, half.y + 2.5, z));
        }
    }

    /// Fits out a wall that faces +z.
    fn fit(&self, block: &mut Block, wall: Affine3A, width: f32, faces_street: bool) {
        let bays = ((width - 0.4) / 2.5) as usize;
        let (bay, door, awning) = ((width - 0.4) / bays as f32, block.one_of(bays), block.one_of(6));
        let balconies = block.one_of(4);
        for index in 0..bays {
            let at = |y: f32| vec3((index as f32 + 0.5 - bays as f32 / 2.0) * bay, y, 0.0);
            block.put(Prop::Dormer, wall, at(self.half.y + 0.3));
            for storey in 0..self.storeys {
                let (sill, chance) = (at(GROUND_FLOOR + 0.75 + STOREY * storey as f32), block.one_of(9));
                block.put(Prop::Window(self.windows + 2 * (chance % 2)), wall, sill);
                self.shutters.into_iter().for_each(|own| block.put(Prop::Shutters(own), wall, sill));
                if faces_street && (storey == balconies || balconies == 3 && storey == 0) {
                    block.put(Prop::Balcony, wall, sill);
                } else if faces_street && chance < 2 {
                    block.put(Prop::Flowers(chance), wall, sill);
                }
            }
            if faces_street {
                let fitted =
                    wall * Affine3A::from_translation(at(0.0)) * Affine3A::from_scale(vec3(bay / 2.8, 1.0, 1.0));
                block.put(if index == door { Prop::Door } else { Prop::Shop(self.shop) }, fitted, Vec3::ZERO);
                if index != door && awning < 3 {
                    block.put(Prop::Awning(awning), fitted, Vec3::ZERO);
                }
            }
        }
    }
}
