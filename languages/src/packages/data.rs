//! TOML, JSON, XML and YAML as one plain tree, in which every value knows its line.

use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event as Xml};
use saphyr_parser::Event as Yaml;
use toml::de::DeValue;

/// For XML and YAML, whose parsers set no limit of their own.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Default)]
pub struct Data {
    /// Its name in its parent: a key, or the name of an element or an attribute. Empty in a list.
    pub key: String,
    /// Of a string, a boolean or an element.
    pub text: String,
    /// Zero for [what is absent](Data::get).
    pub line: u32,
    pub children: Vec<Data>,
}

static ABSENT: Data = Data {
    key: String::new(),
    text: String::new(),
    line: 0,
    children: Vec::new(),
};

impl Data {
    /// The first child of this name, or else an empty value.
    pub fn get(&self, key: &str) -> &Data {
        self.all(key).next().unwrap_or(&ABSENT)
    }

    pub fn at(&self, keys: &[&str]) -> &Data {
        keys.iter().fold(self, |data, key| data.get(key))
    }

    pub fn all<'d>(&'d self, key: &str) -> impl Iterator<Item = &'d Data> {
        self.children.iter().filter(move |child| child.key == key)
    }

    /// The text of a child, unless it is absent or has none.
    pub fn text_of(&self, key: &str) -> Option<&str> {
        Some(self.get(key).text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn exists(&self) -> bool {
        self.line > 0
    }

    pub fn is_true(&self) -> bool {
        self.text.eq_ignore_ascii_case("true")
    }

    fn new(key: &str, text: &str, line: u32) -> Data {
        Data {
            key: key.to_owned(),
            text: text.to_owned(),
            line,
            children: Vec::new(),
        }
    }

    pub fn toml(text: &str) -> Result<Data, String> {
        let lines = Lines::of(text);
        let root = DeValue::Table(match toml::de::DeTable::parse(text) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                let line = lines.at(error.span().unwrap_or_default().start);
                return Err(format!("{}, at line {line}", error.message()));
            }
        });
        Ok(from_toml("", 1, &root, &lines))
    }

    /// Comments and trailing commas are allowed.
    pub fn json(text: &str) -> Result<Data, String> {
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
        let root = parsed.map_err(|error| error.to_string())?.value;
        let convert = |root| from_json("", 1, root, &Lines::of(text));
        Ok(root.map(convert).unwrap_or_default())
    }

    /// The root element. Attributes are children too.
    pub fn xml(text: &str) -> Result<Data, String> {
        let lines = Lines::of(text);
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open = Open::default();
        loop {
            let line = lines.at(reader.buffer_position() as usize);
            let at_line = |error: String| format!("{error}, at line {line}");
            match reader.read_event().map_err(|it| at_line(it.to_string()))? {
                Xml::Start(tag) => open.enter(element(&tag, line).map_err(at_line)?)?,
                Xml::End(_) => {
                    if let Some(root) = open.leave() {
                        return Ok(root);
                    }
                }
                Xml::Text(part) => open.write(&part),
                Xml::CData(part) => open.write(&part),
                Xml::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(letter)) => open.write(&letter.to_string()),
                    _ => open.write(resolve_predefined_entity(&name).unwrap_or_default()),
                },
                Xml::Eof => break,
                _ => {}
            }
        }
        Err(match open.0.last() {
            Some(element) => format!("<{}> is never closed", element.key),
            None => "it has no XML element".to_owned(),
        })
    }

    /// The first document. An alias is empty.
    pub fn yaml(text: &str) -> Result<Data, String> {
        let mut open = Open::default();
        let mut are_maps = Vec::new();
        for event in saphyr_parser::Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| error.to_string())?;
            let line = span.start.line() as u32;
            match event {
                Yaml::Scalar(text, ..) => open.add(Data::new("", &text, line)),
                Yaml::Alias(_) => open.add(Data::new("", "", line)),
                Yaml::MappingStart(..) | Yaml::SequenceStart(..) => {
                    are_maps.push(matches!(event, Yaml::MappingStart(..)));
                    open.enter(Data::new("", "", line))?;
                }
                Yaml::MappingEnd | Yaml::SequenceEnd => {
                    if let (Some(true), Some(map)) = (are_maps.pop(), open.0.last_mut()) {
                        map.children = in_pairs(std::mem::take(&mut map.children));
                    }
                    if let Some(root) = open.leave() {
                        return Ok(root);
                    }
                }
                _ => {}
            }
        }
        Ok(Data::default())
    }
}

fn from_toml(key: &str, line: u32, value: &DeValue<'_>, lines: &Lines) -> Data {
    let mut data = Data::new(key, value.as_str().unwrap_or_default(), line);
    let child = |key: &str, start, value| from_toml(key, lines.at(start), value, lines);
    match value {
        DeValue::Boolean(truth) => data.text = truth.to_string(),
        DeValue::Array(items) => {
            let items = items.iter();
            (data.children).extend(items.map(|it| child("", it.span().start, it.get_ref())));
        }
        DeValue::Table(table) => {
            for (key, value) in table.iter() {
                (data.children).push(child(key.get_ref(), key.span().start, value.get_ref()));
            }
            data.children.sort_by_key(|child| child.line);
        }
        _ => {}
    }
    data
}

fn from_json(key: &str, line: u32, value: Json<'_>, lines: &Lines) -> Data {
    let mut data = Data::new(key, "", line);
    let child = |key: &str, start, value| from_json(key, lines.at(start), value, lines);
    match value {
        Json::StringLit(text) => data.text = text.value.into_owned(),
        Json::BooleanLit(truth) => data.text = truth.value.to_string(),
        Json::Array(array) => {
            let items = array.elements.into_iter();
            (data.children).extend(items.map(|item| child("", item.range().start, item)));
        }
        Json::Object(object) => {
            for entry in object.properties {
                let key = entry.name.into_string();
                (data.children).push(child(&key, entry.range.start, entry.value));
            }
        }
        Json::NumberLit(_) | Json::NullKeyword(_) => {}
    }
    data
}

fn element(tag: &BytesStart<'_>, line: u32) -> Result<Data, String> {
    let mut element = Data::new(tag.local_name().into_inner(), "", line);
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| error.to_string())?;
        let name = attribute.key.local_name().into_inner();
        element.children.push(Data::new(name, value.trim(), line));
    }
    Ok(element)
}

/// From keys and values in turn.
fn in_pairs(items: Vec<Data>) -> Vec<Data> {
    let mut items = items.into_iter();
    let pair = || {
        let (key, value) = (items.next()?, items.next()?);
        Some(Data {
            key: key.text,
            line: key.line,
            ..value
        })
    };
    std::iter::from_fn(pair).collect()
}

/// The values that a stream of events has started and not ended, outermost first.
#[derive(Default)]
struct Open(Vec<Data>);

impl Open {
    fn enter(&mut self, data: Data) -> Result<(), String> {
        if self.0.len() == MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        self.0.push(data);
        Ok(())
    }

    /// Gives the root, once that is what ends.
    fn leave(&mut self) -> Option<Data> {
        let mut data = self.0.pop()?;
        data.text = data.text.trim().to_owned();
        if self.0.is_empty() {
            return Some(data);
        }
        self.add(data);
        None
    }

    fn add(&mut self, child: Data) {
        if let Some(parent) = self.0.last_mut() {
            parent.children.push(child);
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(parent) = self.0.last_mut() {
            parent.text += text;
        }
    }
}

/// Where each line of a text ends.
pub(super) struct Lines(Vec<u32>);

impl Lines {
    pub(super) fn of(text: &str) -> Lines {
        Lines(text.match_indices('\n').map(|it| it.0 as u32).collect())
    }

    /// The line of the byte at `offset`, counted from 1.
    pub(super) fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|end| (*end as usize) < offset) as u32 + 1
    }
}
