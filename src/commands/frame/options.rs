//! The options that many commands take. Those of one name are read alike, whichever a command lists.

use super::args::{Args, OneOf, Optional, Required, Verbatim};
use super::param::{ParamKind, Suggestions};
use crate::chat::Member;
use crate::ids::MemberId;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::rolls::Visibility;

pub const CHARACTER: Optional<String> =
    Optional::suggested("character", "Yours, unless you name one", Suggestions::Characters);
pub const OWN_CHARACTER: Optional<String> =
    Optional::suggested("character", "Yours, unless you name one", Suggestions::Own);
/// A GM can also name a foe by what the board calls it.
pub const FIGHTER: Optional<String> =
    Optional::suggested("character", "Yours, unless you name one", Suggestions::Targets);
pub const TARGET: Required<String> =
    Optional::suggested("character", "Which character", Suggestions::Characters).required();
pub const TARGETS: Required<String> =
    Optional::suggested("character", "A character, or party", Suggestions::Party).required();
pub const CAMPAIGN: Optional<String> =
    Optional::suggested("campaign", "Which one, if not this channel's", Suggestions::RunCampaigns);
pub const SHOW: Optional<bool> = Optional::flag("show", "Post it for everyone to see");

/// Each command says, with `about`, who reads it.
pub const REASON: Optional<String> = Optional::text("reason", "Why", limits::REASON);

pub const DICE: Optional<Verbatim> = Optional::verbatim(
    "dice",
    "Dice",
    ParamKind::Suggested { most: limits::dice::LENGTH, source: Suggestions::Dice },
);
pub const VISIBILITY: Optional<OneOf<Visibility>> = Optional::one_of(
    "visibility",
    "everyone, only me, me and the GMs, or blind: only the GMs",
    &["everyone", "me", "gm", "blind"],
);

/// Those that `/track` and `/gm track` share.
pub mod track {
    use super::{Optional, Required, Suggestions, limits};

    pub const NEW_NAME: Required<String> =
        Optional::text("name", "What it counts. The table sees it", limits::NAME).required();
    pub const GMS_NEW_NAME: Required<String> = Optional::text(
        "name",
        "What it counts. The table sees it, unless seen_by says otherwise",
        limits::NAME,
    )
    .required();
    pub const NAME: Required<String> =
        Optional::suggested("name", "Which track", Suggestions::Tracks).required();
    pub const START: Optional<i64> =
        Optional::integer("start", "Where it begins. 0 by default", 0, limits::FIGURE);
    pub const MOST: Optional<i64> = Optional::integer("most", "How high it can go", 1, limits::FIGURE);
    pub const AMOUNT: Required<String> = Optional::text(
        "amount",
        "Such as 2, -1d6, or =5 to set it. The table sees it, if it is told",
        limits::NAME,
    )
    .required();
    pub const ANY_HOLDER: Optional<String> = Optional::suggested(
        "character",
        "A character, party, or campaign for a shared clock",
        Suggestions::Holders,
    );
    pub const HOLDER: Required<String> = ANY_HOLDER.required();
}

impl Args<'_> {
    pub fn reason(self) -> String {
        self.get(&REASON).unwrap_or_default()
    }
}

/// The id of a member who can play.
pub fn person(member: &Member) -> Result<MemberId, Refusal> {
    if member.is_bot {
        refuse!("That is a bot. Name a person.");
    }
    Ok(member.id)
}
