//! The Impact pane: what a change to the subject may affect, its tests, coverage and docs, the files
//! that usually change with it, and what it relies on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rkg_query::{
    AffectedPackage, Certainty, CochangedFile, Coverage, DocSection, EntryPoint, Reached, Symbol,
    SymbolId, Tests, counted, file_name,
};
use rkg_themes::Role;
use rkg_widgets::{Aside, Piece, Row, thousands};

use super::overview::test_row;
use super::{GROWTH, findings, label_of, listing};
use crate::tui::bulky::Bulky;
use crate::tui::compared::{Compared, Era};
use crate::tui::list::{Item, Kind, List, RowKey, Step, Target, arrow};
use crate::tui::place::Place;
use crate::tui::questions::Question;

const FIRST_ROWS: usize = 20;

pub struct Impact {
    pub list: List,
    era: Era,
    compared: Option<Arc<Compared>>,
    answer: Option<Bulky<rkg_query::Impact>>,
    shows_tests: bool,
    open: HashSet<RowKey>,
    limits: HashMap<RowKey, usize>,
}

#[derive(Clone, Copy)]
enum Direction {
    Dependent,
    Dependency,
}

impl Impact {
    /// In a review the pane is low, and Graph has the callers: so it starts as a
    /// summary, with only the tests listed.
    pub fn new(era: Era, is_under_review: bool) -> Impact {
        let open: &[_] = match is_under_review {
            true => &["tests"],
            false => &["dependents", "tests", "dependencies"],
        };
        Impact {
            list: List::default(),
            era,
            compared: None,
            answer: None,
            shows_tests: true,
            open: open.iter().copied().map(RowKey::word).collect(),
            limits: HashMap::new(),
        }
    }

    pub fn question(&self, subject: SymbolId, depth: u32, shows_tests: bool) -> Question {
        Question::Impact(self.era, subject, depth, listing(None, shows_tests))
    }

    pub fn show(
        &mut self,
        answer: Bulky<rkg_query::Impact>,
        compared: Option<Arc<Compared>>,
        shows_tests: bool,
    ) {
        self.answer = Some(answer);
        self.compared = compared;
        self.shows_tests = shows_tests;
        self.relist();
    }

    pub fn set_open(&mut self, key: RowKey, is_open: bool) {
        match is_open {
            true => self.open.insert(key),
            false => self.open.remove(&key),
        };
        self.relist();
    }

    pub fn show_more(&mut self, parent: &RowKey) {
        *self.limits.entry(parent.clone()).or_insert(FIRST_ROWS) *= GROWTH;
        self.relist();
    }

    pub fn tests(&self) -> Option<&Tests> {
        Some(&self.answer.as_ref()?.tests)
    }

    /// The whole answer in a few words, for when its sections run out of the pane.
    pub fn summary(&self) -> Option<String> {
        let answer = self.answer.as_ref()?;
        let reach = &answer.dependents;
        let others = counted(reach.symbols.total - reach.tests, "dependent");
        Some(match self.shows_tests {
            true => format!("{others} · {}", counted(answer.tests.total, "test")),
            false => others,
        })
    }

    fn relist(&mut self) {
        let Some(answer) = &self.answer else {
            return;
        };
        let mut items = self.findings(answer.symbol.id);
        let coverage = answer.coverage.as_ref();
        items.extend(coverage.map(|coverage| coverage_row(&answer.symbol, coverage)));
        if let Some(first) = answer.docs.items.first() {
            let about = Piece::muted(format!("· {}", first.title()));
            items.extend(self.section("docs", &answer.docs.items, about, doc_row));
        }
        if let Some(first) = answer.cochange.items.first() {
            let about = Piece::muted(format!("· {}", file_name(first.path.as_str())));
            let row = |key: &RowKey, file: &_| cochange_row(key, file, answer.commits);
            items.extend(self.section("changes with", &answer.cochange.items, about, row));
        }
        if let [first, _, ..] = &answer.packages.items[..] {
            let about = Piece::muted(format!("· {} and others", first.name));
            items.extend(self.section("packages", &answer.packages.items, about, package_row));
        }

        if let Some(first) = answer.entry_points.found.items.first() {
            let about = Piece::muted(format!("· {}", first.title));
            let all = &answer.entry_points.found.items;
            items.extend(self.section("entry points", all, about, entry_point_row));
        }

        let dependents = answer.dependents.symbols.items.iter();
        let dependents = dependents.filter(|it| !it.symbol.is_test()).collect();
        items.extend(self.reach("dependents", dependents, Direction::Dependent));
        if self.shows_tests {
            let tests = &answer.tests.tests;
            let files = in_files(tests.iter().map(|test| &test.symbol));
            items.extend(self.section("tests", tests, files, test_row));
        }
        let dependencies = answer.dependencies.symbols.items.iter().collect();
        items.extend(self.reach("dependencies", dependencies, Direction::Dependency));

        // Findings are in the new state, whichever the subject is in.
        let targets = items.iter_mut().filter(|item| item.change.is_none());
        for target in targets.filter_map(|item| item.target.as_mut()) {
            target.era = self.era;
        }
        self.list.replace(items);
    }

    /// What the review found that follows from the change to the subject.
    fn findings(&self, subject: SymbolId) -> Vec<Item> {
        let Some(compared) = &self.compared else {
            return Vec::new();
        };
        let change = compared.change_to(subject, self.era);
        let all = change
            .into_iter()
            .flat_map(|it| compared.review.findings_of(it));
        findings::rows(compared, &all.collect::<Vec<_>>(), |key| {
            self.open.contains(key)
        })
    }

    fn reach(&self, name: &'static str, all: Vec<&Reached>, direction: Direction) -> Vec<Item> {
        let files = in_files(all.iter().map(|reached| &reached.symbol));
        let mut items = self.section(name, &all, files, |key, it| item(key, it, direction));
        let possible = all.iter().filter(|it| it.certainty == Certainty::Possible);
        if let (possible @ 1.., Kind::Open) = (possible.count(), items[0].kind) {
            let text = Piece::muted(format!("including {} possible", thousands(possible)));
            items.insert(1, Item::remark(&items[0].key, text).at_depth(1));
        }
        items
    }

    /// A heading that says `about` beside the count, and while it is open, the first rows.
    fn section<T>(
        &self,
        name: &'static str,
        all: &[T],
        about: Piece,
        row: impl Fn(&RowKey, &T) -> Item,
    ) -> Vec<Item> {
        let key = RowKey::word(name);
        let is_open = self.open.contains(&key);
        let mut heading = Item::heading(key.clone(), name, is_open, Some(all.len()));
        heading.row.tags.extend((!all.is_empty()).then_some(about));

        let mut items = vec![heading];
        if !is_open {
            return items;
        }
        let limit = self.limits.get(&key).copied().unwrap_or(FIRST_ROWS);
        items.extend(all.iter().take(limit).map(|it| row(&key, it).at_depth(1)));
        if all.len() > limit {
            items.push(Item::more(&key, limit, all.len()).at_depth(1));
        }
        if all.is_empty() {
            items.push(Item::remark(&key, Piece::muted("none found")).at_depth(1));
        }
        items
    }
}

fn in_files<'a>(symbols: impl Iterator<Item = &'a Symbol>) -> Piece {
    let files: HashSet<_> = symbols.map(|symbol| symbol.path).collect();
    Piece::muted(format!("in {}", counted(files.len(), "file")))
}

/// It points at the first line that never ran.
fn coverage_row(symbol: &Symbol, coverage: &Coverage) -> Item {
    let mut row = Row::new(Piece::new(Role::Heading, "coverage"));
    row.lead.push(arrow(Kind::Leaf));
    row.tags
        .extend(coverage.stale.then(|| Piece::new(Role::Warning, "stale")));
    row.tags.push(Piece::muted(coverage.summary()));

    let mut caption = vec![Piece::plain(coverage.summary())];
    let missed: Vec<_> = coverage.missed_lines.iter().map(u32::to_string).collect();
    if !missed.is_empty() {
        caption.push(Piece::muted(format!(" · never run: {}", missed.join(", "))));
    }
    let gap = coverage
        .missed_lines
        .iter()
        .chain(&coverage.partial_lines)
        .next();
    Item {
        target: Some(Target::site(
            symbol,
            symbol.path,
            *gap.unwrap_or(&symbol.line),
        )),
        caption,
        ..Item::new(RowKey::word("coverage"), Kind::Leaf, row)
    }
}

fn doc_row(parent: &RowKey, doc: &DocSection) -> Item {
    let key = parent.child(Step::Symbol(doc.section.id, 0));
    let mut item = Item::symbol(key, Target::site(&doc.section, doc.path, doc.line));
    item.row.name = Piece::plain(doc.title());
    item.caption = vec![Piece::muted("named in "), Piece::plain(doc.title())];
    item.qualify(doc.certainty);
    item
}

fn cochange_row(parent: &RowKey, file: &CochangedFile, commits: usize) -> Item {
    let key = parent.child(Step::File(file.path, 0));
    let mut item = Item::file(key, Place::in_file(Era::New, file.path, 1));
    item.row.aside = Aside::Column(vec![Piece::muted(format!("{} of {commits}", file.support))]);
    let how_often = format!(
        "changed in {} of this file's {commits} commits",
        file.support
    );
    item.caption = vec![Piece::plain(how_often)];
    item
}

fn package_row(parent: &RowKey, package: &AffectedPackage) -> Item {
    let key = parent.child(Step::File(package.path, 0));
    let mut item = Item::file(key, Place::in_file(Era::New, package.path, package.line));
    item.row.name = Piece::plain(package.name.as_str());
    item.row.aside = Aside::Column(vec![Piece::muted(package.why())]);
    item.caption = vec![Piece::plain(format!("{} {}", package.name, package.why()))];
    item
}

pub(super) fn entry_point_row(parent: &RowKey, entry_point: &EntryPoint) -> Item {
    let mut item = item(parent, &entry_point.reached, Direction::Dependent);
    item.row.name = Piece::plain(entry_point.title.as_str());
    item
}

/// A dependent shows where it makes its first hop, and a dependency at its declaration.
fn item(section: &RowKey, reached: &Reached, direction: Direction) -> Item {
    let symbol = &reached.symbol;
    let mut hops = reached.hops.clone();
    let target = match (direction, hops.first()) {
        (Direction::Dependent, Some(hop)) => Target::site(symbol, hop.path, hop.line),
        _ => {
            hops.reverse();
            Target::declaration(symbol)
        }
    };

    let mut item = Item::symbol(section.child(Step::Symbol(symbol.id, 0)), target);
    item.row.lead.push(Piece::muted(format!("{} ", hops.len())));
    let start = hops.first().map(|hop| Piece::plain(label_of(hop.from)));
    item.caption.extend(start);
    for hop in hops {
        item.caption.push(match hop.certainty {
            Certainty::Possible => Piece::new(Role::Warning, " ?→ "),
            Certainty::Heuristic => Piece::new(Role::Warning, " ~→ "),
            _ => Piece::muted(" → "),
        });
        item.caption.push(Piece::plain(label_of(hop.to)));
        let via = hop.via.map(|base| format!(" via {}", label_of(base)));
        item.caption.extend(via.map(Piece::muted));
        let wiring = hop.wiring.map(|wiring| format!(" ({wiring})"));
        item.caption.extend(wiring.map(Piece::muted));
    }
    item.qualify(reached.certainty);
    item
}
