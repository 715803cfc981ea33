//! Reading and writing tables.

mod export;
mod files;
mod matching;
mod solutions;

use lacuna::data::{self, Dataset};
use lacuna::model::Model;

/// Two states and a parameter, with these lines under `[learn]`.
fn model(learn: &str) -> Model {
    let text = format!(
        "format = 1\n[parameters]\ndose = 1\n[equations]\nhare = \"-hare\"\nv = \"dose\"\n\
         [initial]\nhare = 1\nv = 0\n[time]\nend = 1\nsave = 0.5\n[learn]\n{learn}"
    );
    Model::parse(&text).unwrap()
}

fn read(text: &str) -> Dataset {
    data::read(text.as_bytes(), &model("")).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str, learn: &str) -> String {
    data::read(text.as_bytes(), &model(learn)).unwrap_err().to_string()
}
