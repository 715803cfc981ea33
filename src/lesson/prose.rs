//! The little of Markdown that a lesson's text may use. Anything else, HTML included, is plain text.

#[derive(Debug, PartialEq)]
pub struct Block {
    /// A bullet, rather than a paragraph.
    pub is_item: bool,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Bold,
    Italic,
    Code,
}

const MARKS: [(&str, Style); 3] = [("**", Style::Bold), ("*", Style::Italic), ("`", Style::Code)];

/// A text in runs of one style. A mark opens only before a word, so `a*b*c` and `a * b` stay as they are.
pub fn spans(text: &str) -> Vec<(Style, &str)> {
    let (mut spans, mut done, mut follows_word) = (Vec::new(), 0, false);
    for (at, character) in text.char_indices() {
        let opened = MARKS.iter().find_map(|&(mark, style)| Some((mark, style, text[at..].strip_prefix(mark)?)));
        if let Some((mark, style, rest)) = opened.filter(|_| at >= done && !follows_word)
            && let Some((inner, _)) = rest.split_once(mark)
            && !inner.is_empty()
            && inner.trim() == inner
        {
            spans.extend([(Style::Plain, &text[done..at]), (style, inner)]);
            done = at + inner.len() + 2 * mark.len();
        }
        follows_word = character.is_alphanumeric() || matches!(character, ')' | '*');
    }
    spans.push((Style::Plain, &text[done..]));
    spans.retain(|(_, text)| !text.is_empty());
    spans
}
