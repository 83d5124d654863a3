//! The five panes: their frames, their rows, and what they say when they have none.

use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use rkg_query::counted;
use rkg_themes::Role;
use rkg_widgets::{Bar, Frame, Notice, Piece, meter, thousands};

use super::Canvas;
use super::code::describe_code;
use crate::tui::actions::Action;
use crate::tui::branches::Side;
use crate::tui::compared::Era;
use crate::tui::hints::key_of;
use crate::tui::lanes::Topic;
use crate::tui::layout::{Pane, split_first_row};
use crate::tui::list::Item;
use crate::tui::state::{Prompt, State};

/// The names in the title of `pane`: its own, its tabs', and in a small layout those of the panes
/// that it stands for.
pub fn tabs(state: &State, pane: Pane) -> Vec<(Pane, Vec<Piece>)> {
    let tabs: &[Pane] = match (state.screen.has_tabs, state.screen.panes.len()) {
        (false, _) if pane.is_tab() => &Pane::TABS,
        (true, 1) if pane != Pane::Code => &Pane::all(state.tab),
        (true, _) if pane != Pane::Code => &Pane::LISTS,
        _ => &[pane],
    };
    let title = |(index, &tab): (usize, &Pane)| {
        let action = match tab {
            Pane::Search | Pane::Changes | Pane::Agent => Action::FirstPane,
            Pane::Code => Action::CodePane,
            Pane::Graph => Action::GraphPane,
            Pane::Impact => Action::ImpactPane,
            Pane::Pack => Action::PackPane,
        };
        let role = match tab {
            _ if tab != pane => Role::Muted,
            _ if tab == state.focus => Role::Key,
            _ => Role::Heading,
        };
        let name = match tab == pane && tabs.len() > 1 {
            true => format!("[{}]", tab.name()),
            false => tab.name().to_owned(),
        };
        let key = key_of(state, action).map(|key| format!("{key} "));
        let lead = match index {
            0 => key.unwrap_or_default(),
            _ if tab.is_tab() => " · ".to_owned(),
            _ => format!("  {}", key.unwrap_or_default()),
        };
        (tab, vec![Piece::muted(lead), Piece::new(role, name)])
    };
    tabs.iter().enumerate().map(title).collect()
}

impl Canvas<'_> {
    pub(super) fn pane(&mut self, pane: Pane, area: Rect) {
        let state = self.state;
        let title = tabs(state, pane).into_iter().flat_map(|(_, pieces)| pieces);
        let mut frame = Frame {
            title: title.collect(),
            summary: Vec::from_iter(summary(state, pane).map(Piece::muted)),
            footnote: Vec::from_iter(footnote(state, pane).map(Piece::muted)),
            alert: Vec::new(),
            scroll: (0..0, 0),
            is_focused: state.focus == pane && state.help.is_none(),
            theme: self.theme,
        };
        let list = state.list(pane).filter(|list| !list.items.is_empty());
        let shown = state.code.shown.as_ref().filter(|_| pane == Pane::Code);
        if let Some(list) = list {
            frame.scroll = (list.visible(), list.items.len());
        }
        if pane == Pane::Code {
            describe_code(state, area, &mut frame);
        }
        let is_focused = frame.is_focused;
        frame.render(area, self.buffer);

        match pane {
            Pane::Search => {
                let is_typing = matches!(state.prompt, Some(Prompt::Query));
                self.query_field(area, &state.search.input, is_typing, "search symbols");
            }
            Pane::Pack => self.counter(area),
            _ => {}
        }

        let mut rows = pane.rows(area);
        if let (Pane::Code, Some(site)) = (pane, state.site_area()) {
            self.site(site);
            rows.height -= site.height + 1;
        }
        if let Some(error) = error_of(state, pane) {
            self.notice(rows, vec![Piece::new(Role::Error, error)]);
        } else if let Some(list) = list {
            // A resting selection shows only where the code or the subject follows it.
            let is_followed = pane == state.leader || pane.is_tab();
            let focus = is_followed.then_some(is_focused);
            self.rows(rows, list, focus, |item| is_pack_target(state, item));
        } else if let Some(shown) = shown {
            self.code(rows, shown);
        } else if state.content.is_none() {
            if pane == Pane::Code || state.screen.panes.len() == 1 {
                self.progress(rows);
            }
        } else {
            self.notice(rows, emptiness(state, pane));
        }
    }

    fn counter(&mut self, area: Rect) {
        let Some(pack) = self.state.export() else {
            return;
        };
        let [row, _] = split_first_row(Frame::inner(area));
        let budget = thousands(pack.budget);
        let tokens = format!(" {:>1$}", thousands(pack.tokens), budget.len());
        let right = vec![
            Piece::new(Role::Heading, tokens),
            Piece::muted(format!(" / {budget} tokens ")),
        ];
        let cells = usize::from(row.width).saturating_sub(Piece::total_width(&right) + 2);
        let mut left = vec![Piece::plain("  ")];
        left.extend(meter(pack.tokens, pack.budget, cells));
        let theme = self.theme;
        Bar { left, right, theme }.render(row, self.buffer);
    }

    fn progress(&mut self, area: Rect) {
        let title = format!("Indexing {}", self.state.name);
        let (done, total, phase) = match self.state.progress {
            Some(progress) => (progress.done, progress.total, progress.phase),
            None => (0, 0, "looking for files"),
        };
        let phase = match total {
            0 => phase.to_owned(),
            _ => format!("{phase} {} of {}", thousands(done), thousands(total)),
        };
        let cells = usize::from(area.width / 2).min(40);
        let lines = vec![
            vec![Piece::new(Role::Heading, title)],
            meter(done.min(total), total, cells).into(),
            vec![Piece::muted(phase)],
        ];
        let theme = self.theme;
        Notice { lines, theme }.render(area, self.buffer);
    }
}

fn error_of(state: &State, pane: Pane) -> Option<&str> {
    let topic = match pane {
        Pane::Changes => return state.changes.error.as_deref(),
        Pane::Agent if state.agent.error.is_some() => return state.agent.error.as_deref(),
        Pane::Agent => Topic::Standings,
        Pane::Search => Topic::Search,
        Pane::Code => Topic::Source,
        Pane::Graph => Topic::Graph,
        Pane::Impact => Topic::Impact,
        Pane::Pack => Topic::Pack,
    };
    state.lane(topic).error.as_deref()
}

fn is_pack_target(state: &State, item: &Item) -> bool {
    let mut targets = item.target.iter();
    targets.any(|target| state.pack.has_target(target.symbol.id))
}

/// For the right of the top border.
fn summary(state: &State, pane: Pane) -> Option<String> {
    let is_in_base = state.subject.as_ref().is_some_and(|it| it.era == Era::Base);
    match pane {
        Pane::Impact if state.lane(Topic::Impact).is_asked() => Some("updating…".to_owned()),
        Pane::Impact if is_in_base => Some(format!("in the base, depth {}", state.depth)),
        Pane::Impact => Some(format!("depth {}", state.depth)),
        // The last pack stays on show meanwhile, and may be another subject's.
        Pane::Pack if state.lane(Topic::Pack).is_asked() => Some("updating…".to_owned()),
        Pane::Pack if state.packs_the_review() => Some("whole change".to_owned()),
        Pane::Pack if state.pack.is_pinned() => Some("pinned".to_owned()),
        Pane::Pack => state
            .pack
            .built
            .as_ref()
            .map(|_| "follows subject".to_owned()),
        Pane::Search | Pane::Changes | Pane::Agent | Pane::Code | Pane::Graph => None,
    }
}

/// For the bottom border: the totals, which a long list pushes out of view.
fn footnote(state: &State, pane: Pane) -> Option<String> {
    match pane {
        Pane::Graph => {
            let graph = &state.subject.as_ref()?.graph;
            let callers = counted(graph.total(Side::Callers)?, "caller");
            let callees = counted(graph.total(Side::Callees)?, "callee");
            Some(format!("{callers} · {callees}"))
        }
        Pane::Impact => state.subject.as_ref()?.impact.summary(),
        Pane::Pack if state.packs_the_review() => {
            let (pack, _) = state.review_pack.built.as_ref()?;
            Some(contents(pack.items.len(), pack.left_out))
        }
        Pane::Pack => {
            let pack = &state.pack.built.as_ref()?.pack;
            Some(contents(pack.items.len(), pack.left_out.len()))
        }
        Pane::Search if state.search.input.value().trim().is_empty() => {
            state.search.total.map(|_| "most used first".to_owned())
        }
        Pane::Search => Some(counted(state.search.total?, "symbol")),
        Pane::Changes => {
            let review = &state.changes.compared.as_ref()?.review;
            let changes = counted(review.changes.len(), "change");
            (review.files > 0).then(|| format!("{changes} in {}", counted(review.files, "file")))
        }
        Pane::Agent => state.agent.totals(),
        Pane::Code => None,
    }
}

fn contents(items: usize, left_out: usize) -> String {
    match left_out {
        0 => counted(items, "item"),
        _ => format!(
            "{} · no room for {}",
            counted(items, "item"),
            thousands(left_out)
        ),
    }
}

/// What a pane without rows says, once it is sure that none are coming.
fn emptiness(state: &State, pane: Pane) -> Vec<Piece> {
    if state.tab == Pane::Changes {
        return emptiness_in_review(state, pane);
    }
    if state.tab == Pane::Agent {
        return emptiness_of_journal(state, pane);
    }
    if state.subject.is_some() || state.search.total.is_none() {
        return Vec::new();
    }
    let is_empty = state.status.as_ref().is_some_and(|it| it.files == 0);
    let sentences: &[&str] = match pane {
        Pane::Search if is_empty => &["No source files to search."],
        Pane::Code if is_empty => &[
            "There is no source code here that rkg can read.",
            "Start it in a repository, or pass -C DIR.",
            "`rkg status` names any files that it skipped.",
        ],
        Pane::Search if state.shows_tests => &[
            "No symbol matches.",
            "Type fewer letters, or try kind:class, lang:rust or path:src.",
        ],
        Pane::Search => &["No symbol matches.", "Tests are hidden."],
        Pane::Changes | Pane::Agent => &[],
        Pane::Code => &["", "The selected symbol's code"],
        Pane::Graph => &["", "A symbol's callers and callees"],
        Pane::Impact => &["", "What a change may affect"],
        Pane::Pack => &["", "Context for a prompt"],
    };
    let piece = |(index, text): (usize, &&str)| match index {
        0 => Piece::plain(*text),
        _ => Piece::muted(*text),
    };
    sentences.iter().enumerate().map(piece).collect()
}

fn emptiness_of_journal(state: &State, pane: Pane) -> Vec<Piece> {
    let agent = &state.agent;
    match pane {
        _ if !agent.calls.is_empty() || agent.read_at.is_none() => Vec::new(),
        Pane::Agent => vec![Piece::plain("No agent has called yet.")],
        Pane::Code => vec![
            Piece::plain("Each reply that rkg gives an agent shows here as it is sent."),
            Piece::muted("`rkg install` connects an agent."),
        ],
        _ => Vec::new(),
    }
}

fn emptiness_in_review(state: &State, pane: Pane) -> Vec<Piece> {
    let selected = state.changes.list.current().filter(|_| pane == Pane::Code);
    if let (Some(spots), Some(item)) = (&state.changes.spots, selected)
        && let Some(legend) = spots.legend(item)
    {
        return legend;
    }
    let compared = state.changes.compared.as_ref();
    match (
        pane,
        compared.map(|compared| &compared.review),
        state.change(),
    ) {
        (Pane::Changes, None, _) => vec![Piece::muted("Comparing…")],
        (Pane::Changes, Some(review), _) => {
            let (base, head) = (&review.base.name, &review.head.name);
            let key = key_of(state, Action::Base);
            let advice = key.map(|key| format!("{key} chooses another base, or a range."));
            let verdict = Piece::plain(format!("No changes from {base} to {head}."));
            [verdict]
                .into_iter()
                .chain(advice.map(Piece::muted))
                .collect()
        }
        _ if state.subject.is_some() => Vec::new(),
        (Pane::Code, _, Some(change)) => {
            let reasons = change.reasons.iter().map(Piece::muted);
            [Piece::plain("No lines to show.")]
                .into_iter()
                .chain(reasons)
                .collect()
        }
        (Pane::Graph | Pane::Impact, _, Some(_)) => {
            vec![Piece::muted("This change is outside any symbol.")]
        }
        _ => Vec::new(),
    }
}
