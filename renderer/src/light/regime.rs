//! The ways in which a frame's light reaches a surface. Each is a part of its shader's key.

use diptych_hal::Shader;

use crate::mist::Fogs;

/// Where a pixel finds its point and spot lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source {
    /// The frame's uniforms, which hold a few plain ones.
    #[default]
    Listed,
    /// All of the table.
    Table,
    Tiles,
    /// The light pre-pass.
    Buffers,
    /// The pre-pass for lights that treat all as standard, and the tiles for the rest.
    Mixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Regime {
    pub source: Source,
    pub has_shadows: bool,
    pub has_functions: bool,
    /// Whether there is a mask on the screen, a bake, and reflection probes in that.
    pub has_mask: bool,
    pub is_baked: bool,
    pub has_rooms: bool,
    /// Whether the pre-pass writes motion and marks, whether opaque surfaces write the ledger, and whether they read decals.
    pub has_marks: bool,
    pub has_ledger: bool,
    pub has_decals: bool,
    pub fogs: Fogs,
}

impl Regime {
    pub fn has_volumes(self) -> bool {
        matches!(self.source, Source::Buffers | Source::Mixed)
    }

    pub fn has_prepass(self) -> bool {
        self.has_mask || self.has_marks || self.has_volumes()
    }

    /// A frame's regime for one surface, which may be among those of the depth pre-pass.
    pub fn for_surface(self, is_on_screen: bool, is_standard: bool) -> Self {
        let source = match self.source {
            Source::Buffers | Source::Mixed if is_on_screen && is_standard => Source::Buffers,
            Source::Mixed if is_on_screen => Source::Mixed,
            Source::Buffers | Source::Mixed => Source::Tiles,
            other => other,
        };
        let loops = source != Source::Buffers;
        let (has_shadows, has_functions) = (self.has_shadows && loops, self.has_functions && loops);
        let (has_mask, has_decals) = (self.has_mask && is_on_screen, self.has_decals && is_on_screen);
        Self { source, has_shadows, has_functions, has_mask, has_decals, ..self.for_light() }
    }

    /// Less all that only the meshes themselves heed.
    pub fn for_light(self) -> Self {
        Self { has_marks: false, has_ledger: false, has_decals: false, fogs: Fogs::default(), ..self }
    }

    pub fn flag(self, shader: Shader) -> Shader {
        let flags = [
            ("TABLED", self.source != Source::Listed),
            ("LAMP_LOOP", matches!(self.source, Source::Table | Source::Tiles | Source::Mixed)),
            ("TILES", matches!(self.source, Source::Tiles | Source::Mixed)),
            ("BUFFERS", self.has_volumes()),
            ("LAMP_SHADOWS", self.has_shadows),
            ("LAMP_FUNCTIONS", self.has_functions),
            ("SCREEN_MASK", self.has_mask),
            ("BAKED", self.is_baked),
            ("ROOMS", self.has_rooms),
            ("MARKS", self.has_marks),
            ("LEDGER", self.has_ledger),
            ("DECALS", self.has_decals),
        ];
        self.fogs.flag(shader).flags(flags)
    }
}
