//! The methods that an integrator has at hand.

use super::chebyshev::Chebyshev;
use super::explicit::Explicit;
use super::exponential::Exponential;
use super::implicit::Implicit;
use super::pairs::{TSITOURAS, VERNER};
use super::{Layout, Method, Ode, Stepper};

#[derive(Clone)]
pub struct Steppers {
    pub layout: Layout,
    explicit: Explicit,
    chebyshev: Chebyshev,
    exponential: Option<Exponential>,
    implicit: Option<Implicit>,
}

impl Steppers {
    pub fn new(layout: Layout, interpolates: bool) -> Self {
        let explicit = Explicit::new(if interpolates { &TSITOURAS } else { &VERNER });
        Self { layout, explicit, chebyshev: Chebyshev::new(layout), exponential: None, implicit: None }
    }

    /// Builds a method's tables when it is first needed.
    pub fn ready(&mut self, method: Method, ode: &mut dyn Ode) {
        match method {
            Method::Exponential if self.exponential.is_none() => {
                self.exponential = Some(Exponential::new(self.layout, ode.system().grid().shape));
            }
            Method::Implicit if self.implicit.is_none() => {
                self.implicit = ode.system().band().map(|band| Implicit::new(self.layout, band));
            }
            _ => (),
        }
    }

    pub(super) fn get(&mut self, method: Method) -> &mut dyn Stepper {
        match (method, &mut self.exponential, &mut self.implicit) {
            (Method::Exponential, Some(exponential), _) => exponential,
            (Method::Implicit, _, Some(implicit)) => implicit,
            (Method::Chebyshev, ..) => &mut self.chebyshev,
            _ => &mut self.explicit,
        }
    }
}
