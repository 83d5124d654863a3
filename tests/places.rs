//! One symbol in several files, through the built binary.

use serde_json::{Value, json};

use crate::support::{Mcp, Scratch, assert_holds};

const PROTOTYPE: &str = "/* Reads a numeral. */\nint parse(const struct text *input);\n";
const DEFINITION: &str = "int parse(const struct text *input) {\n    return digit(input->at);\n}\n";

fn header(prototypes: &str) -> String {
    format!("struct text {{ int at; }};\n{prototypes}")
}

fn source(definitions: &str) -> String {
    format!("#include \"parser.h\"\nstatic int digit(int c) {{ return c - 48; }}\n{definitions}")
}

fn committed(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new(files);
    scratch.commit("Start");
    scratch
}

fn parser() -> Scratch {
    committed(&[
        ("parser.h", &header(PROTOTYPE)),
        ("parser.c", &source(DEFINITION)),
        (
            "main.c",
            "#include \"parser.h\"\nint main(void) {\n    return parse(0);\n}\n",
        ),
        ("README.md", "# Reading\nCall `parse()` first.\n"),
    ])
}

fn store() -> Scratch {
    let header = "class Store {\n public:\n  Store();\n  int Get(int key);\n  int Size() { return Get(0); }\n};\n";
    let source = "#include \"store.h\"\nstatic int Hash(int key) { return key; }\nStore::Store() {}\n\
                  int Store::Get(int key) { return Hash(key); }\n";
    let test = "#include \"store.h\"\nTEST(StoreTest, Reads) {\n  Store* store = new Store();\n  store->Get(1);\n}\n";
    committed(&[
        ("store.h", header),
        ("store.cc", source),
        ("store_test.cc", test),
    ])
}

const BILLING: &str = "partial class Cart : IPriced {\n    public int Total() => Tax.Of(Count());\n    public int Fee;\n}\n";

fn cart() -> Scratch {
    committed(&[
        (
            "Cart.cs",
            "partial class Cart {\n    public int Count() => 1;\n}\n",
        ),
        ("CartBilling.cs", BILLING),
        (
            "Tax.cs",
            "interface IPriced {}\nstatic class Tax {\n    public static int Of(int n) => n;\n}\n",
        ),
        (
            "Till.cs",
            "class Till {\n    int Ring(Cart cart) => cart.Total();\n}\n",
        ),
    ])
}

/// The values of two keys, for each row.
fn rows(list: &Value, keys: [&str; 2]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |row: &Value| keys.map(|key| text(&row[key])).join(" ");
    let mut rows: Vec<_> = list.as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

/// A review's changes, and its findings of harm.
fn review(scratch: &Scratch) -> [Vec<String>; 2] {
    let review = scratch.json(&["review"]);
    let mut findings = rows(&review["findings"], ["kind", "path"]);
    findings.retain(|it| !it.starts_with("no_test_found") && !it.starts_with("usually"));
    [rows(&review["changes"], ["id", "change"]), findings]
}

#[test]
fn every_name_of_a_place_gives_one_answer() {
    let scratch = parser();
    let shown = scratch.rkg(&["show", "parse"]);
    let parts = [
        "parser.c:3, also parser.h:3",
        "Reads a numeral",
        "digit(input->at)",
        "1 caller",
    ];
    assert_holds(&shown, &parts);
    assert!(!shown.contains("symbols match"), "{shown}");
    for name in ["parser.h::parse", "parser.h:3", "parser.c::parse"] {
        assert_eq!(scratch.rkg(&["show", name]), shown);
    }
    assert_holds(
        &scratch.rkg(&["docs", "parse"]),
        &["Reads a numeral", "README.md:2"],
    );
    assert!(!scratch.rkg(&["docs", "parse"]).contains("possible"));

    let reply = Mcp::start(&scratch).call("get_symbol", json!({"qualified_name": "parse"}));
    assert_eq!(
        reply,
        scratch.rkg(&["show", "parse", "--format", "markdown"])
    );
}

#[test]
fn lists_have_one_row_for_a_symbol() {
    let scratch = parser();
    let lists: [&[&str]; 5] = [
        &["find", "parse"],
        &["symbols"],
        &["symbols", "parser.h"],
        &["find", "parse path:parser.h"],
        &["search", "parse"],
    ];
    for list in lists {
        let answer = scratch.rkg(list);
        let count = answer
            .lines()
            .filter(|it| it.trim().starts_with("parse "))
            .count();
        assert_eq!(count, 1, "{list:?}: {answer}");
    }
    assert_holds(&scratch.rkg(&["search", "numeral"]), &["parser.h:2"]);
}

#[test]
fn a_prototype_is_no_second_use_of_a_type() {
    let impact = parser().rkg(&["impact", "text"]);
    assert_holds(
        &impact,
        &["2 dependents in 2 files", "parser.c:", "main.c:3"],
    );
}

#[test]
fn a_pack_has_each_place_and_can_leave_one_out() {
    let scratch = parser();
    let pack = scratch.rkg(&["context", "parse"]);
    assert_holds(
        &pack,
        &["also declares", "Reads a numeral", "digit(input->at)"],
    );
    let pack = scratch.rkg(&["context", "parse", "--exclude", "parser.h::parse"]);
    assert!(
        pack.contains("digit(input->at)") && !pack.contains("numeral"),
        "{pack}"
    );
}

#[test]
fn the_definitions_for_several_platforms_are_places_of_their_prototype() {
    let scratch = parser();
    scratch.git(&["mv", "parser.c", "parser_posix.c"]);
    scratch.write("parser_win.c", source(DEFINITION));
    let shown = scratch.rkg(&["show", "parse"]);
    assert_holds(
        &shown,
        &[
            "parser.h:3, also parser_posix.c:3, parser_win.c:3",
            "1 caller",
            "2 callees",
        ],
    );
    assert_eq!(review(&scratch)[1], [""; 0]);
    scratch.commit("Port it");

    scratch.write("parser_win.c", source(""));
    assert_eq!(
        review(&scratch),
        [vec!["parser_win.c::parse other"], vec![]]
    );
    scratch.write("parser_posix.c", source(""));
    assert_eq!(review(&scratch)[1], ["possibly_broken main.c"]);
}

#[test]
fn a_class_holds_the_methods_that_another_file_defines() {
    let scratch = store();
    assert_holds(
        &scratch.rkg(&["callers", "Store::Get"]),
        &["store.cc:4, also store.h:4", "2 callers"],
    );
    let callees = scratch.rkg(&["callees", "Store"]);
    assert_holds(&callees, &["1 callee", "Hash", "store.cc:4:"]);
    assert_holds(
        &scratch.rkg(&["callers", "Store"]),
        &["1 caller", "store_test.cc:3"],
    );
    assert_holds(
        &scratch.rkg(&["context", "Store"]),
        &["member of", "Hash(key)"],
    );
    for name in ["Store", "store.h:4", "Hash", "store.h"] {
        assert_holds(&scratch.rkg(&["tests", name]), &["store_test.cc:2"]);
    }
}

#[test]
fn a_partial_class_is_all_its_parts() {
    let scratch = cart();
    let shown = scratch.rkg(&["show", "Cart"]);
    assert_holds(
        &shown,
        &[
            "Cart.cs:1, also CartBilling.cs:1",
            "int Fee",
            "1 callee:",
            "CartBilling.cs:2:",
        ],
    );
    assert_holds(&scratch.rkg(&["types", "Cart"]), &["IPriced"]);
    assert_holds(
        &scratch.rkg(&["impact", "Cart"]),
        &["1 dependent in 1 file", "Till.Ring"],
    );
    assert_holds(
        &scratch.rkg(&["context", "Cart"]),
        &["Count() => 1", "Total() =>"],
    );
}

#[test]
fn a_signature_file_declares_what_its_implementation_defines() {
    let scratch = committed(&[
        (
            "Tax.fsi",
            "module Tax\n/// Rounds down.\nval rate: int -> int\n",
        ),
        ("Tax.fs", "module Tax\nlet rate n = n / 5\n"),
        ("Till.fs", "module Till\nlet ring n = Tax.rate n\n"),
    ]);
    let shown = scratch.rkg(&["show", "rate"]);
    assert_holds(
        &shown,
        &["Tax.fs:2, also Tax.fsi:3", "Rounds down", "1 caller"],
    );
    scratch.git(&["rm", "-q", "Tax.fsi"]);
    let [changes, findings] = review(&scratch);
    assert!(
        changes.contains(&"Tax.fsi::rate other".to_owned()),
        "{changes:?}"
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn a_symbol_is_removed_only_with_its_last_place() {
    let scratch = parser();
    scratch.write("parser.c", source(""));
    assert_eq!(
        review(&scratch),
        [["parser.c::parse body"], ["possibly_broken main.c"]]
    );
    assert_holds(&scratch.rkg(&["review"]), &["still declared at parser.h:3"]);

    scratch.write("parser.h", header(""));
    let [changes, findings] = review(&scratch);
    assert_eq!(
        changes,
        ["parser.c::parse removed", "parser.h::parse removed"]
    );
    assert_eq!(findings, ["broken_call main.c", "stale_doc README.md"]);

    scratch.write("parser.c", source(DEFINITION));
    assert_eq!(review(&scratch)[0], ["parser.h::parse other"]);
    scratch.commit("Drop the prototype");
    scratch.write("parser.h", header(PROTOTYPE));
    assert_eq!(review(&scratch), [vec!["parser.h::parse other"], vec![]]);
}

#[test]
fn a_definition_moves_without_harm() {
    let scratch = parser();
    scratch.write("parser.c", source(""));
    scratch.write("numerals.c", source(DEFINITION));
    let [changes, findings] = review(&scratch);
    assert!(
        changes.contains(&"numerals.c::parse moved".to_owned()),
        "{changes:?}"
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn a_new_signature_in_both_places_breaks_a_call_once() {
    let scratch = parser();
    let widen = |text: &str| text.replace("*input)", "*input, int base)");
    scratch.write("parser.h", header(&widen(PROTOTYPE)));
    scratch.write("parser.c", source(&widen(DEFINITION)));
    let [changes, findings] = review(&scratch);
    assert_eq!(
        changes,
        ["parser.c::parse signature", "parser.h::parse signature"]
    );
    assert_eq!(findings, ["broken_call main.c"]);
}

#[test]
fn a_definition_that_is_renamed_alone_leaves_its_prototype_behind() {
    let scratch = parser();
    scratch.write(
        "parser.c",
        source(&DEFINITION.replace("parse", "read_numeral")),
    );
    let [changes, findings] = review(&scratch);
    assert_eq!(changes, ["parser.c::read_numeral renamed"]);
    assert_eq!(
        findings,
        ["possibly_broken main.c", "possibly_broken parser.h"]
    );
}

#[test]
fn a_class_outlives_any_of_its_parts_and_their_members_do_not() {
    let scratch = cart();
    scratch.git(&["rm", "-q", "CartBilling.cs"]);
    let [changes, findings] = review(&scratch);
    let gone = ["Cart other", "Cart.Fee removed", "Cart.Total removed"];
    assert_eq!(changes[0], "CartBilling.cs removed");
    assert_eq!(changes[1..], gone.map(|it| format!("CartBilling.cs::{it}")));
    assert_eq!(findings, ["broken_call Till.cs"]);

    scratch.write("CartBilling.cs", BILLING.replace("Count()", "1"));
    scratch.git(&["rm", "-q", "Cart.cs"]);
    let [changes, findings] = review(&scratch);
    assert!(
        changes.contains(&"Cart.cs::Cart other".to_owned()),
        "{changes:?}"
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn a_name_may_begin_with_its_namespaces() {
    let class = |space: &str| {
        format!("namespace db {{\nnamespace {space} {{\nstruct Writer {{ void Add(); }};\n}}\n}}\n")
    };
    let scratch = Scratch::new(&[("a.h", &class("log")), ("b.h", &class("table"))]);
    for name in ["log::Writer::Add", "db::log::Writer::Add"] {
        let shown = scratch.rkg(&["show", name]);
        assert!(shown.contains("a.h:3") && !shown.contains("b.h"), "{shown}");
    }
    assert_eq!(scratch.run(&["show", "log::db::Writer::Add"]).code, Some(1));
}

#[test]
fn a_new_definition_is_not_a_namesake_that_moved() {
    let header = |tail: &str| format!("struct Env {{\n  virtual int Drop(int at){tail};\n}};\n");
    let scratch = committed(&[
        ("env.h", &header(" = 0")),
        ("env.cc", "#include \"env.h\"\n"),
        (
            "fake.cc",
            "#include \"env.h\"\nstruct Fake : Env {\n  int Drop(int at) { return at + 1; }\n};\n",
        ),
    ]);
    scratch.write("env.h", header(""));
    scratch.write(
        "env.cc",
        "#include \"env.h\"\nint Env::Drop(int at) { return at + 1; }\n",
    );
    scratch.write("fake.cc", "#include \"env.h\"\nstruct Fake : Env {\n};\n");
    let [changes, findings] = review(&scratch);
    assert!(
        changes.contains(&"env.cc::Env.Drop body".to_owned()),
        "{changes:?}"
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn a_library_that_is_newly_included_may_supply_what_was_removed() {
    let scratch = parser();
    scratch.write("parser.c", source(""));
    scratch.write("parser.h", header("#include <numerals.h>\n"));
    assert_eq!(scratch.json(&["review", "--check"])["files"], 2);
    assert!(review(&scratch)[1].contains(&"possibly_broken main.c".to_owned()));
}
