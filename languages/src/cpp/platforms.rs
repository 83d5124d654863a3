//! Code that is only for a *foreign* platform, which is any but Linux.
//!
//! It often gives its own meaning to a name that the library has here. So its global functions,
//! variables and macros are in a table of their own, which only foreign code searches.

use rkg_graph::{Exposure, ExprId, Name, Space};

use super::Walker;
use super::rules::INCLUDED;
use crate::syntax::Node;

/// The path of that table, which no namespace can have.
pub(super) const FOREIGN: &str = "!";

/// Whether a macro is set only on a foreign platform: by its compiler, or as `APP_OS_WINDOWS` is.
pub(super) fn is_foreign_macro(name: &str) -> bool {
    const OTHERS: &[&str] = &[
        "MSC_VER", "MVS", "sun", "PASE", "MINGW32", "CYGWIN", "WIN64",
    ];
    let word = name.trim_matches('_');
    let lower = word.to_ascii_lowercase();
    let has_part = |test: fn(&str) -> bool| lower.split('_').any(test);
    // Among other words, these two are seldom platforms.
    let names_one = has_part(|it| is_platform(it) && !matches!(it, "mac" | "bsd"))
        || lower.ends_with("os_win")
        || lower.ends_with("os_mac");
    OTHERS.contains(&word)
        || is_platform(&lower)
        || names_one && !has_part(|it| matches!(it, "no" | "not" | "non" | "disable" | "or"))
}

/// Whether a file's path says that all of it is foreign, as `src/win/fs.c` does.
pub(super) fn is_foreign_path(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let mut words = path.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.any(|word| {
        is_platform(word)
            || word.starts_with("win") && word.len() <= "winapi".len() && word != "window"
    })
}

fn is_platform(word: &str) -> bool {
    const PLATFORMS: &[&str] = &[
        "win32", "windows", "msvc", "apple", "darwin", "mac", "macos", "macosx", "osx", "aix",
        "os390", "ibmi", "sunos", "solaris", "cygwin", "haiku", "qnx", "kqueue",
    ];
    PLATFORMS.contains(&word) || word.ends_with("bsd")
}

impl Walker<'_> {
    pub(super) fn is_foreign(&self, node: Node<'_>) -> bool {
        self.repaired.is_foreign(node.range().start)
    }

    /// A bare name in foreign code, where the foreign table comes first.
    pub(super) fn foreign_name(&mut self, name: Name, space: Space) -> ExprId {
        let outer = self.b.scope;
        match self.foreign_scopes.get(&outer) {
            Some(known) => self.b.scope = *known,
            None => {
                self.b.enter_scope();
                let table = self.module(INCLUDED, FOREIGN);
                self.b.glob(table, Exposure::LOCAL).privileged = true;
                self.foreign_scopes.insert(outer, self.b.scope);
            }
        }
        let value = self.b.name(name, space);
        self.b.scope = outer;
        value
    }
}
