//! Frees what a constructor has made, if it fails half way.

use crate::{Buffer, Gpu, Pipeline, Texture};

pub(crate) enum Made {
    Buffer(Buffer),
    Texture(Texture),
    Pipeline(Pipeline),
}

impl Gpu {
    /// Runs `make` and, if it fails, frees every buffer, texture and pipeline that it has created. It must put none of those
    /// where they outlive the failure.
    ///
    /// # Errors
    /// That of `make`.
    pub fn all_or_nothing<T, E>(&mut self, make: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let outer = self.registry.journal.replace(Vec::new());
        let outcome = make(self);
        let made = std::mem::replace(&mut self.registry.journal, outer).unwrap_or_default();
        for own in made {
            match own {
                own if outcome.is_ok() => self.registry.note(own),
                Made::Buffer(own) => self.destroy_buffer(own),
                Made::Texture(own) => self.destroy_texture(own),
                Made::Pipeline(own) => self.destroy_pipeline(own),
            }
        }
        outcome
    }

    /// For what the wrapper makes and keeps itself.
    pub(super) fn unnoted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let journal = self.registry.journal.take();
        let result = work(self);
        self.registry.journal = journal;
        result
    }
}
