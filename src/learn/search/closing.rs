//! What follows from the way a stage ended.

use super::Search;
use super::plan::{self, Effort, Task};
use super::stage::{Ending, Running};
use super::workshop::Workshop;
use crate::learn::optimise::Objective;
use crate::learn::shooting::{Shooting, Span};
use crate::learn::{Initialisation, Strategy};
use crate::solve::step::largest;

const WELL_FITTED: f64 = 0.1;
/// Only exponential growth makes a state move by this many deviations for a unit change of one unknown.
const CHAOTIC_SLOPE: f64 = 1e5;
const RESCUES: usize = 10;

impl Search {
    /// Returns how the attempt ended, if it ends here.
    pub(super) fn close(&mut self, task: Task, running: &Running, ending: Ending) -> Option<Ending> {
        match (task, &ending) {
            (Task::Approach(..) | Task::Conclude, Ending::Failed(_))
                if running.iterations() == 0 && self.rescue(task) => {}
            (Task::Conclude, _) if running.cost > WELL_FITTED && self.return_to_legs_if_sensitive() => {
                return Some(Ending::Sensitive);
            }
            (Task::Conclude, _) if running.cost < 0.9 && plan::needs_polish(&self.workshop.fine.problem) => {
                self.tasks.push_front(Task::Polish)
            }
            (Task::Conclude, _) => return Some(ending),
            (Task::Polish, _) => return Some(Ending::Stalled),
            (Task::Recollocate, _) if self.workshop.settings.initialisation == Initialisation::Automatic => {
                // Slopes mislead where the samples are too far apart, or the states jump.
                let (entry, legs) =
                    (self.entry.clone(), self.affordable(plan::short_legs(self.workshop.near()), false));
                if self.free_cost() > 0.5 && self.cost(legs, &self.unknowns.clone()) > self.cost(legs, &entry) {
                    self.unknowns = entry;
                }
            }
            (Task::Approach(Span { leg: Some(_), horizon: 1.0.., .. }, _), _) => {
                let tolerable =
                    self.best_on_legs.as_ref().map_or(WELL_FITTED, |best| WELL_FITTED.min(30.0 * best.0 + 1e-4));
                if running.cost < tolerable {
                    self.best_on_legs = Some((running.cost, self.unknowns.clone()));
                } else if self.return_to_legs_if_sensitive() {
                    return Some(Ending::Sensitive);
                }
            }
            _ => {}
        }
        None
    }

    /// Where errors grow exponentially, the best free run is a flat line that has lost the dynamics.
    fn return_to_legs_if_sensitive(&mut self) -> bool {
        let Some((_, unknowns)) = &self.best_on_legs else { return false };
        let (ground, last) = (self.workshop.near(), self.workshop.near().problem.shared.len().checked_sub(1));
        let mut free_run = Shooting::new(ground, plan::WHOLE, last.into_iter().collect());
        let (mut steepest, mut furthest) = (0.0_f64, 0.0_f64);
        let solved = free_run.visit(unknowns, true, &mut |_, residual, row| {
            (steepest, furthest) = (steepest.max(largest(row)), furthest.max(residual.abs()));
        });
        // A run that is merely unstable is as sensitive, but leaves the data's range.
        let is_sensitive = solved.is_ok() && steepest > CHAOTIC_SLOPE && furthest < 20.0;
        if is_sensitive {
            self.unknowns.clone_from(unknowns);
        }
        is_sensitive
    }

    /// Arranges another try at a task whose first solve failed: with quieter networks, or after a shorter horizon.
    fn rescue(&mut self, task: Task) -> bool {
        let Workshop { settings, fine, .. } = &self.workshop;
        self.rescues += 1;
        let may_quieten = settings.initialisation == Initialisation::Automatic && fine.problem.has_networks();
        if may_quieten && !self.afoot && self.rescues <= 3 {
            fine.problem.last_layers().into_iter().flatten().for_each(|unknown| self.unknowns[unknown] *= 0.1);
            self.tasks.push_front(task);
            return true;
        }
        if settings.strategy == Strategy::Whole || self.rescues > RESCUES {
            return false;
        }
        let span = if let Task::Approach(span, _) = task { span } else { plan::WHOLE };
        self.tasks.push_front(task);
        self.tasks.push_front(Task::Approach(Span { horizon: 0.6 * span.horizon, ..span }, Effort::Brief));
        true
    }
}
