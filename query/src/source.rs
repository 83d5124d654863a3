//! A file's text by line, and the parts of a declaration that its span does not tell apart.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rkg_graph::{Cells, SymbolKind};
use serde::Serialize;

use crate::symbol::Declared;

/// The most characters that are shown of one line in a block of code.
const CODE_WIDTH: usize = 500;
/// The same for a line that is quoted in a list.
const QUOTE_WIDTH: usize = 160;

pub(crate) struct Source {
    text: Arc<str>,
    lines: Vec<Range<usize>>,
    cells: Option<Cells>,
}

/// A line of source with its number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct SourceLine {
    pub line: u32,
    pub text: String,
}

impl Source {
    pub(crate) fn new(text: Arc<str>) -> Source {
        let mut lines = Vec::new();
        let mut start = 0;
        for line in text.split_terminator('\n') {
            lines.push(start..start + line.len());
            start += line.len() + 1;
        }
        Source {
            text,
            lines,
            cells: None,
        }
    }

    pub(crate) fn in_cells(self, cells: Option<Cells>) -> Source {
        Source { cells, ..self }
    }

    /// Whether a line in a symbol's span may be its own. A notebook's section spans the code under
    /// its heading, and owns only the prose.
    pub(crate) fn may_own(&self, symbol: &Declared, line: u32) -> bool {
        let cells = self.cells.as_ref();
        symbol.kind != SymbolKind::Section || cells.is_none_or(|cells| cells.is_prose(line))
    }

    /// Whether no boundary between a notebook's cells lies on `line`, or between it and `site`.
    pub(crate) fn is_in_cell_of(&self, site: u32, line: u32) -> bool {
        self.cells.as_ref().is_none_or(|cells| {
            let cell = |line| cells.locate(line).map(|place| place.cell);
            cell(site) == cell(line) && !cells.is_marker(line)
        })
    }

    pub(crate) fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// Counted from 1. A line that the file does not have is empty.
    pub(crate) fn line(&self, number: u32) -> &str {
        let range = self.lines.get((number as usize).wrapping_sub(1));
        range.map_or("", |range| &self.text[range.clone()])
    }

    pub(crate) fn numbered(&self, line: u32) -> SourceLine {
        let text = clip_code(self.line(line));
        SourceLine { line, text }
    }

    /// A line as a list quotes it.
    pub(crate) fn quote(&self, number: u32) -> String {
        shorten(self.line(number).trim())
    }

    /// A declaration's lines, from the doc comment above it to its end.
    pub(crate) fn extent(&self, symbol: &Declared) -> RangeInclusive<u32> {
        let span = symbol.location().span;
        let mut start = span.start_line;
        while symbol.doc.is_some() && start > 1 && is_comment(self.line(start - 1)) {
            start -= 1;
        }
        start..=span.end_line.min(self.line_count())
    }

    /// The lines of a declaration's doc: the comment above it, or the string that opens its body.
    pub(crate) fn doc_lines(&self, symbol: &Declared) -> Range<u32> {
        let location = symbol.location();
        let above = *self.extent(symbol).start()..location.span.start_line;
        if symbol.doc.is_none() || !above.is_empty() {
            return above;
        }
        let is_file = symbol.id.qualified.is_empty();
        let first = if is_file {
            1
        } else {
            location.header_end_line + 1
        };
        let opening = self.line(first).trim_start().trim_start_matches('r');
        let Some(quotes) = opening
            .get(..3)
            .filter(|text| ["\"\"\"", "'''"].contains(text))
        else {
            return above;
        };
        let closes = |&line: &u32| self.line(line).matches(quotes).count() > (line == first).into();
        let last = (first..=location.span.end_line).find(closes);
        last.map_or(above, |last| first..last + 1)
    }

    /// The line on which the brackets that `first` opens are closed, if it is within `reach` lines.
    pub(crate) fn closing_line(&self, first: u32, reach: u32) -> Option<u32> {
        let mut open = 0;
        (first..=self.line_count().min(first + reach)).find(|&line| {
            open += self.brackets_opened(line);
            open <= 0
        })
    }

    /// How many more brackets a line opens than it closes.
    pub(crate) fn brackets_opened(&self, line: u32) -> i32 {
        let change = |byte| match byte {
            b'(' | b'[' | b'{' => 1,
            b')' | b']' | b'}' => -1,
            _ => 0,
        };
        self.line(line).bytes().map(change).sum()
    }

    pub(crate) fn is_blank(&self, line: u32) -> bool {
        self.line(line).trim().is_empty()
    }

    pub(crate) fn indent(&self, line: u32) -> usize {
        let text = self.line(line);
        text.len() - text.trim_start().len()
    }
}

pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line == "*"
        || ["//", "/*", "* ", "*/"]
            .iter()
            .any(|mark| line.starts_with(mark))
}

/// A text cut to the length that suits one row of a list.
pub(crate) fn shorten(text: &str) -> String {
    clip(text, QUOTE_WIDTH)
}

/// A line cut to the length that suits a block of code.
pub(crate) fn clip_code(text: &str) -> String {
    clip(text.trim_end(), CODE_WIDTH)
}

fn clip(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
