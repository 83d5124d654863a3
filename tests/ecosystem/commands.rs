//! `rkg commands`, and what commands add to other answers.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

const CLICK: &str = include_str!("../freshness/projects/click.txt");
const CLAP: &str = include_str!("../freshness/projects/clap.txt");
const COBRA: &str = include_str!("../freshness/projects/cobra.txt");

/// Each command as `words | handlers | help`.
fn listing(project: &str) -> Vec<String> {
    let answer = Scratch::case(project).json(&["commands"]);
    let items = answer["commands"]["items"].as_array().unwrap();
    let row = |command: &serde_json::Value| {
        let handlers = command["handlers"].as_array().unwrap().iter();
        let handlers: Vec<_> = handlers.map(|it| it["id"].as_str().unwrap()).collect();
        let words = command["words"].as_str().unwrap();
        let help = command["help"].as_str().unwrap_or_default();
        let row = format!("{words} | {} | {help}", handlers.join(", "));
        row.trim_end_matches([' ', '|']).to_owned()
    };
    items.iter().map(row).collect()
}

#[test]
fn click_commands_have_the_words_of_their_script_and_groups() {
    assert_eq!(
        listing(CLICK),
        [
            "clinic | clinic/cli.py::cli | Run the clinic.",
            "clinic audit |  | Check the records.",
            "clinic audit last-week | clinic/users.py::make_audit.last_week",
            "clinic db | clinic/cli.py::db | Look after the database.",
            "clinic db drop-all | clinic/db.py::drop | Remove them.",
            "clinic db init | clinic/db.py::init_command | Create the tables.",
            "clinic hire | clinic/users.py::add_user",
            "clinic test | clinic/test/__init__.py::check",
            "clinic-report | clinic/report.py::Report.write | Write the report.",
            "flask seed | clinic/web.py::seed",
        ]
    );
}

#[test]
fn typer_apps_nest_flatten_and_collapse() {
    assert_eq!(
        listing(include_str!("../freshness/projects/typer.txt")),
        [
            "shop | shop/main.py::options | Keep a shop.",
            "shop items |  | Manage the items.",
            "shop items add-item | shop/items.py::add_item | Add an item.",
            "shop items count | shop/stock.py::count_stock | Count what is left.",
            "shop version | shop/version.py::version | Print the version.",
            "greet.py | tools/greet.py::greet",
            "once.py | tools/once.py::main | Do it once.",
        ]
    );
}

#[test]
fn argparse_parsers_are_followed_through_variables_and_parameters() {
    assert_eq!(
        listing(include_str!("../freshness/projects/argparse.txt")),
        [
            "tool | tool/__main__.py::main | Build things.",
            "tool build | tool/work.py::build | Build it.",
            "tool clean | tool/work.py::clean",
            "tool lint | tool/__main__.py::main | Check it.",
            "tool remote |  | Talk to a server.",
            "tool remote push | tool/work.py::push",
            "tool watch | tool/work.py::build | Build again.",
        ]
    );
}

#[test]
fn clap_commands_are_handled_by_their_arms() {
    assert_eq!(
        listing(CLAP),
        [
            "stock |  | Keep the stock.",
            "stock add-item | src/work.rs::add | Add an item.",
            "stock db |  | Look after the database.",
            "stock db init_all | src/work.rs::init",
            "stock db wipe | src/main.rs::run | Remove it.",
            "stock status | src/work.rs::status",
            "sync |  | Copy the stock.",
            "sync pull | src/bin/sync/main.rs::pull | Fetch it.",
            "sync remote | src/bin/sync/main.rs::main",
            "sync remote add | src/bin/sync/remote.rs::add",
        ]
    );
}

#[test]
fn cobra_commands_nest_across_files_and_packages() {
    assert_eq!(
        listing(COBRA),
        [
            "hub |  | Work with the hub",
            "hub issue |  | Manage issues",
            "hub issue close",
            "hub issue list | issue/list.go::list",
            "hub issue pin | issue/issue.go::NewCommand",
            "hub version | cmd/version.go::printVersion",
        ]
    );
}

#[test]
fn a_name_narrows_by_words_or_by_code_and_tests_are_only_counted() {
    let scratch = Scratch::case(CLICK);
    let total = |arguments: &[&str]| scratch.json(arguments)["commands"]["total"].clone();
    assert_eq!(total(&["commands", "clinic db"]), json!(3));
    assert_eq!(total(&["commands", "add_user"]), json!(1));
    assert_eq!(total(&["commands", "clinic/db.py"]), json!(2));
    assert_eq!(total(&["commands", "probe", "--tests"]), json!(1));
    assert_holds(&scratch.rkg(&["commands"]), &["2 more in tests"]);
    assert_eq!(scratch.run(&["commands", "nowhere"]).code, Some(1));
}

#[test]
fn impact_reaches_the_command_of_a_handler() {
    let impact = Scratch::case(CLICK).rkg(&["impact", "create_tables"]);
    assert_holds(&impact, &["init_command", "command init", "clinic/db.py:7"]);
}

#[test]
fn what_an_inline_handler_calls_is_reached_from_its_own_command_alone() {
    let reached = |project: &str, name: &str| {
        let impact = Scratch::case(project).json(&["impact", name]);
        let items = impact["matches"][0]["entry_points"]["items"]
            .as_array()
            .unwrap();
        Vec::from_iter(
            items
                .iter()
                .map(|it| it["title"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(reached(CLAP, "init"), ["stock db init_all"]);
    assert_eq!(
        reached(CLAP, "tidy"),
        ["stock add-item", "stock db init_all"]
    );
    assert_eq!(reached(COBRA, "bold"), ["hub issue pin"]);
    assert_eq!(reached(COBRA, "wrap"), ["hub issue list"]);
}

#[test]
fn a_repository_without_commands_says_what_is_read() {
    let listing = Scratch::case("--- app.py\ndef f(): ...").rkg(&["commands"]);
    assert_holds(&listing, &["No commands found", "argparse"]);
}
