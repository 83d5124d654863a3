//! `android components` and `android resources`, for Android and for iOS.

use serde_json::Value;

use crate::support::{Scratch, assert_holds};

fn android() -> Scratch {
    Scratch::case(include_str!("../freshness/projects/android.txt"))
}

fn ios() -> Scratch {
    Scratch::case(include_str!("../freshness/projects/ios.txt"))
}

/// The lines of an answer, without the padding of their columns.
fn lines(answer: &str) -> Vec<String> {
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = answer.lines().map(squeezed);
    lines.filter(|line| !line.is_empty()).collect()
}

/// Each resource as `module name <- its users`.
fn users_of_resources(scratch: &Scratch) -> Vec<String> {
    let name = |it: &Value| {
        let id = it["symbol"]["id"].as_str().unwrap();
        id.rsplit("::").next().unwrap().to_owned()
    };
    let describe = |resource: &Value| {
        let path = resource["symbol"]["path"].as_str().unwrap();
        let users = resource["used_by"]["items"].as_array().unwrap();
        let mut users: Vec<_> = users.iter().map(name).collect();
        users.sort();
        let module = path.split('/').next().unwrap();
        format!("{module} {} <- {}", name(resource), users.join(", "))
    };
    let answer = scratch.json(&["android", "resources"]);
    let resources = answer["resources"]["items"].as_array().unwrap();
    let mut described: Vec<_> = resources.iter().map(describe).collect();
    described.sort();
    described
}

#[test]
fn a_manifests_components_have_their_classes_and_filters() {
    let manifest = "app/src/main/AndroidManifest.xml";
    let listing = android().rkg(&["android", "components"]);
    let expected = [
        "5 components:",
        "application org.notes.NotesApp M:4",
        "class NotesApp app/src/main/kotlin/org/notes/NotesApp.kt:3",
        "activity org.notes.ui.MainActivity M:5, launcher, exported",
        "class MainActivity app/src/main/kotlin/org/notes/ui/MainActivity.kt:7",
        "answers MAIN LAUNCHER M:6",
        "answers VIEW scheme=notes M:10",
        "service org.notes.core.Sync$Job M:16, exported, needs android.permission.BIND_JOB_SERVICE",
        "class Sync.Job core/src/main/java/org/notes/core/Sync.java:4",
        "provider androidx.core.content.FileProvider M:18",
        "activity-alias org.notes.Start M:20",
        "class Paper app/src/main/kotlin/org/notes/ui/MainActivity.kt:13",
    ];
    assert_eq!(lines(&listing.replace(manifest, "M")), expected);
}

#[test]
fn a_resource_is_used_through_r_bindings_and_other_resources() {
    let expected = [
        "app id.list <- navigation.main",
        "app id.note <- id.open_note",
        "app id.note_paper <- MainActivity.paper, Sheet.applied, Sheet.delegated, Sheet.inflated, \
         Sheet.passed, Sheet.scoped",
        "app id.open_note <- ListFragment.open",
        "app layout.activity_settings <- MainActivity.layout, MainActivity.paper, \
         Sheet, Sheet.inflated, Sheet.kept",
        "app navigation.main <- ",
        "app string.backup_token <- ",
        "app string.maps_api_key <- ",
        "app string.ok <- NotesApp.fine, style.Base",
        "app string.retired <- ",
        "app string.title <- NotesApp.title, application NotesApp",
        "app style.Base <- style.Base_Dark",
        "app style.Base_Dark <- activity MainActivity",
        "core string.saved <- layout.activity_settings",
        "core string.title <- MainActivity.coreTitle, Sync.title",
    ];
    assert_eq!(users_of_resources(&android()), expected);
}

#[test]
fn a_name_narrows_a_listing_however_it_is_spelt() {
    let scratch = android();
    let total = |topic, name| scratch.json(&["android", topic, name])[topic]["total"].clone();
    for (name, count) in [
        ("title", 2),
        ("@string/ok", 1),
        ("R.id.note", 1),
        ("@style/Base.Dark", 1),
        ("style", 2),
    ] {
        assert_eq!(total("resources", name), count, "{name}");
    }
    assert_eq!(total("resources", "MainActivity"), 3);
    assert_eq!(total("resources", "app/src/main/res/values-fr"), 3);
    for name in ["MainActivity", "service", "FileProvider", "core"] {
        assert_eq!(total("components", name), 1, "{name}");
    }
    for topic in ["components", "resources"] {
        assert_eq!(scratch.run(&["android", topic, "nothing"]).code, Some(1));
        let empty = Scratch::case("--- a.py\n").rkg(&["android", topic]);
        assert_holds(&empty, &[&format!("No {topic} found.")]);
    }
    let title = scratch.rkg(&["android", "resources", "title"]);
    assert_holds(&title, &["also in", "values-fr/strings.xml:2"]);
}

#[test]
fn impact_passes_through_resources() {
    let scratch = android();
    for spelling in ["string.saved", "R.string.saved", "@string/saved"] {
        let of_string = scratch.rkg(&["impact", spelling]);
        assert_holds(&of_string, &["MainActivity.layout", "activity_settings"]);
    }
    let of_view = scratch.rkg(&["impact", "Paper"]);
    assert_holds(&of_view, &["layout.activity_settings", "uses Paper"]);
    let of_fragment = scratch.rkg(&["impact", "ListFragment"]);
    assert_holds(&of_fragment, &["id.list", "is handled by ListFragment"]);
}

#[test]
fn a_review_finds_what_still_has_an_old_name() {
    let scratch = android();
    scratch.commit("Start");
    for (path, old, new) in [
        // Its translation keeps the old name.
        ("res/values/strings.xml", "\"ok\"", "\"fine\""),
        (
            "kotlin/org/notes/ui/MainActivity.kt",
            "class ListFragment",
            "class Overview",
        ),
    ] {
        let path = format!("app/src/main/{path}");
        let text = std::fs::read_to_string(scratch.root.join(&path)).unwrap();
        scratch.write(&path, text.replace(old, new));
    }
    let review = scratch.json(&["review"]);
    let findings = review["findings"].as_array().unwrap().iter();
    let mut places: Vec<_> = findings
        .filter(|it| it["kind"] == "possibly_broken")
        .map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]))
        .collect();
    places.sort();
    assert_eq!(
        places,
        [
            "app/src/main/kotlin/org/notes/NotesApp.kt:8",
            "app/src/main/res/navigation/main.xml:3",
            "app/src/main/res/values/strings.xml:8"
        ]
    );
}

#[test]
fn a_review_finds_the_uses_of_a_removed_file() {
    let scratch = Scratch::case(
        "--- res/drawable/logo.xml\n<vector />\n--- src/Main.kt\nfun logo() = R.drawable.logo",
    );
    scratch.commit("Start");
    scratch.git(&["rm", "-q", "res/drawable/logo.xml"]);
    let finding = ["src/Main.kt:1", "drawable.logo was removed"];
    assert_holds(&scratch.rkg(&["review"]), &finding);
}

#[test]
fn no_answer_quotes_a_key() {
    let scratch = android();
    scratch.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    let questions: [&[&str]; 6] = [
        &["show", "app/src/main/res/values/strings.xml"],
        &["show", "app/src/main/AndroidManifest.xml"],
        &["context", "maps_api_key", "backup_token"],
        &["android", "resources", "--json"],
        &["export", "graph"],
        &["review", "--pack", "--budget", "50000"],
    ];
    for question in questions {
        let answer = scratch.rkg(question);
        assert!(!answer.contains("hunter"), "{question:?}: {answer}");
    }
    let layout = scratch.rkg(&["show", "layout/activity_settings.xml"]);
    assert_holds(&layout, &["@+id/note_paper"]);
}

#[test]
fn broken_xml_is_named_and_read_up_to_its_fault() {
    let strings = "<resources>\n<string name='a'>A</string>\n<string name='b'>B</strong>\n";
    let scratch = Scratch::new(&[("res/values/strings.xml", strings)]);
    assert_holds(&scratch.rkg(&["android", "resources"]), &["string.a"]);
    assert_holds(&scratch.rkg(&["status"]), &["syntax error at line 3"]);
}

#[test]
fn xml_is_read_however_it_was_saved() {
    let text = "<?xml version=\"1.0\"?>\n<resources>\n<string name='é'>A</string>\n</resources>";
    let marked = format!("\u{feff}{text}");
    let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let scratch = Scratch::new(&[]);
    for bytes in [
        marked.as_bytes(),
        &wide,
        text.replace('\n', "\r\n").as_bytes(),
    ] {
        scratch.write("res/values/strings.xml", bytes);
        let listing = lines(&scratch.rkg(&["android", "resources"]));
        assert_eq!(listing[1], "string.é res/values/strings.xml:3 no use found");
    }
}

#[test]
fn each_swiftui_view_has_the_views_that_it_shows() {
    let expected = [
        "5 components:",
        "view Badge Notes/Badge.swift:3",
        "view Footer Notes/Badge.swift:8",
        "shows Badge Notes/Badge.swift:10",
        "shows Photo Notes/Badge.swift:10",
        "view Photo Notes/Badge.swift:20",
        "app NotesApp Notes/NotesApp.swift:3",
        "shows Home Notes/NotesApp.swift:4",
        "view Home Notes/NotesApp.swift:7",
        "shows Badge Notes/NotesApp.swift:9",
        "shows Footer Notes/NotesApp.swift:11",
    ];
    assert_eq!(lines(&ios().rkg(&["android", "components"])), expected);
}

#[test]
fn a_storyboards_names_are_joined_to_code() {
    let scratch = ios();
    let expected = [
        "Notes cell.Row <- ListController.note",
        "Notes scene.ListController <- ",
        "Notes scene.RowCell <- ListController.note, segue.Open_note",
        "Notes segue.Open_note <- ListController.add, ListController.prepare",
        "Notes storyboard.Main <- ListController.note",
        "Notes xib.Banner <- ListController.note",
    ];
    assert_eq!(users_of_resources(&scratch), expected);

    for (member, line) in [("Listing.button", 11), ("ListController.add", 8)] {
        let site = format!("Main.storyboard:{line}");
        assert_holds(&scratch.rkg(&["impact", member]), &[&site]);
    }
    let class = scratch.rkg(&["impact", "RowCell"]);
    assert!(class.starts_with("RowCell class"), "{class}");
    assert_holds(&class, &["cell.Row", "xib.Banner"]);
}
