//! A declaration's header as one line, without its comments and decorators.

use super::NewSymbol;

const MAX_SIGNATURE: usize = 300;

impl NewSymbol<'_> {
    pub(super) fn signature(&self) -> String {
        let whole = self.node.range();
        let end = self.body.map_or(whole.end, |body| body.range().start);
        let text = self.node.text();
        let slice = |from: usize, to: usize| text.get(from - whole.start..to - whole.start);

        let mut pieces = Vec::new();
        let mut from = whole.start;
        let limit = end.min(whole.start + 8 * MAX_SIGNATURE);
        let header = self.node.descendants();
        // The comments before a body may be children of its first token.
        let header = header.take_while(|node| node.range().start <= limit);
        for node in header.filter(|node| node.range().start < limit) {
            let kind = node.kind();
            let is_modifier = || node.parent().is_some_and(|list| list.kind() == "modifiers");
            let is_decorator = (matches!(kind, "decorator" | "annotation" | "marker_annotation")
                || kind == "attribute" && is_modifier())
                && node.text().starts_with(['@', '['])
                || kind == "attribute_list";
            let is_decorator = is_decorator && node.range().end <= self.name.range().start;
            if (node.is_comment() || is_decorator) && node.range().start >= from {
                pieces.extend(slice(from, node.range().start));
                from = node.range().end;
            }
        }
        // Many names may share one long declaration, so only its start is read for each.
        let cut = end.min(from + 8 * MAX_SIGNATURE).max(from) - whole.start;
        pieces.extend(slice(from, whole.start + text.floor_char_boundary(cut)));
        one_line(pieces.into_iter().flat_map(str::split_whitespace))
    }
}

/// Joins words as if the declaration had been written on one line.
pub(super) fn one_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for word in words {
        let closes = word.starts_with([')', ']']) || word.starts_with('>') && line.ends_with(',');
        if closes && line.ends_with(',') {
            line.pop();
        }
        let is_operator = line.ends_with(" <") || line.ends_with("<<");
        let opens = line.ends_with(['(', '[', '<']) && !is_operator;
        if !line.is_empty() && !closes && !opens {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > MAX_SIGNATURE {
            line.truncate(line.floor_char_boundary(MAX_SIGNATURE));
            line.push('…');
            return line;
        }
    }
    line.trim_end_matches([':', ';', ',', '=', ' ']).to_owned()
}
