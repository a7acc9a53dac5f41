//! Every command. A new file of commands adds one line here.

use super::frame::definition::Command;
use super::{campaign, character, dice, fight, gm, help, member};
use crate::commands::journal;

const FILES: &[&[Command]] = &[
    campaign::channels::COMMANDS,
    campaign::clearing::COMMANDS,
    campaign::closing::COMMANDS,
    campaign::create::COMMANDS,
    campaign::files::COMMANDS,
    campaign::handover::COMMANDS,
    campaign::house_rules::COMMANDS,
    campaign::settings::COMMANDS,
    character::advance::COMMANDS,
    character::create::COMMANDS,
    character::edit::COMMANDS,
    character::fate::COMMANDS,
    character::files::COMMANDS,
    character::gear::COMMANDS,
    character::list::COMMANDS,
    character::pay::COMMANDS,
    character::sheet::COMMANDS,
    character::shop::COMMANDS,
    character::tracks::COMMANDS,
    dice::check::COMMANDS,
    dice::history::COMMANDS,
    dice::macros::COMMANDS,
    dice::roll::COMMANDS,
    fight::attack::COMMANDS,
    fight::damage::COMMANDS,
    fight::initiative::COMMANDS,
    fight::loot::COMMANDS,
    fight::setup::COMMANDS,
    gm::award::COMMANDS,
    gm::correct::COMMANDS,
    gm::fate::COMMANDS,
    gm::inbox::COMMANDS,
    gm::npc::COMMANDS,
    gm::party::COMMANDS,
    gm::request::COMMANDS,
    gm::session::COMMANDS,
    gm::tracks::COMMANDS,
    gm::undo::COMMANDS,
    help::COMMANDS,
    journal::handout::COMMANDS,
    journal::notes::COMMANDS,
    journal::recap::COMMANDS,
    member::mydata::COMMANDS,
    member::notifications::COMMANDS,
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    FILES.iter().copied().flatten()
}

pub fn find(path: &str) -> Option<&'static Command> {
    all().find(|command| command.path == path)
}

/// The description of the words that several commands start with.
pub fn about_family(words: &str) -> &'static str {
    match words {
        "campaign" => "Start a campaign and look after it",
        "character" => "Make and keep characters",
        "condition" => "What a character is suffering from, or helped by",
        "fate" => "A character's fate points",
        "gear" => "What a character carries",
        "gm" => "The GM's desk. Only you see the replies",
        "gm fate" => "Open and secret fate points",
        "gm track" => "Any number about a character or the campaign, open or hidden",
        "initiative" => "The order of a fight",
        "macro" => "Your saved rolls",
        "mydata" => "What the bot holds about you",
        "note" => "The campaign's journal",
        "track" => "Count anything on a sheet",
        _ => find(words).map_or("", |command| command.about),
    }
}
