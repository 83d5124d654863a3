//! Kotlin's rules: Java's packages, with a prelude on top of Java's.

use std::sync::LazyLock;

use rkg_graph::{Key, Name};
use rkg_resolve::{
    FileRef, Located, Module, Nominal, Reader, Rules, ScopeRef, Semantics, SourceFile,
};

use crate::java::jvm::{ARRAY, VOID};
use crate::java::packages::{self as java, JavaRules, ON_DEMAND};
use crate::prelude;
use crate::spelling::CONSTRUCTOR;

pub(super) struct KotlinRules;

const SEMANTICS: Semantics = Semantics {
    // The prelude has only a part of what every file imports.
    open_globals: true,
    call_member: Some(super::calls::INVOKE),
    nominal: Some(Nominal {
        array_type: ARRAY,
        void_type: VOID,
        lambda_member: Some(CONSTRUCTOR),
        calls_data: true,
        ..Nominal::PLAIN
    }),
    ..java::SEMANTICS
};

/// The packages that every file imports. The first file of the prelude stands for them all.
const DEFAULT_IMPORTS: [&str; 9] = [
    "kotlin",
    "kotlin.annotation",
    "kotlin.collections",
    "kotlin.comparisons",
    "kotlin.io",
    "kotlin.jvm",
    "kotlin.ranges",
    "kotlin.sequences",
    "kotlin.text",
];

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let everywhere = concat!(
        include_str!("prelude/kotlin.kt"),
        include_str!("prelude/collections.kt"),
        include_str!("prelude/text.kt"),
    );
    let sources = [
        ("kotlin", everywhere),
        (
            "kotlin.coroutines",
            include_str!("prelude/continuations.kt"),
        ),
        ("kotlin.math", include_str!("prelude/math.kt")),
        ("kotlin.time", include_str!("prelude/time.kt")),
        ("kotlin.properties", include_str!("prelude/properties.kt")),
        ("kotlin.reflect", include_str!("prelude/reflect.kt")),
        ("kotlin.test", include_str!("prelude/test.kt")),
        ("kotlinx.coroutines", include_str!("prelude/coroutines.kt")),
        (
            "kotlinx.coroutines.channels",
            include_str!("prelude/channels.kt"),
        ),
        ("kotlinx.coroutines.flow", include_str!("prelude/flow.kt")),
    ];
    prelude::read(super::PRELUDE, &sources)
});

impl Rules for KotlinRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        JavaRules.provides(file)
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let package = path.strip_suffix(ON_DEMAND).unwrap_or(&path);
        let described = match DEFAULT_IMPORTS.contains(&package) {
            true => DEFAULT_IMPORTS[0],
            false => package,
        };
        match prelude::find(&PRELUDE, described) {
            // The repository may be that very library.
            Some(file) if from.file.is_prelude() || !java::is_ours(reader, package) => {
                Located::Module(Module::of(file.top()))
            }
            _ => JavaRules.module(reader, from, path),
        }
    }

    /// `java.lang` is imported everywhere too, behind Kotlin's own names.
    fn global_scopes<'w>(&self, _: &mut Reader<'w>, _: Name) -> Vec<ScopeRef<'w>> {
        Vec::from_iter(JavaRules.prelude().first().map(|file| FileRef(file).top()))
    }
}
