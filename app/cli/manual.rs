//! What is written from the definitions of the commands: completions, man pages, and the reference
//! in the docs.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::args::Cli;
use super::console;

pub fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rkg", &mut script);
    console::print(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a page for each command into `folder`, or without one prints that of `rkg` itself.
pub fn man(folder: Option<&Path>) -> Result<ExitCode> {
    let command = Cli::command().disable_help_subcommand(true);
    let Some(folder) = folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        console::print(&String::from_utf8(page)?)?;
        return Ok(ExitCode::SUCCESS);
    };
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use clap::{Arg, Command};

    use super::*;
    use crate::cli::help::GROUPS;
    use crate::generated::assert_current;

    /// Most commands have these, so the reference describes them once, as this one has them.
    const TYPICAL: &str = "callers";

    #[test]
    fn the_reference_has_every_command_and_flag() {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let typical = root.find_subcommand(TYPICAL).unwrap();
        let shared: Vec<_> = typical.get_arguments().filter(|it| is_flag(it)).collect();

        let mut page = String::from("## Shared flags\n\n| flag | meaning |\n|---|---|\n");
        page.extend(shared.iter().map(|flag| row(flag)));
        for (title, names) in GROUPS {
            page += &format!("\n## {title}\n");
            for name in names {
                describe(root.find_subcommand(name).unwrap(), &shared, &mut page);
            }
        }
        assert_current("docs/reference.md", &page);
    }

    fn describe(command: &Command, shared: &[&Arg], page: &mut String) {
        if command.has_subcommands() {
            return (command.get_subcommands()).for_each(|inner| describe(inner, shared, page));
        }
        let positionals = command.get_positionals().map(|it| format!(" {it}"));
        let usage = command.get_bin_name().unwrap().to_owned() + &String::from_iter(positionals);
        *page += &format!("\n### `{usage}`\n\n{}.", command.get_about().unwrap());

        let is_shown = |it: &&Arg| is_flag(it) || it.is_positional() && it.get_help().is_some();
        let is_shared = |arg: &&Arg| shared.iter().any(|it| row(it) == row(arg));
        let arguments = command.get_arguments().filter(is_shown);
        let (common, own): (Vec<_>, Vec<_>) = arguments.partition(is_shared);
        let names: Vec<_> = common.iter().filter_map(|it| it.get_long()).collect();
        if common.len() == shared.len() {
            *page += " It takes every shared flag.";
        } else if !names.is_empty() {
            *page += &format!(" Shared flags: `--{}`.", names.join("`, `--"));
        }
        *page += "\n";
        if !own.is_empty() {
            *page += "\n| argument | meaning |\n|---|---|\n";
            page.extend(own.into_iter().map(row));
        }
    }

    fn is_flag(arg: &Arg) -> bool {
        !arg.is_positional() && !arg.is_hide_set() && arg.get_id() != "help"
    }

    fn row(arg: &Arg) -> String {
        let short = arg.get_short().filter(|_| arg.get_long().is_some());
        let short = short.map(|it| format!("-{it}, ")).unwrap_or_default();
        let mut meaning = arg.get_help().map(ToString::to_string).unwrap_or_default();
        if arg.get_action().takes_values() {
            let values = arg.get_possible_values();
            let values: Vec<_> = values.iter().map(|it| it.get_name()).collect();
            if !values.is_empty() {
                meaning += &format!(": `{}`", values.join("`, `"));
            }
            if let ([usual], false) = (arg.get_default_values(), arg.is_hide_default_value_set()) {
                meaning += &format!(" (default: {})", usual.display());
            }
        }
        let cells = [format!("`{short}{arg}`"), meaning].map(|it| it.replace('|', "\\|"));
        format!("| {} |\n", cells.join(" | "))
    }
}
