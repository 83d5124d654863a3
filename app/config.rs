//! The user's settings: `config.toml`, and the theme files beside it.
//!
//! A mistake is reported with its file and line, and nothing runs on a half-read file.

pub mod keys;
pub mod tasks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use rkg_query::{DEFAULT_BUDGET, MAX_BUDGET};
use rkg_themes::{Mistake, Theme};
use serde::Deserialize;
use toml::Spanned;

pub use keys::Keymap;

const BUDGETS: std::ops::RangeInclusive<usize> = 100..=MAX_BUDGET;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    /// The tokens that a context pack may take, unless the user says otherwise.
    pub budget: usize,
    pub mouse: bool,
    /// Whether the MCP server writes its calls down.
    pub journal: bool,
    pub keymap: Keymap,
    /// `None` when the user has chosen none.
    theme: Option<Theme>,
    /// Where `config.toml` is, or would be.
    folder: PathBuf,
}

/// Reads `rkg/config.toml` in `$XDG_CONFIG_HOME` or `~/.config`. It need not exist.
pub fn load() -> Result<Config> {
    match etcetera::choose_base_strategy() {
        Ok(folders) => load_from(&folders.config_dir().join("rkg")),
        Err(_no_home_folder) => Ok(Config::default()),
    }
}

/// Whether the MCP server is to journal a call. A client's entry for the server can say no too.
pub fn journals() -> Result<bool> {
    let is_refused = env::var_os("RKG_NO_JOURNAL").is_some_and(|value| !value.is_empty());
    Ok(!is_refused && load()?.journal)
}

fn load_from(folder: &Path) -> Result<Config> {
    let mut config = Config {
        folder: folder.to_owned(),
        ..Config::default()
    };
    let Some(source) = Source::read(folder.join("config.toml"))? else {
        return Ok(config);
    };
    let file: ConfigFile = source.check(toml::from_str(&source.text))?;

    if let Some(name) = &file.theme {
        let theme = config.find_theme(name.get_ref(), folder)?;
        let unknown = || Mistake::at(name, config.unknown_theme(name.get_ref()));
        config.theme = Some(source.check(theme.ok_or_else(unknown))?);
    }
    if let Some(budget) = &file.budget {
        config.budget = source.check(checked_budget(budget))?;
    }
    config.mouse = file.mouse.unwrap_or(config.mouse);
    config.journal = file.journal.unwrap_or(config.journal);

    let mut rebindings: Vec<_> = file
        .keys
        .into_iter()
        .map(|(action, keys)| (action, keys.into_list()))
        .collect();
    rebindings.sort_by_key(|(action, _)| action.span().start);
    config.keymap = source.check(Keymap::with(&rebindings))?;
    Ok(config)
}

impl Default for Config {
    fn default() -> Config {
        Config {
            budget: DEFAULT_BUDGET,
            mouse: true,
            journal: true,
            keymap: Keymap::default(),
            theme: None,
            folder: PathBuf::new(),
        }
    }
}

impl Config {
    /// The theme to draw with. One that the user named, by `flag` or in the file, outranks
    /// `NO_COLOR`, as that convention asks.
    pub fn theme(&self, flag: Option<&str>) -> Result<Theme> {
        let no_color = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let name = match (flag, &self.theme) {
            (Some(name), _) => name,
            (None, Some(theme)) => return Ok(theme.clone()),
            (None, None) if no_color => Theme::COLOURLESS,
            (None, None) => Theme::DEFAULT,
        };
        let theme = self.find_theme(name, Path::new(""))?;
        theme.ok_or_else(|| anyhow!(self.unknown_theme(name)))
    }

    /// A name that ends in `.toml` is a path, starting from `base`.
    fn find_theme(&self, name: &str, base: &Path) -> Result<Option<Theme>> {
        if let Some(theme) = Theme::bundled(name) {
            return Ok(Some(theme));
        }
        let path = match name.ends_with(".toml") {
            true => base.join(name),
            false => self.theme_file(name),
        };
        let source = Source::read(path)?;
        source
            .map(|source| source.check(Theme::parse(&source.text)))
            .transpose()
    }

    fn theme_file(&self, name: &str) -> PathBuf {
        self.folder.join("themes").join(format!("{name}.toml"))
    }

    fn unknown_theme(&self, name: &str) -> String {
        if name.ends_with(".toml") {
            return format!("there is no theme file `{name}`; check its path");
        }
        format!(
            "unknown theme `{name}`; use one of {}, or create {}",
            Theme::bundled_names().join(", "),
            self.theme_file(name).display()
        )
    }
}

fn checked_budget(budget: &Spanned<i64>) -> Result<usize, Mistake> {
    let tokens = usize::try_from(*budget.get_ref()).ok();
    let tokens = tokens.filter(|tokens| BUDGETS.contains(tokens));
    tokens.ok_or_else(|| {
        let (least, most) = BUDGETS.into_inner();
        let message = format!("`budget` is {budget}; give from {least} to {most} tokens");
        Mistake::at(budget, message)
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    theme: Option<Spanned<String>>,
    budget: Option<Spanned<i64>>,
    mouse: Option<bool>,
    journal: Option<bool>,
    #[serde(default)]
    keys: BTreeMap<Spanned<String>, Keys>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a key in quotes, or a list of them")]
enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Keys {
    fn into_list(self) -> Vec<String> {
        match self {
            Keys::One(key) => vec![key],
            Keys::Several(keys) => keys,
        }
    }
}

/// A file's text, kept so that a mistake in it can be given a line.
struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    fn read(path: PathBuf) -> Result<Option<Source>> {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Ok(Some(Source { path, text }))
    }

    fn check<T>(&self, result: Result<T, impl Into<Mistake>>) -> Result<T> {
        result.map_err(|mistake| {
            let Mistake { span, message } = mistake.into();
            anyhow!("{}: {message}", self.place(span.start))
        })
    }

    /// `path:line`, for an offset in bytes.
    fn place(&self, offset: usize) -> String {
        let before = self.text.bytes().take(offset);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::actions::Action;

    fn load_files(files: &[(&str, &[u8])]) -> Result<Config, String> {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("themes")).unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let prefix = format!("{}/", folder.path().display());
        match load_from(folder.path()) {
            Ok(config) => Ok(Config {
                folder: PathBuf::new(),
                ..config
            }),
            Err(error) => Err(error.to_string().replace(&prefix, "")),
        }
    }

    fn load_text(text: &str) -> Result<Config, String> {
        load_files(&[("config.toml", text.as_bytes())])
    }

    #[test]
    fn no_file_gives_the_defaults() {
        assert_eq!(load_files(&[]), Ok(Config::default()));
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "theme = 'paper'\nbudget = 4000\nmouse = false\n[keys]\nquit = 'Q'";
        let clean = load_text(text).unwrap();
        assert_eq!((clean.budget, clean.mouse), (4000, false));
        assert_eq!(clean.theme, Theme::bundled("paper"));

        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(load_text(&windows).unwrap(), clean);
        assert_eq!(load_files(&[("config.toml", &utf16)]).unwrap(), clean);
    }

    #[test]
    fn a_default_key_yields_to_the_users() {
        let keymap = load_text("[keys]\nzoom = 'j'").unwrap().keymap;
        let action = |key: &str| keymap.action(key.parse().unwrap());
        assert_eq!(action("j"), Some(Action::Zoom));
        assert_eq!(action("down"), Some(Action::Down));
        assert_eq!(action("z"), None);
    }

    #[test]
    fn two_actions_can_swap_keys() {
        let keymap = load_text("[keys]\nup = 'j'\ndown = ['k', 'space']")
            .unwrap()
            .keymap;
        let action = |key: &str| keymap.action(key.parse().unwrap());
        assert_eq!(action("j"), Some(Action::Up));
        assert_eq!(action("space"), Some(Action::Down));
        assert_eq!(action("up"), None);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let cases = [
            ("mouse = true\ncolour = 'red'", 2, "unknown field `colour`"),
            ("\n\nmouse = 'yes'", 3, "expected a boolean"),
            ("mouse = true\r\ntheme = 'dsk'", 2, "unknown theme `dsk`"),
            ("theme = 'gone.toml'", 1, "no theme file `gone.toml`"),
            ("\nbudget = -5", 2, "`budget` is -5"),
            ("mouse = true\n[keys", 2, "expected `]`"),
            ("[keys]\nzoom = 'Z'\nqit = 'Q'", 3, "unknown action `qit`"),
            ("[keys]\nzoom = 'ctl-x'", 2, "unknown key `ctl-x`"),
            ("[keys]\nzoom = 7", 2, "a key in quotes"),
            ("[keys]\nzoom = 'Z'\ncopy = 'Z'", 3, "bound to `zoom`"),
            ("[keys]\nquit = []", 2, "at least one key"),
        ];
        for (text, line, cause) in cases {
            let error = load_text(text).unwrap_err();
            let place = format!("config.toml:{line}: ");
            assert!(error.starts_with(&place), "{error}");
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn the_users_own_theme_is_found_by_name_and_checked() {
        let with_theme = |theme: &[u8]| {
            load_files(&[
                ("config.toml", b"theme = 'mine'"),
                ("themes/mine.toml", theme),
            ])
        };
        let config = with_theme(b"extends = 'ember'").unwrap();
        assert_eq!(config.theme, Theme::bundled("ember"));

        let error = with_theme(b"[styles]\nmuted = 'gren'").unwrap_err();
        assert!(error.starts_with("themes/mine.toml:2: unknown colour `gren`"));
    }
}
