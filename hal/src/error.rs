use std::fmt::Display;

/// The result of a HAL call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No driver or device could be opened.
    NoDevice,
    /// The device stopped working; open another.
    DeviceLost,
    /// The device ran out of memory.
    OutOfMemory,
    /// The driver refused something that validation allowed, which is a bug in Diptych or the driver.
    Driver,
    /// A shader does not compile, or would not mean the same on every backend.
    Shader,
    /// A target file cannot be read.
    Target,
    /// A handle names something that was destroyed.
    StaleHandle,
    /// The device or the target lacks a feature.
    Unsupported,
    /// A size or count is past a limit of the device or the target.
    OverLimit,
    /// A range, level or layer lies outside its resource.
    OutOfBounds,
    /// Two things that must agree do not, such as a pipeline and its pass.
    Mismatch,
    /// A draw or dispatch needs something that was not bound.
    Missing,
    /// A pass reads what it writes.
    Feedback,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// If this is about a limit, adds what would cure it, unless that has been said.
    pub fn cured_by(self, cure: impl Display) -> Self {
        let is_limit = self.kind == ErrorKind::OverLimit && !self.message.contains("To cure it");
        if is_limit { Self { message: format!("{}. To cure it, {cure}", self.message), ..self } } else { self }
    }

    /// The error with the place where it happened put before its message.
    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}

macro_rules! ensure {
    ($holds:expr, $($error:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::error::error!($($error)+));
        }
    };
}

pub(crate) use {ensure, error};
