//! The choreography. Her spinning kick makes the two change sides, and his throw puts them back.

use super::script::Cue::{self, *};
use super::script::Script;
use crate::generate::fighter::rig::Bone::{Chest, Forearm, Head};
use crate::generate::figure::Side::{Left as L, Right as R};

const HIS_GUARD: Cue =
    Do(&[Fist(L, 14, -1, 40), Fist(R, -7, -4, 30), Flare(L, 8), Flare(R, 8), Nod(-15, 5, 0), Gaze(100)]);
const HIS_POISE: Cue = Do(&[Face(44, 7, 0), Bend(0, 9, 0), Heel(L, 0), Heel(R, 14), HIS_GUARD]);
const HIS_CORNER: Cue = Do(&[At(-100, 86, 0), Plant(L, -62, -14, 78), Plant(R, -126, 27, 25), HIS_POISE, Bounce(3)]);

const HER_GUARD: Cue =
    Do(&[Fist(R, 20, -1, 39), Fist(L, -9, -7, 23), Flare(L, 10), Flare(R, 0), Nod(16, 4, 0), Gaze(100)]);
const HER_POISE: Cue = Do(&[Face(-42, 2, 0), Bend(-6, 2, 0), Heel(R, 8), Heel(L, 10), HER_GUARD]);
const HER_CORNER: Cue = Do(&[At(100, 82, 0), Plant(R, 60, -10, -82), Plant(L, 123, 24, -18), HER_POISE, Bounce(3)]);

#[rustfmt::skip]
pub const GRAPPLER: Script = &[
    (0.00, &[HIS_CORNER]),
    // He steps in, and sways back from her kick.
    (0.24, &[At(-84, 85, 0), Plant(L, -30, -14, 78), Bounce(0)]),
    (0.46, &[At(-72, 86, 0), Plant(R, -102, 27, 25)]),
    (0.66, &[At(-84, 81, 2), Face(38, -8, 0), Bend(0, -14, 8), Fist(L, 0, 10, 26), Fist(R, -4, -6, 24), Heel(R, 0)]),
    (0.95, &[At(-85, 79, 2), Bend(0, -8, 6)]),
    (1.25, &[At(-66, 85, 0), HIS_POISE]),
    // A jab and a cross, both blocked.
    (1.48, &[At(-56, 84, 0), Plant(L, -8, -14, 80), Bend(14, 8, 0), Fist(L, 4, -3, 32)]),
    (1.62, &[At(-46, 84, 0), Plant(R, -80, 26, 30), Fist(L, 2, -2, 28)]),
    (1.74, &[At(-40, 84, 0), Face(38, 8, 0), Bend(-14, 8, 0), Touch(L, Forearm(R), -10, -10, -9), Flare(L, 35), Snap]),
    (1.80, &[]),
    (1.98, &[At(-46, 83, 0), Face(40, 5, 0), Bend(-12, 6, 0), HIS_GUARD, Fist(R, 0, -6, 20)]),
    (2.14, &[At(-27, 82, 0), Face(92, 12, 0), Bend(28, 10, 0), Plant(R, -80, 26, 70), Heel(R, 42), Snap,
             Touch(R, Forearm(R), -10, -10, -9), Flare(R, 40), Fist(L, -4, -4, 22)]),
    (2.22, &[At(-24, 81, 0), Reach(R, 46, 130, 2)]),
    (2.52, &[At(-42, 85, 0), Plant(R, -80, 26, 28), HIS_POISE]),
    // He takes one in the ribs and one on the jaw, and staggers.
    (2.76, &[Fist(L, 16, 8, 32), Fist(R, 0, 2, 26)]),
    (2.86, &[At(-51, 83, 0), Face(50, 14, 0), Bend(6, 24, 0), Nod(0, 14, 0), Fist(L, 18, -22, 22),
             Fist(R, -2, -20, 24)]),
    (3.06, &[At(-49, 84, 0), Face(50, 8, 0), Bend(6, 14, 0), Nod(0, 0, 0)]),
    (3.16, &[At(-58, 87, 0), Face(44, -6, 0), Bend(-14, -16, 4), Nod(-38, -24, 8), Gaze(60), Fist(L, 26, -10, 26),
             Fist(R, 16, -16, 20)]),
    (3.36, &[At(-72, 83, 2), Plant(R, -104, 27, 25), Bend(-6, -6, 2), Nod(-20, -6, 4)]),
    (3.58, &[At(-72, 74, 0), Plant(L, -38, -14, 78), HIS_POISE, Bend(6, 18, 0)]),
    // He jumps her sweep.
    (3.69, &[At(-71, 96, 0), Heel(L, 35), Heel(R, 40), Bend(4, 4, 0), Fist(L, 18, 6, 32), Fist(R, 10, 4, 28)]),
    (3.88, &[At(-70, 124, 0), Tuck(L, 6, -50, 16), Tuck(R, 8, -52, -8), Bend(4, 20, 0), Fist(L, 28, -8, 28),
             Fist(R, 22, -10, 22)]),
    (4.08, &[At(-68, 94, 0), Plant(L, -34, -16, 78), Plant(R, -96, 24, 25), Heel(L, 25), Heel(R, 30), Bend(4, 8, 0),
             Snap]),
    (4.20, &[At(-67, 73, 0), HIS_POISE, Bend(6, 20, 0)]),
    (4.50, &[At(-66, 86, 0), HIS_POISE]),
    // He ducks under the spinning kick, and comes up behind her.
    (4.78, &[At(-60, 78, -14), Bend(4, 20, 0), Plant(L, -20, -62, 95)]),
    (5.00, &[At(-42, 60, -50), Face(75, 42, 0), Bend(0, 28, 0), Plant(R, -56, -28, 60), Gaze(40), Fist(L, -2, 10, 24),
             Fist(R, -4, 10, 22)]),
    (5.28, &[At(-2, 66, -50), Face(45, 30, 0), Plant(L, 44, -44, 50), Heel(R, 35)]),
    (5.54, &[At(24, 82, -26), Face(-15, 10, 0), Bend(-14, 10, 0), Plant(R, -6, -20, -60), Plant(L, 44, -44, 10),
             Heel(R, 0), Gaze(100)]),
    (5.78, &[At(26, 85, -2), Face(-50, 6, 0), Bend(-6, 8, 0), Plant(L, 50, 24, -30), Heel(L, 14), Fist(R, 8, -3, 40),
             Fist(L, -8, -5, 29), Nod(8, 6, 0)]),
    // He closes, grips her sleeve and her collar, and turns in under her.
    (6.00, &[At(22, 79, 0), Bend(-6, 16, 0), Fist(R, 12, -14, 26), Fist(L, 10, -6, 30)]),
    (6.20, &[At(-4, 80, 0), Face(-70, 10, 0), Bend(-8, 10, 0), Plant(R, -36, -2, -50), Heel(L, 35),
             Touch(L, Forearm(R), -12, -12, -7), Touch(R, Chest, -2, 14, 15), Flare(R, 15)]),
    (6.40, &[At(-18, 77, -8), Face(14, 4, 0), Bend(6, 6, 0), Plant(R, -36, -2, 20), Plant(L, -14, -32, 50), Heel(L, 10),
             Gaze(30), Touch(L, Forearm(R), -12, -18, 2), Touch(R, Forearm(R), 3, -7, 0), Flare(L, 40)]),
    (6.60, &[At(-33, 69, -6), Face(88, 12, 0), Bend(6, 10, 0), Plant(R, -22, 16, 75), Plant(L, -14, -32, 100),
             Heel(R, 12), Gaze(0), Nod(-10, 0, -10), Touch(R, Forearm(R), -2, -9, -3), Flare(R, -25)]),
    // The throw.
    (6.90, &[At(-42, 84, -6), Face(92, 48, 0), Bend(10, 20, 0), Heel(L, 4), Heel(R, 4), Nod(10, -14, 0),
             Flare(R, -10)]),
    (7.15, &[At(-42, 90, -8), Face(98, 60, 0), Bend(12, 24, -6), Heel(L, 16), Heel(R, 20), Flare(R, -20)]),
    (7.35, &[At(-38, 82, -8), Face(92, 52, 0), Bend(8, 24, 0), Flare(R, 5), Heel(L, 0), Heel(R, 8), Nod(0, -10, 0),
             Touch(R, Forearm(R), -3, -4, -8)]),
    (7.50, &[At(-36, 68, -6), Face(80, 42, 0), Bend(0, 24, 0), Heel(R, 0), Gaze(70), Nod(-14, 0, 0), Snap,
             Touch(R, Forearm(R), -11, -2, 0), Flare(L, 15)]),
    (7.64, &[At(-36, 64, -6), Bend(0, 28, 0)]),
    (7.78, &[At(-37, 67, -6)]),
    (8.02, &[At(-40, 78, -4), Face(72, 24, 0), Bend(0, 14, 0), Fist(L, 6, -26, 32), Fist(R, 10, -28, 26), Gaze(100)]),
    // He backs off, and rolls his shoulders.
    (8.28, &[At(-54, 87, 2), Face(52, 6, 0), Bend(4, 6, 0), Plant(R, -84, 26, 25), Fist(L, 10, -38, 20),
             Fist(R, 10, -38, 16)]),
    (8.60, &[At(-72, 89, 2), Plant(L, -62, -14, 78), Bend(0, -8, 0), Fist(L, 20, -30, 8), Fist(R, 20, -30, 6),
             Nod(-8, 0, 12)]),
    (8.92, &[At(-94, 87, 0), Plant(R, -126, 27, 25), Bend(4, 2, 0), Nod(-8, 2, -10), Fist(L, -12, -14, 30),
             Fist(R, -14, -14, 28)]),
    (9.35, &[HIS_CORNER, At(-101, 83, 0)]),
    (10.0, &[HIS_CORNER]),
];

#[rustfmt::skip]
pub const STRIKER: Script = &[
    (0.00, &[HER_CORNER]),
    // A step, and a rising kick that drags through the ground.
    (0.18, &[At(84, 79, 0), Plant(R, 34, -8, -85), Bounce(0), Bend(10, 6, 0)]),
    (0.32, &[At(68, 76, 0), Face(-50, 12, 0), Bend(16, 8, 0), Plant(L, 123, 24, -50), Heel(L, 45), Heel(R, 0),
             Fist(L, 6, 0, 32)]),
    (0.47, &[At(54, 84, -2), Face(-76, 2, 0), Bend(14, 6, 0), Kick(L, 42, 14, 16)]),
    (0.58, &[At(47, 90, -3), Face(-90, -14, 0), Bend(22, 8, 0), Kick(L, -30, 58, 14), Fist(L, 22, -26, 6),
             Fist(R, 2, 0, 28)]),
    (0.66, &[At(44, 93, -4), Face(-95, -26, 4), Bend(30, 12, 0), Kick(L, -36, 122, 12), Fist(L, 32, -34, -10)]),
    (0.75, &[At(42, 95, -4), Face(-98, -36, 8), Bend(38, 18, 0), Kick(L, -2, 166, 10), Plant(R, 34, -8, -120),
             Heel(R, 22), Fist(L, 30, -34, -20), Fist(R, -2, 2, 26)]),
    (0.83, &[At(43, 95, -4), Kick(L, 2, 168, 10)]),
    (0.95, &[At(47, 92, -3), Face(-90, -24, 4), Bend(28, 10, 0), Kick(L, -32, 108, 14)]),
    (1.07, &[At(52, 88, -2), Face(-76, -6, 0), Bend(14, 6, 0), Kick(L, 30, 44, 18), Heel(R, 4), Fist(L, 14, -18, 16)]),
    (1.24, &[At(62, 79, 0), Plant(L, 92, 24, -18), Plant(R, 34, -8, -82), HER_POISE]),
    (1.52, &[At(66, 83, 0)]),
    // She blocks twice, and is driven back.
    (1.70, &[At(66, 80, 0), Fist(R, 4, 24, 27), Fist(L, -10, 4, 22), Bend(-10, 6, 0)]),
    (1.75, &[]),
    (1.84, &[At(71, 79, 0), Bend(-10, -4, 0), Fist(R, 2, 23, 24)]),
    (2.06, &[At(67, 79, 0), Bend(-22, 8, 0), Fist(R, -2, 23, 26), Fist(L, -12, 12, 24), Nod(10, 12, 0)]),
    (2.14, &[]),
    (2.28, &[At(84, 77, 0), Face(-42, -6, 0), Bend(-18, -8, 0), Plant(L, 114, 24, -18), Fist(R, -2, 22, 22)]),
    (2.52, &[At(80, 76, 0), HER_POISE, Bend(-22, 8, 0), Fist(R, 2, -16, 18)]),
    // She lunges under his guard, and follows with the rear hand.
    (2.76, &[At(42, 72, 4), Face(-32, 8, 6), Bend(12, 8, 6), Plant(R, 2, 12, -85), Heel(R, 0), Heel(L, 30), Snap,
             Touch(R, Chest, 2, 0, 18), Fist(L, 4, -22, 4)]),
    (2.82, &[]),
    (2.95, &[At(46, 76, 4), Face(-48, 6, 0), Bend(8, 6, 0), Plant(L, 84, 26, -45), Fist(R, 4, -4, 26),
             Fist(L, 2, -8, 16)]),
    (3.06, &[At(37, 84, 6), Face(-96, 10, 0), Bend(-26, 4, 0), Heel(L, 45), Touch(L, Head, 2, -3, 14), Flare(L, 40),
             Fist(R, 0, -10, 18), Snap]),
    (3.09, &[At(35, 84, 6), Reach(L, -28, 145, 10)]),
    (3.18, &[At(27, 84, 6), Reach(L, -42, 148, 8)]),
    (3.38, &[At(36, 80, 6), HER_POISE, Bend(16, 8, 0)]),
    // A low sweep, all the way round.
    (3.58, &[At(22, 46, 10), Face(-35, 26, 0), Bend(10, 22, 0), Heel(R, 30), Kick(L, 88, 11, 44), Fist(L, 4, -24, 34),
             Fist(R, 10, 2, 30), Gaze(60)]),
    (3.73, &[At(14, 38, 16), Face(-100, 30, -10), Bend(-14, 26, 14), Plant(R, 2, 12, -130), Kick(L, 0, 11, 96),
             Fist(R, 16, -32, 32), Fist(L, 20, -10, 26)]),
    (3.87, &[At(2, 37, 20), Face(-185, 30, -10), Plant(R, 2, 12, 150), Kick(L, -78, 11, 10)]),
    (4.01, &[At(-4, 38, 8), Face(85, 30, -10), Plant(R, 2, 12, 60), Kick(L, 10, 11, -70)]),
    (4.15, &[At(10, 44, 2), Face(5, 26, -4), Plant(R, 2, 12, -20), Kick(L, 82, 12, 4)]),
    (4.28, &[At(30, 62, 8), Face(-36, 14, 0), Bend(-6, 12, 0), Plant(R, 2, 12, -75), Plant(L, 70, 32, -18), Heel(R, 8),
             HER_GUARD]),
    (4.46, &[At(46, 82, 14), HER_POISE, Fist(R, 8, -6, 30)]),
    // She winds up, leaps, and spins into a kick that carries her past him.
    (4.66, &[At(32, 70, 16), Face(-15, 12, 0), Bend(30, 10, 0), Plant(R, 2, 12, -20), Fist(R, -14, -10, 26),
             Fist(L, 26, -14, -4)]),
    (4.82, &[At(18, 92, 22), Face(75, 4, 0), Bend(34, 0, 0), Plant(R, 2, 12, 60), Heel(R, 40), Tuck(L, 8, -46, 14),
             Fist(L, 20, 4, 14), Fist(R, -6, 0, 24), Gaze(30)]),
    (4.96, &[At(10, 114, 28), Face(170, -4, 6), Bend(20, 4, 0), Tuck(R, 26, -50, 6), Tuck(L, 2, -44, 10),
             Fist(L, -4, -6, 22)]),
    (5.10, &[At(-6, 124, 34), Face(265, -16, -26), Bend(-14, 12, 10), Tuck(R, 58, 0, 64), Tuck(L, -2, -50, -6),
             Fist(R, 30, -26, -16), Fist(L, -2, 4, 24)]),
    (5.22, &[At(-26, 116, 34), Face(335, -10, -30), Tuck(R, 66, -8, 56), Tuck(L, 0, -66, 2)]),
    (5.40, &[At(-52, 86, 24), Face(25, 6, -6), Bend(-6, 10, 4), Plant(L, -42, 24, 50), Heel(L, 20), Tuck(R, 34, -54, 6),
             Fist(R, 26, -14, 12), Snap]),
    (5.54, &[At(-66, 66, 16), Face(40, 16, 0), Bend(6, 16, 0), Plant(R, -98, 28, 18), Heel(L, 0), Heel(R, 12),
             Fist(L, 24, -14, 28)]),
    (5.82, &[At(-76, 80, 8), Face(46, 2, 0), Bend(6, 2, 0), Plant(L, -56, -24, 80), Nod(-14, 4, 0), Gaze(100),
             Fist(L, 14, 2, 28), Fist(R, -6, -6, 24)]),
    (6.02, &[At(-78, 83, 8)]),
    // She is caught, dragged onto his back, and thrown.
    (6.20, &[At(-76, 84, 8), Face(66, -4, 0), Bend(8, -6, 0), Fist(R, 2, -8, 34), Fist(L, 14, -4, 20)]),
    (6.40, &[At(-72, 88, 8), Face(84, 6, 0), Bend(12, 6, 0), Plant(R, -80, 22, 70), Heel(R, 30), Heel(L, 20),
             Touch(R, Chest, -6, 30, 32), Fist(L, 28, -28, 14), Nod(0, -8, 0)]),
    (6.60, &[At(-62, 97, 5), Face(90, 20, 0), Bend(8, 16, 0), Plant(L, -66, -10, 85), Heel(R, 55), Heel(L, 55),
             Touch(R, Chest, -20, 30, 32), Flare(R, 100), Gaze(0), Nod(-30, -14, 0)]),
    (6.90, &[At(-29, 123, 12), Face(90, 78, 0), Bend(0, 18, 0), Tuck(L, 4, -76, 14), Tuck(R, 6, -68, -6),
             Touch(R, Chest, -18, 24, 36), Flare(R, 70), Fist(L, 38, -30, 0)]),
    (7.15, &[At(16, 152, 20), Face(90, 158, 0), Bend(0, 18, 0), Tuck(L, 8, -76, -14), Tuck(R, 10, -68, -26),
             Touch(R, Chest, -32, -2, 30), Flare(R, 20), Fist(L, 14, -46, 4), Nod(0, 4, -20), Heel(L, 0), Heel(R, 0)]),
    (7.35, &[At(66, 98, 20), Face(90, 226, 0), Bend(0, 12, 0), Tuck(L, 8, -78, 6), Tuck(R, 12, -72, -8),
             Touch(R, Chest, -34, 6, 26), Fist(L, 38, -28, 12), Flare(R, 0)]),
    (7.50, &[At(76, 13, 18), Face(90, 268, 0), Bend(0, 0, 0), Tuck(L, 10, -66, 44), Tuck(R, 12, -58, 48),
             Fist(R, -8, 26, 46), Fist(L, 44, -22, 2), Nod(0, 24, 0), Snap]),
    (7.60, &[At(79, 18, 18), Face(90, 262, 0), Bend(0, 14, 0), Tuck(L, 12, -78, 12), Tuck(R, 14, -72, 20),
             Fist(L, 46, -20, 4)]),
    (7.74, &[At(81, 13, 18), Face(90, 270, 0), Bend(0, 2, 0), Tuck(L, 12, -80, -3), Tuck(R, 10, -62, -2),
             Fist(L, 46, -22, -3), Nod(-14, 16, 0)]),
    (8.05, &[Bend(0, 5, 0), Fist(R, 0, -8, 24), Nod(-28, 18, 0)]),
    // She rolls over, gathers her feet, and rises.
    (8.32, &[At(86, 19, 24), Face(0, 0, 84), Bend(0, 20, -10), Tuck(L, 0, -50, 30), Tuck(R, -4, -58, 16),
             Fist(R, -6, 8, 28), Fist(L, -12, -2, 30), Nod(0, 10, -10)]),
    (8.48, &[At(92, 42, 26), Face(-55, 60, 30), Bend(0, 10, -6), Plant(L, 150, 40, -40), Kick(R, 158, 18, 10),
             Heel(L, 45), Reach(R, 48, 6, 16), Reach(L, 52, 6, 52), Flare(R, 0)]),
    (8.66, &[At(100, 62, 20), Face(-78, 84, 0), Bend(0, 10, 0), Kick(R, 122, 32, -2), Plant(L, 150, 40, -60), Gaze(70),
             Nod(20, -10, 0)]),
    (8.90, &[At(104, 56, 12), Face(-66, 48, 0), Bend(0, 16, 0), Plant(R, 60, -10, -82), Gaze(100), Fist(R, 24, -4, 26),
             Fist(L, 2, -24, 40)]),
    (9.18, &[At(98, 72, 4), Face(-50, 16, 0), Bend(-4, 10, 0), Heel(L, 25), Fist(L, 0, -18, 22)]),
    (9.45, &[HER_CORNER, At(101, 84, 0)]),
    (10.0, &[HER_CORNER]),
];
