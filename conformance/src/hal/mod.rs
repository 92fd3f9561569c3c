//! Checks of a backend against computed values. Most stand for a fault that some renderer has shipped.

mod compute;
mod depth;
mod kernels;
mod raster;
mod refusals;
mod shaders;
mod survey;
mod textures;
mod tools;
mod transfers;

use diptych_hal::Gpu;

/// Why a check failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The device refused something that it should do.
    #[error(transparent)]
    Gpu(#[from] diptych_hal::Error),
    /// The device gave the wrong result.
    #[error("{0}")]
    Wrong(String),
}

type Outcome<T = ()> = Result<T, Failure>;

/// One check, which passes on any backend under any built-in target.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// What holds if it passes.
    pub name: &'static str,
    run: fn(&mut Gpu) -> Outcome,
}

impl Check {
    /// Runs it. The few small objects that it makes stay on the device.
    ///
    /// # Errors
    /// [`Failure::Gpu`] if the device refuses what it should do, and [`Failure::Wrong`] if it gives the wrong result.
    pub fn run(&self, gpu: &mut Gpu) -> Result<(), Failure> {
        (self.run)(gpu)
    }
}

macro_rules! checks {
    ($($module:ident::{$($name:ident),+ $(,)?}),+ $(,)?) => {
        &[$($(Check { name: stringify!($name), run: $module::$name }),+),+]
    };
}

/// Every check.
pub const CHECKS: &[Check] = checks![
    raster::{
        the_origin_is_top_left,
        viewports_and_scissors_count_from_the_top,
        culling_follows_the_winding,
        draws_start_at_any_vertex_and_instance,
        a_list_moves_its_block_from_draw_to_draw,
        a_point_lights_one_pixel,
        a_clear_ignores_earlier_state,
        blend_modes_follow_their_formulas,
        floats_blend_or_are_refused,
        srgb_targets_encode_on_clear_draw_and_blend,
        several_targets_take_their_own_outputs,
    },
    depth::{
        depth_is_clipped_to_0_and_1,
        reversed_depth_separates_distant_planes,
        one_depth_texture_is_compared_then_loaded,
        every_layer_and_face_can_be_compared,
        a_stencil_counts_faces_by_their_side,
    },
    textures::{
        two_textures_share_a_sampler,
        every_format_filters_or_is_refused,
        wrap_modes_and_levels_pick_the_right_texel,
        arrays_of_any_length_are_arrays,
        compressed_textures_are_sampled_or_refused,
        cube_edges_have_no_seam,
        vertices_read_float_textures,
    },
    shaders::{
        uniform_fields_arrive_where_rust_put_them,
        a_block_of_one_float_binds,
        signed_division_truncates,
        flat_varyings_arrive_whole,
        long_loops_run_to_their_end,
    },
    transfers::{
        every_format_and_width_comes_back,
        every_format_can_be_drawn_to_and_read,
        new_objects_hold_zeros,
        a_polled_readback_keeps_its_moment,
        passes_are_counted_and_timed,
    },
    kernels::{
        a_2d_kernel_matches_the_cpu,
        a_kernel_fills_one_mip_level,
        a_3d_kernel_matches_the_cpu,
        grids_are_sampled_linearly,
        kernels_round_to_nearest,
    },
    survey::{fragments_are_counted_as_they_are_shaded},
    compute::{compute_feeds_indirect_commands_or_is_refused},
    refusals::{unportable_shaders_are_refused, mistakes_get_typed_errors},
];
