//! What the rules about Flask, FastAPI and Django share.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, SiteKind, SymbolId};
use rkg_resolve::{Deriver, FileRef};

use super::syntax;
use crate::frameworks::routers::Routers;
use crate::frameworks::routers::dialect::{
    Binding, Dialect, Invocation, Piece, Value, named_by_callee, value_behind,
};
use crate::frameworks::routes::{Named, Route};
use crate::frameworks::{Scene, last_word};
use crate::syntax::Node;

/// The methods of HTTP, as decorators and the members of a view are called.
pub const VERBS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

/// How many classes are searched for a view's methods.
const MAX_CLASSES: usize = 16;

pub static DIALECT: Dialect = Dialect {
    bare: syntax::unparenthesized,
    is_lambda: |node| node.kind() == "lambda",
    pieces,
    binding_of: |value| {
        let name = syntax::assigned_to(value)?;
        let scopes = &["function_definition"];
        Some(Binding { name, scopes })
    },
};

fn pieces(node: Node<'_>) -> Option<Vec<Piece<'_>>> {
    let piece = |part| match Node::kind(part) {
        "string" => Some(Piece::Value(part)),
        "string_content" => Some(Piece::Text(part.text())),
        "interpolation" => part.first_child().map(Piece::Value),
        _ => None,
    };
    let is_string = matches!(node.kind(), "string" | "concatenated_string");
    is_string.then(|| node.children().filter_map(piece).collect())
}

/// Whether a decorator from `package` makes a route. Most calls of a `get` are no decorators.
pub fn has_decorator_of(deriver: &mut Deriver<'_>, package: &str) -> bool {
    let is_wanted =
        |word| VERBS.contains(&word) || matches!(word, "route" | "api_route" | "websocket");
    deriver.file().facts().sites.iter().any(|site| {
        site.kind == SiteKind::Decorator
            && is_wanted(last_word(&site.name))
            && deriver.trails(site.expr).is_from(package)
    })
}

/// The methods that a call lists, or else `GET`.
pub fn listed_methods(call: &Invocation<'_>) -> Vec<String> {
    match call.labelled("methods") {
        Some(list) => syntax::strings(list.node),
        None => vec!["GET".to_owned()],
    }
}

/// Adds the route of a decorator. The decorators below it wrap its handler.
pub fn add_decorated<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    mut route: Route<'t>,
) -> Option<()> {
    let function = syntax::decorated(call.node)?;
    route.handlers.push(Named {
        at: function.field("name")?,
        targets: vec![routers.scene.id_of(call.from)],
    });
    let methods = routers.framework.methods;
    for below in syntax::decorators(function).filter(|it| it.line() > call.node.line()) {
        if !methods.contains(&syntax::callee_name(below).text()) {
            (route.dependencies).push(named_by_callee(routers.scene, below));
        }
    }
    let mut beside = call.clone();
    beside.from = routers.scene.symbol(call.from).parent?;
    let on = routers.receiver(&beside)?;
    routers.plan.add_route(&beside, on, route);
    None
}

/// The methods for each verb of the class behind `Class.as_view()`, or behind a variable of that.
pub fn view_methods<'t>(
    scene: &mut Scene<'t, '_>,
    view: Value<'t>,
    handler: Option<&Named<'t>>,
) -> Vec<(&'static str, SymbolId)> {
    let (file, value) = value_behind(scene, view.expr);
    let class = match &file.facts()[value] {
        Expr::Call { callee, .. }
            if let Expr::Member { of, name, .. } = file.facts()[*callee]
                && name == "as_view" =>
        {
            Some((file, of))
        }
        _ => handler.and_then(|it| Some((scene.file(), scene.expr_of(it.at)?))),
    };
    let classes = class.map_or(Vec::new(), |(file, class)| lineage(scene, file, class));
    let member = |verb: &'static str| {
        classes.iter().find_map(|(file, class)| {
            let facts = file.facts();
            let binding = facts[facts[*class].members?].named(verb.into()).first()?;
            let Expr::Decl(method) = facts[binding.value] else {
                return None;
            };
            Some((verb, file.symbol_id(facts[method].symbol?)))
        })
    };
    VERBS.into_iter().filter_map(member).collect()
}

/// A class of the repository and its bases there, nearest first.
fn lineage<'w>(
    scene: &mut Scene<'_, 'w>,
    file: FileRef<'w>,
    class: ExprId,
) -> Vec<(FileRef<'w>, DeclId)> {
    let mut classes = scene.declarations(file, class);
    classes.retain(|(file, decl)| file.facts()[*decl].kind == DeclKind::Type);
    for next in 0..MAX_CLASSES {
        let Some(&(file, decl)) = classes.get(next) else {
            break;
        };
        for base in &file.facts()[decl].bases {
            if let Expr::Instance(base) = file.facts()[*base] {
                classes.extend(scene.declarations(file, base));
            }
        }
    }
    classes
}
