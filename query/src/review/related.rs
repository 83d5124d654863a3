//! What lies around a change: its tests, its entry points and packages, its coverage, its docs and its history.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{Certainty, FileRole, Span, SymbolId};

use super::answer::{Caller, Change, ChangeKind, Finding, FindingKind};
use super::pairing::Pairing;
use crate::render::wording::{counted, number};
use crate::symbol::label;
use crate::testing::MOST_SUBJECTS;
use crate::{AffectedPackage, Coverage, EntryPoints, Listing, Symbol, Tests};

pub(super) struct Related {
    pub tests: Tests,
    pub entry_points: EntryPoints,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Pairing<'_> {
    /// `changes` are in order of risk, as far as that is known.
    pub(super) fn related(&self, changes: &[Change]) -> Result<Related> {
        let mut notes = Vec::new();
        let mut related = Related {
            tests: self.tests(changes, &mut notes)?,
            entry_points: self.entry_points(changes)?,
            findings: Vec::new(),
            notes,
        };
        self.gaps(changes, &mut related)?;
        self.unguarded_doubts(changes, &mut related)?;
        for change in changes.iter().filter(|change| change.is_to_source()) {
            related.findings.extend(self.stale_docs(change)?);
        }
        self.absent_companions(changes, &mut related)?;
        Ok(related)
    }

    /// The tests that the change edits take turns with those that it does not, since the author
    /// has run the former and may not know of the latter.
    fn tests(&self, changes: &[Change], notes: &mut Vec<String>) -> Result<Tests> {
        let edits = changes
            .iter()
            .filter(|it| it.change != ChangeKind::Cosmetic);
        let edits: Vec<_> = edits.filter_map(|change| change.symbol.as_ref()).collect();
        let edited: Vec<_> = edits.iter().map(|symbol| symbol.id).collect();
        let mut subjects = subjects(changes);
        if subjects.len() > MOST_SUBJECTS {
            let all = number(subjects.len());
            notes.push(format!(
                "Tests were sought for the {MOST_SUBJECTS} riskiest of {all} symbols."
            ));
            subjects.truncate(MOST_SUBJECTS);
        }
        let all = Listing::default();
        let mut tests = self.new.tests_of(&subjects, &edited, &all)?;
        explain_hurt_tests(&mut tests, changes);
        let (mut first, mut second): (Vec<_>, Vec<_>) =
            tests.tests.drain(..).partition(|test| test.edited);

        // A changed test, fixture or helper needs a run even if it reaches no changed source.
        let in_tests = edits
            .iter()
            .filter(|it| it.is_test() && it.kind.is_callable());
        let in_tests: Vec<_> = in_tests.map(|it| it.id).take(MOST_SUBJECTS).collect();
        let listed: HashSet<_> = first.iter().chain(&second).map(|test| test.id).collect();
        for mut test in self.new.tests_of(&in_tests, &edited, &all)?.tests {
            if test.reaches.contains(&test.id) {
                test.reason = "is part of the change".to_owned();
            }
            match test.edited {
                _ if listed.contains(&test.id) => {}
                true => first.push(test),
                false => second.push(test),
            }
        }

        // A new test was written for this change, while an old one may only have been adjusted.
        let added = changes.iter().filter(|it| it.change == ChangeKind::Added);
        let added: HashSet<_> = added.map(|change| change.id).collect();
        first.sort_by_key(|test| !added.contains(&test.id));
        let turns = first.into_iter().enumerate();
        let mut turns: Vec<_> = turns.chain(second.into_iter().enumerate()).collect();
        turns.sort_by_key(|(turn, _)| *turn);
        tests.tests = turns.into_iter().map(|(_, test)| test).collect();
        tests.total = tests.tests.len();
        tests.truncate(tests.total);
        Ok(tests)
    }

    fn entry_points(&self, changes: &[Change]) -> Result<EntryPoints> {
        let mut targets = Vec::new();
        for id in subjects(changes) {
            targets.push(self.new.declared(id)?);
        }
        targets.retain(|target| target.role == FileRole::Source);
        self.new.entry_points(&targets)
    }

    pub(super) fn packages(&self, changes: &[Change]) -> Result<Vec<AffectedPackage>> {
        if self.new.snapshot.package_count()? < 2 {
            return Ok(Vec::new());
        }
        let source = changes.iter().filter(|change| change.is_to_source());
        let users = source.clone().flat_map(|change| &change.callers);
        let users =
            users.filter(|it| it.problem.is_some() || it.link.certainty != Certainty::Possible);
        let mut changed = Vec::from_iter(source.map(|it| it.path));
        for change in changes
            .iter()
            .filter(|it| it.change != ChangeKind::Cosmetic)
        {
            let package = self.new.snapshot.package_holding(&change.path)?;
            changed.extend(package.map(|it| it.id.path).filter(|it| *it == change.path));
        }
        self.new
            .packages_affected(changed, users.map(|it| it.link.path))
    }

    /// The uses in doubt that no test would show to be broken.
    fn unguarded_doubts(&self, changes: &[Change], related: &mut Related) -> Result<()> {
        for change in changes {
            let callers = change.callers.iter();
            for Caller { link, .. } in callers.filter(|it| it.problem.is_some() && !it.broken) {
                let (start_line, end_line) = (link.line, link.line);
                let span = Span {
                    start_line,
                    end_line,
                };
                // A report that cannot be read is named among the gaps.
                let coverage = self
                    .new
                    .coverage_of_lines(&link.path, &[span])
                    .ok()
                    .flatten();
                if coverage.is_some_and(|it| it.missed_lines.contains(&link.line)) {
                    let message = format!("no test ran this use in `{}`", link.symbol.label());
                    let (kind, place) = (FindingKind::NotCovered, (link.path, link.line));
                    related
                        .findings
                        .push(self.finding(kind, place, message, None)?);
                }
            }
        }
        Ok(())
    }

    /// A report that is up to date knows better than the graph whether tests run the code.
    fn gaps(&self, changes: &[Change], related: &mut Related) -> Result<()> {
        let unreached: HashSet<_> = related.tests.no_test_found.iter().copied().collect();
        let mut has_stale_report = false;
        for change in changes.iter().filter(|change| change.is_to_source()) {
            let is_written = |it: &&Symbol| it.kind.is_callable() && !change.diff.is_empty();
            let Some(symbol) = change.symbol.as_ref().filter(is_written) else {
                continue;
            };
            let place = self.new.declared(symbol.id)?;
            if place.is_only_declared && place.is_joined() {
                continue;
            }
            let main = self.new.snapshot.main_of(symbol.id)?;
            let coverage = self.new.coverage_of(symbol.id).unwrap_or_else(|error| {
                let note = format!("Coverage was not read: {error:#}");
                related.notes.retain(|earlier| *earlier != note);
                related.notes.push(note);
                None
            });
            has_stale_report |= coverage.as_ref().is_some_and(|it| it.stale);
            let gap = match coverage.filter(|it| !it.stale && it.lines.total > 0) {
                Some(coverage) => not_covered(change, &coverage),
                None => unreached.contains(&main).then(|| {
                    let message = format!("no test found for `{}`", symbol.label());
                    (FindingKind::NoTestFound, symbol.line, message)
                }),
            };
            if let Some((kind, line, message)) = gap {
                let finding = self.finding(kind, (symbol.path, line), message, Some(change.id));
                related.findings.push(finding?);
            }
        }
        if has_stale_report {
            let note = "The coverage report is stale for some changed files. Run the tests and \
                        `rkg import-coverage` again to see which changed lines they miss.";
            related.notes.push(note.to_owned());
        }
        Ok(())
    }

    fn stale_docs(&self, change: &Change) -> Result<Vec<Finding>> {
        let Some(was) = &change.was else {
            return Ok(Vec::new());
        };
        let fate = match change.change {
            ChangeKind::Removed => "was removed".to_owned(),
            _ if change.symbol.is_none() => return Ok(Vec::new()),
            _ if was.id == change.id => return Ok(Vec::new()),
            _ if was.path == change.path => format!("is now `{}`", label(change.id)),
            _ => format!("is now `{}`", change.id),
        };
        let mentions = self.new.stale_docs(self.base, was.id)?.into_iter();
        let findings = mentions.map(|mention| {
            let message = format!("names `{}`, which {fate}", mention.written);
            let place = (mention.path, mention.line);
            self.finding(FindingKind::StaleDoc, place, message, Some(change.id))
        });
        findings.collect()
    }

    /// History is read from the base, so that the change's own commits are no evidence. Tests and
    /// docs follow code, and code does not follow them. What went with a file's edits says nothing
    /// about its deletion.
    fn absent_companions(&self, changes: &[Change], related: &mut Related) -> Result<()> {
        let edits = changes
            .iter()
            .filter(|it| it.change != ChangeKind::Cosmetic);
        let edited: HashSet<_> = edits.map(|change| change.path).collect();
        let mut named = HashSet::new();
        for file in self.files.iter().filter(|it| edited.contains(&it.path)) {
            let (Some(old), Some(_)) = (&file.old, &file.new) else {
                continue;
            };
            let role = self.base.snapshot.file(&old.path).map(|file| file.role);
            if matches!(role, Some(FileRole::Test | FileRole::Docs)) {
                continue;
            }
            let companions = self.base.cochanged_files(&old.path)?;
            if let Some(why) = companions.unavailable {
                related.notes.push(format!("History was not read: {why}"));
                break;
            }
            for other in companions.items.iter().filter(|other| other.is_usual()) {
                if self.old_file(other.path).is_some() || !named.insert(other.path) {
                    continue;
                }
                let (path, support, commits) = (file.path, other.support, companions.commits);
                related.findings.push(Finding {
                    kind: FindingKind::UsuallyChanges,
                    path: other.path,
                    line: 1,
                    message: format!("changed in {support} of the {commits} commits to `{path}`"),
                    text: String::new(),
                    change: None,
                });
            }
        }
        Ok(())
    }
}

/// A test that holds a broken use is its own subject, and has no way to it to give as a reason.
fn explain_hurt_tests(tests: &mut Tests, changes: &[Change]) {
    let callers = changes.iter().flat_map(|change| &change.callers);
    let hurt = callers.filter(|it| it.problem.is_some()).rev();
    let hurt: HashMap<_, _> = hurt.map(|it| (it.link.symbol.id, it.broken)).collect();
    for test in tests
        .tests
        .iter_mut()
        .filter(|it| it.hops.is_empty() && !it.covered)
    {
        match hurt.get(&test.id) {
            Some(true) => test.reason = "has a broken use".to_owned(),
            Some(false) => test.reason = "has a possibly broken use".to_owned(),
            None => {}
        }
    }
}

/// What to find tests for. What was removed or renamed is tested through the callers that it
/// leaves behind, and a new helper through the changed code that uses it.
fn subjects(changes: &[Change]) -> Vec<SymbolId> {
    let mut subjects = Vec::new();
    for change in changes {
        let mut users = change.callers.iter().filter(|it| !it.link.symbol.is_test());
        let is_helper = change.change == ChangeKind::Added
            && users.any(|it| {
                it.edited && it.link.certainty == Certainty::Resolved && !it.link.symbol.is_file()
            });
        let symbol = change
            .symbol
            .as_ref()
            .filter(|_| change.is_to_source() && !is_helper);
        let hurt = change.callers.iter().filter(|it| it.problem.is_some());
        let symbols = symbol.into_iter().chain(hurt.map(|it| &it.link.symbol));
        for symbol in symbols.filter(|it| !it.is_file()) {
            subjects.extend(symbol.part_of.is_empty().then_some(symbol.id));
            subjects.extend(&symbol.part_of);
        }
    }
    let mut seen = HashSet::new();
    subjects.retain(|&id| seen.insert(id));
    subjects
}

fn not_covered(change: &Change, coverage: &Coverage) -> Option<(FindingKind, u32, String)> {
    let added = change.diff.iter().filter(|line| line.old.is_none());
    let mut missed: Vec<_> = added.filter_map(|line| line.new).collect();
    missed.retain(|line| coverage.missed_lines.contains(line));
    let lines = counted(missed.len(), "changed line");
    let message = format!("no test ran {lines} of `{}`", label(change.id));
    Some((FindingKind::NotCovered, *missed.first()?, message))
}
