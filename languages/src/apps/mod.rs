//! The XML that an app is made of: Android's manifest and resources, and Apple's storyboards.
//!
//! No other XML is indexed. A *resource* is a symbol whose qualified name is its type and its name,
//! as in `string.title`. One that is a whole file, such as a layout, is named by its path, so a rule
//! derives it. Those inside a file are declared.

#[cfg(feature = "java")]
pub(crate) mod android;
pub(crate) mod resources;
#[cfg(feature = "swift")]
pub(crate) mod storyboards;
mod xml;

use rkg_graph::{FileFacts, FileRole, Key, Language, Name};
use rkg_resolve::{Located, Reader, Rules, ScopeRef, Semantics, SourceFile};

use crate::builder::{self, Builder};
use crate::frameworks::{Frameworks, Rule, Scene, Sign};
use crate::syntax::Tree;
use crate::{Adapter, FileType};
use xml::Element;

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Xml],
    // A name alone does not tell.
    file_type: |_| None,
    extract,
    grammar: |_| Some(&*xml::GRAMMAR),
    role: |_| FileRole::Source,
    rules: &ByResource,
    frameworks: &Frameworks {
        parse: |_, text| Tree::parse(&xml::GRAMMAR, text).ok(),
        rules: &[Rule {
            name: "xml",
            signs: &[Sign::Where(|_| true)],
            derive,
        }],
    },
};

/// One kind of file.
struct Format {
    syntax: &'static str,
    /// What its edges are said to be made by.
    platform: &'static str,
    /// Takes a path.
    claims: fn(&str) -> bool,
    /// This and `derive` take the outermost element.
    declare: fn(&mut Builder, Element<'_>),
    derive: fn(&mut Scene<'_, '_>, Element<'_>),
    /// The keys by which it is found, beside those of the resources that it declares.
    provides: fn(&SourceFile) -> Vec<Key>,
}

static FORMATS: &[Format] = &[
    #[cfg(feature = "java")]
    android::manifest::FORMAT,
    #[cfg(feature = "java")]
    android::values::FORMAT,
    #[cfg(feature = "java")]
    android::files::FORMAT,
    #[cfg(feature = "swift")]
    storyboards::FORMAT,
];

pub(crate) fn file_type(path: &str) -> Option<FileType> {
    format_of(path).map(|format| FileType {
        language: Language::Xml,
        syntax: format.syntax,
    })
}

fn format_of(path: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.claims)(path))
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let format = FORMATS.iter().find(|it| it.syntax == file_type.syntax);
    builder::build(Tree::parse(&xml::GRAMMAR, text), |mut builder, root| {
        if let Some(format) = format {
            (format.declare)(&mut builder, Element::outermost(root));
        }
        builder
    })
}

fn derive(scene: &mut Scene<'_, '_>) {
    if let Some(format) = format_of(&scene.file().path) {
        scene.rule = format.platform.into();
        let outermost = Element::outermost(scene.root);
        (format.derive)(scene, outermost);
    }
}

struct ByResource;

impl Rules for ByResource {
    fn semantics(&self) -> &'static Semantics {
        &Semantics::PLAIN
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &[]
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let declared = file.facts.symbols.iter().skip(1);
        let mut keys: Vec<_> = declared.map(|it| resources::key(&it.qualified)).collect();
        if let Some(format) = format_of(&file.path).filter(|_| !file.facts.scopes.is_empty()) {
            keys.extend((format.provides)(file));
        }
        keys
    }

    fn module<'w>(&self, _: &mut Reader<'w>, _: ScopeRef<'w>, _: Name) -> Located<'w> {
        Located::Missing
    }
}
