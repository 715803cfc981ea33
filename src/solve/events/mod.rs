//! Finds events, fires them, and carries derivatives across them.

mod agenda;
mod crossing;
mod jump;
mod schedule;

pub(super) use agenda::Agenda;
pub use jump::Jump;

/// Why a jump happens when it does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    /// A clock strikes for the `tick`th time.
    Clock { clock: usize, tick: u64 },
    /// A guard passes onto `side`. Values within `band` of zero cannot be told from it.
    Guard { guard: usize, side: f64, band: f64 },
    /// Crossings of this guard have piled up.
    Rest(usize),
}
