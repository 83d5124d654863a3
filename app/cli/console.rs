//! Data on stdout; progress, notices and errors on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rkg_query::{OnProgress, Progress, Repository, SCORING, Terminal, printable};

/// An update that is quicker than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(200);

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}

/// One line on stderr. With nobody left to read it, there is nothing to be done about a failure.
pub fn notice(message: impl Display) {
    let _ = writeln!(io::stderr(), "rkg: {}", printable(&message.to_string()));
}

/// What stdout can show.
pub fn terminal() -> Terminal {
    if !io::stdout().is_terminal() {
        return Terminal::default();
    }
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let size = crossterm::terminal::size().ok();
    Terminal {
        colour: !is_refused && !is_dumb,
        columns: size.map(|(columns, _)| columns.into()),
    }
}

/// Whether the reader of stdout has gone, as `head` does once it has enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Runs an update of the index: with a bar on a terminal, and elsewhere with one line if it is
/// the first.
pub fn with_progress<T>(
    repository: &Repository,
    update: impl FnOnce(&OnProgress<'_>) -> Result<T>,
) -> Result<T> {
    if let Some(reason) = repository.notice() {
        notice(reason);
    }
    if !io::stderr().is_terminal() && !repository.is_indexed() {
        notice(format_args!("indexing {}", repository.root().display()));
    }
    let started = Instant::now();
    let bar = OnceLock::new();
    let outcome = update(&|progress| {
        if started.elapsed() >= PATIENCE {
            show(bar.get_or_init(new_bar), progress);
        }
    });
    if let Some(bar) = bar.get() {
        bar.finish_and_clear();
    }
    outcome
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}");
    let bar = ProgressBar::new_spinner();
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

fn show(bar: &ProgressBar, Progress { phase, done, total }: Progress) {
    bar.set_message(match total {
        _ if phase == SCORING => format!("Scoring task {done} of {total}"),
        0 => format!("Indexing: {phase}"),
        _ => format!("Indexing: {phase} {done} of {total} files"),
    });
}
