//! The parts of an evening that go alike in every game.

use fatekeeper::commands::Stream;

use super::{BORIS, Evening, FOE, MARKED};

impl Evening {
    pub(super) fn gather(&self, paper: &[(&str, &[&str])]) {
        self.scene("Making characters");
        self.enter(paper);
        self.bob(&format!("/character create name:{BORIS} method:quick"));
        self.defaults("cat", || self.seat("cat").run("/character create name:Kes"));
        self.gm(&format!("/gm npc name:{FOE}"));
        self.ann("/character list");
        self.gm("/character list");
        self.complete("gm", "sheet", "character", "");

        self.scene("Sheets");
        self.ann("/sheet show:true").public();
        self.ann("/sheet").private();
        self.gm("/sheet character:Anya view:full").private();
        self.ann(&format!("/sheet character:{BORIS}"));
        self.gm(&format!("/sheet character:{FOE}"));
    }

    /// The fields on offer, and those that every game has.
    pub(super) fn start_editing(&self) {
        self.scene("Editing");
        self.complete_all("ann", "character edit", "field");
        self.complete_all("gm", "gm set", "field");
        self.edits(&[
            ("Name", "# An*ya* _V_ `2` @everyone"),
            ("Name", "Anya"),
            ("Description", MARKED),
            ("Background", "Born *under* the_hive"),
            ("Injuries", "+Cut *hand*, +Limp"),
            ("Injuries", "-Limp"),
            ("Conditions", MARKED),
        ]);
        self.ann("/character edit");
        self.refused("ann", "/character edit field:Injuries value:-No *such*_wound");
        self.refused("ann", &format!("/character edit field:Name value:{BORIS}"));
        self.refused("bob", "/character edit character:Anya field:Injuries value:Stubbed toe");
        self.refused_sets(&[("Sho*e_size `9`", "9")]);
        self.gm(&format!("/gm set character:{BORIS} field:Conditions value:+Dazed reason:{MARKED}"));
        self.undo();
    }

    /// Gives Kes a value in each field that Anya's edits left out, and shows both sheets. The transcript gets one line
    /// for each field.
    pub(super) fn finish_editing(&self) {
        self.ann("/sheet view:full");
        self.export("ann", "Anya");
        self.write("gm> /gm set character:Kes, for each field that is left\n");
        for row in self.all_offered("gm", "gm set", "Kes", "field") {
            if !self.corrected.borrow().contains(&row.value) {
                let is_number = row.label.ends_with(|last: char| last.is_ascii_digit());
                let value = if is_number { "+1" } else { "Ask *her*" };
                let line = format!("/gm set character:Kes field:{} value:{value}", row.value);
                let text = self.unrecorded(|| self.gm(&line)).text();
                let news = text.lines().find(|line| line.contains("Kes")).unwrap_or(&text);
                self.write(&format!("    {value}: {news}\n"));
            }
        }
        self.write("\n");
        self.gm("/sheet character:Kes view:full");
    }

    fn export(&self, name: &'static str, character: &str) {
        let seen =
            self.expect(name, &format!("/character export format:markdown character:{character}"), false);
        self.write(&format!("{}\n", seen.file_text()));
    }

    /// One stat is checked by other characters, in secret, and at the GM's request. Then all roll for initiative.
    pub(super) fn checks_all_round(&self, stat: &str, faces: &[u32]) {
        self.scene("Checks all round");
        self.complete_all("ann", "check", "stat");
        self.complete("ann", "roll", "dice", "1d20+s");
        self.refused_checks(&["Mo*xie_"]);
        self.load(faces);
        self.bob(&format!("/check stat:{stat}")).public();
        self.load(&[4]);
        self.bob(&format!("/roll dice:1d6 # {MARKED}"));
        self.load(faces);
        self.gm(&format!("/check stat:{stat} character:{FOE} visibility:everyone"));
        self.gm(&format!("/check stat:{stat} character:{FOE}")).private();
        self.ann(&format!("/check stat:{stat} visibility:blind")).private();
        self.ann(&format!("/check stat:{stat} against:{BORIS}"));
        self.gm(&format!("/check stat:{stat} character:{FOE} against:Anya visibility:everyone"));
        for (options, player) in [("modifier:-1", "ann"), ("visibility:blind", "bob")] {
            let request = self.gm(&format!("/gm request stat:{stat} {options} reason:{MARKED}"));
            self.seat(player).press(request.posted().unwrap(), "Roll");
        }
        self.ann("/history");
        self.gm("/history hidden:true");

        self.scene("Initiative");
        self.gm("/initiative start");
        self.ann("/initiative join");
        self.bob("/initiative join");
        self.gm(&format!("/initiative add name:{FOE}"));
        self.gm("/initiative add name:# Rat *swarm*_`2` dice:3");
        self.gm("/initiative next");
        self.gm("/initiative next");
        self.gm(&format!("/initiative remove name:{FOE}"));
        self.gm("/initiative end");
    }

    /// Harm to those whose names need escaping.
    pub(super) fn stray_blows(&self) {
        self.bob("/damage amount:1 ignore_armour:true");
        self.bob("/heal amount:1");
        self.gm(&format!("/damage amount:2 character:{FOE}"));
        self.refused("bob", "/damage amount:1 character:Anya");
    }

    /// XP, money and gear. `ware` is on the price list, in a game that has one.
    pub(super) fn rewards(&self, xp: i64, ware: Option<&str>) {
        self.scene("Rewards");
        self.gm(&format!("/gm xp character:Anya amount:{xp} reason:{MARKED}"));
        self.gm(&format!("/gm xp character:{BORIS} amount:5 tell:table reason:{MARKED}"));
        self.gm("/gm undo").done();
        self.gm(&format!("/gm money character:party amount:20 reason:{MARKED}"));
        self.refused("gm", &format!("/gm money character:{BORIS} amount:-99999"));
        self.bob(&format!("/pay amount:2 reason:{MARKED}"));
        self.ann(&format!("/pay amount:3 to:{BORIS} reason:{MARKED}"));
        self.settle("Payment", "Approve");
        self.refused("ann", "/pay amount:99999");

        self.scene("Gear");
        self.bob(&format!("/gear add item:{MARKED} quantity:3 weight:1"));
        self.bob(&format!("/gear remove item:{MARKED}"));
        self.bob("/gear list");
        self.refused("ann", &format!("/gear remove item:{MARKED}"));
        self.refused("ann", "/gear buy item:Moon *on*_a stick");
        if let Some(ware) = ware {
            self.ann(&format!("/gear buy item:{ware} quantity:2"));
            self.bob(&format!("/gear buy item:{ware}"));
            self.ann(&format!("/gear remove item:{ware}"));
        }
        self.ann("/gear list");
    }

    /// Fate, the session's XP, a death, and the books. The campaign's fate is secret.
    pub(super) fn close(&self) {
        self.scene("Fate");
        self.table.load(Stream::Secret, &[2, 2]);
        self.gm(&format!("/gm fate roll character:{BORIS}")).silent();
        self.gm(&format!("/gm fate award character:{BORIS} amount:2 pool:open reason:{MARKED}"));
        self.gm(&format!("/gm fate award character:Anya pool:secret reason:{MARKED}")).silent();
        self.gm(&format!("/gm fate spend character:{BORIS} pool:secret tell:table reason:{MARKED}"));
        self.bob("/fate show");
        self.bob(&format!("/fate spend open:true reason:{MARKED}")).public();
        self.bob(&format!("/fate spend reason:{MARKED}")).private();
        self.settle("Fate request", "Spend a secret point");

        self.scene("The session ends");
        let gm = self.seat("gm");
        gm.press(self.gm(&format!("/gm session amount:10 reason:{MARKED}")).message(), "Confirm").done();
        self.gm("/gm party");
        self.read_pages("ann", "/ledger");
        self.read_pages("gm", &format!("/ledger character:{BORIS}"));
        self.read_pages("gm", "/gm log");
        self.complete("gm", "gm undo", "entry", "");
        self.gm(&format!("/gm status character:{BORIS} status:dead reason:{MARKED}"));
        gm.press(self.gm(&format!("/gm fate reveal character:{BORIS}")).message(), "Reveal");
        self.export("bob", BORIS);
        self.gm("/sheet character:Anya view:full");
    }
}
