//! Which of a candidate's lines each detail shows.

use std::ops::RangeInclusive;

use super::gather::{Candidate, Role};
use crate::symbol::Declared;

/// The most lines that are shown of a header, of a doc's first sentence and of one call.
const HEADER_LINES: usize = 12;
const SUMMARY_LINES: usize = 3;
const CALL_LINES: u32 = 6;
/// How many lines an excerpt shows on each side of a call.
const AROUND: u32 = 2;
/// The same for the paragraph around a mention.
const AROUND_MENTION: usize = 4;
/// How many of one caller's sites are shown.
const SITES: usize = 3;
/// How many steps the excerpt of a neighbour takes.
const BRIEF_STEPS: usize = 12;

impl Candidate<'_> {
    /// Its header and the lines that it is here for.
    pub(super) fn signature(&self) -> Vec<u32> {
        if self.role == Role::Doc {
            return self.paragraphs(1);
        }
        let mut lines = self.header(self.symbol);
        if self.is_user() {
            // A caller's own parameters matter less than its call.
            lines.truncate(if lines.len() > 2 { 1 } else { 2 });
            lines.extend(
                self.sites
                    .iter()
                    .take(SITES)
                    .flat_map(|&site| self.call(site)),
            );
        } else if !self.is_target() {
            lines.extend(&self.sites);
        }
        lines
    }

    /// The short excerpt that a neighbour gets.
    pub(super) fn excerpt(&self) -> Vec<u32> {
        if self.role == Role::Imports {
            return Vec::new();
        }
        if self.role == Role::Doc {
            return self.paragraphs(AROUND_MENTION);
        }
        if self.is_user() {
            let sites = self.sites.iter().take(SITES);
            return sites.flat_map(|&site| self.around(site)).collect();
        }
        if !self.is_target() && !self.sites.is_empty() {
            return self
                .sites
                .iter()
                .flat_map(|&site| self.call(site))
                .collect();
        }
        let mut lines = self.summary(self.symbol);
        let is_of_target = self.is_target() || self.role == Role::Place;
        if is_of_target || !self.symbol.kind.is_callable() {
            lines.extend(self.steps().into_iter().take(BRIEF_STEPS).flatten());
        }
        lines
    }

    /// Its lines in groups, the most telling first, to be taken for as long as they fit.
    pub(crate) fn steps(&self) -> Vec<Vec<u32>> {
        let one_by_one = |lines: Vec<u32>| lines.into_iter().map(|line| vec![line]);
        let mut steps: Vec<_> = one_by_one(self.header(self.symbol)).collect();
        if self.members.is_empty() {
            steps.push(self.summary(self.symbol));
            steps.extend(one_by_one(self.code()));
            return steps;
        }
        // An outline names its members before it shows anything in more depth.
        let members = || self.members.iter();
        steps.extend(members().map(|member| self.introduction(member)));
        steps.insert(steps.len().min(BRIEF_STEPS), self.summary(self.symbol));
        if self.is_target() {
            steps.push(self.sites.clone());
            steps.extend(members().map(|member| self.header(member)));
            steps.extend(members().map(|member| self.summary(member)));
        }
        steps
    }

    /// The line that names a member, and the line that opens the block around it.
    fn introduction(&self, member: &Declared) -> Vec<u32> {
        let mut lines = vec![member.location().name_line];
        if self.lies_apart(member) || self.symbol.parent.is_none() {
            lines.extend(self.enclosing_block(member).first());
        }
        lines
    }

    /// Whether a member is declared outside its owner's own text, as a Rust type's methods are.
    fn lies_apart(&self, member: &Declared) -> bool {
        let span = self.symbol.location().span;
        !span.contains(member.location().name_line)
    }

    /// Its whole text without its doc.
    pub(crate) fn bare_code(&self) -> Vec<u32> {
        let doc = self.source.doc_lines(self.symbol);
        let lines = self.source.extent(self.symbol);
        lines.filter(|line| !doc.contains(line)).collect()
    }

    /// Its whole text, but for the part of its doc after the first sentence.
    pub(crate) fn code(&self) -> Vec<u32> {
        let mut lines = [self.bare_code(), self.summary(self.symbol)].concat();
        lines.sort_unstable();
        lines
    }

    /// Its whole text. That of a target takes in the members that lie apart from it.
    pub(crate) fn body(&self) -> Vec<u32> {
        let mut lines: Vec<_> = self.source.extent(self.symbol).collect();
        if self.is_target() {
            for member in self.members.iter().filter(|member| self.lies_apart(member)) {
                lines.extend(self.source.extent(member));
                lines.extend(self.enclosing_block(member));
            }
        }
        lines
    }

    /// The first and last line of the block that a member stands in.
    fn enclosing_block(&self, member: &Declared) -> Vec<u32> {
        let start = member.location().span.start_line;
        let indent = self.source.indent(start);
        if indent == 0 {
            return Vec::new();
        }
        let is_outer =
            |&line: &u32| !self.source.is_blank(line) && self.source.indent(line) < indent;
        // A header of several lines ends with a brace or a bound, which does not name the block.
        let opens = |line: &u32| {
            let text = self.source.line(*line).trim();
            is_outer(line) && text.starts_with(char::is_alphabetic) && text.contains(' ')
        };
        let above = (1..start).rev().find(opens);
        let below = (member.location().span.end_line..=self.source.line_count()).find(is_outer);
        above.into_iter().chain(below).collect()
    }

    pub(crate) fn header(&self, symbol: &Declared) -> Vec<u32> {
        if symbol.parent.is_none() {
            return Vec::new();
        }
        let location = symbol.location();
        let lines = location.name_line..=location.header_end_line.max(location.name_line);
        lines.take(HEADER_LINES).collect()
    }

    /// The first sentence of a doc, and the line that closes the doc, so that what follows is
    /// not read as more of it.
    fn summary(&self, symbol: &Declared) -> Vec<u32> {
        let doc = self.source.doc_lines(symbol);
        let has_words = |line: &u32| self.source.line(*line).contains(char::is_alphanumeric);
        let opening = doc.clone().take_while(|line| !has_words(line));
        let words = doc.clone().skip_while(|line| !has_words(line));
        let mut paragraph: Vec<_> = words.take_while(has_words).take(SUMMARY_LINES).collect();
        let ends_a_sentence = |line: &u32| {
            let text = self.source.line(*line);
            text.contains(". ") || text.ends_with('.')
        };
        if let Some(last) = paragraph.iter().position(ends_a_sentence) {
            paragraph.truncate(last + 1);
        }
        let closes = |line: &u32| {
            let text = self.source.line(*line).trim_end();
            ["\"\"\"", "'''", "*/"]
                .iter()
                .any(|end| text.ends_with(end))
        };
        let closing = doc.clone().next_back().filter(closes);
        opening.chain(paragraph).chain(closing).collect()
    }

    /// A site's line, and the rest of its arguments if they end soon.
    pub(crate) fn call(&self, site: u32) -> RangeInclusive<u32> {
        site..=self.source.closing_line(site, CALL_LINES).unwrap_or(site)
    }

    /// The paragraph around each site, as far as `reach` lines on each side.
    fn paragraphs(&self, reach: usize) -> Vec<u32> {
        let span = self.symbol.location().span;
        let mut lines = Vec::new();
        for &site in self.sites.iter().take(SITES) {
            let goes_on = |&line: &u32| {
                let is_near = span.contains(line) && self.source.is_in_cell_of(site, line);
                is_near && !self.source.is_blank(line)
            };
            lines.extend((1..site).rev().take_while(goes_on).take(reach));
            lines.extend((site..).take_while(goes_on).take(reach + 1));
        }
        lines
    }

    pub(crate) fn around(&self, site: u32) -> Vec<u32> {
        let span = self.symbol.location().span;
        let doc = self.source.doc_lines(self.symbol);
        let lines = site.saturating_sub(AROUND)..=self.call(site).end() + AROUND;
        let kept = |line: &u32| span.contains(*line) && !doc.contains(line);
        let lines = lines.filter(|&line| self.source.is_in_cell_of(site, line));
        lines.filter(kept).collect()
    }
}
