//! The first line of each of Diptych's binary files, which gives its kind and the version of its format.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{FileError, limits, output};

/// A kind of file, such as a `bake`, and the version that is written.
#[derive(Clone, Copy, Debug)]
pub struct Signature(pub &'static str, pub u32);

impl Signature {
    /// What such a file starts with.
    pub fn line(self) -> Vec<u8> {
        format!("diptych {} {}\n", self.0, self.1).into()
    }

    /// What follows a file's first line.
    ///
    /// # Errors
    /// If the file is of another kind or of another version. The message says which.
    pub fn body(self, file: &[u8]) -> Result<&[u8], String> {
        let Self(kind, version) = self;
        file.strip_prefix(&self.line()[..]).ok_or_else(|| {
            match file.starts_with(format!("diptych {kind} ").as_bytes()) {
                true => format!("its format is not {version}, the only one that this version reads"),
                false => format!("it is not a saved {kind}"),
            }
        })
    }

    /// Writes the line and then CBOR, whole or not at all.
    ///
    /// # Errors
    /// If the file or its folder cannot be written.
    pub fn save(self, path: &Path, value: &impl Serialize) -> Result<(), FileError> {
        output::write(path, |out| {
            out.extend(self.line());
            Ok(ciborium::into_writer(value, out)?)
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the file cannot be read, is of another kind or version, or is cut short or broken.
    pub fn load<T: DeserializeOwned>(self, path: &Path) -> Result<T, FileError> {
        let refusal = |cause: &str| FileError::new(path, cause);
        let bytes = limits::read(path).map_err(|cause| refusal(&cause))?;
        let body = self.body(&bytes).map_err(|cause| refusal(&cause))?;
        ciborium::from_reader(body).map_err(|_| refusal("it is cut short or broken"))
    }
}
