//! Edges from the call of a stored function, or from an emit, to what was registered for it.

use serde_json::{Value, json};

use crate::support::Scratch;

fn project() -> Scratch {
    let text = include_str!("freshness/projects/callbacks.txt");
    let files = text.split("\n--- ").skip(1);
    Scratch::new(&Vec::from_iter(
        files.map(|file| file.split_once('\n').unwrap()),
    ))
}

fn edges(scratch: &Scratch) -> Vec<String> {
    let graph = scratch.rkg(&["export", "graph"]);
    let rows = graph.lines().map(|row| serde_json::from_str(row).unwrap());
    let describe = |row: Value| {
        assert_eq!(row["certainty"], "heuristic");
        let Value::Object(wiring) = &row["wiring"] else {
            panic!("no wiring in {row}");
        };
        let (from, to) = (&row["from"], &row["target"]);
        let (rule, path, line) = (&wiring["rule"], &wiring["path"], &wiring["line"]);
        format!("{from} > {to}: {rule} at {path}:{line}").replace('"', "")
    };
    rows.filter(|row: &Value| row["kind"] == "calls_back")
        .map(describe)
        .collect()
}

/// Nothing leads to `stray` or `cool`, which are removed, never called, or under another key.
#[test]
fn every_closed_flow_is_an_edge_and_no_other() {
    let expected = [
        "Door.java::Door.open > Porter.java::Porter.greet: callback at Porter.java:3",
        "hub.py::Hub.prepare > shop.py::log_in: decorator at shop.py:7",
        "hub.py::Hub.serve > shop.py::index: decorator at shop.py:9",
        "hub.py::Hub.start > shop.py::warm: callback at shop.py:11",
        "hub.py::Hub.close > shop.py::flush: callback at shop.py:6",
        "hub.py::Loud.shout > shop.py::flush: callback at shop.py:6",
        "mill.go::Mill.Turn > miller.go::grind: callback at miller.go:6",
        "mill.go::Mill.Stop > miller.go::sweep: callback at miller.go:5",
        "src/tower.rs::Tower.ring > src/lib.rs::chime: callback at src/lib.rs:6",
        "src/tower.rs::Tower.stop > src/lib.rs::hush: callback at src/lib.rs:5",
        "store.ts::Store.notify > page.ts::paint: callback at page.ts:9",
        "store.ts::Store.fill > page.ts::warn: callback at page.ts:8",
        "store.ts::Store.save > page.ts::toast: event at page.ts:10",
        "store.ts::quit > page.ts::leave: event at page.ts:11",
    ];
    assert_eq!(edges(&project()), expected);
}

#[test]
fn answers_name_the_rule_and_the_wiring_site() {
    let scratch = project();
    for command in ["callers", "impact", "context"] {
        let answer = scratch.rkg(&[command, "log_in", "-f", "text"]);
        assert!(answer.contains("Hub.prepare"), "{answer}");
        assert!(answer.contains("decorator at shop.py:7"), "{answer}");
    }
    for command in ["callees", "impact", "context"] {
        let answer = scratch.rkg(&[command, "Hub.prepare", "-f", "text"]);
        assert!(answer.contains("log_in"), "{answer}");
        assert!(answer.contains("decorator at shop.py:7"), "{answer}");
    }
    let wiring = json!({"rule": "decorator", "path": "shop.py", "line": 7}).to_string();
    for (command, symbol) in [
        ("callers", "log_in"),
        ("callees", "prepare"),
        ("impact", "log_in"),
    ] {
        let answer = scratch.json(&[command, symbol]).to_string();
        assert!(answer.contains(&wiring), "{answer}");
    }
    assert!(!scratch.rkg(&["export", "calls"]).contains("heuristic"));
}

#[test]
fn an_edge_comes_and_goes_with_a_body_in_a_third_file() {
    let board = |body: &str| format!("HOOKS = []\ndef add(hook):\n    {body}\n");
    let scratch = Scratch::new(&[
        ("board.py", &board("pass")),
        ("use.py", "from board import add\n@add\ndef ping(): ...\n"),
        (
            "run.py",
            "from board import HOOKS\ndef run():\n    HOOKS[-1]()\n",
        ),
    ]);
    assert_eq!(edges(&scratch), [""; 0]);
    scratch.write("board.py", board("HOOKS.append(hook)"));
    assert_eq!(
        edges(&scratch),
        ["run.py::run > use.py::ping: decorator at use.py:2"]
    );
    scratch.write("board.py", board("print(hook)"));
    assert_eq!(edges(&scratch), [""; 0]);
}

#[test]
fn a_way_past_a_limit_is_left_out_from_both_ends() {
    let count = |relays: usize, calls: usize| {
        let mut text = String::from("HOOKS = []\ndef ping(): ...\n");
        text += "def relay0(hook): HOOKS.append(hook)\n";
        for at in 1..relays {
            text += &format!("def relay{at}(hook): relay{}(hook)\n", at - 1);
        }
        text += &format!("relay{}(ping)\ndef run():\n", relays - 1);
        text += &"    HOOKS[-1]()\n".repeat(calls);
        let scratch = Scratch::new(&[("a.py", &text)]);
        let count = edges(&scratch).len();
        assert_eq!(
            scratch.rkg(&["callers", "ping"]).contains("heuristic"),
            count > 0
        );
        count
    };
    assert_eq!([count(7, 50), count(8, 1), count(1, 51)], [50, 0, 0]);
}

#[test]
fn a_callback_of_one_test_does_not_lead_to_the_others() {
    let scratch = Scratch::new(&[
        (
            "app.py",
            "HOOKS = []\ndef run():\n    HOOKS[-1]()\ndef main():\n    run()\ndef tax(): ...\n",
        ),
        (
            "test_tax.py",
            "import app\ndef hook():\n    app.tax()\ndef test_tax():\n    app.HOOKS.append(hook)\n",
        ),
        (
            "test_main.py",
            "import app\ndef test_main():\n    app.main()\n",
        ),
    ]);
    let impact = scratch.rkg(&["impact", "tax", "--depth", "5"]);
    assert!(
        impact.contains("calls back hook") && impact.contains("test_tax"),
        "{impact}"
    );
    assert!(!impact.contains("main"), "{impact}");
}

#[test]
fn tests_reach_the_callbacks_of_their_own_package_alone() {
    let register = |name: &str| format!("from app import add\n@add\ndef {name}(): ...\n");
    let app = "HOOKS = []\ndef add(hook):\n    HOOKS.append(hook)\ndef run():\n    HOOKS[-1]()\n";
    let scratch = Scratch::new(&[
        ("pyproject.toml", "[project]\nname = 'app'\n"),
        ("app.py", app),
        ("audit.py", &register("record")),
        (
            "test_app.py",
            "import app\ndef test_run():\n    app.run()\n",
        ),
        ("demo/pyproject.toml", "[project]\nname = 'demo'\n"),
        ("demo/greeter.py", &register("greet")),
    ]);
    assert_eq!(edges(&scratch).len(), 2);
    assert!(scratch.rkg(&["tests", "record"]).contains("test_run"));
    assert!(!scratch.rkg(&["tests", "greet"]).contains("test_run"));
}

#[test]
fn a_call_in_a_test_runs_no_callback_of_another_test() {
    let test =
        |name: &str| format!("def test_{name}():\n    def tick(): ...\n    Clock(tick).now()\n");
    let clock = "class Clock:\n    def __init__(self, now):\n        self.now = now\n";
    let text = format!("{clock}{}{}", test("a"), test("b"));
    let expected = [
        "test_it.py::test_a > test_it.py::test_a.tick: callback at test_it.py:6",
        "test_it.py::test_b > test_it.py::test_b.tick: callback at test_it.py:9",
    ];
    assert_eq!(edges(&Scratch::new(&[("test_it.py", &text)])), expected);
}

#[test]
fn a_constructor_that_delegates_keeps_the_class_that_is_built() {
    let java = "\
class Job { Runnable done; Job(Runnable done) { this.done = done; } }
class Build extends Job { Build(Runnable done) { super(done); } void end() { done.run(); } }
class Ship extends Job { Ship(Runnable done) { super(done); } void end() { done.run(); } }
class Main {
    static void built() {}
    static void shipped() {}
    static void start() { new Build(Main::built); new Ship(Main::shipped); }
}
";
    let csharp = "\
using System;
class Chore { protected Action done; public Chore(Action done) { this.done = done; } }
class Wash : Chore { public Wash(Action done) : base(done) {} void End() { done(); } }
class Dry : Chore { public Dry(Action done) : base(done) {} void End() { done(); } }
class Home {
    static void Washed() {}
    static void Dried() {}
    static void Start() { new Wash(Washed); new Dry(Dried); }
}
";
    let expected = [
        "Home.cs::Wash.End > Home.cs::Home.Washed: callback at Home.cs:8",
        "Home.cs::Dry.End > Home.cs::Home.Dried: callback at Home.cs:8",
        "Main.java::Build.end > Main.java::Main.built: callback at Main.java:7",
        "Main.java::Ship.end > Main.java::Main.shipped: callback at Main.java:7",
    ];
    let scratch = Scratch::new(&[("Home.cs", csharp), ("Main.java", java)]);
    assert_eq!(edges(&scratch), expected);
}
