//! The strings by which UIKit and AppKit are asked for what is in a storyboard or a xib.

use rkg_graph::{Certainty, EdgeKind};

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
            sites.any(|site| LOADERS.iter().any(|it| site.name == it.0))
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

fn derive(scene: &mut Scene<'_, '_>) {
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
        let literal = value
            .text()
            .strip_prefix('"')
            .and_then(|it| it.strip_suffix('"'));
        let name = literal.or_else(|| scene.text_of(call.arguments.first()?.value));
        if let Some(name) = name {
            let targets = find(scene.reader(), kind, name);
            link(scene, call.from, EdgeKind::References, targets, value);
        }
    }
}

fn is_ours(scene: &Scene<'_, '_>, callee: Node<'_>) -> bool {
    let edges = scene.edges_between(callee.position(), callee.position());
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
