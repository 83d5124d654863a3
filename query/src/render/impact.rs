//! The answer of `impact`.

use super::Answer;
use super::document::{Block, Document, Line};
use super::wording::{
    breakdown, counted, doubt, generated, heading, number, passive, plural, through, verb, wired_at,
};
use crate::ecosystem::packages::write_affected;
use crate::{
    CochangedFile, Coverage, DocSection, EntryPoint, Hop, Impact, RankedTest, Reach, Reached,
};

/// How many rows are shown of a list that has a command of its own.
const BRIEF: usize = 5;

impl Answer for Impact {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        if !self.derives.is_empty() {
            let derives = self.derives.iter().map(|name| Line::new().code(name));
            let line = Line::new()
                .plain("Derives ")
                .then(Line::join(derives, ", "));
            document.push(Block::Paragraph(line.plain(".")));
        }
        write_reach(document, &self.dependents, "dependent", self.depth);
        document.list(&self.dependents.symbols, dependent_row);
        let caption = Line::new().plain(self.entry_points.caption() + ":");
        document.section(caption, &self.entry_points.found, EntryPoint::row);
        if self.has_many_packages {
            write_affected(document, &self.packages);
        }
        self.write_tests(document);
        if let Some(coverage) = &self.coverage {
            let line = Line::new().plain("Coverage: ");
            document.push(Block::Paragraph(line.then(coverage_in_brief(coverage))));
        }
        self.write_docs(document);
        self.write_cochange(document);
        write_reach(document, &self.dependencies, "dependency", self.depth);
        document.list(&self.dependencies.symbols, dependency_row);
        for warning in &self.warnings {
            document.push(Block::Paragraph(Line::new().caution(warning)));
        }
    }

    fn cut(&mut self, rows: usize) {
        self.dependents.symbols.items.truncate(rows);
        self.dependencies.symbols.items.truncate(rows.div_ceil(2));
        self.entry_points.found.items.truncate(rows.div_ceil(2));
        self.tests.truncate(rows.div_ceil(2));
        self.packages.items.truncate(rows / 2);
        self.docs.items.truncate(rows / 2);
        self.cochange.items.truncate(rows / 2);
    }
}

impl Impact {
    fn write_tests(&self, document: &mut Document) {
        let mut tests = self.tests.clone();
        tests.truncate(BRIEF);
        if !tests.no_test_found.is_empty() {
            document.push(Block::Paragraph(Line::new().plain("No test found.")));
        }
        let caption = format!("{} found, best first:", counted(tests.total, "test"));
        let rows = tests.tests.iter().map(RankedTest::row);
        write_brief(
            document,
            Line::new().plain(caption),
            rows,
            tests.total,
            "tests",
        );
        for command in &tests.commands {
            let line = Line::new().faint("To run these: ").code(command);
            document.push(Block::Note(line));
        }
        for note in &tests.notes {
            document.push(Block::Note(Line::new().faint(note)));
        }
    }

    fn write_docs(&self, document: &mut Document) {
        let total = self.docs.total;
        let caption = format!("Named in {} of the docs:", counted(total, "section"));
        let rows = self.docs.items.iter().map(DocSection::row);
        write_brief(document, Line::new().plain(caption), rows, total, "docs");
    }

    fn write_cochange(&self, document: &mut Document) {
        let caption = Line::new().path(self.symbol.path);
        let caption = caption.plain(" usually changes with:");
        let row = |file: &CochangedFile| {
            let share = share_of_commits(file, self.commits);
            vec![Line::new().path(file.path), Line::new().faint(share)]
        };
        let rows = self.cochange.items.iter().map(row);
        write_brief(document, caption, rows, self.cochange.total, "cochange");
    }
}

/// The first rows of a list and the command that gives the rest, or nothing if it is empty.
fn write_brief(
    document: &mut Document,
    caption: Line,
    rows: impl Iterator<Item = Vec<Line>>,
    total: usize,
    command: &str,
) {
    if total == 0 {
        return;
    }
    document.push(Block::Caption(caption));
    let rows: Vec<_> = rows.take(BRIEF).collect();
    let shown = rows.len();
    if shown > 0 {
        document.push(Block::List(rows));
    }
    if shown < total {
        let note = Line::new().faint(format_args!("{shown} of {}: ", number(total)));
        let note = note.code(format_args!("rkg {command}"));
        document.push(Block::Note(note.faint(" lists the rest.")));
    }
}

/// `7 of 9 lines (77%). Lines not run: 3-4.`
pub(crate) fn coverage_in_brief(coverage: &Coverage) -> Line {
    let line = Line::new().plain(coverage.summary()).plain(".");
    if coverage.missed_lines.is_empty() {
        return line;
    }
    line.plain(format_args!(" Lines not run: {}.", coverage.missed()))
}

/// `7 of 9 commits`.
pub(crate) fn share_of_commits(file: &CochangedFile, commits: usize) -> String {
    format!("{} of {}", number(file.support), counted(commits, "commit"))
}

fn write_reach(document: &mut Document, reach: &Reach, noun: &str, depth: u32) {
    let parts = breakdown(&[
        (reach.direct, "direct"),
        (reach.possible, "possible"),
        (reach.tests, "in tests"),
        (reach.hidden, "more hidden by the filters"),
    ]);
    let summary = match (reach.symbols.total, reach.hidden) {
        (0, 0) => format!("No {}.", plural(noun)),
        (0, hidden) => format!("The filters hide {}.", counted(hidden, noun)),
        (total, _) => {
            let (symbols, files) = (counted(total, noun), counted(reach.files, "file"));
            format!("{symbols} in {files}, to depth {depth}{parts}:")
        }
    };
    document.push(Block::Caption(Line::new().plain(summary)));
}

fn caveats(reached: &Reached) -> Line {
    Line::join(
        [doubt(reached.certainty), generated(reached.symbol.role)],
        " ",
    )
}

/// A dependent at the site where it depends: `send mail.py:8 calls render → Cart.total`.
pub(crate) fn dependent_row(reached: &Reached) -> Vec<Line> {
    let Some(first) = reached.hops.first() else {
        return Vec::new();
    };
    let onward = |hop: &Hop| Line::new().symbol(hop.to).then(through(hop));
    let rule = wired_at(first.wiring, first.path, first.line);
    let start = match rule.is_empty() {
        true => onward(first),
        false => Line::new()
            .symbol(first.to)
            .faint(" (")
            .then(rule)
            .faint(")"),
    };
    let rest = reached.hops[1..].iter().map(onward);
    let way = Line::join([start].into_iter().chain(rest), " → ");
    let action = Line::new().faint(verb(first.kind, first.certainty));
    vec![
        Line::new().symbol(reached.symbol.id),
        Line::new().place(first.path, first.line),
        caveats(reached),
        action.plain(" ").then(way),
    ]
}

/// A dependency where it is declared: `RATES tax.py:3 read by rate_for ← Cart.total`.
fn dependency_row(reached: &Reached) -> Vec<Line> {
    let Some(first) = reached.hops.first() else {
        return Vec::new();
    };
    let back = |hop: &Hop| Line::new().symbol(hop.from).then(through(hop));
    let way = Line::join(reached.hops.iter().map(back), " ← ");
    vec![
        Line::new().symbol(reached.symbol.id),
        Line::new().place(reached.symbol.path, reached.symbol.line),
        caveats(reached),
        Line::new().faint(passive(first.kind)).plain(" ").then(way),
    ]
}
