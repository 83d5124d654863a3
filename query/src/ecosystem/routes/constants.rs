//! Fills in what a route's file could not know of its path: `${NAME}`, and tokens such as `[action]`.
//!
//! Facts keep no value for a constant whose type is written, so it is read from the source.

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, fill_placeholder, join_route};

use crate::View;
use crate::ecosystem::nesting::Way;
use crate::symbol::Declared;

/// How many constants are read for one path. Each may be made of others.
const MAX_CONSTANTS: usize = 16;
/// How long the declaration of one may be, in lines and in bytes.
const MAX_LINES: u32 = 4;
const MAX_BYTES: usize = 500;

impl View {
    pub(super) fn path_along(&self, way: &Way<'_>) -> Result<String> {
        let mut filler = Filler {
            view: self,
            left: MAX_CONSTANTS,
        };
        filler.path(way)
    }

    /// From the line of its name on. Empty if that is too long for a path.
    fn declaration_of(&self, constant: &Declared) -> Result<String> {
        let (source, place) = (self.lines_of(constant.id.path)?, constant.location());
        let lines = (place.name_line..=place.span.end_line).map(|line| source.line(line));
        let is_short = place.span.end_line < place.name_line + MAX_LINES
            && lines.clone().map(str::len).sum::<usize>() <= MAX_BYTES;
        Ok(Vec::from_iter(lines.filter(|_| is_short)).join("\n"))
    }
}

struct Filler<'v> {
    view: &'v View,
    left: usize,
}

impl Filler<'_> {
    fn path(&mut self, way: &Way<'_>) -> Result<String> {
        let mut segments = Vec::new();
        for segment in &way.segments {
            let is_its = |it: &&&Declared| it.label(LabelKind::Segment) == Some(*segment);
            segments.push(match way.symbols.iter().find(is_its) {
                Some(owner) => self.fill(segment, owner)?,
                None => segment.to_string(),
            });
        }
        let mut path = join_route(segments.iter().map(String::as_str));
        for holder in way.symbols.iter().rev() {
            let labels = holder.labels_of(LabelKind::Placeholder);
            for (token, value) in labels.filter_map(|label| label.value.split_once('=')) {
                path = fill_placeholder(&path, token, value);
            }
        }
        Ok(path)
    }

    /// `text` with the value of each `${NAME}` that `owner` refers to, where that is known.
    fn fill(&mut self, mut text: &str, owner: &Declared) -> Result<String> {
        let mut filled = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((name, after)) = rest.split_once('}')
        {
            let value = self.value_of(name, owner)?;
            filled += before;
            let value = value.unwrap_or_else(|| format!("${{{name}}}"));
            let has_slash = filled.ends_with('/');
            filled += value
                .strip_prefix('/')
                .filter(|_| has_slash)
                .unwrap_or(&value);
            text = after;
        }
        Ok(filled + text)
    }

    fn value_of(&mut self, name: &str, owner: &Declared) -> Result<Option<String>> {
        let Some(left) = self.left.checked_sub(1) else {
            return Ok(None);
        };
        self.left = left;
        let view = self.view;
        let mut edges = view.snapshot.edges_from(owner.id)?;
        edges.retain(|edge| matches!(edge.kind, EdgeKind::References | EdgeKind::Reads));
        // A rule's edge has the whole name, and the resolver's only its last word.
        let mut spellings = [name].into_iter().chain(name.rsplit(['.', ':']).next());
        let edge = spellings.find_map(|word| edges.iter().find(|edge| edge.name == word));
        let target = edge.and_then(|edge| edge.target);
        let Some(target) = target
            .map(|id| view.snapshot.symbol(id))
            .transpose()?
            .flatten()
        else {
            return Ok(None);
        };
        // A class with a path of its own, as a resource of Ktor has.
        if target.label(LabelKind::Segment).is_some() {
            let ways = view.ways(target)?;
            return ways.first().map(|way| self.path(way)).transpose();
        }
        if target.kind.is_callable() || target.kind.is_type() {
            return Ok(None);
        }
        let template = assigned_string(&view.declaration_of(target)?, &target.name);
        template.map(|it| self.fill(&it, target)).transpose()
    }
}

/// What `name` is set to, if that is strings and names with `+` between them. A name is `${NAME}`.
fn assigned_string(declaration: &str, name: &str) -> Option<String> {
    let mut places = declaration.match_indices(name).map(|(at, _)| at);
    let start = places.find(|&at| {
        let (before, after) = (&declaration[..at], &declaration[at + name.len()..]);
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    })?;
    let (header, mut rest) = declaration[start..].split_once('=')?;
    if header.contains([',', ';']) {
        return None;
    }
    let mut value = String::new();
    loop {
        let (piece, after) = first_piece(rest.trim_start())?;
        value += &piece;
        match after.trim_start().strip_prefix('+') {
            Some(more) => rest = more,
            None => return is_end(after.trim()).then_some(value),
        }
    }
}

/// The string or the name that `text` starts with, and what follows it.
fn first_piece(text: &str) -> Option<(String, &str)> {
    let is_in_name = |it: char| is_in_word(it) || matches!(it, '.' | ':');
    match text.chars().next()? {
        quote @ ('"' | '\'' | '`') => {
            let (content, rest) = text[1..].split_once(quote)?;
            Some((with_braces(content), rest))
        }
        first if first.is_alphabetic() || first == '_' => {
            let (name, rest) = text.split_at(text.find(|it| !is_in_name(it)).unwrap_or(text.len()));
            Some((format!("${{{name}}}"), rest))
        }
        _ => None,
    }
}

/// Writes Kotlin's `$NAME` as `${NAME}`.
fn with_braces(content: &str) -> String {
    let mut parts = content.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        text += &match part.split_at(part.find(|it| !is_in_word(it)).unwrap_or(part.len())) {
            ("", rest) => format!("${rest}"),
            (name, rest) => format!("${{{name}}}{rest}"),
        };
    }
    text
}

/// Whether what follows a value adds nothing to it.
fn is_end(rest: &str) -> bool {
    let rest = rest.trim_start_matches("as const");
    matches!(rest, "" | ",") || [";", "//", "/*", "#"].iter().any(|it| rest.starts_with(it))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
