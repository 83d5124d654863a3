//! Unsafe code and FFI. Each is a site: a `Safety` label on the symbol around it, and its details.

use std::hash::{Hash, Hasher};

use rkg_graph::{Certainty, EdgeKind, LabelKind, Name, SymbolIndex, SymbolKind, Unsafety};
use rustc_hash::{FxHashSet, FxHasher};

use super::syntax::attributes;
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub(super) const RULE: Rule = Rule {
    name: "rust",
    signs: &[
        Sign::Text("unsafe"),
        Sign::Text("extern \""),
        Sign::Text("extern {"),
        Sign::Text("extern fn"),
        Sign::Text("no_mangle"),
        Sign::Text("export_name"),
    ],
    derive,
};

/// How many nodes are looked at on the way from a block to the comment before its statement.
const MAX_CLIMB: usize = 12;
/// How many tokens may lie between `unsafe` and the body that it is about, inside a macro.
const MAX_HEADER: usize = 64;

fn derive(scene: &mut Scene<'_, '_>) {
    // A block inside another adds nothing to it.
    let mut covered = 0;
    // The macros that write an extern block, and so bind the signatures that they are given.
    let mut binders = FxHashSet::default();
    for node in scene.root.descendants() {
        match node.kind() {
            "unsafe_block" if node.range().start >= covered => {
                covered = node.range().end;
                block(scene, node, node);
            }
            "unsafe" if node.parent().is_some_and(is_tokens) && node.range().start >= covered => {
                covered = in_macro(scene, node).unwrap_or(covered);
            }
            _ if node.text() == "extern" && node.parent().is_some_and(is_tokens) => {
                let owner = extern_in_macro(scene, node).map(|it| scene.symbol(it));
                let owner = owner.filter(|it| it.kind == SymbolKind::Macro);
                binders.extend(owner.map(|it| it.name));
            }
            "token_tree" if macro_given(node).is_some_and(|it| binders.contains(&it)) => {
                foreign_in_macro(scene, node);
            }
            "function_item" | "function_signature_item" | "static_item" => item(scene, node),
            "impl_item" if node.child("unsafe").is_some() => header(scene, Unsafety::Impl, node),
            "trait_item" if node.child("unsafe").is_some() => header(scene, Unsafety::Trait, node),
            "foreign_mod_item" => header(scene, Unsafety::ExternBlock, node),
            _ => {}
        }
    }
}

fn macro_given(tokens: Node<'_>) -> Option<Name> {
    let invocation = tokens.parent().filter(|it| it.kind() == "macro_invocation");
    Some(invocation?.field("macro")?.name())
}

fn is_tokens(node: Node<'_>) -> bool {
    matches!(node.kind(), "token_tree" | "token_repetition")
}

/// Starts a site, which reaches from `first` to `last_line`.
fn site(scene: &mut Scene<'_, '_>, form: Unsafety, first: Node<'_>, last_line: u32) -> SymbolIndex {
    let (owner, line, rule) = (scene.owner_of(first.line()), first.line(), scene.rule);
    scene.add_label(owner, LabelKind::Safety, &rule, line);
    scene.add_label(owner, LabelKind::Form, form.as_str(), line);
    scene.add_label(owner, LabelKind::LastLine, "", last_line);
    if let Some((line, text)) = justification(first, form) {
        scene.add_label(owner, LabelKind::Justification, &text, line);
    }
    owner
}

fn block(scene: &mut Scene<'_, '_>, first: Node<'_>, body: Node<'_>) {
    let owner = site(scene, Unsafety::Block, first, body.span().end_line);
    fingerprint(scene, owner, body.descendants(), first.line());
    other_calls(scene, owner, body);
}

/// The calls in `body` that are not resolved to something of ours, so that nothing says which are unsafe.
fn other_calls(scene: &mut Scene<'_, '_>, owner: SymbolIndex, body: Node<'_>) {
    let mut seen = FxHashSet::default();
    let mut calls = Vec::new();
    for edge in scene.edges_between(body.position(), body.last_position()) {
        if edge.kind == EdgeKind::Calls
            && edge.certainty != Certainty::Resolved
            && !matches!(edge.name.as_str(), "Some" | "Ok" | "Err")
            && let Some(name) = body.starting_at((edge.line, edge.column))
        {
            let path = name.parent().filter(|it| it.kind() == "scoped_identifier");
            let path = path.unwrap_or(name);
            let is_macro = path.following().next().is_some_and(|it| it.kind() == "!");
            calls.extend((!is_macro && seen.insert(path.text())).then_some(path));
        }
    }
    for path in calls {
        scene.add_label(owner, LabelKind::Runs, path.text(), path.line());
    }
}

/// What stays the same while only layout and comments change.
fn fingerprint<'t>(
    scene: &mut Scene<'_, '_>,
    owner: SymbolIndex,
    nodes: impl Iterator<Item = Node<'t>>,
    line: u32,
) {
    let mut hasher = FxHasher::default();
    let mut comment_end = 0;
    for node in nodes {
        if node.is_comment() {
            comment_end = comment_end.max(node.range().end);
        }
        // The formatter adds a comma to a list that it breaks.
        let is_code = node.range().start >= comment_end && node.kind() != ",";
        if is_code && node.tokens().next().is_none() {
            node.text().hash(&mut hasher);
        }
    }
    let hash = format!("{:x}", hasher.finish());
    scene.add_label(owner, LabelKind::Fingerprint, &hash, line);
}

/// What is in its body are sites of their own.
fn header(scene: &mut Scene<'_, '_>, form: Unsafety, item: Node<'_>) {
    let last_line = item.field("body").unwrap_or(item).line();
    let owner = site(scene, form, item, last_line);
    let parts = item.tokens().filter(|part| part.role() != "body");
    let tokens = parts.flat_map(|part| [part].into_iter().chain(part.descendants()));
    fingerprint(scene, owner, tokens, item.line());
}

fn item(scene: &mut Scene<'_, '_>, item: Node<'_>) {
    let holder = item.ancestors().nth(1);
    let is_foreign = holder.is_some_and(|it| it.kind() == "foreign_mod_item");
    let modifiers = item.child("function_modifiers");
    let has = |kind| modifiers.is_some_and(|it| it.child(kind).is_some());
    let form = match item.kind() {
        "static_item" if is_foreign => Unsafety::ForeignStatic,
        _ if is_foreign => Unsafety::ForeignFunction,
        _ if is_exported(item) => Unsafety::Export,
        _ if has("extern_modifier") => Unsafety::ExternFunction,
        _ if has("unsafe") => Unsafety::Function,
        _ => return,
    };
    let owner = site(scene, form, item, item.span().end_line);
    if has("unsafe") && form != Unsafety::Function {
        let also = Unsafety::Function.as_str();
        scene.add_label(owner, LabelKind::Form, also, item.line());
    }
    // Its whole body is as a block is.
    if let Some(body) = item.field("body").filter(|_| has("unsafe")) {
        other_calls(scene, owner, body);
    }
}

fn is_exported(item: Node<'_>) -> bool {
    let exports = |node: Node<'_>| matches!(node.text(), "no_mangle" | "export_name");
    attributes(item).iter().any(|attribute| {
        let wraps = matches!(attribute.name.text(), "unsafe" | "cfg_attr");
        exports(attribute.name) || wraps && attribute.node.descendants().any(exports)
    })
}

fn is_body(token: &Node<'_>) -> bool {
    token.kind() == "token_tree" && token.text().starts_with('{')
}

/// An extern block among a macro's tokens. Gives the symbol that it is written in.
fn extern_in_macro(scene: &mut Scene<'_, '_>, keyword: Node<'_>) -> Option<SymbolIndex> {
    let body = keyword.following().take(2).find(is_body)?;
    let owner = site(scene, Unsafety::ExternBlock, keyword, body.line());
    let abi = keyword.following().take_while(|it| *it != body);
    let abi = abi.flat_map(Node::descendants);
    fingerprint(scene, owner, abi, keyword.line());
    foreign_in_macro(scene, body);
    Some(owner)
}

/// The functions among these tokens that are symbols and have no body.
fn foreign_in_macro(scene: &mut Scene<'_, '_>, tokens: Node<'_>) {
    for start in tokens.tokens().filter(|it| it.kind() == "fn") {
        let symbol = scene.symbol(scene.owner_of(start.line()));
        let mut rest = start.following().take_while(|it| it.kind() != "fn");
        if rest.next().is_some_and(|name| symbol.name == name.text())
            && !rest.any(|token| is_body(&token))
            && let Some(location) = symbol.locations.first()
        {
            let last_line = location.span.end_line.max(start.line());
            site(scene, Unsafety::ForeignFunction, start, last_line);
        }
    }
}

/// The site that starts at an `unsafe` among a macro's tokens. For a block, gives where it ends.
fn in_macro(scene: &mut Scene<'_, '_>, keyword: Node<'_>) -> Option<usize> {
    let mut rest = keyword.following().filter(|token| !token.is_comment());
    let next = rest.next()?;
    if is_body(&next) {
        block(scene, keyword, next);
        return Some(next.range().end);
    }
    let mut header = vec![next];
    for token in rest.take(MAX_HEADER) {
        header.push(token);
        if is_body(&token) || token.kind() == ";" {
            break;
        }
    }
    // A function without a name is a type.
    let is_named = |pair: &[Node<'_>]| pair[0].text() == "fn" && pair[1].kind() != "token_tree";
    let form = match next.text() {
        "impl" => Unsafety::Impl,
        "trait" => Unsafety::Trait,
        "fn" | "extern" if header.windows(2).take(3).any(is_named) => Unsafety::Function,
        _ => return None,
    };
    let end = header.pop()?;
    let last_line = match form {
        Unsafety::Function => end.span().end_line,
        _ => end.line(),
    };
    let owner = site(scene, form, keyword, last_line);
    if form != Unsafety::Function {
        fingerprint(scene, owner, header.into_iter(), keyword.line());
    }
    None
}

/// The `SAFETY` comment or `# Safety` section before a site or its statement, at the end of its
/// line, or first in a block.
fn justification(first: Node<'_>, form: Unsafety) -> Option<(u32, String)> {
    for node in [first].into_iter().chain(first.ancestors()).take(MAX_CLIMB) {
        let before = node.preceding().take_while(|it| {
            it.is_comment() || it.kind() == "attribute_item" || it.line() == node.line()
        });
        let mut comments: Vec<_> = before.take(MAX_HEADER * 4).collect();
        comments.retain(|it| it.is_comment() && !ends_a_statement(*it));
        comments.reverse();
        let after = node.following().find(|it| !matches!(it.kind(), ";" | ","));
        comments.extend(after.filter(|it| it.is_comment() && it.line() == first.line()));
        if let Some(found) = reason_in(&comments) {
            return Some(found);
        }
        let is_statement = node.parent().is_some_and(|it| it.kind() == "block");
        if form != Unsafety::Block || is_statement || node.kind().ends_with("_item") {
            break;
        }
    }
    let inside = first.child("block").filter(|_| form == Unsafety::Block)?;
    let opening = inside.tokens().skip(1).take_while(|it| it.is_comment());
    reason_in(&Vec::from_iter(opening))
}

/// Whether a comment is about the code before it on its line.
fn ends_a_statement(comment: Node<'_>) -> bool {
    let before = comment.preceding().next();
    before.is_some_and(|it| it.text().ends_with([';', ',']) && it.span().end_line == comment.line())
}

/// From the mark to the end of the comments, or to the next heading.
fn reason_in(comments: &[Node<'_>]) -> Option<(u32, String)> {
    let lines = comments
        .iter()
        .flat_map(|comment| (comment.line()..).zip(comment.text().lines()));
    let mut lines = lines.map(|(line, text)| {
        let text = text.trim().trim_end_matches("*/");
        (line, text.trim_start_matches(['/', '*', '!']).trim())
    });
    let (line, start) = lines.find_map(|(line, text)| Some((line, after_mark(text)?)))?;
    let rest = lines.map(|(_, text)| text);
    let rest = rest.take_while(|text| !text.starts_with("# "));
    let all: Vec<_> = [start].into_iter().chain(rest).collect();
    Some((line, all.join(" ")))
}

fn after_mark(text: &str) -> Option<&str> {
    const MARK: &str = "safety";

    let (word, rest) = text
        .trim_start_matches(['#', ' '])
        .split_at_checked(MARK.len())?;
    // Any punctuation may follow, as in `SAFETY(name):`, but no word: "Safety is no concern here".
    let is_prose = rest.trim_start().starts_with(char::is_alphanumeric);
    let reason = rest.trim_start_matches([':', '-', '.', ' ']);
    (word.eq_ignore_ascii_case(MARK) && !is_prose).then_some(reason)
}
