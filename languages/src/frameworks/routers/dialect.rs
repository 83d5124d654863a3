//! Calls, paths and handlers, as the grammars of Python, JavaScript and Go all write them.

use rkg_graph::{Expr, ExprId, Passing, SymbolIndex};

use crate::frameworks::routes::{Named, Path};
use crate::frameworks::{Call, Scene, last_word};
use crate::syntax::Node;

/// How many wrappers around a handler are looked through.
const MAX_WRAPPERS: usize = 8;

/// What differs between those grammars.
pub struct Dialect {
    /// An expression without its brackets, its casts and the like.
    pub bare: for<'t> fn(Node<'t>) -> Node<'t>,
    pub is_lambda: fn(Node<'_>) -> bool,
    /// Those of a string, if the node is one.
    pub pieces: for<'t> fn(Node<'t>) -> Option<Vec<Piece<'t>>>,
    pub binding_of: for<'t> fn(Node<'t>) -> Option<Binding<'t>>,
}

pub enum Piece<'t> {
    Text(&'t str),
    Value(Node<'t>),
}

/// The name that a value is given.
pub struct Binding<'t> {
    pub name: Node<'t>,
    /// The kinds of node that a local variable of that name lasts to the end of.
    pub scopes: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub struct Value<'t> {
    pub node: Node<'t>,
    pub expr: ExprId,
}

/// A call's syntax, beside its facts.
#[derive(Clone)]
pub struct Invocation<'t> {
    pub node: Node<'t>,
    /// The callee's last name.
    pub name: Node<'t>,
    pub expr: ExprId,
    pub callee: ExprId,
    pub receiver: Option<Value<'t>>,
    /// Those without a label.
    pub arguments: Vec<Value<'t>>,
    labelled: Vec<(&'static str, Value<'t>)>,
    pub from: SymbolIndex,
}

impl<'t> Invocation<'t> {
    pub fn labelled(&self, label: &str) -> Option<Value<'t>> {
        let found = self.labelled.iter().find(|(own, _)| *own == label);
        found.map(|(_, value)| *value)
    }

    /// What is given for the parameter at `index`, by position or as `label`.
    pub fn argument(&self, index: usize, label: &str) -> Option<Value<'t>> {
        let placed = self.arguments.get(index).copied();
        placed.or_else(|| self.labelled(label))
    }
}

/// What answers a request, and the calls that it is wrapped in, from the outside.
#[derive(Default)]
pub struct Handler<'t> {
    pub named: Option<Named<'t>>,
    pub inline: Option<Node<'t>>,
    pub wrappers: Vec<Named<'t>>,
}

impl Dialect {
    pub fn invocation<'t>(&self, call: Call<'t, '_>) -> Option<Invocation<'t>> {
        let mut nearest = [call.name].into_iter().chain(call.name.ancestors().take(1));
        let callee = nearest.find(|node| matches!(node.role(), "function" | "constructor"))?;
        let node = callee.parent()?;
        let value = |node, expr| Value {
            node: (self.bare)(node),
            expr,
        };
        let (mut arguments, mut labelled) = (Vec::new(), Vec::new());
        for (written, argument) in arguments_of(node).zip(call.arguments) {
            match (argument.passing, written.field("value")) {
                (Passing::Labelled(label), Some(given)) => {
                    labelled.push((label.as_str(), value(given, argument.value)));
                }
                _ => arguments.push(value(written, argument.value)),
            }
        }
        let receiver = receiver_of(node).zip(call.receiver);
        Some(Invocation {
            node,
            name: call.name,
            expr: call.expr,
            callee: call.callee,
            receiver: receiver.map(|(node, expr)| value(node, expr)),
            arguments,
            labelled,
            from: call.from,
        })
    }

    /// A string, a constant, or several of them with `+` between.
    pub fn path<'t>(&self, scene: &mut Scene<'t, '_>, node: Node<'t>) -> Path<'t> {
        let mut path = Path::default();
        let mut pending = vec![Piece::Value(node)];
        while let Some(piece) = pending.pop() {
            let node = match piece {
                Piece::Value(node) => (self.bare)(node),
                Piece::Text(text) => {
                    path.push(Path::literal(text));
                    continue;
                }
            };
            match ((self.pieces)(node), summands(node)) {
                (Some(pieces), _) => pending.extend(pieces.into_iter().rev()),
                (_, Some([left, right])) => pending.extend([right, left].map(Piece::Value)),
                _ => path.push(Path::computed(scene.named(node))),
            }
        }
        path
    }

    /// Of `logged(authorised(show))`, that is `show`. Where a call is given no function, as in
    /// `show(database)`, it makes the handler, and stands for it.
    pub fn handler<'t>(&self, scene: &mut Scene<'t, '_>, value: Value<'t>) -> Handler<'t> {
        let mut wrappers = Vec::new();
        let node = self.unwrapped(scene, value.node, &mut wrappers);
        let node = node.unwrap_or(value.node);
        // A conversion to a library's type of handler adds nothing.
        wrappers.retain(|it| last_word(it.at.text()) != "HandlerFunc");
        if (self.is_lambda)(node) {
            return Handler {
                named: None,
                inline: Some(node),
                wrappers,
            };
        }
        let mut named = named_by_callee(scene, node);
        if named.targets.is_empty() {
            let file = scene.file();
            named.targets = scene.types_in(file, value.expr);
        }
        Handler {
            named: Some(named),
            inline: None,
            wrappers,
        }
    }

    fn unwrapped<'t>(
        &self,
        scene: &mut Scene<'t, '_>,
        node: Node<'t>,
        wrappers: &mut Vec<Named<'t>>,
    ) -> Option<Node<'t>> {
        let node = (self.bare)(node);
        let Some(callee) = callee_of(node) else {
            return ((self.is_lambda)(node) || is_function(scene, node)).then_some(node);
        };
        if wrappers.len() == MAX_WRAPPERS {
            return None;
        }
        // A class's own method makes a view of it, whatever it is given.
        if last_word(callee.text()) == "as_view" {
            return receiver_of(node);
        }
        wrappers.push(named_by_callee(scene, node));
        let mut given = arguments_of(node).filter(|it| it.kind() != "keyword_argument");
        let inner = given.find_map(|argument| self.unwrapped(scene, argument, wrappers));
        // What a call's result is given, as in `cached(60)(view)`, is a view even if it is a library's.
        let inner = inner.or_else(|| callee_of(callee).and(arguments_of(node).next()));
        if inner.is_none() {
            wrappers.pop();
        }
        inner
    }
}

/// A name, or the function of a call: `cors`, of `cors(options)`.
pub fn named_by_callee<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Named<'t> {
    let callees = std::iter::successors(Some(node), |node| callee_of(*node));
    scene.named(callees.last().unwrap_or(node))
}

fn is_function<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> bool {
    let Some(expr) = scene.expr_of(node) else {
        return false;
    };
    let file = scene.file();
    let declarations = scene.declarations(file, expr);
    declarations.into_iter().any(|(file, decl)| {
        let symbol = file.facts()[decl].symbol;
        symbol.is_some_and(|symbol| file.facts()[symbol].kind.is_callable())
    })
}

/// The expression itself, or else the value of the variable that it names, in any file.
pub fn value_behind<'w>(
    scene: &mut Scene<'_, 'w>,
    expr: ExprId,
) -> (rkg_resolve::FileRef<'w>, ExprId) {
    let here = scene.file();
    match scene.declarations(here, expr)[..] {
        [(file, decl)] if !matches!(here.facts()[expr], Expr::Call { .. }) => {
            (file, file.facts()[decl].value)
        }
        _ => (here, expr),
    }
}

pub fn callee_of(call: Node<'_>) -> Option<Node<'_>> {
    call.field("function").or(call.field("constructor"))
}

pub fn receiver_of(call: Node<'_>) -> Option<Node<'_>> {
    let callee = callee_of(call)?;
    callee.field("object").or(callee.field("operand"))
}

pub fn arguments_of(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.field("arguments").into_iter().flat_map(Node::children)
}

/// The two sides of a `+`.
pub fn summands(node: Node<'_>) -> Option<[Node<'_>; 2]> {
    node.field("operator").filter(|sign| sign.text() == "+")?;
    Some([node.field("left")?, node.field("right")?])
}
