//! Stored rolls, whose working is the one piece of Markdown that a file holds.

use std::collections::HashSet;

use crate::dice::Luck;
use crate::refusal::{Refusal, refuse};
use crate::store::archive::RollRecord;
use crate::store::rolls::{CheckRequest, Recipe, Visibility};
use crate::transfer::guard;
use crate::{limits, text};

/// Checks a roll. `numbers` holds the numbers of the public rolls so far, and gains this one's.
pub fn audit(roll: &mut RollRecord, numbers: &mut HashSet<u32>) -> Result<(), Refusal> {
    let public = roll.revealed || roll.visibility == Visibility::Everyone;
    let fresh = |number| (1..=limits::AMOUNT).contains(&i64::from(number)) && numbers.insert(number);
    if roll.number.map(fresh) != public.then_some(true) {
        refuse!("Each public roll has a number of its own, and a hidden one has none.");
    }
    if !public && roll.visibility == Visibility::Me {
        refuse!("A roll that a member kept to themselves is never exported, so it can't be imported.");
    }
    if !is_possible(roll.luck) {
        refuse!("No dice could have had its luck.");
    }
    match &mut roll.recipe {
        Recipe::Dice(typed) | Recipe::Styled(_, typed) | Recipe::Action(typed) => {
            guard::text("its dice", typed, limits::dice::LENGTH)?;
        }
        Recipe::Check(CheckRequest {
            stat,
            modifier,
            difficulty,
            against,
            using,
            label,
            faces,
            sequels,
            taken,
            ..
        }) => {
            guard::count("things used in one roll", using.len(), limits::USING)?;
            using.iter().try_for_each(|used| guard::text("what a roll used", used, limits::NAME))?;
            guard::fit_line(label, limits::REASON);
            // These serve only the buttons that spend fate on the roll, and no button moves with a campaign.
            faces.clear();
            sequels.clear();
            guard::count("things done after one roll", taken.len(), limits::USING)?;
            taken.iter().try_for_each(|(name, _)| guard::text("what followed a roll", name, limits::NAME))?;
            let mut stats = std::iter::once(&*stat).chain(against.iter().map(|(_, stat)| stat));
            stats.try_for_each(|stat| guard::text("what it tests", stat, limits::REASON))?;
            let mut figures = std::iter::once(modifier).chain(difficulty);
            figures.try_for_each(|figure| guard::figure("its modifier or difficulty", *figure))?;
        }
    }
    roll.name.iter_mut().for_each(|name| guard::fit_line(name, limits::NAME));
    roll.brief.iter_mut().chain([&mut roll.summary]).for_each(|line| guard::fit_line(line, limits::REASON));
    roll.text =
        text::shorten(&tame(&text::shorten(&roll.text, limits::discord::CONTENT)), limits::discord::CONTENT)
            .into();
    Ok(())
}

fn is_possible(Luck { dice, deviation, highest, lowest, expected }: Luck) -> bool {
    // No face of any die is as much as two standard deviations from its mean.
    highest.max(lowest) <= dice
        && deviation.abs() <= 2.0 * f64::from(dice)
        && (0.0..=f64::from(dice)).contains(&expected)
}

/// Escapes all the Markdown that a roll's working never uses, which leaves emphasis and strikethrough.
fn tame(markdown: &str) -> String {
    let mut tamed = String::with_capacity(markdown.len());
    let (mut line_start, mut bracketed) = (true, false);
    let shown: String =
        markdown.chars().filter(|&letter| letter == '\n' || !text::is_hidden(letter)).collect();
    let mut letters = shown.chars();
    loop {
        // A link is copied unescaped, because Discord would take a backslash as part of its address.
        if let Some((link, rest)) = text::split_link(letters.as_str()) {
            tamed.push_str(link);
            (letters, line_start) = (rest.chars(), false);
        }
        let Some(letter) = letters.next() else { break };
        let next = letters.clone().next();
        let acts = match letter {
            '\\' if next.is_some_and(|next| next.is_ascii_punctuation()) => {
                tamed.extend([letter].into_iter().chain(letters.next()));
                line_start = false;
                continue;
            }
            '\\' | '_' | '`' | '|' | '@' => true,
            // A modifier's condition, as in `r<3`.
            '<' => !next.is_some_and(|next| next.is_ascii_digit() || matches!(next, '=' | '-')),
            '(' => bracketed && tamed.ends_with(']'),
            '#' | '>' => line_start,
            '-' | '*' => line_start && (next == Some(' ') || (letter, next) == ('-', Some('#'))),
            _ => false,
        };
        tamed.extend(acts.then_some('\\').into_iter().chain([letter]));
        bracketed |= letter == '[';
        line_start = letter == '\n' || (line_start && letter == ' ');
    }
    tamed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Fair, NoNames, Throw};

    #[test]
    fn our_own_working_is_left_as_it_is() {
        for typed in [
            "-1d6+2",
            "4d6r<3kh3 # <@1> _x_ [a](b) `c` \\",
            "2#1d20>=5",
            "3d6!>=5[fire]+1d4",
            "1d6 # https://example.com/my_hero_v2.png",
            "4dFr<0",
            "5d10>7f<=1",
        ] {
            let outcome =
                Throw::parse(typed, &NoNames).unwrap().roll(&mut Fair::seeded(1, 0)).unwrap().markdown(1_700);
            assert_eq!(tame(&outcome), *outcome);
        }
    }

    #[test]
    fn mentions_links_and_headings_become_text() {
        let wild = "# a <@1> <#2> @everyone [b](c)\n-# ||d|| \\\\<t:1> ```\\";
        let tamed =
            "\\# a \\<\\@1> \\<#2> \\@everyone [b]\\(c)\n\\-# \\|\\|d\\|\\| \\\\\\<t:1> \\`\\`\\`\\\\";
        assert_eq!([tame(wild), tame(tamed)], [tamed, tamed]);
    }
}
