//! Takes the workers' answers into the state.

use std::sync::Arc;

use anyhow::{Error, Result};
use rkg_query::{NoMatch, Symbol, SymbolId};
use rkg_themes::Role;

use super::actions::Action;
use super::compared::Views;
use super::event::Loaded;
use super::lanes::Topic;
use super::layout::Pane;
use super::panes::label_of;
use super::perform::perform;
use super::questions::Answer;
use super::reviewing;
use super::state::State;

pub fn take_view(state: &mut State, views: Views) {
    state.progress = None;
    let generation = views.current().generation();
    if state.content.replace(generation) != Some(generation) {
        state.note_changed_files();
    }
    state.notebooks = views.notebooks();
    state.view = Some(views);
}

pub fn take_loaded(state: &mut State, loaded: Result<Box<Loaded>>) {
    state.progress = None;
    match loaded {
        Ok(loaded) => {
            state.freshness.is_live = loaded.is_live;
            take_view(state, loaded.views);
            match loaded.compared {
                Ok(compared) => reviewing::take_review(state, Arc::new(compared), loaded.marks),
                Err(error) => reviewing::take_failure(state, error),
            }
        }
        // With nothing to show, the shell is the better place for the reason.
        Err(error) if state.content.is_none() => state.ending = Some(Err(error)),
        Err(error) if state.former_request.is_some() => reviewing::take_failure(state, error),
        Err(error) => state.lane_mut(Topic::Index).error = Some(format!("{error:#}")),
    }
}

pub fn take_answer(state: &mut State, topic: Topic, answer: Answer) {
    let is_new_query = state.search.is_outdated;
    match answer {
        Answer::Search(page) => {
            state.search.show(page);
            if is_new_query || state.subject.is_none() {
                state.preview_result();
            }
        }
        Answer::Named(found) => take_named(state, found),
        Answer::Branches(branches) => {
            if let Some(subject) = &mut state.subject {
                subject.graph.show(branches);
            }
        }
        Answer::Impact(impact) => {
            if let Some(subject) = &mut state.subject {
                let compared = state.changes.compared.clone();
                subject.impact.show(impact, compared, state.shows_tests);
            }
        }
        Answer::Pack(pack) => state.pack.show(pack),
        Answer::ReviewPack(pack) => state.review_pack.show(pack),
        Answer::Source(file, text) if topic == Topic::Site => state.site_code.remember(file, text),
        Answer::Source(file, text) => state.code.remember(file, text),
        Answer::Enclosing(era, symbols) => {
            state.sought_line = None;
            if let Some(symbol) = symbols.into_iter().next() {
                state.choose(symbol, era);
            }
        }
        Answer::Symbols(symbols) => {
            for (id, symbol) in symbols {
                take_symbol(state, id, symbol);
            }
        }
        Answer::Standings(calls, standings) => state.agent.show_standings(&calls, standings),
        Answer::Status(status) => state.status = Some(status),
    }
}

pub fn take_failure(state: &mut State, topic: Topic, error: &Error) {
    let error = format!("{error:#}");
    if topic == Topic::Enclosing {
        state.sought_line = None;
        state.say(Role::Error, &error);
    }
    state.lane_mut(topic).error = Some(error);
}

/// The answer for the symbol on the command line. One match is chosen at once.
fn take_named(state: &mut State, found: Result<Vec<Symbol>, NoMatch>) {
    // After a refresh, the list changes and nothing else does.
    if !state.search.is_outdated {
        return state
            .search
            .show_symbols(found.unwrap_or_else(|missing| missing.nearest));
    }
    let is_unique = matches!(found.as_deref(), Ok([_]));
    let symbols = found.unwrap_or_else(|NoMatch { query, nearest, .. }| {
        let advice = match nearest.is_empty() {
            true => "",
            false => "; these are the nearest names",
        };
        state.say(
            Role::Warning,
            format!("no symbol is named `{query}`{advice}"),
        );
        nearest
    });
    state.search.show_symbols(symbols);
    state.preview_result();
    if is_unique && state.help.is_none() && state.tab == Pane::Search {
        perform(state, Action::Follow);
    }
}

/// Keeps the subject and the pack in step with edits to the code.
fn take_symbol(state: &mut State, id: SymbolId, symbol: Option<Symbol>) {
    let subject = state.subject.as_mut().filter(|it| it.symbol.id == id);
    match (symbol, subject) {
        (Some(symbol), Some(subject)) => subject.symbol = symbol,
        (Some(_), None) => {}
        (None, subject) => {
            if subject.is_some() {
                state.subject = None;
                state.go_back();
                // Asked again, the search gives a subject if the history had none.
                state.lane_mut(Topic::Search).repeat();
            }
            state.pack.forget(id);
            state.say(
                Role::Warning,
                format!("`{}` no longer exists", label_of(id)),
            );
        }
    }
}
