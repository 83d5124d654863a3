//! Which of the files that bind one name in one package are meant.
//!
//! *Twins* declare the same thing for different projects or platforms, and only the nearest is on
//! the class path. Overloads in several files are no twins, and all of them count.

use std::cmp::Reverse;

use rkg_graph::{DeclKind, Expr, ExprId, FileFacts, Name, ScopeId};
use rkg_resolve::{FileRef, Reader};

use crate::paths::shared_start;

/// More files than this with one function's name are programs of their own, each with its `main`.
const MAX_FILES: usize = 64;

/// The files among `paths` whose `name` is what the code in `asker` means.
pub(super) fn nearest<'w>(
    reader: &mut Reader<'w>,
    mut paths: Vec<Name>,
    name: Name,
    asker: &str,
) -> Vec<FileRef<'w>> {
    // Shared code is compiled for each platform, and sees the declarations of the one that uses it.
    let user = reader.origin().path;
    let nearness = |path: &Name| {
        let (project, set) = source_set(path);
        let in_project = shared_start(project, source_set(asker).0);
        (in_project, kinship(set, &user), shared_start(path, asker))
    };
    paths.sort_by_cached_key(|path| Reverse(nearness(path)));

    let mut files = Vec::new();
    let mut taken = Vec::new();
    for equals in paths.chunk_by(|one, other| nearness(one) == nearness(other)) {
        let nearer = taken.len();
        for file in equals.iter().filter_map(|path| reader.file(path)) {
            let shapes = shapes(file.facts(), name);
            if shapes.iter().any(|one| !taken[..nearer].contains(one)) {
                files.push(file);
                taken.extend(shapes);
            }
        }
        // Java has only types here, so what is further off need not be read.
        let has_enough = paths.iter().all(|path| path.ends_with(".java"));
        if has_enough || files.len() >= MAX_FILES {
            break;
        }
    }
    files
}

/// The path of a Gradle or Maven project, and the name of the source set that holds the file: as in
/// `core/src/jvmMain/kotlin/A.kt`, or in `core/jvm/src/A.kt` and `core/jvm/test/A.kt`.
fn source_set(path: &str) -> (&str, &str) {
    let mut before = "";
    let mut start = 0;
    let mut folders = path.split('/');
    while let Some(folder) = folders.next() {
        let end = start + folder.len() + 1;
        if matches!(folder, "src" | "test") {
            let (set, inner) = (folders.next().unwrap_or_default(), folders.next());
            let is_set = matches!(inner, Some("java" | "kotlin")) || platform(set) != set;
            return match folder == "src" && is_set {
                true => (&path[..end], set),
                false => (&path[..start.saturating_sub(before.len() + 1)], before),
            };
        }
        (before, start) = (folder, end);
    }
    (path, "")
}

/// How surely a source set is compiled with the file `user`.
fn kinship(set: &str, user: &str) -> u8 {
    let own = source_set(user).1;
    match platform(set) {
        _ if set == own => 3,
        same if same == platform(own) => 2,
        "common" => 1,
        _ => 0,
    }
}

fn platform(set: &str) -> &str {
    match set {
        "main" | "test" | "" => "jvm",
        _ => set.trim_end_matches("Main").trim_end_matches("Test"),
    }
}

/// For each declaration of the name, the names of the types that tell it from its overloads.
fn shapes(facts: &FileFacts, name: Name) -> Vec<(DeclKind, Vec<Name>)> {
    let bindings = facts[ScopeId::FILE].named(name).iter();
    let shared = bindings.filter(|binding| binding.exposure.by_name);
    let shapes = shared.filter_map(|binding| {
        let Expr::Decl(id) = facts[binding.value] else {
            return None;
        };
        let decl = &facts[id];
        let kind = match decl.kind {
            DeclKind::Function | DeclKind::Data => decl.kind,
            _ => DeclKind::Type,
        };
        let parameters = decl.signature.iter().flat_map(|it| &it.parameters);
        let receiver = decl.owner.map(|extension| facts[extension].value);
        let types = receiver.into_iter().chain(parameters.map(|one| one.value));
        Some((kind, types.map(|ty| head(facts, ty)).collect()))
    });
    shapes.collect()
}

fn head(facts: &FileFacts, mut ty: ExprId) -> Name {
    loop {
        match facts[ty] {
            Expr::Instance(inner) | Expr::Apply { generic: inner, .. } => ty = inner,
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                return name;
            }
            _ => return Name::default(),
        }
    }
}
