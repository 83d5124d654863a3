//! How the binary behaves as a program: exit codes, streams, upkeep, and hostile text.

use std::io::Read;
use std::process::Stdio;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::{Value, json};

use crate::support::{RKG, Run, Scratch, assert_holds};

#[test]
fn a_mistake_is_one_line_on_stderr_and_exit_2() {
    let shop = Scratch::shop();
    shop.rkg(&["index"]);
    let cases = [
        ("callers total --nope", "'--nope'"),
        ("callers", "<SYMBOL>"),
        ("calers total", "'callers'"),
        ("callers total --format yaml", "text, markdown, json"),
        ("callers total --json --format text", "cannot be used with"),
        ("callers total --at nowhere", "nowhere"),
        ("callers total -C no/such/folder", "no/such/folder"),
        ("impact total --depth 0", "--depth"),
        ("context total --budget 0", "from 1 to 1000000"),
        ("context total --detail charge=all", "SYMBOL=DETAIL"),
        ("find kind:widget", "choose from module, section, class"),
    ];
    for (command, expected) in cases {
        let run = shop.run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""), "{command}");
        assert_eq!(run.stderr.lines().count(), 1, "{run:#?}");
        assert!(run.stderr.contains(expected), "{run:#?}");
    }
}

#[test]
fn without_a_terminal_bare_rkg_prints_the_grouped_help() {
    let scratch = Scratch::new(&[]);
    let help = scratch.rkg(&[]);
    assert_eq!(help, scratch.rkg(&["--help"]));
    assert!(help.contains("Graph:\n  callers "), "{help}");
    assert!(
        scratch
            .rkg(&["completions", "bash"])
            .contains("imported-by")
    );
    assert!(!scratch.root.join(".rkg").exists());
}

#[test]
fn every_command_in_the_help_has_a_man_page_and_completions() {
    let scratch = Scratch::new(&[]);
    assert_holds(&scratch.rkg(&["man"]), &[".TH rkg 1", "rkg\\-impact(1)"]);
    scratch.rkg(&["man", "man/man1"]);
    let page = |name| std::fs::read_to_string(scratch.root.join(format!("man/man1/rkg-{name}.1")));
    let scripts = ["bash", "fish", "zsh"].map(|shell| scratch.rkg(&["completions", shell]));

    let help = scratch.rkg(&["--help"]);
    let listed = help.lines().filter_map(|line| line.strip_prefix("  "));
    let names = listed.filter_map(|line| line.split(' ').next());
    let names: Vec<_> = names
        .filter(|it| it.starts_with(char::is_alphabetic))
        .collect();
    assert!(names.contains(&"imported-by"));
    for name in names {
        assert!(page(name).is_ok(), "{name}");
        assert!(scripts.iter().all(|script| script.contains(name)), "{name}");
    }
    assert_holds(&page("impact").unwrap(), &["\\-\\-depth", "\\-\\-budget"]);

    let refused = scratch.run(&["man", "man/man1/rkg.1"]);
    assert_eq!(refused.code, Some(2));
    assert_holds(
        &refused.stderr,
        &["cannot write the man pages to man/man1/rkg.1"],
    );
}

#[test]
fn upkeep_follows_the_life_of_an_index() {
    let scratch = Scratch::new(&[("a.py", "def one():\n    pass\n")]);
    assert_eq!(scratch.json(&["db", "status"])["built"], false);
    let first = scratch.run(&["init"]);
    assert!(first.stderr.starts_with("rkg: indexing "));
    assert_eq!(first.succeeded(), "Indexed 1 file, 1 symbol.\n");

    let second = scratch.run(&["index"]);
    assert_eq!(second.stderr, "");
    assert_eq!(second.succeeded(), "Up to date: 1 file, 1 symbol.\n");
    scratch.write("b.py", "def two():\n    pass\n");
    assert_eq!(scratch.json(&["index"])["parsed"], 1);
    assert_eq!(scratch.json(&["index", "--force"])["parsed"], 2);
    assert_eq!(scratch.json(&["db", "status"])["symbols"], 2);

    assert!(scratch.rkg(&["db", "reset"]).starts_with("Deleted"));
    assert_eq!(scratch.json(&["db", "status"])["built"], false);
    assert!(scratch.rkg(&["find", "two"]).contains("b.py:1"));
}

#[test]
fn status_gives_the_shares_and_names_the_files_with_problems() {
    let calls = "def f(x):\n    f(1)\n    x.go()\n    len(x)\n    x()\n\n\
                 class A:\n    def go(self):\n        pass\n";
    let scratch = Scratch::new(&[("a.py", calls), ("broken.py", "x = 1\ndef (:\n")]);
    scratch.write("huge.py", "#".repeat(40_000_000));
    let status = scratch.rkg(&["status"]);
    assert_eq!(status.matches("25.0%").count(), 4, "{status}");
    assert!(status.contains("1 file skipped:\n  huge.py "), "{status}");
    assert!(status.contains("1 file partly parsed:\n  broken.py  syntax error at line 2\n"));
}

#[test]
fn exported_calls_have_the_documented_keys_and_join_possible_sites() {
    let shop = Scratch::shop();
    let export = shop.rkg(&["export", "calls"]);
    let calls: Vec<Value> = export.lines().map(|line| line.parse().unwrap()).collect();
    let total = json!({
        "id": "shop/cart.py::Cart.total",
        "path": "shop/cart.py",
        "start_line": 38,
        "end_line": 42,
    });
    let expected = [
        (
            "shop/checkout.py",
            12,
            "total",
            "resolved",
            &total,
            "charge",
        ),
        ("shop/report.py", 6, "total", "possible", &total, "export"),
        (
            "shop/report.py",
            6,
            "write",
            "unknown",
            &Value::Null,
            "export",
        ),
        (
            "shop/cart.py",
            42,
            "round",
            "external",
            &Value::Null,
            "Cart.total",
        ),
    ];
    for (path, line, name, certainty, target, caller) in expected {
        let call = json!({
            "path": path,
            "line": line,
            "name": name,
            "certainty": certainty,
            "target": target,
            "caller": format!("{path}::{caller}"),
        });
        assert!(calls.contains(&call), "{call} is not in {export}");
    }
}

#[test]
fn the_exported_graph_is_the_same_wherever_and_however_it_was_built() {
    let (cold, updated) = (Scratch::shop(), Scratch::shop());
    updated.write("shop/tax.py", "def rate():\n    pass\n");
    let graph = cold.rkg(&["export", "graph"]);
    assert_ne!(updated.rkg(&["export", "graph"]), graph);
    assert_eq!(updated.rkg(&["export", "graph", "--at", "HEAD"]), graph);
    updated.git(&["checkout", "-q", "."]);
    assert_eq!(updated.rkg(&["export", "graph"]), graph);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let many: String = (0..3000)
        .map(|n| format!("def f{n}():\n    f0()\n"))
        .collect();
    let scratch = Scratch::new(&[("many.py", &many)]);
    scratch.rkg(&["index"]);
    for arguments in [&["export", "calls"][..], &["symbols"]] {
        let mut command = scratch.command(RKG);
        command
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &[][..])
        );
    }
}

#[cfg(unix)]
#[test]
fn repository_text_stays_text() {
    let source = "def ring():\n    '''\n````\n'''\n\n\
                  def press():\n    ring()  # `x` \x1b[2J \u{9b}31m \u{202e} <b>\x07\n";
    let scratch = Scratch::new(&[("be\x1b[1mll|`.py", source)]);
    let commands = ["callers", "show", "context", "impact", "find", "search"];
    for format in ["text", "markdown", "json"] {
        let questions = commands.iter().map(|command| vec![command, "ring"]);
        for mut words in questions.chain([vec!["files"], vec!["callers", "ri\x1bg"]]) {
            words.extend(["--format", format]);
            let Run { stdout, stderr, .. } = scratch.run(&words);
            assert!(stdout.contains(".py"), "{words:?}: {stdout}{stderr}");
            let is_unsafe = |it: char| (it.is_control() && it != '\n') || it == '\u{202e}';
            assert!(!(stdout + &stderr).contains(is_unsafe), "{words:?}");
        }
    }
    let pack = scratch.rkg(&["context", "ring"]);
    assert!(pack.contains("\n`````python\n"), "{pack}");
    let callers = scratch.rkg(&["callers", "ring", "-f", "markdown"]);
    assert!(callers.contains("``ring()  # `x` ␛[2J"), "{callers}");
    let files = scratch.rkg(&["files", "-f", "markdown"]);
    assert!(files.contains("| ``be␛[1mll\\|`.py`` |"), "{files}");
    let site = &scratch.json(&["callers", "ring"])["matches"][0]["callers"]["items"][0];
    assert_eq!(site["path"], "be\x1b[1mll|`.py");
}

#[test]
fn a_terminal_gets_colour_and_rows_that_fit_unless_it_refuses() {
    let shop = Scratch::shop();
    shop.rkg(&["index"]);
    let on_a_terminal = |no_color: &str| {
        let size = PtySize {
            cols: 64,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(RKG);
        command.args(["callers", "rate_for"]);
        command.cwd(&shop.root);
        command.env_clear();
        for (name, value) in shop.environment() {
            command.env(name, value);
        }
        command.env("NO_COLOR", no_color);
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut screen = String::new();
        let mut reader = pty.master.try_clone_reader().unwrap();
        reader.read_to_string(&mut screen).unwrap();
        assert!(child.wait().unwrap().success());
        screen
    };
    assert!(on_a_terminal("").contains("\x1b[36mCart.total\x1b[0m"));
    let row = "  Cart.total  shop/cart.py:42  return round(net * (1 + rate_for…\r\n";
    let plain = on_a_terminal("1");
    assert!(plain.ends_with(row), "{plain}");
}
