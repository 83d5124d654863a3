//! `rkg bench`, whose report can go to a file.

use std::fs::{self, OpenOptions};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rkg_query::{BenchRequest, DEFAULT_BUDGET, Format, MINED_TASKS, Repository, Tasks, Terminal};

use super::console;
use super::flags::{self, Formatted};
use crate::config;

#[derive(Debug, Args)]
pub struct Bench {
    /// Take the tasks from this TOML file instead of mining them from history
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How many tasks to mine, from the latest commit back
    #[arg(long, value_name = "N", default_value_t = MINED_TASKS, conflicts_with = "config")]
    tasks: NonZeroUsize,
    /// The o200k tokens that each side may deliver for one task
    #[arg(short, long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    #[arg(value_parser = flags::budget)]
    budget: usize,
    /// Mine the history of this commit, or read a file's tasks at it
    #[arg(long, value_name = "REF")]
    at: Option<String>,
    /// Write the report to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: Formatted,
}

pub fn run(here: &Path, arguments: Bench) -> Result<ExitCode> {
    let tasks = match &arguments.config {
        Some(file) => Tasks::Written(config::tasks::load(&here.join(file))?),
        None => Tasks::Mined(arguments.tasks),
    };
    let output = arguments.output.map(|file| here.join(file));
    if let Some(output) = &output {
        check_writable(output, arguments.config.map(|file| here.join(file)))?;
    }
    let request = BenchRequest {
        tasks,
        budget: arguments.budget,
        at: arguments.at,
    };
    let repository = Repository::open(here)?;
    let benchmark =
        console::with_progress(&repository, |progress| repository.bench(&request, progress))?;

    let format = arguments.format.or(Format::Text);
    match output {
        Some(file) => {
            let report = benchmark.report(format, Terminal::default())?;
            fs::write(&file, report).with_context(|| cannot_write(&file))?;
        }
        None => console::print(&benchmark.report(format, console::terminal())?)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Before the run, which can take minutes. It leaves the file as it was, since the run may fail.
fn check_writable(file: &Path, task_file: Option<PathBuf>) -> Result<()> {
    let real = file.canonicalize().ok();
    ensure!(
        real.is_none() || real != task_file.and_then(|path| path.canonicalize().ok()),
        "{} is the task file; give -o another path",
        file.display()
    );
    let is_new = file.symlink_metadata().is_err();
    let opened = OpenOptions::new().append(true).create(true).open(file);
    drop(opened.with_context(|| cannot_write(file))?);
    if is_new {
        fs::remove_file(file).with_context(|| cannot_write(file))?;
    }
    Ok(())
}

fn cannot_write(file: &Path) -> String {
    format!("cannot write the report to {}", file.display())
}
