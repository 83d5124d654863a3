//! The scenario of `fixtures/clinic`: a change to a shared model, and all that no call graph shows.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Mcp, Scratch, assert_holds};

const PRODUCER: &str = "clinic/patients.py";
const WORKER: &str = "worker/src/main.rs";
/// The names and files of the clinic's other half, which shares a file and a field's name.
const UNRELATED: [&str; 6] = [
    "supplies",
    "Supply",
    "reorder",
    "low_stock",
    "stock.ipynb",
    "Supplies",
];

/// With its coverage, and a history in which the producer and the worker change together.
fn clinic() -> Scratch {
    let scratch = Scratch::fixture("clinic");
    let read = |path| fs::read_to_string(scratch.root.join(path)).unwrap();
    let pairs = [
        [(PRODUCER, "#"), (WORKER, "//")],
        [("clinic/supplies.py", "#"), ("tests/test_supplies.py", "#")],
    ];
    for pair in pairs {
        let texts = pair.map(|(path, _)| read(path));
        for draft in (0..5).rev() {
            for ((path, comment), text) in pair.iter().zip(&texts) {
                let note = format!("{comment} To do.\n").repeat(draft);
                scratch.write(path, format!("{text}{note}"));
            }
            scratch.commit("Work on it");
        }
    }
    // A report that is older than its sources counts as stale.
    scratch.write("coverage.lcov", read("coverage.lcov"));
    scratch.rkg(&["import-coverage", "coverage.lcov"]);
    scratch
}

fn rename_the_field(scratch: &Scratch) {
    let text = fs::read_to_string(scratch.root.join(PRODUCER)).unwrap();
    scratch.write(PRODUCER, text.replace("birth_date: ", "born_on: "));
}

/// Each item's values at these pointers, between spaces.
fn rows(items: &Value, pointers: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        let values = pointers.iter().filter_map(|it| item.pointer(it));
        let words = values.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
        Vec::from_iter(words).join(" ")
    };
    items.as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn assert_all_related(answer: &str) {
    for word in UNRELATED {
        assert!(!answer.contains(word), "`{word}` in\n{answer}");
    }
}

#[test]
fn the_impact_of_the_model_has_every_consumer_with_its_evidence() {
    let scratch = clinic();
    let answer = scratch.json(&["impact", "Patient"]);
    let impact = &answer["matches"][0];

    let evidence = [
        "/symbol/name",
        "/hops/0/kind",
        "/hops/0/wiring/rule",
        "/hops/0/line",
    ];
    let dependents = rows(&impact["dependents"]["items"], &evidence);
    for row in [
        "validate_patient uses_type 23",
        "PatientRecord mirrors mirror 10",
        "PatientDto mirrors mirror 7",
        "descriptor generated_from serializer 11",
    ] {
        assert!(
            dependents.contains(&row.to_owned()),
            "no `{row}` in {dependents:#?}"
        );
    }
    let column = [
        "/hops/0/path",
        "/hops/0/cell",
        "/hops/0/to",
        "/hops/0/wiring/rule",
    ];
    let reads = "notebooks/ages.ipynb 3 clinic/patients.py::Patient.birth_date pandas";
    assert!(rows(&impact["dependents"]["items"], &column).contains(&reads.to_owned()));
    assert_eq!(
        rows(&impact["entry_points"]["items"], &["/title"]),
        ["POST /api/patients/admit", "clinic check", "clinic export"]
    );
    assert_eq!(
        rows(&impact["tests"]["tests"], &["/id", "/reason"]),
        [
            "tests/test_validation.py::test_birth_must_be_in_the_past calls Patient",
            "tests/test_records.py::test_a_record_starts_without_allergies uses the fixture newborn → Patient",
        ]
    );
    assert_eq!(
        rows(&impact["docs"]["items"], &["/path", "/line"]),
        ["docs/intake.md 5"]
    );
    assert_eq!(
        impact["coverage"]["lines"],
        json!({"covered": 9, "total": 9})
    );
    assert_eq!(impact["coverage"]["stale"], false);
    assert_eq!(rows(&impact["cochange"]["items"], &["/path"]), [WORKER]);
    assert_eq!(
        rows(&impact["packages"]["items"], &["/name"]),
        ["clinic", "client", "reminders"]
    );
    assert_all_related(&answer.to_string());

    let text = scratch.rkg(&["impact", "Patient"]);
    assert_all_related(&text);
    insta::assert_snapshot!("impact", text);

    let reply = Mcp::start(&scratch).call("get_impact_analysis", json!({"name": "Patient"}));
    assert_eq!(
        reply,
        scratch.rkg(&["impact", "Patient", "--format", "markdown"])
    );
}

#[test]
fn a_review_of_a_renamed_field_finds_all_that_still_has_the_old_name() {
    let scratch = clinic();
    rename_the_field(&scratch);
    let review = scratch.json(&["review"]);

    assert_eq!(
        rows(&review["findings"], &["/kind", "/path"]),
        [
            "possibly_broken clinic/cli.py",
            "possibly_broken clinic/patients.py",
            "possibly_broken tests/conftest.py",
            "possibly_broken tests/test_validation.py",
            "stale_counterpart client/build/generated/ksp/main/kotlin/clinic/client/PatientDtoSerializer.kt",
            "stale_counterpart client/src/main/kotlin/clinic/client/PatientDto.kt",
            "stale_counterpart notebooks/ages.ipynb",
            "stale_counterpart worker/src/main.rs",
            "stale_doc docs/intake.md",
            "not_covered clinic/cli.py",
            "usually_changes worker/src/main.rs",
        ]
    );
    let quotes = rows(&review["findings"], &["/text"]);
    assert!(
        quotes[..10].iter().all(|it| it.contains("birth_date")),
        "{quotes:#?}"
    );
    assert_eq!(
        rows(&review["entry_points"]["items"], &["/title"]),
        ["POST /api/patients/admit", "clinic export", "clinic check"]
    );
    assert_eq!(
        rows(&review["tests"]["tests"], &["/path", "/reason"]),
        [
            "tests/test_validation.py has a possibly broken use",
            "tests/test_records.py uses the fixture newborn",
        ]
    );
    assert_all_related(&review.to_string());

    let text = scratch.rkg(&["review"]);
    assert_all_related(&text);
    let (_title, page) = text.split_once('\n').unwrap();
    insta::assert_snapshot!("review", page.trim_start());

    let roles = rows(&scratch.json(&["review", "--pack"])["items"], &["/role"]);
    assert_eq!(roles[..3], ["diff", "doubtful", "doubtful"]);
    let pack = scratch.rkg(&["review", "--pack"]);
    assert_holds(
        &pack,
        &[
            "PatientRecord",
            "PatientDtoSerializer",
            "ages.ipynb",
            "intake.md",
        ],
    );
}

#[test]
fn the_other_half_of_the_clinic_does_not_reach_patients() {
    let impact = clinic().rkg(&["impact", "Supply"]);
    assert_holds(&impact, &["clinic reorder", "tests/test_supplies.py"]);
    assert!(!impact.to_lowercase().contains("patient"), "{impact}");
}

#[test]
fn the_readme_quotes_what_rkg_prints() {
    let scratch = clinic();
    let impact = scratch.rkg(&["impact", "Patient"]);
    rename_the_field(&scratch);
    let squeezed = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let printed = squeezed(&(impact + &scratch.rkg(&["review"])));

    let blocks = include_str!("../../README.md").split("```text").skip(1);
    let lines = blocks.flat_map(|block| block.split("```").next().unwrap().lines());
    let quoted: Vec<_> = lines.map(|it| squeezed(it.trim_end_matches('…'))).collect();
    assert!(quoted.len() > 20);
    assert_holds(&printed, &Vec::from_iter(quoted.iter().map(String::as_str)));
}
