//! From answers to text. An answer writes itself into a [`Document`], which is then laid out as
//! text or Markdown. JSON is the answer's own fields.

pub(crate) mod delivery;
pub(crate) mod document;
pub(crate) mod graph;
mod history;
pub(crate) mod impact;
pub(crate) mod json;
mod lists;
pub(crate) mod markdown;
pub(crate) mod text;
mod upkeep;
pub(crate) mod wording;

use std::borrow::Cow;
use std::str::FromStr;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::{Notebooks, tokens};
pub use delivery::Delivery;
use document::Document;
pub use text::Terminal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

impl Format {
    pub const ALL: [Format; 3] = [Format::Text, Format::Markdown, Format::Json];

    pub fn as_str(self) -> &'static str {
        match self {
            Format::Text => "text",
            Format::Markdown => "markdown",
            Format::Json => "json",
        }
    }

    /// What to say where a budget has room for no answer at all.
    pub(crate) fn over_budget(self, budget: usize) -> String {
        let texts: &[&str] = match self {
            Format::Json => &["{\"message\":\"The budget is too small.\"}\n", "{}\n"],
            _ => &["The budget is too small.\n", "…\n"],
        };
        let text = texts.iter().find(|text| tokens::fits(text, budget));
        text.map_or_else(String::new, |text| (*text).to_owned())
    }
}

impl FromStr for Format {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Format> {
        match Format::ALL.into_iter().find(|known| known.as_str() == text) {
            Some(format) => Ok(format),
            None => bail!("\"{text}\" is not a format: choose text, markdown or json"),
        }
    }
}

pub(crate) trait Answer: Serialize + Clone {
    fn write(&self, document: &mut Document);

    /// Shortens each list to about `rows`. What is cut stays counted in the totals.
    fn cut(&mut self, rows: usize);
}

pub(crate) struct Render<'a> {
    pub notebooks: &'a Notebooks,
    pub format: Format,
    pub budget: Option<usize>,
    pub terminal: Terminal,
    pub hides_tests: bool,
}

impl Render<'_> {
    /// The answer, with its lists cut as little as the budget allows, and what is left of it.
    pub(crate) fn answer(&self, answer: &impl Answer) -> Result<(String, Delivery)> {
        let Some(budget) = self.budget else {
            return self.whole(answer);
        };
        let counted = Render {
            terminal: Terminal::default(),
            ..*self
        };
        let (whole, _) = counted.whole(answer)?;
        if tokens::fits(&whole, budget) {
            return self.whole(answer);
        }
        let cut = |rows| {
            let mut shorter = answer.clone();
            shorter.cut(rows);
            shorter
        };
        let fits = |rows| {
            let text = counted.whole(&cut(rows));
            text.is_ok_and(|(text, _)| tokens::fits(&text, budget))
        };
        match tokens::largest(whole.lines().count(), fits) {
            Some(rows) => self.whole(&cut(rows)),
            None => Ok((self.format.over_budget(budget), Delivery::default())),
        }
    }

    fn whole(&self, answer: &impl Answer) -> Result<(String, Delivery)> {
        let mut document = Document {
            hides_tests: self.hides_tests,
            ..Document::default()
        };
        answer.write(&mut document);
        document.locate(self.notebooks);
        let text = match self.format {
            Format::Text => text::lay_out(&document, self.terminal),
            Format::Markdown => markdown::lay_out(&document),
            Format::Json => json::indented(&self.notebooks.in_json(answer)?)?,
        };
        Ok((text, document.delivery()))
    }
}

/// One line's text, with a stand-in for each character that could steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_steering) {
        return Cow::Borrowed(text);
    }
    let stand_in = |character: char| match character {
        '\t' => '\t',
        // Unicode has a picture of each of these: ␛ for escape.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('\u{fffd}'),
        _ if is_steering(character) => '\u{fffd}',
        _ => character,
    };
    Cow::Owned(text.chars().map(stand_in).collect())
}

/// Control characters, and those that break a line or reverse the direction of its text.
fn is_steering(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
