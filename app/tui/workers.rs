//! The threads that index, query and highlight. Each has one place for a pending request, and a
//! newer request takes that place, so a held key never builds a queue.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use rkg_query::{Activity, Marks, Progress, Repository};

use super::bulky::Bulky;
use super::compared::{Compared, Views};
use super::event::{Event, Loaded, Order, Work};
use super::freshness;
use super::lanes::{Generation, Topic};
use super::painter::{self, Commission, Layer};
use super::questions::Question;

/// The least time between two reports of progress, each of which costs a frame.
const PROGRESS_STEP: Duration = Duration::from_millis(50);

type Query = (Generation, Question, Views, Option<Arc<Compared>>);

pub struct Workers {
    repository: Arc<Repository>,
    indexer: Worker<Order>,
    painters: [Worker<Commission>; Layer::ALL.len()],
    askers: Vec<(Topic, Worker<Query>)>,
}

impl Workers {
    pub fn start(repository: Repository, events: &Sender<Event>) -> Workers {
        let repository = Arc::new(repository);
        let shared = repository.clone();
        let indexer = Worker::spawn(events, move |inbox: Inbox<Order>, send| {
            if let Some(notice) = shared.notice() {
                send(Event::Notice(notice));
            }
            while let Some(order) = inbox.next() {
                let loaded = guarded(|| load(&shared, &order, send));
                send(freshness::read_journal(&shared));
                send(Event::Indexed(order.generation, loaded.map(Box::new)));
            }
        });
        let asker = || {
            Worker::spawn(events, |inbox: Inbox<Query>, send| {
                while let Some((generation, question, views, compared)) = inbox.next() {
                    let answer = guarded(|| question.answer(&views, compared.as_deref()));
                    send(Event::Answered(generation, answer));
                }
            })
        };
        let painter = |layer| {
            Worker::spawn(events, move |inbox, send| {
                painter::serve(inbox, &|colours| send(Event::Painted(layer, colours)));
            })
        };
        let topics = Topic::ALL
            .into_iter()
            .filter(|&topic| topic != Topic::Index);
        Workers {
            repository,
            indexer,
            painters: Layer::ALL.map(painter),
            askers: topics.map(|topic| (topic, asker())).collect(),
        }
    }

    /// Passes on what the repository's watcher reports.
    pub fn relay(&self, activities: Receiver<Activity>, events: &Sender<Event>) {
        let (repository, events) = (self.repository.clone(), events.clone());
        let send = move |event| drop(events.send(event));
        thread::spawn(move || freshness::relay(&activities, &repository, &send));
    }

    pub fn start_work(&self, work: Work) {
        match work {
            Work::Index(order) => self.indexer.give(order),
            Work::Paint(layer, commission) => self.painters[layer as usize].give(commission),
            Work::Ask(generation, question, views, compared) => {
                let mut askers = self.askers.iter();
                if let Some((_, asker)) = askers.find(|(topic, _)| *topic == generation.topic) {
                    asker.give((generation, question, views, compared));
                }
            }
        }
    }

    /// Done on the calling thread, so that quitting at once loses no mark.
    pub fn mark(&self, marks: &[(String, Option<u64>)]) -> Result<Marks> {
        for (id, fingerprint) in marks {
            match fingerprint {
                Some(fingerprint) => self.repository.set_mark(id, *fingerprint)?,
                None => self.repository.clear_mark(id)?,
            }
        }
        self.repository.marks()
    }
}

/// Sends an event to the state, if that is still there.
type Report = dyn Fn(Event) + Sync;

fn load(repository: &Repository, order: &Order, send: &Report) -> Result<Loaded> {
    let last_report = Mutex::new(Instant::now());
    let report = |progress: Progress| {
        if let Ok(mut last) = last_report.try_lock()
            && (progress.total == 0 || last.elapsed() >= PROGRESS_STEP)
        {
            *last = Instant::now();
            send(Event::Progress(progress));
        }
    };
    send(Event::Branch(repository.branch()));

    let request = &order.request;
    let (views, compared) = if request.range.is_some() || request.staged {
        let reviewed = repository.review(request, &report)?;
        let compared = Compared::new(&reviewed);
        (Views::Reviewed(Arc::new(Bulky::new(reviewed))), compared)
    } else {
        // Exploring needs no review, and does not wait for one.
        let view = repository.view(request.at.as_deref(), &report)?;
        let generation = view.generation();
        let is_expected = order.reviewed.is_none_or(|it| it == generation);
        let alone = Views::Alone(Arc::new(Bulky::new(view)));
        if is_expected {
            send(Event::Viewed(order.generation, alone.clone()));
        }
        match guarded(|| repository.review(request, &|_| {})) {
            Ok(reviewed) => {
                let compared = Compared::new(&reviewed);
                (Views::Reviewed(Arc::new(Bulky::new(reviewed))), compared)
            }
            Err(error) => (alone, Err(error)),
        }
    };
    // The view remembers it, so the thread that draws need not work it out.
    views.current().generation();
    Ok(Loaded {
        views,
        compared,
        marks: repository.marks(),
        is_live: repository.is_live(),
    })
}

/// Turns a panic into an error on the screen, so that no pane waits for ever.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied());
        let cause = cause.unwrap_or("no message");
        Err(anyhow!("this is a bug in rkg; please report it: {cause}"))
    })
}

/// The thread ends when this is dropped.
struct Worker<T>(Sender<T>);

impl<T: Send + 'static> Worker<T> {
    fn spawn(
        events: &Sender<Event>,
        serve: impl FnOnce(Inbox<T>, &Report) + Send + 'static,
    ) -> Worker<T> {
        let (sender, receiver) = mpsc::channel();
        let events = events.clone();
        thread::spawn(move || serve(Inbox(receiver), &move |event| drop(events.send(event))));
        Worker(sender)
    }

    fn give(&self, request: T) {
        // The thread outlives its sender, so this cannot fail.
        drop(self.0.send(request));
    }
}

pub struct Inbox<T>(Receiver<T>);

impl<T> Inbox<T> {
    /// Blocks until there is a request, and gives the newest.
    pub fn next(&self) -> Option<T> {
        let first = self.0.recv().ok()?;
        Some(self.newer().unwrap_or(first))
    }

    /// The newest request that has come since the last was taken.
    pub fn newer(&self) -> Option<T> {
        self.0.try_iter().last()
    }
}
