//! Input past a limit is skipped and named, or left uncertain, and spoils nothing around it.

use serde_json::Value;

use crate::support::Scratch;

/// `count` lines, with each one's number for `@` and the next number for `~`.
fn repeated(line: &str, count: usize) -> String {
    let numbered = |number: usize| {
        let line = line.replace('@', &number.to_string());
        line.replace('~', &(number + 1).to_string()) + "\n"
    };
    (0..count).map(numbered).collect()
}

/// The calls of `name` in the order of the source, each as its target if it is resolved and else
/// as its certainty.
fn outcomes(scratch: &Scratch, name: &str) -> Vec<String> {
    let calls = scratch.rkg(&["export", "calls"]);
    let calls = calls.lines().map(|it| serde_json::from_str(it).unwrap());
    let outcome = |call: Value| match call["certainty"].as_str().unwrap() {
        "resolved" => call["target"]["id"].as_str().unwrap().to_owned(),
        other => other.to_owned(),
    };
    let named = calls.filter(|call: &Value| call["name"] == name);
    named.map(outcome).collect()
}

#[test]
fn files_past_a_limit_are_named_and_the_rest_is_indexed() {
    let nested = "f(".repeat(5_000) + &")".repeat(5_000);
    let members = repeated("m@() {}", 400);
    let scratch = Scratch::new(&[
        ("sound.py", "def f(): ...\nf()\n"),
        ("large.js", &"f();".repeat(5 << 20)),
        ("deep.py", &nested),
        ("deep.ts", &nested),
        ("deep.rs", &format!("fn g() {{ {nested} }}")),
        ("deep.go", &format!("package p\nfunc g() {{ {nested} }}")),
        ("Deep.kt", &format!("val x = {nested}")),
        ("deep.cpp", &format!("int x = {nested};")),
        ("Deep.java", &format!("class D {{ int x = {nested}; }}")),
        ("Deep.cs", &format!("class D {{ int x = {nested}; }}")),
        ("Deep.fs", &format!("let x = {nested}")),
        (
            "ids.js",
            &format!("class {} {{{members}}}", "A".repeat(100_000)),
        ),
        ("Cargo.toml", &format!("a = {}", "[".repeat(50_000))),
        ("package.json", &"{\"a\":".repeat(50_000)),
    ]);
    let status = scratch.rkg(&["status"]);
    for (path, reason) in [
        ("large.js", "4 MiB"),
        ("deep.py", "4000 levels"),
        ("deep.ts", "4000 levels"),
        ("deep.rs", "4000 levels"),
        ("deep.go", "4000 levels"),
        ("deep.cpp", "4000 levels"),
        ("Deep.java", "4000 levels"),
        ("Deep.fs", "2000 levels"),
        ("Deep.kt", "4000 levels"),
        ("Deep.cs", "4000 levels"),
        ("ids.js", "32 MiB"),
        ("Cargo.toml", ""),
        ("package.json", ""),
    ] {
        let is_named = |line: &str| line.contains(path) && line.contains(reason);
        assert!(status.lines().any(is_named), "{path} in {status}");
    }
    assert_eq!(outcomes(&scratch, "f"), ["sound.py::f"]);
}

#[test]
fn a_member_beyond_the_depth_of_inheritance_is_only_possible() {
    let classes = repeated("class C~(C@): ...", 300);
    let text =
        format!("class C0:\n  def m(self): ...\n{classes}C64().m()\nC65().m()\nC300().m()\n");
    let scratch = Scratch::new(&[("a.py", &text)]);
    assert_eq!(
        outcomes(&scratch, "m"),
        ["a.py::C0.m", "possible", "possible"]
    );
}

#[test]
fn a_long_line_of_overrides_is_followed_part_of_the_way() {
    let classes = repeated("class C~(C@):\n  def m(self): ...", 250);
    let text = format!("class C0:\n  def m(self): ...\n{classes}def use(c: C0): c.m()\n");
    let scratch = Scratch::new(&[("a.py", &text)]);
    assert!(scratch.rkg(&["callers", "C64.m"]).contains("c.m()"));
    assert!(!scratch.rkg(&["callers", "C65.m"]).contains("c.m()"));
    let tests = scratch.rkg(&["tests", "m"]);
    assert!(tests.contains("not sought for 51 more symbols"), "{tests}");
}

#[test]
fn impact_stops_before_a_vast_level_and_says_so() {
    let classes = repeated("class C@:\n  def m(self, other): other.m(1)", 720);
    let scratch = Scratch::new(&[("a.py", &classes)]);
    let impact = scratch.rkg(&["impact", "C7.m", "--depth", "3"]);
    assert!(impact.contains("The walk stopped at depth 1"), "{impact}");

    // The file is also large enough for its symbols to be sorted.
    let class = scratch.rkg(&["callees", "C7", "--limit", "1"]);
    assert!(class.contains("719 callees"), "{class}");
}

#[test]
fn the_last_of_hundreds_of_overloads_is_chosen() {
    let classes = repeated("class K@ {}", 300);
    let overloads = repeated("void visit(K@ k) {}", 300);
    let text = format!(
        "{classes}class V {{\nvoid visit(Object o) {{}}\n{overloads}void run() {{ visit(new K299()); }} }}"
    );
    let scratch = Scratch::new(&[("V.java", &text)]);
    assert_eq!(outcomes(&scratch, "visit"), ["V.java::V.visit(K299)"]);
}

#[test]
fn a_value_from_the_last_of_many_branches_keeps_its_type() {
    let branches = repeated("  elif x == @: z@ = 1", 300);
    let text = format!(
        "class T:\n  def m(self): ...\ndef g(x):\n  if x: pass\n{branches}  elif x: y = T()\n  y.m()\n"
    );
    let scratch = Scratch::new(&[("a.py", &text)]);
    assert_eq!(outcomes(&scratch, "m"), ["a.py::T.m"]);
}

#[test]
fn a_chain_too_long_to_follow_spoils_only_its_own_site() {
    let aliases = repeated("a~ = a@", 2_000);
    let scratch = Scratch::new(&[
        (
            "a.py",
            &format!("class T:\n  def m(self): ...\na0 = T()\n{aliases}"),
        ),
        ("b.py", "import a\na.a2000.m()\na.a20.m()\n"),
    ]);
    assert_eq!(outcomes(&scratch, "m"), ["possible", "a.py::T.m"]);
}

#[test]
fn queries_end_on_cycles_and_long_chains() {
    let chain = "def f0(): f500()\n".to_owned() + &repeated("def f~(): f@()", 500);
    let scratch = Scratch::new(&[
        ("chain.py", &chain),
        (
            "a.py",
            "from b import *\nclass A(B):\n  def m(self): self.m()\n",
        ),
        (
            "b.py",
            "from a import *\nclass B(A):\n  def m(self): gone()\n",
        ),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", scratch.root.join("loop")).unwrap();

    assert_eq!(scratch.rkg(&["files"]).matches(".py").count(), 3);
    let impact = scratch.json(&["impact", "f0", "--depth", "20"]);
    assert_eq!(impact.to_string().matches("\"hops\"").count(), 40);
    for verb in ["callers", "callees", "impact", "context", "tests"] {
        assert!(scratch.rkg(&[verb, "A.m"]).contains("A.m"), "{verb}");
    }
}

#[test]
fn a_review_of_a_long_chain_shows_short_parts_of_it() {
    let scratch = Scratch::new(&[("chain.py", "def f0(): ...\n")]);
    let chain = "def f0(): ...\n".to_owned() + &repeated("def f~(): f@()", 500);
    scratch.write("chain.py", &chain);

    let review = scratch.json(&["review", "--limit", "0"]);
    // The functions, and their file.
    assert_eq!(review["changes"].as_array().unwrap().len(), 501 + 1);
    let flows = review["flows"].as_array().unwrap().iter();
    let lengths = flows.map(|flow| flow.as_array().unwrap().len());
    assert_eq!(lengths.max(), Some(30));
}

#[test]
fn requests_past_a_limit_are_refused_with_the_limit() {
    let scratch = Scratch::new(&[("a.py", "def f(): ...\n")]);
    for (arguments, limit) in [
        (&["impact", "f", "--depth", "21"][..], "20"),
        (&["context", "f", "--budget", "1000001"], "1000000"),
        (&["find", &"f".repeat(4_097)], "4096"),
    ] {
        let run = scratch.run(arguments);
        assert_eq!(run.code, Some(2), "{run:?}");
        assert!(run.stderr.replace(',', "").contains(limit), "{run:?}");
    }
}
