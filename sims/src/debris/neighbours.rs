//! Sorts pieces into a hashed grid: by atomics with compute, and else by four layers of the depth test. Both keep the
//! same four slots of each cell, whatever order the device takes them in.

use diptych_hal::{
    BufferDesc, BufferSlice, BufferUsage, Compare, Format, Frame, Gpu, Grid, Load, Pipeline, PipelineDesc, Resource,
    Result, Shader, ShaderFile, Texture, TextureDesc, Topology, block, shader_file,
};

/// As in `cells.wesl` and `bin.wesl`.
const PER_ROW: u32 = 2048;
const WORKGROUP: u32 = 128;

block! {
    pub struct Cells { strides: [u32; 4], per_metre: f32, capacity: u32, _padding: [u32; 2] }
}

enum Table {
    /// The first is filled while the second is emptied.
    Atomic {
        tables: [BufferSlice; 2],
        bin: Pipeline,
    },
    Peeled {
        layers: [Texture; 4],
        peel: [Pipeline; 2],
    },
}

pub struct Neighbours {
    table: Table,
    capacity: u32,
}

fn cell_count(capacity: u32) -> u32 {
    (2 * capacity).next_power_of_two().max(2 * PER_ROW)
}

fn shader(root: ShaderFile) -> Shader {
    Shader::new(root)
        .imports([shader_file!("cells.wesl"), super::Debris::SHADER, crate::particles::Particles::SHADER])
        .block::<Cells>()
}

impl Neighbours {
    pub fn new(gpu: &mut Gpu, path: &str, capacity: u32) -> Result<Self> {
        let cells = cell_count(capacity);
        let table = if gpu.capabilities().compute {
            let desc = BufferDesc { usage: BufferUsage::Storage, size: 16 * cells };
            let mut table = || gpu.create_buffer(path, desc).map(|own| own.slice(0, desc.size));
            Table::Atomic {
                tables: [table()?, table()?],
                bin: gpu.create_compute_pipeline(&shader(shader_file!("bin.wesl")))?,
            }
        } else {
            let mut layer =
                || gpu.create_texture(path, TextureDesc::target(Format::Depth32f, [PER_ROW, cells / PER_ROW]));
            let layers = [layer()?, layer()?, layer()?, layer()?];
            let desc =
                PipelineDesc { topology: Topology::Points, ..PipelineDesc::new(&[]).depth(Compare::Greater, true) };
            let mut compile =
                |is_under| gpu.create_pipeline(&shader(shader_file!("peel.wesl")).flag("UNDER", is_under), &desc);
            Table::Peeled { layers, peel: [compile(false)?, compile(true)?] }
        };
        Ok(Self { table, capacity })
    }

    /// The strides are shares of the table that no small sum brings near a whole, so near cells never share a number.
    pub fn cells(&self, side: f32) -> Cells {
        let count = cell_count(self.capacity);
        let [y, z] = [0.754_877_666, 0.569_840_291].map(|share: f64| (share * f64::from(count)) as u32 | 1);
        Cells { strides: [1, y, z, count - 1], per_metre: side.recip(), capacity: self.capacity, _padding: [0; 2] }
    }

    /// Records the sorting, and gives what `crowd.wesl` reads.
    pub fn sort(&mut self, frame: &mut Frame, path: &str, places: Grid, cells: &Cells) -> [Resource; 4] {
        let (cells, places) = (frame.uniforms(cells).into(), Texture::from(places).into());
        match &mut self.table {
            Table::Atomic { tables, bin } => {
                tables.reverse();
                // Under the step's name, the two run as one pass.
                let mut pass = frame.pass(format_args!("{path}.step"));
                pass.pipeline(*bin).bind(0, &[cells, places, tables[0].into(), tables[1].into()]);
                pass.dispatch([self.capacity.div_ceil(WORKGROUP), 1, 1]);
                [tables[0].into(), Resource::None, Resource::None, Resource::None]
            }
            Table::Peeled { layers, peel } => {
                for (index, &layer) in layers.iter().enumerate() {
                    let above = index.checked_sub(1).map(|index| layers[index]);
                    let mut pass = frame.pass(format_args!("{path}.bin.{index}")).depth(layer, Load::ZERO);
                    pass.pipeline(peel[index.min(1)])
                        .bind(0, &[cells, places, above.into()])
                        .draw(0..self.capacity, 0..1);
                }
                layers.map(Into::into)
            }
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        match self.table {
            Table::Atomic { tables, bin } => {
                tables.into_iter().for_each(|own| gpu.destroy_buffer(own.buffer));
                gpu.destroy_pipeline(bin);
            }
            Table::Peeled { layers, peel } => {
                layers.into_iter().for_each(|own| gpu.destroy_texture(own));
                peel.into_iter().for_each(|own| gpu.destroy_pipeline(own));
            }
        }
    }
}
