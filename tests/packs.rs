//! Context packs: what they hold, and that they keep to their budget.

use std::collections::HashSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rkg_query::{Detail, Format, Listing, Pack, PackRequest, Repository, View};
use serde_json::Value;

use crate::support::{RKG, Run, Scratch, assert_holds, tokens};

fn view(scratch: &Scratch, at: Option<&str>) -> View {
    let repository = Repository::open_isolated(&scratch.root).unwrap();
    repository.view(at, &|_| {}).unwrap()
}

/// A class of 1,500 lines.
fn ledger() -> String {
    let mut source = "class Ledger:\n    \"\"\"Every account.\"\"\"\n".to_owned();
    for account in 0..100 {
        source += &format!("    def account_{account}(self, amount):\n");
        source.extend((0..13).map(|step| format!("        amount += {step} * {account}\n")));
        source += "        return amount\n";
    }
    source + "\ndef balance():\n    return Ledger().account_77(1)\n"
}

#[test]
fn packs_of_the_shop() {
    let shop = Scratch::shop();
    let pack = |arguments: &str| {
        let words: Vec<_> = arguments.split(' ').collect();
        format!("$ rkg {arguments}\n{}\n", shop.rkg(&words))
    };
    let commands = [
        "context Cart.total",
        "context Cart.total --budget 400",
        "context Cart.total --budget 40",
        "context CardGateway.collect --format text",
        "context Cart --exclude Cart.discount --detail charge=name --budget 500",
        "context rate_for --budget 300 --json",
    ];
    insta::assert_snapshot!(commands.map(pack).concat());
}

#[test]
fn a_huge_class_becomes_an_outline_that_keeps_its_used_members() {
    let scratch = Scratch::new(&[("ledger.py", &ledger())]);
    let pack = scratch.rkg(&["context", "Ledger", "--budget", "500"]);
    assert!((400..=500).contains(&tokens(&pack)), "{pack}");
    assert!(pack.contains(" of 100 members)"), "{pack}");
    assert!(pack.contains("def account_77(self, amount):"), "{pack}");
    assert!(pack.contains("return Ledger().account_77(1)"), "{pack}");
    assert!(!pack.contains("amount +="), "{pack}");
}

#[test]
fn the_target_shrinks_step_by_step_before_it_drops() {
    let shop = Scratch::shop();
    let view = view(&shop, None);
    let mut details = Vec::new();
    for budget in (1..200).rev().step_by(3) {
        let pack = view.pack(&PackRequest::new(vec!["discount".into()], budget));
        details.push(pack.unwrap().items.first().map(|target| target.detail));
    }
    details.dedup();
    let steps = [
        Detail::Body,
        Detail::Excerpt,
        Detail::Signature,
        Detail::Name,
    ];
    assert_eq!(details, [&steps.map(Some)[..], &[None]].concat());
}

#[test]
fn a_long_doc_gives_way_to_the_callers_and_the_code_stays_whole() {
    let doc = "    It says more about the rules that apply here.\n".repeat(30);
    let source = format!("def levy():\n    \"\"\"The tax.\n\n{doc}    \"\"\"\n    return 19\n");
    let caller = |name| format!("def {name}():\n    return levy() + len('{name}')\n");
    let callers = ["buy", "sell", "lend", "rent"].map(caller).concat();
    let scratch = Scratch::new(&[("tax.py", &(source + &callers))]);
    let pack = scratch.rkg(&["context", "levy", "--budget", "550"]);
    assert_holds(
        &pack,
        &["The tax.", "return 19", "len('buy')", "len('rent')"],
    );
    assert!(!pack.contains("It says more"), "{pack}");
    assert!(scratch.rkg(&["context", "levy"]).contains("It says more"));
}

#[test]
fn only_the_imports_that_the_target_uses_are_shown() {
    let source = "\
import json
import numpy as np
import os.path
from shapes import (
    Circle,
    Square,
)
def area(data):
    return np.sum(Square(), os.getcwd(), data.json)
";
    let shapes = "class Circle: pass\nclass Square: pass\n";
    let scratch = Scratch::new(&[("a.py", source), ("shapes.py", shapes)]);
    let imports = "2  import numpy as np\n3  import os.path\n4  from shapes import (\n\
                   6      Square,\n7  )\n";
    let pack = scratch.rkg(&["context", "area"]);
    assert!(pack.contains(&format!("```python\n{imports}```")), "{pack}");
}

#[test]
fn leads_list_what_no_edge_joins_to_the_target_each_with_its_tie() {
    let codec = "\
LIMIT = 9

def encode(frame):
    return pack_header(frame.checksum, frame.window_size)[:LIMIT]

def trim(text):
    return text[-LIMIT:]

def decode(frame):
    return pack_header(frame.checksum, frame.window_size)
";
    let far = "def migrate():\n    yield 1\n\ndef unrelated():\n    pass\n";
    let scratch = Scratch::new(&[("codec.py", codec), ("far.py", far)]);
    scratch.commit("Start");
    let pack = |flags: &[&str]| scratch.rkg(&[&["context", "encode"], flags].concat());
    assert!(!pack(&[]).contains("far.py"));

    scratch.write("codec.py", codec.replace("[:LIMIT]", "[1:LIMIT]"));
    scratch.write("far.py", far.replace('1', "2"));
    scratch.commit("Change both");
    let leads = [
        "## Related in `codec.py`\n\n- line 6 `def trim(text):` same uses\n\
         - line 9 `def decode(frame):` similar\n",
        "## Related in `far.py`\n\n- line 1 `def migrate():` changed with it\n",
    ];
    assert_holds(&pack(&[]), &leads);
    assert!(!pack(&[]).contains("unrelated"));
    assert!(!pack(&["--budget", "1000"]).contains("Related"));

    let chosen = pack(&["--exclude", "trim", "--detail", "migrate=body"]);
    assert!(
        chosen.contains("yield 2") && !chosen.contains("trim"),
        "{chosen}"
    );
}

#[test]
fn a_lead_is_found_by_the_parts_of_its_names_in_the_file_of_a_user() {
    let jar = "def read_cookie_jar(jar_path):\n    return open(jar_path)\n";
    let client = "from jar import read_cookie_jar\n\ndef fetch():\n    read_cookie_jar('a')\n\n\
                  def saveCookieJar(jarPath):\n    open(jarPath, 'w')\n\n\
                  def ping():\n    pass\n\ndef close():\n    yield\n";
    let scratch = Scratch::new(&[("jar.py", jar), ("client.py", client)]);
    let pack = scratch.rkg(&["context", "read_cookie_jar"]);
    assert_holds(&pack, &["- line 6 `def saveCookieJar(jarPath):` similar\n"]);
    assert!(!pack.contains("ping"), "{pack}");
}

#[test]
fn what_rules_add_is_an_item_each_and_generated_code_comes_last() {
    let clinic = Scratch::fixture("clinic");
    let pack = clinic.rkg(&["context", "Patient"]);
    let items = [
        "## `POST /api/patients/admit` `clinic/api.py:10`: uses `Patient` (heuristic: fastapi)\n",
        "## `PatientRecord` `worker/src/main.rs:9-15`: mirrors `Patient` (heuristic: mirror)\n",
        "11      patient_id: u64,\n12      birth_date: String,\n",
        ": reads `Patient.birth_date` (heuristic: pandas)\n",
    ];
    assert_holds(&pack, &items);
    assert_eq!(pack.matches("## `PatientRecord").count(), 1, "{pack}");

    let pack = clinic.rkg(&["context", "PatientDto"]);
    let headings = pack.lines().filter(|line| line.starts_with("## `"));
    let mut generated: Vec<_> = headings.map(|it| it.contains("/generated/")).collect();
    generated.dedup();
    assert_eq!(generated, [false, true], "{pack}");
}

#[cfg(unix)]
#[test]
fn the_command_of_a_pack_prints_that_pack() {
    let shop = Scratch::shop();
    let odd = "-it's {a,b} $HOME.py";
    shop.write(
        odd,
        "from shop import Cart\ndef pay(cart: Cart):\n    cart.total('north')\n",
    );
    shop.commit("Add an oddly named file");
    let request = PackRequest {
        exclude: vec!["shop/cart.py::Cart".into()],
        detail: vec![(format!("{odd}::pay"), Detail::Signature)],
        ..PackRequest::new(vec![format!("{odd}::pay"), "rate_for".into()], 700)
    };
    let pack = view(&shop, Some("HEAD")).pack(&request).unwrap();
    shop.write("shop/tax.py", "");
    shop.commit("Move on");

    let mut shell = shop.command("/bin/sh");
    shell.env("PATH", Path::new(RKG).parent().unwrap());
    assert_eq!(
        Run::of(shell.args(["-c", &pack.command])).succeeded(),
        pack.text
    );
}

#[test]
fn any_request_keeps_to_its_budget() {
    let shop = Scratch::shop();
    shop.write("ledger.py", ledger());
    let wide = format!("def wide():\n    return '{}'\n", "𐍈龘 ".repeat(400));
    shop.write(
        "wide.py",
        wide + "def a(): wide()\nclass B: x = wide(); y = a()\n",
    );
    let view = view(&shop, None);
    let everything = view.find("", &Listing::default()).unwrap().items;
    let mut ids: Vec<_> = everything
        .iter()
        .map(|it| it.symbol.id.to_string())
        .collect();
    ids.retain(|id| !id.contains("account_") || id.ends_with("_77"));

    let pins = proptest::collection::vec((select(ids.clone()), select(&Detail::ALL[..])), 0..3);
    let requests = (
        subsequence(ids.clone(), 1..4),
        subsequence(ids, 0..3),
        pins,
        prop_oneof![1..60_usize, 60..600_usize, 600..2500_usize],
        select(&Format::ALL[..]),
    );
    let config = Config {
        cases: 120,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome =
        TestRunner::new(config).run(&requests, |(symbols, exclude, detail, budget, format)| {
            let request = PackRequest {
                symbols,
                exclude,
                detail,
                budget,
                format,
            };
            let pack = view.pack(&request).unwrap();
            prop_assert_eq!(pack.tokens, tokens(&pack.text));
            prop_assert!(pack.tokens <= budget);
            prop_assert_eq!(&view.pack(&request).unwrap(), &pack);
            assert_items_agree(&pack, &request);
            Ok(())
        });
    outcome.unwrap();
}

fn assert_items_agree(pack: &Pack, request: &PackRequest) {
    let lines: Vec<_> = pack.text.lines().collect();
    for item in &pack.items {
        assert!(!item.reason.is_empty());
        assert!(!request.exclude.contains(&item.symbol.id.to_string()));
        let first = lines[item.line - 1];
        let is_its_row = first.contains(&format!("line {} ", item.symbol.line));
        assert!(first.contains(item.symbol.path.as_str()) || is_its_row);
    }
    if request.format != Format::Json {
        return;
    }
    let json: Value = pack.text.parse().unwrap();
    let mut seen = HashSet::new();
    for item in json["items"].as_array().into_iter().flatten() {
        for run in item["source"].as_array().unwrap() {
            let first = run["line"].as_u64().unwrap();
            for (line, _) in (first..).zip(run["text"].as_str().unwrap().lines()) {
                assert!(
                    seen.insert((&item["path"], line)),
                    "line {line} is repeated"
                );
            }
        }
    }
}
