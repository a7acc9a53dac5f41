//! The optional last steps: shopping, looks and background. One press skips them all.

use itertools::join;

use super::Recruit;
use crate::rules::file::Named;
use crate::rules::games::imperium::rules::{Goods, item};
use crate::rules::procedure::{Ask, LazyChoice, Offered, Step, TextBox, Transcript};
use crate::rules::reading::words;
use crate::rules::{Gear, Posting, TrackId};
use crate::{limits, text};

const CARRY_ON: &str = "Finish";
/// How many things a points-based character can ask for at once.
const REQUESTS: usize = 10;

#[derive(Clone, Copy)]
enum Touch {
    Shopping,
    Details,
    Background,
    Request,
}

impl Recruit<'_> {
    pub(super) fn finishing_touches(&mut self, t: &mut Transcript) -> Step<()> {
        let ask = Ask::new("finishing", "Finishing touches")
            .help("These are optional, and can wait: /gear buy shops and /character edit fills in the rest.")
            .suggest(CARRY_ON)
            .unlogged();
        loop {
            let touch = |touch, name, detail| Offered::new(Some(touch), name).explained(detail);
            let touches = [
                Offered::new(None, CARRY_ON),
                touch(Touch::Shopping, "Go shopping", "Spend your money on common goods"),
                touch(Touch::Details, "Add details", "Height, languages and alignment"),
                touch(Touch::Background, "Answer background questions", "Who is this person?"),
            ];
            let request = touch(Touch::Request, "Ask the GM for equipment", "What your concept needs, free");
            match t.choose(&ask, touches.into_iter().chain(self.by_points().then_some(request)))?.value {
                None => return Ok(()),
                Some(Touch::Shopping) => self.shop(t)?,
                Some(Touch::Details) => self.details(t)?,
                Some(Touch::Background) => self.background(t)?,
                Some(Touch::Request) => self.request_equipment(t)?,
            }
        }
    }

    fn money_left(&self) -> i64 {
        self.postings
            .iter()
            .filter(|posting| posting.track == TrackId::Money)
            .map(|posting| posting.amount)
            .sum()
    }

    fn shop(&mut self, t: &mut Transcript) -> Step<()> {
        let coins = &self.rules.terms.coins;
        let (mut basket, mut news) = (Gear::default(), String::new());
        loop {
            let money = self.money_left();
            let detail = |goods: &Named<Goods>| {
                let price = goods.house.mark("price", coins.show(goods.price));
                let dear = if goods.price > money { ", more than you have" } else { "" };
                goods.source.flag(format_args!("{price}{dear}. {}", goods.text))
            };
            let stock = self.rules.goods.iter().filter(|goods| goods.is_sold_at_creation());
            let stock = stock.map(|goods| LazyChoice { value: goods, name: goods.name, detail: &detail });
            let help = format!(
                "{news}You have {}. Pick one thing at a time. Weapons, ammunition and armour are not sold to \
                 new characters, and career equipment can't be sold.",
                coins.show(money)
            );
            let ask = Ask::new("shopping", "Shopping").help(help).suggest_nothing().unlogged();
            let Some(goods) = t.choose_many(&ask, stock, 0..=1)?.pop().map(|chosen| chosen.value) else {
                break;
            };
            news = if goods.price > money {
                format!(
                    "{} costs {}, which is too much for now. Once you have finished, another character can \
                     lend you the rest with /pay, if the GM agrees, and /gear buy then buys it. ",
                    goods.name,
                    coins.show(goods.price)
                )
            } else if let Err(refusal) = self.gear.add(item(goods)) {
                format!("{refusal} ")
            } else {
                basket.add(item(goods))?;
                self.postings.push(Posting::new(
                    TrackId::Money,
                    -goods.price,
                    format!("Bought {}", goods.name),
                ));
                format!("So far: {}. ", text::shorten(&join(basket.items(), ", "), limits::REASON))
            };
        }
        if !basket.items().is_empty() {
            t.note("Bought", join(basket.items(), ", "));
        }
        Ok(())
    }

    pub(super) fn details(&mut self, t: &mut Transcript) -> Step<()> {
        let sheet = &mut self.sheet;
        let inputs = [
            TextBox::line("Sex", "Female").filled(&sheet.sex),
            TextBox::line("Height", "5' 10\"").filled(&sheet.height),
            TextBox::line("Languages", "Low Imperial Gothic").filled(&sheet.languages),
            TextBox::line("Alignment: where your loyalties lie", "Imperial Conservative")
                .filled(&sheet.alignment),
        ];
        let ask =
            Ask::new("details", "Details").help("Any of these can stay empty. None of them changes a rule.");
        [sheet.sex, sheet.height, sheet.languages, sheet.alignment] =
            t.write(&ask, inputs, |[sex, height, languages, alignment]| {
                Ok([
                    words("Sex", sex, limits::REASON)?,
                    words("Height", height, limits::REASON)?,
                    words("Languages", languages, limits::REASON)?,
                    words("Alignment", alignment, limits::REASON)?,
                ])
            })?;
        Ok(())
    }

    fn background(&mut self, t: &mut Transcript) -> Step<()> {
        let ask = Ask::new("question", "Background")
            .help("Pick a question to answer. The whole table can read your answers on your sheet.")
            .suggest_nothing()
            .unlogged();
        while let Some(question) = t.choose_many(&ask, self.rules.questions.iter(), 0..=1)?.pop() {
            let earlier = self.sheet.background.get(question.name).cloned().unwrap_or_default();
            let input = TextBox::paragraph(question.name, "A line or two is plenty.").filled(earlier);
            let ask = Ask::new("answer", question.name).help(&question.text);
            let written = t.write(&ask, [input], |[typed]| words("An answer", typed, limits::LONG_TEXT))?;
            self.sheet.answer(question.name, written);
        }
        Ok(())
    }

    fn request_equipment(&mut self, t: &mut Transcript) -> Step<()> {
        let stock = self.rules.goods.iter().filter(|goods| goods.can_be_granted());
        let stock = stock.map(|goods| Offered::new(goods, goods.name).explained(&*goods.entry.text));
        let ask = Ask::new("request", "Asked for").help(
            "Pick what your concept needs and you can't afford. Bionics are of average quality at best.",
        );
        let room = limits::ITEMS.saturating_sub(self.gear.items().len());
        let wanted = t.choose_many(&ask.suggest_nothing(), stock, 0..=REQUESTS.min(room))?;
        if wanted.is_empty() {
            return Ok(());
        }
        let names = join(wanted.iter().map(|goods| goods.value.name), ", ");
        if !t.gm_agrees("grant", &format!("This {} asks to start with {names}, free.", self.sheet.career))? {
            t.remark("declined");
            return Ok(());
        }
        t.remark("granted");
        Ok(wanted.into_iter().try_for_each(|goods| self.gear.add(item(goods.value)))?)
    }
}
