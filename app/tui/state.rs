//! Everything that the screen is drawn from.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use crossterm::event::KeyEvent;
use ratatui::layout::{Rect, Size};
use rkg_query::{
    DEFAULT_DEPTH, Indexed, Notebooks, Progress, Repository, ReviewRequest, Symbol, SymbolId,
};
use rkg_themes::Role;
use rkg_widgets::Piece;
use tui_input::Input;

use super::Options;
use super::compared::{Era, Views};
use super::event::Effect;
use super::freshness::Freshness;
use super::help::Help;
use super::lanes::{Lane, Topic};
use super::layout::{Arrangement, Pane, arrange};
use super::list::List;
use super::painter::{Coat, Layer};
use super::panes::agent::Agent;
use super::panes::changes::Changes;
use super::panes::code::Code;
use super::panes::graph::Graph;
use super::panes::impact::Impact;
use super::panes::pack::Pack;
use super::panes::review_pack::ReviewPack;
use super::panes::search::Search;
use super::place::Place;
use super::reviewing::is_explicit;
use super::sights::Site;
use crate::config::{Config, Keymap};

const LONGEST_HISTORY: usize = 100;

pub struct State {
    pub root: PathBuf,
    pub name: String,
    pub branch: Option<String>,
    pub request: ReviewRequest,
    /// What to go back to if the request that the user has just typed fails.
    pub former_request: Option<ReviewRequest>,
    pub keymap: Keymap,
    pub has_mouse: bool,

    /// Absent during a refresh, and after a pause: it holds a read transaction, which would keep
    /// other processes from trimming the index's log.
    pub view: Option<Views>,
    /// Those of the latest view, which they outlast.
    pub notebooks: Notebooks,
    /// The generation of the view that the panes were filled from. `None` until the first.
    pub content: Option<u64>,
    pub freshness: Freshness,
    pub progress: Option<Progress>,
    pub status: Option<Indexed>,
    pub lanes: [Lane; Topic::ALL.len()],

    pub subject: Option<Subject>,
    pub history: VecDeque<Subject>,
    pub search: Search,
    pub changes: Changes,
    pub agent: Agent,
    /// Whether a review mark was stored since the last refresh began.
    pub has_marked: bool,
    /// When this program last stored one.
    pub marked_at: Option<Instant>,
    pub code: Code,
    pub site: Option<Site>,
    pub site_code: Code,
    pub coats: [Coat; Layer::ALL.len()],
    pub shows_whole_file: bool,
    pub pack: Pack,
    pub review_pack: ReviewPack,
    pub depth: u32,
    pub shows_tests: bool,
    /// A line whose declaration is to become the subject, once that is known.
    pub sought_line: Option<Place>,

    pub size: Size,
    pub screen: Arrangement,
    pub focus: Pane,
    /// The list that has the focus, or had it last. The code follows its selection.
    pub leader: Pane,
    /// The tab that the first pane shows.
    pub tab: Pane,
    /// Whether Changes is to give way to Search, should there be none.
    pub is_tab_tentative: bool,
    pub is_zoomed: bool,
    pub help: Option<Help>,
    pub prompt: Option<Prompt>,
    /// Stands in for the hints until the next key.
    pub message: Option<Piece>,
    /// Keys that were typed ahead of the answer which they act on.
    pub held_keys: VecDeque<KeyEvent>,

    pub effects: Vec<Effect>,
    pub ending: Option<Result<()>>,
}

/// A symbol, with the tree and the impact as the user left them.
pub struct Subject {
    pub symbol: Symbol,
    pub era: Era,
    pub graph: Graph,
    pub impact: Impact,
    /// Whether the user chose it, and did not only pass over it in the search results.
    pub is_chosen: bool,
    /// The list from which the user went on to the next subject.
    pub left_from: Pane,
}

/// What typing goes to.
pub enum Prompt {
    Query,
    HelpFilter,
    Base(Input),
    FileName(Input),
    Replace(PathBuf),
}

impl State {
    pub fn new(repository: &Repository, options: &Options, config: Config) -> State {
        let tab = match options.symbol {
            Some(_) => Pane::Search,
            None => Pane::Changes,
        };
        let mut state = State {
            root: repository.root().to_owned(),
            name: repository.name(),
            branch: None,
            request: options.request.clone(),
            former_request: None,
            keymap: config.keymap,
            has_mouse: config.mouse,
            view: None,
            notebooks: Notebooks::default(),
            content: None,
            freshness: Freshness::default(),
            progress: None,
            status: None,
            lanes: Topic::ALL.map(Lane::new),
            subject: None,
            history: VecDeque::new(),
            search: Search::new(options.symbol.clone()),
            changes: Changes::default(),
            agent: Agent::default(),
            has_marked: false,
            marked_at: None,
            code: Code::default(),
            site: None,
            site_code: Code::default(),
            coats: Default::default(),
            shows_whole_file: false,
            review_pack: ReviewPack::default(),
            pack: Pack::new(config.budget),
            depth: DEFAULT_DEPTH,
            shows_tests: true,
            sought_line: None,
            size: Size::ZERO,
            screen: Arrangement::default(),
            focus: tab,
            leader: tab,
            tab,
            is_tab_tentative: !is_explicit(&options.request),
            is_zoomed: false,
            help: None,
            prompt: None,
            message: None,
            held_keys: VecDeque::new(),
            effects: Vec::new(),
            ending: None,
        };
        state.refresh();
        state
    }

    pub fn lane(&self, topic: Topic) -> &Lane {
        &self.lanes[topic as usize]
    }

    pub fn lane_mut(&mut self, topic: Topic) -> &mut Lane {
        &mut self.lanes[topic as usize]
    }

    /// Whether a worker owes an answer.
    pub fn is_busy(&self) -> bool {
        self.lanes.iter().any(Lane::is_asked)
    }

    /// Whether there is a view to let go of.
    pub fn can_rest(&self) -> bool {
        self.view.is_some() && !self.is_busy()
    }

    /// The commit on show, as the user named it, if it is not the work tree or the staged files.
    pub fn commit(&self) -> Option<&str> {
        let range = self.request.range.as_deref();
        range.or(self.request.at.as_deref())
    }

    /// Looks for changed files.
    pub fn refresh(&mut self) {
        self.view = None;
        self.has_marked = false;
        self.freshness.is_behind = false;
        self.lane_mut(Topic::Index).repeat();
    }

    /// The user has done something. Takes a view again, if the last was let go.
    pub fn wake(&mut self) {
        self.code.is_steady = false;
        self.site_code.is_steady = false;
        if self.view.is_none() && !self.lane(Topic::Index).is_pending() {
            self.refresh();
        }
    }

    /// `None` for a subject in the base, which no pack can hold.
    pub fn subject_id(&self) -> Option<SymbolId> {
        let subject = self.subject.as_ref().filter(|it| it.era == Era::New);
        Some(subject?.symbol.id)
    }

    pub fn list(&self, pane: Pane) -> Option<&List> {
        match pane {
            Pane::Search => Some(&self.search.list),
            Pane::Graph => Some(&self.subject.as_ref()?.graph.list),
            Pane::Impact => Some(&self.subject.as_ref()?.impact.list),
            Pane::Changes => Some(&self.changes.list),
            Pane::Agent => Some(&self.agent.list),
            Pane::Pack if self.packs_the_review() => Some(&self.review_pack.list),
            Pane::Pack => Some(&self.pack.list),
            Pane::Code => None,
        }
    }

    pub fn list_mut(&mut self, pane: Pane) -> Option<&mut List> {
        match pane {
            Pane::Search => Some(&mut self.search.list),
            Pane::Graph => Some(&mut self.subject.as_mut()?.graph.list),
            Pane::Impact => Some(&mut self.subject.as_mut()?.impact.list),
            Pane::Changes => Some(&mut self.changes.list),
            Pane::Agent => Some(&mut self.agent.list),
            Pane::Pack if self.packs_the_review() => Some(&mut self.review_pack.list),
            Pane::Pack => Some(&mut self.pack.list),
            Pane::Code => None,
        }
    }

    pub fn set_focus(&mut self, pane: Pane) {
        self.focus = pane;
        if pane != Pane::Code {
            self.leader = pane;
        }
        if pane.is_tab() {
            self.tab = pane;
        }
    }

    /// Gives `pane` the focus. A tab that comes to the front chooses the subject.
    pub fn show_tab(&mut self, pane: Pane) {
        let is_hidden = pane.is_tab() && pane != self.tab;
        self.set_focus(pane);
        if is_hidden {
            self.is_tab_tentative = false;
            self.preview_result();
        }
    }

    /// Makes the selected search result the subject, for as long as it is selected.
    pub fn preview_result(&mut self) {
        match self.search.list.target().map(|it| it.symbol.clone()) {
            _ if self.tab != Pane::Search => {}
            Some(symbol) => self.turn_to(symbol, Era::New),
            None if self.search.list.items.is_empty() => self.leave_subject(),
            None => {}
        }
    }

    /// Makes the selected change the subject, and the start of a new trail.
    pub fn preview_change(&mut self) {
        let change = self.changes.selected();
        match change.and_then(|change| Some((change.subject()?.clone(), Era::of(change)))) {
            Some((symbol, era)) => self.turn_to(symbol, era),
            None => self.leave_subject(),
        }
        self.history.clear();
    }

    /// Makes `symbol` the subject, with a way back to the present one.
    pub fn choose(&mut self, symbol: Symbol, era: Era) {
        if let Some(subject) = &mut self.subject {
            subject.is_chosen |= self.focus != Pane::Search;
            subject.left_from = self.leader;
        }
        self.turn_to(symbol, era);
        if let Some(subject) = &mut self.subject {
            subject.is_chosen = true;
        }
        if self.leader != Pane::Impact {
            self.leader = Pane::Graph;
        }
        self.focus = self.leader;
    }

    pub fn go_back(&mut self) {
        let Some(subject) = self.history.pop_back() else {
            return self.set_focus(self.tab);
        };
        self.set_focus(subject.left_from);
        self.subject = Some(subject);
    }

    pub fn say(&mut self, role: Role, text: impl Into<String>) {
        self.message = Some(Piece::new(role, text));
    }

    /// Files have changed: everything is asked again, and stays on show until it is answered.
    pub fn note_changed_files(&mut self) {
        for subject in self.subject.iter_mut().chain(&mut self.history) {
            subject.graph.note_changed_files();
        }
        self.code.note_changed_files();
        self.site_code.note_changed_files();
        for topic in Topic::ALL.into_iter().filter(|&it| it != Topic::Index) {
            self.lane_mut(topic).repeat();
        }
    }

    /// How many rows a pane shows. One that is hidden counts as if it filled the screen.
    pub fn height_of(&self, pane: Pane) -> usize {
        self.rows_of(pane).height.into()
    }

    pub fn rows_of(&self, pane: Pane) -> Rect {
        let whole = || arrange(self.size, pane, pane, self.tab, true).area_of(pane);
        pane.rows(self.screen.area_of(pane).or_else(whole).unwrap_or_default())
    }

    pub fn turn_to(&mut self, symbol: Symbol, era: Era) {
        if let Some(subject) = &mut self.subject
            && (subject.symbol.id, subject.era) == (symbol.id, era)
        {
            return subject.symbol = symbol;
        }
        self.leave_subject();
        let compared = self.changes.compared.as_ref();
        let change = compared.and_then(|compared| compared.change_to(symbol.id, era));
        self.subject = Some(Subject {
            graph: Graph::new(&symbol, era, change.is_some()),
            impact: Impact::new(era, self.tab == Pane::Changes),
            symbol,
            era,
            is_chosen: false,
            left_from: Pane::Graph,
        });
    }

    pub fn leave_subject(&mut self) {
        let chosen = self.subject.take().filter(|subject| subject.is_chosen);
        self.history.extend(chosen);
        if self.history.len() > LONGEST_HISTORY {
            self.history.pop_front();
        }
        // The same symbol may come next, with empty panes that need their answers again.
        self.lane_mut(Topic::Impact).want(None);
        self.lane_mut(Topic::Graph).want(None);
    }
}
