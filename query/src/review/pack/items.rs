//! What may go into the pack of a change, each item in several sizes, and the order of wishes.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{Certainty, Language, Name};

use crate::Symbol;
use crate::render::document::Line;
use crate::review::render::{change_line, worded};
use crate::review::risk::Group;
use crate::review::{Caller, Change, DiffLine, FindingKind, Reviewed};
use crate::symbol::label;
use crate::view::module_of;

/// The lines of a middle-sized diff or body, and those on each side of a call.
const EXCERPT: usize = 30;
const AROUND: u32 = 3;
/// How many of each are wished for before the diffs get their context.
const FIRST_CHANGES: usize = 12;
const FIRST_SITES: usize = 6;
const FIRST_TESTS: usize = 3;
const FIRST_DOCS: usize = 2;
/// The most that are ever shown.
const SITES_PER_CHANGE: usize = 3;
const TESTS: usize = 6;
const DOCS: usize = 4;

/// In the order of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Change,
    BrokenSite,
    Site,
    Test,
    Doc,
}

pub(super) struct Item {
    pub role: Role,
    /// Its symbol's name, or its file's.
    pub label: &'static str,
    pub path: Name,
    pub line: u32,
    /// The file's path in the base, where a diff's removed lines are.
    pub old_path: Name,
    pub is_removal: bool,
    is_in_doubt: bool,
    pub heading: Line,
    /// `None` for a diff.
    pub language: Option<Language>,
    /// Its lines in each size, from the smallest.
    pub sizes: [Vec<DiffLine>; 3],
}

impl Item {
    /// Its role in a word. Broken and doubtful sites share a section, but not a word.
    pub(super) fn word(&self) -> &'static str {
        match self.role {
            Role::Change => "diff",
            Role::BrokenSite if self.is_in_doubt => "doubtful",
            Role::BrokenSite => "broken",
            Role::Site => "site",
            Role::Test => "test",
            Role::Doc => "doc",
        }
    }
}

/// An item at one size, if the pack is not by then fuller than `share` percent.
pub(super) struct Wish {
    pub item: usize,
    pub size: usize,
    pub share: usize,
}

impl Reviewed {
    pub(super) fn pack_items(&self) -> Result<(Vec<Item>, Vec<Wish>)> {
        let (source, rest): (Vec<_>, Vec<_>) =
            (self.review.changes.iter()).partition(|change| Group::of(change) == Group::Source);
        let mut items = Vec::new();
        let mut add = |more: Vec<Item>| {
            let first = items.len();
            items.extend(more);
            first..items.len()
        };
        let diffs = add(source.iter().copied().map(diff).collect());
        let others = add(rest.into_iter().map(diff).collect());
        let broken = add(self.broken_sites()?);
        let sites = add(self.untouched_sites(&source)?);
        let tests = add(self.test_items()?);
        let docs = add(self.doc_items(&source)?);

        let all = usize::MAX;
        let order = [
            (&broken, FIRST_SITES, 0, 40),
            (&diffs, FIRST_CHANGES, 0, 60),
            (&diffs, FIRST_CHANGES, 1, 70),
            (&broken, all, 0, 80),
            (&sites, FIRST_SITES, 0, 90),
            (&tests, FIRST_TESTS, 0, 95),
            (&docs, FIRST_DOCS, 0, 100),
            (&diffs, all, 1, 100),
            (&broken, FIRST_SITES, 2, 100),
            (&sites, FIRST_SITES, 2, 100),
            (&diffs, all, 2, 100),
            (&diffs, all, 0, 100),
            (&others, all, 1, 100),
            (&others, all, 0, 100),
            (&tests, FIRST_TESTS, 1, 100),
            (&docs, all, 1, 100),
            (&others, all, 2, 100),
            (&broken, all, 2, 100),
            (&sites, all, 2, 100),
            (&tests, all, 2, 100),
        ];
        let wishes = order.into_iter().flat_map(|(range, most, size, share)| {
            let wish = move |item| Wish { item, size, share };
            range.clone().take(most).map(wish)
        });
        Ok((items, wishes.collect()))
    }

    fn broken_sites(&self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for change in &self.review.changes {
            for caller in &change.callers {
                if let Some(problem) = &caller.problem {
                    let verdict = if caller.broken {
                        "broken: "
                    } else {
                        "in doubt: "
                    };
                    let remark = Line::new().caution(verdict).then(worded(problem));
                    items.push(Item {
                        is_in_doubt: !caller.broken,
                        ..self.site(Role::BrokenSite, caller, remark)?
                    });
                }
            }
        }
        Ok(items)
    }

    /// The changes take turns, so that one with many callers does not crowd out the others.
    fn untouched_sites(&self, changes: &[&Change]) -> Result<Vec<Item>> {
        let mut seen = HashSet::new();
        let mut turns = Vec::new();
        for change in changes {
            let untouched = change.callers.iter().filter(|caller| {
                let link = &caller.link;
                let is_plain = !caller.edited && caller.problem.is_none();
                let is_telling = link.certainty == Certainty::Resolved && !link.symbol.is_test();
                is_plain && is_telling && seen.insert((link.path, link.line))
            });
            for (turn, caller) in untouched.take(SITES_PER_CHANGE).enumerate() {
                let remark = Line::new().plain("uses ").symbol(change.id);
                turns.push((turn, self.site(Role::Site, caller, remark)?));
            }
        }
        turns.sort_by_key(|(turn, _)| *turn);
        Ok(turns.into_iter().map(|(_, item)| item).collect())
    }

    fn site(&self, role: Role, caller: &Caller, remark: Line) -> Result<Item> {
        let (user, line) = (&caller.link.symbol, caller.link.line);
        let source = self.new.lines_of(caller.link.path)?;
        let end = source.closing_line(line, 2 * AROUND).unwrap_or(line);
        let first = line.saturating_sub(AROUND).max(user.start_line).min(line);
        let around = first..=(end + AROUND).min(user.end_line).max(end);
        let sizes = [line..=end, line..=end, around];
        self.quoted(role, user, line, remark, sizes)
    }

    /// An edited test is among the diffs already, so it is only named.
    fn test_items(&self) -> Result<Vec<Item>> {
        let tests = self.review.tests.tests.iter().take(TESTS).map(|test| {
            let symbol = &test.symbol;
            let remark = Line::new().plain(&test.reason);
            let mut item = self.whole(Role::Test, symbol, test.line, remark)?;
            if test.edited {
                item.sizes = Default::default();
            }
            Ok(item)
        });
        tests.collect()
    }

    fn doc_items(&self, changes: &[&Change]) -> Result<Vec<Item>> {
        let mut seen: HashSet<_> = self.review.changes.iter().map(|it| it.id).collect();
        let mut items = Vec::new();
        let findings = self.review.findings.iter();
        for stale in findings
            .filter(|it| it.kind == FindingKind::StaleDoc)
            .take(DOCS)
        {
            let page = Symbol::of(self.new.declared(module_of(stale.path))?);
            let line = stale.line;
            let around = line.saturating_sub(AROUND).max(1)..=(line + AROUND).min(page.end_line);
            let sizes = [line..=line, around.clone(), around];
            items.push(self.quoted(Role::Doc, &page, line, worded(&stale.message), sizes)?);
        }
        for symbol in changes.iter().filter_map(|change| change.symbol.as_ref()) {
            if items.len() == DOCS {
                break;
            }
            let mut docs = self.new.docs_of(symbol.id)?.into_iter();
            let doc = docs.find(|doc| !doc.changelog && doc.certainty == Certainty::Resolved);
            if let Some(doc) = doc.filter(|doc| seen.insert(doc.section.id)) {
                let (section, line) = (&doc.section, doc.line);
                let first = line.saturating_sub(AROUND).max(section.start_line);
                let around = first..=(line + AROUND).min(section.end_line);
                let sizes = [line..=line, around.clone(), around];
                let remark = Line::new().plain("names ").symbol(symbol.id);
                items.push(self.quoted(Role::Doc, section, line, remark, sizes)?);
            }
        }
        Ok(items)
    }

    fn whole(&self, role: Role, symbol: &Symbol, line: u32, remark: Line) -> Result<Item> {
        let (start, end) = (symbol.start_line, symbol.end_line);
        let excerpt = start..=end.min(start + EXCERPT as u32);
        let sizes = [start + 1..=start, excerpt, start..=end];
        self.quoted(role, symbol, line, remark, sizes)
    }

    fn quoted(
        &self,
        role: Role,
        symbol: &Symbol,
        line: u32,
        remark: Line,
        sizes: [std::ops::RangeInclusive<u32>; 3],
    ) -> Result<Item> {
        let source = self.new.lines_of(symbol.path)?;
        let unchanged = |line| DiffLine {
            old: Some(line),
            new: Some(line),
            text: source.numbered(line).text,
        };
        let name = Line::new().name(if symbol.is_file() { "" } else { symbol.label() });
        let place = Line::new().place(symbol.path, line);
        Ok(Item {
            role,
            label: symbol.label(),
            path: symbol.path,
            old_path: symbol.path,
            is_removal: false,
            is_in_doubt: false,
            line,
            heading: Line::join([name, place.naming([symbol.id]), remark], " "),
            language: Some(symbol.language),
            sizes: sizes.map(|lines| lines.map(unchanged).collect()),
        })
    }
}

fn diff(change: &Change) -> Item {
    let clipped = change.diff.iter().map(|line| DiffLine {
        text: crate::source::clip_code(&line.text),
        ..*line
    });
    let whole: Vec<_> = clipped.collect();
    let mut changed: Vec<_> = whole
        .iter()
        .filter(|it| it.sign() != ' ')
        .cloned()
        .collect();
    if changed.len() > EXCERPT {
        let more = changed.split_off(EXCERPT).len();
        changed.push(DiffLine {
            old: None,
            new: None,
            text: format!("… {more} more changed lines"),
        });
    }
    Item {
        role: Role::Change,
        label: label(change.id),
        path: change.path,
        old_path: change.was.as_ref().map_or(change.path, |was| was.path),
        is_removal: change.is_gone(),
        is_in_doubt: false,
        line: change.line,
        heading: change_line(change),
        language: None,
        sizes: [Vec::new(), changed, whole],
    }
}
