//! Times passes with elapsed-time queries, since macOS has no GL timestamps.

use std::collections::VecDeque;

use diptych_hal::{Result, Timestamps};
use glow::HasContext;

use crate::driver_error;

/// From `GL_EXT_disjoint_timer_query`.
const GPU_DISJOINT: u32 = 0x8FBB;

#[derive(Default)]
pub(crate) struct Timer {
    spare: Vec<glow::Query>,
    frames: VecDeque<Vec<glow::Query>>,
}

impl Timer {
    pub fn begin(&mut self, gl: &glow::Context) -> Result<glow::Query> {
        let query = self.spare.pop().map_or_else(|| unsafe { gl.create_query() }, Ok).map_err(driver_error)?;
        unsafe { gl.begin_query(glow::TIME_ELAPSED, query) };
        Ok(query)
    }

    pub fn end(&self, gl: &glow::Context) {
        unsafe { gl.end_query(glow::TIME_ELAPSED) };
    }

    pub fn await_frame(&mut self, queries: Vec<glow::Query>) {
        self.frames.push_back(queries);
    }

    /// Takes back the queries of a frame that failed.
    pub fn abandon(&mut self, queries: Vec<glow::Query>) {
        self.spare.extend(queries);
    }

    pub fn delete(self, gl: &glow::Context) {
        self.frames.into_iter().flatten().chain(self.spare).for_each(|own| unsafe { gl.delete_query(own) });
    }

    pub fn poll(&mut self, gl: &glow::Context, es: bool) -> Option<Timestamps> {
        let is_ready =
            |&query: &glow::Query| unsafe { gl.get_query_parameter_u32(query, glow::QUERY_RESULT_AVAILABLE) } != 0;
        let queries = self.frames.pop_front_if(|queries| queries.last().is_none_or(is_ready))?;
        // ES has no core call for 64 bits, and 32 hold four seconds.
        let elapsed = |&query| [0, unsafe { gl.get_query_parameter_u32(query, glow::QUERY_RESULT) }.into()];
        let spans = queries.iter().map(elapsed).collect();
        let disjoint = es && !queries.is_empty() && unsafe { gl.get_parameter_i32(GPU_DISJOINT) } != 0;
        self.spare.extend(queries);
        Some(Timestamps { spans, disjoint, _more: () })
    }
}
