//! Each file under `cases/` is a tiny repository with its right answers written in.
//!
//! A line `--- path` starts a file. A comment `-> a, b` gives the outcome of each call on its
//! line, from left to right, and a line without one may have no resolved call. An outcome is
//! `external`, `unknown`, `possible`, or the target's id, without its path when it is in the same
//! file. Several targets are joined by `+`, and a possible one starts with `?`.
//!
//! `overrides -> Base.run` checks the line's edges of that kind instead. Several checks on one
//! line are separated by `;`. `-> none` says that there is no edge. `flaws -> Undeclared` checks
//! what is wrong on the line.

mod support;

use std::fs;
use std::path::Path;

use rkg_graph::{Certainty, Edge, EdgeKind, Flaw};
use rkg_resolve::{World, resolve};
use support::{Repository, files_of, listing};

#[test]
fn every_case_resolves_as_annotated() {
    let mut faults = Vec::new();
    let mut checked = 0;
    for language in listing(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")) {
        for case in listing(&language) {
            let text = fs::read_to_string(&case).unwrap();
            let found = faults_in(&text);
            faults.extend(
                found
                    .iter()
                    .map(|fault| format!("{}:{fault}", case.display())),
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn a_wrong_or_missing_annotation_is_a_fault() {
    let case = "--- a.py\ndef f(): ...\nf()\nf()  # -> g\nf()  # -> f\n";
    let expected = [
        "3: calls: wanted nothing resolved, got f",
        "4: calls: wanted g, got f",
    ];
    assert_eq!(faults_in(case), expected);
}

/// Each fault, after the number of its line in the case.
fn faults_in(case: &str) -> Vec<String> {
    let files = files_of(case);
    let mut repository = Repository::default();
    for (path, _, lines) in &files {
        repository.add(path, &(lines.join("\n") + "\n"));
    }

    let mut faults = Vec::new();
    for (path, start, lines) in &files {
        let file = &repository.files[*path];
        if let Some(problem) = file
            .facts
            .problem
            .as_ref()
            .filter(|_| !path.contains("broken"))
        {
            faults.push(format!("{start}: {problem}"));
        }
        for prelude in repository.rules(file.language).prelude() {
            assert_eq!(prelude.facts.problem, None, "{}", prelude.path);
        }
        let edges = resolve(&repository, file, |_| {}).edges;
        for (number, line) in (1..).zip(lines) {
            let here = edges.iter().filter(|edge| edge.line as usize == number);
            let found = line_faults(line, &here.collect::<Vec<_>>(), path);
            faults.extend(
                found
                    .iter()
                    .map(|fault| format!("{}: {fault}", start + number)),
            );
        }
    }
    faults
}

fn line_faults(line: &str, edges: &[&Edge], path: &str) -> Vec<String> {
    let comment = [" # ", " // "]
        .iter()
        .find_map(|mark| line.rsplit_once(mark));
    let mut checks = Vec::new();
    let mut faults = Vec::new();
    for check in comment.map_or("", |(_, comment)| comment).split(';') {
        if let Some(wanted) = check.trim().strip_prefix("flaws -> ") {
            let got = flaws(edges);
            faults.extend((got != wanted).then(|| format!("flaws: wanted {wanted}, got {got}")));
        } else if let Some((kind, wanted)) = check.split_once("-> ") {
            let kind = Some(kind.trim()).filter(|kind| !kind.is_empty());
            let kind = EdgeKind::parse(kind.unwrap_or("calls")).expect("a kind of edge");
            checks.push((kind, wanted.trim()));
        }
    }
    let is_resolved_call =
        |edge: &&Edge| edge.kind == EdgeKind::Calls && edge.certainty == Certainty::Resolved;
    if edges.iter().any(is_resolved_call) && !checks.iter().any(|one| one.0 == EdgeKind::Calls) {
        checks.push((EdgeKind::Calls, "nothing resolved"));
    }

    for (kind, wanted) in checks {
        let of_kind: Vec<_> = edges.iter().filter(|edge| edge.kind == kind).collect();
        let sites = of_kind.chunk_by(|one, other| one.column == other.column);
        let sites = sites.map(|site| {
            let outcomes: Vec<_> = site.iter().map(|edge| outcome(edge, path)).collect();
            outcomes.join(" + ")
        });
        let got = sites.collect::<Vec<_>>().join(", ");
        let got = if got.is_empty() { "none" } else { &got };
        if got != wanted {
            faults.push(format!("{kind}: wanted {wanted}, got {got}"));
        }
    }
    faults
}

fn outcome(edge: &Edge, path: &str) -> String {
    let mark = match edge.certainty {
        Certainty::Resolved => "",
        _ => "?",
    };
    match edge.target {
        Some(target) if target.path == path => format!("{mark}{}", target.qualified),
        Some(target) => format!("{mark}{target}"),
        None => edge.certainty.to_string(),
    }
}

fn flaws(edges: &[&Edge]) -> String {
    let flaws = edges.iter().filter_map(|edge| edge.flaw);
    let named = flaws.map(|flaw| match flaw {
        Flaw::MissingArgument(name) => format!("MissingArgument {name}"),
        Flaw::UnknownLabel(name) => format!("UnknownLabel {name}"),
        plain => format!("{plain:?}"),
    });
    named
        .reduce(|all, one| format!("{all}, {one}"))
        .unwrap_or("none".into())
}
