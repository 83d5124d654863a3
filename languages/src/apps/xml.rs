//! XML as the flat tree that every adapter reads. What comes before a fault is kept.
//!
//! An `element` holds its `tag`, then texts and elements. A tag holds its `name`, then a `key` and a
//! `value` for each attribute.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rkg_graph::Problem;

use crate::syntax::draft::{Class, Draft, Piece, Point};
use crate::syntax::{Grammar, LazyGrammar, Node};

pub(super) static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::own(parse));

/// The prefix of Android's attributes for previews and lint, which are no part of the app.
const DESIGN_TIME: &str = "tools:";

#[derive(Clone, Copy)]
pub(crate) struct Element<'t>(pub Node<'t>);

impl<'t> Element<'t> {
    /// For a document without one, an element with no name and nothing in it.
    pub fn outermost(document: Node<'t>) -> Element<'t> {
        Element(document.child("element").unwrap_or(document))
    }

    pub fn tag(self) -> Node<'t> {
        self.0.first_child().unwrap_or(self.0)
    }

    pub fn name_node(self) -> Node<'t> {
        self.tag().first_child().unwrap_or(self.0)
    }

    pub fn name(self) -> &'t str {
        self.tag().first_child().map_or("", Node::text)
    }

    /// Each key as it is written, with its value.
    pub fn all_attributes(self) -> impl Iterator<Item = (&'t str, Node<'t>)> {
        let keys = self.tag().children_of("key").map(Node::text);
        keys.zip(self.tag().children_of("value"))
    }

    /// Each key without its prefix, with its value.
    pub fn attributes(self) -> impl Iterator<Item = (&'t str, Node<'t>)> {
        let all = self.all_attributes();
        let kept =
            all.filter(|(key, _)| !key.starts_with(DESIGN_TIME) && !key.starts_with("xmlns"));
        kept.map(|(key, value)| (key.rsplit(':').next().unwrap_or(key), value))
    }

    pub fn attribute(self, key: &str) -> Option<Node<'t>> {
        let mut attributes = self.attributes();
        attributes.find_map(|(other, value)| (other == key).then_some(value))
    }

    pub fn children(self) -> impl Iterator<Item = Element<'t>> {
        self.0.children_of("element").map(Element)
    }

    /// This one and every element below it, in the order of the text.
    pub fn all(self) -> impl Iterator<Item = Element<'t>> {
        let below = self.0.descendants().filter(|it| it.kind() == "element");
        [self.0].into_iter().chain(below).map(Element)
    }
}

/// A value with its escapes read.
pub(crate) fn unescaped(value: Node<'_>) -> Cow<'_, str> {
    let written = value.text().trim();
    quick_xml::escape::unescape(written).unwrap_or(Cow::Borrowed(written))
}

fn parse(text: &str) -> Result<Draft, Problem> {
    let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let mut drafter = Drafter {
        text,
        line_starts: [0].into_iter().chain(breaks).collect(),
        draft: Draft::default(),
        open: Vec::new(),
    };
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let end = text.trim_end().len();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => drafter.open(&tag),
            Ok(Event::Empty(tag)) => {
                drafter.open(&tag);
                drafter.close(drafter.after_tag(&tag));
            }
            Ok(Event::End(name)) => drafter.close(drafter.after_tag(&name)),
            Ok(Event::Text(words)) if !words.trim().is_empty() => {
                drafter.leaf("text", words.trim())
            }
            // These name nothing, but an edit to one is a change.
            Ok(Event::CData(words)) => drafter.leaf("literal", &words),
            Ok(Event::GeneralRef(name)) => drafter.leaf("literal", &name),
            Ok(Event::Eof) => break,
            Ok(_) => {}
            Err(_) => {
                drafter.note_fault(reader.error_position() as usize);
                break;
            }
        }
    }
    while let Some(&(_, start)) = drafter.open.last() {
        drafter.note_fault(start);
        drafter.close(end);
    }
    drafter.push("document", 0, 0, end);
    Ok(drafter.draft)
}

struct Drafter<'s> {
    text: &'s str,
    line_starts: Vec<usize>,
    draft: Draft,
    /// For each element that has not ended, its first piece and its offset.
    open: Vec<(usize, usize)>,
}

impl Drafter<'_> {
    fn open(&mut self, tag: &BytesStart<'_>) {
        let (first, start) = (
            self.draft.pieces.len(),
            self.offset_of(tag).saturating_sub(1),
        );
        self.open.push((first, start));
        self.leaf("name", tag.name().into_inner());
        for attribute in tag.attributes().with_checks(false) {
            let Ok(attribute) = attribute else {
                self.note_fault(start);
                break;
            };
            self.leaf("key", attribute.key.into_inner());
            self.leaf("value", &attribute.value);
        }
        self.push("tag", first, start, self.after_tag(tag));
    }

    fn close(&mut self, end: usize) {
        if let Some((first, start)) = self.open.pop() {
            self.push("element", first, start, end);
        }
    }

    fn leaf(&mut self, kind: &'static str, slice: &str) {
        let start = self.offset_of(slice);
        self.push(kind, self.draft.pieces.len(), start, start + slice.len());
    }

    /// Adds a node that holds the pieces from `first` on.
    fn push(&mut self, kind: &'static str, first: usize, start: usize, end: usize) {
        self.draft.pieces.push(Piece {
            kind,
            role: "",
            class: Class::Named,
            start: self.point(start),
            end: self.point(end),
            descendants: (self.draft.pieces.len() - first) as u32,
        });
    }

    fn note_fault(&mut self, offset: usize) {
        let line = self.point(offset).line;
        self.draft.error_line.get_or_insert(line);
    }

    /// The reader gives no places for attributes, but all that it gives is a slice of the text.
    fn offset_of(&self, slice: &str) -> usize {
        let offset = slice
            .as_ptr()
            .addr()
            .wrapping_sub(self.text.as_ptr().addr());
        offset.min(self.text.len())
    }

    fn after_tag(&self, inside: &str) -> usize {
        let end = self.offset_of(inside) + inside.len();
        let closing = self.text.get(end..).and_then(|rest| rest.find('>'));
        closing.map_or(end, |at| end + at + 1)
    }

    fn point(&self, offset: usize) -> Point {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        Point {
            offset: offset as u32,
            line: line as u32,
            column: (offset - self.line_starts[line - 1]) as u32,
        }
    }
}
