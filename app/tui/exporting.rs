//! Copying a pack, a reply or a command, and writing a pack to a file.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use rkg_query::counted;
use rkg_themes::Role;

use super::actions::Action;
use super::event::{Effect, Existing};
use super::hints;
use super::lanes::Topic;
use super::layout::Pane;
use super::sights::Export;
use super::state::{Prompt, State};
use crate::clipboard::Copied;

/// What `take` makes of the pack, if that answers the present request on the present files.
/// Otherwise says why not.
fn exported<T>(state: &mut State, take: impl FnOnce(Export<'_>) -> T) -> Option<T> {
    let lanes = [Topic::Index, Topic::Pack].map(|topic| state.lane(topic));
    let error = lanes.iter().find_map(|lane| lane.error.clone());
    let reason = match (state.export(), error) {
        (_, Some(error)) => error,
        _ if state.is_pack_pending() => "the pack is still being made; try again".to_owned(),
        (Some(export), None) => return Some(take(export)),
        (None, None) => "there is no pack yet; choose a symbol first".to_owned(),
    };
    state.say(Role::Warning, reason);
    None
}

pub fn copy(state: &mut State, action: Action) {
    if let (Action::Copy, Some(call)) = (action, state.call()) {
        let (what, text) = ("the reply".to_owned(), call.reply.clone());
        return state.effects.push(Effect::Copy { what, text });
    }
    let effect = exported(state, |pack| {
        let (what, text) = match action {
            Action::CopyCommand => ("the command".to_owned(), pack.command),
            _ => (counted(pack.tokens, "token"), pack.text),
        };
        let text = text.to_owned();
        Effect::Copy { what, text }
    });
    state.effects.extend(effect);
}

/// Those of the whole review, except in Impact, which lists the subject's.
pub fn copy_tests(state: &mut State) {
    let tests = match (&state.changes.compared, &state.subject) {
        (Some(compared), _) if state.tab == Pane::Changes && state.leader != Pane::Impact => {
            Some(&compared.review.tests)
        }
        (_, subject) => subject.as_ref().and_then(|subject| subject.impact.tests()),
    };
    match tests.filter(|tests| !tests.commands.is_empty()) {
        Some(tests) => state.effects.push(Effect::Copy {
            what: format!("the command for {}", counted(tests.tests.len(), "test")),
            text: tests.commands.join("\n"),
        }),
        None => state.say(Role::Warning, "no test found to run"),
    }
}

pub fn ask_file_name(state: &mut State) {
    let is_unfit = |letter: char| !letter.is_alphanumeric() && letter != '_';
    if let Some(stem) = exported(state, |pack| pack.label.replace(is_unfit, "-")) {
        let name = format!("{}.pack.md", stem.trim_matches('-'));
        state.prompt = Some(Prompt::FileName(name.into()));
    }
}

pub fn write_pack(state: &mut State, path: PathBuf, existing: Existing) {
    if let Some(text) = exported(state, |pack| pack.text.to_owned()) {
        state.effects.push(Effect::Write {
            path,
            text,
            existing,
        });
    }
}

pub fn report_copy(state: &mut State, what: &str, outcome: Result<Copied>) {
    match outcome {
        Ok(Copied::ToSystem) => state.say(Role::Good, format!("✓ copied {what}")),
        Ok(Copied::ToTerminal) => {
            let write = hints::key_of(state, Action::Write);
            let advice = write.map(|key| format!("; if it does not paste, {key} writes a file"));
            let advice = advice.unwrap_or_default();
            state.say(
                Role::Good,
                format!("✓ copied {what} through the terminal{advice}"),
            );
        }
        Err(error) => state.say(Role::Error, format!("{error:#}")),
    }
}

pub fn report_write(state: &mut State, path: PathBuf, outcome: io::Result<()>) {
    let name = path.display();
    match outcome {
        Ok(()) => {
            let tokens = state.export().map_or(0, |export| export.tokens);
            state.say(
                Role::Good,
                format!("✓ wrote {} to {name}", counted(tokens, "token")),
            );
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists && !path.is_dir() => {
            state.prompt = Some(Prompt::Replace(path));
        }
        Err(_) if path.is_dir() => {
            state.say(Role::Error, format!("{name} is a folder; give a file name"));
        }
        Err(error) => state.say(Role::Error, format!("cannot write {name}: {error}")),
    }
}
