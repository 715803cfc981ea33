//! A system's flow together with its tangents, as something to integrate.

use super::System;
use super::step::Ode;
use super::system::{Blend, Seeds};

#[derive(Clone)]
pub struct Flow {
    pub system: System,
    pub seeds: Seeds,
}

impl Ode for Flow {
    fn rate(&mut self, t: f64, y: &[f64], out: &mut [f64]) {
        if self.seeds.directions == 0 {
            return self.system.flow(t, y, out);
        }
        let ((state, tangents), (rate, slopes)) =
            (y.split_at(self.system.size()), out.split_at_mut(self.system.size()));
        self.system.linearise_flow(t, state, rate, !self.seeds.scalars.is_empty());
        self.system.remember(t, state, rate);
        self.system.push_flow(&self.seeds, tangents, slopes);
    }

    fn blend(&mut self, t: f64, y: &[f64], blend: &Blend, out: &mut [f64]) {
        if self.seeds.directions == 0 {
            return self.system.blend_flow(t, y, blend, out);
        }
        self.rate(t, y, out);
        blend.apply(y, out);
    }

    fn system(&mut self) -> &mut System {
        &mut self.system
    }

    fn linearise(&mut self, t: f64, y: &[f64]) {
        let size = self.system.size();
        self.system.linearise_flow(t, &y[..size], &mut vec![0.0; size], false);
    }
}
