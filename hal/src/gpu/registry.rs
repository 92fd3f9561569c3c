//! What the wrapper remembers of each live object, to validate against.

use std::rc::Rc;

use glam::UVec3;
use slotmap::SlotMap;

use super::undo::Made;
use crate::error::{ensure, error};
use crate::{Buffer, BufferDesc, Pipeline, PipelineDesc, Program, Result, Stream, Texture, TextureDesc};

pub(crate) struct BufferRecord {
    pub name: String,
    pub desc: BufferDesc,
}

pub(crate) struct TextureRecord {
    pub name: String,
    pub desc: TextureDesc,
    /// Its size as a grid, which differs from `desc.size` for an atlas.
    pub cells: UVec3,
    /// Whether it is the wrapper's own, which no budget is charged for.
    pub is_scratch: bool,
}

pub(crate) struct PipelineRecord {
    pub program: Rc<Program>,
    /// Absent for a compute pipeline.
    pub desc: Option<PipelineDesc>,
    pub strides: Vec<u32>,
}

impl PipelineRecord {
    pub fn new(program: Rc<Program>, desc: Option<&PipelineDesc>) -> Self {
        Self {
            program,
            desc: desc.cloned(),
            strides: desc.iter().flat_map(|desc| &desc.streams).map(Stream::stride).collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    pub buffers: SlotMap<Buffer, BufferRecord>,
    pub textures: SlotMap<Texture, TextureRecord>,
    pub pipelines: SlotMap<Pipeline, PipelineRecord>,
    /// How many objects were ever made.
    pub created: u64,
    /// Those made within the innermost `all_or_nothing`.
    pub journal: Option<Vec<Made>>,
}

impl std::ops::Deref for PipelineRecord {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl Registry {
    pub fn note(&mut self, made: Made) {
        if let Some(journal) = &mut self.journal {
            journal.push(made);
        }
    }

    pub fn add_buffer(&mut self, name: &str, desc: BufferDesc) -> Buffer {
        self.created += 1;
        let handle = self.buffers.insert(BufferRecord { name: name.into(), desc });
        self.note(Made::Buffer(handle));
        handle
    }

    pub fn add_texture(&mut self, record: TextureRecord) -> Texture {
        self.created += 1;
        let handle = self.textures.insert(record);
        self.note(Made::Texture(handle));
        handle
    }

    pub fn add_pipeline(&mut self, record: PipelineRecord) -> Pipeline {
        self.created += 1;
        let handle = self.pipelines.insert(record);
        self.note(Made::Pipeline(handle));
        handle
    }

    pub fn buffer(&self, buffer: Buffer) -> Result<&BufferRecord> {
        self.buffers.get(buffer).ok_or_else(|| error!(StaleHandle, "a buffer is used after it was destroyed"))
    }

    pub fn texture(&self, texture: Texture) -> Result<&TextureRecord> {
        self.textures.get(texture).ok_or_else(|| error!(StaleHandle, "a texture is used after it was destroyed"))
    }

    pub fn texture_level(&self, texture: Texture, level: u32) -> Result<&TextureRecord> {
        let record @ TextureRecord { name, desc, .. } = self.texture(texture)?;
        ensure!(level < desc.levels, OutOfBounds, "texture `{name}` has no level {level}: it has {}", desc.levels);
        Ok(record)
    }

    pub fn pipeline(&self, pipeline: Pipeline) -> Result<&PipelineRecord> {
        self.pipelines.get(pipeline).ok_or_else(|| error!(StaleHandle, "a pipeline is used after it was destroyed"))
    }
}
