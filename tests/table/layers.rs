//! Which part of the source may name which, as docs/architecture.md draws it.

use std::fs;
use std::path::{Path, PathBuf};

/// Each uses only those after it.
const LAYERS: [&str; 9] =
    ["cli", "discord", "terminal", "commands", "transfer", "views", "store", "rules", "dice"];
const HANDLERS: [&str; 7] = ["campaign", "character", "dice", "fight", "gm", "journal", "member"];

/// The files under a folder of `src`, each without its tests and comments.
fn sources(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let paths =
        paths.filter(|path| !["tests", "rehearsal"].contains(&path.file_stem().unwrap().to_str().unwrap()));
    let read = |path: PathBuf| {
        if path.is_dir() {
            return sources(path);
        }
        let text = fs::read_to_string(&path).unwrap_or_default();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        vec![(path, code.filter(|line| !line.trim_start().starts_with("//")).collect())]
    };
    paths.flat_map(read).collect()
}

/// The first name of each path that follows `prefix`, also inside braces.
fn named_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first_word =
        |path: &'a str| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    };
    code.split(prefix).skip(1).flat_map(names).collect()
}

#[test]
fn no_layer_uses_one_above_it() {
    for (depth, layer) in LAYERS.into_iter().enumerate() {
        for (path, code) in sources(layer) {
            let above = named_after(&code, "crate::").into_iter().find(|name| LAYERS[..depth].contains(name));
            assert_eq!(above, None, "{}", path.display());
        }
    }
}

#[test]
fn handlers_use_only_the_frame_and_the_operations() {
    let rooms = HANDLERS.into_iter().chain(["ops"]).map(|room| (room, &["frame", "ops"][..]));
    for (room, allowed) in rooms.chain([("frame", &["frame"][..])]) {
        for (path, code) in sources(Path::new("commands").join(room)) {
            let other =
                named_after(&code, "crate::commands::").into_iter().find(|name| !allowed.contains(name));
            assert_eq!(other, None, "{}", path.display());
            assert!(!HANDLERS.contains(&room) || !code.contains("super::"), "{}", path.display());
        }
    }
}

#[test]
fn messages_are_written_in_views() {
    for (path, code) in sources("commands") {
        assert!(!code.contains("md!(") && !code.contains("Card::new"), "{}", path.display());
    }
}

#[test]
fn only_the_list_of_systems_names_a_game() {
    for (path, code) in sources("") {
        let is_a_games =
            path.components().any(|part| part.as_os_str() == "games") || path.ends_with("systems.rs");
        assert!(is_a_games || !code.contains("rules::games"), "{}", path.display());
    }
}
