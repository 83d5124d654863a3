//! Opening the user's editor at a line.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use rkg_query::CellLine;

/// `path` is absolute, so no editor can take it for an option.
pub fn command(path: &Path, line: usize) -> Result<Command> {
    let mut settings = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    let Some(setting) = settings.find(|setting| !setting.trim().is_empty()) else {
        bail!("no editor is set; set $VISUAL or $EDITOR");
    };
    command_from(&setting, path, line)
}

/// The line of a notebook's JSON that holds a line of a cell, or else the first.
pub fn line_in_notebook(path: &Path, place: CellLine) -> usize {
    let json = fs::read_to_string(path).unwrap_or_default();
    line_in_json(&json, place).unwrap_or(1)
}

/// Jupyter gives each key, and each line of a source, a line of its own. An output may have a
/// `source` too, but deeper than a cell's.
fn line_in_json(json: &str, place: CellLine) -> Option<usize> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut sources: Vec<_> = (1..)
        .zip(json.lines())
        .filter(|(_, line)| line.trim_start().starts_with("\"source\":"))
        .collect();
    let least = sources.iter().map(|(_, line)| depth(line)).min()?;
    sources.retain(|(_, line)| depth(line) == least);
    let (number, line) = sources.get(place.cell as usize - 1)?;
    Some(
        number
            + if line.ends_with('[') {
                place.line as usize
            } else {
                0
            },
    )
}

pub fn run(mut command: Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command
        .status()
        .with_context(|| format!("cannot start the editor `{program}`"))?;
    if !status.success() {
        bail!("the editor `{program}` ended with {status}");
    }
    Ok(())
}

fn command_from(setting: &str, path: &Path, line: usize) -> Result<Command> {
    let words = shlex::split(setting)
        .with_context(|| format!("cannot read the editor command `{setting}`"))?;
    let (program, arguments) = words.split_first().context("the editor command is empty")?;
    let mut command = Command::new(program);
    command.args(arguments);

    let mut place = path.as_os_str().to_owned();
    place.push(format!(":{line}"));
    let name = Path::new(program).file_stem().unwrap_or_default();
    match name.to_str().unwrap_or_default() {
        "code" | "code-insiders" | "codium" | "cursor" => command.arg("--goto").arg(place),
        "hx" | "helix" | "subl" | "zed" => command.arg(place),
        "idea" | "pycharm" | "kate" => command.arg("--line").arg(line.to_string()).arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_a_cell_is_found_in_the_json() {
        let notebook = serde_json::json!({"cells": [
            {"outputs": [{"source": []}], "source": "a"},
            {"source": ["b\n", "c"]},
        ]});
        let json = serde_json::to_string_pretty(&notebook).unwrap();
        let line = line_in_json(&json, CellLine { cell: 2, line: 2 }).unwrap();
        assert_eq!(json.lines().nth(line - 1).unwrap().trim(), "\"c\"");
    }

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let cases: [(&str, &[&str]); 3] = [
            ("'/my bin/vim' -p", &["-p", "+7", "/a b;.py"]),
            ("code --wait", &["--wait", "--goto", "/a b;.py:7"]),
            ("/usr/bin/hx", &["/a b;.py:7"]),
        ];
        for (setting, arguments) in cases {
            let command = command_from(setting, Path::new("/a b;.py"), 7).unwrap();
            assert_eq!(command.get_args().collect::<Vec<_>>(), arguments);
        }
    }
}
