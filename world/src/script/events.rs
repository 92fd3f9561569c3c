use diptych_assets::table;
use diptych_sims::STEPS_PER_SECOND;

table! {
    /// A moment that a game is told of, and the `[events.<name>]` table of a scene.
    pub struct Event {
        /// The second at which it is reached.
        time: f64 = 0.0 => 0.0..=1e6;
        /// Anything that the game wants with it, such as a line to say or a sound's name.
        data: String = String::new();
    }
}

impl Event {
    /// The first frame that is not before it.
    pub fn frame(&self) -> u32 {
        (self.time * f64::from(STEPS_PER_SECOND) - 1e-6).ceil() as u32
    }
}

/// An event that a world has reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fired {
    /// The name of its table.
    pub name: String,
    /// What its table says.
    pub event: Event,
    /// Whether a seek went past it. A game may then keep what it changes, and leave out its sound.
    pub is_skipped: bool,
}
