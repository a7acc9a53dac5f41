//! Operations that several handlers share.

mod aftermath;
pub mod amount;
pub mod awards;
pub mod campaigns;
pub mod changes;
pub mod checks;
pub mod drafts;
pub mod fights;
pub mod gear;
pub mod house_rules;
pub mod imports;
pub mod journal;
pub mod lookup;
pub mod loot;
pub mod milestones;
pub mod new_characters;
pub mod notify;
pub mod payments;
pub mod properties;
mod reversal;
pub mod rolls;
pub mod roster;
pub mod settings;
pub mod sheets;
pub mod shift;

pub mod tables;
pub mod tracks;
pub mod undo;
pub mod waiting;
pub mod wounds;
