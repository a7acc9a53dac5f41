//! Evenings at the table, played straight against the commands: members, what they do, and what each one sees.
#![allow(clippy::unwrap_used, clippy::panic, clippy::too_many_lines)]

mod harness;
mod layers;
mod limits;
mod manual;

mod audiences;
mod authority;
mod balances;
mod campaign_files;
mod defaults;
mod twins;

mod campaigns;
mod characters;
mod checks;
mod damage;
mod definitions;
mod desk;
mod evenings;
mod fights;
mod first_evening;
mod game_rolls;
mod games;
mod help;
mod house_rules;
mod journal;
mod own_games;
mod play_by_post;
mod play_card;
mod privacy;
mod rolls;
mod shop;
mod stat_blocks;
mod styles;
mod tracks;
