//! What an answer must not quote, since answers end up in prompts and logs.
//!
//! A *credential file* is only named. In a *settings file*, which configures a running program,
//! every value is hidden. In any other configuration, such as a manifest or a CI job, only what
//! is named like a secret is: the rest is what its reviewer came to read. Code is quoted as it is.

use rkg_index::words;

const HIDDEN: &str = "[hidden]";

pub(crate) fn is_credential_file(path: &str, text: &str) -> bool {
    const SECRETS: &[&str] = &[
        ".env",
        ".envrc",
        ".git-credentials",
        ".htpasswd",
        ".netrc",
        ".npmrc",
        ".pgpass",
        ".pypirc",
        "credentials",
        "credentials.json",
        "credentials.toml",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "id_rsa",
        "secrets.json",
        "secrets.toml",
        "secrets.yaml",
        "secrets.yml",
    ];
    const SECRET_ENDINGS: &[&str] = &[".env", ".key", ".pem", ".p8", ".ppk", ".tfvars"];

    let name = lower_case_name(path);
    let holds_a_key = || text.contains("-----BEGIN ") && text.contains(" PRIVATE KEY");
    SECRETS.contains(&&*name)
        || name.starts_with(".env.")
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (Policy::of(path).is_some() || !name.contains('.')) && holds_a_key()
}

/// Which values of a configuration file are hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Policy {
    Settings,
    /// Android's manifest and resources, where a key's name is an attribute.
    Android,
    Other,
}

impl Policy {
    /// `None` for a file that is not configuration.
    pub(crate) fn of(path: &str) -> Option<Policy> {
        const EXTENSIONS: &[&str] = &[
            "cfg",
            "cnf",
            "conf",
            "config",
            "ini",
            "json",
            "jsonc",
            "properties",
            "toml",
            "xml",
            "yaml",
            "yml",
        ];
        const BUILD_ENDINGS: &[&str] = &[
            ".csproj",
            ".fsproj",
            ".gradle",
            ".gradle.kts",
            ".lock",
            ".props",
            ".resolved",
        ];
        const SETTINGS: &[&str] = &[
            "application",
            "appsettings",
            "bootstrap",
            "config",
            "credentials",
            "database",
            "local",
            "secret",
            "secrets",
            "settings",
        ];
        const SCREENS: &[&str] = &["drawable", "layout", "menu", "navigation"];

        let name = lower_case_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        if BUILD_ENDINGS.iter().any(|ending| name.ends_with(ending)) || name == "package.swift" {
            return Some(Policy::Other);
        }
        if !EXTENSIONS.contains(&extension) {
            let lists_addresses = name.starts_with("requirements") && extension == "txt";
            return (lists_addresses || stem == "dockerfile").then_some(Policy::Other);
        }
        let mut parts = stem.split(['.', '-', '_']);
        let is_settings = parts.any(|part| SETTINGS.contains(&part));
        let mut folders = path.rsplit('/').skip(1);
        let (folder, outer) = (folders.next().unwrap_or_default(), folders.next());
        let is_android = extension == "xml" && (outer == Some("res") || stem == "androidmanifest");
        Some(match is_android {
            // The layout of a screen of settings holds none.
            true if !is_settings || SCREENS.iter().any(|it| folder.starts_with(it)) => {
                Policy::Android
            }
            _ if is_settings => Policy::Settings,
            _ => Policy::Other,
        })
    }

    /// It goes by the one line, because a diff shows lines apart from their neighbours.
    pub(crate) fn hide(self, line: &str) -> String {
        let start = match self {
            Policy::Settings => any_value(line),
            Policy::Android => android_value(line)
                .into_iter()
                .chain(secret_value(line))
                .min(),
            Policy::Other => secret_value(line),
        };
        let Some(start) = start else {
            return hide_logins(line);
        };
        let (key, value) = line.split_at(start);
        let gap = &value[..value.len() - value.trim_start().len()];
        format!("{}{gap}{HIDDEN}", hide_logins(key))
    }

    pub(crate) fn hide_in_all(self, text: &str) -> String {
        text.lines().map(|line| self.hide(line) + "\n").collect()
    }
}

fn lower_case_name(path: &str) -> String {
    crate::file_name(path).to_lowercase()
}

/// Where the line goes on from its first key. Without a key it may continue a value.
fn any_value(line: &str) -> Option<usize> {
    let text = line.trim();
    let is_name = |text: &str| {
        let is_part = |it: char| it.is_alphanumeric() || "._-\"'/<#{".contains(it);
        text.trim_start_matches("- ").trim().chars().all(is_part)
    };
    let section = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    if section.is_some_and(is_name) {
        return None;
    }
    // Base64 ends in `=`, which does not make it a key.
    let separator = line.find([':', '=', '>']).filter(|&at| {
        is_name(&line[..at]) && !line[at..].trim_end().bytes().all(|byte| byte == b'=')
    });
    let start = separator.map_or(0, |at| at + 1);
    line[start..]
        .contains(char::is_alphanumeric)
        .then_some(start)
}

/// Where the line goes on from its first key that is named like a secret.
fn secret_value(line: &str) -> Option<usize> {
    let is_in_name = |it: char| it.is_alphanumeric() || "._-".contains(it);
    let mut key_start = 0;
    for (at, separator) in line.match_indices([':', '=', '>']) {
        let key = line[key_start..at].trim_end_matches([' ', '\t', '"', '\'']);
        key_start = at + separator.len();
        // In `key="Password" value="…"`, the name comes before the word `value`.
        let key = key.strip_suffix("\" value").unwrap_or(key);
        if key
            .rsplit(|it| !is_in_name(it))
            .next()
            .is_some_and(names_a_secret)
        {
            let value = line[key_start..].trim_start_matches([' ', '"', '\'']);
            // Which secret a CI job is given is no secret, and matters to its reviewer.
            let is_written = value.contains(char::is_alphanumeric) && !value.starts_with("${{");
            if is_written {
                return Some(key_start);
            }
        }
    }
    None
}

/// Where a value starts that may be a secret. Its name is often on the line before, so any literal
/// `android:value` counts, as does a long word that stands alone.
fn android_value(line: &str) -> Option<usize> {
    const LONG_WORD: usize = 16;

    let quoted = |key: &'static str| {
        line.match_indices(key).filter_map(move |(at, _)| {
            let rest = line[at + key.len()..].trim_start().strip_prefix('=')?;
            let value = rest.trim_start().strip_prefix(['"', '\''])?;
            Some((line.len() - rest.len(), value.split(['"', '\'']).next()?))
        })
    };
    let is_literal =
        |value: &str| !value.starts_with(['@', '$']) && !["true", "false"].contains(&value);
    let literal = quoted(":value").find(|(_, value)| is_literal(value));
    let named = quoted("name").find(|(_, name)| names_a_secret(name));
    let content = named.and_then(|(at, _)| Some(at + line[at..].find('>')? + 1));
    let content = content.filter(|at| line[*at..].contains(char::is_alphanumeric));
    let word = line.trim().split('<').next().unwrap_or_default();
    let is_alone = word.len() >= LONG_WORD && !word.contains([' ', '"', '\'', '@']);
    let starts = [is_alone.then_some(0), literal.map(|(at, _)| at), content];
    starts.into_iter().flatten().min()
}

fn names_a_secret(key: &str) -> bool {
    const ANYWHERE: &[&str] = &["credential", "passphrase", "passwd", "password", "secret"];
    const LAST: &[&str] = &[
        "apikey",
        "auth",
        "authorization",
        "dsn",
        "pass",
        "pwd",
        "token",
    ];

    let words = words(key);
    let last = words.last().map_or("", String::as_str);
    ANYWHERE
        .iter()
        .any(|part| words.iter().any(|word| word.contains(part)))
        || LAST.contains(&last)
        || last == "key" && words.len() > 1
}

/// A dependency's address without its login, and without its query, which may hold a token.
pub(crate) fn hide_in_address(text: &str) -> String {
    match text
        .split_once('?')
        .filter(|(start, _)| start.contains("://"))
    {
        Some((start, _)) => format!("{}?{HIDDEN}", hide_logins(start)),
        None => hide_logins(text),
    }
}

/// Hides what comes before the `@` in each URL's host.
fn hide_logins(line: &str) -> String {
    let mut pieces = line.split("://");
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let host = piece
            .split(['/', ' ', '"', '\''])
            .next()
            .unwrap_or_default();
        shown += "://";
        match host.rfind('@') {
            Some(at) if &host[..at] != "git" => shown.extend([HIDDEN, &piece[at..]]),
            _ => shown += piece,
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_keep_their_keys_and_shape_alone() {
        for (line, shown) in [
            ("  url: jdbc:h2:mem", "  url: [hidden]"),
            ("db.user=root", "db.user=[hidden]"),
            ("  \"Default\": \"Server=a\",", "  \"Default\": [hidden]"),
            ("  aHVudGVyMg==", "  [hidden]"),
            ("  - hunter2", "  [hidden]"),
            ("datasource:", "datasource:"),
            ("[server]", "[server]"),
            ("  },", "  },"),
        ] {
            assert_eq!(Policy::Settings.hide(line), shown);
        }
    }

    #[test]
    fn other_configuration_loses_only_its_secrets() {
        for (line, shown) in [
            ("- PGPASSWORD=hunter2", "- PGPASSWORD=[hidden]"),
            (
                "{\"a\": 1, \"apiKey\": \"x\"}",
                "{\"a\": 1, \"apiKey\": [hidden]",
            ),
            ("<password>x</password>", "<password>[hidden]"),
            (
                "<add key=\"Secret\" value=\"x\"/>",
                "<add key=\"Secret\" value=[hidden]",
            ),
            (
                "url = \"https://me:x@host/a@1\"",
                "url = \"https://[hidden]@host/a@1\"",
            ),
        ] {
            assert_eq!(Policy::Other.hide(line), shown);
        }
        for line in [
            "jsonwebtoken = \"9\"",
            "key: cargo-cache",
            "GH_TOKEN: ${{ secrets.GH_TOKEN }}",
            "git = \"ssh://git@host/a\"",
        ] {
            assert_eq!(Policy::Other.hide(line), line);
        }
    }
}
