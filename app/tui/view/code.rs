//! The Code pane: source, a pack's text, a reply or a diff, and the site beneath a diff.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Widget;
use rkg_query::{counted, local_time};
use rkg_themes::Role;
use rkg_widgets::{Bar, Code, DiffView, Divider, Frame, Piece, cut_start, shorten_place, width};

use super::Canvas;
use crate::tui::compared::Era;
use crate::tui::lanes::Topic;
use crate::tui::layout::Pane;
use crate::tui::list::List;
use crate::tui::painter::Layer;
use crate::tui::panes::changes;
use crate::tui::panes::code::{Shown, Sight};
use crate::tui::place::Place;
use crate::tui::state::State;

/// About how many cells a line's number and marks take.
const GUTTER: usize = 8;

impl Canvas<'_> {
    pub(super) fn code(&mut self, area: Rect, shown: &Shown) {
        let command = self.state.command_lines();
        let heights = [
            Constraint::Fill(1),
            Constraint::Length(command.len() as u16),
        ];
        let [area, beneath] = Layout::vertical(heights).areas(area);
        for (index, (line, row)) in command.into_iter().zip(beneath.rows()).enumerate() {
            let prompt = match (index, self.state.call()) {
                (0, None) => " $ ",
                (0, Some(_)) => " → ",
                _ => "   ",
            };
            let bar = Bar {
                left: vec![Piece::muted(prompt), Piece::new(Role::Key, line)],
                right: Vec::new(),
                theme: self.theme,
            };
            bar.render(row, self.buffer);
        }

        let Some(diff) = shown.diff() else {
            return self.text(area, shown, Layer::Code);
        };
        let coat = |layer: Layer| &self.state.coats[layer as usize];
        let view = DiffView {
            diff,
            top: shown.top,
            marked: shown.cursor,
            old_colours: coat(Layer::Removed).on(&diff.old),
            new_colours: coat(Layer::Code).on(&diff.new),
            theme: self.theme,
        };
        view.render(area, self.buffer);
    }

    /// The site's rows, and the line above them.
    pub(super) fn site(&mut self, area: Rect) {
        let state = self.state;
        let Some(site) = &state.site else {
            return;
        };
        let place = where_is(state, &site.place, usize::from(area.width / 3));
        let mut title = vec![Piece::new(Role::Heading, place), Piece::plain("  ")];
        title.extend_from_slice(&site.caption);
        let divider = Divider {
            title,
            is_focused: state.focus == Pane::Code && state.help.is_none(),
            theme: self.theme,
        };
        divider.render(
            Rect::new(area.x - 1, area.y - 1, area.width + 2, 1),
            self.buffer,
        );

        match (&state.lane(Topic::Site).error, &state.site_code.shown) {
            (Some(error), _) => self.notice(area, vec![Piece::muted(error)]),
            (None, Some(shown)) => self.text(area, shown, Layer::Site),
            (None, None) => {}
        }
    }

    fn text(&mut self, area: Rect, shown: &Shown, layer: Layer) {
        let added = match (&shown.sight, &self.state.changes.compared) {
            (Sight::Source(place), Some(compared)) if place.era == Era::New => {
                compared.added_lines(place.path)
            }
            _ => &[],
        };
        // A site cannot be scrolled sideways, so a long call takes the room of its indentation.
        let is_cut = width(shown.document.line(shown.cursor)) + GUTTER > area.width.into();
        let in_view = shown.top..shown.top + usize::from(area.height);
        let left = match layer == Layer::Site && is_cut {
            true => shown.document.shared_indentation(in_view),
            false => shown.left,
        };
        let code = Code {
            document: &shown.document,
            top: shown.top,
            left,
            marked: shown.cursor,
            // A pack numbers its own lines of code.
            is_numbered: matches!(shown.sight, Sight::Source(_)),
            extent: shown.extent.clone(),
            added,
            colours: self.state.coats[layer as usize].on(&shown.document),
            theme: self.theme,
        };
        code.render(area, self.buffer);
    }
}

pub(super) fn describe_code(state: &State, area: Rect, frame: &mut Frame<'_>) {
    let shown = state.code.shown.as_ref();
    if let Some(shown) = shown {
        frame.scroll = (shown.top..shown.top + state.code.height, shown.rows());
    }
    let item = state.list(state.leader).and_then(List::current);
    frame.footnote = item.map(|item| state.caption_of(item)).unwrap_or_default();
    if let Some(call) = state.call() {
        let time = local_time(call.time, "%b %-d %H:%M:%S");
        let tokens = counted(call.tokens as usize, "token");
        frame
            .title
            .push(Piece::plain(format!("  reply to {}", call.client)));
        return frame
            .summary
            .push(Piece::muted(format!("{time} · {tokens}")));
    }
    if shown.is_some_and(|shown| matches!(shown.sight, Sight::Preview(..))) {
        frame.title.push(Piece::plain("  pack preview"));
        let tokens = state.export().map(|export| counted(export.tokens, "token"));
        return frame.summary.extend(tokens.map(Piece::muted));
    }

    let is_read = state.lane(Topic::Source).error.is_none();
    let place = shown.filter(|_| is_read).and_then(Shown::place);
    let Some(place) = place.or_else(|| item?.place()) else {
        return;
    };
    frame.title.push(Piece::plain("  "));
    let mut size = Vec::new();
    // In a very low pane, a selected site takes the place of the diff.
    let is_on_show = |change: &&_| Place::of_change(change).label == place.label;
    if let Some(change) = state.change().filter(is_on_show) {
        let mark = state.changes.mark_of(change);
        frame.title.push(changes::check_box(mark));
        size = changes::size(change);
        if frame.footnote.is_empty() || state.site.as_ref().is_some_and(|it| it.is_selected) {
            frame.footnote = changes::caption(change, mark);
        }
    }
    if let below @ 1.. = state.code.changes_below() {
        frame.alert = vec![Piece::new(Role::Warning, format!("▼ {below} more"))];
    }

    // The corners, and a space on each side of the title and of the summary.
    let taken = Piece::total_width(&frame.title) + Piece::total_width(&size) + 7;
    let room = usize::from(area.width).saturating_sub(taken);
    let name = cut_start(place.label, room * 2 / 3);
    frame.summary = vec![Piece::muted(where_is(state, &place, room - width(&name)))];
    frame.title.push(Piece::plain(name));
    frame.title.extend(size);
}

fn where_is(state: &State, place: &Place, room: usize) -> String {
    let era = if place.era == Era::Base { "base " } else { "" };
    let room = room.saturating_sub(era.len());
    let cell = place.cell(&state.notebooks);
    let line = cell.map_or_else(|| place.line.to_string(), |cell| cell.to_string());
    format!("{era}{}", shorten_place(&place.path, line, room))
}
