//! Reads an MSBuild file: a project, or the `.props` and `.targets` that projects share.
//!
//! Nothing is evaluated. Whatever has a condition counts, as both sides of an `#if` do, and a path
//! that depends on a property names no file.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rkg_graph::{FileFacts, Manifest};

use crate::builder;

/// The sections of the manifest. Paths are keys, with `/`, from the file's own folder.
pub(super) const PROPERTIES: &str = "properties";
pub(super) const COMPILED: &str = "compiled";
pub(super) const REFERENCES: &str = "references";
pub(super) const IMPORTS: &str = "imports";
/// Each key is a namespace or a type. Its value is empty, [`STATIC`], [`REMOVED`] or an alias.
pub(super) const USINGS: &str = "usings";
pub(super) const STATIC: &str = "<static>";
pub(super) const REMOVED: &str = "<removed>";

/// Kept among the properties, though it is an attribute of the root.
pub(super) const SDK: &str = "Sdk";
/// The others, such as the version, change no edge, and so should not cause an update.
const KEPT_PROPERTIES: &[&str] = &["ImplicitUsings", "RootNamespace"];

/// Whether a file of this name holds settings that projects of any language import.
pub fn is_shared(name: &str) -> bool {
    let endings = [".props", ".targets", ".projitems"];
    endings.iter().any(|ending| name.ends_with(ending))
}

pub fn is_project(name: &str) -> bool {
    name.ends_with(".csproj") || name.ends_with(".fsproj")
}

pub fn extract(text: &str) -> FileFacts {
    builder::manifest_facts(read(text))
}

fn read(text: &str) -> Result<Manifest, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut manifest = Manifest::default();
    // Other tools use these endings too, for files that are no XML.
    if !text.trim_start().starts_with('<') {
        return Ok(manifest);
    }
    let mut open: Vec<BytesStart<'_>> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = text.bytes().take(reader.error_position() as usize);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            format!("{error}, at line {line}")
        })?;
        match event {
            Event::Start(element) => {
                note_element(&mut manifest, &element, open.last())?;
                open.push(element);
            }
            Event::End(_) => drop(open.pop()),
            Event::Text(value) => {
                if let [.., group, property] = &open[..]
                    && is_named(group, "PropertyGroup")
                    && let Some(name) = KEPT_PROPERTIES.iter().find(|it| is_named(property, it))
                {
                    manifest.push(PROPERTIES, name, value.xml10_content().trim());
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match open.last() {
        Some(element) => Err(format!("<{}> is never closed", name_of(element))),
        None => Ok(manifest),
    }
}

fn note_element(
    manifest: &mut Manifest,
    element: &BytesStart<'_>,
    parent: Option<&BytesStart<'_>>,
) -> Result<(), String> {
    let is_item =
        |name| is_named(element, name) && parent.is_some_and(|it| is_named(it, "ItemGroup"));
    let mut paths = |section, name| -> Result<(), String> {
        for path in entries(&attribute(element, name)?) {
            let path = path.replace('\\', "/");
            manifest.push(section, within_own_folder(&path), "");
        }
        Ok(())
    };

    if is_item("Compile") || is_item("CompileBefore") || is_item("CompileAfter") {
        paths(COMPILED, "Include")?;
    } else if is_item("ProjectReference") {
        paths(REFERENCES, "Include")?;
    } else if is_named(element, "Import") {
        paths(IMPORTS, "Project")?;
    } else if is_item("Using") {
        let alias = attribute(element, "Alias")?;
        let is_static = attribute(element, "Static")?.eq_ignore_ascii_case("true");
        for name in entries(&attribute(element, "Include")?) {
            manifest.push(USINGS, name, if is_static { STATIC } else { &alias });
        }
        for name in entries(&attribute(element, "Remove")?) {
            manifest.push(USINGS, name, REMOVED);
        }
    } else if parent.is_none() {
        for sdk in entries(&attribute(element, SDK)?) {
            manifest.push(PROPERTIES, SDK, sdk);
        }
    }
    Ok(())
}

/// A path without the property that names its file's folder, which may be spelt in any case.
pub fn within_own_folder(path: &str) -> &str {
    let own = ["$(MSBuildThisFileDirectory", "$(MSBuildProjectDirectory"];
    match path.split_once(')') {
        Some((start, rest)) if own.iter().any(|it| start.eq_ignore_ascii_case(it)) => {
            rest.trim_start_matches('/')
        }
        _ => path,
    }
}

/// Empty if the element has no such attribute.
fn attribute(element: &BytesStart<'_>, name: &str) -> Result<String, String> {
    let in_element = |error: &dyn std::fmt::Display| format!("{error}, in <{}>", name_of(element));
    match element.try_get_attribute(name) {
        Ok(Some(found)) => match found.normalized_value(XmlVersion::Implicit1_0) {
            Ok(value) => Ok(value.into_owned()),
            Err(error) => Err(in_element(&error)),
        },
        Ok(None) => Ok(String::new()),
        Err(error) => Err(in_element(&error)),
    }
}

pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(str::trim).filter(|one| !one.is_empty())
}

fn name_of<'a>(element: &'a BytesStart<'_>) -> &'a str {
    element.local_name().into_inner()
}

/// MSBuild ignores case in the names of properties and items.
fn is_named(element: &BytesStart<'_>, name: &str) -> bool {
    name_of(element).eq_ignore_ascii_case(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_keep_their_order_whatever_their_conditions() {
        let project = r#"<Project Sdk="Microsoft.NET.Sdk">
          <ItemGroup>
            <Compile Include="Types.fs" />
            <!-- <Compile Include="Gone.fs" /> -->
            <Compile Include="Parsers\Cli.fs; R&amp;D.fs" Condition="'$(OS)' == 'Unix'"></Compile>
            <None Include="logo.png" />
          </ItemGroup>
        </Project>"#;
        let manifest = read(project).unwrap();
        let compiled: Vec<_> = manifest.section(COMPILED).map(|(path, _)| path).collect();
        assert_eq!(compiled, ["Types.fs", "Parsers/Cli.fs", "R&D.fs"]);
    }

    #[test]
    fn a_project_that_does_not_parse_says_where() {
        let mismatched = read("<Project>\n<ItemGroup>\n</Project>").unwrap_err();
        assert!(mismatched.ends_with("at line 3"), "{mismatched}");
        let cut_off = read("<Project><ItemGroup>").unwrap_err();
        assert_eq!(cut_off, "<ItemGroup> is never closed");
    }
}
