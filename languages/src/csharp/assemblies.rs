//! What a file's project decides: its global usings, the parts of its partial types, and which of
//! several declarations of a name it sees. Files outside every project count as one.

use rkg_graph::{Expr, Name};
use rkg_resolve::{FileRef, Reader, ScopeRef};

use super::entries::Entry;
use super::namespaces::declares_type;
use crate::dotnet::{Project, Settings, Using};
use crate::paths;

/// Binds, among the members of a partial type, the type's full name.
pub(super) const PARTIAL: &str = "<partial>";

/// The namespaces that `<ImplicitUsings>` stands for, as far as the prelude describes them.
pub(super) const IMPLICIT_USINGS: &[&str] = &[
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
];
/// Those that the SDKs for servers add, in which projects put their own extension methods.
const HOSTING_USINGS: &[&str] = &[
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.Extensions.Logging",
];
const WEB_USINGS: &[&str] = &[
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "System.Net.Http.Json",
];

/// The namespaces that the project file names, joined by `;`, and the scopes of the other usings.
pub(super) fn global_usings<'w>(
    reader: &mut Reader<'w>,
    from: FileRef<'w>,
) -> (String, Vec<ScopeRef<'w>>) {
    if from.is_prelude() {
        return (IMPLICIT_USINGS.join(";"), Vec::new());
    }
    let project = Project::of(reader, &from);
    let settings = project.map(|project| project.settings(reader));
    let folder = project.map_or("", |project| paths::folder(&project.0.0.path));
    let linked: Vec<_> = settings.iter().flat_map(Settings::linked).collect();

    let mut scopes = Vec::new();
    for path in reader.provider_paths(Entry::GlobalUsings.key()) {
        let is_linked = linked.iter().any(|other| path == *other);
        if (is_linked || path.starts_with(folder) && path.ends_with(".cs"))
            && let Some(file) = reader.file(&path)
            && (is_linked || Project::of(reader, &file) == project)
        {
            scopes.extend(Entry::GlobalUsings.scopes_in(file));
        }
    }
    let namespaces = settings.as_ref().map(project_usings);
    (
        namespaces.unwrap_or(IMPLICIT_USINGS.to_vec()).join(";"),
        scopes,
    )
}

fn project_usings<'w>(settings: &Settings<'w>) -> Vec<&'w str> {
    let mut namespaces = Vec::new();
    let implicit = settings.property("ImplicitUsings").unwrap_or_default();
    if ["enable", "true"].contains(&implicit.to_lowercase().as_str()) {
        namespaces.extend(IMPLICIT_USINGS);
        match settings.sdk() {
            "Microsoft.NET.Sdk.Web" => namespaces.extend([HOSTING_USINGS, WEB_USINGS].concat()),
            "Microsoft.NET.Sdk.Worker" => namespaces.extend(HOSTING_USINGS),
            _ => {}
        }
    }
    for using in settings.usings() {
        match using {
            Using::Namespace(name) | Using::Static(name) => namespaces.push(name),
            Using::Removed(name) => namespaces.retain(|other| *other != name),
            Using::Alias { .. } => {}
        }
    }
    namespaces.sort_unstable();
    namespaces.dedup();
    namespaces
}

/// Of the scopes that declare `name` in one namespace, those that the file at `asker` means: all
/// the extension methods that its project sees, or else the nearest type.
pub(super) fn visible<'w>(
    reader: &mut Reader<'w>,
    asker: &str,
    name: Name,
    scopes: Vec<ScopeRef<'w>>,
) -> Vec<ScopeRef<'w>> {
    let Some(from) = (scopes.len() > 1).then(|| reader.file(asker)).flatten() else {
        return scopes;
    };
    let own = Project::of(reader, &from);
    let projects: Vec<_> = (scopes.iter())
        .map(|scope| Project::of(reader, &scope.file))
        .collect();
    let references = match own {
        Some(own) if projects.iter().any(|one| *one != projects[0]) => own.references(reader),
        _ => Vec::new(),
    };
    let is_seen = |project: Option<Project<'w>>| {
        project == own || project.is_some_and(|project| references.contains(&project))
    };

    let mut found: Vec<_> = scopes.into_iter().zip(projects).collect();
    // A reference may be written in a way that cannot be followed.
    if found.iter().any(|(_, project)| is_seen(*project)) {
        found.retain(|(_, project)| is_seen(*project));
    }
    let (types, extensions): (Vec<_>, Vec<_>) = found
        .into_iter()
        .partition(|(scope, _)| declares_type(*scope, name));
    let nearest = types.into_iter().max_by_key(|(scope, project)| {
        (
            *project == own,
            paths::shared_start(&scope.file.path, asker),
        )
    });
    let kept = extensions.into_iter().chain(nearest);
    kept.map(|(scope, _)| scope).collect()
}

/// The members of each part of a type, given those of one. The main part is first.
pub(super) fn parts_of_type<'w>(reader: &mut Reader<'w>, part: ScopeRef<'w>) -> Vec<ScopeRef<'w>> {
    let facts = part.file.facts();
    let Some(mark) = part.get().named(PARTIAL.into()).first() else {
        return Vec::new();
    };
    let Expr::Builtin(full_name) = facts[mark.value] else {
        return Vec::new();
    };
    let entry = Entry::Part(&full_name);
    let project = Project::of(reader, &part.file);
    let mut files = reader.providers(entry.key());
    files.retain(|file| Project::of(reader, file) == project);

    // `Cart.cs` comes before `Cart.Totals.cs`, and both before `Totals.cs`.
    let name = full_name.rsplit('.').next().unwrap_or_default();
    let name = name.split('`').next().unwrap_or_default();
    files.sort_by_key(|file| {
        let stem = paths::stem(&file.path);
        (stem != name, !stem.starts_with(name), stem.len())
    });
    files
        .into_iter()
        .flat_map(|it| entry.scopes_in(it))
        .collect()
}
