//! The first line of each of Diptych's binary files, which gives its kind and the version of its format.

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
}
