//! The pieces as the CPU gives and reads them, and what is saved.

use diptych_assets::{Bounds, Field, SettingError};
use diptych_hal::{Gpu, Grid};
use glam::{Quat, Vec3, Vec4};

use super::{Debris, GRIDS, PATIENCE};
use crate::{Error, Simulation};

/// One piece of debris, or any rigid body.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Piece {
    /// Where its centre of mass is, in metres.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Its velocity, in metres a second.
    pub velocity: Vec3,
    /// The axis that it spins about, as long as its radians a second.
    pub spin: Vec3,
    /// Whether it sleeps.
    pub is_asleep: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Debris {
    /// Replaces all the pieces with these, which last for ever.
    ///
    /// # Errors
    /// `Setting` if a piece is not finite or there are more than its `count`, and `Gpu` if the device cannot be
    /// written.
    pub fn place(&mut self, gpu: &mut Gpu, pieces: &[Piece]) -> Result<(), Error> {
        let is_finite =
            |own: &Piece| (own.position + own.velocity + own.spin).is_finite() && own.rotation.normalize().is_finite();
        if pieces.len() > self.ring.capacity as usize || !pieces.iter().all(is_finite) {
            return Err(SettingError::new(
                "pieces",
                format_args!("must be finite, and at most {}", self.ring.capacity),
            )
            .into());
        }
        let inner = self.form.inner * self.form.radius * (1.0 - self.settings.variation);
        for (index, grid) in self.state().into_iter().enumerate() {
            let texel = |own: &Piece| {
                let calm = if own.is_asleep { 2.0 * PATIENCE } else { 0.0 };
                let all = [
                    own.position.extend(inner),
                    own.rotation.normalize().into(),
                    own.velocity.extend(calm),
                    own.spin.extend(1.6e7),
                ];
                all[index].to_array()
            };
            let values = pieces.iter().flat_map(texel).chain(std::iter::repeat(0.0));
            gpu.write_grid(grid, &values.take(4 * grid.size().element_product() as usize).collect::<Vec<_>>())?;
        }
        self.ring.rewind(pieces.len() as u32);
        self.ring.haunt(Bounds::around(pieces.iter().map(|own| own.position)), 16_000_000);
        Ok(())
    }

    /// The living pieces, in the order of their slots. Waits for the device.
    ///
    /// # Errors
    /// `Gpu` if the device cannot be read back.
    pub fn pieces(&self, gpu: &mut Gpu) -> Result<Vec<Piece>, Error> {
        let grids: Vec<_> = self.state().into_iter().map(|grid| gpu.read_grid(grid)).collect::<Result<_, _>>()?;
        let texels = (0..self.ring.capacity as usize)
            .map(|slot| [0, 1, 2, 3].map(|index| Vec4::from_slice(&grids[index][4 * slot..])));
        let piece = |[place, turn, motion, spin]: [Vec4; 4]| Piece {
            position: place.truncate(),
            rotation: Quat::from_vec4(turn),
            velocity: motion.truncate(),
            spin: spin.truncate(),
            is_asleep: self.settings.sleep && motion.w > PATIENCE,
            _more: (),
        };
        Ok(texels.filter(|own| own[0].w > 0.0).map(piece).collect())
    }
}

impl Simulation for Debris {
    fn path(&self) -> &str {
        &self.path
    }

    fn grids(&self) -> Vec<(&'static str, Grid)> {
        GRIDS.into_iter().zip(self.state()).collect()
    }

    fn counters(&self) -> Vec<u32> {
        [&self.ring.counters()[..], &self.source.counters()].concat()
    }

    fn set_counters(&mut self, counters: &[u32]) {
        if let Some((&ring, &[a, b, c, d])) = counters.split_first_chunk() {
            self.hits.clear();
            self.ring.set_counters(ring);
            self.source.set_counters([a, b, c, d]);
        }
    }

    fn fields(&self) -> &'static [&'static str] {
        Self::FIELDS
    }

    fn field(&self, gpu: &mut Gpu, index: usize) -> Result<Field, Error> {
        let (pieces, channels) = (self.pieces(gpu)?, [3, 3, 4, 3, 1][index.min(4)]);
        let row = |own: &Piece| {
            let [position, velocity, spin] = [own.position, own.velocity, own.spin].map(|own| own.extend(0.0));
            let all = [position, velocity, own.rotation.into(), spin, Vec4::splat(own.is_asleep.into())];
            all[index.min(4)].to_array().into_iter().take(channels)
        };
        Ok(Field { shape: vec![pieces.len(), channels], values: pieces.iter().flat_map(row).collect() })
    }
}
