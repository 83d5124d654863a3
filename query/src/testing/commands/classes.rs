//! pytest and JUnit, which run an inherited test under the name of each class that has it.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::EdgeKind;

use super::{Invocation, Selection, as_argument};
use crate::View;
use crate::symbol::Declared;

const GRADLE: [&str; 2] = ["build.gradle", "build.gradle.kts"];
/// Android's own `test` task runs every variant, and takes no `--tests`.
const ANDROID_UNIT: &str = "testDebugUnitTest";
const ON_DEVICE: &str = "connectedAndroidTest";

impl View {
    pub(super) fn pytest(&self, test: &Declared) -> Result<Invocation> {
        let node_id = |symbol: &Declared| -> Result<String> {
            let file = as_argument(&symbol.id.path);
            Ok(format!("{file}::{}", self.nested_name(symbol, "::")?))
        };
        let classes = self.classes_with(test)?;
        let mut selectors = Vec::new();
        for class in &classes {
            let mut bases = self.lineage_edges(class, EdgeKind::Inherits)?.into_iter();
            if class.name.starts_with("Test") || bases.any(|base| base.name.contains("TestCase")) {
                selectors.push(format!("{}::{}", node_id(class)?, test.name));
            }
        }
        if classes.is_empty() {
            selectors.push(node_id(test)?);
        } else if selectors.is_empty() {
            // Only a setting could make pytest collect it, and one unknown id fails the whole run.
            selectors.push(as_argument(&test.id.path));
        }
        Ok(Invocation::new(
            &["pytest"],
            Selection::Arguments,
            selectors,
        ))
    }

    pub(super) fn junit(&self, test: &Declared) -> Result<Invocation> {
        let project = self.project_of(&test.id.path)?.unwrap_or_default();
        let is_built_by = |file: &&str| self.has_file(&format!("{project}{file}"));
        let is_gradle = GRADLE.iter().any(is_built_by)
            || (self.manifest_of(&test.id.path)?).is_some_and(|it| !it.ends_with("pom.xml"));

        let mut selectors = Vec::new();
        for class in self.concrete_classes_with(test)? {
            let mut marks = self
                .lineage_edges(class, EdgeKind::DecoratedBy)?
                .into_iter();
            let has_runner = marks.any(|mark| mark.name.ends_with("RunWith"));
            let (class, method) = (self.nested_name(class, "$")?, test.name);
            // A JUnit 4 runner with parameters adds each case's name to the method's.
            selectors.push(match (is_gradle, has_runner) {
                (true, _) => format!("*{class}.{method}"),
                (false, true) => format!("{class}#{method}*"),
                (false, false) => format!("{class}#{method}"),
            });
        }

        let (program, option, selection) = match (is_gradle, self.has_file("gradlew")) {
            (true, true) => ("./gradlew", "-p", Selection::Gradle),
            (true, false) => ("gradle", "-p", Selection::Gradle),
            (false, _) => ("mvn", "-f", Selection::Maven),
        };
        let folder = as_argument(project);
        let task = match is_gradle {
            true => self.gradle_task(project, test.id.path.as_str())?,
            false => "test",
        };
        // Tests on a device take no `--tests`.
        selectors.retain(|_| task != ON_DEVICE);
        let start: &[&str] = match project {
            "" => &[program, task],
            _ => &[program, option, &folder, task],
        };
        Ok(Invocation::new(start, selection, selectors))
    }

    /// The task that runs the source set which `path` is in, by the names that plugins give them.
    fn gradle_task<'p>(&self, project: &str, path: &'p str) -> Result<&'p str> {
        let mut folders = path[project.len()..].split('/');
        Ok(match (folders.next(), folders.next().unwrap_or_default()) {
            (Some("src"), "androidTest" | "androidInstrumentedTest") => ON_DEVICE,
            (Some("src"), "androidUnitTest") => ANDROID_UNIT,
            (Some("src"), "commonTest") | (Some("common" | "jvm"), "test") => "jvmTest",
            (Some("src"), set) if set.ends_with("Test") => set,
            _ if self.is_android(project)? => ANDROID_UNIT,
            _ => "test",
        })
    }

    fn is_android(&self, project: &str) -> Result<bool> {
        let script = format!("{project}{}", GRADLE[1]);
        let has_block =
            self.snapshot.file(&script).is_some() && self.source(&script)?.contains("\nandroid {");
        Ok(has_block || self.has_file(&format!("{project}src/main/AndroidManifest.xml")))
    }

    /// Those that a runner can build, unless there are none.
    pub(super) fn concrete_classes_with(&self, test: &Declared) -> Result<Vec<&Declared>> {
        let mut classes = self.classes_with(test)?;
        let is_concrete = |class: &&Declared| !class.signature.contains("abstract ");
        if classes.iter().any(is_concrete) {
            classes.retain(is_concrete);
        }
        Ok(classes)
    }

    /// The class that declares a test, and its subclasses that do not override it.
    pub(super) fn classes_with(&self, test: &Declared) -> Result<Vec<&Declared>> {
        let owner = self.owner(test)?.filter(|owner| owner.kind.is_type());
        let mut classes = Vec::from_iter(owner);
        let mut seen: HashSet<_> = classes.iter().map(|class| class.id).collect();
        let mut done = 0;
        while let Some(class) = classes.get(done) {
            for edge in self.snapshot.edges_into(class.id)? {
                let heir = self.snapshot.symbol(edge.from)?;
                if let Some(heir) = heir.filter(|heir| heir.kind.is_type())
                    && edge.kind == EdgeKind::Inherits
                    && seen.insert(heir.id)
                    && !self.is_local(heir)?
                    && !self.outline(heir)?.iter().any(|one| one.name == test.name)
                {
                    classes.push(heir);
                }
            }
            done += 1;
        }
        Ok(classes)
    }
}
