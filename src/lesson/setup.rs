//! How a step sets up the page: its `key: value` lines, read and written.

use std::rc::Rc;

use super::{
    CONTROLS, Tab,
    pairs::{self, amend, differences, from_json, json, number},
};
use crate::{
    formula::suggestion,
    learn::{Settings, synthetic::Recipe},
    model::{Model, ModelError, Parameter, edit, gallery},
    solve::timeline::{self, Edit},
    worker::training::Subject,
};

pub const KEYS: [&str; 13] = [
    "model",
    "set",
    "time",
    "play",
    "tab",
    "data",
    "table",
    "training",
    "gradient",
    "operators",
    "edits",
    "hide",
    "cover",
];

#[derive(Debug, Default, PartialEq)]
pub struct Setup {
    /// A model file; the page's own, if no step has named one yet.
    pub model: Option<Rc<str>>,
    pub set: Vec<Parameter>,
    pub time: Option<f64>,
    /// On the Learn tab, this trains.
    pub play: bool,
    pub tab: Tab,
    pub data: Recipe,
    /// Whether to learn from the table that came with the lesson.
    pub table: bool,
    pub training: Settings,
    pub gradient: Option<Subject>,
    /// The Operators tab's settings: a JSON object, or empty.
    pub operators: String,
    pub edits: Vec<Edit>,
    /// Names from [`CONTROLS`].
    pub hide: Vec<&'static str>,
    /// Whether the figures wait for the prediction, which they would give away.
    pub cover: bool,
}

impl Setup {
    /// The model file with the sliders set.
    pub fn file(&self) -> Result<Option<String>, ModelError> {
        let Some(file) = &self.model else { return Ok(None) };
        self.set.iter().try_fold(file.to_string(), |file, parameter| edit::set_parameter(&file, parameter)).map(Some)
    }

    /// Takes any line but `model`, which the reader has already made into `model`.
    pub(super) fn read(&mut self, key: &str, value: &str, model: Option<&Model>) -> Result<(), String> {
        let model = model.ok_or_else(|| format!("`{key}` needs a model; name one first, as in `model: lorenz`"));
        let flag = || pairs::flag(value).ok_or_else(|| format!("`{key}` is yes or no, not `{value}`"));
        match key {
            "set" => {
                let model = model?;
                for (name, value) in pairs::split(value, '=')? {
                    let parameter = &model.parameters[model.parameter_index(name).map_err(|error| error.cause)?];
                    self.set.push(Parameter { value: number(value)?, ..parameter.clone() });
                }
            }
            "time" => {
                let (span, time) = (model?.time, number(value)?);
                if time < span.start || (time > span.end && !span.live) {
                    return Err(format!("the model runs from {} to {}", span.start, span.end));
                }
                self.time = Some(time);
            }
            "play" => self.play = flag()?,
            "table" => self.table = flag()?,
            "cover" => self.cover = flag()?,
            "hide" => {
                let names = CONTROLS.map(|(name, _)| name);
                for word in value.split(',').map(str::trim) {
                    let known = names.into_iter().find(|name| name.eq_ignore_ascii_case(word));
                    self.hide.push(known.ok_or_else(|| format!("`{word}` is not one of {}", names.join(", ")))?);
                }
            }
            "tab" => self.tab = from_json(&format!("{:?}", value.to_lowercase()))?,
            "data" => self.data = from_json(&amend(&json(&Recipe::default()), value)?)?,
            "training" => {
                let tutorial = value.strip_prefix("tutorial").map(|rest| (Settings::tutorial(), rest));
                let (usual, rest) = tutorial.unwrap_or((Settings::default(), value));
                self.training = from_json(&amend(&json(&usual), rest)?)?;
            }
            "gradient" => self.gradient = Some(subject(value, model?)?),
            "operators" => self.operators = pairs::to_json(&pairs::split(value, '=')?),
            "edits" => {
                self.edits = from_json(value)?;
                timeline::check(&self.edits, model?)?;
            }
            _ => {
                let hint = Some(suggestion(key, KEYS)).filter(|hint| !hint.is_empty());
                let hint = hint.unwrap_or_else(|| format!("; the keys are {}", KEYS.join(", ")));
                return Err(format!("a step has no key `{key}`{hint}"));
            }
        }
        Ok(())
    }

    /// Lines that read back as this view. A gallery model is named, with its sliders; any other is written out.
    pub fn write(&self) -> String {
        let file = self.file().ok().flatten();
        let named = file.as_deref().and_then(in_gallery);
        let is_written_out = named.is_none();
        let (model, set) = named.unwrap_or_default();
        let yes = |flag: bool| if flag { "yes".into() } else { String::new() };
        let gradient = self.gradient.as_ref().map(|subject| match subject {
            Subject::State { of, wrt, at: Some(at) } => format!("of = {of}, wrt = {wrt}, at = {at}"),
            Subject::State { of, wrt, at: None } => format!("of = {of}, wrt = {wrt}"),
            Subject::Loss => "loss".into(),
        });
        let values = [
            model.into(),
            set,
            self.time.map(|time| time.to_string()).unwrap_or_default(),
            yes(self.play),
            self.tab.name().to_lowercase(),
            differences(&json(&self.data), &json(&Recipe::default())),
            yes(self.table),
            differences(&json(&self.training), &json(&Settings::default())),
            gradient.unwrap_or_default(),
            differences(&self.operators, ""),
            if self.edits.is_empty() { String::new() } else { json(&self.edits) },
            self.hide.join(", "),
            yes(self.cover),
        ];
        let given = KEYS.iter().zip(values).filter(|(_, value)| !value.is_empty());
        let mut text: String = given.map(|(key, value)| format!("{key}: {value}\n")).collect();
        if let Some(file) = file.filter(|_| is_written_out) {
            // Longer than any fence in the file's own strings.
            let fence = "`".repeat(file.lines().map(super::read::fence).max().unwrap_or(0).max(2) + 1);
            text += &format!("\n{fence}toml\n{}\n{fence}\n", file.trim_end());
        }
        text
    }
}

fn subject(value: &str, model: &Model) -> Result<Subject, String> {
    if value == "loss" {
        return Ok(Subject::Loss);
    }
    let object = amend(r#"{"of":"","wrt":"","at":null}"#, value)?;
    let subject = from_json(&format!(r#"{{"state":{object}}}"#))?;
    if let Subject::State { of, wrt, .. } = &subject {
        model.state_index(of).ok_or_else(|| format!("`of` must be a state of the model, and `{of}` is none"))?;
        model.parameter_index(wrt).map_err(|error| error.cause)?;
    }
    Ok(subject)
}

/// The name of the gallery model that differs from this file by its sliders alone, and those sliders.
fn in_gallery(file: &str) -> Option<(&'static str, String)> {
    let model = Model::parse(file).ok()?;
    gallery::MODELS.iter().filter(|(_, text)| text.contains(&model.title)).find_map(|&(name, text)| {
        let (original, mut text, mut moved) = (Model::parse(text).ok()?, text.to_string(), Vec::new());
        for (was, now) in original.parameters.into_iter().zip(&model.parameters) {
            if was.value != now.value {
                moved.push(format!("{} = {}", was.name, now.value));
                text = edit::set_parameter(&text, &Parameter { value: now.value, ..was }).ok()?;
            }
        }
        (text == file).then(|| (name, moved.join(", ")))
    })
}
