//! Classes that annotation processors and compiler plugins write, for Java and Kotlin.
//!
//! Each generator names its class after the one that it read, its *source*. That name is resolved
//! from the generated file, as the compiler would, so a namesake in another package is never taken.

use rkg_graph::{
    DeclId, EdgeKind, FileFacts, FileRole, Name, ScopeId, SiteKind, Space, SymbolId, SymbolIndex,
    SymbolKind,
};
use rkg_resolve::{Deriver, FileRef, NewEdge, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::jvm::capitalised;
use super::packages::{ON_DEMAND, members_of, nested_type};
use crate::frameworks::{Rule, Scene, Sign};

pub(crate) const RULE: Rule = Rule {
    name: "generated",
    signs: &[Sign::Where(|deriver| !products(deriver).is_empty())],
    derive,
};

/// As many as a constructor can take.
const MAX_FIELDS: usize = 255;

/// Each as a pattern in which `*` is the source's name, with its generator. The first to fit counts.
const NAMINGS: &[(&str, &str, Reads)] = &[
    ("*$$serializer", "kotlinx.serialization", Reads::Fields),
    ("*Serializer", "serializer", Reads::Fields),
    ("*Deserializer", "serializer", Reads::Fields),
    ("*JsonAdapter", "moshi", Reads::Fields),
    ("*_Impl", "room", Reads::Class),
    ("Dagger*", "dagger", Reads::Class),
    ("*_Factory", "dagger", Reads::Class),
    ("*_MembersInjector", "dagger", Reads::Class),
    ("*Factory", "dagger", Reads::Method),
    ("Hilt_*", "hilt", Reads::Class),
    ("HiltWrapper_*", "hilt", Reads::Class),
    ("*_ComponentTreeDeps", "hilt", Reads::Class),
    ("*_GeneratedInjector", "hilt", Reads::Class),
    ("*_HiltModules", "hilt", Reads::Class),
    ("*_HiltComponents", "hilt", Reads::Class),
    ("AutoValue_*", "autovalue", Reads::Class),
];

/// The patterns that people use too, each with how an import starts that shows its generator.
const SHARED_NAMINGS: &[(&str, &str)] = &[
    ("*_Impl", "androidx.room"),
    ("*_Impl", "android.arch.persistence.room"),
    ("*_Factory", "dagger.internal"),
];

const ANNOTATIONS: &[&str] = &[
    "com.google.protobuf.Generated",
    "dagger.internal.DaggerGenerated",
    "io.grpc.stub.annotations.GrpcGenerated",
    "jakarta.annotation.Generated",
    "javax.annotation.Generated",
    "javax.annotation.processing.Generated",
];

/// What of its source a generator goes by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Class,
    /// The class and each of its fields. People write such classes too.
    Fields,
    /// The method that the last part of the name stands for, as in `NetModule_ProvideClient`.
    Method,
}

/// A class that is named after its source.
struct Product {
    symbol: SymbolIndex,
    generator: &'static str,
    source: SymbolId,
    fields: Vec<(Name, SymbolId)>,
}

/// Whether only a generator would give a file this name: Java's own have no `_` or `$`.
pub(super) fn is_named_so(stem: &str) -> bool {
    let mut patterns = NAMINGS.iter().map(|(pattern, ..)| *pattern);
    patterns.any(|pattern| {
        pattern.contains(['_', '$'])
            && starred(pattern, stem).is_some()
            && SHARED_NAMINGS.iter().all(|(shared, _)| *shared != pattern)
    })
}

/// Whether the file's own code shows that a generator wrote it.
pub(crate) fn shows_so(facts: &FileFacts) -> bool {
    let first = facts.symbols.iter().find(|symbol| symbol.kind.is_type());
    let fits = |(pattern, library): &(&str, &str)| {
        let mut imports = facts.sites.iter().filter(|it| it.kind == SiteKind::Import);
        first.is_some_and(|class| starred(pattern, &class.name).is_some())
            && imports.any(|import| import.name.starts_with(library))
    };
    SHARED_NAMINGS.iter().any(fits) || is_annotated_so(facts)
}

/// Whether an annotation on a class at the top of the file says that it is generated.
fn is_annotated_so(facts: &FileFacts) -> bool {
    let imports = facts.sites.iter().filter(|it| it.kind == SiteKind::Import);
    let mut spellings: FxHashSet<&str> = ANNOTATIONS.iter().copied().collect();
    let mut imported = FxHashSet::default();
    for import in imports {
        if let Some(package) = import.name.strip_suffix(ON_DEMAND) {
            let parts = ANNOTATIONS.iter().filter_map(|it| it.rsplit_once('.'));
            spellings.extend(parts.filter(|it| it.0 == package).map(|it| it.1));
        } else if ANNOTATIONS.contains(&import.name.as_str()) {
            imported.insert(import.expr);
        }
    }
    let bindings = facts.scopes.iter().take(1).flat_map(|top| &top.bindings);
    let bindings = bindings.filter(|binding| imported.contains(&binding.value));
    spellings.extend(bindings.map(|binding| binding.name.as_str()));

    facts.sites.iter().any(|site| {
        let symbol = &facts[site.from];
        site.kind == SiteKind::Decorator
            && symbol.kind.is_type()
            && symbol.parent == Some(SymbolIndex::MODULE)
            && spellings.contains(site.name.as_str())
    })
}

fn derive(scene: &mut Scene<'_, '_>) {
    let is_generated = is_generated(scene.file());
    let kind = match is_generated {
        true => EdgeKind::GeneratedFrom,
        false => EdgeKind::DependsOn,
    };
    let strings = strings_by_class(scene);
    for product in products(scene) {
        let line = scene.symbol(product.symbol).locations[0].name_line;
        let header = (product.symbol, (line, 0));
        let mut link = |target: SymbolId, (from, at): (SymbolIndex, Position)| {
            scene.add_edge(NewEdge {
                kind,
                from,
                target: Some(target),
                name: &target.qualified,
                at,
                rule: product.generator.into(),
            });
        };
        link(product.source, header);
        for (name, field) in product.fields {
            match strings.get(&(product.symbol, squashed(&name))) {
                Some(places) => places.iter().for_each(|place| link(field, *place)),
                None if is_generated => link(field, header),
                None => {}
            }
        }
    }
}

fn is_generated(file: FileRef<'_>) -> bool {
    crate::role(&file.path, file.language, file.facts()) == FileRole::Generated
}

fn products(deriver: &mut Deriver<'_>) -> Vec<Product> {
    let file = deriver.file();
    let mut products = Vec::new();
    for (index, symbol) in (0..).zip(&file.facts().symbols) {
        if !symbol.kind.is_type() || symbol.qualified != symbol.name {
            continue;
        }
        let found = NAMINGS.iter().find_map(|&(pattern, generator, reads)| {
            let written = starred(pattern, &symbol.name)?;
            let may_be_one = reads == Reads::Fields || is_generated(file);
            let (home, source) = may_be_one.then(|| source_of(deriver, written, reads))??;
            Some(Product {
                symbol: SymbolIndex(index),
                generator,
                source: home.target(source)?,
                fields: match reads {
                    Reads::Fields => fields_of(home, source),
                    _ => Vec::new(),
                },
            })
        });
        products.extend(found);
    }
    products
}

/// What the `*` of a pattern stands for in a name.
fn starred<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    let (prefix, suffix) = pattern.split_once('*')?;
    let middle = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
    (!middle.is_empty()).then_some(middle)
}

fn source_of<'w>(
    deriver: &mut Deriver<'w>,
    written: &str,
    reads: Reads,
) -> Option<(FileRef<'w>, DeclId)> {
    if reads != Reads::Method {
        return class_called(deriver, written);
    }
    // Kotlin adds `$` and its module to the name of an internal function.
    let (module, method) = written.split('$').next()?.rsplit_once('_')?;
    let (file, module) = class_called(deriver, module)?;
    let mut members = members_of(file, module, Space::FUNCTION);
    let found = members.find(|decl| capitalised(&file.facts()[*decl].name) == method);
    Some((file, found.unwrap_or(module)))
}

/// `Outer_Inner` and `Outer$Inner` stand for a nested class. The outer one may be generated too,
/// and have a `_` of its own.
fn class_called<'w>(deriver: &mut Deriver<'w>, written: &str) -> Option<(FileRef<'w>, DeclId)> {
    const MAX_PARTS: usize = 8;

    let breaks = written.rmatch_indices(['_', '$']).map(|(at, _)| at);
    let mut ends = [written.len()].into_iter().chain(breaks).take(MAX_PARTS);
    ends.find_map(|end| {
        let (outer, inner) = written.split_at(end);
        let (file, outer) = *deriver
            .lookup(ScopeId::FILE, outer.into(), Space::TYPE)
            .first()?;
        Some((
            file,
            nested_type(file, outer, inner.split(['_', '$']).skip(1))?,
        ))
    })
}

fn fields_of(file: FileRef<'_>, class: DeclId) -> Vec<(Name, SymbolId)> {
    let facts = file.facts();
    let is_stored = |decl: &DeclId| {
        let decl = &facts[*decl];
        match decl.symbol.map(|symbol| facts[symbol].kind) {
            Some(SymbolKind::Field) => !decl.is_static,
            kind => kind == Some(SymbolKind::Variant),
        }
    };
    let fields = members_of(file, class, Space::DATA).filter(is_stored);
    let fields = fields.filter_map(|decl| Some((facts[decl].name, file.target(decl)?)));
    fields.take(MAX_FIELDS).collect()
}

type Strings = FxHashMap<(SymbolIndex, String), Vec<(SymbolIndex, Position)>>;

/// Where each class at the top of the file has each [squashed] string, and in which member.
fn strings_by_class(scene: &Scene<'_, '_>) -> Strings {
    let mut outermost: Vec<SymbolIndex> = Vec::new();
    for (index, symbol) in (0..).zip(&scene.file().facts().symbols) {
        let parent = symbol.parent.filter(|it| *it != SymbolIndex::MODULE);
        outermost.push(parent.map_or(SymbolIndex(index), |it| outermost[it.0 as usize]));
    }
    let mut strings = Strings::default();
    for node in scene.root.descendants() {
        if matches!(node.kind(), "string_content" | "string_fragment") {
            let owner = scene.owner_of(node.line());
            let key = (outermost[owner.0 as usize], squashed(node.text()));
            let places = strings.entry(key).or_default();
            places.push((owner, node.position()));
        }
    }
    strings
}

/// `birthDate`, `birth_date` and `birth-date` are one field.
fn squashed(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}
