//! The strings by which UIKit and AppKit are asked for what is in a storyboard or a xib.

use rkg_graph::{Certainty, DeclKind, EdgeKind, Expr, ExprId};

use crate::apps::resources::link;
use crate::apps::storyboards::{PLATFORM, find};
use crate::frameworks::{Rule, Scene, Sign};
use crate::swift::calls::arguments_in;
use crate::syntax::Node;

pub(super) const RULE: Rule = Rule {
    name: PLATFORM,
    signs: &[
        Sign::Where(|deriver| {
            let mut sites = deriver.file().facts().sites.iter();
            sites.any(|site| {
                LOADERS.iter().any(|it| site.name == it.0) || SEGUES.contains(&site.name.as_str())
            })
        }),
        Sign::Text(NIB_LABEL),
    ],
    derive,
};

/// A function, the label of its first argument, and the type of resource that the argument names.
const LOADERS: &[(&str, &str, &str)] = &[
    ("UIStoryboard", "name", "storyboard"),
    ("NSStoryboard", "name", "storyboard"),
    ("instantiateViewController", "withIdentifier", "scene"),
    ("instantiateViewController", "identifier", "scene"),
    ("instantiateController", "withIdentifier", "scene"),
    ("instantiateController", "identifier", "scene"),
    ("performSegue", "withIdentifier", "segue"),
    ("dequeueReusableCell", "withIdentifier", "cell"),
    ("dequeueReusableCell", "withReuseIdentifier", "cell"),
    ("loadNibNamed", "", "xib"),
];

/// Every view controller inherits an initialiser with this label, and `UINib` has one.
const NIB_LABEL: &str = "nibName";

const SEGUES: &[&str] = &["UIStoryboardSegue", "NSStoryboardSegue"];

fn derive(scene: &mut Scene<'_, '_>) {
    link_loaded(scene);
    link_compared(scene);
}

fn link_loaded(scene: &mut Scene<'_, '_>) {
    for call in scene.calls() {
        let Some((label, value)) = first_argument(call.name) else {
            continue;
        };
        let mut loaders = LOADERS.iter();
        let kind = match loaders.find(|it| (it.0, it.1) == (call.name.text(), label)) {
            _ if label == NIB_LABEL => "xib",
            Some((.., kind)) if !is_ours(scene, call.name) => kind,
            _ => continue,
        };
        let name = literal(value).or_else(|| constant(scene, call.arguments.first()?.value));
        if let Some(name) = name {
            let targets = find(scene.reader(), kind, name);
            link(scene, call.from, EdgeKind::References, targets, value);
        }
    }
}

/// The strings that a function which takes a segue tests for, with `==`, `!=` or `case`.
fn link_compared(scene: &mut Scene<'_, '_>) {
    let mut done = 0;
    for (site, token) in scene.sites_of(|_| true) {
        if !SEGUES.contains(&site.name.as_str()) || is_ours(scene, token) {
            continue;
        }
        let function = token
            .ancestors()
            .find(|it| it.kind() == "function_declaration");
        let Some(function) = function.filter(|it| it.range().start >= done) else {
            continue;
        };
        done = function.range().end;
        for string in function.descendants() {
            let Some(name) = literal(string) else {
                continue;
            };
            let before = function
                .text()
                .get(..string.range().start - function.range().start);
            let before = before.unwrap_or_default().trim_end();
            if ["==", "!=", "case"].iter().any(|it| before.ends_with(it)) {
                let targets = find(scene.reader(), "segue", name);
                link(scene, site.from, EdgeKind::References, targets, string);
            }
        }
    }
}

fn literal(node: Node<'_>) -> Option<&str> {
    (node.kind() == "line_string_literal").then(|| node.text().trim_matches('"'))
}

/// The text that a variable starts with. Facts have it as the source of the variable's type.
fn constant<'w>(scene: &mut Scene<'_, 'w>, expr: ExprId) -> Option<&'w str> {
    let here = scene.file();
    let (file, mut value) = match scene.declarations(here, expr)[..] {
        [(file, decl)] if file.facts()[decl].kind == DeclKind::Data => {
            (file, file.facts()[decl].value)
        }
        _ => (here, expr),
    };
    loop {
        match &file.facts()[value] {
            Expr::Instance(inner) | Expr::TypeOf(inner) => value = *inner,
            Expr::Text(text) => return Some(text),
            _ => return None,
        }
    }
}

fn is_ours(scene: &Scene<'_, '_>, name: Node<'_>) -> bool {
    let edges = scene.edges_between(name.position(), name.position());
    edges
        .iter()
        .any(|edge| edge.certainty == Certainty::Resolved)
}

fn first_argument(callee: Node<'_>) -> Option<(&str, Node<'_>)> {
    // A suffix, a member, and the call.
    let mut around = callee.ancestors().take(3);
    let suffix = around.find_map(|node| node.child("call_suffix"))?;
    let first = arguments_in(suffix.child("value_arguments")?)
        .into_iter()
        .next()?;
    Some((first.label.map_or("", Node::text), *first.value.first()?))
}
