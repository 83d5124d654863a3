//! Places that are more than a line of a file.

use insta::assert_snapshot;
use serde_json::json;

use super::driver::Driver;

fn notebook(introduction: &[&str], body: &str) -> String {
    let prose = introduction.iter();
    let mut cells: Vec<_> = prose
        .map(|it| json!({"cell_type": "markdown", "source": it}))
        .collect();
    for source in [&format!("def tidy(rows):\n    {body}"), "%%time\ntidy([])"] {
        cells.push(
            json!({"cell_type": "code", "source": source, "outputs": [{"text": "zanzibar"}]}),
        );
    }
    format!("{:#}", json!({"nbformat": 4, "cells": cells}))
}

#[test]
fn a_notebook_is_numbered_by_cell_on_both_sides_of_a_change() {
    let mut driver = Driver::reviewing(|driver| {
        driver.write("study.ipynb", &notebook(&[], "return rows"));
        driver.commit();
        driver.write("study.ipynb", &notebook(&["# Sales"], "return rows[1:]"));
    });
    assert_snapshot!("notebook", driver.screen());
    driver.keys("d").shows("3:2   tidy([])").lacks("zanzibar");
}

#[test]
fn a_function_that_loses_its_definition_is_explored_in_the_base() {
    let mut driver = Driver::reviewing(|driver| {
        let include = "#include \"parser.h\"\n";
        let main = "int main(void) { return parse(1); }\n";
        driver.write("parser.h", "int parse(int at);\n");
        driver.write(
            "parser.c",
            &format!("{include}int parse(int at) {{ return at; }}\n"),
        );
        driver.write("main.c", &format!("{include}{main}"));
        driver.commit();
        driver.write("parser.c", include);
    });
    assert_snapshot!("lost_definition", driver.screen());
    driver.shows("other places 1").shows("parser.h:1");
}
