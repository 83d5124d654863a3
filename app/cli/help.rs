//! The top-level help, which groups the commands, and clap's errors on one line.

use std::fmt::Write;

use clap::CommandFactory;
use clap::builder::StyledStr;

use super::args::Cli;

pub const GROUPS: [(&str, &[&str]); 11] = [
    ("Interactive", &["tui"]),
    ("Symbols", &["find", "search", "show", "symbols", "files"]),
    (
        "Graph",
        &[
            "callers",
            "callees",
            "types",
            "decorators",
            "imports",
            "imported-by",
            "path",
            "impact",
        ],
    ),
    ("Context", &["context", "explore", "map"]),
    ("Review", &["review"]),
    ("Docs", &["docs", "doc-search"]),
    (
        "Tests",
        &[
            "tests",
            "test-deps",
            "fixtures",
            "coverage",
            "import-coverage",
        ],
    ),
    ("History", &["git", "cochange"]),
    (
        "Ecosystem",
        &[
            "routes",
            "commands",
            "model",
            "pipeline",
            "concurrency",
            "topology",
            "safety",
            "workspace",
            "deps",
            "android",
        ],
    ),
    ("Agents", &["mcp", "install", "uninstall", "hook"]),
    (
        "Upkeep",
        &[
            "init",
            "index",
            "status",
            "db",
            "export",
            "bench",
            "completions",
            "man",
        ],
    ),
];

const EPILOGUE: &str = "\
A SYMBOL is a name (run, Flask.run, Walk::next), an id, path:line or a file.
Every query indexes what has changed first. `rkg COMMAND --help` lists its flags.";

/// The whole command line, with its grouped help.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = StyledStr::new();
    template.push_str("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{title}:{header:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(|it| it.get_about());
            let about = about.cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:15}{literal:#} {about}");
        }
    }
    let _ = write!(
        template,
        "\n{header}Options:{header:#}\n{{options}}\n\n{EPILOGUE}"
    );
    command.help_template(template)
}

/// What is wrong and clap's tips, without the usage that it puts after them.
pub fn one_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let is_advice = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more");
    let parts = text.split("\n\n").take_while(is_advice).map(|part| {
        let part = part.trim().trim_start_matches("error: ");
        let words: Vec<_> = part
            .split_whitespace()
            .filter(|word| *word != "tip:")
            .collect();
        words.join(" ")
    });
    let parts: Vec<_> = parts
        .filter(|part| !part.starts_with("to pass '"))
        .collect();
    format!("{} (see --help)", parts.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let command = Cli::command();
        let declared: Vec<_> = command.get_subcommands().map(|it| it.get_name()).collect();
        let grouped = GROUPS.map(|(_, names)| names).concat();
        assert_eq!(declared, grouped);
    }
}
