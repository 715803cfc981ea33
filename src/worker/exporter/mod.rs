//! The worker that writes numbers as CSV or `.npz`. Each file has a worker to itself, so play goes on meanwhile.

mod figure;
mod run;

pub use figure::{Curves, Field};
pub use run::{MOST_NUMBERS, Run};
use serde::{Deserialize, Serialize};

use super::Service;
use crate::data::{Array, write_npz};

/// The solver's binary serves as the exporter in a worker of this name.
pub const NAME: &str = "exporter";
/// A file reaches the page in parts, each too small to hold it up.
const PART_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub numbers: Numbers,
    pub format: Format,
}

#[derive(Serialize, Deserialize)]
pub enum Numbers {
    Run(Run),
    Curves(Curves),
    Field(Field),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Format {
    Csv,
    Npz,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Percent(usize),
    Part(#[serde(with = "serde_bytes")] Vec<u8>),
    Done(Result<(), String>),
}

#[derive(Default)]
pub struct Exporter {
    request: Option<Request>,
}

impl Service for Exporter {
    type Request = Request;
    type Reply = Reply;

    fn receive(&mut self, request: Request) {
        self.request = Some(request);
    }

    fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        let Some(request) = self.request.take() else { return false };
        let file = write(request, &mut |percent| send(Reply::Percent(percent)));
        let outcome = file.map(|bytes| bytes.chunks(PART_BYTES).for_each(|part| send(Reply::Part(part.to_vec()))));
        send(Reply::Done(outcome));
        false
    }
}

fn write(Request { numbers, format }: Request, progress: &mut dyn FnMut(usize)) -> Result<Vec<u8>, String> {
    let npz = |arrays: Vec<Array>| write_npz(arrays).map_err(|error| error.to_string());
    match (numbers, format) {
        (Numbers::Run(run), Format::Csv) => run.csv(progress),
        (Numbers::Run(run), Format::Npz) => npz(run.arrays(progress)?),
        (Numbers::Curves(curves), Format::Csv) => Ok(curves.csv().into()),
        (Numbers::Curves(curves), Format::Npz) => npz(curves.arrays()),
        (Numbers::Field(field), Format::Csv) => Ok(field.csv().into()),
        (Numbers::Field(field), Format::Npz) => npz(field.arrays()),
    }
}
