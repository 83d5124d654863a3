//! Keeps the screen in step with the disk: gathers the watcher's reports into few events, and
//! decides when to refresh.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use rkg_query::{Activity, Marks, Repository};

use super::event::Event;
use super::lanes::Topic;
use super::panes::agent::Journal;
use super::state::State;

/// A save or a checkout is many writes. This long without one ends a burst.
const LULL: Duration = Duration::from_millis(80);
/// A burst that goes on is reported this often.
const LONGEST_BURST: Duration = Duration::from_secs(1);

/// How the panes stand to the files.
#[derive(Debug, Default)]
pub struct Freshness {
    /// Whether changes report themselves.
    pub is_live: bool,
    /// Whether one was reported after the last refresh began.
    pub is_behind: bool,
    /// Whether the refresh under way was caused by one.
    pub is_catching_up: bool,
}

/// What the panes show of `state.db`. Reading it needs no view.
pub struct Stored {
    pub read_at: Instant,
    pub marks: Marks,
}

/// Turns each burst of `activities` into events, and is blocked between bursts.
pub fn relay(activities: &Receiver<Activity>, repository: &Repository, send: &dyn Fn(Event)) {
    let mut coverage = repository.coverage_generation();
    while let Some(burst) = next_burst(activities) {
        for activity in burst {
            if activity != Activity::State {
                send(Event::Changed(activity));
                continue;
            }
            let read_at = Instant::now();
            if let Ok(marks) = repository.marks() {
                send(Event::Stored(Stored { read_at, marks }));
            }
            send(read_journal(repository));
            // Coverage goes into answers, which must then be asked for again.
            let before = std::mem::replace(&mut coverage, repository.coverage_generation());
            if before != coverage {
                send(Event::Changed(activity));
            }
        }
    }
}

pub fn read_journal(repository: &Repository) -> Event {
    Event::Journal(Journal {
        read_at: Instant::now(),
        calls: repository.journal(),
    })
}

/// Each kind once.
fn next_burst(activities: &Receiver<Activity>) -> Option<Vec<Activity>> {
    let mut burst = vec![activities.recv().ok()?];
    let start = Instant::now();
    while start.elapsed() < LONGEST_BURST
        && let Ok(activity) = activities.recv_timeout(LULL)
    {
        if !burst.contains(&activity) {
            burst.push(activity);
        }
    }
    Some(burst)
}

impl State {
    pub fn note_activity(&mut self, activity: Activity) {
        // A commit shows nothing of the work tree, but its view would hold back the index's log.
        if activity == Activity::Files && self.commit().is_some() && !self.is_busy() {
            self.view = None;
        } else {
            self.freshness.is_behind = true;
        }
    }

    /// Starts the refresh that a change calls for, once the workers are done. To start it sooner
    /// would disown their answers, and files that never stop changing would never be shown.
    pub fn catch_up(&mut self) -> bool {
        if self.is_busy() {
            return false;
        }
        self.freshness.is_catching_up = self.freshness.is_behind;
        if self.freshness.is_behind {
            self.refresh();
        }
        self.freshness.is_catching_up
    }

    pub fn take_stored(&mut self, stored: Stored) {
        // A mark made here since then is newer, and its own write is still to be reported.
        if self.marked_at.is_none_or(|at| at < stored.read_at) {
            self.changes.show_marks(stored.marks);
            self.has_marked |= self.lane(Topic::Index).is_pending();
        }
    }
}
