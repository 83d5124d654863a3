//! How a Go import finds its package: the files of one folder that share a package clause.

use std::sync::LazyLock;

use rkg_graph::{Expr, Key, Name, ScopeId};
use rkg_resolve::{FileRef, Located, Reader, Rules, ScopeRef, Semantics, SourceFile};

use super::constraints::{Constrained, can_meet};
use super::is_test;
use crate::modules::{Project, made_of};
use crate::{paths, prelude};

pub(super) struct GoRules;

const SEMANTICS: Semantics = Semantics {
    string_type: Some("string"),
    extensions: true,
    embedding: true,
    implicit_interfaces: true,
    prelude_has_all_generics: true,
    manifest: Some("go.mod"),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

/// The predeclared names, then a package with nothing in it, then one file for each package.
static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let mut sources = vec![
        ("builtin", include_str!("prelude/builtin.go")),
        (UNDESCRIBED, "package undescribed\n"),
    ];
    let packages = include_str!("prelude/library.go").split("\n// import ");
    sources.extend(packages.skip(1).filter_map(|text| text.split_once('\n')));
    prelude::read(super::SOURCE, &sources)
});

/// Stands for each package of the standard library that the prelude leaves out.
const UNDESCRIBED: &str = "undescribed";

/// What the path of an [`Expr::Module`] asks for. No import path holds a space.
pub(super) enum Request<'a> {
    Import(&'a str),
    /// The file's own package, with its name and the file's build constraint.
    Own(&'a str, &'a str),
    /// Whichever of these imports has this name.
    Named(&'a str, Vec<&'a str>),
}

impl<'a> Request<'a> {
    pub fn spelling(&self) -> String {
        match self {
            Request::Import(path) => (*path).to_owned(),
            Request::Own(name, line) => format!("package {name} {line}"),
            Request::Named(name, paths) => format!("{name} {}", paths.join(" ")),
        }
    }

    fn parse(spelling: &'a str) -> Request<'a> {
        match spelling.split_once(' ') {
            None => Request::Import(spelling),
            Some(("package", rest)) => {
                let (name, line) = rest.split_once(' ').unwrap_or((rest, ""));
                Request::Own(name, line)
            }
            Some((name, paths)) => Request::Named(name, paths.split(' ').collect()),
        }
    }
}

impl Rules for GoRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let folder = paths::folder(&file.path);
        match file.facts.manifest {
            Some(_) => Vec::new(),
            None if is_test(&file.path) => vec![tests_key(folder)],
            None => vec![sources_key(folder)],
        }
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let from = from.file;
        match Request::parse(&path) {
            Request::Own(..) if from.is_prelude() => package([from]),
            Request::Own(name, _) => {
                let files = files_seen(reader, from, paths::folder(&from.path)).into_iter();
                package(files.filter(|file| package_name(*file) == name))
            }
            Request::Import(path) => import(reader, from, path),
            Request::Named(name, paths) => import_named(reader, from, name, &paths),
        }
    }

    /// `TestMain` may be in any of the folder's test files.
    fn fixture_scopes<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>) -> Vec<ScopeRef<'w>> {
        let files = reader.providers(tests_key(paths::folder(&from.path)));
        files.into_iter().map(FileRef::top).collect()
    }

    fn built_together(&self, one: FileRef<'_>, other: FileRef<'_>) -> bool {
        let constrained = |file: FileRef<'_>| Constrained {
            path: file.path.as_str(),
            line: header(file).1,
        };
        can_meet(constrained(one), constrained(other))
    }
}

fn sources_key(folder: &str) -> Key {
    Key::new("go sources", &[folder])
}

fn tests_key(folder: &str) -> Key {
    Key::new("go tests", &[folder])
}

/// A file's package name and build constraint, from the glob of its own package.
fn header(file: FileRef<'_>) -> (&'static str, &'static str) {
    let facts = file.facts();
    let around = facts[ScopeId::FILE].parent;
    if let Some(glob) = around.and_then(|scope| facts[scope].globs.first())
        && let Expr::Module { path, .. } = facts[glob.of]
        && let Request::Own(name, line) = Request::parse(path.as_str())
    {
        return (name, line);
    }
    ("", "")
}

fn package_name(file: FileRef<'_>) -> &'static str {
    header(file).0
}

/// The files of a folder that are compiled along with `from`. Only its own tests see its tests.
fn files_seen<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, folder: &str) -> Vec<FileRef<'w>> {
    let mut files = reader.providers(sources_key(folder));
    if is_test(&from.path) && paths::folder(&from.path) == folder {
        files.extend(reader.providers(tests_key(folder)));
    }
    files.retain(|file| *file == from || GoRules.built_together(from, *file));
    files
}

fn package<'w>(files: impl IntoIterator<Item = FileRef<'w>>) -> Located<'w> {
    made_of(files.into_iter().map(FileRef::top))
}

fn import<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, path: &str) -> Located<'w> {
    if from.is_prelude() {
        return standard_package(path);
    }
    if path.starts_with('.') {
        return package_in(reader, from, &paths::join(paths::folder(&from.path), path));
    }
    let module = nearest(reader, &from.path, "go.mod");
    let workspace = nearest(reader, &from.path, "go.work");
    if let Some(folder) = local_folder(reader, module, workspace, path) {
        return package_in(reader, from, &folder);
    }

    // Copies of other modules, or without any module, the folders of a `GOPATH`.
    let roots: Vec<String> = match module {
        Some(_) => [workspace, module]
            .iter()
            .flatten()
            .map(|manifest| paths::join(manifest.folder, "vendor"))
            .collect(),
        None => paths::ancestors(&from.path)
            .flat_map(|folder| ["vendor", "src"].map(|root| paths::join(folder, root)))
            .collect(),
    };
    for root in roots {
        if let found @ Located::Module(_) = package_in(reader, from, &paths::join(&root, path)) {
            return found;
        }
    }
    // Only the standard library has paths that start without a host name.
    match path.split('/').next() {
        Some(host) if host.contains('.') => Located::External,
        _ => standard_package(path),
    }
}

fn import_named<'w>(
    reader: &mut Reader<'w>,
    from: FileRef<'w>,
    name: &str,
    paths: &[&str],
) -> Located<'w> {
    let mut fallback = Located::Missing;
    for path in paths {
        match import(reader, from, path) {
            Located::Module(module) if package_name(module.parts[0].file) == name => {
                return Located::Module(module);
            }
            Located::External => fallback = Located::External,
            _ => {}
        }
    }
    fallback
}

fn package_in<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, folder: &str) -> Located<'w> {
    let is_importable = |file: &FileRef<'w>| match package_name(*file) {
        "main" => false,
        name => !(name.ends_with("_test") && is_test(&file.path)),
    };
    let files = files_seen(reader, from, folder);
    // The tests of a program may import it.
    if !files.iter().any(is_importable) {
        return package(files.into_iter().filter(|one| package_name(*one) == "main"));
    }
    package(files.into_iter().filter(is_importable))
}

fn standard_package<'w>(path: &str) -> Located<'w> {
    let described = |path: &str| {
        let mut files = PRELUDE.iter().map(FileRef);
        files.find(|file| file.path.splitn(4, '/').last() == Some(path))
    };
    package(described(path).or_else(|| described(UNDESCRIBED)))
}

fn nearest<'w>(reader: &mut Reader<'w>, path: &str, name: &str) -> Option<Project<'w>> {
    paths::ancestors(path).find_map(|folder| Project::in_folder(reader, folder, name))
}

/// The folder of an import path, if the longest module path that it starts with is one of ours.
fn local_folder<'w>(
    reader: &mut Reader<'w>,
    module: Option<Project<'w>>,
    workspace: Option<Project<'w>>,
    path: &str,
) -> Option<String> {
    let mut members: Vec<_> = module.into_iter().collect();
    if let Some(workspace) = workspace {
        for (used, _) in workspace.manifest.section("use") {
            let folder = paths::join(workspace.folder, used);
            members.extend(Project::in_folder(reader, &folder, "go.mod"));
        }
    }

    // In order of precedence: a module's path, the folder that declares it, and its place there.
    let mut modules: Vec<(&str, Option<(&str, &str)>)> = Vec::new();
    for member in &members {
        let name = member.manifest.package.as_deref();
        modules.extend(name.map(|name| (name, Some((member.folder, "")))));
    }
    for holder in workspace.iter().chain(&members) {
        let replaced = holder.manifest.section("replace");
        modules.extend(replaced.map(|(name, folder)| (name, Some((holder.folder, folder)))));
    }
    let required = module
        .iter()
        .flat_map(|one| one.manifest.section("require"));
    modules.extend(required.map(|(name, _)| (name, None)));

    let matches = modules.into_iter().filter_map(|(name, place)| {
        let rest = path.strip_prefix(name)?;
        (rest.is_empty() || rest.starts_with('/')).then_some((rest, place))
    });
    let (rest, place) = matches.min_by_key(|(rest, _)| rest.len())?;
    let (base, relative) = place?;
    let folder = paths::join(&paths::join(base, relative), rest);
    (!folder.starts_with("..")).then_some(folder)
}
