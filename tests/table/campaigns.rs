//! A campaign's life: its channels, settings and GMs, and putting it away.

use crate::harness::Table;

#[test]
fn one_command_leads_from_nothing_to_play() {
    let table = Table::new();
    let [gm, ann] = table.seats(["gm", "ann"]);
    ann.run("/sheet").refused("no campaign in this channel");
    let offer = gm.run("/character create").private();
    let games = gm.press(offer.message(), "I am the GM");
    let modes = gm.press(games.message(), "Imperium");
    assert!(gm.press(modes.message(), "secret").says("Our Imperium campaign").posted().is_some());
    ann.press(modes.message(), "open").refused("belongs to Our Imperium campaign");
    ann.run("/character create method:quick").public().done();
}

#[test]
fn each_channel_uses_its_own_campaign_and_threads_their_parents() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, other] = table.seats(["gm", "ann", "other_gm"]);
    other
        .in_channel(31)
        .run("/campaign create name:hive tertius system:aif")
        .refused("already has a campaign");
    other.in_thread(40).run("/campaign create name:Squatters system:aif").refused("belongs to Hive Tertius");
    other.in_channel(31).run("/campaign create name:Far Stars system:aif").public();
    ann.in_channel(31).run("/character create name:Astra method:quick").public();

    ann.in_thread(40).run("/roll d20").says("Anya");
    ann.in_channel(31).in_thread(41).run("/roll d20").says("Astra");
    ann.run("/sheet character:Astra").refused("no character here");

    gm.run("/campaign link channel:#32").done();
    ann.in_channel(32).in_thread(42).run("/sheet").says("Anya");
    gm.run("/campaign link channel:#31").refused("belongs to Far Stars");
}

#[test]
fn a_gm_works_from_a_private_channel_or_a_dm_and_announces_at_home() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    gm.in_channel(33).run("/gm party").refused("no campaign in this channel");
    gm.in_channel(33).run("/campaign link").says("Announcements go to <#30>");
    for desk in [gm.in_channel(33), gm.in_dm()] {
        table.clear_transcript();
        desk.run("/gm xp character:Anya amount:5 tell:table").private().done();
        assert!(table.transcript().contains("posted in <#30>"));
    }
    gm.in_server(21).run("/campaign create name:Hive Tertius system:avatar").public();
    gm.in_dm().run("/gm party").refused("campaign option");
    let labels = gm.in_dm().complete("gm party", &[("campaign", "")]);
    assert_eq!(labels, ["Hive Tertius #1", "Hive Tertius #2"]);
    gm.in_dm().run("/gm party campaign:Hive Tertius #1").says("Anya");
    table.seat("ann").in_dm().run("/gm party").refused("not a GM");
}

#[test]
fn a_manager_frees_a_channel_and_the_campaign_moves_whole() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, manager] = table.seats(["gm", "ann", "manager"]);
    ann.run("/campaign unlink").refused("Only a GM");
    assert!(manager.run("/campaign unlink").dm(gm).unwrap().text.contains("freed <#30>"));
    ann.run("/sheet").refused("no campaign");
    gm.in_dm().run("/gm xp character:Anya amount:5 tell:table").says("no home channel").silent();
    gm.in_channel(35).run("/campaign link campaign:hive").says("Announcements go to <#35>");
    assert_eq!(ann.in_channel(35).balance("Anya", "xp"), 5);
}

#[test]
fn changing_the_fate_mode_moves_and_shows_no_point() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let secret = gm.balance("Anya", "secret_fate");
    for mode in ["open", "none", "secret"] {
        let panel = gm.run("/campaign settings");
        let changed = gm.press(panel.message(), &format!("Fate: set to {mode}")).done();
        assert!(changed.posted().unwrap().text.contains(&format!("fate is now **{mode}**")));
        gm.press(panel.message(), &format!("Fate: set to {mode}")).silent();
        assert_eq!((gm.balance("Anya", "secret_fate"), ann.balance("Anya", "fate")), (secret, 0));
        ann.run("/sheet").omits("ecret fate");
    }
}

#[test]
fn a_setting_that_needs_typing_is_checked() {
    let table = Table::playing("imperium", "open");
    let gm = table.seat("gm");
    let form = gm.press(gm.run("/campaign settings").message(), "Old age");
    gm.submit(form.form(), &["soon"]).refused("whole number");
    gm.submit(form.form(), &[" 80 "]).done();
    table.seat("ann").run("/campaign info").says("80");
}

#[test]
fn a_removed_gm_loses_the_secrets_at_once() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/campaign remove-gm member:gm").refused("always has a GM");
    let warning = gm.run("/campaign add-gm member:ann").says("will see their own secret fate").silent();
    ann.run("/gm party").refused("Only a GM");
    gm.press(warning.message(), "Make them a GM").done();

    let screen = ann.run("/gm party").says("secret fate");
    gm.run("/campaign remove-gm member:ann").done();
    ann.press(screen.message(), "Show NPCs").refused("Only a GM");
    ann.run("/sheet").omits("ecret fate");
}

#[test]
fn a_takeover_waits_seven_days_and_any_gm_can_refuse_it() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann, manager] = table.seats(["gm", "ann", "manager"]);
    ann.run("/campaign takeover").refused("manage this server");
    let claim = manager.run("/campaign takeover").public();
    gm.run("/gm inbox").says("Takeover");
    gm.in_dm().press(claim.dm(gm).unwrap(), "Refuse").done();
    table.wait_days(8);
    manager.run("/campaign takeover").private().says("a GM refused");

    table.wait_days(7);
    manager.run("/campaign takeover").public();
    table.wait_days(6);
    manager.run("/campaign takeover").private();
    manager.run("/gm party").refused("Only a GM");
    table.wait_days(1);
    assert!(manager.run("/campaign takeover").public().dm(gm).is_some());
    manager.run("/gm party").says("secret fate");
    gm.run("/gm party").refused("Only a GM");
    ann.run("/campaign info").says("a GM refused").says("they took it over");
}

#[test]
fn an_archived_campaign_is_read_but_not_changed() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/campaign archive").done();
    ann.run("/sheet").says("Anya");
    ann.run("/roll d6").public().omits("Anya");
    for refused in
        [ann.run("/fate spend"), ann.run("/character create"), gm.run("/gm xp character:party amount:1")]
    {
        refused.refused("is archived");
    }
    gm.run("/campaign restore").done();
    ann.run("/fate spend").public();
}

#[test]
fn a_deleted_campaign_comes_back_until_it_is_purged() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm xp character:Anya amount:40");
    gm.run("/campaign purge").refused("Only a deleted campaign");
    let question = gm.run("/campaign delete");
    gm.press(question.message(), "Cancel").says("Nothing changed");
    gm.press(question.message(), "Delete").done();
    ann.run("/sheet").refused("no campaign");

    gm.run("/campaign restore").done();
    assert_eq!(ann.balance("Anya", "xp"), 40);

    gm.press(gm.run("/campaign delete").message(), "Delete");
    gm.press(gm.run("/campaign purge").message(), "Destroy for good").done();
    gm.run("/campaign restore").refused("not a GM of any campaign");
}
