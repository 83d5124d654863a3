//! `safety`: Rust's unsafe code and FFI, by the symbol that holds it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, LabelKind, Name, SymbolKind, Unsafety};
use serde::Serialize;

use super::Asked;
use super::sites::Site;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{breakdown, counted, heading, names};
use crate::source::shorten;
use crate::symbol::Declared;
use crate::{Page, Reply, Symbol, View};

/// How many of a symbol's other calls are named in text.
const NAMED: usize = 8;

#[derive(Clone, Serialize)]
struct Safety {
    safety: Page<Holder>,
    /// Of the whole list.
    counts: Vec<Count>,
    wrappers: usize,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Count {
    kind: Unsafety,
    count: usize,
    justified: usize,
}

#[derive(Clone, Serialize)]
struct Holder {
    symbol: Symbol,
    is_wrapper: bool,
    sites: Vec<Unsafe>,
    /// The repository's unsafe and foreign functions that it calls.
    calls: Vec<Callee>,
    /// What its unsafe code calls in libraries, or that is unresolved, safe or not.
    other_calls: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Unsafe {
    kind: Unsafety,
    path: Name,
    line: u32,
    end_line: u32,
    text: String,
    justification: Option<String>,
}

#[derive(Clone, Serialize)]
struct Callee {
    symbol: Symbol,
    kind: Unsafety,
}

impl Site<'_> {
    /// An unsafe function that is exported too has two, and the first says more.
    fn unsafeties(self) -> impl Iterator<Item = Unsafety> {
        let forms = self.details(LabelKind::Form);
        forms.filter_map(|form| Unsafety::parse(&form.value))
    }

    pub(crate) fn unsafety(self) -> Unsafety {
        self.unsafeties().next().unwrap_or(Unsafety::Block)
    }
}

/// Why calling it needs an unsafe block, if it does.
fn danger_of(symbol: &Declared) -> Option<Unsafety> {
    let mut forms = Site::all_of(symbol, LabelKind::Safety).flat_map(Site::unsafeties);
    let found = forms.find(|it| matches!(it, Unsafety::Function | Unsafety::ForeignFunction));
    found.filter(|_| is_function(symbol))
}

pub(crate) fn is_function(symbol: &Declared) -> bool {
    symbol.kind.is_callable() && symbol.kind != SymbolKind::Macro
}

/// Whether it is a safe function that holds an unsafe block.
pub(crate) fn is_wrapper(symbol: &Declared) -> bool {
    let mut sites = Site::all_of(symbol, LabelKind::Safety);
    is_function(symbol)
        && sites.any(|site| site.unsafety() == Unsafety::Block)
        && danger_of(symbol).is_none()
}

impl View {
    /// Narrowed to an unsafe or foreign function, it lists what calls that too.
    pub(super) fn safety(&self, asked: &Asked<'_>) -> Result<Reply> {
        let extent = self.extent(asked)?;
        let mut callers = HashSet::new();
        for named in &extent.symbols {
            if danger_of(named).is_some() {
                let uses = self.snapshot.edges_into(named.id)?.into_iter();
                let uses = uses.filter(|it| it.kind != EdgeKind::Imports);
                callers.extend(uses.map(|it| it.from));
            }
        }
        let is_wanted =
            |site: Site<'_>| extent.holds(site.owner) || callers.contains(&site.owner.id);
        let sites = self.sites(&[LabelKind::Safety], asked, is_wanted)?;

        let mut holders: Vec<Vec<Site<'_>>> = Vec::new();
        let mut positions = HashMap::new();
        for &site in &sites.shown {
            let at = *positions.entry(site.owner.id).or_insert(holders.len());
            holders.resize(holders.len().max(at + 1), Vec::new());
            holders[at].push(site);
        }
        let answer = Safety {
            counts: counts(&sites.shown),
            wrappers: holders.iter().filter(|it| is_wrapper(it[0].owner)).count(),
            in_tests: sites.in_tests,
            safety: asked
                .listing
                .page(holders)
                .try_map(|it| self.unsafe_holder(&it))?,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn unsafe_holder(&self, sites: &[Site<'_>]) -> Result<Holder> {
        let owner = sites[0].owner;
        let source = self.lines_of(owner.id.path)?;
        let mut calls = Vec::new();
        let mut seen = HashSet::new();
        for edge in self.snapshot.edges_from(owner.id)? {
            if (edge.kind, edge.certainty) == (EdgeKind::Calls, Certainty::Resolved)
                && let Some(target) = edge.target.filter(|it| seen.insert(*it))
                && let Some(callee) = self.snapshot.symbol(target)?
            {
                let symbol = Symbol::of(callee);
                calls.extend(danger_of(callee).map(|kind| Callee { symbol, kind }));
            }
        }
        let mut seen = HashSet::new();
        let others = sites.iter().flat_map(|site| site.details(LabelKind::Runs));
        let others = others.filter(|call| seen.insert(&call.value));
        let describe = |site: &Site<'_>| Unsafe {
            kind: site.unsafety(),
            path: site.path(),
            line: site.line(),
            end_line: site.span().end_line,
            text: source.quote(site.line()),
            justification: site.detail(LabelKind::Justification).map(str::to_owned),
        };
        Ok(Holder {
            symbol: Symbol::of(owner),
            is_wrapper: is_wrapper(owner),
            sites: sites.iter().map(describe).collect(),
            calls,
            other_calls: others.map(|call| call.value.clone()).collect(),
        })
    }
}

fn counts(sites: &[Site<'_>]) -> Vec<Count> {
    let count = |&kind: &Unsafety| {
        let same = sites.iter().filter(move |site| site.unsafety() == kind);
        let justified = same
            .clone()
            .filter_map(|it| it.detail(LabelKind::Justification));
        Count {
            kind,
            count: same.count(),
            justified: justified.count(),
        }
    };
    let counts = Unsafety::ALL.iter().map(count);
    counts.filter(|it| it.count > 0).collect()
}

impl Answer for Safety {
    fn write(&self, document: &mut Document) {
        let counts = self.counts.iter().map(|it| {
            let bare = usize::from(it.kind.wants_comment()) * (it.count - it.justified);
            counted(it.count, &it.kind.noun()) + &breakdown(&[(bare, "without a SAFETY comment")])
        });
        let wrappers = (self.wrappers > 0).then(|| counted(self.wrappers, "safe wrapper"));
        let summary = match Vec::from_iter(counts.chain(wrappers)).join(", ") {
            none if none.is_empty() => "No unsafe code or FFI was found in Rust files.".to_owned(),
            summary => summary,
        };
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for holder in &self.safety.items {
            let role = if holder.is_wrapper {
                ", a safe wrapper"
            } else {
                ""
            };
            document.push(Block::Caption(heading(&holder.symbol).plain(role)));
            document.push(Block::List(holder.rows()));
        }
        document.note_cut(&self.safety);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.safety.items.truncate(rows);
    }
}

impl Holder {
    fn rows(&self) -> Vec<Vec<Line>> {
        let mut rows = Vec::new();
        for site in &self.sites {
            let place = Line::new().place(site.path, site.line).plain("  ");
            let quoted = place.quote(site.path, site.line, &site.text);
            rows.push(vec![Line::new().plain(site.kind.noun()), quoted]);
            let reason = site.justification.iter();
            rows.extend(reason.map(|it| row("  SAFETY", Line::new().plain(shorten(it)))));
        }
        for callee in &self.calls {
            let Symbol { id, path, line, .. } = callee.symbol;
            let name = Line::new().symbol(id).plain(" ");
            let kind = name.faint(callee.kind.noun()).plain(" ");
            rows.push(row("calls", kind.place(path, line)));
        }
        if !self.other_calls.is_empty() {
            let shown = self.other_calls.iter().take(NAMED);
            rows.push(row("other calls", names(shown, self.other_calls.len())));
        }
        rows
    }
}

fn row(title: &str, text: Line) -> Vec<Line> {
    vec![Line::new().faint(title), text]
}
