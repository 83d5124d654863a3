//! The course of a review: taking it in, moving through it, marking it, and choosing another.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use rkg_query::{Change, Mark, Marks, ReviewRequest, counted};
use rkg_themes::Role;

use super::compared::Compared;
use super::event::Effect;
use super::layout::Pane;
use super::panes::changes::Changes;
use super::state::State;

/// Whether the user asked for this comparison, and so must hear if it fails.
pub fn is_explicit(request: &ReviewRequest) -> bool {
    request.base.is_some() || request.range.is_some() || request.staged
}

pub fn take_review(state: &mut State, compared: Arc<Compared>, marks: Result<Marks>) {
    if state.former_request.take().is_some() {
        state.changes = Changes::default();
        state.review_pack.built = None;
        state.set_focus(Pane::Changes);
    }
    // Marks that were made while the review was being read are newer than these.
    match marks {
        _ if state.has_marked && state.changes.is_known() => {}
        Ok(marks) => state.changes.show_marks(marks),
        Err(_) if state.changes.is_known() || compared.review.changes.is_empty() => {}
        Err(error) => state.say(Role::Error, format!("{error:#}")),
    }
    let before = state.changes.compared.as_ref();
    if before.is_none_or(|before| before.review != compared.review) {
        let is_news = before.is_some() || !compared.review.changes.is_empty();
        if let (None, Some(note)) = (before, compared.review.notes.first()) {
            state.say(Role::Warning, note);
        }
        if is_news {
            state.note_changed_files();
        }
    }
    state.changes.show(compared, &state.agent.calls);
    settle_tab(state);
}

/// Goes back to the comparison before, or ends the program if this one was its reason to start.
pub fn take_failure(state: &mut State, error: anyhow::Error) {
    if let Some(request) = state.former_request.take() {
        state.request = request;
        state.say(Role::Error, format!("{error:#}"));
        state.refresh();
    } else if is_explicit(&state.request) && !state.changes.is_known() {
        state.ending = Some(Err(error));
    } else {
        state.changes = Changes::default();
        state.changes.error = Some(format!("{error:#}"));
        settle_tab(state);
    }
}

/// Without a diff to show, the program opens on Search after all.
fn settle_tab(state: &mut State) {
    let is_tentative = std::mem::take(&mut state.is_tab_tentative);
    if is_tentative && state.tab == Pane::Changes && state.changes.all().is_empty() {
        state.tab = Pane::Search;
        for pane in [&mut state.focus, &mut state.leader] {
            if *pane == Pane::Changes {
                *pane = Pane::Search;
            }
        }
        state.preview_result();
    }
}

/// `text` is a base, a range, `--staged`, or empty for the default.
pub fn compare_with(state: &mut State, text: &str) {
    let mut request = ReviewRequest::default();
    match text {
        "--staged" => request.staged = true,
        _ if text.contains("..") => request.range = Some(text.to_owned()),
        _ => {
            request.base = Some(text.to_owned()).filter(|text| !text.is_empty());
            request.at.clone_from(&state.request.at);
        }
    }
    let former = std::mem::replace(&mut state.request, request);
    state.former_request.get_or_insert(former);
    state.refresh();
}

/// Marks the change on show, or unmarks it.
pub fn toggle_mark(state: &mut State) {
    toggle_marks(state, |one, other| one.id == other.id);
}

/// Marks every change in its file, or unmarks them if all are marked.
pub fn toggle_file(state: &mut State) {
    toggle_marks(state, |one, other| one.path == other.path);
}

fn toggle_marks(state: &mut State, belongs: impl Fn(&Change, &Change) -> bool) {
    let Some(shown) = state.change() else {
        return state.say(Role::Warning, "there is no change here to mark");
    };
    let changes = state.changes.all().iter().filter(|it| belongs(shown, it));
    let changes: Vec<_> = changes.collect();
    let is_done = |change: &&Change| state.changes.mark_of(change) == Mark::Reviewed;
    let is_undoing = changes.iter().all(is_done);
    let mark = |change: &&Change| {
        let fingerprint = (!is_undoing).then_some(change.fingerprint);
        (change.id.to_string(), fingerprint)
    };
    let marks = changes.iter().map(mark).collect();
    state.effects.push(Effect::Mark(marks));
}

/// Once a mark is safely stored, the review goes on to the next change without one.
pub fn take_marks(state: &mut State, marks: Result<Marks>) {
    match marks {
        Ok(marks) => state.changes.show_marks(marks),
        Err(error) => return state.say(Role::Error, format!("{error:#}")),
    }
    state.has_marked = true;
    state.marked_at = Some(Instant::now());
    let shown = state.change();
    let marked = shown.filter(|change| state.changes.mark_of(change) == Mark::Reviewed);
    let Some(id) = marked.map(|change| change.id) else {
        return;
    };
    state.changes.select(id);
    lead_with_changes(state);
    if !state.changes.select_unreviewed() {
        let changes = counted(state.changes.all().len(), "change");
        state.say(Role::Good, format!("✓ {changes} reviewed, and none left"));
    }
}

/// Goes to the next hunk (1) or the one before (-1), in this change or else in its neighbour.
pub fn step_hunk(state: &mut State, step: isize) {
    if state.tab != Pane::Changes {
        return state.show_tab(Pane::Changes);
    }
    if state.code.step_hunk(step) {
        return;
    }
    if let Some(id) = state.change().map(|change| change.id) {
        state.changes.select(id);
    }
    lead_with_changes(state);
    if !state.changes.step(step) && !state.changes.all().is_empty() {
        let end = if step > 0 { "last" } else { "first" };
        state.say(Role::Text, format!("this is the {end} change"));
    }
}

pub fn toggle_whole_file(state: &mut State) {
    match state.change() {
        Some(change) if state.has_whole_file(change) => state.shows_whole_file ^= true,
        Some(_) => state.say(
            Role::Warning,
            "this file is not indexed, so rkg has only its diff",
        ),
        None => state.say(Role::Warning, "there is no change here"),
    }
}

/// Code keeps the focus, so that a whole review can be read with it zoomed.
fn lead_with_changes(state: &mut State) {
    match state.focus {
        Pane::Code => state.leader = Pane::Changes,
        _ => state.set_focus(Pane::Changes),
    }
}
