//! F# through the built binary: the order of files, and signatures.

use crate::support::Scratch;

fn project(files: &[&str]) -> String {
    let items = files
        .iter()
        .map(|file| format!("<Compile Include=\"{file}\" />"));
    format!(
        "<Project><ItemGroup>{}</ItemGroup></Project>\n",
        items.collect::<String>()
    )
}

/// Only the project is edited, and each order changes the callee.
#[test]
fn the_last_file_before_the_caller_wins() {
    let opened = |name: &str| format!("[<AutoOpen>]\nmodule Shop.{name}\nlet price () = 1\n");
    let scratch = Scratch::new(&[
        ("Net.fs", &opened("Net")),
        ("Gross.fs", &opened("Gross")),
        ("Till.fs", "module Shop.Till\nlet ring () = price ()\n"),
    ]);
    for (order, outcome) in [
        (
            ["Net.fs", "Gross.fs", "Till.fs"],
            r#""id":"Gross.fs::price""#,
        ),
        (["Gross.fs", "Net.fs", "Till.fs"], r#""id":"Net.fs::price""#),
        (["Till.fs", "Net.fs", "Gross.fs"], r#""external""#),
    ] {
        scratch.write("Shop.fsproj", project(&order));
        let updated = scratch.rkg(&["export", "calls"]);
        assert!(updated.contains(outcome), "{order:?}\n{updated}");
        scratch.rkg(&["index", "--force"]);
        assert_eq!(updated, scratch.rkg(&["export", "calls"]), "{order:?}");
    }
}

#[test]
fn a_signature_has_the_callers_of_its_implementation() {
    let scratch = Scratch::new(&[
        (
            "Bank.fsproj",
            &project(&["Ledger.fsi", "Ledger.fs", "Main.fs"]),
        ),
        ("Ledger.fsi", "module Ledger\nval post: int -> unit\n"),
        ("Ledger.fs", "module Ledger\nlet post amount = ()\n"),
        ("Main.fs", "module Main\nlet run () = Ledger.post 1\n"),
    ]);
    let callers = scratch.rkg(&["callers", "Ledger.fsi:2"]);
    assert!(callers.contains("Main.fs:2"), "{callers}");
    assert_eq!(callers, scratch.rkg(&["callers", "post"]));
}

#[test]
fn the_comment_on_a_first_member_is_no_part_of_its_types_signature() {
    let text = "module Shop\ntype IScale =\n    /// In grams.\n    abstract Weigh: unit -> int\n";
    let expected = "Shop.fs::IScale | interface | public | type IScale | -";
    assert_eq!(Scratch::new(&[("Shop.fs", text)]).symbols()[0], expected);
}
