//! What each action does.

use rkg_query::{MAX_DEPTH, counted};
use rkg_themes::Role;
use tui_input::{Input, InputRequest};

use super::actions::Action;
use super::compared::Era;
use super::event::Effect;
use super::exporting::{ask_file_name, copy, copy_tests};
use super::help::Help;
use super::lanes::Topic;
use super::layout::Pane;
use super::list::{Item, Kind, List, RowKey, Target};
use super::panes::code::Shown;
use super::panes::pack::{Toggled, lowered, raised};
use super::place::Place;
use super::reviewing;
use super::state::{Prompt, State};

const PAN_COLUMNS: isize = 8;
pub const SCROLL_LINES: isize = 3;

pub fn perform(state: &mut State, action: Action) {
    if state.help.is_some() {
        return perform_in_help(state, action);
    }
    if let Some(rows) = distance(action, state.height_of(state.focus)) {
        return move_in(state, state.focus, rows);
    }

    // Any other action ends the typing.
    state.prompt = None;
    match action {
        Action::Down | Action::Up | Action::PageDown | Action::PageUp => {}
        Action::Top | Action::Bottom => {}
        Action::Expand => unfold(state, 1),
        Action::Collapse => unfold(state, -1),
        Action::CodeDown => state.code.scroll_by(SCROLL_LINES),
        Action::CodeUp => state.code.scroll_by(-SCROLL_LINES),

        Action::Search => {
            state.search.starts_over = state.focus != Pane::Search;
            state.show_tab(Pane::Search);
            state.prompt = Some(Prompt::Query);
        }
        Action::Follow => follow(state),
        Action::Back => state.go_back(),
        Action::Deeper => state.depth = (state.depth + 1).min(MAX_DEPTH),
        Action::Shallower => state.depth = (state.depth - 1).max(1),
        Action::Tests => state.shows_tests = !state.shows_tests,
        Action::Edit => edit(state),
        Action::Refresh => state.refresh(),

        Action::Changes => state.show_tab(Pane::Changes),
        Action::Agent => state.show_tab(Pane::Agent),
        Action::Reviewed => reviewing::toggle_mark(state),
        Action::ReviewedFile => reviewing::toggle_file(state),
        Action::NextHunk => reviewing::step_hunk(state, 1),
        Action::PreviousHunk => reviewing::step_hunk(state, -1),
        Action::WholeFile => reviewing::toggle_whole_file(state),
        Action::Base => state.prompt = Some(Prompt::Base(Input::default())),

        Action::NextPane => state.set_focus(state.focus.after(1, &Pane::all(state.tab))),
        Action::PreviousPane => state.set_focus(state.focus.after(-1, &Pane::all(state.tab))),
        Action::FirstPane if state.focus.is_tab() => {
            state.show_tab(state.tab.after(1, &Pane::TABS))
        }
        Action::FirstPane => state.set_focus(state.tab),
        Action::CodePane => state.set_focus(Pane::Code),
        Action::GraphPane => state.set_focus(Pane::Graph),
        Action::ImpactPane => state.set_focus(Pane::Impact),
        Action::PackPane => state.set_focus(Pane::Pack),
        Action::Zoom => state.is_zoomed = !state.is_zoomed,

        Action::Pack => toggle_in_pack(state),
        Action::MoreBudget | Action::LessBudget => change_budget(state, action),
        Action::ResetPack => {
            state.pack.reset();
            let text = match state.packs_the_review() {
                true => "the pack is that of the whole change again",
                false => "the pack follows the subject again",
            };
            state.say(Role::Text, text);
        }
        Action::Copy | Action::CopyCommand => copy(state, action),
        Action::CopyTests => copy_tests(state),
        Action::Write => ask_file_name(state),

        Action::Help => state.help = Some(Help::new(&state.keymap)),
        Action::Dismiss => dismiss(state),
        Action::Mouse => {
            state.has_mouse = !state.has_mouse;
            state.effects.push(Effect::Mouse(state.has_mouse));
            let text = match state.has_mouse {
                true => "the mouse clicks and scrolls",
                false => "the mouse selects text",
            };
            state.say(Role::Text, text);
        }
        Action::Suspend => state.effects.push(Effect::Suspend),
        Action::Quit => state.ending = Some(Ok(())),
    }
}

/// How many rows an action moves the selection in a pane of `height` rows, if it is a move.
fn distance(action: Action, height: usize) -> Option<isize> {
    let half_page = (height / 2).max(1) as isize;
    match action {
        Action::Down => Some(1),
        Action::Up => Some(-1),
        Action::PageDown => Some(half_page),
        Action::PageUp => Some(-half_page),
        Action::Bottom => Some(isize::MAX),
        Action::Top => Some(isize::MIN),
        _ => None,
    }
}

pub fn move_in(state: &mut State, pane: Pane, rows: isize) {
    match state.list_mut(pane) {
        Some(list) => list.move_by(rows),
        None if pane == Pane::Code => state.code.move_by(rows),
        None => {}
    }
    if pane == Pane::Search {
        state.preview_result();
    }
}

fn perform_in_help(state: &mut State, action: Action) {
    let Some(help) = &mut state.help else {
        return;
    };
    if let Some(rows) = distance(action, help.list.visible().len()) {
        return help.list.move_by(rows);
    }
    let next = match action {
        Action::Search => return state.prompt = Some(Prompt::HelpFilter),
        Action::Suspend => return state.effects.push(Effect::Suspend),
        Action::Help | Action::Dismiss => None,
        Action::Follow => help.selected_action(),
        other => Some(other),
    };
    state.help = None;
    state.prompt = None;
    if let Some(action) = next {
        perform(state, action);
    }
}

fn selected(state: &State) -> Option<Item> {
    state.list(state.focus).and_then(List::current).cloned()
}

fn follow(state: &mut State) {
    if state.focus == Pane::Code {
        state.sought_line = state.code.shown.as_ref().and_then(Shown::place);
        return;
    }
    let Some(item) = selected(state) else {
        return;
    };
    match (item.target, item.kind) {
        (Some(target), _) => state.choose(target.symbol, target.era),
        (None, Kind::More) => show_more(state, &item.key),
        (None, Kind::Open | Kind::Closed) => set_open(state, item.key, item.kind == Kind::Closed),
        // A change outside any symbol has only its diff to go into.
        (None, _) if state.focus == Pane::Changes && state.changes.is_on_change() => {
            state.set_focus(Pane::Code);
        }
        (None, _) => state.sought_line = item.place,
    }
}

/// Goes one step further in (1) or out (-1): of the tree, of a line, or of an item's detail.
fn unfold(state: &mut State, step: isize) {
    if state.focus == Pane::Code {
        return state.code.pan_by(step * PAN_COLUMNS);
    }
    let Some(item) = selected(state) else {
        return;
    };
    if let (Pane::Pack, Some(target)) = (state.focus, &item.target) {
        let subject = state.subject_id();
        return state.pack.step_detail(target.symbol.id, step, subject);
    }
    match (item.kind, step > 0) {
        (Kind::Closed, true) => set_open(state, item.key, true),
        (Kind::Open, false) => set_open(state, item.key, false),
        (Kind::Open, true) => move_in(state, state.focus, 1),
        (Kind::More, true) => show_more(state, &item.key),
        (_, true) => {}
        (_, false) => {
            if let (Some(list), Some(parent)) = (state.list_mut(state.focus), item.key.parent()) {
                list.select_key(&parent);
            }
        }
    }
}

pub fn set_open(state: &mut State, key: RowKey, is_open: bool) {
    match (state.focus, &mut state.subject) {
        (Pane::Graph, Some(subject)) => subject.graph.set_open(key, is_open),
        (Pane::Impact, Some(subject)) => subject.impact.set_open(key, is_open),
        (Pane::Changes, _) => state.changes.set_open(key, is_open),
        (Pane::Agent, _) => state.agent.set_open(key, is_open),
        (Pane::Pack, _) => state.pack.set_open(is_open),
        _ => {}
    }
}

fn show_more(state: &mut State, key: &RowKey) {
    let parent = key.parent().unwrap_or_default();
    match (state.focus, &mut state.subject) {
        (Pane::Search, _) => state.search.show_more(),
        (Pane::Graph, Some(subject)) => subject.graph.show_more(&parent),
        (Pane::Impact, Some(subject)) => subject.impact.show_more(&parent),
        (Pane::Pack, _) => state.pack.show_more(),
        _ => {}
    }
}

fn dismiss(state: &mut State) {
    if state.is_zoomed {
        state.is_zoomed = false;
    } else if state.focus == Pane::Code {
        state.set_focus(state.leader);
    } else if state.focus == Pane::Search {
        if state.search.input.value().is_empty() && !state.changes.all().is_empty() {
            state.show_tab(Pane::Changes);
        }
        state.search.edit(InputRequest::DeleteLine);
    } else if state.tab != Pane::Search {
        state.set_focus(state.tab);
    }
}

fn edit(state: &mut State) {
    if let Some(commit) = state.commit() {
        let flag = if state.request.range.is_some() {
            "--range"
        } else {
            "--at"
        };
        let text = format!("this is the code at {commit}; start rkg without {flag} to edit");
        return state.say(Role::Warning, text);
    }
    let site = state
        .site
        .as_ref()
        .filter(|site| site.is_selected && state.focus != Pane::Code);
    let selected = state.list(state.leader).and_then(List::current);
    let is_read = state.lane(Topic::Source).error.is_none();
    let cursor = state.code.shown.as_ref().filter(|_| is_read);
    let place = site.map(|site| site.place.clone());
    let place = place
        .or_else(|| cursor?.place())
        .or_else(|| selected?.place());
    match place.or_else(|| Some(Place::of(&state.target()?))) {
        Some(Place { era: Era::Base, .. }) => {
            state.say(
                Role::Warning,
                "this code is in the base, and not in the work tree",
            );
        }
        Some(place) => state.effects.push(Effect::Edit {
            path: state.root.join(place.path.as_str()),
            line: place.line.max(1) as usize,
            cell: place.cell(&state.notebooks),
        }),
        None => {}
    }
}

fn toggle_in_pack(state: &mut State) {
    if state.leader == Pane::Pack && state.packs_the_review() {
        let text = "the budget alone decides this pack; to build your own, add a symbol";
        return state.say(Role::Warning, text);
    }
    let subject = state.subject_id();
    let target = match state.leader {
        Pane::Pack => state.pack.list.target().cloned(),
        _ => state.target(),
    };
    let Some(Target { symbol, era, .. }) = target else {
        return;
    };
    if era == Era::Base {
        return state.say(Role::Warning, "a pack cannot hold a symbol of the base");
    }
    let toggled = match state.leader {
        Pane::Pack => state.pack.toggle_item(&symbol, subject),
        _ => state.pack.toggle_target(symbol.id, subject),
    };
    let name = symbol.label();
    let text = match toggled {
        Toggled::Added => format!("added {name} to the pack"),
        Toggled::Dropped => format!("dropped {name} from the pack"),
        Toggled::Restored => format!("{name} is back, as far as the budget allows"),
        Toggled::Needed => format!("{name} is the pack's only target; add another first"),
    };
    state.say(Role::Text, text);
}

fn change_budget(state: &mut State, action: Action) {
    let budget = match state.packs_the_review() {
        true => &mut state.review_pack.budget,
        false => &mut state.pack.budget,
    };
    *budget = match action {
        Action::MoreBudget => raised(*budget),
        _ => lowered(*budget),
    };
    let budget = counted(*budget, "token");
    if state.screen.area_of(Pane::Pack).is_none() {
        state.say(Role::Text, format!("the pack's budget is {budget}"));
    }
}
