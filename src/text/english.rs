//! Plurals, articles and capitals.

use std::fmt::Display;

/// `1 point`, `2 points`.
pub fn plural<N: Copy + Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `Bennies`, `Guardsmen`, `Clips of bullets`: a name in the English plural. `Manacles` is that already.
pub fn pluralised(name: &str) -> String {
    // The first that fits stands, so the exceptions to `man` come before it.
    const ENDINGS: [(&str, &str); 10] = [
        ("uman", "umans"),
        ("lisman", "lismans"),
        ("haman", "hamans"),
        ("man", "men"),
        ("ife", "ives"),
        ("lf", "lves"),
        ("hief", "hieves"),
        ("ch", "ches"),
        ("sh", "shes"),
        ("x", "xes"),
    ];
    let end = [" of ", " ("].into_iter().filter_map(|qualifier| name.find(qualifier)).min();
    let (one, rest) = name.split_at(end.unwrap_or(name.len()));
    let changed = ENDINGS.iter().find_map(|(end, new)| Some(format!("{}{new}", one.strip_suffix(end)?)));
    let many = match one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "is", "as", "z"].iter().any(|end| one.ends_with(end)) => format!("{one}es"),
        None if one.ends_with('s') => one.into(),
        None => changed.unwrap_or_else(|| format!("{one}s")),
    };
    many + rest
}

/// `a Cultist`, `an Ork`.
pub fn with_article(name: &str) -> String {
    let is_vowel = |letter: char| "aeiou".contains(letter.to_ascii_lowercase());
    format!("{} {name}", if name.starts_with(is_vowel) { "an" } else { "a" })
}

/// `words` with a capital first letter.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_takes_its_plural() {
        for (one, many) in [
            ("Benny", "Bennies"),
            ("Guardsman", "Guardsmen"),
            ("Human", "Humans"),
            ("Talisman", "Talismans"),
            ("Knife (mono)", "Knives (mono)"),
            ("Clip of bullets", "Clips of bullets"),
            ("Class", "Classes"),
            ("Bonus", "Bonuses"),
        ] {
            assert_eq!(pluralised(one), many);
        }
    }

    #[test]
    fn a_name_that_is_plural_already_stays_as_it_is() {
        for name in ["Manacles", "Bolt shells", "Rations (a week)", "Species"] {
            assert_eq!(pluralised(name), name);
        }
    }
}
