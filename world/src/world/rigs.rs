//! The rigs that a game lays on the stack.

use diptych_sims::STEP;

use super::World;
use crate::characters::find_rig;
use crate::{Result, RigPush};

impl World {
    /// Lays a rig on top of the stack. Its `time` and `until` are in seconds from now.
    ///
    /// # Errors
    /// `Setting` if a value is out of range, or it names a rig or a model that is not there.
    pub fn push_rig(&mut self, push: RigPush) -> Result<()> {
        let now = self.time(0.0);
        push.validate().and(find_rig(&self.rigs, &push.rig).map(drop))?;
        push.models.iter().try_for_each(|own| self.actors.find(own).map(drop))?;
        self.pushed.retain(|own| own.end().is_none_or(|end| end >= now - f64::from(STEP)));
        self.pushed.push(RigPush { time: now + push.time, until: push.until.map(|own| now + own), ..push });
        Ok(())
    }

    /// Blends out the last rig that [`push_rig`](Self::push_rig) has left there, and returns its name.
    pub fn pop_rig(&mut self) -> Option<String> {
        let now = self.time(0.0);
        let top = self.pushed.iter_mut().rfind(|own| own.until.is_none_or(|until| until > now))?;
        top.until = Some(now);
        Some(top.rig.clone())
    }
}
