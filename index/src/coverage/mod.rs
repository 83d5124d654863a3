//! Importing coverage: a report is *read*, its paths are *matched* to the repository's files, and
//! each file's lines are *stamped* with the text that they describe.

mod go;
mod json;
mod lcov;
mod paths;
mod report;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use rkg_db::{Measurement, Suite};
use rkg_graph::{Name, Span};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Index, Snapshot, Symbol};
use paths::{Matched, Places};
use report::{FileReport, Report};

/// What an import stored, and what it had to leave out.
#[derive(Debug, Clone)]
pub struct CoverageImport {
    pub suite: Suite,
    pub replaced: bool,
    pub files: BTreeMap<String, Measurement>,
    /// The report's paths that no indexed file fits.
    pub unmatched: Vec<String>,
    /// The report's paths that several files fit.
    pub ambiguous: Vec<String>,
}

impl Index {
    /// Stores the report at `file` as `suite`, or fails and stores nothing. `snapshot` is of the
    /// work tree, and `folder` is where the user is.
    pub fn import_coverage(
        &self,
        snapshot: &Snapshot,
        folder: &Path,
        file: &Path,
        suite: &str,
    ) -> Result<CoverageImport> {
        let file = folder.join(file);
        let (report, written) = Report::read(&file)?;
        let suite = Suite {
            name: suite.to_owned(),
            format: report.format.as_str().to_owned(),
        };
        let places = Places::new(snapshot, self.root(), folder, &file)?;
        let matches = places.match_all(&report);

        let mut by_path: BTreeMap<Name, FileReport> = BTreeMap::new();
        let (mut unmatched, mut ambiguous) = (Vec::new(), Vec::new());
        for ((name, file), matched) in report.files.into_iter().zip(matches) {
            match matched {
                Matched::One(path) => by_path.entry(path).or_default().merge(file),
                Matched::Several => ambiguous.push(name),
                Matched::Nothing => unmatched.push(name),
            }
        }
        if let Some(example) = ambiguous.iter().chain(&unmatched).next() {
            ensure!(
                !by_path.is_empty(),
                "none of its paths, such as {example}, names exactly one indexed file; check that \
                 it is this repository's report, and import it from the folder where the tests ran"
            );
        }

        let mut files = BTreeMap::new();
        for (path, file) in by_path {
            let is_newer = is_newer(&self.root().join(path.as_str()), written);
            files.insert(path.to_string(), stamp(snapshot, path, file, is_newer)?);
        }
        Ok(CoverageImport {
            replaced: self.state_for_writing()?.put_suite(&suite, &files)?,
            suite,
            files,
            unmatched,
            ambiguous,
        })
    }
}

fn is_newer(file: &Path, report: Option<SystemTime>) -> bool {
    let modified = fs::metadata(file).and_then(|metadata| metadata.modified());
    matches!((modified, report), (Ok(modified), Some(report)) if modified > report)
}

fn stamp(
    snapshot: &Snapshot,
    path: Name,
    mut file: FileReport,
    is_newer: bool,
) -> Result<Measurement> {
    let text = snapshot.source(&path)?;
    let source: Vec<&str> = text.lines().collect();
    // Some tools count the empty line after the last line end.
    let fits = file.last_line() as usize <= source.len() + 1;
    file.settle(&source);

    let tests = file.tests.into_iter();
    let mut measurement = Measurement {
        lines: file.lines,
        tests: tests.map(|(test, lines)| (test, spans(&lines))).collect(),
        ..Measurement::default()
    };
    if fits && !is_newer {
        measurement.text_hash = Some(snapshot.text_hash(&path)?);
        for symbol in snapshot.symbols_in(&path)? {
            let name = symbol.id.qualified.to_string();
            measurement
                .symbols
                .insert(name, snapshot.measured_spans(symbol)?);
        }
    }
    Ok(measurement)
}

fn spans(lines: &BTreeSet<u32>) -> Vec<Span> {
    let lines: Vec<u32> = lines.iter().copied().collect();
    let runs = lines.chunk_by(|line, next| line + 1 == *next);
    runs.map(|run| Span {
        start_line: run[0],
        end_line: run[run.len() - 1],
    })
    .collect()
}

impl Snapshot {
    /// What a [`Measurement`] is stamped with. Users' databases hold it, so it must never change.
    pub fn text_hash(&self, path: &str) -> Result<u64> {
        let text = self.source(path)?;
        Ok(xxh3_64(text.as_bytes()))
    }

    /// The lines whose coverage is a symbol's. A function's header is not among them: in several
    /// languages it runs when the function is defined, whether or not anything calls it.
    pub fn measured_spans(&self, symbol: &Symbol) -> Result<Vec<Span>> {
        let mut locations = symbol.locations.clone();
        if symbol.kind.is_type() {
            // Rust's and Go's methods lie outside their type.
            let prefix = format!("{}.", symbol.id.qualified);
            let in_file = self.symbols_starting_with(symbol.id)?.into_iter();
            let members = in_file.filter(|other| other.id.qualified.starts_with(&prefix));
            let places = members.flat_map(|member| &member.locations);
            let own = &symbol.locations;
            locations.extend(
                places.filter(|place| !own.iter().any(|own| own.span.contains(place.name_line))),
            );
        }
        let spans = locations.iter().map(|location| {
            let mut span = location.span;
            if symbol.kind.is_callable() && location.header_end_line < span.end_line {
                span.start_line = location.header_end_line + 1;
            }
            span
        });
        Ok(spans.collect())
    }
}
