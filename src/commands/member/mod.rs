//! What belongs to a member, outside any campaign.

pub mod mydata;
pub mod notifications;
