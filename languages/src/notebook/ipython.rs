//! From a code cell to plain Python, line for line.
//!
//! As in IPython, a magic, a shell escape or a request for help is one only where a statement
//! starts: inside brackets `%` is an operator, and inside a string it is text.

/// Stands for the value of a magic or of a shell command. Nothing declares it.
pub const RESULT: &str = "__magic__";

/// The magics that run the Python which follows them, each with its options that take a value.
const RUNNERS: &[(&str, &str)] = &[
    ("time", ""),
    ("timeit", "nrpv"),
    ("prun", "DlsT"),
    ("debug", "b"),
    ("lprun", "fmDTu"),
    ("mprun", "fT"),
    ("memit", "rti"),
];

/// In a cell of one line, a magic needs no `%`. These are the ones that people write so.
const BARE_MAGICS: &[&str] = &[
    "cat",
    "cd",
    "conda",
    "cp",
    "env",
    "load_ext",
    "ls",
    "matplotlib",
    "mkdir",
    "mv",
    "pip",
    "rm",
    "run",
    "time",
    "timeit",
];

/// Fills in `python`, which has an empty line for each of `lines`. A statement that is still open
/// at the end would swallow the cells below, so it is left out, and its position is returned.
pub fn translate(lines: &[&str], python: &mut [String]) -> Option<usize> {
    let written = || lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written().next().map_or("", |line| indentation(line));
    let is_one_line = written().nth(1).is_none();
    let is_pasted = written()
        .next()
        .is_some_and(|it| it.trim_start().starts_with(">>> "));

    let mut scanner = Scanner::default();
    let mut start = 0;
    let mut is_command_continued = false;
    for (at, line) in lines.iter().enumerate() {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let line = if is_pasted {
            without_prompt(line)
        } else {
            line
        };
        if is_command_continued {
            is_command_continued = line.ends_with('\\');
            continue;
        }
        python[at] = if scanner.is_open() {
            line.to_owned()
        } else {
            start = at;
            let code = match read(line.trim_start(), is_one_line) {
                Statement::Python(code) => code,
                Statement::Command(stand_in) => {
                    is_command_continued = line.ends_with('\\');
                    stand_in
                }
                Statement::ForeignCell => return None,
            };
            indentation(line).to_owned() + &code
        };
        if scanner.scan(&python[at]) == Some('?') && start == at {
            python[at] = indentation(line).to_owned() + "pass";
            scanner = Scanner::default();
        }
    }
    scanner.is_open().then(|| {
        python[start..].fill(String::new());
        start
    })
}

enum Statement {
    Python(String),
    /// A line that is no Python, and what takes its place.
    Command(String),
    /// A cell magic, such as `%%bash`, that takes the rest of the cell for itself.
    ForeignCell,
}

fn read(line: &str, is_whole_cell: bool) -> Statement {
    let pass = || Statement::Command("pass".to_owned());
    if let Some(magic) = line.strip_prefix("%%") {
        return match code_run_by(magic) {
            Some(code) => Statement::Python(code.to_owned()),
            None if first_word(magic).0 == "capture" || magic.ends_with('?') => pass(),
            None => Statement::ForeignCell,
        };
    }
    let bare = (is_whole_cell && is_bare_magic(line)).then_some(line);
    if let Some(magic) = line.strip_prefix('%').or(bare) {
        let code = code_run_by(magic).filter(|code| !code.is_empty());
        let code = code.filter(|code| !code.starts_with(['!', '%']));
        return code.map_or_else(pass, |code| Statement::Python(code.to_owned()));
    }
    if line.starts_with(['!', '?', ',', ';', '/']) {
        return pass();
    }
    assignment(line).unwrap_or_else(|| Statement::Python(line.to_owned()))
}

/// `files = !ls` or `result = %time fit()`.
fn assignment(line: &str) -> Option<Statement> {
    let (targets, value) = line.split_once('=')?;
    let value = value.trim_start();
    let mut scanner = Scanner::default();
    let is_assignment = scanner.scan(&line[..=targets.len()]) == Some('=') && !scanner.is_open();
    if !is_assignment || !value.starts_with(['!', '%']) {
        return None;
    }
    Some(match value.strip_prefix('%').and_then(code_run_by) {
        None | Some("") => Statement::Command(format!("{targets}= {RESULT}")),
        // Only `%time` gives the value of its code.
        Some(code) if value.starts_with("%time ") => {
            Statement::Python(format!("{targets}= {code}"))
        }
        Some(code) => Statement::Python(format!("{targets}= {RESULT}; {code}")),
    })
}

/// The Python on the line of a magic, past its options. `None` if the magic runs none.
fn code_run_by(magic: &str) -> Option<&str> {
    let (name, mut rest) = first_word(magic);
    let (_, with_value) = RUNNERS.iter().find(|(runner, _)| *runner == name)?;
    while let Some(option) = rest.strip_prefix('-') {
        let (letters, after) = first_word(option);
        // In `-qn 10` the value is the next word, and in `-n10` it is not.
        let valued = letters.find(|letter| with_value.contains(letter));
        let takes_next = valued.is_some_and(|at| at + 1 == letters.len());
        rest = if takes_next {
            first_word(after).1
        } else {
            after
        };
    }
    Some(rest)
}

/// `pip install numpy`, and not `run = 3` or `env if ready else None`.
fn is_bare_magic(line: &str) -> bool {
    let (name, rest) = first_word(line);
    let is_argument = |letter: char| letter.is_alphabetic() || "-./~$".contains(letter);
    let is_operator = matches!(
        first_word(rest).0,
        "-" | "-=" | "/" | "/=" | "if" | "in" | "is" | "not" | "and" | "or"
    );
    BARE_MAGICS.contains(&name) && rest.starts_with(is_argument) && !is_operator
}

/// A line that was copied from Python's own prompt.
fn without_prompt(line: &str) -> &str {
    let rest = line.strip_prefix(">>>").or(line.strip_prefix("..."));
    rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Follows Python far enough to tell where its statements start.
#[derive(Default)]
struct Scanner {
    brackets: usize,
    /// What ends the string that is open.
    quotes: Option<&'static str>,
    is_continued: bool,
}

impl Scanner {
    fn is_open(&self) -> bool {
        self.brackets > 0 || self.quotes.is_some() || self.is_continued
    }

    /// Takes in a line, and gives its last character that is in no string or comment.
    fn scan(&mut self, line: &str) -> Option<char> {
        let mut last = None;
        let mut rest = line;
        self.is_continued = false;
        while let Some(letter) = rest.chars().next() {
            let mut length = letter.len_utf8();
            match (self.quotes, letter) {
                (_, '\\') => {
                    let escaped = rest[1..].chars().next();
                    self.is_continued = escaped.is_none();
                    length += escaped.map_or(0, char::len_utf8);
                }
                (Some(quotes), _) if rest.starts_with(quotes) => {
                    (self.quotes, length) = (None, quotes.len());
                }
                (Some(_), _) => {}
                (None, '#') => break,
                (None, '"' | '\'') => {
                    let mut kinds = ["\"\"\"", "'''", "\"", "'"].into_iter();
                    self.quotes = kinds.find(|quotes| rest.starts_with(quotes));
                    length = self.quotes.map_or(1, str::len);
                }
                (None, '(' | '[' | '{') => self.brackets += 1,
                (None, ')' | ']' | '}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {}
            }
            if self.quotes.is_none() && !letter.is_whitespace() {
                last = Some(letter);
            }
            rest = &rest[length..];
        }
        self.quotes
            .take_if(|quotes| quotes.len() == 1 && !self.is_continued);
        last
    }
}
