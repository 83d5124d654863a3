//! Matches the tokens of an invocation against a macro's rule, only far enough to learn which
//! identifiers its metavariables stand for.

use rkg_graph::Name;

use super::macros::inner_tokens;
use crate::syntax::Node;

/// A part of a rule's pattern.
pub(super) enum Piece {
    Token(Name),
    Fragment { variable: Name, kind: Name },
    Group(Vec<Piece>),
    Repetition(Vec<Piece>, Option<char>),
}

/// The identifiers that metavariables stand for.
type Bound<'t> = Vec<(Name, Node<'t>)>;

pub(super) fn pieces(pattern: Node<'_>) -> Vec<Piece> {
    let piece = |token: Node<'_>| match (token.kind(), token.field("name"), token.field("type")) {
        ("token_binding_pattern", Some(name), Some(kind)) => Piece::Fragment {
            variable: name.name(),
            kind: kind.name(),
        },
        ("token_tree_pattern", ..) => Piece::Group(pieces(token)),
        ("token_repetition_pattern", ..) => {
            let separator = token.text().chars().rev().nth(1);
            Piece::Repetition(pieces(token), separator.filter(|it| *it != ')'))
        }
        _ => Piece::Token(token.name()),
    };
    significant(pattern).into_iter().map(piece).collect()
}

pub(super) fn matches_group<'t>(pieces: &[Piece], group: Node<'t>, bound: &mut Bound<'t>) -> bool {
    let tokens = significant(group);
    matched(pieces, &tokens, bound).is_some_and(<[_]>::is_empty)
}

/// The tokens that are left after the pieces have matched the first of them.
fn matched<'a, 't>(
    pieces: &[Piece],
    mut tokens: &'a [Node<'t>],
    bound: &mut Bound<'t>,
) -> Option<&'a [Node<'t>]> {
    for (index, piece) in pieces.iter().enumerate() {
        let length = match piece {
            Piece::Token(text) => (tokens.first()?.text() == text.as_str()).then_some(1)?,
            Piece::Group(inner) => {
                let group = tokens.first().filter(|one| one.kind() == "token_tree")?;
                matches_group(inner, *group, bound).then_some(1)?
            }
            Piece::Repetition(inner, separator) => {
                tokens = repeated(inner, *separator, tokens, bound);
                0
            }
            Piece::Fragment { variable, kind } if kind == "ident" => {
                let name = tokens.first().filter(|one| one.kind() == "identifier")?;
                bound.push((*variable, *name));
                1
            }
            Piece::Fragment { kind, .. } => fragment_length(kind, pieces.get(index + 1), tokens)?,
        };
        tokens = &tokens[length..];
    }
    Some(tokens)
}

fn repeated<'a, 't>(
    pieces: &[Piece],
    separator: Option<char>,
    mut tokens: &'a [Node<'t>],
    bound: &mut Bound<'t>,
) -> &'a [Node<'t>] {
    loop {
        let kept = bound.len();
        match matched(pieces, tokens, bound) {
            Some(rest) if rest.len() < tokens.len() => tokens = rest,
            _ => {
                bound.truncate(kept);
                return tokens;
            }
        }
        if let (Some(separator), [next, rest @ ..]) = (separator, tokens)
            && next.text().ends_with(separator)
        {
            tokens = rest;
        }
    }
}

fn fragment_length(kind: &str, next: Option<&Piece>, tokens: &[Node<'_>]) -> Option<usize> {
    let length = match (kind, tokens) {
        ("vis", [first, scope, ..]) if first.text() == "pub" && scope.text().starts_with('(') => 2,
        ("vis", _) => return Some(usize::from(tokens.first()?.text() == "pub")),
        ("tt" | "literal" | "block", [_, ..]) => 1,
        _ => {
            // Commas inside `<...>` or a closure's `|...|` are not told apart, so the fragment
            // that ends a rule takes all that is left.
            let ends = |token: &Node<'_>| match next {
                Some(Piece::Token(text)) => token.text() == text.as_str(),
                Some(_) => token.kind() == "," || token.text().starts_with('{'),
                None => false,
            };
            tokens.iter().position(ends).unwrap_or(tokens.len())
        }
    };
    (length > 0).then_some(length)
}

fn significant(group: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = inner_tokens(group);
    tokens.retain(|token| !token.is_comment());
    tokens
}
