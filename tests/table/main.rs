//! Evenings at the table, played straight against the commands: members, what they do, and what each one sees.
#![allow(clippy::unwrap_used, clippy::panic, clippy::too_many_lines)]

mod audiences;
mod authority;
mod balances;
mod campaign_files;
mod campaigns;
mod characters;
mod checks;
mod damage;
mod defaults;
mod definitions;
mod desk;
mod evenings;
mod fights;
mod first_evening;
mod game_rolls;
mod games;
mod harness;
mod help;
mod house_rules;
mod journal;
mod layers;
mod manual;
mod own_games;
mod play_by_post;
mod play_card;
mod privacy;
mod rolls;
mod shop;
mod stat_blocks;
mod styles;
mod tracks;
mod twins;
