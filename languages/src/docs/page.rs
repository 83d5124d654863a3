//! Builds a page's facts from its headings and mentions, which arrive in the order of the text.

use rkg_graph::{
    Expr, ExprId, FileFacts, Location, Name, Site, SiteKind, Span, SymbolFacts, SymbolIndex,
    SymbolKind,
};
use rustc_hash::FxHashMap;

use super::names::{self, Found, Setting};
use crate::spelling::is_in_word;

const MAX_TITLE: usize = 300;
const MAX_SLUG: usize = 80;

pub struct Page<'t> {
    text: &'t str,
    facts: FileFacts,
    line_starts: Vec<usize>,
    /// The sections around the current place, outermost first, each with its heading's level.
    open: Vec<(usize, SymbolIndex)>,
    /// How many sections have had each qualified name.
    taken: FxHashMap<String, u32>,
    /// The module in which cross-references are sought first.
    pub module: Option<String>,
}

impl<'t> Page<'t> {
    pub fn new(text: &'t str) -> Page<'t> {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks.filter(|&at| at < text.len()));
        let mut page = Page {
            text,
            facts: FileFacts::default(),
            line_starts: line_starts.collect(),
            open: Vec::new(),
            taken: FxHashMap::default(),
            module: None,
        };
        let span = Span {
            start_line: 1,
            end_line: page.line_starts.len() as u32,
        };
        let location = Location {
            span,
            name_line: 1,
            header_end_line: 1,
        };
        page.facts.exprs.push(Expr::Unknown);
        page.facts
            .symbols
            .push(SymbolFacts::new(SymbolKind::Module, location));
        page
    }

    /// Makes the page part of a file that has code too. No section takes the id of a declaration.
    pub fn beside(mut self, code: FileFacts) -> Page<'t> {
        let ids = code.symbols.iter().map(|it| (it.qualified.to_string(), 1));
        self.taken = ids.collect();
        self.facts = code;
        self
    }

    pub fn finish(mut self) -> FileFacts {
        self.close(0, self.line_starts.len() as u32);
        self.facts
    }

    /// Opens a section. Its heading lies on the bytes `first..=last`, and its title at `title_at`.
    pub fn heading(&mut self, level: usize, title: &str, [first, title_at, last]: [usize; 3]) {
        let start_line = self.line_at(first);
        self.close(level, start_line - 1);
        let header_end_line = self.line_at(last);
        let location = Location {
            span: Span {
                start_line,
                end_line: header_end_line,
            },
            name_line: self.line_at(title_at),
            header_end_line,
        };
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        let name = slug(&title);
        let parent = self.current();
        let mut qualified = match self.facts[parent].qualified.as_str() {
            "" => name.clone(),
            outer => format!("{outer}.{name}"),
        };
        let mut count = self.taken.get(&qualified).map_or(1, |count| count + 1);
        while self.taken.contains_key(&format!("{qualified}#{count}")) {
            count += 1;
        }
        self.taken.insert(qualified.clone(), count);
        if count > 1 {
            qualified = format!("{qualified}#{count}");
        }
        let index = SymbolIndex(self.facts.symbols.len() as u32);
        self.facts.symbols.push(SymbolFacts {
            name: Name::from(&name),
            qualified: Name::from(&qualified),
            parent: Some(parent),
            signature: title[..title.floor_char_boundary(MAX_TITLE)].to_owned(),
            ..SymbolFacts::new(SymbolKind::Section, location)
        });
        self.open.push((level, index));
    }

    /// Records the names in a piece of text that starts at the byte `at`.
    pub fn scan(&mut self, text: &str, at: usize, setting: Setting) {
        for found in names::find(text, setting) {
            self.mention(&found, at + found.offset);
        }
    }

    /// Records the target of a role, a directive or a link. Says whether it is a name at all.
    pub fn reference(&mut self, target: &str, at: usize) -> bool {
        let Some(mut found) = names::target(target) else {
            return false;
        };
        if let Some(module) = &self.module {
            found.path = format!("{module}:{}", found.path);
        }
        self.mention(&found, at);
        true
    }

    fn mention(&mut self, found: &Found, at: usize) {
        let line = self.line_at(at);
        self.facts.sites.push(Site {
            kind: SiteKind::Mention {
                is_explicit: found.is_explicit,
            },
            expr: ExprId::UNKNOWN,
            name: Name::from(&found.path),
            line,
            column: (at - self.line_starts[line as usize - 1]) as u32,
            from: self.current(),
        });
    }

    /// Ends the open sections of `level` or deeper at `last_line`, less the blank lines before it.
    fn close(&mut self, level: usize, mut last_line: u32) {
        while last_line > 1 && self.is_blank(last_line) {
            last_line -= 1;
        }
        while let Some((_, index)) = self.open.pop_if(|(open, _)| *open >= level) {
            let span = &mut self.facts[index].locations[0].span;
            span.end_line = span.end_line.max(last_line);
        }
    }

    fn current(&self) -> SymbolIndex {
        let innermost = self.open.last();
        innermost.map_or(SymbolIndex::MODULE, |(_, index)| *index)
    }

    fn line_at(&self, byte: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= byte) as u32
    }

    fn is_blank(&self, line: u32) -> bool {
        let rest = &self.text[self.line_starts[line as usize - 1]..];
        rest.lines().next().unwrap_or_default().trim().is_empty()
    }
}

/// A title as a name: no dot, which would read as nesting, and nothing that a shell needs quoted.
fn slug(title: &str) -> String {
    let lower = title.to_lowercase();
    let words = lower.split(|letter| !is_in_word(letter));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    match &slug[..slug.floor_char_boundary(MAX_SLUG)] {
        "" => "section".to_owned(),
        slug => slug.to_owned(),
    }
}
