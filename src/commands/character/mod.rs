//! What a player does with a character.

pub mod advance;
pub mod create;

pub mod drafts;
pub mod edit;
pub mod fate;
pub mod files;
pub mod gear;
pub mod list;
pub mod pay;
pub mod sheet;
pub mod shop;
pub mod tracks;
