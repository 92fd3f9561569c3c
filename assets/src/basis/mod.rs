//! KTX2 files in Basis Universal, kept so that a device can hold them compressed.

#[cfg_attr(not(feature = "basis"), path = "left_out.rs")]
mod transcode;

use std::sync::{Arc, Weak};

pub(crate) use transcode::{decode, measure};

use crate::Image;

pub(crate) const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20";

/// What a device keeps 4×4 texels as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocks {
    /// What desktops have.
    Bc7,
    /// What phones and OpenGL ES have.
    Etc2,
}

/// The file that a picture was decoded from.
#[derive(Clone)]
pub struct Basis {
    file: Arc<[u8]>,
    image: Weak<Image>,
}

impl Basis {
    /// Keeps the KTX2 file that `image` was decoded from; `None` if the file is of another kind.
    pub fn of(file: &[u8], image: &Arc<Image>) -> Option<Self> {
        file.starts_with(KTX2_SIGNATURE).then(|| Self { file: file.into(), image: Arc::downgrade(image) })
    }

    /// Whether `image` is the very picture that this file gave.
    pub fn gave(&self, image: &Arc<Image>) -> bool {
        self.image.as_ptr() == Arc::as_ptr(image)
    }

    /// The blocks of each mip level that it has.
    ///
    /// # Errors
    /// If the file is not readable Basis Universal, is too large, or the build lacks the feature `basis`.
    pub fn levels(&self, blocks: Blocks) -> Result<Vec<Vec<u8>>, String> {
        transcode::levels(&self.file, blocks)
    }
}

impl std::fmt::Debug for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Basis({} bytes)", self.file.len())
    }
}
