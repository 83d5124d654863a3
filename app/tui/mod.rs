//! The terminal UI.
//!
//! One thread owns the [`State`]. Keys, signals, changes on disk and workers' answers reach it as
//! [`Event`]s on one channel, [`update`] turns each into [`Effect`]s, and this module carries those
//! out. With nothing to do, every thread is blocked.
//!
//! The *subject* is the symbol whose graph, impact and pack are on show.

pub mod actions;
mod agents;
mod answers;
mod branches;
mod bulky;
mod compared;
mod editor;
mod event;
mod exporting;
mod freshness;
mod help;
mod hints;
mod input;
mod lanes;
mod layout;
mod list;
mod mouse;
mod painter;
mod panes;
mod perform;
mod place;
mod questions;
mod reviewing;
mod settle;
mod sights;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod update;
mod view;
mod workers;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, bail};
use rkg_query::{Repository, ReviewRequest};
use rkg_themes::Theme;

use crate::{clipboard, config};
use event::{Effect, Event, Existing};
use state::State;
use terminal::Terminal;
use update::update;
use workers::Workers;

/// How long a frame waits for the answers that a key asked for. Most come sooner, and one whole
/// frame is calmer than three partial ones.
const PATIENCE: Duration = Duration::from_millis(3);

/// After this long without an event the view is let go, and the next key looks for changed files.
const PAUSE: Duration = Duration::from_secs(2);
/// The same for a commit's view, which is dear to remake.
const PAUSE_ON_COMMIT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The first subject, in any form that names a symbol.
    pub symbol: Option<String>,
    /// The state to show, and the base to review it against.
    pub request: ReviewRequest,
    pub theme: Option<String>,
}

pub fn run(repository: Repository, options: Options) -> Result<()> {
    let config = config::load()?;
    let theme = config.theme(options.theme.as_deref())?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        bail!("`rkg tui` needs a terminal; in a script, try `rkg --help`, or `rkg tui --mcp`");
    }
    if env::var_os("TERM").is_some_and(|term| term == "dumb") {
        bail!("`rkg tui` needs a terminal that can move its cursor, and TERM is `dumb`");
    }

    let (sender, events) = mpsc::channel();
    let (reporter, activities) = mpsc::channel();
    let repository = repository.watched_by(move |activity| {
        let _ = reporter.send(activity);
    });
    let session = Session {
        terminal: Terminal::open(config.mouse, sender.clone())?,
        state: State::new(&repository, &options, config),
        workers: Workers::start(repository, &sender),
        events,
        theme,
    };
    session.workers.relay(activities, &sender);
    session.run()
}

struct Session {
    state: State,
    terminal: Terminal,
    workers: Workers,
    events: Receiver<Event>,
    theme: Theme,
}

impl Session {
    fn run(mut self) -> Result<()> {
        self.handle(self.terminal.measure()?)?;
        loop {
            if let Some(ending) = self.state.ending.take() {
                return ending;
            }
            self.terminal
                .draw(|frame| view::draw(frame, &self.state, &self.theme))?;

            let pause = self.state.commit().map_or(PAUSE, |_| PAUSE_ON_COMMIT);
            let event = match self.state.can_rest() {
                true => self.events.recv_timeout(pause).unwrap_or(Event::Pause),
                false => self.events.recv()?,
            };
            self.handle(event)?;

            let deadline = Instant::now() + PATIENCE;
            while let Some(event) = self.next_before(deadline) {
                self.handle(event)?;
            }
        }
    }

    /// An event that belongs in the same frame as the last.
    fn next_before(&self, deadline: Instant) -> Option<Event> {
        let left = deadline.checked_duration_since(Instant::now())?;
        match self.state.is_busy() {
            _ if self.state.ending.is_some() => None,
            true => self.events.recv_timeout(left).ok(),
            false => self.events.try_recv().ok(),
        }
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        for effect in update(&mut self.state, event) {
            if let Some(outcome) = self.carry_out(effect)? {
                self.handle(outcome)?;
            }
        }
        Ok(())
    }

    fn carry_out(&mut self, effect: Effect) -> Result<Option<Event>> {
        match effect {
            Effect::Work(work) => self.workers.start_work(work),
            Effect::Mouse(is_on) => self.terminal.capture_mouse(is_on)?,
            Effect::Die(signal) => self.terminal.die_of(signal)?,
            Effect::Mark(marks) => return Ok(Some(Event::Marked(self.workers.mark(&marks)))),
            Effect::Continue => return Ok(Some(Event::Continue)),
            Effect::Copy { what, text } => {
                return Ok(Some(Event::Copied(what, clipboard::copy(&text))));
            }
            Effect::Write {
                path,
                text,
                existing,
            } => {
                let outcome = write_file(&path, &text, existing);
                return Ok(Some(Event::Written(path, outcome)));
            }
            Effect::Edit { path, line, cell } => {
                self.let_go();
                let line = cell.map_or(line, |cell| editor::line_in_notebook(&path, cell));
                let outcome = match editor::command(&path, line) {
                    Ok(command) => self.terminal.lend(|| editor::run(command))?,
                    Err(error) => Err(error),
                };
                self.handle(self.terminal.measure()?)?;
                return Ok(Some(Event::Edited(outcome)));
            }
            Effect::Suspend => {
                self.let_go();
                self.terminal.suspend()?;
                self.handle(self.terminal.measure()?)?;
                return Ok(Some(Event::Returned));
            }
        }
        Ok(None)
    }

    /// Ends the read transaction before the user goes elsewhere, perhaps for hours.
    fn let_go(&mut self) {
        self.state.view = None;
        bulky::flush();
    }
}

fn write_file(path: &Path, text: &str, existing: Existing) -> io::Result<()> {
    match existing {
        Existing::Keep => fs::File::create_new(path)?.write_all(text.as_bytes()),
        Existing::Replace => fs::write(path, text),
    }
}
