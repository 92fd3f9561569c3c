use diptych_hal::{Blend, Compare, Format, PipelineDesc, Shader, Topology};

/// What a surface is drawn for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    #[default]
    Shade,
    /// The same for an opaque surface in a mirror image, where the passes before shading have left nothing for it.
    Reflect,
    /// Its depth, normal, roughness and ID.
    Prepass,
    /// The back faces of what is blended, which go before its front ones.
    ShadeBack,
    /// The depth of what is blended, where it is opaque. Its own far parts then cannot cover its near ones.
    Core,
    /// Few triangles in the plainest shading, for a small mirror image.
    Sketch,
    Shadow,
    /// Few triangles, for the shadow that scenery takes.
    Silhouette,
    /// Depth and normals, for the shadow mask.
    Receive,
    Normals,
    Count,
    Edges,
    /// A character, where something hides it.
    Hidden,
}

impl Purpose {
    pub const COUNT: usize = 13;

    pub fn flag(self, shader: Shader) -> Shader {
        let name = match self {
            Self::Shade | Self::Reflect | Self::ShadeBack | Self::Sketch => "SHADE",
            Self::Prepass => "PREPASS",
            Self::Core => "CORE",
            Self::Shadow | Self::Silhouette => "SHADOW",
            // It has a shader of its own.
            Self::Receive => return shader,
            Self::Normals => "NORMALS",
            Self::Count => "COUNT",
            Self::Edges => "EDGES",
            Self::Hidden => "HIDDEN",
        };
        shader.flag(name, true)
    }

    /// Whether it takes light.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Shade | Self::Reflect | Self::Sketch)
    }

    /// Whether it draws a part's [`sketch`](diptych_assets::sketch).
    pub fn is_sketchy(self) -> bool {
        matches!(self, Self::Sketch | Self::Silhouette)
    }

    /// The same with all four targets, if it is the pre-pass with marks or shading with the ledger.
    pub fn widened(self, is_wide: bool) -> PipelineDesc {
        let formats = if self == Self::Prepass { crate::prepass::TARGETS } else { crate::afterlight::TARGETS };
        if is_wide { PipelineDesc { colors: formats.into(), ..self.pipeline() } } else { self.pipeline() }
    }

    /// For opaque triangles, with no vertex streams yet.
    pub fn pipeline(self) -> PipelineDesc {
        let lit = PipelineDesc::new(&[Format::Rgba16f]);
        match self {
            Self::Shade | Self::Reflect | Self::ShadeBack | Self::Sketch | Self::Normals => {
                lit.depth(Compare::GreaterEqual, true)
            }
            Self::Prepass => PipelineDesc::new(&crate::prepass::TARGETS[..2]).depth(Compare::GreaterEqual, true),
            Self::Core => PipelineDesc { write_mask: [false; 4], ..lit.depth(Compare::GreaterEqual, true) },
            Self::Shadow => PipelineDesc::new(&[]).depth(Compare::Less, true),
            Self::Silhouette => PipelineDesc { blend: Blend::Max, ..PipelineDesc::new(&[Format::Rg8]) },
            Self::Receive => PipelineDesc::new(&[Format::Rgba8]).depth(Compare::GreaterEqual, true),
            Self::Count => PipelineDesc { blend: Blend::Add, ..lit.depth(Compare::Always, false) },
            Self::Hidden => PipelineDesc { blend: Blend::Max, ..lit.depth(Compare::Less, false) },
            Self::Edges => PipelineDesc { topology: Topology::Lines, ..lit.depth(Compare::GreaterEqual, false) },
        }
    }
}
