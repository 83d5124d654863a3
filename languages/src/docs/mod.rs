//! Markdown and reStructuredText: sections, and the names of code that they hold.
//!
//! A *mention* is kept as it is written, and meets the repository's symbols only when someone
//! asks. So a page never depends on code, and no edit to code makes it resolve again.

mod markdown;
mod names;
mod page;
mod rst;
#[cfg(test)]
mod tests;

use rkg_graph::{CellKind, Cells, FileFacts, FileRole, Key, Language, Name};
use rkg_resolve::{Located, Reader, Rules, ScopeRef, Semantics, SourceFile};

use crate::{Adapter, FileType};
use page::Page;

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Markdown, Language::Rst],
    file_type,
    extract,
    grammar: |_| None,
    role: |_| FileRole::Docs,
    rules: &NoModules,
    frameworks: &crate::frameworks::NONE,
};

/// How a context pack opens. One that is saved in the repository must not feed the next.
const PACK_TITLE: &str = "# Context for `";

fn file_type(name: &str) -> Option<FileType> {
    let (_, extension) = name.rsplit_once('.')?;
    let language = match extension.to_ascii_lowercase().as_str() {
        "md" | "markdown" | "mdx" => Language::Markdown,
        "rst" => Language::Rst,
        _ => return None,
    };
    let syntax = language.as_str();
    Some(FileType { language, syntax })
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let mut page = Page::new(text);
    match file_type.language {
        Language::Rst => rst::read(text, &mut page),
        _ if text.starts_with(PACK_TITLE) => {}
        _ => markdown::read(text, 0, &mut page),
    }
    page.finish()
}

/// Adds the sections and mentions of a notebook's Markdown cells to the facts of its code. As in
/// Jupyter, each cell is read by itself, and a section takes in the code under its heading.
pub(crate) fn add_markdown_cells(code: FileFacts, text: &str, cells: &Cells) -> FileFacts {
    let lines: Vec<_> = text.lines().collect();
    let mut unmarked = String::new();
    let mut prose = Vec::new();
    for cell in cells.all() {
        // A blank line in place of each marker keeps it out of the section above.
        unmarked.push('\n');
        let start = unmarked.len();
        let own = cell.lines.clone().map(|line| lines[line as usize - 1]);
        unmarked.extend(own.flat_map(|line| [line, "\n"]));
        prose.extend((cell.kind == CellKind::Markdown).then_some(start..unmarked.len()));
    }
    let mut page = Page::new(&unmarked).beside(code);
    for bytes in prose {
        markdown::read(&unmarked[bytes.clone()], bytes.start, &mut page);
    }
    page.finish()
}

/// A page imports nothing, and nothing imports it.
struct NoModules;

impl Rules for NoModules {
    fn semantics(&self) -> &'static Semantics {
        &Semantics::PLAIN
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &[]
    }

    fn provides(&self, _: &SourceFile) -> Vec<Key> {
        Vec::new()
    }

    fn module<'w>(&self, _: &mut Reader<'w>, _: ScopeRef<'w>, _: Name) -> Located<'w> {
        Located::Missing
    }
}
