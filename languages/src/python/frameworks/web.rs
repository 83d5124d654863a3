//! What the rules about Flask, FastAPI and Django share.

use rkg_graph::{DeclId, DeclKind, Expr, SiteKind, SymbolId};
use rkg_resolve::{Deriver, FileRef};

use super::syntax;
use crate::frameworks::routers::Routers;
use crate::frameworks::routers::dialect::{
    Binding, Dialect, Invocation, Piece, Value, named_by_callee, value_behind,
};
use crate::frameworks::routes::{METHODS, Named, Route};
use crate::frameworks::{Scene, last_word};
use crate::syntax::Node;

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
        |word| METHODS.contains(&word) || matches!(word, "route" | "api_route" | "websocket");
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
    let class = class.map_or(Vec::new(), |(file, class)| scene.declarations(file, class));
    let lineage = Lineage::of(scene, class);
    let member = |verb| Some((verb, lineage.member(verb)?));
    METHODS.into_iter().filter_map(member).collect()
}

/// A class of the repository and its bases there, nearest first.
pub struct Lineage<'w>(Vec<(FileRef<'w>, DeclId)>);

impl<'w> Lineage<'w> {
    pub fn of(scene: &mut Scene<'_, 'w>, mut classes: Vec<(FileRef<'w>, DeclId)>) -> Lineage<'w> {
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
        Lineage(classes)
    }

    pub fn classes(&self) -> impl Iterator<Item = SymbolId> {
        let id = |(file, decl): &(FileRef<'w>, DeclId)| {
            Some(file.symbol_id(file.facts()[*decl].symbol?))
        };
        self.0.iter().filter_map(id)
    }

    /// The nearest method or attribute of this name.
    pub fn member(&self, name: &str) -> Option<SymbolId> {
        self.0.iter().find_map(|&(file, class)| {
            let facts = file.facts();
            let binding = facts[facts[class].members?].named(name.into()).first()?;
            let Expr::Decl(member) = facts[binding.value] else {
                return None;
            };
            Some(file.symbol_id(facts[member].symbol?))
        })
    }
}
