//! She sways to each side, turns twice on one foot, sinks, and turns back the other way.

use super::script::Cue::{self, *};
use super::script::Script;
use crate::generate::figure::Side::{Left as L, Right as R};

const POISE: Cue = Do(&[
    At(0, 91, 0),
    Face(0, 0, 0),
    Bend(0, -3, 0),
    Nod(0, 0, 0),
    Gaze(0),
    Plant(L, 9, 4, 20),
    Plant(R, -9, -4, -20),
    Heel(L, 0),
    Heel(R, 0),
    Fist(L, 30, -34, 14),
    Fist(R, 30, -34, 14),
    Flare(L, 30),
    Flare(R, 30),
]);
const WINGS: Cue =
    Do(&[Fist(L, 46, 4, 14), Fist(R, 46, 4, 14), Flare(L, 50), Flare(R, 50), Bend(0, -5, 0), Nod(0, -4, 0)]);
const CROWN: Cue = Do(&[Fist(L, 8, 44, 12), Fist(R, 42, -4, 20), Flare(L, 75)]);

#[rustfmt::skip]
pub const DANCE: Script = &[
    (0.0, &[POISE]),
    (0.7, &[At(20, 86, 2), Plant(L, 30, 4, 30), Heel(R, 30), Face(18, 0, 3), Bend(10, 0, 12), Nod(14, 0, 6), Fist(L, 12, 42, 14), Flare(L, 70), Fist(R, 42, -16, 12)]),
    (1.2, &[At(4, 87, 0), Heel(R, 0), Plant(R, -22, -4, -30), Face(0, 2, 0), WINGS]),
    (1.8, &[At(-16, 85, 0), Heel(L, 30), Face(-30, 0, -3), Bend(-16, 0, -12), Nod(-14, 0, -6), Fist(R, 12, 42, 14), Flare(R, 70), Fist(L, 42, -16, 12)]),
    (2.3, &[At(0, 93, 0), Plant(L, 1, 0, 50), Heel(L, 25), Tuck(R, 4, -66, -12), Face(40, 0, 0), WINGS]),
    (2.58, &[At(0, 95, 0), Face(130, 0, 0), Plant(L, 1, 0, 140)]),
    (2.82, &[Face(220, 0, 0), Plant(L, 1, 0, 230)]),
    (3.04, &[Face(310, 0, 0), Plant(L, 1, 0, 320)]),
    (3.26, &[Face(400, 0, 0), Plant(L, 1, 0, 410), CROWN]),
    (3.48, &[Face(490, 0, 0), Plant(L, 1, 0, 500)]),
    (3.72, &[Face(580, 0, 0), Plant(L, 1, 0, 590)]),
    (4.02, &[At(0, 93, 0), Face(670, 0, 0), Plant(L, 1, 0, 680)]),
    (4.6, &[At(-8, 76, -8), Face(735, 10, 0), Plant(L, 1, 0, 745), Heel(L, 0), Plant(R, -22, -38, -10), Heel(R, 40), Bend(0, 8, 0), Nod(0, 10, 0), Fist(L, 44, -14, -8), Fist(R, 44, -14, -8)]),
    (5.3, &[At(-4, 88, -4), Face(745, 0, 0), Plant(R, -8, -2, 0), Heel(R, 0), WINGS]),
    (5.75, &[At(-6, 94, -2), Face(670, 0, 0), Plant(R, -8, -2, -60), Heel(R, 25), Tuck(L, 4, -68, -10), Fist(R, 8, 44, 12), Flare(R, 75)]),
    (6.05, &[Face(580, 0, 0), Plant(R, -8, -2, -150)]),
    (6.35, &[Face(490, 0, 0), Plant(R, -8, -2, -240)]),
    (6.75, &[At(-5, 92, -2), Face(400, 0, 0), Plant(R, -8, -2, -330), WINGS]),
    (7.3, &[POISE, At(0, 88, 0), Fist(L, 42, -16, 14), Fist(R, 42, -16, 14)]),
    (8.0, &[POISE]),
];

const REST: Cue = Do(&[Fist(L, 13, -47, 6), Fist(R, 13, -47, 6), Flare(L, 14), Flare(R, 14)]);

/// She gets her breath back, looks to each side, and bows her head.
#[rustfmt::skip]
pub const IDLE: Script = &[
    (0.0, &[POISE, REST]),
    (1.4, &[At(1, 90, 0), Bend(0, -1, 1), Nod(4, 2, 1)]),
    (3.0, &[At(3, 91, 0), Face(5, 0, 1), Bend(4, -5, 1), Nod(16, -4, 3)]),
    (4.4, &[At(3, 90, 0), Bend(5, -2, 1), Nod(19, -2, 4)]),
    (6.0, &[At(-1, 91, 0), Face(-2, 0, 0), Bend(-2, -4, -1), Nod(-10, 9, -5)]),
    (7.4, &[At(-2, 90, 0), Bend(-4, -1, -1), Nod(-14, 11, -6)]),
    (8.8, &[At(-1, 91, 0), Face(0, 0, 0), Bend(-1, -5, 0), Nod(-3, -2, -1)]),
    (10.0, &[POISE, REST]),
];
