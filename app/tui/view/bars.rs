//! The top line, with the breadcrumb, and the bottom line, with hints, messages and prompts.

use ratatui::widgets::Widget;
use rkg_query::{Exposure, Review, counted};
use rkg_themes::Role;
use rkg_widgets::{Bar, Field, Piece, cut_start, width};

use super::Canvas;
use crate::tui::hints::hints;
use crate::tui::lanes::Topic;
use crate::tui::layout::Pane;
use crate::tui::panes::{blind_spots, findings};
use crate::tui::state::{Prompt, State};

const CRUMB: &str = " › ";
const BASES: &str = "a branch or commit, A..B, --staged, or nothing for the default";

impl Canvas<'_> {
    pub(super) fn header(&mut self) {
        let state = self.state;
        let area = state.screen.header;
        let mut left = vec![
            Piece::new(Role::Brand, " rkg "),
            Piece::new(Role::Heading, format!(" {}", state.name)),
        ];
        let compared = state.changes.compared.as_ref();
        let review = compared.map(|compared| &compared.review);
        let review = review.filter(|it| !it.changes.is_empty() || state.tab == Pane::Changes);
        match (state.commit(), &state.branch) {
            _ if let Some(review) = review => {
                let room = usize::from(area.width).saturating_sub(Piece::total_width(&left));
                left.extend(counts(state, review, room));
            }
            (Some(commit), _) => left.push(Piece::new(Role::Warning, format!(" at {commit}"))),
            (None, Some(branch)) => left.push(Piece::muted(format!(" {}", cut_start(branch, 20)))),
            (None, None) => {}
        }
        left.push(Piece::plain("  "));

        let mut right = warnings(state);
        let freshness = freshness(state);
        let reserved = Piece::total_width(freshness.as_slice());
        let room = usize::from(area.width)
            .saturating_sub(Piece::total_width(&left) + Piece::total_width(&right) + reserved + 1);
        // In a review, the list and the code both name the subject already.
        let is_named = state.tab == Pane::Changes && state.history.is_empty();
        let crumbs = breadcrumb(state, if is_named { 0 } else { room });
        let size = state.status.as_ref().map(|status| {
            let (files, symbols) = (
                counted(status.files, "file"),
                counted(status.symbols, "symbol"),
            );
            format!("  {files} · {symbols} ")
        });
        let size = size.filter(|size| Piece::total_width(&crumbs) + width(size) <= room);
        right.extend(size.map(Piece::muted));
        left.extend(crumbs);
        let used = Piece::total_width(&left) + Piece::total_width(&right);
        right.extend(freshness.filter(|_| used + reserved <= area.width.into()));

        let theme = self.theme;
        Bar { left, right, theme }.render(area, self.buffer);
    }

    pub(super) fn footer(&mut self) {
        let state = self.state;
        let area = state.screen.footer;
        let theme = self.theme;
        let error = state.lane(Topic::Index).error.as_ref();
        let error = error.map(|error| Piece::new(Role::Error, error.as_str()));

        let (left, right) = match (&state.prompt, state.message.clone().or(error)) {
            (Some(asked @ (Prompt::FileName(text) | Prompt::Base(text))), _) => {
                let (prompt, placeholder) = match asked {
                    Prompt::Base(_) => (" base: ", BASES),
                    _ => (" write the pack to: ", "a file name, or esc"),
                };
                let field = Field {
                    prompt,
                    value: text.value(),
                    cursor: text.cursor(),
                    placeholder,
                    theme,
                };
                return self.cursor = Some(field.draw(area, self.buffer));
            }
            (Some(Prompt::Replace(path)), _) => {
                let question = " exists. Replace it? y/n";
                let room = usize::from(area.width).saturating_sub(width(question) + 1);
                let name = cut_start(&path.to_string_lossy(), room);
                let text = format!(" {name}{question}");
                (vec![Piece::new(Role::Warning, text)], Vec::new())
            }
            (_, Some(message)) => (vec![Piece::plain(" "), message], hints(state, 0).1),
            _ => hints(state, area.width.into()),
        };
        Bar { left, right, theme }.render(area, self.buffer);
    }
}

/// What is compared, how much of it is reviewed, and its gravest findings. To fit in `room` cells,
/// the findings lose their words from the last on, and then the names of the two sides go.
fn counts(state: &State, review: &Review, room: usize) -> Vec<Piece> {
    let [base, head] = [&review.base, &review.head].map(|side| cut_start(&side.name, room / 5));
    let mut pieces = vec![Piece::muted(format!("  {base}…{head}"))];
    let (done, total) = (state.changes.reviewed(), review.changes.len());
    if total > 0 {
        let role = if done == total {
            Role::Good
        } else {
            Role::Text
        };
        pieces.push(Piece::new(role, format!("  reviewed {done}/{total}")));
    }
    let mut briefs = Vec::new();
    let kinds = review.findings.chunk_by(|one, next| one.kind == next.kind);
    for same in kinds.filter(|same| same[0].kind.is_grave()) {
        let (mark, words) = (
            findings::mark(same[0].kind),
            same[0].kind.counted(same.len()),
        );
        briefs.push((pieces.len(), format!("  {}{}", mark.text, same.len())));
        pieces.push(Piece::new(mark.role, format!("  {}{words}", mark.text)));
    }
    let status = Exposure::NeverShown;
    let unseen = state.changes.spots.as_ref().map(|it| it.all.count(status));
    if let Some(unseen @ 1..) = unseen {
        let mark = blind_spots::mark(status);
        let brief = format!("  {}{unseen}", mark.text);
        briefs.push((pieces.len(), brief.clone()));
        pieces.push(Piece::new(
            mark.role,
            format!("{brief} {}", status.as_str()),
        ));
    }
    for (index, brief) in briefs.into_iter().rev().chain([(0, String::new())]) {
        if Piece::total_width(&pieces) + 2 > room {
            pieces[index].text = brief;
        }
    }
    pieces
}

/// Both words are as wide, so that the line keeps still. Without a watcher, nothing is promised.
fn freshness(state: &State) -> Option<Piece> {
    let freshness = &state.freshness;
    let is_current = !freshness.is_behind && !freshness.is_catching_up;
    match state.lane(Topic::Index).error {
        _ if !freshness.is_live || state.commit().is_some() => None,
        None if is_current => Some(Piece::new(Role::Good, " ● fresh ")),
        _ => Some(Piece::new(Role::Warning, " ○ stale ")),
    }
}

/// Why the panes may hold less than the repository does.
fn warnings(state: &State) -> Vec<Piece> {
    let mut warnings = Vec::new();
    if let (Some(progress), Some(_)) = (state.progress, state.content) {
        warnings.push(format!("{}…", progress.phase));
    }
    if state.former_request.is_some() {
        warnings.push("comparing…".to_owned());
    }
    if !state.shows_tests {
        warnings.push("tests hidden".to_owned());
    }
    if let Some(status) = state.status.as_ref().filter(|status| status.problems > 0) {
        warnings.push(format!(
            "{} not fully read",
            counted(status.problems, "file")
        ));
    }
    let piece = |text| Piece::new(Role::Warning, format!(" {text} "));
    warnings.into_iter().map(piece).collect()
}

/// The subject, after as many of those before it as fit in `room` cells.
fn breadcrumb(state: &State, room: usize) -> Vec<Piece> {
    let Some(subject) = state.subject.as_ref().filter(|_| room > 0) else {
        return Vec::new();
    };
    let name = cut_start(subject.symbol.label(), room);
    let mut crumbs = vec![Piece::new(Role::Key, name)];
    let elision = Piece::muted(format!("…{CRUMB}"));
    for (index, earlier) in state.history.iter().enumerate().rev() {
        let crumb = Piece::muted(format!("{}{CRUMB}", earlier.symbol.label()));
        let spare = room.saturating_sub(Piece::total_width(&crumbs));
        let reserve = if index > 0 { width(&elision.text) } else { 0 };
        if width(&crumb.text) + reserve > spare {
            crumbs.extend((width(&elision.text) <= spare).then_some(elision));
            break;
        }
        crumbs.push(crumb);
    }
    crumbs.reverse();
    crumbs
}
