//! Classes: their bases, and the constructors that dataclasses and named tuples are given.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, SiteKind};

use super::annotations::generic_parts;
use super::decorators::Marks;
use super::{Frame, FrameKind, NAMES, Walker};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn class(&mut self, node: Node<'t>, decl: DeclId, marks: &Marks<'t>) {
        let mut is_record = marks.is_dataclass;
        let (mut is_tuple, mut is_enum) = (false, false);
        let mut bases = Vec::new();
        let mut type_parameters = Vec::new();
        for base in node.children_in("superclasses") {
            let (class, arguments) = generic_parts(base).unwrap_or((base, Vec::new()));
            let mentioned = self.mentioned_types(&arguments);
            match self.special_form(class) {
                _ if base.kind() == "keyword_argument" => {
                    self.optional(base.field("value"));
                }
                form @ ("Generic" | "Protocol") => {
                    type_parameters.splice(..0, mentioned);
                    if form == "Protocol" {
                        self.b.facts[decl].kind = DeclKind::Interface;
                    }
                }
                "NamedTuple" => (is_record, is_tuple) = (true, true),
                "object" | "ABC" => {}
                other => {
                    is_enum |= matches!(other, "Enum" | "IntEnum" | "StrEnum" | "Flag" | "IntFlag");
                    type_parameters.extend(mentioned);
                    bases.push(self.base(decl, class, &arguments));
                }
            }
        }
        if self.b.facts[decl].type_parameters.is_empty() {
            self.b.facts[decl].type_parameters = type_parameters.into();
        }

        self.b.facts[decl].bases = bases.as_slice().into();

        if matches!(self.frame().kind, FrameKind::Class(_)) {
            self.leave_class_scope();
        }
        self.b.scope = self.b.member_scope(decl);
        let this = self.b.expr(Expr::This(decl));
        let class = self.b.type_of(this);
        self.b.bind(
            self.b.scope,
            "__class__".into(),
            NAMES,
            class,
            Exposure::OUTWARD,
        );
        self.frames.push(Frame {
            kind: FrameKind::Class(decl),
            is_enum,
            ..Frame::default()
        });
        let block = self.b.open_block();
        if let Some(body) = node.field("body") {
            self.block(body);
        }
        self.b.close_block(block);
        let fields = self.close_namespace();

        if is_tuple {
            let parts = fields.iter().map(|field| field.value).collect();
            bases.push(self.b.expr(Expr::Tuple(parts)));
            self.b.facts[decl].bases = bases.into();
        }
        if is_record {
            // The fields of its bases are parameters too.
            let inherits = self.b.facts[decl].bases.len() > usize::from(is_tuple);
            self.b.set_signature(decl, fields, this).lenient = inherits;
        }
    }

    fn base(&mut self, of: DeclId, class: Node<'t>, arguments: &[Node<'t>]) -> ExprId {
        let (named, name) = self.callee(class);
        if let Some(at) = name {
            self.b
                .named_site(SiteKind::Base { of }, named, at, class.name());
        }
        let arguments: Vec<_> = arguments.iter().map(|one| self.annotation(*one)).collect();
        let applied = self.b.apply(named, &arguments);
        self.b.instance(applied)
    }
}
