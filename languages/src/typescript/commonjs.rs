//! `require`, `import()`, and assignments to `module.exports` and `exports`.

use rkg_graph::{Arity, Exposure, Expr, ExprId, ScopeId, Space, SymbolKind};

use super::expressions::{key_name, string_content};
use super::imports::BY_NAME_ONLY;
use super::variables::{Binder, pattern_key};
use super::{Walker, protocol};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    /// The value of a call that loads a module, if that is what `node` is.
    pub(super) fn module_call(&mut self, node: Node<'t>) -> Option<ExprId> {
        let argument = node.field("arguments")?.first_child();
        if self.required_path(node).is_some() {
            let (module, _) = self.source(argument)?;
            return Some(self.module_value(module));
        }
        node.field("function")
            .filter(|one| one.kind() == "import")?;
        let module = match self.source(argument) {
            Some((module, _)) => module,
            None => {
                self.optional(argument);
                ExprId::UNKNOWN
            }
        };
        Some(self.b.builtin_instance("Promise", &[module]))
    }

    fn required_path(&self, node: Node<'t>) -> Option<&'t str> {
        node.field("function")
            .filter(|name| name.text() == "require")?;
        string_content(node.field("arguments")?.first_child()?)
    }

    /// Whether an expression is a `require`, or a member of one.
    pub(super) fn is_required(&self, node: Node<'t>) -> bool {
        let mut objects = std::iter::successors(Some(node), |node| node.field("object"));
        objects.any(|object| self.required_path(object).is_some())
    }

    /// What `require` gives: the value that the module says it is, or else the module.
    pub(super) fn module_value(&mut self, value: ExprId) -> ExprId {
        self.b.unwrapped(value, protocol::EXPORTED)
    }

    /// Declares variables as imports, if their value is a `require`. Says whether it is.
    pub(super) fn required(
        &mut self,
        target: Node<'t>,
        node: Node<'t>,
        binder: Binder<'t>,
    ) -> bool {
        let Some((value, path)) = self.required_value(node) else {
            return false;
        };
        if target.kind() != "object_pattern" {
            self.bind_required(target, value, binder);
            return true;
        }
        for entry in target.children() {
            let part = pattern_key(entry).map(|key| self.imported(value, path, key_name(key), key));
            self.bind_required(
                entry.field("value").unwrap_or(entry),
                part.unwrap_or(value),
                binder,
            );
        }
        true
    }

    fn required_value(&mut self, node: Node<'t>) -> Option<(ExprId, &'t str)> {
        if node.kind() != "member_expression" {
            let path = self.required_path(node)?;
            return Some((self.module_call(node)?, path));
        }
        let name = node
            .field("property")
            .filter(|name| name.text() != "prototype")?;
        let (of, path) = self.required_value(node.field("object")?)?;
        Some((self.imported(of, path, name.name(), name), path))
    }

    fn bind_required(&mut self, target: Node<'t>, value: ExprId, binder: Binder<'t>) {
        match binder {
            Binder::Top(standing) if target.first_child().is_none() => {
                self.b.bind(
                    self.b.scope,
                    target.name(),
                    Space::ANY,
                    value,
                    standing.exposure,
                );
            }
            _ => self.pattern(target, value, binder),
        }
    }

    /// Whether an expression is `exports` or `module.exports`.
    pub(super) fn is_exports(&self, node: Node<'t>) -> bool {
        let variable = match node.text() {
            "exports" if node.kind() == "identifier" => "exports",
            "module.exports" if node.kind() == "member_expression" => "module",
            _ => return false,
        };
        let is_declared = self.values.contains_key(&(ScopeId::FILE, variable.into()));
        !is_declared && !self.b.is_local(variable.into())
    }

    pub(super) fn own_exports(&mut self) -> ExprId {
        let module = self.own_module();
        self.module_value(module)
    }

    fn own_module(&mut self) -> ExprId {
        self.b.file_module("")
    }

    /// The value of an assignment that exports it, if that is what `node` is.
    pub(super) fn export_assignment(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
    ) -> Option<ExprId> {
        if self.is_exports(left) {
            // Assigning to `exports` alone exports nothing.
            if left.kind() == "identifier" {
                return Some(self.expression(right));
            }
            let value = self.exported_value("exports".into(), node, right);
            if !self.is_exports(right) {
                self.export_whole(value);
            }
            return Some(value);
        }

        left.field("object")
            .filter(|object| self.is_exports(*object))?;
        let name = left.field("property")?.name();
        // Compilers start with `exports.a = exports.b = void 0`.
        if matches!(right.text(), "void 0" | "undefined" | "null") {
            return Some(self.b.expr(Expr::Null));
        }
        let value = self.exported_value(name, node, right);
        if let Expr::Decl(decl) = self.b.facts[value]
            && let Some(symbol) = self.b.facts[decl].symbol
            && self.b.facts[symbol].kind == SymbolKind::Function
        {
            self.b.facts[symbol].member_arity = Some(Arity { min: 0, max: None });
        }
        self.exports.assigned.push((name, value));
        Some(value)
    }

    pub(super) fn export_whole(&mut self, value: ExprId) {
        if self.namespace == ScopeId::FILE {
            let either = self.b.union(self.exports.whole.into_iter().chain([value]));
            self.exports.whole = Some(either);
        }
    }

    /// Binds what the file assigned to its exports, and says whether there was anything.
    pub(super) fn finish_commonjs(&mut self) -> bool {
        let assigned = std::mem::take(&mut self.exports.assigned);
        let whole = self.exports.whole;
        if assigned.is_empty() && whole.is_none() {
            return false;
        }
        let holder = whole.and_then(|whole| self.holder_of(whole));
        for (name, value) in &assigned {
            self.b
                .bind(ScopeId::FILE, *name, Space::ANY, *value, Exposure::OUTWARD);
            if let Some(holder) = holder {
                self.bind_member(holder.decl, *name, *value);
            }
        }
        if let Some(whole) = whole {
            let name = protocol::EXPORTED.into();
            self.b
                .bind(ScopeId::FILE, name, Space::ANY, whole, BY_NAME_ONLY);
            // An `import` sees the value's members as named exports.
            self.b.glob(whole, Exposure::OUTWARD);
        }
        if !assigned.iter().any(|(name, _)| *name == "default") {
            let default = whole.unwrap_or_else(|| self.own_module());
            self.b.bind(
                ScopeId::FILE,
                "default".into(),
                Space::ANY,
                default,
                BY_NAME_ONLY,
            );
        }
        true
    }
}
