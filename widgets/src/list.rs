//! A list or a flattened tree: one row per name, with its place or its figures at the right.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use rkg_themes::{Role, Theme};
use unicode_segmentation::UnicodeSegmentation;

use crate::text::{Pen, Piece, fitting_length, shorten_place, width};

/// Draws `rows` from the top of its area.
pub struct Rows<'a> {
    /// The visible rows, each with a character for the margin.
    pub rows: Vec<(&'a Row, char)>,
    /// A position in `rows`.
    pub selected: Option<usize>,
    pub is_focused: bool,
    pub theme: &'a Theme,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// In levels of a tree.
    pub depth: usize,
    /// Short marks before the name.
    pub lead: Vec<Piece>,
    pub name: Piece,
    /// Whether the name is a file's, whose dots do not part an owner from a member.
    pub is_file: bool,
    /// Which characters of the name a search matched.
    pub matches: Vec<u32>,
    /// Words after the name.
    pub tags: Vec<Piece>,
    pub aside: Aside,
}

/// What stands at the right edge of a row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Aside {
    Nothing,
    /// Takes the room that the name leaves.
    Place {
        path: String,
        /// A number, or a notebook's cell and line.
        line: String,
    },
    /// Keeps its room, so that it lines up with the other rows'.
    Column(Vec<Piece>),
}

impl Row {
    pub fn new(name: Piece) -> Row {
        Row {
            depth: 0,
            lead: Vec::new(),
            name,
            is_file: false,
            matches: Vec::new(),
            tags: Vec::new(),
            aside: Aside::Nothing,
        }
    }

    /// The column at which the name starts.
    pub fn lead_end(&self) -> usize {
        MARGIN + self.depth * INDENT.len() + Piece::total_width(&self.lead)
    }
}

/// The selection's mark and the margin's.
const MARGIN: usize = 2;
const INDENT: &str = "  ";
/// In a narrower list, few rows would have room for folders, and the column would be ragged.
const WIDE: u16 = 60;
/// With this many cells, a name gives up its end so that the line number stays.
const ROOM_FOR_A_LINE: usize = 24;

impl Widget for Rows<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        // Deep in a tree, every row moves left so that the selected one keeps room for its name.
        let selected = self.selected.and_then(|index| self.rows.get(index));
        let deepest = usize::from(area.width) / 4 / INDENT.len();
        let shift = selected.map_or(0, |(row, _)| row.depth.saturating_sub(deepest));

        for (index, (&(row, margin), line)) in self.rows.iter().zip(area.rows()).enumerate() {
            let is_selected = self.selected == Some(index);
            let (mark, mark_role) = match (is_selected, self.is_focused) {
                (true, true) => ("❯", Role::Key),
                (true, false) => ("›", Role::Muted),
                (false, _) => (" ", Role::Text),
            };
            let indent = INDENT.repeat(row.depth.saturating_sub(shift));
            let padded = Rect {
                width: line.width.saturating_sub(1),
                ..line
            };
            let room = usize::from(padded.width).saturating_sub(MARGIN + indent.len());
            let (name_room, aside) = fit(row, room, area.width >= WIDE);

            let aside_width = Piece::total_width(&aside);
            let taken = aside_width + usize::from(aside_width > 0);
            let beside = Rect {
                width: padded.width.saturating_sub(taken as u16),
                ..padded
            };
            let mut pen = Pen::new(buffer, self.theme, beside);
            pen.write(mark, mark_role);
            pen.write(&margin.to_string(), Role::Good);
            pen.write(&indent, Role::Text);
            pen.pieces(&row.lead);
            write_name(&mut pen, row, name_room);
            for tag in &row.tags {
                pen.write(" ", Role::Text);
                pen.write(&tag.text, tag.role);
            }
            Pen::at_end(buffer, self.theme, padded, aside_width).pieces(&aside);

            match (is_selected, self.is_focused) {
                (true, true) => buffer.set_style(line, self.theme[Role::Selection]),
                (true, false) => buffer.set_style(line, self.theme[Role::RestingSelection]),
                (false, _) => {}
            }
        }
    }
}

/// The cells for the name, and the aside that fits beside it, out of `room` cells.
fn fit(row: &Row, room: usize, shows_folders: bool) -> (usize, Vec<Piece>) {
    let room = room.saturating_sub(Piece::total_width(&row.lead));
    let tags = Piece::total_width(&row.tags) + row.tags.len();
    // Tags may take a third of what there is. Past that they lose their own end.
    let beside_tags = |room: usize| room.saturating_sub(tags).max(room * 2 / 3);

    match &row.aside {
        Aside::Nothing => (usize::MAX, Vec::new()),
        Aside::Column(pieces) => {
            let room = room.saturating_sub(Piece::total_width(pieces) + 1);
            (beside_tags(room), pieces.clone())
        }
        Aside::Place { path, line } => {
            let path = match path.rsplit_once('/') {
                _ if row.is_file && !shows_folders => "",
                Some((_, file)) if !shows_folders => file,
                _ => path,
            };
            let rest = room.saturating_sub(width(&row.name.text) + tags + 1);
            let place = shorten_place(path, line, rest);
            if place.is_empty() && room >= ROOM_FOR_A_LINE {
                // The line is all that tells two sites in one function apart.
                let line = format!(":{line}");
                return (
                    beside_tags(room.saturating_sub(line.len() + 1)),
                    vec![Piece::muted(line)],
                );
            }
            (beside_tags(room), vec![Piece::muted(place)])
        }
    }
}

fn write_name(pen: &mut Pen<'_>, row: &Row, room: usize) {
    let name = row.name.text.as_str();
    let parts = match row.is_file && width(name) > room {
        true => vec![Some(0..fitting_length(name, room.saturating_sub(1))), None],
        false => shorten_name(name, room),
    };
    for part in parts {
        let Some(range) = part else {
            pen.write("…", Role::Muted);
            continue;
        };
        let mut position = name[..range.start].chars().count();
        for grapheme in name[range].graphemes(true) {
            let role = match row.matches.contains(&(position as u32)) {
                true => Role::Match,
                false => row.name.role,
            };
            pen.write(grapheme, role);
            position += grapheme.chars().count();
        }
    }
}

/// The bytes of `Outer.Owner.member` to show in `room` cells, with `None` for each gap. The outer
/// names go first, then the end of the owner's, then all of it, and last the end of the member's.
fn shorten_name(name: &str, room: usize) -> Vec<Option<Range<usize>>> {
    const LEAST_OWNER: usize = 3;

    if width(name) <= room {
        return vec![Some(0..name.len())];
    }
    let fits = |start: usize| width(&name[start..]) < room;
    let starts: Vec<_> = name.match_indices('.').map(|(dot, _)| dot + 1).collect();
    let (member, owners) = starts.split_last().unwrap_or((&0, &[]));
    if let Some(&start) = owners.iter().find(|&&start| fits(start)) {
        return vec![None, Some(start..name.len())];
    }

    let head = |start: usize, cells| Some(start..start + fitting_length(&name[start..], cells));
    let spare = room.saturating_sub(width(&name[*member..]) + 2);
    if *member > 0 && spare >= LEAST_OWNER {
        let owner = owners.last().copied().unwrap_or(0);
        vec![head(owner, spare), None, Some(member - 1..name.len())]
    } else if fits(*member) {
        vec![None, Some(*member..name.len())]
    } else if width(&name[*member..]) == room {
        vec![Some(*member..name.len())]
    } else {
        vec![head(*member, room.saturating_sub(1)), None]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drawn;

    fn placed(name: &str, path: &str) -> Row {
        Row {
            aside: Aside::Place {
                path: path.to_owned(),
                line: "7".to_owned(),
            },
            ..Row::new(Piece::plain(name))
        }
    }

    fn rows<'a>(row: &'a Row, theme: &'a Theme) -> Rows<'a> {
        Rows {
            rows: vec![(row, ' ')],
            selected: Some(0),
            is_focused: true,
            theme,
        }
    }

    fn line(row: &Row, width: u16) -> String {
        drawn(rows(row, &Theme::default()), width, 1).remove(0)
    }

    #[test]
    fn the_path_shortens_before_the_name() {
        let row = placed("Cart.total", "shop/cart.py");
        assert!(line(&row, 60).ends_with(" shop/cart.py:7"));
        assert_eq!(line(&row, 24), "❯ Cart.total  cart.py:7");
        assert_eq!(line(&row, 16), "❯ Cart.total");
    }

    #[test]
    fn a_long_name_leaves_the_line() {
        let row = placed("test_the_cart_adds_up_its_lines", "test_cart.py");
        assert_eq!(line(&row, 28), "❯ test_the_cart_adds_up… :7");
    }

    #[test]
    fn a_long_tag_stops_before_the_line() {
        let row = Row {
            tags: vec![Piece::muted("via Router.add_route")],
            ..placed("Smart.match", "router.ts")
        };
        assert_eq!(line(&row, 30), "❯ Smart.match via Router.… :7");
    }

    #[test]
    fn a_name_keeps_its_most_telling_parts() {
        let row = placed("views.MethodView.dispatch", "a.py");
        assert_eq!(line(&row, 23), "❯ …MethodView.dispatch");
        assert_eq!(line(&row, 19), "❯ Method….dispatch");
        assert_eq!(line(&row, 13), "❯ …dispatch");
        assert_eq!(line(&row, 9), "❯ dispa…");
    }

    #[test]
    fn a_files_row_does_not_repeat_its_name() {
        let row = Row {
            is_file: true,
            ..placed("handler.test.ts", "src/handler.test.ts")
        };
        assert_eq!(line(&row, 24), "❯ handler.test.ts    :7");
        assert_eq!(line(&row, 12), "❯ handler.…");
    }

    #[test]
    fn wide_and_control_characters_keep_the_columns() {
        let row = placed("合計\u{1b}[2J", "a\u{7}.py");
        assert_eq!(line(&row, 22), "❯ 合計\u{fffd}[2J    a\u{fffd}.py:7");
    }

    #[test]
    fn a_very_deep_row_keeps_its_name() {
        let row = Row {
            depth: 200,
            ..placed("render", "a.py")
        };
        assert_eq!(line(&row, 24), "❯       render   a.py:7");
    }

    #[test]
    fn matches_stay_on_their_letters_when_the_name_is_cut() {
        let theme = Theme::default();
        let row = Row {
            matches: vec![5],
            ..placed("Cart.total", "a.py")
        };
        let mut buffer = Buffer::empty(Rect::new(0, 0, 10, 1));
        rows(&row, &theme).render(buffer.area, &mut buffer);
        let is_match = |x: &u16| {
            buffer[(*x, 0)]
                .modifier
                .contains(theme[Role::Match].add_modifier)
        };
        assert_eq!((0..10).filter(is_match).collect::<Vec<_>>(), [3]);
        assert_eq!(buffer[(3, 0)].symbol(), "t");
    }
}
