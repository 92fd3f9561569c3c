//! Says why a run ends when it is interrupted.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// A file is written unnamed and then given its name, so there is nothing to tidy. The process still dies of the signal,
/// which is what tells a shell's loop to stop.
pub fn listen() {
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            super::log("error: interrupted. The files that were listed are whole, and no other was changed");
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
