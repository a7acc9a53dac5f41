//! What passes between a member and the bot, in terms that Discord and the terminal share.

mod message;
mod request;
mod response;

pub use message::{
    Attachment, Button, ButtonStyle, Card, Control, Form, FormInput, Menu, MenuOption, Message, Tone,
};
pub use request::{Arg, Args, Input, Member, NamedChannel, Permission, Place, Request, Upload};
pub use response::{Address, Delivery, OutboxMessage, Reply, Response, Suggestion};
