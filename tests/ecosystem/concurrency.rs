//! `rkg concurrency` and `rkg topology`, and what channels add to the uses of a symbol.

use serde_json::json;

use crate::support::{Scratch, assert_holds};

const TOKIO: &str = include_str!("../freshness/projects/tokio.txt");

fn listings(project: &str) -> String {
    let scratch = Scratch::case(project);
    ["concurrency", "topology"]
        .map(|topic| scratch.rkg(&[topic]))
        .join("\n")
}

#[test]
fn tokio_and_threads() {
    insta::assert_snapshot!(listings(TOKIO));
}

#[test]
fn asyncio() {
    insta::assert_snapshot!(listings(include_str!("../freshness/projects/asyncio.txt")));
}

#[test]
fn goroutines() {
    insta::assert_snapshot!(listings(include_str!(
        "../freshness/projects/goroutines.txt"
    )));
}

#[test]
fn kotlin_coroutines() {
    insta::assert_snapshot!(listings(include_str!(
        "../freshness/projects/coroutines.txt"
    )));
}

#[test]
fn swift_tasks() {
    insta::assert_snapshot!(listings(include_str!(
        "../freshness/projects/swift-tasks.txt"
    )));
}

#[test]
fn a_change_to_a_sender_reaches_its_receivers() {
    let scratch = Scratch::case(TOKIO);
    let impact = scratch
        .json(&["impact", "Hub.publish", "--depth", "1"])
        .to_string();
    assert_holds(&impact, &["src/hub.rs::listen"]);
    assert_holds(
        &scratch.rkg(&["callers", "Hub.publish"]),
        &[
            "listen",
            "src/hub.rs:26",
            "heuristic receives channel at src/hub.rs:11",
        ],
    );
    assert_holds(
        &scratch.rkg(&["callers", "news"]),
        &["Hub.publish", "listen"],
    );
    assert!(!scratch.rkg(&["callers", "listen"]).contains("publish"));
}

#[test]
fn review_names_the_receivers_of_an_edited_sender() {
    let scratch = Scratch::case(TOKIO);
    scratch.commit("Begin");
    let text = std::fs::read_to_string(scratch.root.join("src/hub.rs")).unwrap();
    let edited = text.replace("tx.send(String::new())", "tx.send(\"news\".into())");
    scratch.write("src/hub.rs", edited);
    let changes = scratch.json(&["review"])["changes"].to_string();
    assert_holds(&changes, &["Hub.publish", "src/hub.rs::listen"]);
    assert_holds(&scratch.rkg(&["review"]), &["sends to 1 receiver"]);
}

#[test]
fn each_call_of_a_factory_makes_a_channel_of_its_own() {
    let callers = Scratch::case(TOKIO).rkg(&["callers", "ping"]);
    assert_holds(&callers, &["receives channel at src/factory.rs:12"]);
    assert!(!callers.contains("apart"), "{callers}");
}

#[test]
fn a_name_keeps_the_channels_that_it_makes_or_uses() {
    let scratch = Scratch::case(TOKIO);
    let answer = scratch.json(&["topology", "listen"]);
    assert_eq!(answer["topology"]["total"], 1);
    let channel = &answer["topology"]["items"][0];
    assert_eq!(channel["id"], "src/hub.rs::Hub.subscribe.news");
    assert_eq!(
        [&channel["kind"], &channel["capacity"]],
        [&json!("broadcast"), &json!("16")]
    );
    assert_eq!(
        channel["senders"]["items"][0]["symbol"]["id"],
        "src/hub.rs::Hub.publish"
    );

    assert_holds(
        &scratch.rkg(&["topology", "echoes", "--tests"]),
        &["sends", "receives"],
    );
    assert_holds(
        &scratch.rkg(&["topology", "src/lookalike.rs"]),
        &["No channel"],
    );
    assert_eq!(scratch.run(&["topology", "absent"]).code, Some(1));
}

#[test]
fn an_edit_to_one_step_pairs_the_ends_anew() {
    let scratch = Scratch::case(include_str!("../freshness/projects/asyncio.txt"));
    assert_holds(&scratch.rkg(&["topology", "produce"]), &["main.jobs"]);
    scratch.write("app/relay.py", "async def start(queue): ...\n");
    assert_holds(&scratch.rkg(&["topology", "produce"]), &["No channel"]);
    assert_holds(
        &scratch.rkg(&["topology", "main"]),
        &["an end is passed to `start`"],
    );
}

/// Only the declarations that use `threading` are parsed again, and an alias is such a use.
#[test]
fn a_file_with_threads_alone_keeps_their_lines_and_hands_a_queue_to_them() {
    let scratch = Scratch::case(
        "\
--- pool.py
from threading import Thread as Worker

from jobs import drain


class Idle:
    def rest(self):
        return [1,
                2]


def start(inbox):
    Worker(target=drain, args=(inbox,)).start()
--- jobs.py
def drain(source):
    return source.get()
--- main.py
import queue

from pool import start


def main():
    jobs = queue.Queue()
    start(jobs)
    jobs.put(1)",
    );
    let answer = scratch.json(&["topology"]);
    let receiver = &answer["topology"]["items"][0]["receivers"]["items"][0];
    assert_eq!(receiver["symbol"]["id"], "jobs.py::drain");
    assert_eq!(receiver["tasks"][0]["path"], "pool.py");
    assert_eq!(receiver["tasks"][0]["line"], 13);
}
