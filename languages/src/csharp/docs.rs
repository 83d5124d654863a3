//! Doc comments, as text without their XML.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use crate::comments::clean_doc;
use crate::syntax::Node;

pub(super) fn of(declaration: Node<'_>) -> Option<String> {
    let comments = declaration.comments_before();
    let is_doc = |text: &&str| text.starts_with("///") || text.starts_with("/**");
    let mut comments: Vec<_> = comments.map(Node::text).filter(is_doc).collect();
    comments.reverse();
    let lines = comments.into_iter().flat_map(str::lines);
    let lines = lines.map(|line| {
        let line = line.trim_end().trim_end_matches("*/");
        line.trim_start().trim_start_matches(['/', '*'])
    });
    let markup = lines.collect::<Vec<_>>().join("\n");
    let text = without_tags(&markup).unwrap_or(markup);
    clean_doc(text.lines().map(str::trim).filter(|line| !line.is_empty()))
}

/// `None` if it is not XML.
fn without_tags(markup: &str) -> Option<String> {
    let mut reader = Reader::from_str(markup);
    reader.config_mut().allow_dangling_amp = true;
    let mut text = String::new();
    loop {
        match reader.read_event().ok()? {
            Event::Text(words) => text.push_str(&words.xml10_content()),
            Event::CData(code) => text.push_str(&code.xml10_content()),
            Event::GeneralRef(entity) => {
                text.extend(resolve_predefined_entity(&entity.xml10_content()));
            }
            Event::Empty(tag) if tag.name().into_inner() != "inheritdoc" => {
                text.extend(subject(&tag).map(|name| format!("`{name}`")));
            }
            Event::Start(tag) => match tag.name().into_inner() {
                "param" | "typeparam" | "exception" => {
                    text.extend(subject(&tag).map(|name| format!("\n{name}: ")));
                }
                "returns" => text.push_str("\nReturns: "),
                _ => {}
            },
            Event::Eof => return Some(text),
            _ => {}
        }
    }
}

/// The member, the parameter or the keyword that a tag is about.
fn subject(tag: &BytesStart<'_>) -> Option<String> {
    let mut names = ["cref", "name", "langword", "href"].into_iter();
    let found = names.find_map(|name| tag.try_get_attribute(name).ok()?)?;
    Some(found.value.into_owned())
}
