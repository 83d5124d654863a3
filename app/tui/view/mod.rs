//! Draws the state. Nothing here changes it.

mod bars;
mod code;
mod panes;

use std::borrow::Cow;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::{Clear, Widget};
use rkg_themes::{Role, Theme};
use rkg_widgets::{Aside, Field, Notice, Piece, Row, Rows};
use tui_input::Input;

use super::actions::Action;
use super::help::Help;
use super::hints::key_of;
use super::layout::{Pane, split_first_row};
use super::list::{Item, List, RowKey};
use super::panes::blind_spots;
use super::state::{Prompt, State};

pub use panes::tabs;

pub fn draw(frame: &mut Frame<'_>, state: &State, theme: &Theme) {
    let area = frame.area();
    frame.buffer_mut().set_style(area, theme[Role::Text]);
    // The terminal has been resized, and the event that says so is on its way.
    if area.as_size() != state.size {
        return;
    }

    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        state,
        theme,
        cursor: None,
    };
    canvas.header();
    for &(pane, area) in &state.screen.panes {
        canvas.pane(pane, area);
    }
    if let Some(help) = &state.help {
        canvas.help(help);
    }
    canvas.footer();
    if let Some(cursor) = canvas.cursor {
        frame.set_cursor_position(cursor);
    }
}

struct Canvas<'a> {
    buffer: &'a mut Buffer,
    state: &'a State,
    theme: &'a Theme,
    cursor: Option<Position>,
}

impl Canvas<'_> {
    fn help(&mut self, help: &Help) {
        let area = self.state.screen.help;
        Clear.render(area, self.buffer);
        self.buffer.set_style(area, self.theme[Role::Text]);
        let frame = rkg_widgets::Frame {
            title: vec![Piece::new(Role::Key, "Help")],
            summary: Vec::new(),
            footnote: Vec::new(),
            alert: Vec::new(),
            scroll: (help.list.visible(), help.list.items.len()),
            is_focused: true,
            theme: self.theme,
        };
        frame.render(area, self.buffer);

        let is_typing = matches!(self.state.prompt, Some(Prompt::HelpFilter));
        self.query_field(area, &help.filter, is_typing, "filter the keys");
        let rows = Pane::Search.rows(area);
        self.rows(rows, &help.list, Some(true), |_| false);
        if help.list.items.is_empty() {
            self.notice(rows, vec![Piece::muted("No key matches.")]);
        }
    }

    /// The first row inside the frame at `area`.
    fn query_field(&mut self, area: Rect, input: &Input, is_typing: bool, placeholder: &str) {
        let [row, _] = split_first_row(rkg_widgets::Frame::inner(area));
        let key = key_of(self.state, Action::Search).unwrap_or_default();
        let field = Field {
            prompt: &format!("  {key} "),
            value: input.value(),
            cursor: input.cursor(),
            placeholder,
            theme: self.theme,
        };
        let cursor = field.draw(row, self.buffer);
        if is_typing {
            self.cursor = Some(cursor);
        }
    }

    /// Without `focus`, the selection does not show.
    fn rows(
        &mut self,
        area: Rect,
        list: &List,
        focus: Option<bool>,
        is_marked: impl Fn(&Item) -> bool,
    ) {
        let visible = list.visible();
        let items = list.items[visible.clone()].iter();
        let rows: Vec<_> = items.clone().map(|item| self.row_of(item)).collect();
        let margins = items.map(|item| if is_marked(item) { '+' } else { ' ' });
        let selected = list.current().and(list.selected.checked_sub(visible.start));
        let rows = Rows {
            rows: rows.iter().map(Cow::as_ref).zip(margins).collect(),
            selected: focus.and(selected),
            is_focused: focus == Some(true),
            theme: self.theme,
        };
        rows.render(area, self.buffer);
    }

    /// A caller, test or doc that the change affects shows what an agent saw of it. A place
    /// in a notebook shows its cell.
    fn row_of<'i>(&self, item: &'i Item) -> Cow<'i, Row> {
        let mut row = Cow::Borrowed(&item.row);
        let is_a_change = item.change.is_some() && item.key.parent() == Some(RowKey::default());
        if let Some(status) = self.state.exposure_of(item).filter(|_| !is_a_change) {
            row.to_mut().lead.push(blind_spots::mark(status));
        }
        let cell = item.place().and_then(|it| it.cell(&self.state.notebooks));
        if let Some(cell) = cell
            && let Aside::Place { line, .. } = &mut row.to_mut().aside
        {
            *line = cell.to_string();
        }
        row
    }

    fn notice(&mut self, area: Rect, sentences: Vec<Piece>) {
        let notice = Notice {
            lines: sentences.into_iter().map(|piece| vec![piece]).collect(),
            theme: self.theme,
        };
        notice.render(area, self.buffer);
    }
}
