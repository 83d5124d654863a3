//! Jupyter notebooks: cells as code and docs, places by cell, and outputs nowhere.

use serde_json::{Value, json};

use crate::support::{Mcp, Scratch, assert_holds};

/// In every output, attachment and piece of metadata.
const OUTPUT: &str = "zanzibar";

const CELLS: [(&str, &str); 5] = [
    (
        "markdown",
        "# Sales\n\nRows pass through `clean_rows` and `load_csv`.",
    ),
    (
        "code",
        "%matplotlib inline\nfrom store import load_csv\ndef clean_rows(rows):\n    return rows",
    ),
    ("code", "%%bash\nclean_rows(1)"),
    (
        "code",
        "%%time\nrows = clean_rows(load_csv('sales.csv'))\n!ls {rows}",
    ),
    ("markdown", "## Outliers\nThe median is sturdier."),
];

fn notebook(cells: &[(&str, &str)], output: &str) -> String {
    let cells = cells.iter().map(|&(kind, source)| {
        let source: Vec<_> = source.split_inclusive('\n').collect();
        let mut cell = json!({"cell_type": kind, "metadata": {"tags": [OUTPUT]}, "source": source});
        if kind == "code" {
            cell["execution_count"] = output.len().into();
            cell["outputs"] = json!([{"output_type": "stream", "name": "stdout", "text": output}]);
        } else {
            cell["attachments"] = json!({"a.png": {"image/png": OUTPUT}});
        }
        cell
    });
    let kernel = json!({"name": "python3", "display_name": OUTPUT, "language": "python"});
    let whole = json!({
        "cells": cells.collect::<Value>(),
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    });
    format!("{whole:#}")
}

fn study() -> Scratch {
    let scratch = Scratch::new(&[
        ("store.py", "def load_csv(path):\n    return []\n"),
        ("study.ipynb", &notebook(&CELLS, OUTPUT)),
    ]);
    scratch.commit("Study the sales");
    scratch
}

#[test]
fn places_are_cells_and_lines_in_answers_and_in_arguments() {
    let scratch = study();
    let shown = scratch.rkg(&["show", "clean_rows"]);
    assert_holds(
        &shown,
        &[
            "study.ipynb:cell2:3",
            "2:4      return rows",
            "1 caller",
            ":cell4:2",
        ],
    );
    let callees = scratch.rkg(&["callees", "rows"]);
    assert_holds(&callees, &["store.py:1", "cell 4, line 2:"]);
    let pack = scratch.rkg(&["context", "clean_rows"]);
    assert_holds(&pack, &["study.ipynb:cell2:3-4", "```python"]);

    let site = &scratch.json(&["callers", "load_csv"])["matches"][0]["callers"]["items"][0];
    let place = ["path", "line", "cell", "cell_line"].map(|key| site[key].clone());
    assert_eq!(json!(place), json!(["study.ipynb", 15, 4, 2]));
    let hit = &scratch.json(&["search", "median"])["hits"]["items"][0];
    assert_eq!((&hit["cell"], &hit["cell_line"]), (&json!(5), &json!(2)));

    let named = [
        ("cell2:4", "study.ipynb::clean_rows"),
        ("cell 2:3", "study.ipynb::clean_rows"),
        ("15", "study.ipynb::rows"),
        ("cell1", "study.ipynb::sales"),
        ("cell4:3", "study.ipynb"),
    ];
    for (place, id) in named {
        let answer = scratch.json(&["show", &format!("study.ipynb:{place}")]);
        assert_eq!(answer["matches"][0]["symbol"]["id"], id, "{place}");
    }
    let missing = scratch.run(&["show", "study.ipynb:cell9:1"]);
    assert_eq!(missing.code, Some(1));
    assert_holds(
        &(missing.stdout + &missing.stderr),
        &["has no cell 9: it ends at cell 5"],
    );
}

#[test]
fn markdown_cells_are_docs_and_name_only_their_own_notebooks_code() {
    let scratch = study();
    scratch.write(
        "other.ipynb",
        notebook(&[("code", "def clean_rows(): pass")], ""),
    );
    for symbol in ["study.ipynb::clean_rows", "load_csv"] {
        let docs = scratch.rkg(&["docs", symbol]);
        assert_holds(&docs, &["Sales  study.ipynb:cell1:3  Rows pass"]);
    }
    let other = scratch.rkg(&["docs", "other.ipynb::clean_rows"]);
    assert_holds(&other, &["No section names it"]);
    let found = scratch.rkg(&["doc-search", "median"]);
    assert_holds(&found, &["sales.outliers", "study.ipynb:cell5:2"]);
    assert_eq!(scratch.run(&["doc-search", "matplotlib"]).code, Some(1));
}

#[test]
fn a_notebook_is_no_module_and_hides_none() {
    let scratch = Scratch::new(&[("store.py", "def load(): pass\n")]);
    let code = "import store, pandas\nstore.load()\npandas.concat()";
    for path in [
        "store.ipynb",
        "pandas/pandas.ipynb",
        ".ipynb_checkpoints/a.ipynb",
    ] {
        scratch.write(path, notebook(&[("code", code)], ""));
    }
    let python = &scratch.json(&["status"])["languages"][0];
    let counts = ["files", "resolved", "external"].map(|key| python[key].clone());
    assert_eq!(json!(counts), json!([3, 2, 2]));
}

#[test]
fn a_run_that_changes_only_outputs_is_no_change_however_large() {
    let scratch = study();
    let large = OUTPUT.repeat(200_000);
    scratch.write("study.ipynb", notebook(&CELLS, &large));
    assert!(scratch.root.join("study.ipynb").metadata().unwrap().len() > 4 << 20);
    assert_eq!(scratch.json(&["review"])["files"], 0);
    scratch.commit("Run it again");
    assert_eq!(
        scratch.json(&["review", "--range", "HEAD~..HEAD"])["files"],
        0
    );
    scratch.rkg(&["index", "--force"]);
    assert_holds(&scratch.rkg(&["show", "clean_rows"]), &["cell2:3"]);
    assert_holds(
        &scratch.rkg(&["git", "study.ipynb"]),
        &["2 commits", "+19 -0 lines"],
    );
}

#[test]
fn a_review_gives_the_cells_of_each_side() {
    let scratch = study();
    let mut cells = CELLS.to_vec();
    cells[1].1 = "%matplotlib inline\nfrom store import load_csv";
    cells.insert(
        0,
        (
            "code",
            "!pip install a\n!pip install b\n!pip install c\n!pip install d",
        ),
    );
    scratch.write("study.ipynb", notebook(&cells, "new"));
    let review = scratch.rkg(&["review"]);
    let parts = [
        "study.ipynb:cell5:2  clean_rows was removed",
        "study.ipynb:cell2:3  names clean_rows",
        "removed  study.ipynb:cell2:3",
    ];
    assert_holds(&review, &parts);
    let pack = scratch.rkg(&["review", "--pack"]);
    assert_holds(&pack, &["@@ -cell2:3 @@", "@@ +cell1:1 @@"]);
    let removal = &scratch.json(&["review"])["changes"][0];
    let cells = [
        &removal["cell"],
        &removal["was"]["cell"],
        &removal["diff"][0]["old_cell"],
    ];
    assert_eq!(json!(cells), json!([2, 2, 2]));
    assert_eq!(removal["callers"][0]["cell"], 5);
}

#[test]
fn an_edit_to_a_magic_is_not_cosmetic_and_one_to_prose_is() {
    let scratch = study();
    for (old, new, kind) in [("!ls", "!rm", "other"), ("median", "mode", "cosmetic")] {
        scratch.write("study.ipynb", notebook(&CELLS, OUTPUT).replace(old, new));
        assert_eq!(scratch.json(&["review"])["changes"][0]["change"], kind);
    }
}

#[test]
fn no_answer_holds_an_output_at_any_snapshot() {
    let scratch = study();
    let edited = notebook(&CELLS, &OUTPUT.repeat(2)).replace("return rows", "return rows[1:]");
    scratch.write("study.ipynb", &edited);
    scratch.write("cut.ipynb", &edited[..edited.len() - 9]);
    scratch.write(
        "r.ipynb",
        notebook(&[("code", "x <- 1")], OUTPUT).replace("python", "R"),
    );
    scratch.write("ignored.ipynb", &edited);
    scratch.write(".rkgignore", "ignored.ipynb\n");
    scratch.git(&["add", "-A"]);

    let questions: [&[&str]; 10] = [
        &["show", "study.ipynb"],
        &["show", "study.ipynb", "--at", "HEAD"],
        &["context", "study.ipynb"],
        &["explore", "clean_rows"],
        &["review", "--json"],
        &["review", "--pack"],
        &["review", "--staged", "--pack"],
        &["cochange", "clean_rows"],
        &["status"],
        &["export", "graph"],
    ];
    for question in questions {
        assert!(!scratch.rkg(question).contains(OUTPUT), "{question:?}");
    }
    assert_eq!(scratch.run(&["search", OUTPUT]).code, Some(1));
    let reply = Mcp::start(&scratch).call("review_changes", json!({"pack": true}));
    assert_holds(&reply, &["rows[1:]", "x <- 1", "unreadable notebook"]);
    assert!(!reply.contains(OUTPUT));
}

#[test]
fn what_cannot_be_read_is_named_and_stops_nothing() {
    let scratch = study();
    let sound = notebook(&CELLS, OUTPUT);
    let files = [
        (
            "julia.ipynb",
            sound.replace("\"python\"", "\"julia\""),
            "a notebook for julia",
        ),
        (
            "old.ipynb",
            json!({"nbformat": 3, "worksheets": []}).to_string(),
            "the old format 3",
        ),
        (
            "merge.ipynb",
            format!("<<<<<<< HEAD\n{sound}"),
            "invalid JSON at line 1",
        ),
        (
            "list.ipynb",
            json!({"cells": OUTPUT}).to_string(),
            "does not follow nbformat",
        ),
        ("empty.ipynb", String::new(), "it is empty"),
        (
            "open.ipynb",
            notebook(&[("raw", ""), ("code", "1\nf(")], ""),
            "error at cell 2, line 2",
        ),
    ];
    for (path, text, _) in &files {
        scratch.write(path, text);
    }
    scratch.write("blank.ipynb", notebook(&[], ""));
    let utf16 = format!("\u{feff}{}", sound.replace('\n', "\r\n"));
    scratch.write(
        "study.ipynb",
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    );

    let status = scratch.json(&["status"]);
    let problems = status["problems"].as_array().unwrap();
    assert_eq!(problems.len(), files.len(), "{status:#}");
    for (path, _, reason) in files {
        let problem = problems.iter().find(|it| it["path"] == path).unwrap();
        assert_holds(problem["reason"].as_str().unwrap(), &[reason]);
    }
    assert_holds(&scratch.rkg(&["callers", "load_csv"]), &["1 caller"]);
}
