//! `rkg pipeline`, and what steps add to other answers.

use serde_json::Value;

use crate::support::{Scratch, assert_holds};

const PROJECT: &str = include_str!("../freshness/projects/pipelines.txt");

/// Each pipeline as `symbol: input, step = layer -> function, ..`.
fn listing(name: &str) -> Vec<String> {
    let step = |step: &Value| {
        let mut text = step["text"].as_str().unwrap().to_owned();
        text.extend(step["layer"]["text"].as_str().map(|it| format!(" = {it}")));
        for function in step["functions"].as_array().unwrap() {
            text += &format!(" -> {}", function["id"].as_str().unwrap());
        }
        text
    };
    let row = |pipeline: &Value| {
        let input = Some(&pipeline["input"]).filter(|it| !it.is_null());
        let steps = pipeline["steps"].as_array().unwrap();
        let steps: Vec<_> = input.into_iter().chain(steps).map(step).collect();
        let name = pipeline["symbol"]["name"].as_str().unwrap();
        format!("{name}: {}", steps.join(", "))
    };
    let answer = Scratch::case(PROJECT).json(&["pipeline", name]);
    let items = answer["pipelines"]["items"].as_array().unwrap();
    items.iter().map(row).collect()
}

#[test]
fn fsharp_steps_are_in_the_order_in_which_they_run() {
    assert_eq!(
        listing("fs"),
        [
            "place: text, parse -> fs/Rules.fs::parse, \
             Result.bind validate -> fs/Rules.fs::validate",
            "read: trim -> fs/Rules.fs::trim, parse -> fs/Rules.fs::parse",
            "reread: trim -> fs/Rules.fs::trim, parse -> fs/Rules.fs::parse",
        ]
    );
}

#[test]
fn python_chains_are_known_by_their_library() {
    assert_eq!(
        listing("py/orders.py"),
        [
            "prepare: parse -> py/steps.py::parse, check -> py/steps.py::check",
            "place: text, parse -> py/steps.py::parse, check -> py/steps.py::check",
            "bound: parse(text) -> py/steps.py::parse, bind(check) -> py/steps.py::check, map(str)",
            "table: pd.read_csv(path), pipe(clean) -> py/steps.py::clean, dropna()",
            "tidy: frame, rename(columns=str.lower), pipe(clean) -> py/steps.py::clean",
        ]
    );
}

#[test]
fn a_forward_lists_its_layers_with_their_constructors() {
    assert_eq!(
        listing("py/model.py"),
        ["forward: self.parts.embed = nn.Embedding(9, 4), \
          block = Block() -> py/block.py::Block.forward, self.head = nn.Linear(4, 9), F.softmax"]
    );
    assert_eq!(
        listing("py/block.py")[0].split_once(": ").unwrap().1,
        "nn.Linear(4, 4), nn.ReLU()"
    );
}

#[test]
fn a_flow_is_a_pipeline_and_a_list_is_not() {
    assert_eq!(
        listing("kt"),
        [
            "show: store.prices() -> kt/Store.kt::Store.prices, filter { it > 0 }, \
          map { taxed(it) } -> kt/Store.kt::taxed, collect { println(it) }",
            "scroll: snapshotFlow { 1 }, collect { taxed(it) } -> kt/Store.kt::taxed",
        ]
    );
}

#[test]
fn a_function_finds_the_pipelines_that_it_is_a_step_of() {
    assert_eq!(listing("validate").len(), 1);
    assert_eq!(
        Scratch::case(PROJECT).run(&["pipeline", "nowhere"]).code,
        Some(1)
    );
}

#[test]
fn a_submodule_is_called_by_the_forward_that_applies_it() {
    let callers = Scratch::case(PROJECT).rkg(&["callers", "Block.forward"]);
    assert_holds(&callers, &["Model.forward", "py/model.py:16", "heuristic"]);
}
