use rkg_graph::{CellLine, Problem, SymbolKind};
use serde_json::json;

use super::*;

fn python_of(cell: &str) -> String {
    let text = format!("# %%\n{cell}\n");
    Script::of(&text).python[1..].join("\n")
}

#[test]
fn what_ipython_adds_is_passed_over_and_the_python_in_it_is_kept() {
    let cells = [
        ("%matplotlib inline\nplot()", "pass\nplot()"),
        ("for x in xs:\n    !echo it's {x", "for x in xs:\n    pass"),
        ("!pip install \\\n  numpy\nf()", "pass\n\nf()"),
        ("len?\n?len\nnp.*sum*??\nf()", "pass\npass\npass\nf()"),
        ("files = !ls", "files = __magic__"),
        ("d['a'] = %env HOME", "d['a'] = __magic__"),
        ("%time x = f(1,\n  2)", "x = f(1,\n  2)"),
        ("%timeit -n 10 -r3 -qo f(x)", "f(x)"),
        ("%lprun -f g f()", "f()"),
        ("x = %time f()", "x = f()"),
        ("t = %timeit -o f()", "t = __magic__; f()"),
        ("%%time\n!ls\nf()", "\npass\nf()"),
        ("%%timeit -n1 x = g()\nf(x)", "x = g()\nf(x)"),
        ("%%capture out\nf()", "pass\nf()"),
        ("\n%%bash\nf()", "\n\n"),
        ("%%time\n%%sql\nselect 1", "\n\n"),
        ("pip install numpy", "pass"),
        (">>> if a:\n...     f()", "if a:\n    f()"),
        ("  f()\n  g()", "f()\ng()"),
    ];
    for (cell, python) in cells {
        assert_eq!(python_of(cell), python, "{cell}");
    }
}

#[test]
fn python_that_looks_like_a_magic_is_left_alone() {
    let cells = [
        "x = (a\n     % b\n     != c)",
        "x = a \\\n    % b",
        "s = '''\n%time it\n!really?\n'''",
        "f()  # why?",
        "s = 'why?'",
        "print('a = %d' % a)",
        "assert a, 'b=%d' % b",
        "run = 3",
        "time - start",
    ];
    for cell in cells {
        assert_eq!(python_of(cell), cell);
    }
}

#[test]
fn a_cell_that_is_left_open_costs_no_other() {
    let text =
        "# %%\nx = 1\nf('''\n# %%\ndef g(): pass\n# %% [markdown]\n```\n# %% [markdown]\n# G\n";
    let facts = extract(text);
    assert_eq!(facts.problem, Some(Problem::Syntax { line: 3 }));
    let mut names: Vec<_> = facts
        .symbols
        .iter()
        .map(|it| it.qualified.as_str())
        .collect();
    names.sort_unstable();
    assert_eq!(names, ["", "g", "g#2", "x"]);
    assert_eq!(facts.symbols.last().unwrap().kind, SymbolKind::Section);
}

#[test]
fn every_kind_of_cell_counts_and_no_line_passes_for_a_marker() {
    let notebook = json!({"nbformat": 4, "cells": [
        {"cell_type": "raw", "source": "# %%\r\nb"},
        {"cell_type": "from the future"},
        {"cell_type": "code", "source": ["x = ", "1\n", "y = 2"], "outputs": [{"text": "3"}]},
    ]});
    let text = read(&notebook.to_string()).unwrap().text;
    assert_eq!(
        text,
        "# %% [raw]\n# %% \nb\n# %% [raw]\n# %%\nx = 1\ny = 2\n"
    );
    let place = CellLine { cell: 3, line: 2 };
    assert_eq!(cells(&text).locate(7), Some(place));
    assert_eq!(cells(&text).line_at(place), Some(7));
    assert_eq!(cells(&text).line_at(CellLine { cell: 3, line: 3 }), None);
}

#[test]
fn a_text_that_is_cut_anywhere_keeps_its_symbols_within_it() {
    let text =
        "# %% [markdown]\nThé `f`\n===\n# %%\n%%time\né = %timeit -é '\\é\ndef f(\n  a): !x\\\n";
    for (end, _) in text.char_indices() {
        let lines = text[..end].lines().count().max(1) as u32;
        for symbol in extract(&text[..end]).symbols {
            assert!(symbol.locations[0].span.end_line <= lines, "{end}");
        }
        assert!(tokens(&text[..end]).is_some());
    }
}
