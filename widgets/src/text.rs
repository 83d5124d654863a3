//! Measuring, shortening and writing text, in terminal cells.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rkg_themes::{Role, Theme};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Some text, and the part that it plays.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    pub role: Role,
}

impl Piece {
    pub fn new(role: Role, text: impl Into<String>) -> Piece {
        Piece {
            text: text.into(),
            role,
        }
    }

    pub fn plain(text: impl Into<String>) -> Piece {
        Piece::new(Role::Text, text)
    }

    pub fn muted(text: impl Into<String>) -> Piece {
        Piece::new(Role::Muted, text)
    }

    pub fn total_width(pieces: &[Piece]) -> usize {
        pieces.iter().map(|piece| width(&piece.text)).sum()
    }
}

/// What stands on the screen for one grapheme. Control characters would command the terminal,
/// and direction overrides would show code in another order than the compiler reads it.
pub(crate) fn printable(grapheme: &str) -> &str {
    let is_hidden = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    match grapheme {
        "\t" | "\n" => " ",
        _ if grapheme.contains(is_hidden) => "\u{fffd}",
        _ => grapheme,
    }
}

/// The cells that `text` takes when a widget draws it.
pub fn width(text: &str) -> usize {
    let graphemes = text.graphemes(true);
    graphemes.map(|grapheme| printable(grapheme).width()).sum()
}

/// The end of `text` that fits in `room` cells, after an ellipsis if any is missing.
pub fn cut_start(text: &str, room: usize) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let Some(mut room) = room.checked_sub(1) else {
        return String::new();
    };
    let mut start = text.len();
    for (offset, grapheme) in text.grapheme_indices(true).rev() {
        let Some(rest) = room.checked_sub(width(grapheme)) else {
            break;
        };
        (room, start) = (rest, offset);
    }
    format!("…{}", &text[start..])
}

/// How many bytes from the start of `text` fit in `room` cells.
pub(crate) fn fitting_length(text: &str, room: usize) -> usize {
    let mut used = 0;
    let mut graphemes = text.grapheme_indices(true);
    let first_out = graphemes.find(|(_, grapheme)| {
        used += width(grapheme);
        used > room
    });
    first_out.map_or(text.len(), |(offset, _)| offset)
}

/// `path:line` in `room` cells: with its folders, without the outer ones, or else without the
/// end of the file's name. Empty where too little would be left to recognise.
pub fn shorten_place(path: &str, line: impl std::fmt::Display, room: usize) -> String {
    const LEAST: usize = 7;

    let place = format!("{path}:{line}");
    if width(&place) <= room {
        return place;
    }
    let mut file = place.as_str();
    while let Some((_, rest)) = file.split_once('/') {
        file = rest;
        if file.contains('/') && width(file) + 2 <= room {
            return format!("…/{file}");
        }
    }
    let line = format!("…:{line}");
    match room.saturating_sub(width(&line)) {
        _ if width(file) <= room => file.to_owned(),
        cells @ LEAST.. => format!("{}{line}", &file[..fitting_length(file, cells)]),
        _ => String::new(),
    }
}

/// `1412` as `1,412`.
pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        high => format!("{},{:03}", thousands(high), number % 1000),
    }
}

/// Writes along one row, and ends with an ellipsis if it runs out of room.
pub(crate) struct Pen<'a> {
    buffer: &'a mut Buffer,
    theme: &'a Theme,
    row: Rect,
    x: u16,
    is_full: bool,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(buffer: &'a mut Buffer, theme: &'a Theme, row: Rect) -> Pen<'a> {
        Pen {
            buffer,
            theme,
            row,
            x: row.x,
            is_full: row.is_empty(),
        }
    }

    /// A pen for the last `cells` of the row.
    pub(crate) fn at_end(
        buffer: &'a mut Buffer,
        theme: &'a Theme,
        row: Rect,
        cells: usize,
    ) -> Pen<'a> {
        let width = cells.min(row.width.into()) as u16;
        let x = row.right() - width;
        Pen::new(buffer, theme, Rect { x, width, ..row })
    }

    pub(crate) fn is_full(&self) -> bool {
        self.is_full
    }

    pub(crate) fn pieces(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            self.write(&piece.text, piece.role);
        }
    }

    pub(crate) fn write(&mut self, text: &str, role: Role) {
        // Plain text takes the colours beneath it, which may be those of a marked row.
        let style = match role {
            Role::Text => Style::new(),
            role => self.theme[role],
        };
        for grapheme in text.graphemes(true).map(printable) {
            if self.is_full {
                return;
            }
            if grapheme.width() > usize::from(self.row.right() - self.x) {
                self.overflow();
            } else {
                let room = grapheme.width();
                (self.x, _) = self
                    .buffer
                    .set_stringn(self.x, self.row.y, grapheme, room, style);
            }
        }
    }

    fn overflow(&mut self) {
        self.is_full = true;
        let (last, y) = (self.row.right() - 1, self.row.y);
        let covers_last = last > self.row.x && self.buffer[(last - 1, y)].symbol().width() > 1;
        let x = if covers_last { last - 1 } else { last };
        self.buffer[(x, y)].set_symbol("…");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_loses_its_folders_before_its_name() {
        let shortened = |room| shorten_place("src/flask/sansio/scaffold.py", 42, room);
        assert_eq!(shortened(31), "src/flask/sansio/scaffold.py:42");
        assert_eq!(shortened(30), "…/flask/sansio/scaffold.py:42");
        assert_eq!(shortened(23), "…/sansio/scaffold.py:42");
        assert_eq!(shortened(22), "scaffold.py:42");
        assert_eq!(shortened(11), "scaffol…:42");
        assert_eq!(shortened(10), "");
    }

    #[test]
    fn a_cut_never_splits_a_wide_character() {
        assert_eq!(cut_start("注文.合計", 4), "…計");
        assert_eq!(cut_start("注文.合計", 5), "…合計");
        assert_eq!(cut_start("注文", 0), "");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!(thousands(999), "999");
        assert_eq!(thousands(1_002_030), "1,002,030");
    }
}
