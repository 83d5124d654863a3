//! Pipes and bind chains: returns, toolz, and `pipe` on the frames of pandas and Polars.

use rkg_graph::{Expr, ExprId, SiteKind};
use rkg_resolve::Deriver;

use super::syntax::{call_around, callee_name, positionals, receiver, unparenthesized};
use crate::frameworks::pipelines::FEWEST_STEPS;
use crate::frameworks::{Call, Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "pipe",
    signs: &[
        Sign::Use {
            package: "returns",
            words: &["flow", "map"],
        },
        Sign::Use {
            package: "toolz",
            words: TOOLZ,
        },
        Sign::Use {
            package: "cytoolz",
            words: TOOLZ,
        },
        Sign::Where(has_link),
    ],
    derive,
};

const TOOLZ: &[&str] = &["compose", "compose_left", "thread_first", "thread_last"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The first argument goes through the others.
    Applied,
    Composed,
    /// The last runs first.
    Reversed,
}

/// By what each does with its arguments. cytoolz has the functions of toolz.
const FUNCTIONS: [(&[&str], &[&str], Shape); 5] = [
    (&["returns"], &["flow"], Shape::Applied),
    (&["returns"], &["pipe"], Shape::Composed),
    (
        TOOLZES,
        &["pipe", "thread_first", "thread_last"],
        Shape::Applied,
    ),
    (TOOLZES, &["compose_left"], Shape::Composed),
    (TOOLZES, &["compose"], Shape::Reversed),
];
const TOOLZES: &[&str] = &["toolz", "cytoolz"];
const FRAMES: [&str; 2] = ["pandas", "polars"];

fn has_link(deriver: &mut Deriver<'_>) -> bool {
    let sites = &deriver.file().facts().sites;
    sites.iter().any(|site| {
        let is_bind = site.kind == SiteKind::Call && is_bind(&site.name);
        site.name == "pipe" || is_bind && is_container(deriver, site.expr)
    })
}

fn is_bind(name: &str) -> bool {
    matches!(name, "bind" | "map" | "alt" | "lash") || name.starts_with("bind_")
}

/// Whether the method of a call is that of a container of returns. `@safe` and its like make a
/// function return one.
fn is_container(deriver: &mut Deriver<'_>, call: ExprId) -> bool {
    let file = deriver.file();
    let facts = file.facts();
    let Expr::Call { callee, .. } = facts[call] else {
        return false;
    };
    let Expr::Member { of, .. } = facts[callee] else {
        return false;
    };
    let makers = match facts[of] {
        Expr::Call { callee, .. } => deriver.declarations(file, callee),
        _ => Vec::new(),
    };
    deriver.trails(of).is_from("returns")
        || makers.into_iter().any(|(file, maker)| {
            let mut decorators = file.facts()[maker].decorators.iter();
            decorators.any(|it| deriver.trails_in(file, *it).is_from("returns"))
        })
}

fn derive(scene: &mut Scene<'_, '_>) {
    let imports = scene.sites_of(|kind| kind == SiteKind::Import);
    let frames = FRAMES.into_iter().find(|library| {
        let mut imported = imports.iter();
        imported.any(|(site, _)| scene.trails(site.expr).is_from(library))
    });
    for call in scene.calls() {
        let Some(node) = call_around(call.name) else {
            continue;
        };
        let trails = scene.trails(call.callee);
        let known = FUNCTIONS.iter().find_map(|(packages, names, shape)| {
            Some((packages.iter().find(|it| trails.is_any(it, names))?, shape))
        });
        match known {
            Some((package, shape)) => {
                scene.rule = (*package).into();
                function(scene, node, *shape);
            }
            None if !is_continued(node) => chain(scene, node, frames),
            None => {}
        }
    }
}

fn function<'t>(scene: &mut Scene<'t, '_>, call: Node<'t>, shape: Shape) {
    let mut nodes: Vec<_> = positionals(call).collect();
    if shape == Shape::Reversed {
        nodes.reverse();
    }
    let (input, rest) = nodes.split_at(usize::from(shape == Shape::Applied).min(nodes.len()));
    if rest.len() >= FEWEST_STEPS {
        let input = input.first().map(|node| scene.step(*node));
        let steps = rest.iter().map(|node| scene.step(*node)).collect();
        scene.add_pipeline(call, input, steps);
    }
}

/// Whether a method is called on what `call` gives.
fn is_continued(call: Node<'_>) -> bool {
    let mut around = call.ancestors();
    let member = around.find(|node| node.kind() != "parenthesized_expression");
    member.is_some_and(|it| it.kind() == "attribute" && it.role() == "function")
}

/// The steps are the methods from the first that binds, or all those of a frame that is piped.
/// `frames` is the library of frames that the file imports, which stands in for an unwritten type.
fn chain<'t>(scene: &mut Scene<'t, '_>, last: Node<'t>, frames: Option<&'static str>) {
    let before = |call: &Node<'t>| receiver(*call).map(unparenthesized);
    let links = std::iter::successors(Some(last), before);
    let mut links: Vec<_> = links.take_while(|node| node.kind() == "call").collect();
    links.reverse();
    let first = links.iter().enumerate().find_map(|(at, link)| {
        let call = scene.call_at(callee_name(*link))?;
        Some((at, library_of(scene, call, frames)?))
    });
    let Some((mut at, library)) = first else {
        return;
    };
    if FRAMES.contains(&library) {
        at = at.min(usize::from(makes_frame(scene, links[0], library)));
    }
    let Some(input) = receiver(links[at]).filter(|_| links.len() - at >= FEWEST_STEPS) else {
        return;
    };
    scene.rule = library.into();
    let input = scene.step(input);
    let steps = links[at..].iter();
    let steps = steps.map(|link| scene.step_from(callee_name(*link), *link));
    let steps = steps.collect();
    scene.add_pipeline(last, Some(input), steps);
}

/// Whether a call is `pd.read_csv(..)` or one of ours, and not the method of a frame.
fn makes_frame<'t>(scene: &mut Scene<'t, '_>, call: Node<'t>, library: &str) -> bool {
    let Some(call) = scene.call_at(callee_name(call)) else {
        return true;
    };
    let is_module = |object| scene.trails(object).iter().any(|trail| trail == library);
    call.receiver.is_none_or(is_module) || !scene.targets(call.callee).is_empty()
}

fn library_of(
    scene: &mut Scene<'_, '_>,
    call: Call<'_, '_>,
    frames: Option<&'static str>,
) -> Option<&'static str> {
    match call.name.text() {
        "pipe" => {
            let trails = scene.trails(call.callee);
            let is_unknown =
                trails.iter().next().is_none() && scene.targets(call.callee).is_empty();
            let known = FRAMES.into_iter().find(|it| trails.is_from(it));
            known.or(frames.filter(|_| is_unknown))
        }
        name => (is_bind(name) && is_container(scene, call.expr)).then_some("returns"),
    }
}
