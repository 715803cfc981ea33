//! Tables of observations, in and out.

mod columns;
mod dataset;
mod dates;
mod error;
mod headers;
mod layout;
mod matching;
mod npz;
mod numbers;
mod read;
mod solution;
mod table;

#[cfg(feature = "operators")]
pub(crate) use {columns::Columns, headers::words};

pub use dataset::{Dataset, Run};
pub use error::DataError;
pub use matching::{Matching, Role};
pub use npz::{Array, write_npz};
pub use read::read;
pub use solution::{SolutionCsv, write_csv};
pub use table::{MAX_BYTES, MAX_ROWS, Table};
