//! Writes each call to the journal, on a thread of its own.
//!
//! A call hands over its reply and its view, and is done. Hashing, counting tokens and every
//! wait for `state.db` happen here, and no failure goes further than a line on stderr.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{io, process, thread};

use anyhow::Result;
use rkg_query::{Call, Delivery, Repository, View, describe, printable};

use crate::projects::Projects;

/// Calls are stored after this long without another. A commit holds up the readers of
/// `state.db`, and a burst of calls should not have one between each two.
const LULL: Duration = Duration::from_millis(40);
/// A burst that goes on is stored this often, and a locked file is tried again as often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How long a server that is ending waits for a locked file.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// A client chooses these, so they are cut.
const LONGEST_CLIENT: usize = 100;
const LONGEST_ARGUMENTS: usize = 16 << 10;

/// Whether the user wants a journal. It is asked for each call.
pub type IsWanted = fn() -> Result<bool>;

/// What a reply was made from.
pub(crate) struct Source {
    pub repository: Arc<Repository>,
    pub view: View,
    pub delivery: Delivery,
}

#[derive(Clone)]
pub(crate) struct Journal(Sender<Message>);

enum Message {
    Call(Box<(Call, Option<Source>)>),
    /// Store what there is, waiting this long for a locked file, and then drop the sender.
    Flush(Duration, Sender<()>),
}

impl Journal {
    pub(crate) fn start(projects: Arc<Projects>, is_wanted: IsWanted) -> Journal {
        let (sender, messages) = mpsc::channel();
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut writer = Writer {
            projects,
            is_wanted,
            connection: started.as_micros() as i64 ^ i64::from(process::id()) << 32,
            unstored: Vec::new(),
            complaint: String::new(),
        };
        thread::spawn(move || writer.serve(&messages));
        Journal(sender)
    }

    /// A call without a source goes to the journal of the server's own repository.
    pub(crate) fn record(&self, call: Call, source: Option<Source>) {
        let _ = self.0.send(Message::Call(Box::new((call, source))));
    }

    /// Returns when the calls so far are stored, or the file was found locked.
    pub(crate) fn flush(&self) {
        self.flush_within(Duration::ZERO);
    }

    pub(crate) fn finish(&self) {
        self.flush_within(LAST_WAIT);
    }

    fn flush_within(&self, patience: Duration) {
        let (sender, done) = mpsc::channel();
        let _ = self.0.send(Message::Flush(patience, sender));
        let _ = done.recv();
    }
}

struct Writer {
    projects: Arc<Projects>,
    is_wanted: IsWanted,
    connection: i64,
    unstored: Vec<(Arc<Repository>, Vec<Call>)>,
    /// The last failure that was reported.
    complaint: String,
}

impl Writer {
    fn serve(&mut self, messages: &Receiver<Message>) {
        let (mut pause, mut waiting_since) = (LULL, Instant::now());
        loop {
            let message = match self.unstored.is_empty() {
                true => {
                    let message = messages.recv().map_err(RecvTimeoutError::from);
                    (pause, waiting_since) = (LULL, Instant::now());
                    message
                }
                false => messages.recv_timeout(pause),
            };
            match message {
                Ok(Message::Call(served)) => {
                    if let Err(error) = self.take(served.0, served.1) {
                        self.complain(&error);
                    }
                    if waiting_since.elapsed() < LONGEST_WAIT {
                        continue;
                    }
                    self.store();
                }
                Ok(Message::Flush(patience, _done)) => {
                    let start = Instant::now();
                    while !self.store() && start.elapsed() < patience {
                        thread::sleep(LULL);
                    }
                }
                Err(RecvTimeoutError::Timeout) => drop(self.store()),
                Err(RecvTimeoutError::Disconnected) => return,
            }
            (pause, waiting_since) = ((pause * 2).min(LONGEST_WAIT), Instant::now());
        }
    }

    /// Completes a call at once, so that its view holds no read transaction for long.
    fn take(&mut self, mut call: Call, source: Option<Source>) -> Result<()> {
        if !(self.is_wanted)()? {
            return Ok(());
        }
        call.connection = self.connection;
        cut(&mut call.client, LONGEST_CLIENT);
        cut(&mut call.arguments, LONGEST_ARGUMENTS);
        let (repository, call) = match source {
            Some(it) => (it.repository, it.delivery.complete(call, Some(&it.view))?),
            None => match self.projects.own() {
                Some(own) => (own, Delivery::default().complete(call, None)?),
                None => return Ok(()),
            },
        };

        let mut queues = self.unstored.iter_mut();
        let Some((_, calls)) = queues.find(|(other, _)| other.root() == repository.root()) else {
            self.unstored.push((repository, vec![call]));
            return Ok(());
        };
        let bytes = |calls: &[Call]| calls.iter().map(|it| it.reply.len()).sum::<usize>();
        // No more is held back for a locked file than the journal would keep.
        while calls.len() >= Call::MOST as usize || bytes(calls) > Call::MOST_BYTES as usize {
            calls.remove(0);
        }
        calls.push(call);
        Ok(())
    }

    /// Says whether nothing is left to try again.
    fn store(&mut self) -> bool {
        for (repository, calls) in std::mem::take(&mut self.unstored) {
            match repository.try_journal(&calls) {
                Ok(true) => {}
                Ok(false) => self.unstored.push((repository, calls)),
                Err(error) => self.complain(&error),
            }
        }
        self.unstored.is_empty()
    }

    /// Once for each cause: a client that does not read stderr must not find it full.
    fn complain(&mut self, error: &anyhow::Error) {
        use io::Write;

        let cause = printable(&describe(error)).into_owned();
        if cause != self.complaint {
            let _ = writeln!(io::stderr(), "rkg: calls are not being journaled: {cause}");
            self.complaint = cause;
        }
    }
}

fn cut(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        text.push('…');
    }
}
