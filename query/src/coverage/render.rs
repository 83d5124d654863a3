//! The answers about coverage, in words.

use super::answer::{FileCoverage, FunctionCoverage, Overview, SymbolCoverage};
use super::import::Removed;
use super::{Coverage, CoveringTest, Imported, Ratio};
use crate::render::Answer;
use crate::render::document::{Block, Code, Column, Document, Line};
use crate::render::wording::{counted, heading, number};

const HOW_TO_IMPORT: &str = "rkg import-coverage FILE";

/// How many paths, or runs of lines, are named before the rest are only counted.
const NAMED: usize = 20;

impl Coverage {
    /// `7 of 9 lines (77%), 1 of 2 branches (50%), stale`.
    pub fn summary(&self) -> String {
        let stale = if self.stale { ", stale" } else { "" };
        figures(self.lines, self.branches) + stale
    }

    /// The missed lines, as in `3-5, 9`.
    pub fn missed(&self) -> String {
        ranges(&self.missed_lines)
    }
}

fn figures(lines: Ratio, branches: Ratio) -> String {
    let phrase = |ratio: Ratio, one, many| {
        let noun = if ratio.total == 1 { one } else { many };
        let (covered, total) = (number(ratio.covered), number(ratio.total));
        Some(format!(
            "{covered} of {total} {noun} ({}%)",
            percent(ratio)?
        ))
    };
    let phrases = [
        phrase(lines, "line", "lines"),
        phrase(branches, "branch", "branches"),
    ];
    let phrases: Vec<String> = phrases.into_iter().flatten().collect();
    if phrases.is_empty() {
        return "no measured lines".to_owned();
    }
    phrases.join(", ")
}

/// Rounded down, so that 100% means all.
fn percent(ratio: Ratio) -> Option<usize> {
    (100 * ratio.covered).checked_div(ratio.total)
}

fn cell(ratio: Ratio) -> Line {
    percent(ratio).map_or_else(Line::new, |percent| {
        Line::new().plain(format_args!(
            "{}/{} {percent:>3}%",
            ratio.covered, ratio.total
        ))
    })
}

/// `3-5, 9`.
fn ranges(lines: &[u32]) -> String {
    let runs = lines
        .chunk_by(|line, next| line + 1 == *next)
        .map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    let runs: Vec<String> = runs.collect();
    let more = if runs.len() > NAMED {
        ", … (--json has them all)"
    } else {
        ""
    };
    runs[..runs.len().min(NAMED)].join(", ") + more
}

fn suites<'a>(names: impl Iterator<Item = &'a String>) -> Line {
    let names: Vec<_> = names.map(|name| Line::new().name(name)).collect();
    let noun = if names.len() == 1 {
        "suite "
    } else {
        "suites "
    };
    Line::new().plain(noun).then(Line::join(names, ", "))
}

impl Answer for SymbolCoverage {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        let Some(coverage) = &self.coverage else {
            let line = Line::new().plain("No imported report has this file. See ");
            document.push(Block::Paragraph(line.code(HOW_TO_IMPORT).plain(".")));
            return;
        };
        write_figures(coverage, document);
        if !coverage.partial_lines.is_empty() {
            let line = format!(
                "Lines with a branch not taken: {}.",
                ranges(&coverage.partial_lines)
            );
            document.push(Block::Paragraph(Line::new().plain(line)));
        }
        self.write_missed(coverage, document);
        if self.functions.total > 0 {
            let caption = format!(
                "{} not fully covered:",
                counted(self.functions.total, "function")
            );
            document.push(Block::Caption(Line::new().plain(caption)));
            write_table(
                document,
                &["function", "missed"],
                self.functions.items.iter().map(function_row),
            );
            document.note_cut(&self.functions);
        }
        let caption = format!("Run by {}:", counted(self.tests.total, "test"));
        document.section(Line::new().plain(caption), &self.tests, test_row);
    }

    fn cut(&mut self, rows: usize) {
        self.missed_source.truncate(rows);
        self.functions.items.truncate(rows);
        self.tests.items.truncate(rows);
    }
}

impl SymbolCoverage {
    fn write_missed(&self, coverage: &Coverage, document: &mut Document) {
        if coverage.missed_lines.is_empty() {
            return;
        }
        let missed = Line::new().plain(format_args!("Lines missed: {}.", coverage.missed()));
        if self.missed_source.is_empty() {
            document.push(Block::Paragraph(missed));
            return;
        }
        document.push(Block::Caption(missed));
        document.push(Block::Code(Code::new(
            self.symbol.path,
            self.symbol.language,
            self.missed_source.iter().cloned().map(Some).collect(),
        )));
    }
}

fn write_figures(coverage: &Coverage, document: &mut Document) {
    let figures = figures(coverage.lines, coverage.branches);
    let from = suites(coverage.suites.iter());
    let stale = Line::new().caution("Stale");
    let line = match (coverage.stale, coverage.lines.total) {
        (false, 0) => Line::new()
            .plain("None of its lines is measured in ")
            .then(from)
            .plain("."),
        (false, _) => Line::new()
            .plain(format_args!("Covered: {figures}, in "))
            .then(from)
            .plain("."),
        (true, 0) => stale
            .plain(": the file has changed since ")
            .then(from)
            .plain(" ran. Run it again, and import the new report."),
        (true, _) => stale
            .plain(": the file has changed since ")
            .then(from)
            .plain(format_args!(" ran. Covered then: {figures}.")),
    };
    document.push(Block::Paragraph(line));
    if !coverage.stale_suites.is_empty() {
        let note = Line::new().caution("Left out as stale: ");
        document.push(Block::Note(
            note.then(suites(coverage.stale_suites.iter())).plain("."),
        ));
    }
}

/// The figures come first, where no long name or path can push them out of line.
fn write_table(
    document: &mut Document,
    words: &[&'static str],
    rows: impl Iterator<Item = Vec<Line>>,
) {
    let mut columns = vec![Column::Numbers("lines"), Column::Numbers("branches")];
    columns.extend(words.iter().copied().map(Column::Words));
    let mut rows: Vec<_> = rows.collect();
    if rows.iter().all(|row| row[1].is_empty()) {
        columns.remove(1);
        for row in &mut rows {
            row.remove(1);
        }
    }
    if !rows.is_empty() {
        document.push(Block::Table(columns, rows));
    }
}

fn function_row(FunctionCoverage { symbol, coverage }: &FunctionCoverage) -> Vec<Line> {
    vec![
        cell(coverage.lines),
        cell(coverage.branches),
        Line::new()
            .symbol(symbol.id)
            .plain(" ")
            .place(symbol.path, symbol.line),
        Line::new().plain(coverage.missed()),
    ]
}

fn test_row(test: &CoveringTest) -> Vec<Line> {
    let name = match test.id.zip(test.line) {
        Some((id, line)) => Line::new()
            .name(id.qualified)
            .plain(" ")
            .place(id.path, line),
        None => Line::new().plain(&test.name),
    };
    vec![Line::new().faint(counted(test.lines, "line")), name]
}

impl Answer for Overview {
    fn write(&self, document: &mut Document) {
        if self.suites.is_empty() {
            let line = Line::new().plain("No coverage has been imported. See ");
            document.push(Block::Paragraph(line.code(HOW_TO_IMPORT).plain(".")));
            return;
        }
        let from = suites(self.suites.iter().map(|suite| &suite.name));
        let summary = match self.files.total {
            0 => "No file here is measured in ".to_owned(),
            files => format!(
                "Covered: {}, in {} of ",
                figures(self.lines, self.branches),
                counted(files, "file")
            ),
        };
        document.push(Block::Paragraph(
            Line::new().plain(summary).then(from).plain("."),
        ));
        if self.stale_files > 0 {
            let stale = Line::new().caution(format_args!(
                "Stale for {}",
                counted(self.stale_files, "file")
            ));
            document.push(Block::Note(stale.plain(", changed since the tests ran.")));
        }
        write_table(document, &["path"], self.files.items.iter().map(file_row));
        document.note_cut(&self.files);
    }

    fn cut(&mut self, rows: usize) {
        self.files.items.truncate(rows);
    }
}

fn file_row(file: &FileCoverage) -> Vec<Line> {
    let mut path = Line::new().path(&file.path);
    if file.stale {
        path = path.plain(" ").caution("stale");
    }
    vec![cell(file.lines), cell(file.branches), path]
}

impl Answer for Removed {
    fn write(&self, document: &mut Document) {
        let line = Line::new().plain("Removed suite ").name(&self.removed);
        document.push(Block::Paragraph(line.plain(".")));
    }

    fn cut(&mut self, _rows: usize) {}
}

impl Answer for Imported {
    fn write(&self, document: &mut Document) {
        let verb = if self.replaced {
            "Replaced"
        } else {
            "Imported"
        };
        let tests = match self.tests {
            0 => String::new(),
            tests => format!(", run by {}", counted(tests, "test")),
        };
        let (figures, files) = (
            figures(self.lines, self.branches),
            counted(self.files, "file"),
        );
        let line = Line::new()
            .plain(format_args!("{verb} suite "))
            .name(&self.suite);
        let summary = format!(" ({}): {figures}, in {files}{tests}.", self.format);
        document.push(Block::Paragraph(line.plain(summary)));

        write_paths(
            document,
            &self.stale,
            "Stale",
            "newer than the report, or shorter than it says",
        );
        if !self.stale.is_empty() {
            let advice = "Run the tests again. If a checkout only changed the files' times, touch \
                          the report and import it again.";
            document.push(Block::Note(Line::new().faint(advice)));
        }
        write_paths(
            document,
            &self.unmatched,
            "Left out",
            "matching no indexed file",
        );
        let several = "matching several files (import from the folder where the tests ran)";
        write_paths(document, &self.ambiguous, "Left out", several);
    }

    fn cut(&mut self, _rows: usize) {}
}

fn write_paths(document: &mut Document, paths: &[String], state: &str, reason: &str) {
    if paths.is_empty() {
        return;
    }
    let caption = format!(", {} {reason}:", counted(paths.len(), "path"));
    document.push(Block::Caption(Line::new().caution(state).plain(caption)));
    let rows = paths
        .iter()
        .take(NAMED)
        .map(|path| vec![Line::new().path(path)]);
    document.push(Block::List(rows.collect()));
    if paths.len() > NAMED {
        let note = format!("{NAMED} of {}. --json has them all.", number(paths.len()));
        document.push(Block::Note(Line::new().faint(note)));
    }
}
