//! `rkg model`, the joins of models to mirrors and columns, and what review says of those.

use serde_json::{Value, json};

use crate::support::{Mcp, Scratch, assert_holds, tokens};

const PROJECT: &str = include_str!("../freshness/projects/models.txt");

fn items(page: &Value) -> &[Value] {
    page["items"].as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The first model that a name stands for.
fn model(scratch: &Scratch, name: &str) -> Value {
    scratch.json(&["model", name])["models"]["items"][0].take()
}

/// One key of each of a model's fields.
fn of_fields(model: &Value, pointer: &str) -> Value {
    let fields = model["fields"].as_array().unwrap().iter();
    (fields.map(|field| field.pointer(pointer).unwrap().clone())).collect()
}

/// The graph's edges that a rule made, each as `line kind target`, without the target's path.
fn joins(scratch: &Scratch, rules: &[&str]) -> Vec<String> {
    let graph = scratch.rkg(&["export", "graph"]);
    let rows = graph.lines().map(|row| serde_json::from_str(row).unwrap());
    let rows = rows.filter(|row: &Value| rules.iter().any(|it| row["wiring"]["rule"] == *it));
    let rows = rows.filter_map(|row| {
        let (_, target) = row["target"].as_str()?.split_once("::")?;
        Some(format!("{} {} {target}", row["line"], text(&row["kind"])))
    });
    rows.collect()
}

#[test]
fn each_framework_is_listed_and_no_look_alike_is() {
    insta::assert_snapshot!(Scratch::case(PROJECT).rkg(&["model"]));
}

#[test]
fn a_model_has_its_fields_with_all_that_is_known_of_them() {
    let scratch = Scratch::case(PROJECT);
    let names = "Inmate ward/models.py::Bed InmateRecord Event InmateDto Visit Gate";
    let models = names.split(' ').map(|name| scratch.rkg(&["model", name]));
    insta::assert_snapshot!(Vec::from_iter(models).join("\n"));
}

#[test]
fn a_field_has_its_keys_in_json() {
    let inmate = model(&Scratch::case(PROJECT), "Inmate.born_on");
    assert_eq!(inmate["framework"], "pydantic");
    assert_eq!(inmate["bases"], json!(["ward/base.py::Stored"]));
    assert_eq!(inmate["field_count"], 6);
    let field = &inmate["fields"][0];
    assert_eq!(field["type"], "str");
    assert_eq!(field["serialised_name"], "birth_date");
    assert_eq!(field["validators"][0]["name"], "is_past");
    assert_eq!(
        field["mirrors"][0]["id"],
        "client/Inmate.kt::InmateDto.born"
    );
    let read = &items(&field["reads"])[0];
    assert_eq!(read["certainty"], "heuristic");
    assert_eq!(read["wiring"]["rule"], "pandas");
}

#[test]
fn a_name_is_a_model_a_field_a_column_or_a_place() {
    let scratch = Scratch::case(PROJECT);
    assert_eq!(scratch.json(&["model", "phone"])["models"]["total"], 2);
    let answer = scratch.json(&["model", "name"]);
    assert_eq!(answer["models"]["total"], 2);
    let column = &items(&answer["columns"])[0];
    assert_eq!(column["uses"][0]["path"], "ward/towns.ipynb");
    assert_holds(&scratch.rkg(&["model", "twice"]), &["1 write"]);

    let missing = scratch.run(&["model", "Inmat"]);
    assert_eq!(missing.code, Some(1));
    assert_holds(&(missing.stdout + &missing.stderr), &["InmateDto"]);
}

#[test]
fn a_budget_is_kept_and_mcp_gives_the_same_list() {
    let scratch = Scratch::case(PROJECT);
    let brief = scratch.rkg(&["model", "Inmate", "--budget", "200"]);
    assert!(tokens(&brief) <= 200);
    assert_holds(&brief, &["of 6 fields. Name a field, or raise --budget."]);
    assert_eq!(
        Mcp::start(&scratch).call("get_overview", json!({"topic": "model"})),
        scratch.rkg(&["model", "--format", "markdown"])
    );
}

#[test]
fn tests_are_hidden_unless_asked_for() {
    let scratch = Scratch::case(PROJECT);
    let test = "from ward.base import Stored\n\nclass Stub(Stored):\n    flag: bool\n";
    scratch.write("tests/test_stub.py", test);
    assert_holds(&scratch.rkg(&["model"]), &["1 more in tests"]);
    assert_holds(&scratch.rkg(&["model", "--tests"]), &["Stub"]);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = Scratch::case(PROJECT);
    let saved = Scratch::case(PROJECT);
    for path in ["ward/models.py", "worker/src/lib.rs", "client/Inmate.kt"] {
        let text = std::fs::read_to_string(clean.root.join(path)).unwrap();
        let text = text.trim_end().replace('\n', "\r\n");
        saved.write(path, format!("\u{feff}{text}"));
    }
    for name in ["Inmate", "InmateRecord", "InmateDto"] {
        assert_eq!(saved.rkg(&["model", name]), clean.rkg(&["model", name]));
    }
}

#[test]
fn settings_are_read_wherever_python_has_them() {
    let scratch = Scratch::case(
        r#"--- all.py
from dataclasses import InitVar, dataclass
from pydantic import BaseModel, computed_field

class Old(BaseModel):
    model_config: dict
    class Config:
        orm_mode = True

class New(BaseModel, frozen=True):
    model_config = {"extra": "forbid"}
    @computed_field(alias="Area")
    @property
    def area(self) -> int: ...

@dataclass(order=True)
class Plain:
    seed: InitVar[int]
    size: int
"#,
    );
    let [old, new, plain] = ["Old", "New", "Plain"].map(|name| model(&scratch, name));
    assert_eq!(old["settings"], json!(["orm_mode = True"]));
    assert_eq!(of_fields(&old, "/symbol/name"), json!(["model_config"]));
    assert_eq!(
        new["settings"],
        json!(["frozen=True", r#""extra": "forbid""#])
    );
    assert_eq!(of_fields(&new, "/serialised_name"), json!(["Area"]));
    assert_eq!(of_fields(&new, "/type"), json!(["int"]));
    assert_eq!(plain["settings"], json!(["order=True"]));
    assert_eq!(of_fields(&plain, "/symbol/name"), json!(["size"]));
}

const SHOP: &str = "--- models.py
from dataclasses import dataclass

@dataclass
class Company:
    id: int
    name: str
    tax_number: str
    target: int

@dataclass
class Town:
    id: int
    name: str
--- report.py
import pandas as pd
";

/// What the columns in this code are joined to. Its first line is line 2.
fn columns(code: &str) -> Vec<String> {
    joins(&Scratch::case(&format!("{SHOP}{code}")), &["pandas"])
}

#[test]
fn plain_words_alone_join_nothing() {
    let code = r#"df = pd.read_csv("a.csv")
df[["id", "name"]].groupby("id")
pd.read_csv("b.csv")["target"]
settings = {"tax_number": 1}
settings["tax_number"]
"#;
    assert_eq!(columns(code), [""; 0]);
}

#[test]
fn a_telling_column_joins_the_rest_of_its_table_and_no_other() {
    let code = r#"df = pd.read_csv("a.csv")
big = df[df["tax_number"] > 0]
big["name"] = ""
df = pd.read_csv("b.csv")
df["id"]
def other(big: pd.DataFrame):
    return big["id"]
big["id"]
"#;
    assert_eq!(
        columns(code),
        [
            "3 reads Company.tax_number",
            "4 writes Company.name",
            "9 reads Company.id"
        ]
    );
}

#[test]
fn a_rare_name_in_a_wide_table_joins_only_itself() {
    let code = r#"df = pd.read_csv("a.csv")
df[["tax_number", "name", "a", "b", "c", "d", "e"]]
"#;
    assert_eq!(columns(code), ["3 reads Company.tax_number"]);
}

#[test]
fn tables_from_one_loader_are_not_one_table() {
    let code = r#"class Store:
    def load(self, name) -> pd.DataFrame: ...
store = Store()
first = store.load("a")
second = store.load("b")
first["tax_number"], second["name"]
"#;
    assert_eq!(columns(code), ["7 reads Company.tax_number"]);
}

#[test]
fn a_table_that_is_named_after_a_model_has_its_fields() {
    let code = r#"def f(old_towns_df: pd.DataFrame, companies_by_town: pd.DataFrame):
    old_towns_df["name"]
    for row in companies_by_town.itertuples():
        [row.id for row in old_towns_df.itertuples()]
        row.id
"#;
    assert_eq!(
        columns(code),
        ["3 reads Town.name", "5 reads Town.id", "6 reads Company.id"]
    );
}

#[test]
fn columns_are_found_in_each_way_of_naming_them() {
    let scratch = Scratch::case(
        r#"--- report.py
import pandas as pd
import polars as pl
KEY = "a"
df = pd.read_csv("x.csv", usecols=[KEY])
sums = df.groupby("b", as_index=False)["c"].sum()
sums.loc[:, ["d"]]
df.agg(e=pd.NamedAgg(column="f", aggfunc="sum")).rename(columns={"g": "h"})
df.columns = ["i"]
df["j"]["a row"], df.k, df.shape, df.to_dict()["a key"]
pl.scan_csv("y.csv").with_columns(pl.col("l").alias("m"), n=1)
"#,
    );
    let answer = scratch.json(&["model"]);
    let with = |key: &str| -> String {
        let used = items(&answer["columns"]).iter().filter(|it| it[key] != 0);
        used.map(|column| text(&column["name"])).collect()
    };
    assert_eq!([with("reads"), with("writes")], ["abcdfgjkl", "ehimn"]);
}

#[test]
fn mirrors_need_the_name_and_the_fields() {
    let scratch = Scratch::case(
        "--- a.py
from pydantic import BaseModel
class Hook(BaseModel): secret_key: str
class HookOut(BaseModel): secret_key: str
class Source(BaseModel):
    uid: str
    owner: str
class Page(BaseModel):
    id: int
    words: int
--- Cargo.toml
[package]
name = \"a\"
--- src/lib.rs
use serde::Serialize;
#[derive(Serialize)] struct Hook { secret_key: String }
#[derive(Serialize)] struct HookOut { secret_key: String }
#[derive(Serialize)] struct Source { uid: String, #[serde(flatten)] kind: Kind }
#[derive(Serialize)] enum Kind { A, B, C, D, E }
#[derive(Serialize)] struct Page { id: u8, colour: u8 }
",
    );
    let answer = scratch.json(&["model", "a.py"]);
    let mirrors = |model: &Value| -> Value {
        let mirrors = model["mirrors"].as_array().unwrap().iter();
        mirrors.map(|it| it["name"].clone()).collect()
    };
    assert_eq!(
        Value::from_iter(items(&answer["models"]).iter().map(mirrors)),
        json!([["Hook"], ["HookOut"], ["Source"], []])
    );
}

#[test]
fn impact_crosses_to_mirrors_and_columns() {
    let impact = Scratch::case(PROJECT).rkg(&["impact", "Inmate.born_on"]);
    let places = [
        "client/Inmate.kt:9",
        "worker/src/lib.rs:36",
        "ward/report.py:6",
    ];
    assert_holds(&impact, &places);
    assert!(!impact.contains("towns.ipynb"), "{impact}");
}

/// The findings about uses, once each `old` has become its `new` in its file.
fn findings_after(edits: &[(&str, &str, &str)]) -> Vec<String> {
    let scratch = Scratch::case(PROJECT);
    scratch.commit("Begin");
    for (path, old, new) in edits {
        let text = std::fs::read_to_string(scratch.root.join(path)).unwrap();
        assert!(text.contains(old), "no `{old}`");
        scratch.write(path, text.replace(old, new));
    }
    let review = scratch.json(&["review"]);
    let findings = review["findings"].as_array().unwrap().iter();
    let findings = findings.filter(|it| it["kind"] != "no_test_found");
    let row = |it: &Value| {
        let [kind, path, message] = ["kind", "path", "message"].map(|key| text(&it[key]));
        format!("{kind} {path}:{} {message}", it["line"])
    };
    findings.map(row).collect()
}

const PYTHON: &str = "ward/models.py";
const RUST: &str = "worker/src/lib.rs";
const KOTLIN: &str = "client/Inmate.kt";

#[test]
fn review_names_what_a_changed_field_leaves_behind() {
    let edits = [
        (PYTHON, "    name: str", "    title: str"),
        (PYTHON, "birth_date", "dob"),
        (PYTHON, "Annotated[int", "Annotated[str"),
        (PYTHON, "    floor:", "    # floor:"),
        (RUST, r#"rename = "name""#, "skip"),
        (RUST, "camelCase", "UPPERCASE"),
        (RUST, "#[derive(Read)]", ""),
        (KOTLIN, r#""birth_date""#, r#""birthDate""#),
        (KOTLIN, "val born", "val bornOn"),
    ];
    let reviews = edits.map(|edit @ (_, old, new)| {
        let findings = findings_after(&[edit]).join("\n");
        format!("{} -> {}\n{findings}\n", old.trim(), new.trim())
    });
    insta::assert_snapshot!(reviews.join("\n"));
}

#[test]
fn review_is_silent_while_the_serialised_form_holds() {
    for edit in [
        (PYTHON, "born_on", "born"),
        (PYTHON, "ge=0", "ge=1"),
        (RUST, "pub full_name", "full_name"),
        (RUST, "InmateRecord", "Guest"),
    ] {
        assert_eq!(findings_after(&[edit]), [""; 0], "{edit:?}");
    }
}

#[test]
fn review_is_silent_about_a_field_that_moved_to_a_base() {
    let findings = findings_after(&[
        (PYTHON, "    floor:", "    # floor:"),
        ("ward/base.py", "id: int", "id: int\n    floor: int = 2"),
    ]);
    assert_eq!(findings, [""; 0]);
}

#[test]
fn review_names_only_the_counterparts_that_the_change_forgot() {
    let findings = findings_after(&[
        (PYTHON, "birth_date", "dob"),
        (KOTLIN, "birth_date", "dob"),
        (
            RUST,
            "    pub birth_date",
            "    #[serde(rename = \"dob\")]\n    pub birth_date",
        ),
    ]);
    let is_the_column = |it: &String| it.starts_with("stale_counterpart ward/report.py:6 ");
    assert!(
        !findings.is_empty() && findings.iter().all(is_the_column),
        "{findings:#?}"
    );
}

#[test]
fn review_tells_twins_of_one_name_apart() {
    let scratch = Scratch::case(PROJECT);
    let twin = "import kotlinx.serialization.*\n@Serializable\nclass Key(val id: Long)\n";
    scratch.write("client/Key.kt", twin);
    scratch.commit("Begin");
    scratch.write("client/Key.kt", twin.replace("Long", "String"));
    let finding = "Key.id mirrors Key.id in client/Key.kt, which was retyped from Long to String";
    assert_holds(&scratch.rkg(&["review"]), &[finding]);
}

#[test]
fn a_removed_model_leaves_its_mirrors_and_columns_but_passes_the_check() {
    let scratch = Scratch::case(PROJECT);
    scratch.commit("Begin");
    scratch.git(&["rm", "-rq", "client"]);
    let review = scratch.rkg(&["review", "--check"]);
    assert_holds(
        &review,
        &[
            "InmateRecord mirrors InmateDto, which was removed",
            "report reads the column of InmateDto.born, which was removed",
        ],
    );
}
