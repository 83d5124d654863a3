//! Tasks from histories that git itself made, and that nothing later leaks into them.

use std::fs;

use serde_json::{Value, json};

use super::{assert_refused, timeless};
use crate::support::{Scratch, assert_holds, tokens};

const ALPHA: &str = "first.py::alpha";
const OMEGA: &str = "last.py::omega";

/// Two functions that nothing joins, each from a commit of its own.
fn strangers() -> Scratch {
    let scratch = Scratch::new(&[("first.py", "def alpha():\n    yield 0\n")]);
    scratch.commit("Add alpha");
    scratch.write("last.py", "def omega():\n    return 0\n");
    scratch.commit("Add omega");
    scratch
}

fn change_both(scratch: &Scratch, value: usize) {
    scratch.write("first.py", format!("def alpha():\n    yield {value}\n"));
    scratch.write("last.py", format!("def omega():\n    return {value}\n"));
    scratch.commit(&format!("Change both to {value}"));
}

fn each(report: &Value, pointer: &str) -> Value {
    let tasks = report["tasks"].as_array().unwrap().iter();
    tasks
        .map(|it| it.pointer(pointer).unwrap().clone())
        .collect()
}

/// The seed and the expected symbols of the latest task, sorted.
fn changed(report: &Value) -> Vec<&str> {
    let task = &report["tasks"][0];
    let expected = task["expected"]["symbols"].as_array().unwrap().iter();
    let all = expected
        .chain([&task["seed"]])
        .map(|id| id.as_str().unwrap());
    let mut all: Vec<_> = all.collect();
    all.sort_unstable();
    all
}

#[test]
fn a_task_learns_from_earlier_commits_and_not_from_its_own_or_later_ones() {
    let scratch = strangers();
    for value in 1..=3 {
        change_both(&scratch, value);
    }
    let report = scratch.json(&["bench"]);
    assert_eq!(each(&report, "/rkg/success"), json!([true, true, false]));
    assert_eq!(
        each(&report, "/baseline/success"),
        json!([false, false, false])
    );

    // Each task has the very pack that a user would have got before its commit.
    for task in report["tasks"].as_array().unwrap() {
        let [seed, at, commit] = ["seed", "at", "commit"].map(|key| task[key].as_str().unwrap());
        assert_eq!(
            scratch.git(&["rev-parse", &format!("{commit}~")]).trim(),
            at
        );
        let pack = scratch.rkg(&["context", seed, "--at", at]);
        assert_eq!(task["rkg"]["tokens"], tokens(&pack));
    }
}

#[test]
fn what_a_commit_adds_is_neither_a_clue_nor_expected() {
    let scratch = strangers();
    let first = "from last import omega\ndef alpha():\n    yield omega()\ndef fresh(): ...\n";
    let last = "import first\ndef omega():\n    return first.alpha()\n";
    scratch.write("first.py", first);
    scratch.write("last.py", last);
    scratch.write("new.py", "def newcomer(): ...\n");
    scratch.commit("Join them");

    let report = scratch.json(&["bench"]);
    assert_eq!(changed(&report), [ALPHA, OMEGA]);
    let task = &report["tasks"][0];
    assert_eq!(task["expected"]["files"].as_array().unwrap().len(), 1);
    assert_eq!(task["rkg"]["found_symbols"], json!([]));
    assert_eq!(task["baseline"]["found_symbols"], json!([]));
}

#[test]
fn coverage_and_the_work_tree_change_no_score_and_are_left_alone() {
    let scratch = strangers();
    change_both(&scratch, 1);
    change_both(&scratch, 2);
    let before = timeless(scratch.json(&["bench"]));

    let lcov = ["first.py", "last.py"].map(|it| format!("SF:{it}\nDA:2,1\nend_of_record\n"));
    scratch.write("lcov.info", lcov.concat());
    scratch.rkg(&["import-coverage", "lcov.info"]);
    scratch.write("first.py", "import last\ndef alpha():\n    last.omega()\n");
    let status = scratch.git(&["status", "--porcelain", "--branch"]);
    assert_eq!(timeless(scratch.json(&["bench"])), before);
    assert_eq!(scratch.git(&["status", "--porcelain", "--branch"]), status);
}

#[test]
fn deleted_and_moved_symbols_are_expected_by_their_old_ids_and_changelogs_are_not() {
    let steps = "def one():\n    def inner():\n        return 1\n\ndef two():\n    return 2\n\n\
                 def three():\n    return 3\n\ndef four():\n    return 4\n";
    let scratch = Scratch::new(&[
        ("old.py", steps),
        ("gone.py", "def unused(): ...\n"),
        ("guide.md", "# Use\nRun it.\n# Build\nMake it.\n"),
        ("CHANGELOG.md", "# Next\n"),
    ]);
    scratch.commit("Start");
    scratch.git(&["rm", "-q", "old.py", "gone.py"]);
    scratch.write("new.py", steps.replace("return 1", "return 10"));
    scratch.write("guide.md", "# Use\nRun it twice.\n# Build\nMake it.\n");
    scratch.write("CHANGELOG.md", "# Next\nMoved.\n");
    scratch.commit("Tidy");
    let report = scratch.json(&["bench"]);
    assert_eq!(
        changed(&report),
        ["gone.py::unused", "guide.md::use", "old.py::one"]
    );
}

#[test]
fn edit_recall_needs_a_line_that_the_commit_changed() {
    let long = |name: &str, last: usize| {
        let steps = (0..40).map(|step| format!("    {name}_{step} = {step}\n"));
        format!(
            "def {name}():\n{}    return {last}\n",
            String::from_iter(steps)
        )
    };
    let scratch = Scratch::new(&[("a.py", &(long("up", 0) + &long("down", 0)))]);
    scratch.commit("Start");
    scratch.write("a.py", long("up", 1) + &long("down", 1));
    scratch.commit("Change both ends");
    // The pack lists its neighbour by its first line, and grep reads on through the file.
    let task = &scratch.json(&["bench"])["tasks"][0];
    for (side, edit_recall) in [("rkg", 0.0), ("baseline", 1.0)] {
        assert_eq!(task[side]["symbols"]["recall"], 1.0, "{task}");
        assert_eq!(task[side]["edit_recall"], edit_recall, "{task}");
    }
}

#[test]
fn merges_and_bulk_commits_give_no_task() {
    let scratch = strangers();
    let many = |value| String::from_iter((0..21).map(|at| format!("def f{at}(): {value}\n")));
    scratch.write("many.py", many(0));
    scratch.commit("Add many");
    scratch.write("many.py", many(1));
    scratch.commit("Change 21 symbols");
    for at in 0..9 {
        scratch.write(&format!("{at}.txt"), format!("{at}\n"));
    }
    change_both(&scratch, 1);
    scratch.git(&["switch", "-q", "-c", "side"]);
    change_both(&scratch, 2);
    scratch.git(&["switch", "-q", "main"]);
    scratch.git(&["merge", "-q", "--no-ff", "-m", "Merge", "side"]);
    change_both(&scratch, 3);

    let report = scratch.json(&["bench"]);
    let names = json!(["Change both to 3", "Change both to 2"]);
    assert_eq!(each(&report, "/name"), names);
    assert_eq!(
        report["mining"],
        json!({"commits": 7, "bulk": 2, "unsuitable": 3, "shallow": false})
    );
    let limited = scratch.json(&["bench", "--tasks", "1"]);
    assert_eq!(each(&limited, "/name"), json!([names[0]]));
    let earlier = scratch.json(&["bench", "--at", "side"]);
    assert_eq!(each(&earlier, "/name"), json!([names[1]]));
}

#[test]
fn too_little_history_is_told_with_its_cure() {
    let scratch = strangers();
    assert_refused(
        &scratch,
        &[],
        &["no task can be mined from 2 commits", "--config"],
    );
    assert_refused(&scratch, &["--at", "v9"], &["`v9` is not a commit"]);
    assert_refused(&scratch, &["--tasks", "0"], &["--tasks"]);
    change_both(&scratch, 1);
    change_both(&scratch, 2);

    let clone = Scratch::new(&[]);
    fs::remove_dir_all(clone.root.join(".git")).unwrap();
    assert_refused(&clone, &[], &["is not a git work tree", "--config"]);
    let address = format!("file://{}", scratch.root.display());
    clone.git(&["clone", "-q", "--depth=1", &address, "."]);
    assert_refused(&clone, &[], &["shallow clone", "git fetch --unshallow"]);
    clone.git(&["fetch", "-q", "--deepen=1"]);
    assert_holds(
        &clone.rkg(&["bench"]),
        &["1 task at", "This clone is shallow"],
    );
}
