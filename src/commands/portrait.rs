//! A character's picture. Uploads' addresses expire, so a small copy is kept.

use super::answer::Answer;
use super::cast;
use super::queues::Queue;
use super::thumbnail::thumbnail;
use crate::store::access::Viewer;
use crate::store::characters::{self, Character};
use crate::views::Private;
use crate::views::markdown::bold;

/// Sets the uploaded portrait or, with no upload, removes it.
pub fn change(viewer: &Viewer, character: &Character) -> Answer {
    let (campaign, id) = (viewer.campaign.id, character.id);
    Answer::queued(Queue::Large, move |job| {
        let jpeg = job.args().file("portrait").map(|upload| thumbnail(&upload.bytes)).transpose()?;
        Ok(Answer::then(move |scene| {
            scene.at_table(campaign, |scene, viewer| {
                let character = cast::listed(scene.db, viewer, id)?;
                characters::set_portrait(scene.db, &*cast::owned(viewer, &character)?, jpeg.as_deref())?;
                let state = if jpeg.is_some() { "a new" } else { "no" };
                Ok(Private::text(format!("{} has {state} portrait.", bold(&character.name))).into())
            })
        }))
    })
}
