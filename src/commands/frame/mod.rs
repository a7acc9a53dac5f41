//! What every handler is written against: its context, its options, who may run it, and its answer.

pub mod answer;
pub mod args;
pub mod authority;
pub mod context;
pub mod definition;
pub mod dice_source;
pub mod failure;
pub mod labels;
pub mod latest;
pub mod options;
pub mod param;
pub mod queues;
pub mod rules_cache;
pub mod sending;
pub mod shared;
pub mod storage;
