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
