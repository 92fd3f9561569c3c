use diptych_hal::{BufferSlice, Frame};

/// Uniform blocks of one frame, and where each is once it has been sent.
pub struct Blocks<T> {
    values: Vec<T>,
    pub sent: Vec<BufferSlice>,
}

impl<T> Default for Blocks<T> {
    fn default() -> Self {
        Self { values: Vec::new(), sent: Vec::new() }
    }
}

impl<T: bytemuck::Pod> Blocks<T> {
    /// A block that is like the last is that block, so that their draws can be one.
    pub fn add(&mut self, value: T) -> usize {
        if self.values.last().is_none_or(|last| bytemuck::bytes_of(last) != bytemuck::bytes_of(&value)) {
            self.values.push(value);
        }
        self.values.len() - 1
    }

    pub fn bytes(&self, index: usize) -> &[u8] {
        bytemuck::bytes_of(&self.values[index])
    }

    pub fn clear(&mut self) {
        self.values.clear();
    }

    pub fn send(&mut self, frame: &mut Frame) {
        self.sent.clear();
        self.sent.extend(self.values.iter().map(|value| frame.uniforms(value)));
    }
}
