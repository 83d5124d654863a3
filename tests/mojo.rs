//! Mojo through the built binary: its symbols, its tests, and what a change to it breaks.

use serde_json::json;

use crate::support::Scratch;

const SCALE: &str = r#"comptime TARE = 3
"""In grams."""

trait Weighed:
    fn grams(self) -> Int: ...

@fieldwise_init
struct Scale[T: Weighed](Copyable):
    """Weighs fruit."""

    var load: Self.T

    fn weigh(self) -> Int:
        return self.load.grams() - TARE

    fn weigh[unit: DType](self, count: Int) raises -> Int: ...

    fn weigh[unit: String](self, count: Int) -> Int: ...
"#;

#[test]
fn symbols_have_ids_signatures_and_docs() {
    let scratch = Scratch::new(&[("scale.🔥", SCALE)]);
    let expected = [
        "scale.🔥::Scale | struct | public | struct Scale[T: Weighed](Copyable) | Weighs fruit.",
        "scale.🔥::Scale.load | field | public | var load: Self.T | -",
        "scale.🔥::Scale.weigh() | method | public | fn weigh(self) -> Int | -",
        "scale.🔥::Scale.weigh([DType], Int) | method | public | fn weigh[unit: DType](self, count: Int) raises -> Int | -",
        "scale.🔥::Scale.weigh([String], Int) | method | public | fn weigh[unit: String](self, count: Int) -> Int | -",
        "scale.🔥::TARE | constant | public | comptime TARE = 3 | In grams.",
        "scale.🔥::Weighed | trait | public | trait Weighed | -",
        "scale.🔥::Weighed.grams | method | public | fn grams(self) -> Int | -",
    ];
    assert_eq!(scratch.symbols(), expected);
}

#[test]
fn tests_run_as_programs_or_by_the_compiler_with_their_packages_on_the_path() {
    let old = "from till import add\n\ndef test_one():\n    add()\n\ndef helper():\n    add()\n";
    let new = format!("{old}\ndef test_two():\n    add()\n\ndef main():\n    pass\n");
    let scratch = Scratch::new(&[
        ("src/till/__init__.mojo", "from .sums import add\n"),
        ("src/till/sums.mojo", "def add():\n    pass\n"),
        ("tests/test_new.mojo", &new),
        ("tests/test_old.🔥", old),
    ]);
    let answer = scratch.json(&["tests", "add"]);
    assert_eq!(answer["total"], 3);
    let commands = json!([
        "mojo run -I . -I src/ tests/test_new.mojo --only test_one test_two",
        "mojo test -I . -I src/ 'tests/test_old.🔥'",
    ]);
    assert_eq!(answer["commands"], commands);
}

#[test]
fn review_reports_the_calls_that_dangle_or_no_longer_fit() {
    let till = "\
struct Till(Copyable):
    fn __init__(out self): ...
    fn ring(self): ...
    fn add(self, price: Int): ...
    fn add(self, price: Int, count: Int): ...
    fn open(self): ...
";
    let shop = "\
from till import Till

fn main():
    var till = Till()
    till.ring()
    till.add(1)
    till.add(1, 2)
    till.open()
";
    let scratch = Scratch::new(&[("till.mojo", till), ("shop.mojo", shop)]);
    scratch.commit("Open the shop");
    let changed = till
        .replace("ring", "chime")
        .replace("    fn add(self, price: Int, count: Int): ...\n", "")
        .replace("open(self)", "open(self, wide: Bool = True)");
    scratch.write("till.mojo", changed);

    let review = scratch.json(&["review"]);
    let findings = review["findings"].as_array().unwrap().iter();
    let broken = findings.filter(|it| it["kind"] != "no_test_found");
    let broken: Vec<_> = broken.map(|it| json!([it["kind"], it["line"]])).collect();
    let expected = json!([
        ["broken_call", 5],
        ["broken_call", 7],
        ["unedited_caller", 8]
    ]);
    assert_eq!(json!(broken), expected);
}

#[test]
fn malformed_files_are_named_and_stop_nothing() {
    let nested = "f(".repeat(5_000) + &")".repeat(5_000);
    let scratch = Scratch::new(&[
        (
            "torn.mojo",
            "fn torn(a: Int:\n    pass\n\nfn whole(): ...\n",
        ),
        (
            "open.mojo",
            "fn open(((a: Int):\n    pass\n\nfn next(): ...\n",
        ),
        ("deep.mojo", &format!("fn g():\n    {nested}\n")),
        ("sound.🔥", "fn f(): ...\nfn main():\n    f()\n"),
    ]);
    let status = scratch.rkg(&["status"]);
    let is_named =
        ["torn.mojo", "open.mojo", "deep.mojo", "sound.🔥"].map(|path| status.contains(path));
    assert_eq!(is_named, [true, true, true, false], "{status}");
    assert!(scratch.rkg(&["callers", "f"]).contains("sound.🔥:3"));
    assert!(scratch.rkg(&["show", "whole"]).contains("torn.mojo"));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let graph = |text: &str| Scratch::new(&[("scale.mojo", text)]).rkg(&["export", "graph"]);
    let saved = format!("\u{feff}{}", SCALE.replace('\n', "\r\n"));
    assert_eq!(graph(&saved), graph(SCALE));
}
