//! What the rules of several languages need to find a module, and to read another file's facts.

use rkg_graph::{Binding, Expr, ExprId, FileFacts, Language, Manifest, ScopeId};
use rkg_resolve::{Located, Module, Reader, ScopeRef};

use crate::paths;

/// The module that these scopes make up. Without any, it is missing.
pub fn made_of<'w>(scopes: impl IntoIterator<Item = ScopeRef<'w>>) -> Located<'w> {
    let parts: Vec<_> = scopes.into_iter().collect();
    let Some(first) = parts.first().copied() else {
        return Located::Missing;
    };
    Located::Module(Module {
        parts,
        ..Module::of(first)
    })
}

/// A module that is never loaded whole. The rules find each of its names from its `place`.
pub fn unloaded<'w>(language: Language, place: &str) -> Located<'w> {
    Located::Module(Module {
        language,
        place: place.into(),
        parts: Vec::new(),
    })
}

/// Separates a namespace from the path of the file that names it, in a [`Module::place`].
const NAMED_BY: char = '\0';

/// An [`unloaded`] namespace, whose members depend on the file that asks for them.
pub fn namespace<'w>(language: Language, name: &str, asker: &str) -> Located<'w> {
    unloaded(language, &format!("{name}{NAMED_BY}{asker}"))
}

/// The name and the asker of a [`namespace`].
pub fn name_and_asker(module: &Module<'_>) -> Option<(&'static str, &'static str)> {
    module.place.as_str().split_once(NAMED_BY)
}

/// A manifest, with the folder that its paths start from.
#[derive(Clone, Copy)]
pub struct Project<'w> {
    pub folder: &'w str,
    pub manifest: &'w Manifest,
}

impl<'w> Project<'w> {
    pub fn at(reader: &mut Reader<'w>, path: &str) -> Option<Project<'w>> {
        let file = reader.file(path)?;
        Some(Project {
            folder: paths::folder(file.path.as_str()),
            manifest: file.facts().manifest.as_ref()?,
        })
    }

    /// The one whose manifest is the file `name` in `folder`.
    pub fn in_folder(reader: &mut Reader<'w>, folder: &str, name: &str) -> Option<Project<'w>> {
        Project::at(reader, &paths::join(folder, name))
    }
}

/// What a file binds at its top. A manifest, and a file that was skipped, have no scope at all.
pub fn top_bindings(facts: &FileFacts) -> &[Binding] {
    facts.scopes.first().map_or(&[], |top| &top.bindings)
}

/// The scope of the members of the declaration that `value` names, if it names one.
pub fn member_scope(facts: &FileFacts, value: ExprId) -> Option<ScopeId> {
    match facts[value] {
        Expr::Decl(decl) => facts[decl].members,
        _ => None,
    }
}
