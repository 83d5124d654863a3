//! Doc comments as plain text.

use crate::syntax::Node;

const MAX_DOC: usize = 4_000;

/// A doc comment from its lines, without their markers: unindented, trimmed and of bounded size.
pub fn clean_doc<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines: Vec<&str> = lines.map(str::trim_end).collect();
    let indent_of = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    // The first line starts at the marker, so its indentation says nothing.
    let rest = lines.iter().skip(1).filter(|line| !line.is_empty());
    let indent = rest.map(indent_of).min().unwrap_or(0);
    let unindented = lines
        .iter()
        .map(|line| &line[indent.min(indent_of(line))..]);
    let text = unindented.collect::<Vec<_>>().join("\n");
    let text = text.trim();
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(MAX_DOC)].to_owned())
}

/// The `/** */` comment before a declaration, past any other comments.
pub fn block_above(declaration: Node<'_>) -> Option<&str> {
    let mut comments = declaration.comments_before().map(Node::text);
    comments.find(|comment| comment.starts_with("/**"))
}

/// The doc in a `/** */` comment. Any other comment has none.
pub fn block_doc(comment: &str) -> Option<String> {
    let text = comment.strip_prefix("/**")?.strip_suffix("*/")?;
    clean_doc(text.lines().map(unstarred))
}

/// A line of a block comment, without the star in its margin.
pub fn unstarred(line: &str) -> &str {
    line.trim_start().strip_prefix('*').unwrap_or(line)
}
