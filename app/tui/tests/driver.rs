//! The real state and workers over a real index, with a screen in memory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::backend::TestBackend;
use ratatui::layout::Size;
use rkg_query::{Call, DEFAULT_SUITE, Format, Output, Question, Repository, journal_time};
use rkg_themes::Theme;
use tempfile::TempDir;

use crate::clipboard::Copied;
use crate::config::Config;
use crate::config::keys::Key;
use crate::tui::event::{Effect, Event};
use crate::tui::freshness::read_journal;
use crate::tui::state::State;
use crate::tui::update::update;
use crate::tui::workers::Workers;
use crate::tui::{Options, view};

pub struct Driver {
    pub state: State,
    pub clipboard: String,
    /// The file and line of each visit to the editor.
    pub edits: Vec<(PathBuf, usize)>,
    workers: Workers,
    events: Receiver<Event>,
    theme: Theme,
    folder: TempDir,
}

impl Driver {
    /// The Python half of `fixtures/shop`, indexed.
    pub fn shop(symbol: Option<&str>) -> Driver {
        let mut driver = Driver::new(symbol);
        driver.stock_the_shop();
        driver.start().wait();
        driver
    }

    /// The same, committed, and then changed by `edit`.
    pub fn reviewing(edit: impl FnOnce(&Driver)) -> Driver {
        let mut driver = Driver::new(None);
        driver.stock_the_shop();
        driver.git(&["init", "-q", "-b", "main"]);
        driver.commit();
        edit(&driver);
        driver.start().wait();
        driver
    }

    pub fn over(files: &[(&str, &str)], symbol: Option<&str>) -> Driver {
        let mut driver = Driver::starting(files, symbol);
        driver.wait();
        driver
    }

    /// As it is for its first frame: no worker has been heard from.
    pub fn starting(files: &[(&str, &str)], symbol: Option<&str>) -> Driver {
        let mut driver = Driver::new(symbol);
        for (path, text) in files {
            driver.write(path, text);
        }
        driver.start();
        driver
    }

    fn new(symbol: Option<&str>) -> Driver {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("shop");
        fs::create_dir_all(root.join(".git")).unwrap();
        let repository = Repository::open_isolated(&root).unwrap();
        let options = Options {
            symbol: symbol.map(str::to_owned),
            ..Options::default()
        };
        let (sender, events) = mpsc::channel();
        Driver {
            state: State::new(&repository, &options, Config::default()),
            clipboard: String::new(),
            edits: Vec::new(),
            workers: Workers::start(repository, &sender),
            events,
            theme: Theme::default(),
            folder,
        }
    }

    fn start(&mut self) -> &mut Driver {
        self.send(Event::Resize(Size::new(120, 36)));
        self
    }

    fn stock_the_shop(&self) {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/shop");
        for folder in ["shop", "tests"] {
            for entry in fs::read_dir(fixture.join(folder)).unwrap().flatten() {
                if let Ok(text) = fs::read_to_string(entry.path()) {
                    self.write(&format!("{folder}/{}", entry.file_name().display()), &text);
                }
            }
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        let file = self.state.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.state.root.join(path)).unwrap();
        assert!(text.contains(old), "no `{old}` in {path}");
        self.write(path, &text.replacen(old, new, 1));
    }

    pub fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(&self.state.root).env_clear();
        git.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        // A commit's id is in the review's pack, and so in the counts of tokens on the screen.
        for date in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
            git.env(date, "2024-01-01T00:00:00Z");
        }
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        assert!(git.args(arguments).status().unwrap().success());
    }

    pub fn commit(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "-m", "Keep shop"]);
    }

    pub fn import_coverage(&self, report: &str) {
        let file = self.folder.path().join("lcov.info");
        fs::write(&file, report).unwrap();
        let repository = Repository::open_isolated(&self.state.root).unwrap();
        let view = repository.view(None, &|_| {}).unwrap();
        view.import_coverage(&file, DEFAULT_SUITE).unwrap();
    }

    /// Journals a call as the server does, and tells the state as the watcher does.
    pub fn serve(
        &mut self,
        tool: &str,
        name: &str,
        question: fn(String) -> Question,
    ) -> &mut Driver {
        let repository = Repository::open_isolated(&self.state.root).unwrap();
        let view = repository.view(None, &|_| {}).unwrap();
        let output = Output::new(Format::Markdown);
        let reply = view.reply(&question(name.to_owned()), &output).unwrap();
        let call = Call {
            time: journal_time(),
            client: "codex".to_owned(),
            tool: tool.to_owned(),
            arguments: serde_json::json!({"name": name}).to_string(),
            reply: reply.text,
            ..Call::default()
        };
        let call = reply.delivery.complete(call, Some(&view)).unwrap();
        assert!(repository.try_journal(&[call]).unwrap());
        self.send(read_journal(&repository));
        self
    }

    /// Keys as the config file spells them, and other words letter by letter. All are sent
    /// before any answer is read, as by the fastest typist.
    pub fn keys(&mut self, keys: &str) -> &mut Driver {
        for word in keys.split_whitespace() {
            match word.parse::<Key>() {
                Ok(key) => self.send(Event::Key(KeyEvent::new(key.code, key.modifiers))),
                Err(_) => {
                    for letter in word.chars() {
                        self.send(Event::Key(KeyCode::Char(letter).into()));
                    }
                }
            }
        }
        self.wait()
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Driver {
        self.send(Event::Resize(Size { width, height }));
        self.wait()
    }

    /// Clicks the first place where the screen shows `text`.
    pub fn click(&mut self, text: &str) -> &mut Driver {
        let screen = self.screen();
        let mut lines = screen.lines().enumerate();
        let found = lines.find_map(|(row, line)| Some((row, line.split_once(text)?.0)));
        let (row, before) = found.unwrap_or_else(|| panic!("no `{text}` in\n{screen}"));
        self.send(Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: before.chars().count() as u16,
            row: row as u16,
            modifiers: KeyModifiers::NONE,
        }));
        self.wait()
    }

    pub fn send(&mut self, event: Event) {
        for effect in update(&mut self.state, event) {
            match effect {
                Effect::Work(work) => self.workers.start_work(work),
                Effect::Continue => self.send(Event::Continue),
                Effect::Mark(marks) => self.send(Event::Marked(self.workers.mark(&marks))),
                Effect::Edit { path, line, .. } => self.edits.push((path, line)),
                Effect::Copy { what, text } => {
                    self.clipboard = text;
                    self.send(Event::Copied(what, Ok(Copied::ToSystem)));
                }
                _ => panic!("this effect needs a terminal"),
            }
        }
    }

    pub fn wait(&mut self) -> &mut Driver {
        while self.state.is_busy() {
            let event = self.events.recv_timeout(Duration::from_secs(60));
            self.send(event.expect("a worker owes an answer"));
        }
        assert!(self.state.held_keys.is_empty(), "keys are held for ever");
        self
    }

    pub fn screen(&self) -> String {
        let Size { width, height } = self.state.size;
        let mut terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
        let drawn = terminal.draw(|frame| view::draw(frame, &self.state, &self.theme));
        let rows = drawn
            .unwrap()
            .buffer
            .content
            .chunks(usize::from(width.max(1)));
        let lines = rows.map(|row| {
            let line: String = row.iter().map(|cell| cell.symbol()).collect();
            format!("{}\n", line.trim_end())
        });
        lines.collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Driver {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Driver {
        let screen = self.screen();
        assert!(!screen.contains(text), "`{text}` is in\n{screen}");
        self
    }
}
