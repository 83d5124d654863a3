//! Functions and methods: their receivers, signatures and results.

use rkg_graph::{DeclId, Expr, ExprId};

use super::decorators::Marks;
use super::testing::Part;
use super::{Frame, FrameKind, Walker};
use crate::builder::arity;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn function(&mut self, node: Node<'t>, decl: DeclId, marks: &Marks<'t>) {
        let mut parameters = self.parameters(node.field("parameters"));
        let declared = node.field("return_type").map(|ty| self.annotation(ty));
        let class = match self.frame().kind {
            FrameKind::Class(class) => Some(class),
            _ => None,
        };

        let name = self.b.facts[decl].name;
        let on_class = marks.is_class_method
            || matches!(
                &*name,
                "__new__" | "__init_subclass__" | "__class_getitem__"
            );
        let receiver = parameters
            .first_mut()
            .filter(|first| first.outside.variadic.is_none());
        let mut result = declared;
        let mut has_receiver = false;
        if let (Some(class), Some(receiver), false) = (class, receiver, marks.is_static) {
            let this = self.b.expr(Expr::This(class));
            // `def copy(self: T) -> T` is how `Self` used to be written.
            let annotated = match self.b.facts[receiver.outside.value] {
                Expr::TypeOf(instance) => instance,
                _ => receiver.outside.value,
            };
            if declared == Some(annotated) && annotated != ExprId::UNKNOWN {
                result = Some(this);
            }
            receiver.inside = if on_class { self.b.type_of(this) } else { this };
            has_receiver = true;
        }

        if let Some(part) = marks.part {
            self.fill_parameters(part, node, &mut parameters[has_receiver.into()..]);
        }
        if let Some(class) = class {
            self.inherit_parameter_types(class, name, &mut parameters[has_receiver.into()..]);
            self.leave_class_scope();
        }
        let (frame, ()) = self.in_locals(|this| {
            this.declare_parameters(&parameters);
            let given = parameters.iter().skip(has_receiver.into());
            this.b.mark_parameters(given.map(|one| &one.outside));
            if let Some(body) = node.field("body") {
                this.block(body);
            }
        });
        let is_generator = !frame.yields.is_empty();
        let mut result = result.unwrap_or_else(|| self.inferred_result(frame));
        // Only pytest can call a fixture, and it passes on what that yields.
        if is_generator && matches!(marks.part, Some(Part::Fixture(_))) {
            result = self.item_of(result);
        }

        let visible = parameters.iter().skip(has_receiver.into());
        let visible: Vec<_> = visible.map(|parameter| parameter.outside).collect();
        if class.is_some() && !marks.is_property {
            self.b.facts[self.b.symbol].member_arity = Some(arity(&visible));
        }
        self.b.facts[decl].is_abstract = marks.is_abstract;
        if marks.is_property {
            self.b.facts[decl].value = result;
        } else {
            let signature = self.b.set_signature(decl, visible, result);
            signature.takes_receiver = has_receiver && !on_class;
            signature.lenient = marks.is_wrapped;
        }
    }

    /// A coroutine is taken for its result, so that `await` changes nothing.
    fn inferred_result(&mut self, frame: Frame<'t>) -> ExprId {
        if frame.yields.is_empty() {
            return self.b.union(frame.returns);
        }
        let yielded = self.b.union(frame.yields);
        self.b.builtin_instance("Generator", &[yielded])
    }
}
