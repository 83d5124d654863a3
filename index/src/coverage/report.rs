//! A report as its tool wrote it, in one shape for every format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use rkg_db::LineCoverage;

use super::go::{self, Block};
use super::{json, lcov, xml};
use crate::text::decode;

const MAX_REPORT_MIB: u64 = 256;
const MAX_REPORT_BYTES: u64 = MAX_REPORT_MIB << 20;

pub const FORMATS: &str = "LCOV, Cobertura XML, JaCoCo XML, coverage.py JSON or a Go profile";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Lcov,
    Cobertura,
    CoveragePy,
    Jacoco,
    Go,
}

impl Format {
    pub fn as_str(self) -> &'static str {
        match self {
            Format::Lcov => "lcov",
            Format::Cobertura => "cobertura",
            Format::CoveragePy => "coverage.py",
            Format::Jacoco => "jacoco",
            Format::Go => "go",
        }
    }
}

pub struct Report {
    pub format: Format,
    /// The folders that the paths may be relative to.
    pub roots: Vec<String>,
    /// By path as written.
    pub files: BTreeMap<String, FileReport>,
}

#[derive(Default)]
pub struct FileReport {
    pub lines: BTreeMap<u32, LineCoverage>,
    /// Whether each branch was taken, by line and name, where the format tells branches apart.
    pub branches: BTreeMap<(u32, String), bool>,
    /// Whether each block ran, where the format has no single lines.
    pub blocks: BTreeMap<Block, bool>,
    pub tests: BTreeMap<String, BTreeSet<u32>>,
}

impl Report {
    /// The report, and when it was written if it is a plain file.
    pub fn read(path: &Path) -> Result<(Report, Option<SystemTime>)> {
        let check_size = |bytes: u64| {
            ensure!(
                bytes <= MAX_REPORT_BYTES,
                "it is larger than the limit of {MAX_REPORT_MIB} MiB; split it into several suites"
            );
            Ok(())
        };
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        check_size(metadata.len())?;
        // A pipe has no size until it has been read.
        let mut bytes = Vec::new();
        file.take(MAX_REPORT_BYTES + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        let text = decode(&bytes);
        drop(bytes);

        let report = Report::parse(&text)?;
        ensure!(
            report.files.values().any(|file| file.last_line() > 0),
            "it measures no lines; check that the tests ran with coverage on"
        );
        let written = metadata.modified().ok().filter(|_| metadata.is_file());
        Ok((report, written))
    }

    fn parse(text: &str) -> Result<Report> {
        let start = text.trim_start();
        let starts_with = |prefixes: &[&str]| prefixes.iter().any(|it| start.starts_with(it));
        if start.is_empty() {
            bail!("it is empty; check that the tests ran with coverage on")
        } else if starts_with(&["<"]) {
            xml::read(text)
        } else if starts_with(&["{"]) {
            json::read(text)
        } else if starts_with(&["mode:"]) {
            go::read(text)
        } else if starts_with(&["TN:", "SF:", "#"]) {
            lcov::read(text)
        } else if starts_with(&["SQLite format 3"]) {
            bail!(
                "it is a database; for coverage.py, import what `coverage json --show-contexts` writes"
            )
        } else {
            bail!("it is not {FORMATS}")
        }
    }

    pub fn new(format: Format) -> Report {
        Report {
            format,
            roots: Vec::new(),
            files: BTreeMap::new(),
        }
    }

    /// A file may be in a report many times, once for each class, test or run.
    pub fn add(&mut self, path: &str, file: FileReport) {
        self.files.entry(path.to_owned()).or_default().merge(file);
    }
}

impl FileReport {
    pub fn add_line(&mut self, number: u32, line: LineCoverage) {
        self.lines.entry(number).or_default().merge(line);
    }

    pub fn add_statement(&mut self, number: u32, ran: bool) {
        let line = LineCoverage {
            ran: Some(ran),
            ..LineCoverage::default()
        };
        self.add_line(number, line);
    }

    pub fn add_branch(&mut self, line: u32, name: String, taken: bool) {
        *self.branches.entry((line, name)).or_default() |= taken;
    }

    pub fn add_block(&mut self, block: Block, ran: bool) {
        *self.blocks.entry(block).or_default() |= ran;
    }

    pub fn add_test(&mut self, test: &str, line: u32) {
        match self.tests.get_mut(test) {
            Some(lines) => drop(lines.insert(line)),
            None => drop(self.tests.insert(test.to_owned(), BTreeSet::from([line]))),
        }
    }

    pub fn merge(&mut self, other: FileReport) {
        for (number, line) in other.lines {
            self.add_line(number, line);
        }
        for ((line, name), taken) in other.branches {
            self.add_branch(line, name, taken);
        }
        for (block, ran) in other.blocks {
            self.add_block(block, ran);
        }
        for (test, lines) in other.tests {
            self.tests.entry(test).or_default().extend(lines);
        }
    }

    pub fn last_line(&self) -> u32 {
        let ends = self.blocks.keys().map(|block| block.end.0);
        ends.chain(self.lines.keys().copied())
            .max()
            .unwrap_or_default()
    }

    /// Turns the branches and blocks into `lines`, given the lines of the file's text.
    pub fn settle(&mut self, source: &[&str]) {
        for ((number, _), taken) in std::mem::take(&mut self.branches) {
            let line = self.lines.entry(number).or_default();
            line.branches += 1;
            line.branches_taken += u32::from(taken);
        }
        for (number, ran) in go::statements(std::mem::take(&mut self.blocks), source) {
            self.add_statement(number, ran);
        }
        // coverage.py has a line 0 in an empty module.
        self.lines.remove(&0);
    }
}

/// Whether a count of executions is above zero. Tools write huge ones as floats, and gcov writes
/// negative ones after a race, which lcov takes for zero.
pub fn is_hit(count: &str) -> Result<bool> {
    let number = count.trim().parse::<f64>().ok();
    Ok(number.with_context(|| format!("\"{count:.40}\" is not a count"))? > 0.0)
}

pub fn whole_number(text: &str) -> Result<u32> {
    let number = text.trim().parse().ok();
    number.with_context(|| format!("\"{text:.40}\" is not a whole number in range"))
}
