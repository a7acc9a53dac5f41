//! What a rules file keeps from the players: stat blocks, and the tracks that only GMs see.

use toml_edit::visit_mut::{VisitMut, visit_table_like_kv_mut};
use toml_edit::{DocumentMut, Item, KeyMut, TableLike};

use super::{keys, syntax};
use crate::text;

const FOES: &str = "foes";
const TRACKS: &str = "tracks";
/// The fields of other entries whose keys name tracks.
const PAYMENTS: [&str; 3] = ["costs", "fumble", "perils"];

/// Whether a line of [`super::Amended::changes`] is about stat blocks or tracks, or has a value that names a track.
pub fn is_for_gms(line: &str) -> bool {
    // A place follows the verb or "out of". An entry's name can contain "out of" too, so each one is tried.
    let after_verb = line.split_once(' ').map(|(_, place)| place);
    let is_secret = |place: &str| {
        let section = keys::plain(place.split(['›', ':']).next().unwrap_or_default());
        section == FOES || section == TRACKS
    };
    let lower = line.to_lowercase();
    let pays = |field: &&str| {
        [format!("{field} = {{"), format!("› {field}: {{"), format!("› {field} ›")]
            .iter()
            .any(|form| lower.contains(form))
    };
    after_verb.into_iter().chain(line.split(" out of ").skip(1)).any(is_secret) || PAYMENTS.iter().any(pays)
}

/// Takes out the stat blocks, each hidden track, and every mention of one.
pub fn strip(rules: &mut DocumentMut) {
    let mut hidden = Vec::new();
    if let Some(tracks) = syntax::field(rules.as_item_mut(), TRACKS).and_then(Item::as_table_like_mut) {
        for (name, track) in tracks.iter_mut() {
            let audience = syntax::field(track, "seen_by").and_then(|audience| audience.as_str());
            if audience.is_some_and(|audience| text::same(audience, "gm")) {
                hidden.push(name.get().to_owned());
            }
        }
        remove(tracks, &hidden);
        // An empty section would show that something was there.
        if tracks.is_empty() {
            remove(rules.as_table_mut(), &[TRACKS]);
        }
    }
    remove(rules.as_table_mut(), &[FOES]);
    for (_, section) in rules.iter_mut() {
        Unmention(&hidden).visit_item_mut(section);
    }
}

fn remove(table: &mut dyn TableLike, names: &[impl AsRef<str>]) {
    for name in names {
        if let Some(key) = syntax::spelling(table, name.as_ref()) {
            table.remove(&key);
        }
    }
}

/// Takes these tracks out of whatever adds to them.
struct Unmention<'t>(&'t [String]);

impl VisitMut for Unmention<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut<'_>, node: &mut Item) {
        if let Some(tracks) =
            node.as_table_like_mut().filter(|_| keys::among(key.get(), PAYMENTS.into_iter()).is_some())
        {
            remove(tracks, self.0);
        }
        visit_table_like_kv_mut(self, key, node);
    }
}
