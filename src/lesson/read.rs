//! From the text of a lesson to its steps, with every model and setting checked.

use std::{ops::Range, rc::Rc};

use super::{Block, Choice, FORMAT, Lesson, MOST_BYTES, Setup, Step, setup::KEYS};
use crate::{
    formula::suggestion,
    model::{Model, ModelError, gallery},
};

const MOST_STEPS: usize = 100;
const MOST_CHOICES: usize = 12;
/// Of a step's prose.
const MOST_CHARACTERS: usize = 20_000;

/// A cause, and the part of the file that has it.
type Fault<'a> = (&'a str, String);

/// A heading and what stands under it.
#[derive(Default)]
struct Section<'a> {
    heading: &'a str,
    /// Each line with its key and value.
    settings: Vec<(&'a str, String, &'a str)>,
    file: Option<&'a str>,
    prose: Vec<&'a str>,
}

impl Lesson {
    pub fn parse(text: &str) -> Result<Self, ModelError> {
        if text.len() > MOST_BYTES {
            return Err(ModelError::unplaced(format!("a lesson may have at most {} MB", MOST_BYTES / 1_000_000)));
        }
        // Old Mac line ends. The replacement keeps every place in the text.
        let text = &if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
        lesson(text.trim_start_matches('\u{feff}'))
            .map_err(|(part, cause)| ModelError::at(text, span(text, part), cause))
    }
}

/// Where `part`, which is a slice of `text`, lies in it.
fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn lesson(text: &str) -> Result<Lesson, Fault<'_>> {
    let sections = sections(text)?;
    let (front, steps) = (&sections[0], &sections[1..]);
    let mut lesson = Lesson { title: title(front.heading).into(), ..Lesson::default() };
    for (line, key, value) in &front.settings {
        if key != "format" {
            return Err((line, format!("`{key}` belongs to a step: put it under a `## ` heading")));
        } else if value.parse() != Ok(FORMAT) {
            return Err((line, format!("this lesson is in format {value}, and this Lacuna reads format {FORMAT}")));
        }
    }
    let Step { text: introduction, choices, answer, .. } = prose(front)?;
    if steps.is_empty() || front.file.is_some() || !choices.is_empty() || !answer.is_empty() {
        let cause = "only an introduction goes under the title; begin each step with a line such as `## First step`";
        return Err((front.heading, cause.into()));
    }
    lesson.introduction = introduction;
    let mut model = None;
    for section in steps {
        lesson.steps.push(Step { setup: setup(section, &mut model)?, ..prose(section)? });
    }
    Ok(lesson)
}

fn title(heading: &str) -> &str {
    heading.trim_start_matches('#').trim()
}

/// How many backticks a line begins with.
pub(super) fn fence(line: &str) -> usize {
    line.trim_start().bytes().take_while(|&byte| byte == b'`').count()
}

/// The title's section, and one for each step.
fn sections(text: &str) -> Result<Vec<Section<'_>>, Fault<'_>> {
    let mut lines = text.split('\n').map(str::trim).skip_while(|line| line.is_empty());
    let heading = lines.next().unwrap_or(text);
    if !heading.starts_with('#') || heading.starts_with("##") || title(heading).is_empty() {
        return Err((heading, "a lesson begins with its title, as in `# My lesson`".into()));
    }
    let (mut sections, mut section) = (Vec::new(), Section { heading, ..Section::default() });
    while let Some(line) = lines.next() {
        if line.starts_with("##") || line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_whitespace)) {
            if !line.starts_with("##") || line.starts_with("###") || title(line).is_empty() {
                return Err((line, "a step begins with two `#` and a name, as in `## First step`".into()));
            } else if sections.len() == MOST_STEPS {
                return Err((line, format!("a lesson may have at most {MOST_STEPS} steps")));
            }
            sections.push(std::mem::replace(&mut section, Section { heading: line, ..Section::default() }));
        } else if fence(line) >= 3 {
            let end = lines.find(|end| fence(end) >= fence(line));
            let end = end.ok_or((line, "this model has no line of ``` to end it".into()))?;
            let inside = &text[span(text, line).end..span(text, end).start];
            if section.file.replace(inside.split_once('\n').map_or(inside, |(_, file)| file)).is_some() {
                return Err((line, "a step has one model".into()));
            }
        } else if let Some((key, value)) = setting(line, section.prose.is_empty()) {
            if section.settings.iter().any(|(_, given, _)| *given == key) {
                return Err((line, format!("`{key}` is given twice in this step")));
            } else if !section.prose.is_empty() {
                return Err((line, format!("`{key}:` sets up the page, so it goes straight under the heading")));
            } else if section.settings.len() > KEYS.len() {
                return Err((line, format!("a step has only these keys: {}", KEYS.join(", "))));
            }
            section.settings.push((line, key, value));
        } else if !(line.is_empty() && section.prose.is_empty()) {
            section.prose.push(line);
        }
    }
    sections.push(section);
    Ok(sections)
}

/// Under a heading, any word in small letters before a colon is meant as a key. Further down, only a real one is.
fn setting(line: &str, is_under_heading: bool) -> Option<(String, &str)> {
    let (word, value) = line.split_once(':').map(|(word, value)| (word.trim(), value.trim()))?;
    let key = word.to_lowercase();
    let is_small = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !value.starts_with("//");
    let is_known = key == "format" || KEYS.contains(&key.as_str());
    (if is_under_heading { is_small || is_known } else { is_small && is_known }).then_some((key, value))
}

/// `model` is the last one that a step named.
fn setup<'a>(section: &Section<'a>, model: &mut Option<(Rc<str>, Model)>) -> Result<Option<Setup>, Fault<'a>> {
    let named = section.settings.iter().find(|(_, key, _)| key == "model");
    let file = match (named, section.file) {
        (Some(&(line, ..)), Some(_)) => return Err((line, "this step also has a model between ``` lines".into())),
        (Some(&(line, _, name)), None) => Some(gallery::text(&name.to_lowercase()).ok_or_else(|| {
            let hint = suggestion(name, gallery::MODELS.iter().map(|(name, _)| *name));
            (line, format!("the gallery has no model `{name}`{hint}"))
        })?),
        (None, None) if section.settings.is_empty() => return Ok(None),
        (None, file) => file,
    };
    if let Some(file) = file {
        let parsed = Model::parse(file).map_err(|error| {
            let part = section.file.and_then(|file| file.get(error.span).filter(|_| error.line > 0));
            (part.unwrap_or(section.heading), error.cause)
        })?;
        *model = Some((file.replace("\r\n", "\n").into(), parsed));
    }
    let mut setup = Setup { model: model.as_ref().map(|(file, _)| file.clone()), ..Setup::default() };
    for (line, key, value) in section.settings.iter().filter(|(_, key, _)| key != "model") {
        setup.read(key, value, model.as_ref().map(|(_, model)| model)).map_err(|cause| (*line, cause))?;
    }
    Ok(Some(setup))
}

fn prose<'a>(section: &Section<'a>) -> Result<Step, Fault<'a>> {
    if section.prose.iter().map(|line| line.chars().count()).sum::<usize>() > MOST_CHARACTERS {
        return Err((section.heading, format!("a step may have at most {MOST_CHARACTERS} characters of text")));
    }
    let mut step = Step { title: title(section.heading).into(), ..Step::default() };
    // Whether the line before can be carried on, and then whether it was part of the answer.
    let mut open = None;
    for &whole in &section.prose {
        let quoted = whole.strip_prefix('>').map(str::trim_start);
        let line = quoted.unwrap_or(whole);
        let item = line.strip_prefix(['-', '*']).filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim);
        if let Some(choice) = item.and_then(choice).filter(|_| quoted.is_none()) {
            if !step.trial.is_empty() || !step.answer.is_empty() || step.choices.len() == MOST_CHOICES {
                return Err((whole, format!("a step has one question, with at most {MOST_CHOICES} choices")));
            } else if step.text.is_empty() || choice.text.is_empty() {
                return Err((whole, "a choice needs a question above it, and words after its box".into()));
            }
            step.choices.push(choice);
            open = None;
            continue;
        }
        let blocks = match quoted {
            Some(_) => &mut step.answer,
            None if step.choices.is_empty() => &mut step.text,
            None => &mut step.trial,
        };
        match blocks.last_mut().filter(|_| item.is_none() && open == Some(quoted.is_some())) {
            _ if line.is_empty() => {}
            Some(block) => block.text.extend([" ", line]),
            None => blocks.push(Block { is_item: item.is_some(), text: item.unwrap_or(line).into() }),
        }
        open = (!line.is_empty()).then_some(quoted.is_some());
    }
    Ok(step)
}

fn choice(item: &str) -> Option<Choice> {
    let (mark, text) = item.strip_prefix('[')?.split_once(']')?;
    let is_right = mark.trim().eq_ignore_ascii_case("x");
    (is_right || mark.trim().is_empty()).then(|| Choice { text: text.trim().into(), is_right })
}
