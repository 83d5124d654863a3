//! A review as a page: the verdict, the findings, the changes by risk, and the tests to run.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::answer::{Change, ChangeKind, Finding, FindingKind, Review, Reviewed, Side};
use super::blind_spots::BlindSpots;
use super::risk::Group;
use crate::render::Answer;
use crate::render::document::{Block, Column, Document, Line};
use crate::render::wording::{counted, doubt, number};
use crate::{AffectedPackage, Delivery, EntryPoint, Format, Output, Reply, tokens};

/// How many tests a page names, and how many chains of calls, entry points and packages.
pub(super) const TESTS: usize = 10;
const FLOWS: usize = 6;
const ENTRY_POINTS: usize = 10;
const PACKAGES: usize = 6;
/// How many findings of one of the milder kinds a page lists for one change.
const MILD_PER_CHANGE: usize = 5;
/// How many callers, tests and docs a page lists with what an agent saw of them, of each.
const SPOTS_PER_KIND: usize = 10;

type Rows = Vec<Vec<Line>>;

impl Reviewed {
    /// What `rkg review` prints. A limit of zero lists everything.
    pub fn reply(&self, output: &Output) -> Result<Reply> {
        output.budget.map(tokens::check_budget).transpose()?;
        let mut review = Cow::Borrowed(&self.review);
        let blind_spots = self.blind_spots().unwrap_or_else(|error| {
            let note = format!("The journal of agents' calls was not read: {error:#}");
            review.to_mut().notes.push(note);
            None
        });
        let limit = output.listing.limit;
        let notebooks = &self.notebooks();
        let mut reply = match output.format {
            Format::Json => Reply {
                text: review.json(blind_spots.as_ref(), limit, output.budget, notebooks)?,
                matched: true,
                delivery: Delivery::default(),
            },
            _ => {
                let report = Report {
                    review: &review,
                    blind_spots: blind_spots.as_ref(),
                    rows: limit.filter(|&rows| rows > 0).unwrap_or(usize::MAX),
                    is_brief: limit.is_none(),
                };
                output.within_reach(|output| output.write(notebooks, &report))?
            }
        };
        reply.delivery.is_report = true;
        Ok(reply)
    }
}

impl Review {
    pub(super) fn title(&self) -> Line {
        let title = Line::new().plain("Review of ").then(side(&self.head));
        title.plain(" against ").then(side(&self.base))
    }

    /// The size of the change, and whether it breaks anything.
    pub(super) fn verdict(&self) -> Line {
        if self.changes.is_empty() {
            return Line::new().plain("No changes. Name others with --base, --range or --staged.");
        }
        let symbols = self.changes.iter().filter(|change| change.is_to_source());
        let size = Line::new().plain(format_args!(
            "{} changed, with {} in source. ",
            counted(self.files, "file"),
            counted(symbols.count(), "symbol"),
        ));
        let grave = self.by_kind().filter(|same| same[0].kind.is_grave());
        let grave: Vec<_> = grave.map(|it| it[0].kind.counted(it.len())).collect();
        match (self.broken(), grave.join(", ")) {
            (0, _) if grave.is_empty() => size.plain("No broken call found."),
            (0, grave) => size.plain("No broken call found. ").caution(grave + "."),
            (_, grave) => size.caution(grave + "."),
        }
    }

    pub(super) fn by_kind(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|one, next| one.kind == next.kind)
    }

    /// A line for each command that runs the first `count` tests.
    pub(super) fn commands(&self, count: usize) -> Vec<Line> {
        let mut tests = self.tests.clone();
        tests.truncate(count);
        let line = |command| Line::new().plain("Run: ").code(command);
        tests.commands.iter().map(line).collect()
    }
}

fn side(side: &Side) -> Line {
    let Some(commit) = &side.commit else {
        return Line::new().plain(match side.name.as_str() {
            "work tree" => "the work tree",
            "staged" => "the staged files",
            other => other,
        });
    };
    let short = commit.get(..8).unwrap_or(commit);
    match commit.starts_with(&side.name) {
        true => Line::new().name(short),
        false => Line::new()
            .name(&side.name)
            .faint(format_args!(" ({short})")),
    }
}

#[derive(Clone, Serialize)]
struct Report<'a> {
    review: &'a Review,
    blind_spots: Option<&'a BlindSpots>,
    /// The most rows in one list.
    rows: usize,
    /// Whether the lists that are seldom read to their end are kept short.
    is_brief: bool,
}

impl Answer for Report<'_> {
    fn write(&self, document: &mut Document) {
        let review = self.review;
        document.push(Block::Title(review.title()));
        document.push(Block::Paragraph(review.verdict()));
        let is_hint = |same: &&[Finding]| same[0].kind == FindingKind::UsuallyChanges;
        let (hints, findings): (Vec<_>, Vec<_>) = review.by_kind().partition(is_hint);
        for findings in findings {
            self.findings(findings, document);
        }
        let groups = [
            (Group::Source, "Changes, riskiest first"),
            (Group::Tests, "Changes to tests"),
            (Group::Other, "Other changes"),
            (Group::Cosmetic, "Only layout, comments or docs"),
        ];
        for (group, title) in groups {
            let changes = review.changes.iter().filter(|it| Group::of(it) == group);
            let rows: Vec<_> = changes.map(change_row).collect();
            self.section(Line::new().plain(title), rows.len(), rows, table, document);
            if group == Group::Source {
                self.flows(document);
                self.entry_points(document);
                self.packages(document);
            }
        }
        for hints in hints {
            self.findings(hints, document);
        }
        self.tests(document);
        for note in review.notes.iter().chain(&review.tests.notes) {
            document.push(Block::Paragraph(Line::new().faint(note)));
        }
        self.blind_spots(document);
    }

    fn cut(&mut self, rows: usize) {
        self.rows = self.rows.min(rows);
    }
}

impl Report<'_> {
    fn at_most(&self, usual: usize) -> usize {
        if self.is_brief { usual } else { usize::MAX }
    }

    fn list(&self, title: Line, total: usize, rows: Rows, document: &mut Document) {
        self.section(title, total, rows, Block::List, document);
    }

    fn section(
        &self,
        title: Line,
        total: usize,
        rows: Rows,
        block: fn(Rows) -> Block,
        document: &mut Document,
    ) {
        if total == 0 {
            return;
        }
        document.push(Block::Heading(title));
        self.rows(total, rows, block, document);
    }

    fn rows(
        &self,
        total: usize,
        mut rows: Rows,
        block: fn(Rows) -> Block,
        document: &mut Document,
    ) {
        rows.truncate(self.rows);
        let shown = rows.len();
        if shown > 0 {
            document.push(block(rows));
        }
        if shown < total {
            let mut note = format!("{} of {}.", number(shown), number(total));
            if !std::mem::replace(&mut document.has_cut_list, true) {
                note += " Raise --limit or --budget for the rest.";
            }
            document.push(Block::Note(Line::new().faint(note)));
        }
    }

    fn findings(&self, findings: &[Finding], document: &mut Document) {
        let kind = findings[0].kind;
        let per_change = match kind {
            FindingKind::UneditedCaller | FindingKind::PossiblyBroken => {
                self.at_most(MILD_PER_CHANGE)
            }
            _ => usize::MAX,
        };
        let of_changes = findings.chunk_by(|one, next| one.change == next.change);
        let shown = of_changes.flat_map(|same| same.iter().take(per_change));
        let title = kind.counted(findings.len());
        let title = match kind.is_certain() {
            true => Line::new().caution(title),
            false => Line::new().plain(title),
        };
        // Each of these is a reason beside its change already.
        if kind != FindingKind::NoTestFound {
            let rows = shown.map(finding_row).collect();
            self.list(title, findings.len(), rows, document);
        }
    }

    fn flows(&self, document: &mut Document) {
        let flows = &self.review.flows;
        let row = |flow: &Vec<_>| {
            let names = flow.iter().map(|&id| Line::new().symbol(id));
            vec![Line::join(names, " → ")]
        };
        let rows = flows.iter().take(self.at_most(FLOWS)).map(row).collect();
        let title = Line::new().plain("Calls through the change");
        self.list(title, flows.len(), rows, document);
    }

    fn entry_points(&self, document: &mut Document) {
        let all = &self.review.entry_points;
        let shown = all.found.items.iter().take(self.at_most(ENTRY_POINTS));
        let rows = shown.map(EntryPoint::row).collect();
        self.list(
            Line::new().plain(all.caption()),
            all.found.total,
            rows,
            document,
        );
    }

    fn packages(&self, document: &mut Document) {
        let all = &self.review.packages;
        let shown = all.iter().take(self.at_most(PACKAGES));
        let rows = shown.map(AffectedPackage::row).collect();
        self.list(
            Line::new().plain("Packages affected"),
            all.len(),
            rows,
            document,
        );
    }

    fn blind_spots(&self, document: &mut Document) {
        if let Some(spots) = self.blind_spots {
            document.push(Block::Heading(Line::new().plain("Blind spots")));
            spots.write_summary(document);
            let rows = spots.rows(self.at_most(SPOTS_PER_KIND));
            self.rows(spots.total, rows, Block::List, document);
        }
    }

    fn tests(&self, document: &mut Document) {
        let tests = &self.review.tests;
        let shown = self.at_most(TESTS).min(self.rows);
        let rows = tests.tests.iter().take(shown).map(|test| {
            vec![
                Line::new().symbol(test.symbol.id),
                Line::new().place(test.path, test.line),
                Line::join(
                    [
                        Line::new().plain(if test.edited { "edited" } else { "" }),
                        doubt(test.certainty),
                    ],
                    ", ",
                ),
                test.reason_line(),
            ]
        });
        let title = Line::new().plain("Tests to run");
        self.list(title, tests.total, rows.collect(), document);
        for command in self.review.commands(shown) {
            document.push(Block::Paragraph(command));
        }
    }
}

fn finding_row(finding: &Finding) -> Vec<Line> {
    let place = match finding.kind {
        FindingKind::UsuallyChanges => Line::new().path(finding.path),
        _ => Line::new().place(finding.path, finding.line),
    };
    let message = match finding.text.is_empty() {
        true => worded(&finding.message),
        false => worded(&finding.message).plain(":"),
    };
    vec![
        place,
        message,
        Line::new().quote(finding.path, finding.line, &finding.text),
    ]
}

/// The rows of [`change_row`], without the columns that none of them fills.
fn table(mut rows: Rows) -> Block {
    let mut columns = ["what", "change", "where", "lines", "why"]
        .map(Column::Words)
        .to_vec();
    for at in (0..columns.len()).rev() {
        if rows.iter().all(|row| row[at].is_empty()) {
            columns.remove(at);
            for row in &mut rows {
                row.remove(at);
            }
        }
    }
    Block::Table(columns, rows)
}

pub(super) fn change_line(change: &Change) -> Line {
    let mut cells = change_row(change);
    let reasons = cells.pop().unwrap_or_default();
    Line::join([Line::join(cells, " "), reasons], ": ")
}

fn change_row(change: &Change) -> Vec<Line> {
    let kind = match change.change {
        ChangeKind::Other | ChangeKind::Cosmetic => "",
        kind => kind.as_str(),
    };
    let mut size = Vec::new();
    size.extend((change.added > 0).then(|| format!("+{}", number(change.added))));
    size.extend((change.removed > 0).then(|| format!("-{}", number(change.removed))));
    let reasons = change.reasons.iter().map(|reason| worded(reason));
    let reasons = reasons.filter(|_| change.change != ChangeKind::Cosmetic);
    let place = Line::new().place(change.path, change.line);
    let (name, place) = match change.subject() {
        Some(was) if change.symbol.is_none() => (Line::new().symbol(was.id), place.in_base()),
        Some(symbol) => (Line::new().symbol(symbol.id), place),
        None => (Line::new().path(change.path), Line::new()),
    };
    let (kind, size) = (Line::new().plain(kind), Line::new().faint(size.join(" ")));
    vec![name, kind, place, size, Line::join(reasons, "; ")]
}

/// A message, with what it has between backticks as names.
pub(super) fn worded(message: &str) -> Line {
    let pieces = message.split('`').zip([false, true].into_iter().cycle());
    pieces.fold(Line::new(), |line, (piece, is_name)| match is_name {
        true => line.name(piece),
        false => line.plain(piece),
    })
}
