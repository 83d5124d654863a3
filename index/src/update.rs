//! The update step: extracts the changed files, then resolves them and their dependents.
//!
//! A dependent is a file that read a key which has changed. There is no transitive step, because
//! a file's reads already hold everything that resolving it reached.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use rkg_db::{FileId, Lookup, PackedContent, PackedEdges, Store, StoredFile, Term};
use rkg_graph::{FileFacts, Key, Name, Problem};
use rkg_languages::notebook;
use rkg_resolve::{Resolution, SourceFile};
use rustc_hash::FxHashMap;

use crate::listing::Origin;
use crate::survey::{Changed, Survey};
use crate::symbols::module_name;
use crate::world::StoredWorld;
use crate::{File, OnProgress, Phase, Progress, Skipped, Update};

/// A store that matches the files of one revision.
pub struct Current {
    pub store: Store,
    pub skipped: Vec<Skipped>,
    pub update: Update,
}

/// Stages on `store` all that follows from `survey`.
pub fn stage<O: Origin>(
    mut store: Store,
    survey: Survey<'_, O>,
    progress: &OnProgress<'_>,
) -> Result<Current> {
    for (path, stamp) in survey.restamped {
        if let Some(id) = store.file(&path).map(|stored| stored.id) {
            store.stage_stamp(id, stamp);
        }
    }
    let mut update = Update {
        read: survey.changed.len(),
        removed: survey.removed.len(),
        ..Update::default()
    };
    if update != Update::default() {
        let extracted = extract_all(&store, survey.changed, progress)?;
        let (sources, changed_terms) = stage_files(&mut store, extracted, &survey.removed)?;
        let resolved = resolve_all(&store, sources, changed_terms, progress)?;
        update.resolved = resolved.len();
        let mut edges = Vec::new();
        for file in resolved {
            store.stage_problem(file.id, file.problem);
            edges.push((file.id, file.edges));
        }
        store.stage_edges(edges)?;
    }
    Ok(Current {
        store,
        update,
        skipped: survey.skipped,
    })
}

struct Extracted {
    stored: StoredFile,
    content: PackedContent,
    source: SourceFile,
}

fn extract_all<O: Origin>(
    store: &Store,
    changed: Vec<Changed<'_, O>>,
    progress: &OnProgress<'_>,
) -> Result<Vec<Extracted>> {
    let by_content: FxHashMap<u64, FileId> = store
        .files()
        .iter()
        .map(|stored| (stored.content, stored.id))
        .collect();
    let mut free_ids = store.free_ids();
    let ids: Vec<FileId> = changed
        .iter()
        .map_while(|changed| match store.file(&changed.listed.path) {
            Some(stored) => Some(stored.id),
            None => free_ids.next(),
        })
        .collect();

    let meter = Meter::start(Phase::Reading, changed.len(), progress);
    let extracted = changed.into_par_iter().zip(ids).map(|(changed, id)| {
        // A file that was moved or copied need not be parsed again.
        let facts = match (changed.refusal.clone(), by_content.get(&changed.content)) {
            (Some(reason), _) => FileFacts {
                problem: Some(Problem::Skipped { reason }),
                ..FileFacts::default()
            },
            (None, Some(&twin)) => store.facts(twin)?,
            (None, None) => rkg_languages::extract(changed.listed.file_type, &changed.text),
        };
        let source = SourceFile {
            path: changed.listed.path,
            language: changed.listed.file_type.language,
            facts,
        };
        let extracted = pack(id, &changed, source);
        meter.step();
        extracted
    });
    extracted.collect()
}

fn pack<O: Origin>(
    id: FileId,
    changed: &Changed<'_, O>,
    mut source: SourceFile,
) -> Result<Extracted> {
    let SourceFile { path, language, .. } = source;
    let provides = rkg_resolve::provided_keys(&source, rkg_languages::rules(language));
    let facts = &mut source.facts;
    let content = PackedContent::new(&changed.text, facts, module_name(&path), &provides)?;
    let stored = StoredFile {
        id,
        file: File {
            path,
            language,
            role: rkg_languages::role(&path, language, facts),
            lines: changed.text.lines().count() as u32,
            symbols: facts.symbols.len().saturating_sub(1) as u32,
            problem: facts.problem.clone(),
            cells: notebook::is_notebook(&path).then(|| notebook::cells(&changed.text)),
        },
        stamp: changed.listed.origin.stamp(),
        content: changed.content,
        interface: rkg_resolve::interface_hash(facts),
        git_blob: changed.git_blob,
        edges: 0,
        has_derived: false,
    };
    Ok(Extracted {
        stored,
        content,
        source,
    })
}

/// Returns the new facts, and the terms of the files that read a key which has changed.
fn stage_files(
    store: &mut Store,
    extracted: Vec<Extracted>,
    removed: &[Name],
) -> Result<(Vec<SourceFile>, Vec<Term>)> {
    let mut changed_interfaces = removed.to_vec();
    let mut contents = Vec::new();
    let mut sources = Vec::new();
    for new in extracted {
        let old = store.file(&new.source.path);
        if old.is_none_or(|old| old.interface != new.stored.interface) {
            changed_interfaces.push(new.source.path);
        }
        contents.push((new.stored, new.content));
        sources.push(new.source);
    }

    let removed = removed.iter().filter_map(|path| store.file(path));
    let removed: Vec<FileId> = removed.map(|stored| stored.id).collect();
    let mut terms = store.stage_files(contents, &removed)?;
    let keys = changed_interfaces.iter().map(|path| Key::file(path));
    terms.extend(keys.map(|key| Lookup::Reads(key).term()));
    Ok((sources, terms))
}

struct Resolved {
    id: FileId,
    edges: PackedEdges,
    problem: Option<Problem>,
}

fn resolve_all(
    store: &Store,
    sources: Vec<SourceFile>,
    mut changed_terms: Vec<Term>,
    progress: &OnProgress<'_>,
) -> Result<Vec<Resolved>> {
    let mut outdated: Vec<&StoredFile> = sources
        .iter()
        .filter_map(|source| store.file(&source.path))
        .collect();
    if outdated.len() < store.files().len() {
        changed_terms.sort_unstable();
        changed_terms.dedup();
        for term in changed_terms {
            outdated.extend(store.holders(term)?);
        }
        outdated.sort_unstable_by_key(|stored| stored.id);
        outdated.dedup_by_key(|stored| stored.id);
    }

    let world = StoredWorld::new(store, sources);
    let meter = Meter::start(Phase::Resolving, outdated.len(), progress);
    let resolved = outdated.into_par_iter().map(|stored| {
        let source = world.load(stored)?;
        let text = || world.text(stored);
        let (resolution, problem) = despite_panics(|with_rules| {
            rkg_resolve::resolve(&world, source, |deriver| {
                if with_rules {
                    rkg_languages::derive(deriver, &text);
                }
            })
        });
        let Resolution {
            edges,
            wires,
            derived,
            reads,
        } = resolution;
        let edges = PackedEdges::new(source.path, &source.facts, &derived, &edges, &wires, &reads)?;
        meter.step();
        Ok(Resolved {
            id: stored.id,
            edges,
            problem: problem.or_else(|| source.facts.problem.clone()),
        })
    });
    let resolved = resolved.collect();
    world.finish()?;
    resolved
}

/// A bug costs one file its rules or, failing that, its edges. The file is then named in `status`.
fn despite_panics(resolve: impl Fn(bool) -> Resolution) -> (Resolution, Option<Problem>) {
    let attempt = |with_rules| panic::catch_unwind(AssertUnwindSafe(|| resolve(with_rules)));
    match attempt(true) {
        Ok(resolution) => (resolution, None),
        Err(_) => (
            attempt(false).unwrap_or_default(),
            Some(Problem::Unresolved),
        ),
    }
}

/// Counts the steps of a phase, from any thread.
struct Meter<'a> {
    phase: Phase,
    total: usize,
    done: AtomicUsize,
    progress: &'a OnProgress<'a>,
}

impl<'a> Meter<'a> {
    fn start(phase: Phase, total: usize, progress: &'a OnProgress<'a>) -> Meter<'a> {
        let meter = Meter {
            phase,
            total,
            done: AtomicUsize::new(0),
            progress,
        };
        meter.report(0);
        meter
    }

    fn step(&self) {
        self.report(self.done.fetch_add(1, Ordering::Relaxed) + 1);
    }

    fn report(&self, done: usize) {
        (self.progress)(Progress {
            phase: self.phase,
            done,
            total: self.total,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_the_rules_first_and_is_named() {
        let sound = || Resolution {
            reads: vec![Key::file("a.py")],
            ..Resolution::default()
        };
        assert_eq!(despite_panics(|_| sound()), (sound(), None));

        let in_a_rule = despite_panics(|with_rules| match with_rules {
            true => panic!("out of bounds"),
            false => sound(),
        });
        assert_eq!(in_a_rule, (sound(), Some(Problem::Unresolved)));

        let everywhere = despite_panics(|_| panic!("out of bounds"));
        assert_eq!(
            everywhere,
            (Resolution::default(), Some(Problem::Unresolved))
        );
    }
}
