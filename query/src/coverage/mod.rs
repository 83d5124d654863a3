//! Imported coverage, by symbol and by file.
//!
//! A suite is *stale* for a file whose text is not the one that it measured. Its line numbers then
//! mean nothing in this view, but its figures and tests still describe each symbol as it was.

mod account;
mod answer;
mod contexts;
mod import;
mod render;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Error, Result, bail};
use rkg_graph::{FileRole, Span, SymbolId};

use crate::listing::is_under;
use crate::symbol::Declared;
use crate::{Listing, Symbol, View};
use account::Account;
pub use answer::{Coverage, CoveringTest, Ratio};
use answer::{FileCoverage, FunctionCoverage, ImportedSuite, Overview, SymbolCoverage};
pub use import::{DEFAULT_SUITE, Imported};

/// What a view has read so far. A review asks about each symbol of a file, and meets the same
/// tests in each.
#[derive(Default)]
pub(crate) struct CoverageCache {
    generation: OnceLock<u64>,
    /// Why `state.db` could not be read. A locked one is waited for once.
    failure: OnceLock<String>,
    accounts: Mutex<HashMap<String, Option<Arc<Account>>>>,
    tests: Mutex<HashMap<String, Option<(SymbolId, u32)>>>,
}

impl CoverageCache {
    /// For a view that must not know what was measured after its commit.
    pub(crate) fn withheld() -> CoverageCache {
        CoverageCache {
            failure: "coverage is withheld from this view".to_owned().into(),
            ..CoverageCache::default()
        }
    }
}

impl View {
    /// `None` if no imported report has the symbol's file.
    pub fn coverage_of(&self, id: SymbolId) -> Result<Option<Coverage>> {
        let Some(account) = self.account_of(&id.path)? else {
            return Ok(None);
        };
        let spans = self.spans_in(&account, self.declared(id)?)?;
        Ok(Some(self.with_tests(&account, &spans)))
    }

    /// As [`View::coverage_of`], for any lines of this view's text. A stale report cannot place
    /// them, so its answer has no figures.
    pub fn coverage_of_lines(&self, path: &str, spans: &[Span]) -> Result<Option<Coverage>> {
        Ok(self.account_of(path)?.map(|account| {
            let spans = if account.stale { &[] } else { spans };
            self.with_tests(&account, spans)
        }))
    }

    /// Zero for a `state.db` that cannot be read. The answers that need it say why.
    pub(crate) fn coverage_generation(&self) -> u64 {
        let read = || self.index.state()?.coverage_generation();
        *self
            .coverage
            .generation
            .get_or_init(|| read().unwrap_or_default())
    }

    /// The answer of `rkg coverage SYMBOL`.
    pub(crate) fn symbol_coverage(
        &self,
        id: SymbolId,
        listing: &Listing,
    ) -> Result<SymbolCoverage> {
        let symbol = self.declared(id)?;
        let mut functions = Vec::new();
        let mut coverage = None;
        if let Some(account) = self.account_of(&id.path)? {
            coverage = Some(self.with_tests(&account, &self.spans_in(&account, symbol)?));
            for member in self.outline_here(id)? {
                let figures = account.figures(&self.spans_in(&account, member)?);
                if member.kind.is_callable() && figures.has_gaps() {
                    functions.push(FunctionCoverage {
                        symbol: Symbol::of(member),
                        coverage: figures,
                    });
                }
            }
        }
        let source = self.lines_of(id.path)?;
        let missed = coverage.iter().flat_map(|coverage| &coverage.missed_lines);
        let quoted =
            missed.filter(|&&line| symbol.kind.is_callable() && line <= source.line_count());
        let missed_source = quoted.map(|&line| source.numbered(line)).collect();
        let tests = coverage.as_mut().map(|it| std::mem::take(&mut it.tests));
        let mut tests = tests.unwrap_or_default();
        let filter = self.filter(listing)?;
        tests
            .retain(|test| filter.keeps(test.id.map_or("", |id| id.path.as_str()), FileRole::Test));
        Ok(SymbolCoverage {
            symbol: Symbol::of(symbol),
            coverage,
            missed_source,
            functions: listing.page(functions),
            tests: listing.page(tests),
        })
    }

    /// The measured files that `listing` keeps, those with the most missed lines first.
    pub(crate) fn coverage_overview(
        &self,
        folder: Option<&str>,
        listing: &Listing,
    ) -> Result<Overview> {
        let filter = self.filter(listing)?;
        let folder = self.place(folder.unwrap_or_default())?;
        let inside = self
            .snapshot
            .files()
            .filter(|file| is_under(&file.path, &folder));
        let kept = inside.filter(|file| filter.keeps(&file.path, file.role));
        let paths: Vec<&str> = kept.map(|file| file.path.as_str()).collect();
        let state = self.index.state()?;

        let mut files = Vec::new();
        for (path, suites) in state.measurements(&paths)? {
            let account = Account::new(suites, self.snapshot.text_hash(&path)?);
            let Coverage {
                lines,
                branches,
                stale,
                ..
            } = account.figures(&[WHOLE_FILE]);
            if lines.total > 0 {
                files.push(FileCoverage {
                    path,
                    stale,
                    lines,
                    branches,
                });
            }
        }
        files.sort_by_key(|file| Reverse(file.lines.missed()));
        let suites = state.suites()?.into_iter().map(|suite| ImportedSuite {
            name: suite.name,
            format: suite.format,
        });
        Ok(Overview {
            suites: suites.collect(),
            lines: files.iter().map(|file| file.lines).sum(),
            branches: files.iter().map(|file| file.branches).sum(),
            stale_files: files.iter().filter(|file| file.stale).count(),
            files: listing.page(files),
        })
    }

    /// Whether `typed` is the path of a folder with indexed files.
    pub(crate) fn is_folder(&self, typed: &str) -> bool {
        let is_one = |place: &String| {
            let mut files = self.snapshot.files();
            self.snapshot.file(place).is_none() && files.any(|file| is_under(&file.path, place))
        };
        self.readings_of(typed).iter().any(is_one)
    }

    fn account_of(&self, path: &str) -> Result<Option<Arc<Account>>> {
        let mut accounts = self
            .coverage
            .accounts
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(account) = accounts.get(path) {
            return Ok(account.clone());
        }
        if let Some(failure) = self.coverage.failure.get() {
            bail!("{failure}");
        }
        let measured = self.index.state()?.measurements(&[path]);
        let remember = |error: &Error| drop(self.coverage.failure.set(format!("{error:#}")));
        let account = match measured.inspect_err(remember)?.remove(path) {
            Some(suites) if self.snapshot.file(path).is_some() => Some(Arc::new(Account::new(
                suites,
                self.snapshot.text_hash(path)?,
            ))),
            _ => None,
        };
        accounts.insert(path.to_owned(), account.clone());
        Ok(account)
    }

    fn with_tests(&self, account: &Account, spans: &[Span]) -> Coverage {
        Coverage {
            tests: self.covering_tests(account.runs(spans)),
            ..account.figures(spans)
        }
    }

    /// Where the symbol is in the text that was measured. Nowhere, if that is not known.
    fn spans_in(&self, account: &Account, symbol: &Declared) -> Result<Vec<Span>> {
        if symbol.parent.is_none() {
            return Ok(vec![WHOLE_FILE]);
        }
        if !account.stale {
            return self.snapshot.measured_spans(symbol);
        }
        let mut suites = account.suites.iter();
        let then = suites.find_map(|it| it.measurement.symbols.get(symbol.id.qualified.as_str()));
        Ok(then.cloned().unwrap_or_default())
    }
}

const WHOLE_FILE: Span = Span {
    start_line: 1,
    end_line: u32::MAX,
};
