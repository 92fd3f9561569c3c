//! KTX2 files in Basis Universal, kept so that a device can hold them compressed.

use std::sync::{Arc, Weak};

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::Image;
use crate::image::{KTX2_SIGNATURE, not_basis};

/// What a device keeps 4×4 texels as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Blocks {
    Bc7,
    Etc2,
}

/// The file that a picture was decoded from.
#[derive(Clone)]
pub struct Basis {
    file: Arc<[u8]>,
    image: Weak<Image>,
}

impl Basis {
    /// `None` if the file is of another kind.
    pub fn of(file: &[u8], image: &Arc<Image>) -> Option<Self> {
        file.starts_with(KTX2_SIGNATURE).then(|| Self { file: file.into(), image: Arc::downgrade(image) })
    }

    /// Whether that is still the picture that it gave.
    pub fn gave(&self, image: &Arc<Image>) -> bool {
        self.image.as_ptr() == Arc::as_ptr(image)
    }

    /// The blocks of each mip level that it has.
    pub fn levels(&self, blocks: Blocks) -> Result<Vec<Vec<u8>>, String> {
        let (file, size) = (Transcoder::new(&self.file).map_err(not_basis)?, Image::measure(&self.file)?);
        let format = if blocks == Blocks::Bc7 { TargetFormat::Bc7Rgba } else { TargetFormat::Etc2Rgba };
        let levels = 0..file.level_count().clamp(1, size.max_element().ilog2() + 1);
        levels.map(|level| file.transcode(level, format, DecodeFlags::NONE).map_err(not_basis)).collect()
    }
}

impl std::fmt::Debug for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Basis({} bytes)", self.file.len())
    }
}
