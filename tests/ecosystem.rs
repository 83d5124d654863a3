//! What rules about frameworks add, through the built binary.

mod apps;
mod clinic;
mod commands;
mod concurrency;
mod generated;
mod models;
mod packages;
mod pipelines;
mod routes;
mod safety;
mod servers;

use serde_json::json;

use crate::support::{Mcp, Scratch};

#[test]
fn an_unknown_topic_is_refused_with_the_known_ones() {
    let scratch = Scratch::case("--- app.py\ndef f(): ...\n");
    let refusal = Mcp::start(&scratch).refusal("get_overview", json!({"topic": "roots"}));
    assert!(
        refusal.contains("choose one of routes, commands"),
        "{refusal}"
    );
}
