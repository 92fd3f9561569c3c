use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file could not be read, understood or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

impl FileError {
    /// An error about one file.
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

/// Why a build refuses a file whose decoder it lacks.
pub(crate) fn left_out(feature: &str) -> String {
    format!("it needs the Cargo feature `{feature}`, which this build leaves out")
}
