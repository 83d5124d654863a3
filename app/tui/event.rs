//! What reaches the state, and what it asks of the world.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;
use rkg_query::{Activity, CellLine, Marks, Progress, ReviewRequest};

use super::compared::{Compared, Views};
use super::freshness::Stored;
use super::lanes::Generation;
use super::painter::{Colours, Commission, Layer};
use super::panes::agent::Journal;
use super::questions::{Answer, Question};
use crate::clipboard::Copied;

pub enum Event {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    Resize(Size),
    /// The user is back from another window or from the shell, where files may have changed.
    Returned,
    /// Something on disk has changed that answers depend on.
    Changed(Activity),
    /// Some process has written to `state.db`.
    Stored(Stored),
    Journal(Journal),
    /// Nothing has happened for a while.
    Pause,
    /// A signal asks the program to stop until it is continued.
    #[cfg(unix)]
    Stop,
    /// This signal asks the program to end.
    #[cfg(unix)]
    Terminate(i32),
    InputLost(io::Error),
    Progress(Progress),
    /// The branch that is checked out.
    Branch(Option<String>),
    /// Why the index is not where it usually is.
    Notice(String),
    /// The view, ahead of the review that is still being made.
    Viewed(Generation, Views),
    Indexed(Generation, Result<Box<Loaded>>),
    Answered(Generation, Result<Answer>),
    Painted(Layer, Colours),
    Marked(Result<Marks>),
    /// What was copied, in words, and how it went.
    Copied(String, Result<Copied>),
    Written(PathBuf, io::Result<()>),
    Edited(Result<()>),
    /// The effects before [`Effect::Continue`] are done.
    Continue,
}

pub struct Loaded {
    pub views: Views,
    pub compared: Result<Compared>,
    pub marks: Result<Marks>,
    pub is_live: bool,
}

pub enum Effect {
    Work(Work),
    Copy {
        what: String,
        text: String,
    },
    Write {
        path: PathBuf,
        text: String,
        existing: Existing,
    },
    Edit {
        path: PathBuf,
        line: usize,
        /// In a notebook, where that line is.
        cell: Option<CellLine>,
    },
    /// Store each change's mark with this fingerprint, or clear it.
    Mark(Vec<(String, Option<u64>)>),
    Mouse(bool),
    Suspend,
    /// End as this signal would have, had it not been caught.
    Die(i32),
    /// Come back for the keys that are still held.
    Continue,
}

/// What is done on another thread.
pub enum Work {
    Index(Order),
    Ask(Generation, Question, Views, Option<Arc<Compared>>),
    Paint(Layer, Commission),
}

pub struct Order {
    pub generation: Generation,
    pub request: ReviewRequest,
    /// The generation of the view whose changes are on show. Another must not come without its own.
    pub reviewed: Option<u64>,
}

/// What to do about a file that is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}
