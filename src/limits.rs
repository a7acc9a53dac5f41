//! Every limit that a member can meet, ours and Discord's. Lengths count characters.

/// A character's, campaign's, item's or macro's name.
pub const NAME: usize = 80;
/// The reason given for a ledger entry.
pub const REASON: usize = 200;
/// A description, a background or another long text.
pub const LONG_TEXT: usize = 4_000;
/// The size of one ledger entry, either way.
pub const AMOUNT: i64 = 1_000_000_000;
/// Any number in a rules file or on a sheet, either way. A product of three still fits an `i64`.
pub const FIGURE: i64 = 1_000_000;
/// Characters and drafts in one campaign. NPCs have as many places again, so that they can't be counted.
pub const CHARACTERS: usize = 1_000;
/// Characters in one campaign with the retired and the erased, and as many NPCs.
pub const CHARACTERS_ON_RECORD: usize = 5_000;
/// Campaigns in one server.
pub const CAMPAIGNS: usize = 200;
/// Campaigns in one server that one member founded, the deleted among them.
pub const CAMPAIGNS_OF_A_MEMBER: usize = 25;
/// Questions about their dice that one member can still answer.
pub const AMBIGUITIES: usize = 10;
/// Saved rolls for one member.
pub const MACROS: usize = 200;
/// Kinds of item that one character carries.
pub const ITEMS: usize = 200;
/// Tracks that members give one character, for each audience.
pub const COUNTERS: usize = 20;
/// Conditions that one character has been given.
pub const CONDITIONS: usize = 20;
/// How many times over one condition can be held.
pub const STACKS: u32 = 20;
/// Situational modifiers in one roll.
pub const USING: usize = 10;
/// How long a condition can be given for.
pub const ROUNDS: u32 = 1_000;
/// Attacks by one combatant in one turn.
pub const STRIKES: i64 = 8;
/// Fights in one simulation at the command line.
pub const SIMULATED: u32 = 10_000_000;
/// Answers and rolls in one creation or advance.
pub const STEPS: usize = 2_000;
/// Bytes in an uploaded rules file.
pub const SMALL_FILE: usize = 1 << 20;
/// Uploads of rules that a campaign has adopted.
pub const RULES_UPLOADS: usize = 500;
/// Bytes in an uploaded campaign or character.
pub const EXPORT_FILE: usize = 10 << 20;
/// The same, once it is unpacked.
pub const EXPORT_UNPACKED: usize = 200 << 20;
/// Bytes in an uploaded picture.
pub const PICTURE_FILE: usize = 10 << 20;
/// Bytes that an uploaded picture takes while it is decoded.
pub const PICTURE_DECODED: u64 = 40 << 20;
/// A stored portrait's longer side, which is about what a card shows.
pub const PORTRAIT_PIXELS: u32 = 256;
/// The same of a handout's picture, which may be a map or a letter.
pub const PICTURE_PIXELS: u32 = 1_600;
/// Words of one search that count.
pub const SEARCH_WORDS: usize = 8;
/// Sessions in one campaign.
pub const SESSIONS: usize = 5_000;
/// Minutes from a notification to the first nudge.
pub const FIRST_NUDGE_MINUTES: i64 = 10;
/// Hours from then on between one notification and the next nudge.
pub const NEXT_NUDGE_HOURS: i64 = 12;
/// Nudges of one turn or one request.
pub const NUDGES: usize = 3;
/// Creations, or advances, that one member has under way in a campaign.
pub const DRAFTS: usize = 5;
/// One member's requests of one kind in a GM's inbox.
pub const INBOX_ITEMS: usize = 50;
/// NPCs made by one command.
pub const NPCS_AT_ONCE: i64 = 20;
/// Characters in one order of initiative, and sheets that a requested check looks through for its stat.
pub const GROUP: usize = 40;
/// The latest rolls that `/luck` weighs.
pub const LUCK_ROLLS: usize = 500;
/// How far back `/history` goes in a room of its own, where it merges that room's rolls with the table's.
pub const ROOM_HISTORY: usize = 500;
/// A member's latest hidden rolls outside campaigns, which are kept so that they can be revealed.
pub const ROLLS_OUTSIDE_CAMPAIGNS: usize = 200;
/// Messages that could not be delivered, in one campaign's inbox.
pub const FAILED_MESSAGES: u32 = 1_000;
/// Days after which what is no part of a campaign's record is pruned.
pub const STALE_DAYS: i64 = 90;

/// Limits on a rules file.
pub mod rules {
    /// Problems listed at once.
    pub const PROBLEMS: usize = 50;
    /// Entries in a section, and items in a list.
    pub const ENTRIES: usize = 1_000;
    /// Values in a whole file.
    pub const VALUES: usize = 30_000;
    /// Items in any one list on a sheet, and named values on a custom game's.
    pub const SHEET_LIST: usize = 300;
    /// The work of checking one file, in steps of about 100 ns.
    pub const WORK: usize = 2_000_000;
    /// Effects of one entry, and names in one of an effect's lists.
    pub const EFFECTS: usize = 10;
    /// Dice in an effect, a manoeuvre or a weapon's damage.
    pub const EFFECT_DICE: usize = 30;
    /// Tracks, ranges or locations that the rules declare.
    pub const DECLARED: usize = 20;
    /// Manoeuvres that every character has.
    pub const MANOEUVRES: usize = 40;
    /// Stat blocks.
    pub const FOES: usize = 200;
    /// Values and things in one stat block.
    pub const BLOCK: usize = 60;
    /// Choices and tables in a custom game's creation.
    pub const CHOICES: usize = 20;
    /// Its groups, texts, advances, look-ups, tables or pages of help, and the scores of an array.
    pub const KINDS: usize = 50;
    /// Values that one trait, ability, level or advance adds to.
    pub const ADDITIONS: usize = 15;
    /// Points that one step shares out, and how far it moves one score.
    pub const POINTS: i64 = 5_000;
    pub const SPAN: i64 = 200;
    /// The work of one creation or advance, in terms of formulas: a few milliseconds.
    pub const GROWTH_WORK: usize = 150_000;
    /// Boxes of a track that are ticked one by one.
    pub const BOXES: i64 = 12;
}

/// Limits that only an imported file is likely to reach.
pub mod import {
    /// Bytes of JSON in one sheet or one draft.
    pub const SHEET: usize = 128 << 10;
    /// Bytes in one item of a file's lists, such as a character or a change.
    pub const ITEM: usize = 6 << 20;
    /// Bytes in all that a file holds besides its lists. For a character, that is all but the ledger.
    pub const FIELDS: usize = 2 << 20;
    /// Characters of every status.
    pub const CHARACTERS: usize = 2 * super::CHARACTERS_ON_RECORD;
    /// Characters, or NPCs, that take a place. The first release let a campaign go a little past its limit.
    pub const IN_PLAY: usize = super::CHARACTERS + 100;
    /// Members, drafts, requests or takeovers.
    pub const LIST: usize = 20_000;
    /// More than fit in an export.
    pub const ROLLS: usize = 900_000;
    /// Tracks that one character has entries on, besides empty counters.
    pub const TRACKS: usize = 450;
    /// Entries and edits in one change.
    pub const EFFECTS: usize = 5_000;
    /// What a change did, or what a character is.
    pub const SUMMARY: usize = 400;
    /// Bytes in a stored picture, for each pixel of the largest that it could be.
    pub const BYTES_A_PIXEL: usize = 4;
    /// Rows of the journal.
    pub const JOURNAL: usize = 500_000;
}

/// Limits on one dice expression.
pub mod dice {
    pub const LENGTH: usize = 1_000;
    pub const DEPTH: usize = 32;
    pub const REPEATS: usize = 100;
    pub const SIDES: u32 = 1_000_000;
    /// On one set of dice. Each is a pass over all of them.
    pub const MODIFIERS: usize = 20;
    /// Dice drawn in all, rerolls and explosions included.
    pub const DRAWN: usize = 10_000;
    /// A total, either way. As many of them as there may be repeats still fit one message.
    pub const TOTAL: i64 = 999_999_999_999;
    /// The work of reading a roll, in bytes of text, macros and names looked up: about a millisecond.
    pub const READING_WORK: usize = 16_000;
    /// The work of rolling one, in visits to a die or a term: about a millisecond.
    pub const ROLLING_WORK: usize = 60_000;
    /// The work of finding the name that a slip is nearest to, in pairs of letters compared.
    pub const SUGGESTING_WORK: usize = 20_000;
    /// Dice that one pair of braces ranks together, as in `{4d6+3d8}kh4`.
    pub const MIXED: usize = 100;
    /// Look-ups, and names that stand for formulas, inside one another.
    pub const LOOK_UPS: usize = 8;
    /// Inputs, refusals, steps, outcomes or notes in one named test.
    pub const TEST_PARTS: usize = 30;
    /// Rolls from which a named test's odds are estimated, when they can't be worked out.
    pub const SAMPLE: u32 = 200_000;
    /// The work of one roll's odds, in multiplications: well under a second.
    pub const ODDS_WORK: usize = 1_500_000_000;
    /// Bytes that one roll's odds hold at once: enough for `1000d1000`.
    pub const ODDS_MEMORY: usize = 72 << 20;
    /// The same for odds that don't wait their turn among uploads.
    pub const SMALL_ODDS_MEMORY: usize = 4 << 20;
    /// How far apart the totals in one table of odds may lie.
    pub const ODDS_TOTALS: usize = 2_000_000;
}

/// What Discord accepts.
pub mod discord {
    pub const CONTENT: usize = 2_000;
    /// All the text in a message's embeds.
    pub const EMBEDS: usize = 6_000;
    pub const TITLE: usize = 256;
    pub const DESCRIPTION: usize = 4_096;
    pub const FIELDS: usize = 25;
    pub const FIELD_VALUE: usize = 1_024;
    pub const FOOTER: usize = 2_048;
    pub const ROWS: usize = 5;
    pub const BUTTONS_IN_ROW: usize = 5;
    pub const BUTTON_LABEL: usize = 80;
    pub const CUSTOM_ID: usize = 100;
    /// Options in a menu, and rows of autocomplete.
    pub const CHOICES: usize = 25;
    /// A choice's label, value or description, and a placeholder.
    pub const CHOICE_TEXT: usize = 100;
    /// A form's title, and an input's label.
    pub const FORM_LABEL: usize = 45;
    pub const FORM_INPUTS: usize = 5;
    /// Bytes in a file that the bot sends.
    pub const FILE: usize = 10 << 20;
}
