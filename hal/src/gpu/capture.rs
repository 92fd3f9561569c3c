//! Reads back what each pass leaves in its outputs, with no help from its author.

use glam::UVec3;

use super::Gpu;
use crate::{
    Attachment, BindingKind, Command, Format, FrameData, Load, MAX_GROUPS, Pass, ReadSource, Result, TextureKind,
};

/// One texture that a pass wrote, as the pass left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capture {
    /// The name of the pass.
    pub pass: String,
    /// The name of the pass, for its first output. Others add `.depth` or their number.
    pub name: String,
    /// How it is stored.
    pub format: Format,
    /// Its texels or cells along each axis.
    pub size: UVec3,
    /// Its values in `[z, y, x, channel]` order, however the device stores a grid.
    pub values: Vec<f32>,
    /// What the pass cleared it to, if it did.
    pub cleared: Option<[f32; 4]>,
}

type Wanted = Box<dyn FnMut(&str, Format) -> bool>;

#[derive(Default)]
pub(super) struct Captures {
    pub wanted: Option<Wanted>,
    taken: Vec<Capture>,
}

impl Gpu {
    /// Runs `work`, and captures those outputs of its passes whose name and format are `wanted`. This is slow: the
    /// device is waited for after each. Storage buffers, and depth other than level 0 of a 2D texture, are left out.
    pub fn capture<T>(
        &mut self,
        wanted: impl FnMut(&str, Format) -> bool + 'static,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<Capture>) {
        let outer =
            std::mem::replace(&mut self.captures, Captures { wanted: Some(Box::new(wanted)), taken: Vec::new() });
        let result = work(self);
        (result, std::mem::replace(&mut self.captures, outer).taken)
    }

    /// Submits the recorded frame one pass at a time.
    pub(super) fn submit_capturing(&mut self, wanted: &mut Wanted) -> Result<()> {
        for pass in self.recording.frame.passes.clone() {
            let outputs = self.outputs(&pass);
            let frame = FrameData { passes: vec![pass], _more: () };
            // Again each time, since reading depth back uses the same buffer.
            self.write_stream()?;
            self.backend.submit(&frame, false)?;
            let pass = &frame.passes[0].name;
            for (index, (attachment, load)) in outputs.into_iter().enumerate() {
                let desc = self.texture(attachment.texture)?;
                let is_depth = desc.format.is_depth();
                let name = match index {
                    0 => pass.clone(),
                    _ if is_depth => format!("{pass}.depth"),
                    _ => format!("{pass}.{index}"),
                };
                let is_readable =
                    !is_depth || (desc.format, desc.kind, attachment.level) == (Format::Depth32f, TextureKind::D2, 0);
                if is_readable && wanted(&name, desc.format) {
                    let (size, values) = self.read_output(attachment, frame.passes[0].is_compute())?;
                    let cleared = if let Load::Clear(value) = load { Some(value) } else { None };
                    self.captures.taken.push(Capture {
                        pass: pass.clone(),
                        name,
                        format: desc.format,
                        size,
                        values,
                        cleared,
                    });
                }
            }
        }
        Ok(())
    }

    /// Its attachments, then the storage textures of its dispatches.
    fn outputs(&self, pass: &Pass) -> Vec<(Attachment, Load)> {
        let mut outputs: Vec<_> = pass.colors.iter().chain(&pass.depth).copied().collect();
        let (mut bindings, mut groups) = (&[][..], [&[][..]; MAX_GROUPS]);
        for command in &pass.commands {
            match command {
                Command::Pipeline(pipeline) => bindings = &self.registry.pipelines[*pipeline].bindings,
                Command::Bind { group, resources } => groups[*group as usize] = pass.bound(resources),
                Command::Dispatch(_) | Command::DispatchIndirect(_) => {
                    for binding in bindings.iter().filter(|own| matches!(own.kind, BindingKind::StorageTexture { .. }))
                    {
                        if let Some(written) =
                            groups[binding.slot.group as usize][binding.slot.index as usize].picture()
                            && !outputs.contains(&(written, Load::Keep))
                        {
                            outputs.push((written, Load::Keep));
                        }
                    }
                }
                _ => {}
            }
        }
        outputs
    }

    fn read_output(&mut self, attachment: Attachment, every_layer: bool) -> Result<(UVec3, Vec<f32>)> {
        let Attachment { texture, level, layer } = attachment;
        let texels =
            self.start_readback(ReadSource::Texture(texture, level)).and_then(|copy| self.wait_readback(copy))?;
        if let Some(grid) = self.atlas(texture) {
            return Ok((grid.size(), self.decode_grid(grid, &texels)?));
        }
        let desc = self.texture(texture)?;
        let (size, each) = (desc.level_size(level), texels.len() / desc.level_size(level).z as usize);
        Ok(match every_layer {
            true => (size, desc.format.decode(&texels)),
            false => (size.with_z(1), desc.format.decode(&texels[layer as usize * each..][..each])),
        })
    }
}
