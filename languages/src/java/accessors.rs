//! Getters and setters, which are properties to Kotlin, as its properties are methods to Java.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, Name, Parameter, Space};

use super::Walker;
use super::jvm::capitalised;
use crate::spelling::CONSTRUCTOR;

pub(crate) fn getter_name(property: &str) -> Name {
    match after_prefix(property, "is") {
        Some(_) => property.into(),
        None => prefixed("get", property),
    }
}

pub(crate) fn setter_name(property: &str) -> Name {
    prefixed("set", after_prefix(property, "is").unwrap_or(property))
}

/// The name that a setter is bound under as data, so that an assignment can find it.
pub(crate) fn written_property(property: &str) -> Name {
    Name::from(&format!("{}=", setter_name(property)))
}

fn prefixed(prefix: &str, property: &str) -> Name {
    Name::from(&format!("{prefix}{}", capitalised(property)))
}

fn after_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(prefix)?;
    rest.starts_with(|first: char| !first.is_lowercase())
        .then_some(rest)
}

/// `getName` is `name`, `getURL` is `url`, `getURLPath` is `urlPath`, and `isOpen` stays as it is.
fn property_name(getter: &str) -> Option<Name> {
    if after_prefix(getter, "is").is_some() {
        return Some(getter.into());
    }
    let rest = after_prefix(getter, "get")?;
    let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
    let starts_a_word = capitals > 1 && capitals < rest.len();
    let (first, others) = rest.split_at(capitals - usize::from(starts_a_word));
    Some(Name::from(&(first.to_ascii_lowercase() + others)))
}

impl Walker {
    /// Lets Kotlin use an instance method as a property, if it is named and shaped as an accessor.
    pub(super) fn offer_as_property(&mut self, method: DeclId) {
        let method = &self.b.facts[method];
        let (Some(signature), Some(owner)) = (&method.signature, method.owner) else {
            return;
        };
        let property = match &signature.parameters[..] {
            [] => property_name(&method.name).map(|name| (name, signature.result)),
            [only] if after_prefix(&method.name, "set").is_some() => {
                Some((Name::from(&format!("{}=", method.name)), only.value))
            }
            _ => None,
        };
        let symbol = method.symbol;
        if let (Some((name, ty)), Some(members)) = (property, self.b.facts[owner].members) {
            let decl = self.b.decl(name, DeclKind::Data);
            (self.b.facts[decl].value, self.b.facts[decl].symbol) = (ty, symbol);
            let space = Space::DATA.with(Space::FOREIGN);
            self.b.bind_decl(members, decl, space, Exposure::OUTWARD);
        }
    }

    /// Lets Kotlin make an instance of an interface from a lambda, as in `Runnable { }`.
    pub(super) fn offer_conversion(&mut self, interface: DeclId) {
        let Some(members) = self.b.facts[interface].members else {
            return;
        };
        let this = self.b.expr(Expr::This(interface));
        let decl = self.b.decl(CONSTRUCTOR.into(), DeclKind::Function);
        let lambda = Parameter::required(Name::default(), this);
        self.b.set_signature(decl, vec![lambda], this);
        let space = Space::FUNCTION.with(Space::FOREIGN);
        self.b.bind_decl(members, decl, space, Exposure::OUTWARD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_getter_is_named_as_kotlin_names_its_property() {
        for (getter, property) in [
            ("getName", Some("name")),
            ("getURL", Some("url")),
            ("getURLPath", Some("urlPath")),
            ("isOpen", Some("isOpen")),
            ("getaway", None),
            ("island", None),
            ("get", None),
        ] {
            assert_eq!(property_name(getter), property.map(Name::from));
        }
        assert_eq!(setter_name("isOpen"), "setOpen");
        assert_eq!(getter_name("island"), "getIsland");
    }
}
