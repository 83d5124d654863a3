//! `bench` through the built binary: the scoring rule, the sides and the report.

mod mining;
mod task_files;

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds, tokens};

/// Runs these tasks from a file outside the repository.
fn bench_of(scratch: &Scratch, tasks: &str, flags: &[&str]) -> Value {
    let file = scratch.home.join("tasks.toml");
    std::fs::write(&file, tasks).unwrap();
    scratch.json(&[&["bench", "--config", file.to_str().unwrap()], flags].concat())
}

/// A report without the one thing that differs between runs.
fn timeless(mut report: Value) -> Value {
    match &mut report {
        Value::Object(keys) => {
            keys.remove("latency_ms");
            keys.values_mut().for_each(|it| *it = timeless(it.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|it| *it = timeless(it.take())),
        _ => {}
    }
    report
}

#[track_caller]
fn assert_refused(scratch: &Scratch, flags: &[&str], parts: &[&str]) {
    let run = scratch.run(&[&["bench"], flags].concat());
    assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""), "{run:?}");
    assert_holds(&run.stderr, parts);
}

/// `price` calls `rate`, which grep cannot know. `audit` names it in a string, which rkg does not
/// follow. Both find the caller `charge`, and neither finds `lonely`.
fn market() -> Scratch {
    Scratch::new(&[
        (
            "pricing.py",
            "from tax import rate\n\ndef price():\n    return rate()\n",
        ),
        ("tax.py", "def rate():\n    return 2\n"),
        (
            "till.py",
            "from pricing import price\n\ndef charge():\n    price()\n",
        ),
        ("checks.py", "def audit(it):\n    getattr(it, 'price')\n"),
        ("far.py", "def lonely():\n    priceless = 1\n"),
    ])
}

#[test]
fn each_side_is_scored_by_the_lines_that_it_quotes() {
    let tasks = "[[task]]\nseed = 'price'\nsymbols = ['rate', 'charge', 'lonely']\n\
                 [[task]]\nname = 'by string'\nseed = 'price'\nsymbols = ['audit']\n";
    let report = bench_of(&market(), tasks, &[]);
    let first = &report["tasks"][0];
    assert_eq!(
        first["rkg"]["found_symbols"],
        json!(["tax.py::rate", "till.py::charge"])
    );
    assert_eq!(
        first["rkg"]["symbols"],
        json!({"precision": 1.0, "recall": 0.6667, "f1": 0.8})
    );
    assert_eq!(
        first["baseline"]["found_symbols"],
        json!(["till.py::charge"])
    );
    assert_eq!(
        first["baseline"]["files"],
        json!({"precision": 0.5, "recall": 0.3333, "f1": 0.4})
    );

    let second = &report["tasks"][1];
    assert_eq!(second["name"], "by string");
    assert_eq!(second["rkg"]["success"], false);
    assert_eq!(second["baseline"]["success"], true);

    let summary = &report["summary"];
    assert_eq!(summary["rkg"]["symbols"]["recall"], 0.3334);
    let baseline = &summary["baseline"];
    assert_eq!(baseline["success"], 0.5);
    assert_eq!(
        (&baseline["rkg_ahead"], &baseline["rkg_behind"]),
        (&json!(1), &json!(1))
    );
    assert!(baseline["recall_ratio"].as_f64().unwrap() < 0.51);
}

#[test]
fn a_name_without_source_finds_nothing() {
    let shop = Scratch::shop();
    let pack = shop.rkg(&["context", "Cart.total", "--budget", "40"]);
    assert!(pack.contains("Left out: `charge`"), "{pack}");
    let task = "[[task]]\nseed = 'Cart.total'\nsymbols = ['charge']\n";
    let report = bench_of(&shop, task, &["--budget", "40"]);
    assert_eq!(report["tasks"][0]["rkg"]["tokens"], tokens(&pack));
    assert_eq!(report["tasks"][0]["rkg"]["found_symbols"], json!([]));
}

#[test]
fn the_baseline_spends_its_budget_and_keeps_to_it() {
    let steps: String = (0..300)
        .map(|at| format!("def step_{at}():\n    return {at}\n\n"))
        .collect();
    let scratch = Scratch::new(&[
        ("steps.py", &steps),
        ("run.py", "def run(steps):\n    steps.step_150()\n"),
    ]);
    let task = "[[task]]\nseed = 'step_150'\nsymbols = ['run', 'step_149', 'step_152', 'step_9']\n";
    for budget in [120, 1000] {
        let report = bench_of(&scratch, task, &["--budget", &budget.to_string()]);
        let baseline = &report["tasks"][0]["baseline"];
        let spent = baseline["tokens"].as_u64().unwrap();
        assert!((budget - 12..=budget).contains(&spent), "{baseline}");
        assert_eq!(baseline["symbols"]["recall"], 0.75, "{baseline}");
    }
}

#[test]
fn an_outline_reaches_declarations_that_reading_has_no_room_for() {
    let step = |at| format!("def step_{at}():\n{}", "    print('on', 1)\n".repeat(30));
    let scratch = Scratch::new(&[("steps.py", &String::from_iter((0..20).map(step)))]);
    let task = "[[task]]\nseed = 'step_0'\nsymbols = ['step_1', 'step_19']\n";
    let report = bench_of(&scratch, task, &["--budget", "500"]);
    let task = &report["tasks"][0];
    assert_eq!(task["baseline"]["symbols"]["recall"], 0.5, "{task}");
    assert_eq!(task["outline"]["symbols"]["recall"], 1.0, "{task}");
    assert!(task["outline"]["tokens"].as_u64().unwrap() <= 500);
}

#[test]
fn the_report_reads_well_and_can_go_to_a_file() {
    let scratch = market();
    let tasks = "[[task]]\nname = 'a|b'\nseed = 'price'\nsymbols = ['rate', 'charge']\n\
                 [[task]]\nseed = 'rate'\nfiles = ['till.py']\n";
    scratch.write("tasks.toml", tasks);
    let flags = ["bench", "--config", "tasks.toml", "-f", "markdown"];
    assert_eq!(scratch.rkg(&[&flags[..], &["-o", "out.md"]].concat()), "");
    let report = std::fs::read_to_string(scratch.root.join("out.md")).unwrap();
    assert_holds(
        &report,
        &[
            "# Benchmark: 2 tasks at 2,000 tokens\n",
            "| a\\|b | rkg | 2/2 | 100 | 100 | 100 | 2/2 | 100 | 100 | 100 | ",
            "|  | read | 1/2 | 50 | 50 | 50 | 1/2 | 50 | 50 | 50 | ",
            "| rate | rkg | 0/0 | - | - | - | 0/1 | 0 | 0 | 0 | ",
            "| symbol recall | 100.0% | 50.0% | 50.0% |\n",
            "rkg has 2.00 times the symbol recall of grep and read.",
            "rkg has 2.00 times the symbol recall of grep and outline.",
        ],
    );
    let text = scratch.rkg(&flags[..3]);
    assert_holds(&text, &["In total:\n", "  task success "]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let scratch = market();
    let task = "[[task]]\nseed = 'price'\nsymbols = ['rate']\n";
    scratch.write("tasks.toml", task);
    let refuses = |output, part| {
        assert_refused(&scratch, &["--config", "tasks.toml", "-o", output], &[part]);
    };
    refuses("no/out.txt", "cannot write the report to ./no/out.txt");
    refuses(".", "cannot write the report");
    refuses("./tasks.toml", "is the task file");
    assert!(!scratch.root.join(".rkg").exists());

    // A run that fails leaves an earlier report as it was, and makes no empty one.
    scratch.write("old.txt", "earlier");
    for output in ["old.txt", "new.txt"] {
        assert_refused(&scratch, &["-o", output], &["no commit yet"]);
    }
    let read = |name| std::fs::read_to_string(scratch.root.join(name)).ok();
    assert_eq!(read("old.txt").as_deref(), Some("earlier"));
    assert_eq!(read("new.txt"), None);
}
