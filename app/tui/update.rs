//! From an event to the next state, and the effects that it calls for.

use std::path::PathBuf;

use anyhow::Error;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rkg_themes::Role;
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

use super::actions::Action;
use super::answers::{take_answer, take_failure, take_loaded, take_view};
use super::event::{Effect, Event, Existing};
use super::exporting::{report_copy, report_write, write_pack};
use super::lanes::Topic;
use super::layout::Pane;
use super::perform::perform;
use super::state::{Prompt, State};
use super::{mouse, reviewing};

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    apply(state, event);
    state.settle();
    while state.ending.is_none()
        && let Some(&key) = state.held_keys.front()
        && !must_wait(state, key)
    {
        state.held_keys.pop_front();
        press(state, key);
        state.settle();
        // What an effect comes to may decide what the next key means.
        if !state.effects.is_empty() && !state.held_keys.is_empty() {
            state.effects.push(Effect::Continue);
            break;
        }
    }
    let mut work = state.take_work();
    if state.catch_up() {
        work.extend(state.take_work());
    }
    let mut effects: Vec<_> = work.into_iter().map(Effect::Work).collect();
    effects.append(&mut state.effects);
    effects
}

fn apply(state: &mut State, event: Event) {
    match event {
        Event::Key(key) => {
            state.wake();
            if is_urgent(state, key) {
                state.held_keys.clear();
            }
            state.held_keys.push_back(key);
        }
        Event::Mouse(event) => {
            state.wake();
            mouse::handle(state, event);
        }
        Event::Paste(text) => {
            state.wake();
            for letter in text.trim().chars() {
                let letter = if letter.is_control() { ' ' } else { letter };
                edit(state, InputRequest::InsertChar(letter));
            }
        }
        Event::Resize(size) => state.size = size,
        Event::Returned if state.commit().is_none() && state.content.is_some() => state.refresh(),
        Event::Returned if state.content.is_some() => state.wake(),
        Event::Returned | Event::Continue => {}
        Event::Changed(activity) => state.note_activity(activity),
        Event::Stored(stored) => state.take_stored(stored),
        Event::Journal(journal) => state.take_journal(journal),
        Event::Pause => state.view = None,
        #[cfg(unix)]
        Event::Stop => state.effects.push(Effect::Suspend),
        #[cfg(unix)]
        Event::Terminate(signal) => state.effects.push(Effect::Die(signal)),
        Event::InputLost(error) => {
            state.ending = Some(Err(Error::new(error).context("cannot read the keyboard")));
        }
        Event::Progress(progress) => state.progress = Some(progress),
        Event::Notice(notice) => state.say(Role::Text, notice),
        Event::Branch(branch) => state.branch = branch,
        Event::Viewed(generation, views) => {
            if state.lane(Topic::Index).is_latest(generation) {
                take_view(state, views);
            }
        }
        Event::Indexed(generation, loaded) => {
            if state.lane_mut(Topic::Index).accept(generation) {
                take_loaded(state, loaded);
            }
        }
        Event::Answered(generation, answer) => {
            if state.lane_mut(generation.topic).accept(generation) {
                match answer {
                    Ok(answer) => take_answer(state, generation.topic, answer),
                    Err(error) => take_failure(state, generation.topic, &error),
                }
            }
        }
        Event::Painted(layer, colours) => state.coats[layer as usize].colours = Some(colours),
        Event::Marked(marks) => reviewing::take_marks(state, marks),
        Event::Copied(what, outcome) => report_copy(state, &what, outcome),
        Event::Written(path, outcome) => report_write(state, path, outcome),
        Event::Edited(outcome) => {
            if let Err(error) = outcome {
                state.say(Role::Error, format!("{error:#}"));
            }
            state.refresh();
        }
    }
}

/// What a key does now.
enum Meaning {
    Edit(InputRequest),
    Accept,
    Cancel,
    Action(Action),
    Nothing,
}

fn meaning(state: &State, key: KeyEvent) -> Meaning {
    let bound = state.keymap.action(key.into());
    match (&state.prompt, key.code) {
        // The letter that quits is also how pagers close, and must not cost the user a pack.
        (None, KeyCode::Char(_))
            if state.help.is_some() && bound == Some(Action::Quit) && key.modifiers.is_empty() =>
        {
            Meaning::Action(Action::Dismiss)
        }
        (None, _) => bound.map_or(Meaning::Nothing, Meaning::Action),
        (Some(Prompt::Replace(_)), KeyCode::Char('y')) => Meaning::Accept,
        (Some(Prompt::Replace(_)), _) | (_, KeyCode::Esc) => Meaning::Cancel,
        (_, KeyCode::Enter) => Meaning::Accept,
        (Some(_), _) => match to_input_request(&crossterm::event::Event::Key(key)) {
            Some(request) => Meaning::Edit(request),
            None => bound.map_or(Meaning::Nothing, Meaning::Action),
        },
    }
}

/// Whether a key must not wait behind others: the way out stays open during a long index.
fn is_urgent(state: &State, key: KeyEvent) -> bool {
    let action = state.keymap.action(key.into());
    key.modifiers.contains(KeyModifiers::CONTROL)
        && matches!(action, Some(Action::Quit | Action::Suspend))
}

/// Whether a key acts on an answer that has not come. Waiting gives fast typing the same result
/// as slow, and keeps a stale pack from being exported.
fn must_wait(state: &State, key: KeyEvent) -> bool {
    use Action::*;

    let is_pending = |topic| state.lane(topic).is_pending();
    let review_is_awaited = is_pending(Topic::Index)
        && (state.former_request.is_some()
            || state.tab == Pane::Changes && !state.changes.is_known());
    let subject_may_change = review_is_awaited
        || is_pending(Topic::Enclosing)
        || (state.search.is_outdated && is_pending(Topic::Search));
    let rows_may_change = match state.leader {
        Pane::Graph => {
            let mut graphs = state.subject.iter().map(|subject| &subject.graph);
            is_pending(Topic::Graph) && graphs.any(|graph| graph.is_loading(state.shows_tests))
        }
        Pane::Impact => is_pending(Topic::Impact),
        Pane::Pack => is_pending(Topic::Pack),
        Pane::Agent => {
            is_pending(Topic::Standings)
                || state.agent.read_at.is_none() && is_pending(Topic::Index)
        }
        Pane::Search | Pane::Changes | Pane::Code => false,
    };
    let selection_may_change = subject_may_change || rows_may_change;
    let code_may_change = selection_may_change || is_pending(Topic::Source);

    match meaning(state, key) {
        _ if state.help.is_some() || state.lane(Topic::Index).error.is_some() => false,
        // A stray key during a long first index must not hold up those after it.
        Meaning::Action(_) if state.content.is_none() && state.progress.is_some() => false,
        Meaning::Accept if matches!(state.prompt, Some(Prompt::Query)) => subject_may_change,
        Meaning::Accept if matches!(state.prompt, Some(Prompt::Base(_))) => false,
        Meaning::Accept => state.is_pack_pending(),
        Meaning::Action(Copy) if state.call().is_some() => false,
        Meaning::Action(Copy | CopyCommand | Write) => {
            subject_may_change || state.is_pack_pending()
        }
        Meaning::Action(FirstPane | Reviewed | ReviewedFile | NextHunk | PreviousHunk) => {
            subject_may_change
        }
        Meaning::Action(CopyTests) => subject_may_change || is_pending(Topic::Impact),
        // A view that came while the editor was open would be held until it closed.
        Meaning::Action(Edit) => code_may_change || is_pending(Topic::Index),
        Meaning::Action(CodeDown | CodeUp) => code_may_change,
        Meaning::Action(
            Down | Up | PageDown | PageUp | Top | Bottom | Expand | Collapse | Follow | Pack,
        ) => match state.focus {
            Pane::Code => code_may_change,
            _ => selection_may_change,
        },
        _ => false,
    }
}

fn press(state: &mut State, key: KeyEvent) {
    state.message = None;
    match meaning(state, key) {
        Meaning::Edit(request) => edit(state, request),
        Meaning::Action(action) => perform(state, action),
        Meaning::Nothing => {}
        Meaning::Cancel => {
            if let Some(Prompt::Replace(path)) = state.prompt.take() {
                state.prompt = Some(Prompt::FileName(path.display().to_string().into()));
            }
        }
        Meaning::Accept => match state.prompt.take() {
            Some(Prompt::Query) => perform(state, Action::Follow),
            Some(Prompt::FileName(name)) if !name.value().trim().is_empty() => {
                write_pack(state, path_from(name.value().trim()), Existing::Keep);
            }
            Some(Prompt::Base(text)) => reviewing::compare_with(state, text.value().trim()),
            Some(Prompt::Replace(path)) => write_pack(state, path, Existing::Replace),
            _ => {}
        },
    }
}

/// No shell reads the name, so `~/` is expanded here.
fn path_from(name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(name),
    }
}

fn edit(state: &mut State, request: InputRequest) {
    match (&mut state.prompt, &mut state.help) {
        (Some(Prompt::Query), _) => state.search.edit(request),
        (Some(Prompt::HelpFilter), Some(help)) => {
            help.filter.handle(request);
            help.relist(&state.keymap);
        }
        (Some(Prompt::FileName(text) | Prompt::Base(text)), _) => {
            text.handle(request);
        }
        _ => {}
    }
}
