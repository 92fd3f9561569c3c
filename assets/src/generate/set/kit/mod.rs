//! The pieces that sets share. Each stands at the origin of the stage's present place, and faces +z.

pub mod adobe;
pub mod barn;
pub mod classical;
pub mod corals;
pub mod crowns;
pub mod gates;
pub mod joinery;
pub mod land;
pub mod lanterns;
pub mod mesa;
pub mod palms;
pub mod paving;
pub mod plants;
pub mod pueblo;
pub mod rocks;
pub mod roof;
pub mod statues;
pub mod terrain;
pub mod trees;
pub mod wares;
pub mod wind_pump;
pub mod writing;
pub mod yard;

use super::stuff::{Paint, Stuff};

pub const DARK_WOOD: Paint = Stuff::Wood.hex(0x5c3e2a);
pub const PALE_WOOD: Paint = Stuff::Wood.hex(0xc49a68);
pub const VERMILION: Paint = Stuff::Gloss.hex(0xc8381c);
pub const BLACK: Paint = Stuff::Gloss.hex(0x221e1e);
pub const GOLD: Paint = Stuff::Gloss.hex(0xdca838);
pub const GRANITE: Paint = Stuff::Stone.hex(0xb0aca2);
pub const SLATE: Paint = Stuff::Tiles.hex(0x69717c);
pub const LIME: Paint = Stuff::Plaster.hex(0xefe6d2);
pub const STRAW: Paint = Stuff::Wood.hex(0xdcc080);
pub const LINEN: Paint = Stuff::Cloth.hex(0xe8dfc8);
pub const INK: Paint = Stuff::Cloth.hex(0x14110f);
pub const PAPER: Paint = Stuff::Paper.hex(0xc8b88c);
pub const MOSS: Paint = Stuff::Foliage.hex(0x66803a);
pub const SNOW: Paint = Stuff::Matt.hex(0xf2f5fa);
