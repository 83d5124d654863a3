//! `rkg safety`, and what review says of unsafe code.

use crate::support::{Scratch, assert_holds};

const PROJECT: &str = include_str!("../freshness/projects/unsafe.txt");

#[test]
fn every_form_is_listed_with_its_comment_and_its_wrapper() {
    insta::assert_snapshot!(Scratch::case(PROJECT).rkg(&["safety"]));
}

#[test]
fn a_foreign_function_is_listed_with_its_wrappers() {
    let scratch = Scratch::case(PROJECT);
    let answer = scratch.json(&["safety", "deflate"]);
    let items = &answer["safety"]["items"];
    assert_eq!(answer["safety"]["total"], 2);
    assert_eq!(items[1]["symbol"]["id"], "src/lib.rs::compress");
    assert_eq!(items[1]["is_wrapper"], true);
    let call = &items[1]["calls"][0];
    assert_eq!(call["symbol"]["id"], "src/ffi.rs::deflate");
    assert_eq!(call["kind"], "foreign_function");

    assert_holds(&scratch.rkg(&["safety", "plain"]), &["No unsafe code"]);
    assert_eq!(scratch.run(&["safety", "absent"]).code, Some(1));
}

/// The findings about unsafe code, once `old` has become `new` in the library's root.
fn findings_after(old: &str, new: &str) -> Vec<String> {
    let scratch = Scratch::case(PROJECT);
    scratch.commit("Begin");
    let text = std::fs::read_to_string(scratch.root.join("src/lib.rs")).unwrap();
    assert!(text.contains(old), "no `{old}`");
    scratch.write("src/lib.rs", text.replacen(old, new, 1));
    let review = scratch.json(&["review", "--check"]);
    let all = review["findings"].as_array().unwrap().iter().map(|it| {
        let (kind, message) = (
            it["kind"].as_str().unwrap(),
            it["message"].as_str().unwrap(),
        );
        format!("{kind} {} {message}", it["line"])
    });
    all.filter(|it| it.starts_with("touches_")).collect()
}

#[test]
fn review_tells_an_edit_in_a_block_from_one_around_it() {
    assert_eq!(
        findings_after("squeeze(start)", "squeeze(start.add(1))"),
        ["touches_unsafe 29 an unsafe block in `compress` was edited"]
    );
    assert_eq!(
        findings_after("squeeze(start) };", "squeeze(start) } * 2;"),
        ["touches_wrapper 29 the safe wrapper `compress` was edited outside its unsafe code"]
    );
    assert_eq!(
        findings_after("    *data\n", "    *data.add(1)\n"),
        ["touches_unsafe 22 the unsafe function `first` was edited"]
    );
    assert!(findings_after("{ squeeze(start) }", "{\n// Why not.\nsqueeze(start)\n}").is_empty());
    assert!(findings_after("\"unsafe { }\"", "\"unsafe { 1 }\"").is_empty());
}

#[test]
fn review_names_what_is_added_and_removed() {
    assert_eq!(
        findings_after("    status + 1", "    status + unsafe { *start } as i32"),
        ["touches_unsafe 31 an unsafe block in `compress` was added, without a SAFETY comment"]
    );
    assert_eq!(
        findings_after("    assert_eq!(unsafe { first(start) }, 0);\n", ""),
        ["touches_unsafe 30 an unsafe block in `compress` was removed"]
    );
    assert_eq!(
        findings_after("unsafe impl Send for Buffer {}\n", ""),
        ["touches_unsafe 7 an unsafe impl in `lib.rs` was removed"]
    );
    assert_eq!(
        findings_after("        // Safety: it is ASCII.\n", ""),
        ["touches_unsafe 35 an unsafe block in `text` lost its SAFETY comment"]
    );
}
