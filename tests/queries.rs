//! What the queries answer, on the shop and on small repositories made for one question.

use serde_json::Value;

use crate::support::{RKG, Run, Scratch, tokens};

/// The ids of the symbols that an answer is about.
fn matched(answer: &Value) -> Vec<&str> {
    let matches = answer["matches"].as_array().unwrap();
    matches.iter().map(symbol_id).collect()
}

fn listed(page: &Value) -> Vec<&str> {
    let items = page["items"].as_array().unwrap();
    items.iter().map(symbol_id).collect()
}

fn symbol_id(item: &Value) -> &str {
    item.get("symbol").unwrap_or(item)["id"].as_str().unwrap()
}

/// Each command with its output, as one would see them in a shell.
fn transcript(scratch: &Scratch, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let run = scratch.run(&command.split(' ').collect::<Vec<_>>());
        let ending = match run.code {
            Some(0) => String::new(),
            code => format!("[exit {}]\n", code.unwrap()),
        };
        format!("$ rkg {command}\n{}{ending}\n", run.stdout)
    };
    commands.iter().map(run).collect()
}

#[test]
fn the_graph_commands_on_the_shop() {
    let shown = transcript(
        &Scratch::shop(),
        &[
            "callers Cart.total",
            "callers Cart.total --format markdown",
            "callers Cart.total --limit 1 --offset 1",
            "callers Cart.total --no-tests --path shop/report.py",
            "callers filled_cart --no-tests",
            "callers collect",
            "callers describe",
            "callers Cart",
            "callers BULK_QUANTITY",
            "callers export",
            "callers shop/payment.py",
            "callees charge",
            "callees export",
            "impact rate_for --depth 3",
            "impact Gateway --depth 1",
            "impact charge --depth 1 --no-tests",
            "types Gateway",
            "types CardGateway.collect",
            "types charge",
            "decorators --path shop",
            "decorators audited",
            "decorators Line",
            "imports tests/test_checkout.py",
            "imported-by shop/cart.py",
            "imported-by charge",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn the_symbol_commands_on_the_shop() {
    let shown = transcript(
        &Scratch::shop(),
        &[
            "files tests",
            "files shop --limit 2 --format markdown",
            "symbols shop/payment.py",
            "find total",
            "find cg kind:class lang:py",
            "find coll path:payment --limit 2",
            "search bulk saved",
            "search zeppelin",
            "show Cart.discount",
            "show Cart.discount --format markdown",
            "show Cart --budget 260",
            "callers Cart.totl",
            "callers zeppelin",
            "callers shop/carts.py",
            "callers shop/tax.py:99",
            "symbols ../elsewhere",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn rust_and_typescript_in_the_shop() {
    let shown = transcript(
        &Scratch::shop(),
        &[
            "callers Shelf::take",
            "callers Shelf",
            "types Store",
            "impact Shelf --depth 1",
            "context Shelf --format text",
            "callers Client",
            "imports page.ts",
            "context showOrder --format text",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn a_symbol_can_be_named_in_every_form() {
    let shop = Scratch::shop();
    let absolute = format!("{}/shop/cart.py:40", shop.root.display());
    let cases = [
        ("shop/cart.py::Cart.total", "shop/cart.py::Cart.total"),
        ("total", "shop/cart.py::Cart.total"),
        ("total()", "shop/cart.py::Cart.total"),
        ("Cart::total", "shop/cart.py::Cart.total"),
        ("cart.Cart.total", "shop/cart.py::Cart.total"),
        ("shop.cart.Cart.total", "shop/cart.py::Cart.total"),
        ("shop.Cart.total", "shop/cart.py::Cart.total"),
        ("cart.py::total", "shop/cart.py::Cart.total"),
        ("shop/cart.py:40", "shop/cart.py::Cart.total"),
        ("shop/cart.py:40:9", "shop/cart.py::Cart.total"),
        (&absolute, "shop/cart.py::Cart.total"),
        ("shop/cart.py:24", "shop/cart.py::Cart.__init__"),
        ("shop/cart.py:13", "shop/cart.py::Line.price"),
        ("shop/cart.py:3", "shop/cart.py"),
        ("shop/cart.py", "shop/cart.py"),
        ("shop.cart", "shop/cart.py"),
        ("Shelf::take", "stock/src/shelf.rs::Shelf.take"),
        ("stock::shelf::Shelf", "stock/src/shelf.rs::Shelf"),
        ("crate::shelf::Shelf::new", "stock/src/shelf.rs::Shelf.new"),
        ("stock::reserve", "stock/src/lib.rs::reserve"),
        ("api.Client.fetchOrder", "web/src/api.ts::Client.fetchOrder"),
    ];
    for (typed, id) in cases {
        assert_eq!(matched(&shop.json(&["callees", typed])), [id], "{typed}");
    }
    assert_eq!(shop.run(&["callees", "tax.total"]).code, Some(1));
}

#[test]
fn a_path_is_read_from_the_root_and_then_from_the_current_folder() {
    let files = ["util.py", "app/util.py", "app/main.py", "lib/main.py"];
    let scratch = Scratch::new(&files.map(|path| (path, "x = 1\n")));
    let cases = [
        ("main.py", "app/main.py"),
        ("util.py", "util.py"),
        ("./util.py", "app/util.py"),
        ("../lib/main.py:1", "lib/main.py::x"),
    ];
    for (typed, id) in cases {
        let mut command = scratch.command(RKG);
        command.current_dir(scratch.root.join("app"));
        let answer = Run::of(command.args(["show", typed, "--json"])).succeeded();
        assert_eq!(matched(&answer.parse().unwrap()), [id], "{typed}");
    }
    let here = scratch.json(&["-C", "lib", "symbols", "."]);
    assert_eq!(listed(&here["symbols"]), ["lib/main.py::x"]);
}

#[test]
fn calls_are_followed_through_inheritance() {
    let source = "\
class Base:
    def __init__(self): pass
    def save(self): pass
    def load(self): pass
class Middle(Base):
    def save(self):
        super().save()
        Base.save(self)
class Leaf(Middle):
    def save(self): pass
def store(thing: Base):
    thing.save()
def make():
    return Leaf()
def make_base():
    return Base()
";
    let scratch = Scratch::new(&[("a.py", source)]);
    let callers = |name| scratch.json(&["callers", name])["matches"][0]["callers"].take();
    let saves = callers("Leaf.save");
    assert_eq!(listed(&saves), ["a.py::store"]);
    assert_eq!(saves["items"][0]["via"], "a.py::Base.save");
    assert_eq!(listed(&callers("Leaf")), ["a.py::make"]);
    let inherited = scratch.json(&["show", "Leaf.load"]);
    assert_eq!(matched(&inherited), ["a.py::Base.load"]);
}

#[test]
fn impact_ends_on_cycles_and_puts_direct_neighbours_first() {
    let mut source = "def core():\n    hub()\ndef hub():\n    core()\n".to_owned();
    source.extend((0..40).map(|n| format!("def user{n}():\n    hub()\n    hub()\n")));
    let scratch = Scratch::new(&[
        ("a.py", &source),
        (
            "tests/test_z.py",
            "from a import core\ndef test_core():\n    core()\n",
        ),
    ]);
    let answer = scratch.json(&["impact", "core", "--depth", "20", "--limit", "3"]);
    let dependents = &answer["matches"][0]["dependents"];
    let first = ["a.py::hub", "tests/test_z.py::test_core", "a.py::user0"];
    assert_eq!(listed(dependents), first);
    assert_eq!(dependents["total"], 42);
    assert_eq!(dependents["items"][2]["hops"][1]["to"], "a.py::core");
}

#[test]
fn find_ranks_by_closeness_then_source_before_tests_then_use() {
    let source = "def url_for(): pass\ndef build_url_for_page(): url_for()\n\
                  def unroll_forward(): url_for()\n";
    let test = "class UrlForTest: pass\n";
    let scratch = Scratch::new(&[("a.py", source), ("tests/test_a.py", test)]);
    let expected = [
        "a.py::url_for",
        "a.py::build_url_for_page",
        "tests/test_a.py::UrlForTest",
        "a.py::unroll_forward",
    ];
    assert_eq!(
        listed(&scratch.json(&["find", "urlfor"])["symbols"]),
        expected
    );
    let central = scratch.json(&["find", "", "--limit", "1"]);
    assert_eq!(listed(&central["symbols"]), ["a.py::url_for"]);
}

#[test]
fn a_commit_is_answered_from_its_own_source() {
    let shop = Scratch::shop();
    shop.write("shop/report.py", "def summary():\n    pass\n");
    assert_eq!(shop.run(&["show", "export"]).code, Some(1));
    let old = shop.rkg(&["show", "export", "--at", "HEAD"]);
    assert!(
        old.contains("6          write(order.total(\"north\"))"),
        "{old}"
    );
}

#[test]
fn every_answer_keeps_to_its_budget_and_counts_what_it_cuts() {
    let mut source = "def hub(): pass\n".to_owned();
    source.extend((0..172).map(|n| format!("class C{n}:\n    def run(self):\n        hub()\n")));
    let scratch = Scratch::new(&[("a.py", &source)]);
    let questions = [
        "callers hub",
        "callees run",
        "impact hub",
        "show a.py",
        "symbols",
    ];
    for (question, budget) in questions.into_iter().zip(["300", "400", "150", "500", "3"]) {
        for format in ["text", "markdown", "json"] {
            let mut words: Vec<_> = question.split(' ').collect();
            words.extend(["--budget", budget, "--format", format]);
            let answer = scratch.rkg(&words);
            assert!(tokens(&answer) <= budget.parse().unwrap(), "{words:?}");
            if format == "json" {
                answer.parse::<Value>().unwrap();
            }
        }
    }
    let cut = scratch.rkg(&["callers", "hub", "--budget", "300"]);
    let rows = cut.matches("hub()").count();
    let note = format!("{rows} of 172. Continue with --offset {rows}");
    assert!(rows > 5 && cut.contains(&note), "{cut}");
    assert!(
        scratch
            .rkg(&["callees", "run"])
            .contains(" and 72 more. Name one by its id")
    );
    let all = scratch.rkg(&["callers", "hub", "--limit", "0"]);
    assert_eq!(all.matches("hub()").count(), 172);
}

#[test]
fn a_language_filter_that_is_a_whole_name_means_that_language_alone() {
    let scratch = Scratch::new(&[
        ("a.c", "void pump(void) {}\n"),
        ("b.cc", "void pump() {}\n"),
        ("c.cs", "class Pump { }\n"),
    ]);
    for (filter, path) in [
        ("c", "a.c:"),
        ("c++", "b.cc:"),
        ("C#", "c.cs:"),
        ("cs", "c.cs:"),
    ] {
        let found = scratch.rkg(&["find", "pump", &format!("lang:{filter}")]);
        assert!(found.lines().all(|line| line.contains(path)), "{found}");
        assert!(found.contains(path), "{found}");
    }
}
