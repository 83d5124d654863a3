//! Generated code: which files are, what they are linked to, and where answers put them.

use serde_json::Value;

use crate::support::{Scratch, assert_holds};

fn zoo() -> Scratch {
    Scratch::case(include_str!("../freshness/projects/generated.txt"))
}

/// What `show` makes of each row of the graph that it takes, sorted.
fn rows(scratch: &Scratch, show: impl Fn(&Value) -> Option<String>) -> Vec<String> {
    let graph = scratch.rkg(&["export", "graph"]);
    let rows = graph.lines().map(|row| serde_json::from_str(row).unwrap());
    let mut shown: Vec<_> = rows.filter_map(|row| show(&row)).collect();
    shown.sort();
    shown
}

fn tail(id: &Value) -> &str {
    id.as_str().unwrap().rsplit(['/', ':']).next().unwrap()
}

#[test]
fn a_comment_a_folder_a_name_or_an_annotation_marks_a_file() {
    let generated = rows(&zoo(), |row| {
        (row["type"] == "file" && row["role"] == "generated").then(|| tail(&row["path"]).into())
    });
    let expected = [
        "Animal$$serializer.kt",
        "AnimalDao_Impl.java",
        "AnimalSerializer.kt",
        "Animal_Factory.java",
        "Animal_TagJsonAdapter.kt",
        "DaggerAnimalDao.kt",
        "DaggerKeeper_HiltComponents_SingletonC.java",
        "DaggerZooComponent.java",
        "Hilt_Keeper.java",
        "Keeper_Factory.java",
        "Keeper_HiltComponents.java",
        "Keeper_MembersInjector.java",
        "NetModule_Companion_ProvideClientFactory.java",
        "zoo_pb2.py",
    ];
    assert_eq!(generated, expected);
}

#[test]
fn each_class_is_linked_to_the_source_that_its_file_can_name() {
    let links = rows(&zoo(), |row| {
        let kind = row["kind"].as_str()?;
        let is_link = matches!(kind, "generated_from" | "depends_on");
        let target = row["target"].as_str().filter(|_| is_link)?;
        let target = target.strip_prefix("app/src/main/")?.split_once('/')?.1;
        Some(format!("{} {kind} {target}", tail(&row["from"])))
    });
    let expected = [
        "Animal$$serializer generated_from zoo/Animal.kt::Animal",
        "Animal$$serializer generated_from zoo/Animal.kt::Animal.birthDate",
        "Animal$$serializer generated_from zoo/Animal.kt::Animal.name",
        "Animal$$serializer generated_from zoo/Animal.kt::Animal.weight",
        "AnimalDao_Impl generated_from zoo/Keeper.kt::AnimalDao",
        "AnimalSerializer generated_from zoo/Animal.kt::Animal",
        "AnimalSerializer generated_from zoo/Animal.kt::Animal.weight",
        "AnimalSerializer.names generated_from zoo/Animal.kt::Animal.birthDate",
        "AnimalSerializer.names generated_from zoo/Animal.kt::Animal.name",
        "Animal_TagJsonAdapter generated_from zoo/Animal.kt::Animal.Tag",
        "Animal_TagJsonAdapter generated_from zoo/Animal.kt::Animal.Tag.code",
        "DaggerAnimalDao generated_from zoo/Keeper.kt::AnimalDao",
        "DaggerKeeper_HiltComponents_SingletonC generated_from \
         zoo/Keeper_HiltComponents.java::Keeper_HiltComponents.SingletonC",
        "DaggerZooComponent generated_from zoo/Keeper.kt::ZooComponent",
        "Hilt_Keeper generated_from zoo/Keeper.kt::Keeper",
        "KeeperSerializer depends_on zoo/Keeper.kt::Keeper",
        "KeeperSerializer.key depends_on zoo/Keeper.kt::Keeper.badge",
        "Keeper_Factory generated_from zoo/Keeper.kt::Keeper",
        "Keeper_HiltComponents generated_from zoo/Keeper.kt::Keeper",
        "Keeper_MembersInjector generated_from zoo/Keeper.kt::Keeper",
        "NetModule_Companion_ProvideClientFactory generated_from \
         zoo/Keeper.kt::NetModule.Companion.provideClient",
    ];
    assert_eq!(links, expected);
}

#[test]
fn answers_put_generated_code_last_and_mark_it() {
    let zoo = zoo();
    let animal = "zoo/Animal.kt::Animal";
    let questions = [
        (["find", "Keeper"], "KeeperSerializer", "Keeper_Factory"),
        (["search", "Keeper"], "KeeperSerializer", "Keeper_Factory"),
        (["callers", animal], "adopt", "AnimalSerializer.empty"),
        (["impact", animal], "adopt", "AnimalSerializer"),
        (["context", animal], "adopt", "AnimalSerializer"),
    ];
    for (question, written, generated) in questions {
        let answer = zoo.rkg(&question);
        let (before, after) = answer.split_once(generated).expect(&answer);
        assert!(before.contains(written), "{answer}");
        let row = after.lines().next().unwrap();
        assert!(row.contains("generated"), "{answer}");
    }
    assert!(!zoo.rkg(&["map"]).contains("AnimalSerializer"));

    let impact = zoo.rkg(&["impact", "Animal.birthDate"]);
    let evidence = "is generated from Animal.birthDate";
    assert_holds(&impact, &["AnimalSerializer.kt:7", evidence]);
}

#[test]
fn a_type_says_what_it_derives_and_depends_on_the_repositorys_macro() {
    let zoo = zoo();
    let derives = "Derives Debug, Describe, serde::Serialize.";
    assert_holds(&zoo.rkg(&["impact", "Cage"]), &[derives]);
    let impact = zoo.rkg(&["impact", "macros/src/lib.rs"]);
    assert_holds(&impact, &["Cage", "is decorated by"]);
}
