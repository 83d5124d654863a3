//! What happened to each symbol and file, and in what order.

use super::{changes, edited, list, text};

const CART: &str = "\
import os


class Cart:
    def total(self):
        return sum(line.price for line in self.lines)

    def add(self, item):
        self.lines.append(item)

    def describe(self):
        return ', '.join(line.name for line in self.lines)

    def clear(self):
        self.lines = []

    def size(self):
        return len(self.lines)


def rate_for(region):
    return RATES.get(region, DEFAULT_RATE)
";

#[test]
fn each_kind_of_change_is_named() {
    let rate_for = "def rate_for(region):\n    return RATES.get(region, DEFAULT_RATE)\n";
    let scratch = edited(
        &[("cart.py", CART), ("rates.toml", "eu = 1\n")],
        &[
            ("cart.py", "import os", "import sys"),
            ("cart.py", "line.price", "line.cost"),
            ("cart.py", "item):", "item, count=1):"),
            ("cart.py", "def describe", "def summary"),
            (
                "cart.py",
                "def clear(self):\n        self.lines = []",
                "def pay(self, card):\n        card.charge()",
            ),
            ("cart.py", "len(self.lines)", "len( self.lines )  # cheap"),
            ("cart.py", rate_for, ""),
            ("tax.py", "", rate_for),
            ("rates.toml", "1", "2"),
        ],
    );
    let expected = [
        "added cart.py::Cart.pay",
        "added tax.py",
        "body cart.py::Cart.total",
        "cosmetic cart.py::Cart.size",
        "moved tax.py::rate_for",
        "other cart.py",
        "other rates.toml",
        "removed cart.py::Cart.clear",
        "renamed cart.py::Cart.summary",
        "signature cart.py::Cart.add",
    ];
    assert_eq!(changes(&scratch.json(&["review"])), expected);
}

#[test]
fn layout_is_cosmetic_unless_the_language_reads_it() {
    let python = "def f(a):\n    '''Old.'''\n    return a\n\n\ndef g(a):\n    if a:\n        a()\n        a()\n";
    let rust = "fn f(a: u8, b: u8) -> u8 { a + b }\n\nfn g() -> &'static str { \"a b\" }\n";
    let scratch = edited(
        &[("a.py", python), ("test_a.py", python), ("a.rs", rust)],
        &[
            ("a.py", "Old.", "New."),
            ("test_a.py", "return a", "return  a"),
            ("a.py", "a()\n        a()", "a()\n    a()"),
            (
                "a.rs",
                "(a: u8, b: u8) -> u8 { a",
                "(\n    a: u8,\n    b: u8,\n) -> u8 {\n    // Sum.\n    a",
            ),
            ("a.rs", "a b", "a  b"),
        ],
    );
    let expected = [
        "body a.py::g",
        "body a.rs::g",
        "cosmetic a.py::f",
        "cosmetic a.rs::f",
        "cosmetic test_a.py::f",
    ];
    assert_eq!(changes(&scratch.json(&["review"])), expected);
}

#[test]
fn code_that_a_grammar_hides_or_takes_for_a_comment_is_not_cosmetic() {
    let csharp = "class A {\n  int F() {\n#if X\n    return 1;\n#else\n    return 2;\n#endif\n  }\n\n  \
        void G() {\n#if Y\n    F();\n#endif\n  }\n\n  \
        /// Was.\n  void H() {\n#region Old\n    F();\n#endregion\n  }\n}\n";
    let kotlin = "fun f() {\n  g('a')\n}\n\nfun h() {\n  g(1);\n}\n\n\
        fun k() {\n  one@ for (a in b) {\n    g(a)\n  }\n}\n";
    let go = "package a\n\nfunc TestA(t *T) {\n\tf(1)\n}\n";
    let scratch = edited(
        &[("a.cs", csharp), ("a.kt", kotlin), ("a_test.go", go)],
        &[
            ("a.cs", "return 2", "return 3"),
            ("a.cs", "#if Y", "#if Z"),
            ("a.cs", "Old", "New"),
            ("a.cs", "Was.", "Is."),
            ("a.kt", "'a'", "'b'"),
            ("a.kt", "g(1);", "g(1)"),
            ("a.kt", "one@", "two@"),
            ("a_test.go", "f(1)", "f(1) // Why."),
        ],
    );
    let expected = [
        "body a.cs::A.F",
        "body a.cs::A.G",
        "body a.kt::f",
        "body a.kt::k",
        "cosmetic a.cs::A.H",
        "cosmetic a.kt::h",
        "cosmetic a_test.go::TestA",
    ];
    assert_eq!(changes(&scratch.json(&["review"])), expected);
}

#[test]
fn a_string_that_stands_alone_is_docs_in_python_and_a_directive_in_javascript() {
    let scratch = edited(
        &[
            ("a.py", "class A:\n    on = True\n\n\ndef f(a):\n    a()\n"),
            ("a.js", "function f(a) {\n  a();\n}\n"),
        ],
        &[
            ("a.py", "True\n", "True\n    \"\"\"Whether it is.\"\"\"\n"),
            ("a.py", "a()\n", "a()\n    f'{a()}'\n"),
            ("a.js", "  a()", "  'use strict';\n  a()"),
        ],
    );
    let expected = ["body a.js::f", "body a.py::f", "cosmetic a.py::A"];
    assert_eq!(changes(&scratch.json(&["review"])), expected);
}

#[test]
fn a_moved_file_or_a_renamed_class_takes_its_members_along() {
    let scratch = edited(
        &[("cart.py", CART)],
        &[("cart.py", "class Cart", "class Basket")],
    );
    assert_eq!(
        changes(&scratch.json(&["review"])),
        ["renamed cart.py::Basket"]
    );
    scratch.commit("Rename");
    scratch.git(&["mv", "cart.py", "basket.py"]);
    assert_eq!(changes(&scratch.json(&["review"])), ["moved basket.py"]);
}

#[test]
fn a_removed_symbol_is_not_taken_for_the_namesake_that_inherits_its_id() {
    let stats = "struct S {\n    n: u8,\n}\n\nimpl S {\n    fn n(&self) -> u8 {\n        self.n\n    }\n}\n";
    let scratch = edited(
        &[("s.rs", stats)],
        &[
            (
                "s.rs",
                "    fn n(&self) -> u8 {\n        self.n\n    }\n",
                "",
            ),
            ("s.rs", "n: u8", "n: u16"),
        ],
    );
    let expected = ["removed s.rs::S.n(removed)", "signature s.rs::S.n"];
    assert_eq!(changes(&scratch.json(&["review"])), expected);
}

#[test]
fn what_breaks_comes_first_then_what_is_used_most_and_each_says_why() {
    let core = "def lone():\n    return 1\n\n\ndef shared():\n    return 2\n\n\ndef strict():\n    return 3\n";
    let users = "from core import *\n\n\ndef a():\n    shared()\n\n\ndef b():\n    shared()\n    strict()\n";
    let scratch = edited(
        &[("core.py", core), ("users.py", users)],
        &[
            ("core.py", "1", "10"),
            ("core.py", "2", "20"),
            ("core.py", "strict()", "strict(level)"),
        ],
    );
    let review = scratch.json(&["review"]);
    let ranked = list(&review, "changes").iter();
    let ranked: Vec<_> = ranked
        .map(|it| format!("{} {}", text(it, "id"), it["reasons"]))
        .collect();
    let expected = [
        r#"core.py::strict ["1 broken call","no test found"]"#,
        r#"core.py::shared ["no test found","2 callers not edited"]"#,
        r#"core.py::lone ["no test found","no caller found"]"#,
    ];
    assert_eq!(ranked, expected);
}

#[test]
fn lockfiles_binaries_and_credentials_cost_one_line_each() {
    let scratch = edited(&[("a.py", "")], &[]);
    let rows: String = (0..20_000).map(|row| format!("row {row}\n")).collect();
    scratch.write("Cargo.lock", &rows);
    scratch.write("data.csv", &rows);
    scratch.write("logo.png", b"\x89PNG\0\0\x01");
    scratch.write(".env", "TOKEN=hunter2\n");
    for flags in [
        &["review"][..],
        &["review", "--pack"],
        &["review", "--json"],
    ] {
        let page = scratch.rkg(flags);
        for what in ["lockfile", "large diff", "binary file", "credential file"] {
            assert_eq!(page.matches(what).count(), 1, "{page}");
        }
        assert!(
            !page.contains("hunter2") && !page.contains("row 1"),
            "{page}"
        );
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_are_no_change() {
    let scratch = edited(&[("cart.py", CART)], &[]);
    let saved = format!("\u{feff}{}", CART.replace('\n', "\r\n"));
    scratch.write("cart.py", saved.replace("line.price", "line.cost"));
    let review = scratch.json(&["review"]);
    assert_eq!(changes(&review), ["body cart.py::Cart.total"]);
    assert_eq!(review["changes"][0]["added"], 1);
}
