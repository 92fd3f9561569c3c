//! 2D and 3D arrays of cells. Where kernels are fragment passes, a 3D grid is an atlas of its slices.

use glam::{UVec2, UVec3};

use crate::error::ensure;
use crate::{Capabilities, Format, Gpu, Result, Texture, TextureDesc, TextureKind, TextureUsage};

/// The dimensions and format of a grid: all that a shader needs to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridKind {
    /// Cells of this format along x and y.
    D2(Format),
    /// Cells of this format along x, y and z.
    D3(Format),
}

impl GridKind {
    /// The format of a cell.
    pub fn format(self) -> Format {
        let (Self::D2(format) | Self::D3(format)) = self;
        format
    }

    /// Whether kernels write it by a dispatch, in which case a 3D grid is a true volume.
    pub(super) fn is_dispatched(self, capabilities: &Capabilities) -> bool {
        capabilities.kernel_usage(self.format()) == TextureUsage::Storage
    }

    pub(super) fn workgroup(self) -> UVec3 {
        match self {
            Self::D2(_) => UVec3::new(8, 8, 1),
            Self::D3(_) => UVec3::splat(4),
        }
    }

    pub(super) fn check_writable(self) -> Result<()> {
        let format = self.format();
        let writable =
            !format.is_integer() && !format.is_depth() && format != Format::Rgba8Srgb && format.compression().is_none();
        ensure!(writable, Unsupported, "kernels write linear floats, not {format:?}");
        Ok(())
    }
}

/// A grid to create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridDesc {
    kind: GridKind,
    size: UVec3,
}

impl GridDesc {
    /// A 2D grid of `size` cells.
    pub fn d2(format: Format, size: impl Into<UVec2>) -> Self {
        Self { kind: GridKind::D2(format), size: size.into().extend(1) }
    }

    /// A 3D grid of `size` cells.
    pub fn d3(format: Format, size: impl Into<UVec3>) -> Self {
        Self { kind: GridKind::D3(format), size: size.into() }
    }
}

/// Cells that kernels write and any shader reads. Free it with [`Gpu::destroy_texture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    texture: Texture,
    desc: GridDesc,
}

impl Grid {
    /// Its dimensions and format.
    pub fn kind(self) -> GridKind {
        self.desc.kind
    }

    /// Its cells along each axis; z is 1 for a 2D grid.
    pub fn size(self) -> UVec3 {
        self.desc.size
    }

    /// Where each row of cells starts in the texture, in texels, in `[z, y]` order.
    fn row_starts(self, texture: &TextureDesc) -> impl Iterator<Item = usize> {
        let (cells, width) = (self.size().as_usizevec3(), texture.size.x as usize);
        let columns = width / cells.x;
        (0..cells.z)
            .flat_map(move |z| (0..cells.y).map(move |y| (z / columns * cells.y + y) * width + z % columns * cells.x))
    }
}

impl From<Grid> for Texture {
    fn from(grid: Grid) -> Self {
        grid.texture
    }
}

impl Gpu {
    /// Creates a grid of zeros.
    ///
    /// # Errors
    /// `Unsupported` for an integer, depth, sRGB or compressed format; `Mismatch` if a side is 0; `OverLimit` if its
    /// texture is too large, or past the target's memory.
    pub fn create_grid(&mut self, name: &str, desc: GridDesc) -> Result<Grid> {
        let GridDesc { kind, size } = desc;
        kind.check_writable()?;
        ensure!(size.min_element() > 0, Mismatch, "grid `{name}`: its size {size} has a side of 0");
        let usage = self.capabilities().kernel_usage(kind.format());
        let slice = TextureDesc { usage, ..TextureDesc::new(kind.format(), size.truncate()) };
        let texture = match kind {
            GridKind::D2(_) => slice,
            GridKind::D3(_) if kind.is_dispatched(self.capabilities()) => slice.layered(TextureKind::D3, size.z),
            GridKind::D3(_) => {
                let squarest = (f64::from(size.z) * f64::from(size.y) / f64::from(size.x)).sqrt();
                let columns = (squarest.round() as u32).clamp(1, size.z);
                let tiles = UVec3::new(columns, size.z.div_ceil(columns), 1);
                TextureDesc { size: slice.size.saturating_mul(tiles), ..slice }
            }
        };
        Ok(Grid { texture: self.create_texture_with_cells(name, texture, size)?, desc })
    }

    /// The 3D grid whose slices a texture holds side by side, if it is one.
    pub(crate) fn atlas(&self, texture: Texture) -> Option<Grid> {
        let record = self.registry.textures.get(texture).filter(|record| record.cells != record.desc.size)?;
        Some(Grid { texture, desc: GridDesc::d3(record.desc.format, record.cells) })
    }

    /// Replaces a grid's cells with values in `[z, y, x, channel]` order.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `Mismatch` unless there is one value for each channel of each cell.
    pub fn write_grid(&mut self, grid: Grid, values: &[f32]) -> Result<()> {
        let desc = self.texture(grid.texture)?;
        let channels = desc.format.channels();
        let (given, wanted) = (values.len(), grid.size().as_usizevec3().element_product() * channels);
        ensure!(given == wanted, Mismatch, "a grid of {} takes {wanted} values, not {given}", grid.size());
        let mut texels = vec![0.0; desc.size.as_usizevec3().element_product() * channels];
        for (start, row) in grid.row_starts(&desc).zip(values.chunks(grid.size().x as usize * channels)) {
            texels[start * channels..][..row.len()].copy_from_slice(row);
        }
        self.write_texture(grid.texture, 0, &desc.format.encode(&texels))
    }

    /// A grid's cells in `[z, y, x, channel]` order. Waits for the device.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `Unsupported` in a dry run.
    pub fn read_grid(&mut self, grid: Grid) -> Result<Vec<f32>> {
        let texels = self.read_texture(grid.texture)?;
        self.decode_grid(grid, &texels)
    }

    /// A grid's cells in `[z, y, x, channel]` order, from the bytes of a polled readback of its texture.
    ///
    /// # Errors
    /// `StaleHandle` if it was destroyed; `Mismatch` if the bytes are not as many as its texture has.
    pub fn decode_grid(&self, grid: Grid, texels: &[u8]) -> Result<Vec<f32>> {
        let desc = self.texture(grid.texture)?;
        ensure!(texels.len() == desc.bytes(), Mismatch, "these {} bytes are not a readback of the grid", texels.len());
        let (texel, cells) = (desc.format.bytes(), grid.size().x as usize);
        let rows = grid.row_starts(&desc).map(|start| &texels[start * texel..][..cells * texel]);
        Ok(rows.flat_map(|row| desc.format.decode(row)).collect())
    }
}
