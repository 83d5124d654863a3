//! Joins what each file says about a command line into its commands.
//!
//! Several symbols may describe one command: a group, its callback, the `match` arm that runs it,
//! the script that starts it. Those with the same root and the same words make one row.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{FileRole, LabelKind, Language, SymbolId, SymbolKind};

use crate::View;
use crate::ecosystem::nesting::Way;
use crate::symbol::Declared;

/// How many calls may lie between a script's function and the parser that it runs.
const MAX_CALLS: usize = 3;
/// Stands for the words of a group that was not found.
const UNKNOWN: &str = "…";

/// What describes one command: its declarations, the outermost first, and then what runs for it.
pub(super) struct Row<'v> {
    pub words: String,
    pub ways: Vec<Way<'v>>,
    pub script: Option<&'v Declared>,
    pub is_test: bool,
}

impl<'v> Row<'v> {
    pub fn symbols(&self) -> impl Iterator<Item = &'v Declared> {
        let own = self.ways.iter().filter_map(|way| way.symbols.last());
        own.copied().chain(self.script)
    }
}

/// Whether only tests declare a command.
fn are_tests(ways: &[Way<'_>]) -> bool {
    let mut declarations = ways.iter().filter(|way| !is_dispatch(way)).peekable();
    declarations.peek().is_some() && declarations.all(is_test)
}

fn is_dispatch(way: &Way<'_>) -> bool {
    way.symbols
        .last()
        .is_some_and(|it| it.label(LabelKind::Dispatch).is_some())
}

/// A program's `test` command is often in a file that is named as tests are. What the source
/// itself mounts is no test.
fn is_test(way: &Way<'_>) -> bool {
    let first = way.symbols.iter().position(|it| it.role == FileRole::Test);
    let mounts =
        |it: &&Declared| it.kind == SymbolKind::Mount || it.label(LabelKind::Replaces).is_some();
    first.is_some_and(|first| !way.symbols[..first].last().is_some_and(mounts))
}

impl View {
    /// Installed programs first, then the larger ones, and each one's commands by their words.
    pub(super) fn command_rows(&self) -> Result<Vec<Row<'_>>> {
        let listed = self.snapshot.symbols_labelled(LabelKind::Command)?;
        let (scripts, listed): (Vec<_>, Vec<_>) = listed
            .into_iter()
            .partition(|it| it.label(LabelKind::Command) == Some("script"));
        let mut by_root: BTreeMap<SymbolId, Vec<Way<'_>>> = BTreeMap::new();
        for symbol in listed {
            for way in self.ways(symbol)? {
                by_root.entry(way.symbols[0].id).or_default().push(way);
            }
        }
        let mut started = self.started_by(&scripts, &by_root)?;
        let mut programs = Vec::new();
        for (root, ways) in by_root {
            let root = self.declared(root)?;
            let scripts = started.remove(&Some(root.id)).unwrap_or_default();
            let mut scripts = Vec::from_iter(scripts.into_iter().map(Some));
            scripts.extend(scripts.is_empty().then_some(None));
            for script in scripts {
                programs.push((script.is_none(), self.rows_under(root, script, &ways)?));
            }
        }
        let others = started.remove(&None).unwrap_or_default();
        let mut test_manifests = HashSet::new();
        if !others.is_empty() {
            let packages = self.snapshot.packages()?.into_iter();
            test_manifests.extend(packages.filter(|it| it.is_test).map(|it| it.id.path));
        }
        for script in others {
            let word = script.label(LabelKind::Segment).unwrap_or(UNKNOWN);
            let row = Row {
                words: word.to_owned(),
                ways: Vec::new(),
                script: Some(script),
                is_test: test_manifests.contains(&script.id.path),
            };
            programs.push((false, vec![row]));
        }
        programs.sort_by_cached_key(|(is_loose, rows)| {
            (
                rows.iter().all(|row| row.is_test),
                *is_loose,
                Reverse(rows.len()),
            )
        });
        Ok(programs.into_iter().flat_map(|(_, rows)| rows).collect())
    }

    /// The scripts by the root that each runs: the nearest to its function, if there is any.
    fn started_by<'v>(
        &'v self,
        scripts: &[&'v Declared],
        roots: &BTreeMap<SymbolId, Vec<Way<'v>>>,
    ) -> Result<HashMap<Option<SymbolId>, Vec<&'v Declared>>> {
        let mut by_name = HashMap::new();
        for root in roots.keys().rev() {
            let root = self.declared(*root)?;
            let function = root
                .parent
                .filter(|it| root.is_derived && !it.qualified.is_empty());
            by_name.insert(function.unwrap_or(root.id), root.id);
        }
        let mut started: HashMap<_, Vec<_>> = HashMap::new();
        for script in scripts {
            let (mut level, mut seen, mut root) = (vec![script.id], HashSet::new(), None);
            for _ in 0..=MAX_CALLS {
                let mut next = Vec::new();
                for id in level {
                    let edges = self.snapshot.edges_from(id)?;
                    next.extend(edges.iter().filter_map(|it| it.target));
                }
                next.retain(|id| seen.insert(*id));
                root = next.iter().find_map(|id| by_name.get(id)).copied();
                if root.is_some() {
                    break;
                }
                level = next;
            }
            started.entry(root).or_default().push(*script);
        }
        Ok(started)
    }

    fn rows_under<'v>(
        &'v self,
        root: &'v Declared,
        script: Option<&'v Declared>,
        ways: &[Way<'v>],
    ) -> Result<Vec<Row<'v>>> {
        let own = root.label(LabelKind::Segment);
        let first = match script.and_then(|it| it.label(LabelKind::Segment)).or(own) {
            Some(word) => word.to_owned(),
            None if root.label(LabelKind::Program).is_some() => self.program_of(root)?,
            None => UNKNOWN.to_owned(),
        };
        let is_its_command = root.label(LabelKind::Collapses).is_some()
            && matches!(ways, [one, other] if one.segments.len() != other.segments.len())
            && ways.iter().all(|way| way.symbols.len() <= 2);
        let mut by_words: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for way in ways {
            let rest = way.segments.iter().skip(usize::from(own.is_some()));
            let rest = Vec::from_iter(rest.filter(|_| !is_its_command).copied());
            by_words.entry(rest).or_default().push(way.clone());
        }
        by_words.retain(|_, ways| !ways.iter().all(is_dispatch));
        if script.is_some() {
            by_words.entry(Vec::new()).or_default();
        }
        let rows = by_words.into_iter().map(|(rest, mut ways)| {
            ways.sort_by_key(|way| (is_dispatch(way), way.symbols.len()));
            Row {
                script: script.filter(|_| rest.is_empty()),
                is_test: are_tests(&ways),
                words: [&[first.as_str()], &rest[..]].concat().join(" "),
                ways,
            }
        });
        Ok(rows.collect())
    }

    /// What is typed to run a program that gives itself no name.
    fn program_of(&self, root: &Declared) -> Result<String> {
        let parts: Vec<_> = root.id.path.split('/').collect();
        let binary = parts
            .windows(2)
            .find(|it| matches!(it[0], "bin" | "examples"));
        Ok(match (root.language, &parts[..], binary) {
            (Language::Rust, _, Some(pair)) => pair[1].trim_end_matches(".rs").to_owned(),
            (Language::Rust, ..) if let Some(name) = self.snapshot.package_of(&root.id.path)? => {
                name
            }
            (_, [.., name, "__main__.py" | "__init__.py"] | [.., name], _) => (*name).to_owned(),
            (_, [], _) => UNKNOWN.to_owned(),
        })
    }
}
