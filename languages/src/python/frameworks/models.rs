//! Pydantic models and dataclasses: their fields and validators.

use rkg_graph::{EdgeKind, ExprId, LabelKind, ScopeId, SiteKind, SymbolIndex};
use rkg_resolve::{Deriver, NewEdge, Record, Trails};

use super::syntax::{callee, decorators, keywords, positionals, string};
use crate::frameworks::models::{Declarations, Field};
use crate::frameworks::{Rule, Scene, Sign, last_word};
use crate::python::annotations::generic_parts;
use crate::python::expressions::last_name;
use crate::syntax::Node;

pub const PYDANTIC: Rule = Rule {
    name: "pydantic",
    signs: &[
        Sign::Where(extends_a_model),
        Sign::Use {
            package: "pydantic",
            words: &["dataclass"],
        },
    ],
    derive: |scene| models(scene, is_pydantic),
};

pub const DATACLASSES: Rule = Rule {
    name: "dataclasses",
    signs: &[Sign::Use {
        package: "dataclasses",
        words: &["dataclass"],
    }],
    derive: |scene| {
        models(scene, |scene, class| {
            is_dataclass(scene, class, "dataclasses")
        })
    },
};

const PACKAGES: [&str; 4] = ["pydantic", "pydantic_settings", "sqlmodel", "dataclasses"];
const BASES: [&str; 5] = [
    "BaseModel",
    "RootModel",
    "GenericModel",
    "BaseSettings",
    "SQLModel",
];

pub(super) fn is_model(trails: &Trails) -> bool {
    PACKAGES.iter().any(|it| trails.is_any(it, &BASES))
}

fn extends_a_model(deriver: &mut Deriver<'_>) -> bool {
    let sites = deriver.file().facts().sites.iter();
    let mut bases = sites.filter(|site| matches!(site.kind, SiteKind::Base { .. }));
    bases.any(|site| is_model(&deriver.trails(site.expr)))
}

fn is_pydantic<'t>(scene: &mut Scene<'t, '_>, class: Node<'t>) -> bool {
    let bases = class.field("superclasses").into_iter();
    let mut bases = bases.flat_map(Node::children).filter_map(|base| {
        let named = generic_parts(base).map_or(base, |(generic, _)| generic);
        matches!(named.kind(), "identifier" | "attribute").then_some(named)
    });
    bases.any(|base| is_model(&scene.trails_of(base))) || is_dataclass(scene, class, "pydantic")
}

fn is_dataclass<'t>(scene: &mut Scene<'t, '_>, class: Node<'t>, package: &str) -> bool {
    decorators(class).any(|it| scene.trails_of(callee(it)).is(package, "dataclass"))
}

fn models<'t, 'w>(scene: &mut Scene<'t, 'w>, is_wanted: fn(&mut Scene<'t, 'w>, Node<'t>) -> bool) {
    let declarations = Declarations::of(scene);
    for class in scene.root.descendants() {
        if class.kind() == "class_definition"
            && let (Some(name), Some(body)) = (class.field("name"), class.field("body"))
            && let Some((symbol, decl)) = declarations.type_at(name)
            && is_wanted(scene, class)
        {
            scene.list(symbol, LabelKind::Model, name);
            let mut model = Model {
                record: (scene.file(), decl),
                scene,
                declarations: &declarations,
                symbol,
                fields: Vec::new(),
            };
            model.header(class);
            model.read(body);
        }
    }
}

struct Model<'a, 't, 'w> {
    scene: &'a mut Scene<'t, 'w>,
    declarations: &'a Declarations,
    symbol: SymbolIndex,
    record: Record<'w>,
    /// Its own, sorted by id once all are read.
    fields: Vec<SymbolIndex>,
}

impl<'t> Model<'_, 't, '_> {
    /// As in `@dataclass(frozen=True)` and `class Hero(SQLModel, table=True)`.
    fn header(&mut self, class: Node<'t>) {
        let mut lists = Vec::from_iter(class.field("superclasses"));
        for decorator in decorators(class) {
            if self.library_name(callee(decorator)).as_deref() == Some("dataclass") {
                lists.extend(decorator.field("arguments"));
            }
        }
        for list in lists {
            self.settings(list.children_of("keyword_argument"));
        }
    }

    fn settings(&mut self, written: impl Iterator<Item = Node<'t>>) {
        for setting in written {
            (self.scene).label(self.symbol, LabelKind::Setting, setting.text(), setting);
        }
    }

    fn is_pydantic(&self) -> bool {
        self.scene.rule == PYDANTIC.name
    }

    fn read(&mut self, body: Node<'t>) {
        for assignment in assignments(body) {
            self.field(assignment);
        }
        self.fields.sort_by_key(|it| self.scene.id_of(*it));
        for statement in body.children() {
            let definition = statement.field("definition").unwrap_or(statement);
            let is_config = definition
                .field("name")
                .is_some_and(|it| it.text() == "Config");
            match (definition.kind(), definition.field("body")) {
                ("function_definition", _) => _ = self.method(definition),
                ("class_definition", Some(body)) if is_config && self.is_pydantic() => {
                    self.settings(assignments(body));
                }
                _ => {}
            }
        }
    }

    fn field(&mut self, assignment: Node<'t>) -> Option<()> {
        let (name, value) = (assignment.field("left")?, assignment.field("right"));
        // To Pydantic 1 this is a name like any other, so without a value it is a field.
        if let Some(config) = value.filter(|_| self.is_pydantic() && name.text() == "model_config")
        {
            let entries = config.field("arguments").unwrap_or(config).children();
            self.settings(entries.filter(|it| matches!(it.kind(), "keyword_argument" | "pair")));
            return None;
        }
        let annotation = assignment.field("type")?.first_child()?;
        let (head, arguments) = generic_parts(annotation).unwrap_or((annotation, Vec::new()));
        let form = last_name(head).text();
        let is_private = self.is_pydantic() && name.text().starts_with('_');
        if is_private || matches!(form, "ClassVar" | "InitVar" | "KW_ONLY") {
            return None;
        }
        let symbol = self.declarations.member_at(self.symbol, name)?;
        let mut field = Field::default();
        match (form, &arguments[..]) {
            ("Annotated", [ty, metadata @ ..]) => {
                field.ty = Some(ty.text());
                for item in metadata {
                    let item = item
                        .first_child()
                        .filter(|_| item.kind() == "type")
                        .unwrap_or(*item);
                    if !self.describe(&mut field, symbol, item) {
                        field.settings.push(item.text().to_owned());
                    }
                }
            }
            _ => field.ty = Some(annotation.text()),
        }
        if let Some(value) = value.filter(|it| !self.describe(&mut field, symbol, *it)) {
            field.default = default_of(value);
        }
        field.label(self.scene, symbol, name);
        self.fields.push(symbol);
        Some(())
    }

    /// Takes in `Field(...)` and its like, or says that the node is none of them.
    fn describe(&mut self, field: &mut Field<'t>, symbol: SymbolIndex, call: Node<'t>) -> bool {
        let function = call.field("function");
        match function.and_then(|it| self.library_name(it)).as_deref() {
            Some("Field" | "field") => take_options(field, call),
            Some("Relationship") => field.is_skipped = true,
            Some("AfterValidator" | "BeforeValidator" | "PlainValidator" | "WrapValidator") => {
                let function = positionals(call).next().unwrap_or(call);
                let expr = self.expr_of(function);
                let targets = expr.map(|it| self.scene.targets(it)).unwrap_or_default();
                let is_ours = !targets.is_empty();
                (self.scene).link(symbol, EdgeKind::ValidatedBy, targets, function);
                return is_ours;
            }
            _ => return false,
        }
        true
    }

    fn method(&mut self, function: Node<'t>) -> Option<()> {
        let name = function.field("name")?;
        let method = self.declarations.member_at(self.symbol, name)?;
        if name.text() == "__post_init__" {
            self.validate(self.symbol, method, name.text(), name);
        }
        for decorator in decorators(function) {
            let validates = match self.library_name(callee(decorator)).as_deref() {
                Some("field_validator" | "validator") => true,
                Some("field_serializer") => false,
                Some("computed_field") => {
                    let mut field = Field {
                        ty: function.field("return_type").map(Node::text),
                        settings: vec!["computed".to_owned()],
                        ..Field::default()
                    };
                    take_options(&mut field, decorator);
                    field.label(self.scene, method, name);
                    continue;
                }
                Some("model_validator" | "root_validator") => {
                    self.validate(self.symbol, method, name.text(), name);
                    continue;
                }
                _ => continue,
            };
            for at in positionals(decorator) {
                let Some(named) = string(at) else { continue };
                let field = self.scene.field_of(self.record, named.as_str().into());
                self.scene.link(method, EdgeKind::Reads, field, at);
                if validates {
                    let id_of = |it: &SymbolIndex| Some(self.scene.id_of(*it));
                    let own = self.fields.binary_search_by_key(&field, id_of);
                    // An inherited field may be another file's, so the edge is the model's.
                    let from = own.map_or(self.symbol, |at| self.fields[at]);
                    // Not at the string: review tells a lost field by the lack of an edge there.
                    self.validate(from, method, &named, decorator);
                }
            }
        }
        Some(())
    }

    fn validate(&mut self, from: SymbolIndex, by: SymbolIndex, name: &str, at: Node<'t>) {
        let edge = NewEdge {
            kind: EdgeKind::ValidatedBy,
            from,
            target: Some(self.scene.id_of(by)),
            name,
            at: at.position(),
            rule: self.scene.rule,
        };
        self.scene.add_edge(edge);
    }

    /// What Pydantic or `dataclasses` calls this, if it is theirs.
    fn library_name(&mut self, path: Node<'t>) -> Option<String> {
        let (expr, member) = match self.expr_of(path) {
            Some(expr) => (expr, None),
            None => (
                self.expr_of(path.field("object")?)?,
                path.field("attribute"),
            ),
        };
        let trails = self.scene.trails(expr);
        let mut rests = PACKAGES.iter().flat_map(|package| trails.within(package));
        let last = last_word(rests.next()?);
        Some(member.map_or(last, Node::text).to_owned())
    }

    /// The metadata of `Annotated` have no sites, so a name there is sought at the top of the file.
    fn expr_of(&self, path: Node<'t>) -> Option<ExprId> {
        let at_the_top = || {
            let bindings = self.scene.file().facts()[ScopeId::FILE].named(path.name());
            bindings.last().map(|binding| binding.value)
        };
        match path.kind() {
            "identifier" => self.scene.expr_of(path).or_else(at_the_top),
            "attribute" => self.scene.expr_of(path),
            _ => None,
        }
    }
}

fn assignments(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let statements = block
        .children()
        .map(|it| it.child("assignment").unwrap_or(it));
    statements.filter(|it| it.kind() == "assignment")
}

fn take_options<'t>(field: &mut Field<'t>, call: Node<'t>) {
    if let Some(first) = positionals(call).next() {
        field.default = default_of(first);
    }
    for (key, value) in keywords(call) {
        match (key.text(), string(value)) {
            ("default", _) => field.default = default_of(value),
            ("default_factory", _) => {
                let body = value.field("body").filter(|_| value.kind() == "lambda");
                let called = || format!("{}()", value.text());
                field.default = Some(body.map_or_else(called, |it| it.text().to_owned()));
            }
            ("serialization_alias", alias @ Some(_)) => field.wire_name = alias,
            ("alias", Some(alias)) => _ = field.wire_name.get_or_insert(alias),
            ("exclude", _) if value.kind() == "true" => field.is_skipped = true,
            ("description" | "title" | "examples" | "example" | "doc", _) => {}
            (key, _) => field.settings.push(format!("{key}={}", value.text())),
        }
    }
}

/// `...` says that there is none.
fn default_of(value: Node<'_>) -> Option<String> {
    (value.kind() != "ellipsis").then(|| value.text().to_owned())
}
