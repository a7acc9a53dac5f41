//! Starting the bot: its token and its other settings.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::host::{Host, TOKEN, finish};

/// A stand-in on 127.0.0.1 that refuses every token. Returns its origin.
fn refusing_discord() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream
                .write_all(b"HTTP/1.1 401 Unauthorized\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}");
        }
    });
    origin
}

#[test]
fn with_no_token_it_says_how_to_get_one_and_creates_nothing() {
    let host = Host::new();
    host.run("").fails_with("Reset Token");
    host.write(".env", include_str!("../../.env.example"));
    finish(host.command("").env("DISCORD_TOKEN", " "), "").fails_with("fatekeeper play");
    assert_eq!(fs::read_dir(host.folder()).unwrap().count(), 1);
}

#[test]
fn the_bot_starts_from_an_env_file_as_notepad_saves_it() {
    let settings = format!("\u{feff}DISCORD_TOKEN = {TOKEN}\r\n# Mine\r\nFATEKEEPER_DB='my games/bot.db' ");
    let utf_16: Vec<_> = settings.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [settings.into_bytes(), utf_16] {
        let host = Host::new();
        host.write(".env", bytes);
        let mut bot = host.command("");
        bot.env("DISCORD_API_BASE", refusing_discord()).env("DISCORD_TOKEN", "").env("RUST_LOG", "trace");
        let log = finish(&mut bot, "").fails_with("Discord refused the token");
        assert!(log.contains("bot.db") && host.has("my games/bot.db"), "{log}");
        assert!(!log.contains("reqwest") && !log.contains("hyper"), "{log}");
    }
}

#[test]
fn the_database_defaults_to_the_data_directory() {
    let host = Host::new();
    let mut bot = host.command("");
    bot.env("DISCORD_API_BASE", refusing_discord()).env("DISCORD_TOKEN", TOKEN);
    finish(&mut bot, "").fails_with("fatekeeper.db");
    assert!(host.run("verify").output().contains(host.folder().to_str().unwrap()));
}

#[test]
fn a_wrong_setting_is_named() {
    let host = Host::new();
    for (settings, words) in [
        (format!("# Mine\nDISCORD_TOKEN {TOKEN}").as_str(), ".env:2: "),
        ("FATEKEEPER_SEED=1", "only with DISCORD_API_BASE"),
        ("FATEKEEPER_SEED=one\nDISCORD_API_BASE=http://127.0.0.1", "FATEKEEPER_SEED must be"),
        ("DISCORD_GUILD_ID=Tavern", "DISCORD_GUILD_ID must be"),
        ("RUST_LOG=fatekeeper=loud", "RUST_LOG can't be read"),
    ] {
        host.write(".env", settings);
        host.run("").fails_with(words);
    }
}

#[test]
fn a_quota_is_a_number_of_mib() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_SERVER_MIB=2GB");
    host.run("").fails_with("FATEKEEPER_SERVER_MIB must be a whole number of MiB");
}
