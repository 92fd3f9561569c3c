//! Buffers and textures, and the samplers and framebuffers made for them on first use.

use diptych_hal::{
    Attachment, Buffer, BufferDesc, BufferUsage, Format, ListedDraw, Result, Sampler, Spares, Texture, TextureDesc,
    TextureKind,
};
use foldhash::HashMap;
use glow::{HasContext, PixelUnpackData};
use slotmap::SecondaryMap;

use crate::state::State;
use crate::{convert, driver_error};

#[derive(Default)]
pub(crate) struct Resources {
    pub buffers: SecondaryMap<Buffer, (glow::Buffer, BufferDesc)>,
    pub textures: SecondaryMap<Texture, (glow::Texture, TextureDesc)>,
    /// For readbacks.
    pub staging: Spares<glow::Buffer>,
    /// Levels of compressed textures that nothing has written. GL cannot clear them, and most are written at once.
    blank: Vec<(Texture, u32)>,
    samplers: HashMap<Sampler, glow::Sampler>,
    framebuffers: HashMap<Vec<Attachment>, glow::Framebuffer>,
    framebuffer_key: Vec<Attachment>,
    /// Holds the lists of the pass that is running, for multi-draw.
    lists: Option<glow::Buffer>,
    /// For clearing and reading one picture at a time.
    scratch_framebuffer: Option<glow::Framebuffer>,
}

/// GL rounds a uniform block up to 16 bytes and wants all of that bound, so every buffer has room for it.
fn padded_size(desc: &BufferDesc) -> usize {
    desc.size.next_multiple_of(16) as usize
}

impl Resources {
    pub fn create_buffer(&mut self, gl: &glow::Context, handle: Buffer, desc: &BufferDesc) -> Result<()> {
        let buffer = unsafe { gl.create_buffer() }.map_err(driver_error)?;
        self.buffers.insert(handle, (buffer, *desc));
        let hint = if desc.usage == BufferUsage::Stream { glow::STREAM_DRAW } else { glow::STATIC_DRAW };
        unsafe { gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer)) };
        unsafe { gl.buffer_data_u8_slice(glow::COPY_WRITE_BUFFER, &vec![0; padded_size(desc)], hint) };
        Ok(())
    }

    pub fn write_buffer(&self, gl: &glow::Context, handle: Buffer, offset: u32, bytes: &[u8]) {
        let (buffer, desc) = &self.buffers[handle];
        unsafe {
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(*buffer));
            if desc.usage == BufferUsage::Stream {
                // Fresh storage, so that the write does not wait for frames that still read the old.
                gl.buffer_data_size(glow::COPY_WRITE_BUFFER, padded_size(desc) as i32, glow::STREAM_DRAW);
            }
            gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset as i32, bytes);
        }
    }

    pub fn send_lists(&mut self, gl: &glow::Context, draws: &[ListedDraw]) -> Result<()> {
        if self.lists.is_none() {
            self.lists = Some(unsafe { gl.create_buffer() }.map_err(driver_error)?);
        }
        unsafe { gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, self.lists) };
        unsafe { gl.buffer_data_u8_slice(glow::DRAW_INDIRECT_BUFFER, bytemuck::cast_slice(draws), glow::STREAM_DRAW) };
        Ok(())
    }

    pub fn destroy_buffer(&mut self, gl: &glow::Context, handle: Buffer) {
        if let Some((buffer, _)) = self.buffers.remove(handle) {
            unsafe { gl.delete_buffer(buffer) };
        }
    }

    pub fn create_texture(
        &mut self,
        gl: &glow::Context,
        state: &mut State,
        handle: Texture,
        desc: &TextureDesc,
    ) -> Result<()> {
        let texture = unsafe { gl.create_texture() }.map_err(driver_error)?;
        self.textures.insert(handle, (texture, *desc));
        let target = convert::texture_target(desc.kind);
        let (internal, format, ty) = convert::format(desc.format);
        state.edit_texture(gl, target, texture);
        unsafe { gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, desc.levels as i32 - 1) };
        if desc.format.compression().is_some() {
            self.blank.extend((0..desc.levels).map(|level| (handle, level)));
            return Ok(());
        }
        for level in 0..desc.levels {
            let [width, height, layers] = desc.level_size(level).as_ivec3().into();
            let (level, internal, empty) = (level as i32, internal as i32, || PixelUnpackData::Slice(None));
            match faces(desc.kind) {
                Some(faces) => faces.for_each(|face| unsafe {
                    gl.tex_image_2d(face, level, internal, width, height, 0, format, ty, empty());
                }),
                None => unsafe {
                    gl.tex_image_3d(target, level, internal, width, height, layers, 0, format, ty, empty())
                },
            }
        }
        // GL leaves new texels undefined.
        state.allow_clears(gl);
        (0..desc.levels)
            .try_for_each(|level| self.each_layer(gl, state, handle, level, |_| clear(gl, desc.format, 0, [0.0; 4])))
    }

    /// Before anything is drawn.
    pub fn zero_blank_levels(&mut self, gl: &glow::Context, state: &mut State) {
        for (texture, level) in std::mem::take(&mut self.blank) {
            self.write_texture(gl, state, texture, level, &vec![0; self.textures[texture].1.level_bytes(level)]);
        }
    }

    pub fn write_texture(&mut self, gl: &glow::Context, state: &mut State, handle: Texture, level: u32, texels: &[u8]) {
        self.blank.retain(|&own| own != (handle, level));
        let (texture, desc) = &self.textures[handle];
        let target = convert::texture_target(desc.kind);
        let (internal, format, ty) = convert::format(desc.format);
        let [width, height, layers] = desc.level_size(level).as_ivec3().into();
        let (level, data) = (level as i32, |texels| PixelUnpackData::Slice(Some(texels)));
        state.edit_texture(gl, target, *texture);
        match faces(desc.kind) {
            _ if desc.format.compression().is_some() => unsafe {
                gl.compressed_tex_image_2d(
                    target,
                    level,
                    internal as i32,
                    width,
                    height,
                    0,
                    texels.len() as i32,
                    texels,
                )
            },
            Some(faces) => faces.zip(texels.chunks(texels.len() / layers as usize)).for_each(|(face, texels)| unsafe {
                gl.tex_sub_image_2d(face, level, 0, 0, width, height, format, ty, data(texels));
            }),
            None => unsafe {
                gl.tex_sub_image_3d(target, level, 0, 0, 0, width, height, layers, format, ty, data(texels))
            },
        }
    }

    pub fn destroy_texture(&mut self, gl: &glow::Context, handle: Texture) {
        let uses_it = |attachments: &Vec<Attachment>| attachments.iter().any(|attached| attached.texture == handle);
        for (_, framebuffer) in self.framebuffers.extract_if(|attachments, _| uses_it(attachments)) {
            unsafe { gl.delete_framebuffer(framebuffer) };
        }
        self.blank.retain(|own| own.0 != handle);
        if let Some((texture, _)) = self.textures.remove(handle) {
            unsafe { gl.delete_texture(texture) };
        }
    }

    pub fn sampler(&mut self, gl: &glow::Context, desc: Sampler) -> Result<glow::Sampler> {
        if let Some(&sampler) = self.samplers.get(&desc) {
            return Ok(sampler);
        }
        let sampler = unsafe { gl.create_sampler() }.map_err(driver_error)?;
        let set = |name, value: u32| unsafe { gl.sampler_parameter_i32(sampler, name, value as i32) };
        set(glow::TEXTURE_MAG_FILTER, convert::filter(desc.magnify, None));
        set(glow::TEXTURE_MIN_FILTER, convert::filter(desc.minify, Some(desc.mip)));
        set(glow::TEXTURE_WRAP_S, convert::wrap(desc.wrap[0]));
        set(glow::TEXTURE_WRAP_T, convert::wrap(desc.wrap[1]));
        set(glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE);
        if let Some(compare) = desc.compare {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            set(glow::TEXTURE_COMPARE_FUNC, convert::compare(compare));
        }
        self.samplers.insert(desc, sampler);
        Ok(sampler)
    }

    /// Binds the framebuffer that has these attachments, colours first.
    pub fn bind_framebuffer(
        &mut self,
        gl: &glow::Context,
        state: &mut State,
        attachments: impl Iterator<Item = Attachment>,
    ) -> Result<()> {
        self.framebuffer_key.clear();
        self.framebuffer_key.extend(attachments);
        if let Some(&framebuffer) = self.framebuffers.get(&self.framebuffer_key) {
            state.framebuffer(gl, framebuffer);
            return Ok(());
        }
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(driver_error)?;
        state.framebuffer(gl, framebuffer);
        let points = (0..).zip(&self.framebuffer_key).map(|(index, &attachment)| self.attach(gl, index, attachment));
        select_colors(gl, &points.collect::<Vec<_>>());
        let status = unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) };
        if status != glow::FRAMEBUFFER_COMPLETE {
            unsafe { gl.delete_framebuffer(framebuffer) };
            state.forget_bindings();
            return Err(driver_error(format!("the driver cannot draw to these attachments: {status:#06x}")));
        }
        self.framebuffers.insert(self.framebuffer_key.clone(), framebuffer);
        Ok(())
    }

    pub fn delete(self, gl: &glow::Context) {
        let buffers = self.buffers.into_iter().map(|own| own.1.0).chain(self.lists).chain(self.staging.into_all());
        let framebuffers = self.framebuffers.into_values().chain(self.scratch_framebuffer);
        unsafe {
            buffers.for_each(|own| gl.delete_buffer(own));
            framebuffers.for_each(|own| gl.delete_framebuffer(own));
            self.textures.values().for_each(|own| gl.delete_texture(own.0));
            self.samplers.into_values().for_each(|own| gl.delete_sampler(own));
        }
    }

    /// Attaches each layer of a level in turn, and calls `visit` with its index.
    pub fn each_layer(
        &mut self,
        gl: &glow::Context,
        state: &mut State,
        texture: Texture,
        level: u32,
        mut visit: impl FnMut(u32),
    ) -> Result<()> {
        let framebuffer = match self.scratch_framebuffer {
            Some(framebuffer) => framebuffer,
            None => *self.scratch_framebuffer.insert(unsafe { gl.create_framebuffer() }.map_err(driver_error)?),
        };
        state.framebuffer(gl, framebuffer);
        for layer in 0..self.textures[texture].1.level_size(level).z {
            let point = self.attach(gl, 0, Attachment { texture, level, layer });
            select_colors(gl, &[point]);
            visit(layer);
            unsafe { gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, None, 0) };
        }
        Ok(())
    }

    /// Returns the attachment point that it took.
    fn attach(&self, gl: &glow::Context, index: u32, Attachment { texture, level, layer }: Attachment) -> u32 {
        let (texture, desc) = self.textures[texture];
        let point = match desc.format {
            Format::Depth32f => glow::DEPTH_ATTACHMENT,
            Format::DepthStencil => glow::DEPTH_STENCIL_ATTACHMENT,
            _ => glow::COLOR_ATTACHMENT0 + index,
        };
        let (texture, level) = (Some(texture), level as i32);
        match faces(desc.kind) {
            Some(faces) => unsafe {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, faces.start + layer, texture, level)
            },
            None => unsafe { gl.framebuffer_texture_layer(glow::FRAMEBUFFER, point, texture, level, layer as i32) },
        }
        point
    }
}

/// The 2D targets of the kinds that GL addresses one picture at a time.
fn faces(kind: TextureKind) -> Option<std::ops::Range<u32>> {
    match kind {
        TextureKind::D2 => Some(glow::TEXTURE_2D..glow::TEXTURE_2D + 1),
        TextureKind::Cube => Some(glow::TEXTURE_CUBE_MAP_POSITIVE_X..glow::TEXTURE_CUBE_MAP_POSITIVE_X + 6),
        TextureKind::Array | TextureKind::D3 => None,
        _ => convert::unknown(),
    }
}

/// GL 3.3 calls a framebuffer incomplete if it would draw to or read from a colour that it lacks.
fn select_colors(gl: &glow::Context, points: &[u32]) {
    let colors = match points {
        [colors @ .., glow::DEPTH_ATTACHMENT | glow::DEPTH_STENCIL_ATTACHMENT] => colors,
        colors => colors,
    };
    let colors = if colors.is_empty() { &[glow::NONE] } else { colors };
    unsafe { gl.draw_buffers(colors) };
    unsafe { gl.read_buffer(colors[0]) };
}

/// Clears one attachment of the bound framebuffer.
pub(crate) fn clear(gl: &glow::Context, format: Format, index: u32, value: [f32; 4]) {
    match format {
        Format::Depth32f => unsafe { gl.clear_buffer_f32_slice(glow::DEPTH, 0, &value) },
        Format::DepthStencil => unsafe { gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, value[0], 0) },
        _ if format.is_integer() => unsafe { gl.clear_buffer_u32_slice(glow::COLOR, index, &value.map(|v| v as u32)) },
        _ => unsafe { gl.clear_buffer_f32_slice(glow::COLOR, index, &value) },
    }
}
