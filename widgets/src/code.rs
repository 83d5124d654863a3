//! Numbered lines of a document, with one line marked.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use rkg_themes::{Role, Run, Syntax, Theme};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::{Pen, Piece, width};

const TAB_STOP: usize = 4;

/// A text whose lines can be reached without reading those before them. Lines count from 0.
#[derive(Debug, PartialEq, Eq)]
pub struct Document {
    pub syntax: Syntax,
    /// The first line of each part that is coloured by itself, in order.
    parts: Vec<(usize, Syntax)>,
    text: Arc<str>,
    lines: Vec<Range<usize>>,
    /// What stands beside each line, where that is not its number.
    margins: Option<Vec<String>>,
    /// The cells that the widest of those takes.
    pub(crate) margin_width: usize,
}

impl Document {
    pub fn new(text: Arc<str>, syntax: Syntax) -> Document {
        let mut start = 0;
        let mut lines = Vec::new();
        for line in text.split_inclusive('\n') {
            lines.push(start..start + line.trim_end_matches('\n').len());
            start += line.len();
        }
        Document {
            syntax,
            parts: Vec::new(),
            text,
            margins: None,
            margin_width: lines.len().to_string().len().max(3),
            lines,
        }
    }

    /// Numbers the lines in another way, as a notebook's are by cell.
    pub fn with_margins(mut self, margin_of: impl Fn(usize) -> String) -> Document {
        let margins: Vec<_> = (0..self.line_count()).map(margin_of).collect();
        self.margin_width = margins.iter().map(|it| width(it)).fold(3, usize::max);
        self.margins = Some(margins);
        self
    }

    /// Gives it parts, each from its first line on and in a syntax of its own.
    pub fn with_parts(mut self, parts: impl Iterator<Item = (usize, Syntax)>) -> Document {
        self.parts = parts.collect();
        self
    }

    /// The first line and the syntax of the part that a line is in.
    pub fn part_at(&self, index: usize) -> (usize, Syntax) {
        let begun = self.parts.partition_point(|(start, _)| *start <= index);
        self.parts[..begun]
            .last()
            .copied()
            .unwrap_or((0, self.syntax))
    }

    pub(crate) fn margin(&self, index: usize) -> String {
        let given = self.margins.as_ref().and_then(|all| all.get(index));
        given.map_or_else(|| (index + 1).to_string(), String::clone)
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The indentation that all the written ones among these lines have.
    pub fn shared_indentation(&self, lines: Range<usize>) -> usize {
        let lines = lines.map(|index| self.line(index));
        let written = lines.filter(|line| !line.trim().is_empty());
        written.map(indentation).min().unwrap_or(0)
    }

    /// Empty past the end.
    pub fn line(&self, index: usize) -> &str {
        let range = self.lines.get(index);
        range.map_or("", |range| &self.text[range.clone()])
    }
}

/// The runs of some lines of a document. Other lines are plain.
#[derive(Clone, Copy, Default)]
pub struct Colouring<'a> {
    pub first_line: usize,
    pub runs: &'a [Vec<Run>],
}

impl<'a> Colouring<'a> {
    pub(crate) fn of(self, line: usize) -> &'a [Run] {
        let index = line.checked_sub(self.first_line);
        let runs = index.and_then(|index| self.runs.get(index));
        runs.map_or(&[], Vec::as_slice)
    }
}

pub struct Code<'a> {
    pub document: &'a Document,
    /// The first line and the first column in view.
    pub top: usize,
    pub left: usize,
    pub marked: usize,
    pub is_numbered: bool,
    /// The lines of the declaration on show, which get a rule beside them.
    pub extent: Range<usize>,
    /// The lines that a change under review adds, in order. They get a sign in place of the rule.
    pub added: &'a [usize],
    pub colours: Colouring<'a>,
    pub theme: &'a Theme,
}

impl Widget for Code<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let digits = self.document.margin_width;
        for (index, row) in (self.top..self.document.line_count()).zip(area.rows()) {
            let is_marked = index == self.marked;
            let (mark, number_role) = match is_marked {
                true => ("❯", Role::Key),
                false => (" ", Role::Muted),
            };
            let rule = match self.extent.contains(&index) {
                _ if self.added.binary_search(&index).is_ok() => Piece::new(Role::Added, "+"),
                true => Piece::new(Role::Border, "│"),
                false => Piece::plain(" "),
            };
            if is_marked {
                buffer.set_style(row, self.theme[Role::MarkedLine]);
            }

            let mut pen = Pen::new(buffer, self.theme, row);
            pen.write(mark, number_role);
            if self.is_numbered {
                let margin = self.document.margin(index);
                pen.write(&format!("{margin:>digits$} "), number_role);
            }
            pen.pieces(&[rule, Piece::plain(" ")]);
            let (text, runs) = (self.document.line(index), self.colours.of(index));
            write_code(&mut pen, text, 0..text.len(), runs, self.left);
        }
    }
}

/// `text` with each line that is wider than `room` cells carried on after a mark. Nothing is left out.
pub fn fold(text: &str, room: usize) -> String {
    const CARRIED: &str = "\n↪ ";
    const MARK_WIDTH: usize = 2;

    let mut folded = String::with_capacity(text.len());
    let mut column = 0;
    for word in text.split_inclusive([' ', '\n']) {
        let cells = width(word.trim_end_matches('\n'));
        if column + cells > room && cells + MARK_WIDTH <= room {
            folded += CARRIED;
            column = MARK_WIDTH;
        }
        for grapheme in word.graphemes(true) {
            if grapheme != "\n" && column > MARK_WIDTH && advance(column, grapheme) > room {
                folded += CARRIED;
                column = MARK_WIDTH;
            }
            folded += grapheme;
            column = if grapheme == "\n" {
                0
            } else {
                advance(column, grapheme)
            };
        }
    }
    folded
}

/// Writes some bytes of a line, from the column `left` on.
pub(crate) fn write_code(
    pen: &mut Pen<'_>,
    line: &str,
    bytes: Range<usize>,
    mut runs: &[Run],
    left: usize,
) {
    let mut column = 0;
    for (offset, grapheme) in line[bytes.clone()].grapheme_indices(true) {
        if pen.is_full() {
            break;
        }
        while runs
            .first()
            .is_some_and(|run| run.end <= bytes.start + offset)
        {
            runs = &runs[1..];
        }
        let role = runs.first().map_or(Role::Text, |run| run.role);
        let end = advance(column, grapheme);
        if grapheme == "\t" || column < left {
            let visible = end.saturating_sub(column.max(left));
            pen.write(&" ".repeat(visible), role);
        } else {
            pen.write(grapheme, role);
        }
        column = end;
    }
}

/// The column at which the line's text starts.
pub(crate) fn indentation(line: &str) -> usize {
    let blanks = &line[..line.len() - line.trim_start().len()];
    blanks.graphemes(true).fold(0, advance)
}

/// The column after a grapheme that starts at `column`.
pub(crate) fn advance(column: usize, grapheme: &str) -> usize {
    match grapheme {
        "\t" => (column / TAB_STOP + 1) * TAB_STOP,
        _ => column + width(grapheme),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drawn;

    fn lines(text: &str, left: usize, width: u16) -> Vec<String> {
        let document = Document::new(text.into(), Syntax::PLAIN);
        let code = Code {
            document: &document,
            top: 0,
            left,
            marked: 0,
            is_numbered: true,
            extent: 0..1,
            added: &[],
            colours: Colouring::default(),
            theme: &Theme::default(),
        };
        drawn(code, width, document.line_count() as u16)
    }

    #[test]
    fn tabs_reach_their_stops_and_hidden_characters_show() {
        assert_eq!(
            lines("a\tb\n合\tc\u{1b}[0m\u{202e}", 0, 30),
            ["❯  1 │ a   b", "   2   合  c\u{fffd}[0m\u{fffd}"]
        );
    }

    #[test]
    fn a_folded_text_fits_and_loses_nothing() {
        let text = "one two three\n\tfour 合計金額です合計\n";
        assert_eq!(
            fold(text, 9),
            "one two \n↪ three\n\tfour \n↪ 合計金\n↪ 額です\n↪ 合計\n"
        );
        for room in 0..20 {
            assert_eq!(fold(text, room).replace("\n↪ ", ""), text);
        }
    }

    #[test]
    fn wide_characters_are_not_split_at_either_edge() {
        assert_eq!(lines("合計金額です", 1, 14), ["❯  1 │  計金…"]);
        assert_eq!(lines("合計金額です", 0, 14), ["❯  1 │ 合計金…"]);
    }
}
