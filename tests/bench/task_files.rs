//! Task files as people write and save them, and the mistakes in them.

use serde_json::json;

use super::{assert_refused, bench_of, market, timeless};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let scratch = market();
    let clean = "[[task]]\nseed = 'price'\nsymbols = ['rate']\nfiles = ['till.py']\n";
    let saved = "\u{feff}# Ours\r\n[[task]]\r\nseed = \"pricing.py:3\"\r\n\r\n\
                 symbols = [\r\n  \" tax.rate() \", # twice\r\n  'rate',\r\n]\r\n\
                 files = [\"./till.py\"]";
    let expected = timeless(bench_of(&scratch, clean, &[]));
    assert_eq!(
        expected["tasks"][0]["expected"],
        json!({"symbols": ["tax.py::rate"], "files": ["tax.py", "till.py"]})
    );
    assert_eq!(timeless(bench_of(&scratch, saved, &[])), expected);
}

#[test]
fn a_task_is_read_at_its_own_commit() {
    let scratch = market();
    scratch.commit("Open");
    scratch.write("tax.py", "def levy():\n    return 2\n");
    let task = "[[task]]\nseed = 'price'\nsymbols = ['rate']\n";
    let own = bench_of(&scratch, &format!("{task}at = 'main'\n"), &[]);
    assert_eq!(own["tasks"][0]["rkg"]["success"], true);
    assert_eq!(
        own["tasks"][0]["at"],
        scratch.git(&["rev-parse", "main"]).trim()
    );
    let flagged = bench_of(&scratch, task, &["--at", "main"]);
    assert_eq!(timeless(flagged), timeless(own));
}

#[test]
fn a_mistake_is_told_with_its_line_and_its_cure() {
    let scratch = market();
    scratch.write(
        "twin.py",
        "def charge(): ...\nclass Till:\n    def ring(self): ...\n",
    );
    scratch.write("lib/more.py", "");
    scratch.write("CHANGELOG.md", "# One\n");
    let flags = ["--config", "tasks.toml"];
    assert_refused(&scratch, &flags, &["there is no task file ./tasks.toml"]);
    scratch.write("tasks.toml", "# Nothing yet\n");
    assert_refused(&scratch, &flags, &["has no tasks; add a [[task]]"]);

    for (task, line, message) in [
        ("seed = price", 2, "must be quoted"),
        ("symbols = ['rate']", 1, "missing field `seed`"),
        (
            "seed = 'price'\nsymbol = 'rate'",
            3,
            "unknown field `symbol`",
        ),
        ("seed = 'price'\nsymbols = 'rate'", 3, "expected a sequence"),
        ("seed = 'price'", 2, "the task expects nothing"),
        ("seed = 'prise'", 2, "did you mean pricing.py::price"),
        (
            "seed = 'price'\nsymbols = ['xyzzy']",
            2,
            "No symbol matches \"xyzzy\"",
        ),
        (
            "seed = 'charge'",
            2,
            "such as till.py::charge or twin.py::charge",
        ),
        ("seed = 'tax.py'", 2, "is a file, not a symbol"),
        (
            "seed = 'Till'\nsymbols = ['ring']",
            2,
            "a part of it, which earns nothing",
        ),
        (
            "seed = 'rate'\nfiles = ['tax.py']",
            2,
            "the seed's own file",
        ),
        (
            "seed = 'rate'\nfiles = ['gone.py']",
            2,
            "No indexed source file matches",
        ),
        ("seed = 'rate'\nfiles = ['lib']", 2, "is a folder"),
        (
            "seed = 'rate'\nfiles = ['CHANGELOG.md']",
            2,
            "are not scored",
        ),
        ("seed = 'rate'\nat = 'v9'", 2, "`v9` is not a commit"),
    ] {
        scratch.write("tasks.toml", format!("[[task]]\n{task}\n"));
        assert_refused(
            &scratch,
            &flags,
            &[&format!("tasks.toml:{line}: "), message],
        );
    }
}
