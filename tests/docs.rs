//! Docs joined to code, and what docs, tests, coverage and history add to `impact` and to packs.

use serde_json::{Value, json};

use crate::support::{Mcp, Scratch, tokens};

const CODE: &str = r#"
class Basket:
    def add_item(self): ...

class Cart(Basket):
    name = ""
    def total(self):
        """Adds up the prices, with regional levies."""

def rate_for(region): ...
def charge(): ...
"#;

const GUIDE: &str = "\
# Guide
The total is a charge, and `Till.total` and `other.charge` are not ours.
## Totals
Call `Cart.total`.
## Variables
Or `cart.total()`, with a `name`.
## Rates
Levies come from rate_for.
";

const API: &str = "\
.. currentmodule:: shop

Adding
======

:meth:`~Cart.add_item`, then :func:`charge`.
";

fn documented() -> Scratch {
    Scratch::new(&[
        ("shop/cart.py", CODE),
        ("bank/pay.py", "def charge(): ...\n"),
        ("guide.md", GUIDE),
        ("docs/api.rst", API),
        ("CHANGELOG.md", "# 1.0\n`Cart.total()` is new.\n"),
    ])
}

fn sections(scratch: &Scratch, symbol: &str) -> Vec<String> {
    let answer = scratch.json(&["docs", symbol]);
    let rows = answer["matches"][0]["sections"]["items"]
        .as_array()
        .unwrap();
    let row = |row: &Value| {
        let (id, certainty) = (&row["section"]["id"], &row["certainty"]);
        format!("{id} {} {certainty}", row["line"]).replace('"', "")
    };
    rows.iter().map(row).collect()
}

#[test]
fn a_mention_means_the_symbol_that_its_qualifiers_agree_with() {
    let shop = documented();
    assert_eq!(
        sections(&shop, "Cart.total"),
        [
            "guide.md::guide.totals 4 resolved",
            "guide.md::guide.variables 6 possible",
            "CHANGELOG.md::1-0 2 resolved",
        ]
    );
    let adding = ["docs/api.rst::adding 6 resolved"];
    assert_eq!(sections(&shop, "Basket.add_item"), adding);
    assert_eq!(sections(&shop, "cart.charge"), adding);
    assert_eq!(sections(&shop, "pay.charge"), [""; 0]);
    assert_eq!(
        sections(&shop, "rate_for"),
        ["guide.md::guide.rates 8 resolved"]
    );
    assert_eq!(sections(&shop, "Cart.name"), [""; 0]);
    assert!(
        shop.rkg(&["docs", "Cart.total"])
            .contains("Adds up the prices")
    );
}

#[test]
fn a_qualifier_may_be_a_namespace_that_no_folder_is_named_for() {
    let header = "namespace kv {\nstruct Store { void put(); void get(); };\n}\n";
    let source = "#include \"store.h\"\nusing namespace kv;\nvoid Store::put() {}\n";
    let scratch = Scratch::new(&[
        ("store.h", header),
        ("store.cc", source),
        ("Till.cs", "namespace Shop.Front;\npublic class Till { }\n"),
        (
            "a.md",
            "# A\n`kv::Store::put`, `db::Store::get`\n`Shop.Front.Till`\n",
        ),
    ]);
    assert_eq!(sections(&scratch, "put"), ["a.md::a 2 resolved"]);
    assert_eq!(sections(&scratch, "Till"), ["a.md::a 3 resolved"]);
    assert!(sections(&scratch, "get").is_empty());
}

#[test]
fn a_new_symbol_meets_its_mentions_without_a_page_being_resolved_again() {
    let shop = documented();
    shop.rkg(&["index"]);
    shop.write("till.py", "class Till:\n    def total(self): ...\n");
    assert_eq!(shop.json(&["index"])["resolved"], 1);
    assert_eq!(
        sections(&shop, "Till.total"),
        ["guide.md::guide 2 resolved"]
    );
    let updated = shop.rkg(&["export", "graph"]);
    shop.rkg(&["index", "--force"]);
    assert_eq!(shop.rkg(&["export", "graph"]), updated);
}

#[test]
fn doc_search_reads_sections_and_doc_comments_but_not_code() {
    let shop = documented();
    let found = shop.rkg(&["doc-search", "levies"]);
    assert!(
        found.contains("guide.md:8") && found.contains("shop/cart.py:8"),
        "{found}"
    );
    assert_eq!(shop.run(&["doc-search", "basket"]).code, Some(1));
}

#[test]
fn sections_come_after_code_and_are_not_counted_as_code() {
    let shop = documented();
    let found = shop.json(&["find", "rate"]);
    let rows = found["symbols"]["items"].as_array().unwrap();
    assert_eq!(rows[0]["name"], "rate_for");
    assert_eq!(rows.last().unwrap()["id"], "guide.md::guide.rates");
    assert_eq!(
        shop.json(&["status"])["languages"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(shop.rkg(&["export", "calls"]), "");
    assert!(shop.rkg(&["callers", "rate_for"]).contains("No callers."));
}

/// What a page names, each as `line id certainty`.
fn named(scratch: &Scratch, page: &str) -> Vec<String> {
    let answer = scratch.json(&["docs", page]);
    let rows = answer["matches"][0]["names"]["items"].as_array().unwrap();
    let row = |row: &Value| {
        let (id, certainty) = (&row["symbol"]["id"], &row["certainty"]);
        format!("{} {id} {certainty}", row["line"]).replace('"', "")
    };
    rows.iter().map(row).collect()
}

#[test]
fn surroundings_tell_namesakes_apart() {
    let code = "\
class Base:
    def route(self): ...
    def open_drawer(self): ...
class Till(Base):
    color = 1
    cash_limit = 2
    def __call__(self): ...
    def strip(self): ...
class Context:
    def abort(self): ...
class CartBuilder:
    def build(self): ...
class TillBuilder:
    def build(self): ...
def rate_for(): ...
";
    let page = "\
# Words
Run `strip`, set `color`, or call `login()`.
# Owner
A `Till` has a `color`.
# Variables
`till.route`, `ctx.abort`, `front.open_drawer` and `front.build`.
# Builders
Make a `CartBuilder`, then `builder.build()`.
# Fields
Set `cash_limit`.
# Not fields
Use `cash_limit()` or `__call__`.

    print(cash_limit)
";
    let scratch = Scratch::new(&[
        ("a.py", code),
        ("bank/b.py", "def rate_for(): ...\n"),
        ("bank/README.md", "See rate_for.\n"),
        ("examples/blog/c.py", "def login(): ...\n"),
        ("docs/blog.md", "Call `login()`.\n"),
        ("guide.md", page),
    ]);
    assert_eq!(
        named(&scratch, "guide.md"),
        [
            "4 a.py::Till resolved",
            "4 a.py::Till.color possible",
            "6 a.py::Base.open_drawer possible",
            "6 a.py::Base.route possible",
            "6 a.py::Context.abort possible",
            "8 a.py::CartBuilder resolved",
            "8 a.py::CartBuilder.build possible",
            "10 a.py::Till.cash_limit possible",
        ]
    );
    let beside = ["1 bank/b.py::rate_for resolved"];
    assert_eq!(named(&scratch, "bank/README.md"), beside);
    let example = ["1 examples/blog/c.py::login resolved"];
    assert_eq!(named(&scratch, "docs/blog.md"), example);
}

#[test]
fn a_name_means_what_its_package_offers_at_the_top() {
    let cart = "def rate_for(): ...\nclass Cart:\n    def rate_for(self): ...\n";
    let page = ".. currentmodule:: shop\n\n:mod:`json`, ``rate_for`` and :class:`shop.Cart`.\n";
    let scratch = Scratch::new(&[
        ("shop/cart.py", cart),
        ("shop/json.py", ""),
        ("shop/inner/cart.py", "class Cart: ...\n"),
        ("a.rst", page),
    ]);
    assert_eq!(
        named(&scratch, "a.rst"),
        [
            "3 shop/cart.py::Cart resolved",
            "3 shop/cart.py::rate_for resolved"
        ]
    );
}

#[test]
fn an_index_that_follows_edits_to_pages_equals_a_cold_one() {
    let shop = documented();
    shop.commit("Start");
    let first = shop.rkg(&["export", "graph"]);
    shop.write("guide.md", GUIDE.replace("## Totals", "# Sums\n\n`Basket`"));
    shop.write("docs/moved.md", API);
    std::fs::remove_file(shop.root.join("docs/api.rst")).unwrap();
    let updated = shop.rkg(&["export", "graph"]);
    assert!(updated.contains("guide.md::sums.rates"));
    assert_eq!(shop.rkg(&["export", "graph", "--at", "HEAD"]), first);
    shop.rkg(&["index", "--force"]);
    assert_eq!(shop.rkg(&["export", "graph"]), updated);
}

/// A function with a test that reaches it through another, docs, history and a coverage report.
fn known_in_every_way() -> Scratch {
    let tax = "def rate_for(region):\n    if region:\n        return 2\n    return 1\n";
    let cart = "from tax import rate_for\ndef total():\n    return rate_for('north')\n";
    let test = "from cart import total\ndef test_total():\n    assert total() == 2\n";
    let shop = Scratch::new(&[
        ("cart.py", cart),
        ("test_cart.py", test),
        ("guide.md", GUIDE),
        ("CHANGELOG.md", "# 1.0\nrate_for is new.\n"),
    ]);
    shop.commit("Start");
    for version in 1..=3 {
        shop.write("tax.py", format!("{tax}# {version}\n"));
        shop.write("rates.csv", format!("north,{version}\n"));
        shop.commit("Change the rates");
    }
    let report = "SF:tax.py\nDA:2,1\nDA:3,1\nDA:4,0\nend_of_record\n";
    shop.write("lcov.info", report);
    shop.rkg(&["import-coverage", "lcov.info"]);
    shop
}

#[test]
fn impact_and_packs_join_tests_coverage_docs_and_history() {
    let shop = known_in_every_way();
    let impact = shop.rkg(&["impact", "rate_for"]);
    let pack = shop.rkg(&["context", "rate_for"]);
    insta::assert_snapshot!(format!("{impact}\n{pack}"));

    let answer = &shop.json(&["impact", "rate_for"])["matches"][0];
    assert_eq!(
        answer["tests"]["tests"][0]["id"],
        "test_cart.py::test_total"
    );
    assert_eq!(answer["coverage"]["missed_lines"], json!([4]));
    assert_eq!(answer["docs"]["total"], 1);
    assert_eq!(answer["cochange"]["items"][0]["path"], "rates.csv");

    let server = Mcp::start(&shop);
    assert_eq!(
        server.call("get_impact_analysis", json!({"name": "rate_for"})),
        shop.rkg(&["impact", "rate_for", "--format", "markdown"])
    );
    assert_eq!(
        server.call("get_context_pack", json!({"symbol": "rate_for"})),
        pack
    );
    for budget in [150, 210, 330] {
        for command in ["impact", "context"] {
            let answer = shop.rkg(&[command, "rate_for", "--budget", &budget.to_string()]);
            assert!(tokens(&answer) <= budget && answer.contains("tax.py:1"));
        }
    }
}

#[test]
fn impact_and_packs_go_on_without_history_or_coverage() {
    let shop = known_in_every_way();
    shop.write(".git/rkg/state.db", "damaged ".repeat(200));
    let impact = shop.rkg(&["impact", "rate_for"]);
    assert!(impact.contains("Coverage is left out: "), "{impact}");
    assert!(shop.rkg(&["context", "rate_for"]).contains("rates.csv"));

    std::fs::remove_dir_all(shop.root.join(".git")).unwrap();
    let impact = shop.rkg(&["impact", "rate_for"]);
    assert!(impact.contains("1 test found") && !impact.contains("changes with"));
}
