//! `workspace`, `deps`, and the packages that `impact` names.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds};

fn project() -> Scratch {
    Scratch::case(include_str!("../freshness/projects/packages.txt"))
}

/// A line for each item of a page, with its values under `keys`.
fn rows(page: &Value, keys: &[&str]) -> Vec<String> {
    fn text(value: &Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text.clone()),
            Value::Array(items) => items.iter().filter_map(text).reduce(|a, b| a + "," + &b),
            Value::Object(_) => text(value.get("name").unwrap_or(&value["version"])),
            _ => None,
        }
    }
    let row = |item: &Value| {
        let cells = keys
            .iter()
            .map(|key| text(&item[key]).unwrap_or("-".into()));
        Vec::from_iter(cells).join(" ")
    };
    page["items"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_workspace_joins_the_packages_that_a_tool_would_take_from_the_repository() {
    let answer = project().json(&["workspace", "--limit", "0"]);
    assert_eq!(answer["in_tests"], 1);
    assert_eq!(
        rows(&answer["workspace"], &["name", "version", "depends_on"]),
        [
            "Rules - -",
            "Web 1.2.3 Rules",
            "example.com/api - example.com/store,example.com/tools",
            "example.com/store - -",
            "example.com/tools - -",
            ":app - :core:seed-data,:legacy",
            "garden - -",
            ":core:seed-data - -",
            ":legacy - -",
            "org.farm:barn 5 org.farm:farm",
            "org.farm:farm 5 -",
            "demo - -",
            "@shop/app - @shop/ui",
            "@shop/ui - -",
            "fields - -",
            "forms - fields",
            "bakery-oven - -",
            "Bakery 1.0 bakery-oven",
            "mill-cli 0.3.0 mill-core",
            "mill-core 2.1.0 -",
            "mill-docs - mill-cli",
            "mill-site - mill-docs",
            "Orchard - Roots",
            "Roots - -",
            "knit - -",
        ]
    );
}

#[test]
fn each_external_dependency_has_its_kind_requirement_and_locked_version() {
    let mut answer = project().json(&["deps", "--limit", "0"]);
    let items = answer["deps"]["items"].as_array_mut().unwrap();
    items.retain(|item| item["target"].is_null());
    let keys = ["package", "name", "kind", "scope", "requirement", "locked"];
    assert_eq!(
        rows(&answer["deps"], &keys),
        [
            "Web Serilog normal - 4.1 4.1.0",
            "example.com/api golang.org/x/sys indirect - v0.26.0 -",
            ":app io.ktor:ktor-client-core normal api 3.0.1 -",
            ":app com.squareup.okio:okio normal implementation 3.+ 3.9.1",
            ":app junit:junit dev testImplementation 4.13.2 -",
            ":core:seed-data org.jetbrains.kotlin:kotlin-test dev commonTest implementation - -",
            ":core:seed-data junit:junit dev testImplementation 4.13.2 -",
            ":legacy com.google.guava:guava normal implementation 33.0 -",
            ":legacy org.projectlombok:lombok normal compileOnly 1.18 -",
            ":legacy junit:junit dev testImplementation 4.13.2 -",
            "org.farm:barn com.google:gson dev - 2.12 -",
            "demo @shop/ui normal - ^1 -",
            "@shop/app react normal - ^18 18.3.1",
            "@shop/app lodash normal - ^3 3.10.1",
            "@shop/ui react peer - >=18 19.0.0",
            "forms zod normal catalog ^3.23 3.23.8",
            "bakery-oven flask optional - ^3 3.1.2",
            "bakery-oven ruff dev lint * -",
            "Bakery Flask normal - [async] >=3.1 3.1.2",
            "Bakery wheat optional fast - -",
            "Bakery pytest dev test - -",
            "mill-core log normal - 0.4 -",
            "mill-core rand normal cfg(unix) 0.8 0.8.5",
            "mill-core serde optional - 1.0 1.0.210",
            "Orchard swift-log normal - from: \"1.5.0\" 1.6.1",
            "knit @babel/core normal - ^7.1 7.25.2",
        ]
    );
}

#[test]
fn a_name_is_a_package_a_dependency_or_a_place() {
    let scratch = project();
    let text = ["mill_core", "flask", "@shop/ui", "serde_derive", "run"]
        .map(|name| format!("$ rkg deps {name}\n{}", scratch.rkg(&["deps", name])));
    insta::assert_snapshot!(text.join("\n"));
    assert_eq!(scratch.run(&["deps", "nothing"]).code, Some(1));
    assert_eq!(scratch.run(&["workspace", "nothing"]).code, Some(1));
}

#[test]
fn impact_names_the_packages_up_to_a_dependency_for_development() {
    let scratch = project();
    let impact = scratch.json(&["impact", "grind"]);
    assert_eq!(
        rows(
            &impact["matches"][0]["packages"],
            &["name", "reason", "through"]
        ),
        [
            "mill-core holds_change -",
            "mill-cli holds_dependents -",
            "mill-docs depends_on mill-cli",
        ]
    );
    let text = scratch.rkg(&["impact", "grind"]);
    assert_holds(
        &text,
        &["3 packages affected:", "rust/crates/docs/Cargo.toml:5"],
    );
}

#[test]
fn review_names_the_packages_that_a_changed_manifest_affects() {
    let scratch = project();
    scratch.commit("Start");
    let path = "rust/crates/cli/Cargo.toml";
    let text = std::fs::read_to_string(scratch.root.join(path)).unwrap();
    scratch.write(path, text + "\nlog = \"0.4\"\n");
    let review = scratch.json(&["review"]);
    let names = review["packages"].as_array().unwrap().iter();
    let names = Vec::from_iter(names.map(|it| &it["name"]));
    assert_eq!(names, ["mill-cli", "mill-docs"]);
}

#[test]
fn a_package_gives_way_to_code_of_its_name() {
    let scratch = Scratch::case(
        "--- pyproject.toml\n[project]\nname = \"oven\"\n--- oven/__init__.py\nheat = 1\n\
         --- web/package.json\n{\"name\": \"dial\"}\n",
    );
    assert!(!scratch.rkg(&["show", "oven"]).contains("pyproject"));
    assert_holds(&scratch.rkg(&["show", "dial"]), &["web/package.json:1"]);
    assert!(!scratch.rkg(&["map"]).contains("dial"));
    assert_eq!(scratch.run(&["search", "dial"]).code, Some(1));
    assert_eq!(scratch.run(&["show", "package"]).code, Some(1));
    scratch.write("web/README.md", "# dial\n");
    assert_holds(&scratch.rkg(&["impact", "dial"]), &["web/package.json:1"]);
}

#[test]
fn credentials_in_an_address_are_never_shown() {
    let scratch = project();
    for question in [
        &["deps", "--limit", "0", "--json"][..],
        &["deps", "wheat"],
        &["show", "python/pyproject.toml"],
    ] {
        let answer = scratch.rkg(question);
        assert!(answer.contains("[hidden]@example.com"), "{answer}");
        assert!(!answer.contains("hunter2"), "{answer}");
    }
}

#[test]
fn a_new_version_resolves_no_other_file() {
    let scratch = project();
    scratch.rkg(&["index"]);
    for (path, old, new) in [
        ("rust/Cargo.toml", "\"1.0\"", "\"1.1\""),
        ("rust/Cargo.lock", "1.0.210", "1.1.7"),
        ("dotnet/Directory.Packages.props", "4.1", "4.2"),
        ("gradle/gradle/libs.versions.toml", "3.0.1", "3.0.2"),
    ] {
        let text = std::fs::read_to_string(scratch.root.join(path)).unwrap();
        scratch.write(path, text.replace(old, new));
        assert_eq!(scratch.json(&["index"])["resolved"], json!(1), "{path}");
    }
    let serde = scratch.json(&["deps", "serde"]);
    assert_eq!(
        rows(&serde["dependents"], &["requirement", "locked"]),
        ["1.1 1.1.7"]
    );
}

#[test]
fn what_cannot_be_read_is_named_with_the_cause() {
    let scratch = project();
    scratch.write(
        "maven/barn/pom.xml",
        "<project>\n<dependencies>\n</project>",
    );
    scratch.write("rust/Cargo.lock", vec![b'\n'; 17 << 20]);
    scratch.write("npm/package-lock.json", "<<<<<<< HEAD\n");
    assert_holds(
        &scratch.rkg(&["status"]),
        &["maven/barn/pom.xml", "at line 3"],
    );
    assert_holds(
        &scratch.rkg(&["deps", "--limit", "0"]),
        &[
            "The versions in rust/Cargo.lock are left out: larger than the limit of 16 MiB.",
            "The versions in npm/package-lock.json are left out: expected value at line 1",
            "maven/barn/pom.xml could not be read",
        ],
    );
}

#[test]
fn without_manifests_there_is_a_sentence() {
    let scratch = Scratch::case("--- app.py\ndef f(): ...\n");
    for command in ["workspace", "deps"] {
        assert_holds(&scratch.rkg(&[command]), &["No package found."]);
    }
}
