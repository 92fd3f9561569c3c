//! The one stored picture of a case, which every backend on every driver must match.

use std::path::PathBuf;

use diptych_assets::{Image, limits, output};
use include_dir::{Dir, include_dir};

/// insta keeps them, and so names them `<key>.snap.png`.
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/snapshots");

const FORMAT_KEY: &str = "Diptych snapshot";
const FRAME_KEY: &str = "Diptych frame";

/// A picture, and the frame that it shows. It is stored as a PNG, with the frame in a text chunk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The number of the frame that it shows.
    pub frame: u32,
    /// What that frame looks like.
    pub picture: Image,
}

impl Snapshot {
    /// The version of the text chunks.
    pub const FORMAT: u32 = 1;

    /// Of the `picture` that `frame` shows.
    pub fn new(frame: u32, picture: Image) -> Self {
        Self { frame, picture }
    }

    /// The bytes of its PNG file.
    pub fn encode(&self) -> Vec<u8> {
        let notes = [(FORMAT_KEY, Self::FORMAT.to_string()), (FRAME_KEY, self.frame.to_string())];
        self.picture.to_small_png(&notes)
    }

    /// Reads the bytes of a PNG file. One that has lost its text, as to an optimiser, is taken to show `usual_frame`.
    ///
    /// # Errors
    /// If they are not a PNG, are of another [format](Self::FORMAT), or give a frame that is out of range.
    pub fn decode(bytes: &[u8], usual_frame: u32) -> Result<Self, String> {
        let picture = Image::decode(bytes)?;
        let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().map_err(|cause| cause.to_string())?;
        let note = |key: &str| reader.info().uncompressed_latin1_text.iter().find(|own| own.keyword == key);
        if note(FORMAT_KEY).is_some_and(|format| format.text != Self::FORMAT.to_string()) {
            return Err(format!("its format is not {}, the only one that this version reads", Self::FORMAT));
        }
        let frame = note(FRAME_KEY).map_or(Some(usual_frame), |frame| frame.text.parse().ok());
        let frame = frame.filter(|&frame| frame <= diptych_world::LAST_FRAME).ok_or("its frame is out of range")?;
        Ok(Self { frame, picture })
    }
}

/// Where snapshots are kept. With any but `None`, a case that lacks one fails.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snapshots {
    /// Backends are compared only with each other.
    #[default]
    None,
    /// Those of [`Case::suite`](crate::Case::suite).
    BuiltIn,
    /// A folder of `<key>.png`.
    Folder(PathBuf),
    /// A folder of `<key>.png`, where one that is missing or no longer matches is replaced, if the backends agree with
    /// each other.
    Updating(PathBuf),
}

impl Snapshots {
    pub(crate) fn read(&self, key: &str, usual_frame: u32) -> Result<Snapshot, String> {
        let Some(path) = self.path(key) else {
            let file = BUILT_IN.get_file(format!("{key}.snap.png")).ok_or("this build holds no snapshot of it")?;
            return Snapshot::decode(file.contents(), usual_frame);
        };
        if !path.exists() {
            return Err(format!("{} is missing; update the snapshots to make it", path.display()));
        }
        let snapshot = limits::read(&path).and_then(|bytes| Snapshot::decode(&bytes, usual_frame));
        snapshot.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    pub(crate) fn write(&self, key: &str, snapshot: &Snapshot) -> Result<(), String> {
        let Some(path) = self.path(key) else { return Ok(()) };
        let written = output::write(&path, |out| {
            *out = snapshot.encode();
            Ok(())
        });
        written.map_err(|error| error.to_string())
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        let (Self::Folder(folder) | Self::Updating(folder)) = self else { return None };
        Some(folder.join(format!("{key}.png")))
    }
}
