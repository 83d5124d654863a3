//! The Graph pane: the subject's callers and callees, as a tree that is read as it is opened.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_query::{Caller, Certainty, EdgeKind, Listing, Name, Symbol, SymbolId};
use rkg_themes::Role;
use rkg_widgets::{Piece, Row};

use super::{GROWTH, label_of, listing};
use crate::tui::branches::{Branch, BranchId, Side};
use crate::tui::compared::Era;
use crate::tui::list::{Item, Kind, List, RowKey, Step, Target, arrow};
use crate::tui::questions::Question;

const FIRST_LINKS: usize = 20;

const PLACES: &str = "other places";
/// More would push the callers out of view, so their section starts closed.
const OPEN_PLACES: usize = 3;

type Section = (Side, Era, &'static str);

const SECTIONS: &[Section] = &[
    (Side::Callers, Era::New, "callers"),
    (Side::Callees, Era::New, "callees"),
];
/// The first is only for a symbol that was removed.
const BASE_SECTIONS: &[Section] = &[
    (Side::Callers, Era::New, "uses left"),
    (Side::Callers, Era::Base, "callers in the base"),
    (Side::Callees, Era::Base, "callees in the base"),
];

pub struct Graph {
    pub list: List,
    root: SymbolId,
    era: Era,
    sections: Vec<Section>,
    open: HashSet<RowKey>,
    /// The branch beneath each row that can have one.
    beneath: HashMap<RowKey, BranchId>,
    branches: HashMap<BranchId, Loaded>,
    limits: HashMap<BranchId, usize>,
}

struct Loaded {
    branch: Result<Branch>,
    /// What was asked for. `None` once files have changed: it shows until it is read again.
    listing: Option<Listing>,
}

impl Graph {
    pub fn new(root: &Symbol, era: Era, is_changed: bool) -> Graph {
        let sections = match era {
            Era::New => SECTIONS,
            Era::Base if is_changed => BASE_SECTIONS,
            Era::Base => &BASE_SECTIONS[1..],
        };
        let mut sections = sections.to_vec();
        let places = root.also_in.len() + root.part_of.len();
        let mut open: HashSet<_> = sections.iter().map(|it| RowKey::word(it.2)).collect();
        if places > 0 {
            sections.insert(0, (Side::Places, era, PLACES));
            open.extend((places <= OPEN_PLACES).then(|| RowKey::word(PLACES)));
        }
        let mut graph = Graph {
            list: List::default(),
            root: root.id,
            era,
            sections,
            open,
            beneath: HashMap::new(),
            branches: HashMap::new(),
            limits: HashMap::new(),
        };
        graph.relist();
        graph
    }

    /// The open branches that are missing. With none, the closed ones in view, so that each
    /// arrow can say whether there is anything beneath it.
    pub fn question(&self, shows_tests: bool) -> Option<Question> {
        let mut wanted = self.missing(self.open_items(), shows_tests);
        if wanted.is_empty() {
            wanted = self.missing(self.list.items[self.list.visible()].iter(), shows_tests);
        }
        (!wanted.is_empty()).then_some(Question::Branches(wanted))
    }

    pub fn is_loading(&self, shows_tests: bool) -> bool {
        !self.missing(self.open_items(), shows_tests).is_empty()
    }

    pub fn show(&mut self, answers: Vec<(BranchId, Listing, Result<Branch>)>) {
        for (id, listing, branch) in answers {
            let listing = Some(listing);
            self.branches.insert(id, Loaded { branch, listing });
        }
        self.relist();
    }

    pub fn note_changed_files(&mut self) {
        for loaded in self.branches.values_mut() {
            loaded.listing = None;
        }
    }

    pub fn set_open(&mut self, key: RowKey, is_open: bool) {
        match is_open {
            true => self.open.insert(key),
            false => self.open.remove(&key),
        };
        self.relist();
    }

    pub fn show_more(&mut self, parent: &RowKey) {
        if let Some(&id) = self.beneath.get(parent) {
            *self.limits.entry(id).or_insert(FIRST_LINKS) *= GROWTH;
        }
    }

    /// How many callers or callees the subject has, once that is known.
    pub fn total(&self, side: Side) -> Option<usize> {
        Some(self.branch(BranchId::new(side, self.root, self.era))?.total)
    }

    fn branch(&self, id: BranchId) -> Option<&Branch> {
        self.branches.get(&id)?.branch.as_ref().ok()
    }

    fn open_items(&self) -> impl Iterator<Item = &Item> {
        let items = self.list.items.iter();
        items.filter(|item| item.kind == Kind::Open)
    }

    fn missing<'a>(
        &self,
        items: impl Iterator<Item = &'a Item>,
        shows_tests: bool,
    ) -> Vec<(BranchId, Listing)> {
        let mut missing = Vec::new();
        for &id in items.filter_map(|item| self.beneath.get(&item.key)) {
            let limit = self.limits.get(&id).copied().unwrap_or(FIRST_LINKS);
            let wanted = (id, listing(Some(limit), shows_tests));
            let held = self.branches.get(&id).and_then(|it| it.listing.as_ref());
            if held != Some(&wanted.1) && !missing.contains(&wanted) {
                missing.push(wanted);
            }
        }
        missing
    }

    fn relist(&mut self) {
        let mut rows = Rows::default();
        for &(side, era, name) in &self.sections {
            let id = BranchId::new(side, self.root, era);
            let total = self.branch(id).map(|branch| branch.total);
            let key = RowKey::word(name);
            let is_open = self.open.contains(&key);
            let heading = Item::heading(key.clone(), name, is_open, total);
            rows.items.push(heading);
            rows.beneath.insert(key.clone(), id);
            if is_open {
                self.list_branch(&key, id, 1, &mut rows);
            }
        }
        self.beneath = rows.beneath;
        self.list.replace(rows.items);
    }

    fn list_branch(&self, parent: &RowKey, id: BranchId, depth: usize, rows: &mut Rows) {
        let remark = |piece| Item::remark(parent, piece).at_depth(depth);
        let branch = match self.branches.get(&id).map(|loaded| &loaded.branch) {
            Some(Ok(branch)) => branch,
            Some(Err(error)) => {
                let error = Piece::new(Role::Error, format!("{error:#}"));
                return rows.items.push(remark(error));
            }
            None => return rows.items.push(remark(Piece::muted("…"))),
        };

        for place in &branch.places {
            let key = parent.child(Step::Symbol(place.id, 0));
            let mut item = Item::symbol(key, Target::declaration(place).of_era(id.era));
            item.row.lead.push(arrow(Kind::Leaf));
            item.caption = vec![Piece::plain(place.label()), Piece::muted(" is here too")];
            rows.items.push(item.at_depth(depth));
        }

        let mut seen = HashMap::new();
        for caller in &branch.links {
            let link = &caller.link;
            let repeats = seen.entry(link.symbol.id).or_insert(0);
            let key = parent.child(Step::Symbol(link.symbol.id, *repeats));
            *repeats += 1;

            let next = BranchId::new(id.side, link.symbol.id, id.era);
            let is_cycle = link.symbol.id == self.root || parent.passes_through(link.symbol.id);
            let kind = match self.branch(next) {
                _ if is_cycle => Kind::Leaf,
                Some(branch) if is_bare(branch) => Kind::Leaf,
                _ if self.open.contains(&key) => Kind::Open,
                _ => Kind::Closed,
            };
            let mut item = link_item(key.clone(), id, caller, branch.is_of_change).at_depth(depth);
            item.kind = kind;
            item.row.lead.insert(0, arrow(kind));
            if is_cycle {
                item.row.tags.push(Piece::new(Role::Warning, "↺ cycle"));
            } else {
                rows.beneath.insert(key.clone(), next);
            }
            rows.items.push(item);
            if kind == Kind::Open {
                self.list_branch(&key, next, depth + 1, rows);
            }
        }

        if branch.links.len() + branch.places.len() < branch.total {
            let more = Item::more(parent, branch.links.len(), branch.total);
            rows.items.push(more.at_depth(depth));
        }
        for (word, names) in [("external", &branch.external), ("unknown", &branch.unknown)] {
            let item = (!names.is_empty()).then(|| names_item(parent, word, names));
            rows.items.extend(item.map(|item| item.at_depth(depth)));
        }
        if is_bare(branch) {
            rows.items.push(remark(Piece::muted("none found")));
        }
    }
}

#[derive(Default)]
struct Rows {
    items: Vec<Item>,
    beneath: HashMap<RowKey, BranchId>,
}

fn is_bare(branch: &Branch) -> bool {
    branch.total == 0 && branch.external.is_empty() && branch.unknown.is_empty()
}

/// A caller shows at its call site, and a callee at its declaration.
pub fn link_item(key: RowKey, id: BranchId, caller: &Caller, is_of_change: bool) -> Item {
    let link = &caller.link;
    let (near, far) = (label_of(id.symbol), link.symbol.label());
    let (target, user, used) = match id.side {
        Side::Callers => (Target::site(&link.symbol, link.path, link.line), far, near),
        Side::Callees | Side::Places => (Target::declaration(&link.symbol), near, far),
    };
    let mut item = Item::symbol(key, target.of_era(id.era));

    let verb = format!(" {} ", rkg_query::verb(link.kind, Certainty::Resolved));
    item.caption = vec![Piece::plain(user), Piece::muted(verb), Piece::plain(used)];
    let tag = match link.kind {
        EdgeKind::Calls => None,
        _ if link.wiring.is_some() => None,
        EdgeKind::UsesFixture => Some("fixture"),
        EdgeKind::CallsImplicitly => Some("implicit"),
        EdgeKind::Overrides => Some("overrides"),
        EdgeKind::Imports => Some("import"),
        _ => Some("ref"),
    };
    item.row.tags.extend(tag.map(Piece::muted));
    if let Some(base) = link.via.map(label_of) {
        item.row.tags.push(Piece::muted(format!("via {base}")));
        item.caption.push(Piece::muted(format!(" via {base}")));
    }
    if let Some(wiring) = link.wiring {
        item.row.tags.push(Piece::muted(wiring.rule.as_str()));
        item.caption.push(Piece::muted(format!(" ({wiring})")));
    }
    match (caller.edited, is_of_change) {
        (true, _) => item.caption.push(Piece::muted(" · edited")),
        (false, true) => item.caption.push(Piece::plain(" · not edited")),
        (false, false) => {}
    }
    if let Some(problem) = &caller.problem {
        let mark = match caller.broken {
            true => Piece::new(Role::Error, "✗ "),
            false => Piece::new(Role::Warning, "? "),
        };
        let verdict = Piece::new(mark.role, format!("{}{problem}", mark.text));
        item.caption.splice(..0, [verdict, Piece::muted(" · ")]);
        item.row.lead.push(mark);
    } else {
        item.qualify(link.certainty);
    }
    item.row
        .lead
        .extend(caller.edited.then(|| Piece::new(Role::Good, "* ")));
    item
}

/// The calls that lead to no symbol, on one row.
fn names_item(parent: &RowKey, word: &'static str, names: &[Name]) -> Item {
    let names: Vec<_> = names.iter().map(Name::as_str).collect();
    let text = Piece::muted(format!("{word}: {}", names.join(", ")));
    let mut row = Row::new(text.clone());
    row.lead.push(Piece::plain("  "));
    Item {
        caption: vec![text],
        ..Item::new(parent.child(Step::Word(word)), Kind::Leaf, row)
    }
}
