//! Markdown, with the cross-references of rustdoc, MyST and mkdocstrings.

use std::ops::Range;

use pulldown_cmark::{
    BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd,
    TextMergeWithOffset,
};
use rkg_graph::is_distinctive;

use super::names::{self, Setting};
use super::page::Page;
use super::rst;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// `text` starts at the byte `offset` of the page.
pub fn read(text: &str, offset: usize, page: &mut Page<'_>) {
    let parser = Parser::new_with_broken_link_callback(text, OPTIONS, Some(link_to_code));
    let events: Vec<_> = TextMergeWithOffset::new(parser.into_offset_iter()).collect();
    let mut setting = Some(Setting::Prose);
    for (position, (event, range)) in events.iter().enumerate() {
        let at = offset + range.start;
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let place = [at, at, offset + range.end - 1];
                page.heading(*level as usize, &title(&events[position..]), place);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                setting = names::is_code(language).then_some(Setting::Example);
            }
            Event::Start(Tag::CodeBlock(_)) => setting = Some(Setting::Example),
            Event::Start(Tag::MetadataBlock(_)) => setting = None,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => {
                setting = Some(Setting::Prose);
            }
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            }) if is_undefined(*link_type) || dest_url.contains("::") => {
                page.reference(dest_url, at);
            }
            Event::Code(code) => match role_before(&text[..range.start]) {
                Some(role) => rst::role(page, role, code, at),
                None => page.scan(code, at, Setting::Span),
            },
            Event::Text(words) => {
                let included = words.strip_prefix("::: ");
                let included = included.filter(|name| name.contains('.'));
                if !included.is_some_and(|name| page.reference(name, at))
                    && let Some(setting) = setting
                {
                    page.scan(words, at, setting);
                }
            }
            _ => {}
        }
    }
}

/// The text of the heading that `events` start with.
fn title(events: &[(Event<'_>, Range<usize>)]) -> String {
    let events = events.iter().map(|(event, _)| event);
    let inside = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let pieces = inside.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    pieces.collect()
}

/// A link without a definition leads to code, unless it reads like `[x]` or `[Unreleased]`.
fn link_to_code(link: BrokenLink<'_>) -> Option<(CowStr<'_>, CowStr<'_>)> {
    let path = names::target(&link.reference)?.path;
    let is_code = link.reference.starts_with('`') || path.contains('.') || is_distinctive(&path);
    is_code.then(|| (link.reference, "".into()))
}

fn is_undefined(link: LinkType) -> bool {
    use LinkType::*;
    matches!(link, ShortcutUnknown | CollapsedUnknown | ReferenceUnknown)
}

/// The `func` of `{func}`, where the text ends in one.
fn role_before(text: &str) -> Option<&str> {
    let inside = text.strip_suffix('}')?;
    let before = inside.trim_end_matches(rst::is_in_role);
    before.ends_with('{').then(|| &inside[before.len()..])
}
