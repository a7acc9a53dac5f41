//! The yardstick: the least that a serenity bot can do. It answers `/roll` with what was typed.

use serenity::all::{
    ClientBuilder, Command, CommandOptionType, Context, CreateCommand, CreateCommandOption,
    CreateInteractionResponse, CreateInteractionResponseMessage, EventHandler, GatewayIntents, HttpBuilder,
    Interaction, Ready,
};

struct Echo;

#[serenity::async_trait]
impl EventHandler for Echo {
    async fn ready(&self, context: Context, _: Ready) {
        let dice = CreateCommandOption::new(CommandOptionType::String, "dice", "Any text").required(true);
        let roll = CreateCommand::new("roll").description("Echo").add_option(dice);
        Command::set_global_commands(&context.http, vec![roll]).await.unwrap();
    }

    async fn interaction_create(&self, context: Context, interaction: Interaction) {
        let Interaction::Command(command) = interaction else { return };
        let typed = command.data.options[0].value.as_str().unwrap();
        let echo = CreateInteractionResponse::Message(CreateInteractionResponseMessage::new().content(typed));
        command.create_response(&context.http, echo).await.unwrap();
    }
}

#[tokio::main]
pub async fn run(stand_in: &str) {
    let http = HttpBuilder::new("stand-in").proxy(stand_in).ratelimiter_disabled(true).build();
    let client = ClientBuilder::new_with_http(http, GatewayIntents::empty()).event_handler(Echo);
    let mut client = client.await.unwrap();
    // serenity falls back to Discord's own gateway when it can't look one up.
    assert!(client.ws_url.lock().await.starts_with("ws://127.0.0.1:"), "the stand-in named no gateway");
    client.start().await.unwrap();
}
