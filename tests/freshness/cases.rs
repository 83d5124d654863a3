//! Every language and every kind of fact, by editing the resolver's cases as plain text.
//!
//! A language takes part as soon as it has a case of several files. `projects/` adds, in the same
//! format, what the cases leave out or keep within one file. All lie side by side in one
//! repository, so one run of rkg tries an edit in each.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rkg_graph::{Certainty, EdgeKind, FileRole, Language};
use serde_json::Value;

use super::model::Files;
use super::mutations::Mutant;
use super::{Checkout, assert_same, seeds};

const STEPS: usize = 6;

/// The edits are then undone step by step, which turns each removal into an addition.
#[test]
fn an_updated_index_of_every_language_equals_a_cold_one() {
    for seed in seeds(1) {
        let mut rng = Rng::with_seed(seed);
        let mut mutants: Vec<Mutant> = projects().into_iter().map(Mutant::new).collect();
        let (mut updated, mut cold) = (Checkout::new(), Checkout::new());
        let mut states = Vec::new();
        let mut edits = Vec::new();
        for step in 0..STEPS {
            cold.show(together(&mutants));
            let graph = cold.cold_graph(2);

            updated.show(cold.files.clone());
            let case = format!("seed {seed}, step {step}: {edits:#?}");
            assert_same(&updated.graph(), &graph, &case);
            // Searching at each step keeps the search index updated, and not built at the end.
            let hits = updated.hits();
            if step == STEPS - 1 {
                assert_same(&hits, &cold.hits(), &case);
            }
            states.push((cold.files.clone(), graph, case));
            edits = mutants.iter_mut().map(|one| one.edit(&mut rng)).collect();
        }

        for pair in states.windows(2).rev() {
            let ((files, graph, _), (_, _, undone)) = (&pair[0], &pair[1]);
            updated.show(files.clone());
            assert_same(&updated.graph(), graph, &format!("undoing {undone}"));
        }
    }
}

/// A new language, or a new kind of edge, fails here until some project has it.
#[test]
fn the_projects_hold_every_language_and_every_kind_of_fact() {
    let mut checkout = Checkout::new();
    checkout.show(projects().into_iter().flatten().collect());
    let graph = checkout.graph();
    let rows = graph.lines().map(|row| serde_json::from_str(row).unwrap());
    let rows: Vec<Value> = rows.collect();
    let values = |key: &str| -> BTreeSet<&str> {
        let values = rows.iter().filter_map(|row| row[key].as_str());
        values.collect()
    };

    assert_holds(&values("language"), Language::ALL);
    assert_holds(&values("role"), FileRole::ALL);
    assert_holds(&values("certainty"), Certainty::ALL);
    assert_holds(&values("kind"), &["test", "fixture", "suite", "mentions"]);
    assert_holds(&values("flaw"), &["undeclared", "too_many_arguments"]);
    assert_holds(&values("package"), &["pantry"]);

    // Only an edge that leaves its file can go stale. Mentions and columns have no target.
    let crossing = rows.iter().filter(|row| {
        let target = row["target"].as_str();
        target.is_some_and(|id| id.split("::").next() != row["path"].as_str())
    });
    let crossing = crossing.filter_map(|row| row["kind"].as_str());
    let by_name = ["mentions", "reads_column", "writes_column"];
    assert_holds(&crossing.chain(by_name).collect(), EdgeKind::ALL);

    let counted = rows.iter().filter_map(|row| row["incoming"].as_u64());
    let uncounted = ["calls_back", "part_of", "sends", "receives", "closes"];
    let stored = rows
        .iter()
        .filter(|row| !uncounted.iter().any(|kind| row["kind"] == *kind));
    let by_name = ["mirror", "pandas", "polars"];
    let is_joined = |row: &Value| by_name.iter().any(|rule| row["wiring"]["rule"] == *rule);
    let stored = stored.filter(|row| row["kind"] == "step" || !is_joined(row));
    let targeted = stored.filter(|row| row["target"].is_string());
    assert_eq!(counted.sum::<u64>(), targeted.count() as u64);
    assert!(checkout.hits().lines().count() > 100);
}

#[track_caller]
fn assert_holds(found: &BTreeSet<&str>, wanted: &[impl ToString]) {
    let mut missing: Vec<String> = wanted.iter().map(ToString::to_string).collect();
    missing.retain(|word| !found.contains(word.as_str()));
    assert!(missing.is_empty(), "no project has {missing:?}");
}

impl Checkout {
    /// The ranking for words that most files have one of. No symbol has them all, so any will do.
    fn hits(&self) -> String {
        let words = "return import use self this new class fn func def const test";
        let search = ["search", words, "--limit", "0", "--json"];
        let answer: Value = serde_json::from_str(&self.scratch.rkg(&search)).unwrap();
        format!("{answer:#}")
    }
}

fn together(mutants: &[Mutant]) -> Files {
    mutants.iter().flat_map(|one| one.files.clone()).collect()
}

fn projects() -> Vec<Files> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut folders = listing(&root.join("languages/tests/cases"));
    folders.push(root.join("tests/freshness/projects"));
    let cases = folders.iter().flat_map(|folder| listing(folder));
    let projects = cases.map(|case| project(&case));
    // A lone file is resolved whole after any edit, so nothing in it can go stale.
    projects.filter(|files| files.len() > 1).collect()
}

/// The files of a case, under a folder that is named after it.
fn project(case: &Path) -> Files {
    let group = case.parent().unwrap().file_name().unwrap().display();
    let name = case.file_stem().unwrap().display();
    let text = format!("\n{}", fs::read_to_string(case).unwrap());
    let files = text.split("\n--- ").skip(1).map(|file| {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        (format!("{group}-{name}/{path}"), format!("{text}\n"))
    });
    files.collect()
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}
