//! Lines of two versions of a text as one diff. Changed lines wrap, so that all of them is seen.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use rkg_themes::{Role, Theme};
use unicode_segmentation::UnicodeSegmentation;

use crate::code::{Colouring, Document, advance, indentation, write_code};
use crate::emphasis::changed_words;
use crate::text::{Pen, thousands};

/// The cells beside the number: the cursor's, the sign's, and a space on each side of the sign.
const GUTTER: usize = 4;
/// Changes with no more unchanged rows than this between them are one hunk.
const SAME_HUNK: usize = 3;

/// Lines count from 0: a removed one in the old text, and the others in the new.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffEntry {
    Context(usize),
    Added(usize),
    Removed(usize),
    /// This many lines are left out.
    Gap(usize),
}

impl DiffEntry {
    pub fn is_change(self) -> bool {
        matches!(self, DiffEntry::Added(_) | DiffEntry::Removed(_))
    }
}

/// A diff, laid out in rows of one width.
#[derive(Debug, PartialEq, Eq)]
pub struct Diff {
    pub old: Arc<Document>,
    pub new: Arc<Document>,
    pub rows: Vec<DiffRow>,
    digits: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DiffRow {
    pub entry: DiffEntry,
    /// The part of the line that is on this row.
    bytes: Range<usize>,
    /// The blank cells before it, which keep a wrapped line at its depth.
    indent: usize,
    /// The part of the line that differs from its counterpart.
    emphasis: Range<usize>,
}

impl Diff {
    pub fn new(old: Arc<Document>, new: Arc<Document>, entries: &[DiffEntry], width: u16) -> Diff {
        let mut diff = Diff {
            digits: old.margin_width.max(new.margin_width),
            rows: Vec::new(),
            old,
            new,
        };
        let room = usize::from(width).saturating_sub(diff.digits + GUTTER);
        let mut rows = Vec::new();
        for run in entries.chunk_by(|one, next| one.is_change() && next.is_change()) {
            let removed = run.partition_point(|entry| matches!(entry, DiffEntry::Removed(_)));
            let texts: Vec<_> = run.iter().map(|&entry| diff.text(entry)).collect();
            let emphases = changed_words(&texts[..removed], &texts[removed..]);
            for ((&entry, text), emphasis) in run.iter().zip(texts).zip(emphases) {
                let room = if entry.is_change() { room } else { usize::MAX };
                rows.extend(fold(text, room).into_iter().map(|(bytes, indent)| DiffRow {
                    entry,
                    bytes,
                    indent,
                    emphasis: emphasis.clone(),
                }));
            }
        }
        diff.rows = rows;
        diff
    }

    /// The rows of each hunk, from its first changed line to its last.
    pub fn hunks(&self) -> Vec<Range<usize>> {
        let mut hunks: Vec<Range<usize>> = Vec::new();
        let rows = self.rows.iter().enumerate();
        for (index, _) in rows.filter(|(_, row)| row.entry.is_change()) {
            match hunks.last_mut() {
                Some(hunk) if index - hunk.end <= SAME_HUNK => hunk.end = index + 1,
                _ => hunks.push(index..index + 1),
            }
        }
        hunks
    }

    fn text(&self, entry: DiffEntry) -> &str {
        match entry {
            DiffEntry::Context(line) | DiffEntry::Added(line) => self.new.line(line),
            DiffEntry::Removed(line) => self.old.line(line),
            DiffEntry::Gap(_) => "",
        }
    }
}

/// The bytes and the indent of each row that `text` takes in `room` cells. A row ends at a space
/// if one is near.
fn fold(text: &str, room: usize) -> Vec<(Range<usize>, usize)> {
    let hanging = (indentation(text) + 2).min(room / 2);
    let mut rows = Vec::new();
    let (mut start, mut indent) = (0, 0);
    loop {
        let room = room - indent;
        let (mut column, mut pause, mut end) = (0, None, text.len());
        for (offset, grapheme) in text[start..].grapheme_indices(true) {
            column = advance(column, grapheme);
            if column > room && offset > 0 {
                end = start + pause.unwrap_or(offset);
                break;
            }
            if grapheme == " " && column > room / 3 * 2 {
                pause = Some(offset + 1);
            }
        }
        rows.push((start..end, indent));
        if end == text.len() {
            return rows;
        }
        (start, indent) = (end, hanging);
    }
}

pub struct DiffView<'a> {
    pub diff: &'a Diff,
    /// The first row in view, and the one with the cursor.
    pub top: usize,
    pub marked: usize,
    pub old_colours: Colouring<'a>,
    pub new_colours: Colouring<'a>,
    pub theme: &'a Theme,
}

impl Widget for DiffView<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let rows = self.diff.rows.iter().enumerate().skip(self.top);
        for ((index, row), area) in rows.zip(area.rows()) {
            let mark = if index == self.marked { "❯" } else { " " };
            Pen::new(buffer, self.theme, area).write(mark, Role::Key);
            self.row(row, after(area, 1), buffer);
        }
    }
}

impl DiffView<'_> {
    fn row(&self, row: &DiffRow, area: Rect, buffer: &mut Buffer) {
        use Role::*;

        let digits = self.diff.digits;
        let mut pen = Pen::new(buffer, self.theme, area);
        let (line, sign, colours, roles) = match row.entry {
            DiffEntry::Context(line) => (line, ' ', self.new_colours, None),
            DiffEntry::Added(line) => {
                let roles = (Added, AddedLine, AddedWord);
                (line, '+', self.new_colours, Some(roles))
            }
            DiffEntry::Removed(line) => {
                let roles = (Removed, RemovedLine, RemovedWord);
                (line, '-', self.old_colours, Some(roles))
            }
            DiffEntry::Gap(count) => {
                let plural = if count == 1 { "" } else { "s" };
                let text = format!("{:>digits$}   {} line{plural}", "┄", thousands(count));
                return pen.write(&text, Muted);
            }
        };
        let number = match row.bytes.start {
            0 if sign == '-' => self.diff.old.margin(line),
            0 => self.diff.new.margin(line),
            _ => "↳".to_owned(),
        };
        pen.write(&format!("{number:>digits$} {sign} "), Muted);
        pen.write(&" ".repeat(row.indent), Text);
        let text = self.diff.text(row.entry);
        write_code(&mut pen, text, row.bytes.clone(), colours.of(line), 0);

        let Some((gutter, whole, word)) = roles else {
            return;
        };
        let code = after(area, digits + GUTTER - 1 + row.indent);
        let column = |offset: usize| {
            let before = &text[row.bytes.start..offset.clamp(row.bytes.start, row.bytes.end)];
            before.graphemes(true).fold(0, advance)
        };
        let (start, end) = (column(row.emphasis.start), column(row.emphasis.end));
        buffer.set_style(area, self.theme[whole]);
        let sign = first(after(area, digits + 1), 1);
        buffer.set_style(sign, self.theme[gutter]);
        buffer.set_style(after(first(code, end), start), self.theme[word]);
    }
}

fn first(row: Rect, cells: usize) -> Rect {
    let width = cells.min(row.width.into()) as u16;
    Rect { width, ..row }
}

fn after(row: Rect, cells: usize) -> Rect {
    let skipped = first(row, cells).width;
    Rect {
        x: row.x + skipped,
        width: row.width - skipped,
        ..row
    }
}

#[cfg(test)]
mod tests {
    use rkg_themes::Syntax;

    use super::DiffEntry::*;
    use super::*;
    use crate::drawn;

    fn diff(old: &str, new: &str, entries: &[DiffEntry], width: u16) -> Diff {
        let document = |text: &str| Arc::new(Document::new(text.into(), Syntax::PLAIN));
        Diff::new(document(old), document(new), entries, width)
    }

    fn view<'a>(diff: &'a Diff, theme: &'a Theme) -> DiffView<'a> {
        DiffView {
            diff,
            top: 0,
            marked: 0,
            old_colours: Colouring::default(),
            new_colours: Colouring::default(),
            theme,
        }
    }

    #[test]
    fn long_lines_wrap_and_lose_nothing() {
        let entries = [Removed(0), Added(0), Gap(1200), Context(1), Added(2)];
        let diff = diff("合計金額です", "pour the tea\n\n\ta\u{1b}", &entries, 16);
        assert_eq!(diff.hunks().first(), Some(&(0..7)));
        assert_eq!(
            drawn(view(&diff, &Theme::default()), 18, 7),
            [
                "❯  1 - 合計金額",
                "   ↳ -   です",
                "   1 + pour the",
                "   ↳ +   tea",
                "   ┄   1,200 lines",
                "   2",
                "   3 +     a\u{fffd}",
            ]
        );
    }

    #[test]
    fn the_words_that_differ_stand_out_after_a_tab() {
        let entries = [Removed(0), Added(0)];
        let diff = diff("\tbrew(green, 3)", "\tbrew(black, 3)", &entries, 30);
        let theme = Theme::bundled("dusk").unwrap();
        let mut buffer = Buffer::empty(Rect::new(0, 0, 30, 2));
        view(&diff, &theme).render(buffer.area, &mut buffer);
        let styled = |role: Role| -> String {
            let cells = buffer.content.iter();
            let cells = cells.filter(|cell| Some(cell.bg) == theme[role].bg);
            cells.map(|cell| cell.symbol()).collect()
        };
        assert_eq!(styled(Role::RemovedWord), "green");
        assert_eq!(styled(Role::AddedWord), "black");
    }
}
