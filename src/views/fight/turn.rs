//! A turn's card: who acts, with what, and all that they can do.

use super::FightView;
use super::board::standing;
use crate::chat::{Button, ButtonStyle, MenuOption, Message};
use crate::ids::MemberId;
use crate::rules::fight::{Range, Seat, Side, State};
use crate::rules::procedure::Token;
use crate::rules::{Actor, Aim, Armed, Defence, Feature, Manoeuvre, describe, fight};
use crate::store::access::Gm;
use crate::text::{self, Markdown, md};
use crate::views::action::{Action, Anywhere, AtTable, FightMove, TurnMove, TurnPage, option};
use crate::views::markdown::mention;
use crate::views::{Private, Public, figures, nudge};

/// The two actions that no rules file has to list.
pub const RELOAD: &str = "Reload";
pub const DRAW: &str = "Change weapon";
/// How many manoeuvres get a button of their own. The rest are in a menu.
const BUTTONS: usize = 5;

impl<'v, 'a> FightView<'v, 'a> {
    fn action(self, step: TurnMove) -> Action {
        match self.panel.campaign {
            Some(campaign) => {
                Action::Table(campaign, AtTable::Turn(self.panel.id, self.panel.revision, step))
            }
            None => Anywhere::Fight(self.panel.id, FightMove::Next(self.panel.revision)).into(),
        }
    }

    /// `**Round 2** · **Cultist ×3**`.
    fn heading(self) -> Markdown {
        let able = self.acting().iter().filter(|seat| seat.can_act());
        let name = match (able.clone().count(), able.clone().next().or(self.acting().first())) {
            (count @ 2.., Some(Seat { group: Some(group), .. })) => format!("{group} ×{count}"),
            (_, first) => first.map_or("Nobody", |seat| self.name(seat.id)).into(),
        };
        md!("**Round {}** · **{}**", self.panel.state.round, name)
    }

    /// The member who has to play the turn.
    pub fn awaited(self) -> Option<MemberId> {
        let acting = self.panel.state.combatant(self.acting().first()?.id)?;
        acting.member.or(self.panel.author).filter(|_| fight::winner(self.seats).is_none())
    }

    /// Passes the turn, or calls on whoever has it.
    fn closing_buttons(self) -> impl Iterator<Item = Button> {
        let nudge = self.panel.campaign.map(|campaign| nudge::button(campaign, self.panel.id));
        [self.action(TurnMove::End).plain("End turn")].into_iter().chain(nudge)
    }

    /// The card that the table sees. With `notifies`, whoever is awaited is pinged.
    pub fn turn(self, page: TurnPage, notifies: bool) -> Public {
        if let Some(winner) = fight::winner(self.seats) {
            return self.decided(winner);
        }
        let awaited = self.awaited();
        let heading = md!("{}{}", self.heading(), awaited.map(|member| md!(" {}", mention(member))));
        let message = match self.leader() {
            Some(actor) if !actor.is_npc => self.controls(
                actor,
                page,
                Markdown::lines_of([heading].into_iter().chain(self.readiness(actor))),
            ),
            Some(_) => self.attack_menu(Message::text(heading), "Attack…").buttons(
                [self.action(TurnMove::Open).plain("Other actions")]
                    .into_iter()
                    .chain(self.closing_buttons()),
            ),
            None => Message::text(heading)
                .buttons(self.closing_buttons().filter(|_| self.panel.campaign.is_some())),
        };
        Public::new(Message { notify: awaited.filter(|_| notifies).into_iter().collect(), ..message })
    }

    /// A foe's whole card.
    pub fn options(self, _: Gm, page: TurnPage) -> Private {
        let card = |actor| {
            self.controls(
                actor,
                page,
                Markdown::lines_of([self.heading()].into_iter().chain(self.readiness(actor))),
            )
        };
        Private::new(self.leader().map_or_else(|| Message::text(self.heading()), card))
    }

    fn decided(self, winner: Side) -> Public {
        let words = if winner == Side::Party { "The foes are all down." } else { "The party is down." };
        let end = Action::from(Anywhere::Fight(self.panel.id, FightMove::Finish)).main("End the fight");
        let on = self.action(TurnMove::End).plain("Play on");
        Public::text(md!("**Round {}** · {}", self.panel.state.round, words)).buttons([end, on])
    }

    fn band(self, actor: &Actor) -> Option<String> {
        let fight = &self.panel.state;
        match fight.picked.range.as_ref().or(fight.range.as_ref()) {
            Some(Range::Band(band)) => Some(band.to_string()),
            Some(Range::Distance(distance)) => Some(format!("{distance} {}", actor.game().terms().distance)),
            None => actor.common().ranges.names().next().map(String::from),
        }
    }

    fn readiness(self, actor: &Actor) -> Vec<Markdown> {
        let weapon = actor.in_hand().map(|armed| md!("{}: {}", armed.name(), figures::weapon(actor, armed)));
        let actions = (actor.actions() > 1).then(|| text::plural(actor.actions_left(), "action"));
        let using = self.panel.state.picked.using.iter().map(|used| format!("using {used}"));
        let state = actions
            .into_iter()
            .chain(Some(figures::harm(actor)).filter(|harm| !harm.is_empty()))
            .chain(using);
        let state = Some(itertools::join(state, " · ")).filter(|state| !state.is_empty());
        weapon.into_iter().chain(state.map(|state| md!("-# {}", text::shorten(&state, 300)))).collect()
    }

    fn side(self) -> Option<Side> {
        self.acting().first().map(|seat| seat.side)
    }

    fn choice(self, seat: &Seat, step: TurnMove) -> MenuOption {
        option(&step, self.name(seat.id), standing(seat))
    }

    fn enemies(self) -> impl Iterator<Item = &'v Seat<'a>> + Clone {
        self.seats
            .iter()
            .filter(move |seat| Some(seat.side) != self.side() && seat.actor.is_some() && seat.is_standing())
    }

    fn attack_menu(self, message: Message, placeholder: &str) -> Message {
        let is_crowd =
            self.acting().iter().filter(|seat| seat.can_act()).count() > 1 && self.enemies().count() > 1;
        let spread = is_crowd
            .then(|| option(&TurnMove::Hit(None), "Spread the attacks", "Each takes a different target"));
        let targets = self.enemies().map(|seat| self.choice(seat, TurnMove::Hit(Some(seat.id))));
        message.menu(self.action(TurnMove::Attack).menu(placeholder, spread.into_iter().chain(targets)))
    }

    fn controls(self, actor: &Actor, page: TurnPage, text: Markdown) -> Message {
        let (placeholder, options): (_, Vec<_>) = match page {
            TurnPage::Main => return self.main(actor, Message::text(text)),
            TurnPage::Weapons => {
                let draw = |armed: &Armed| {
                    option(
                        &TurnMove::Draw(Token::of(armed.name())),
                        armed.name(),
                        figures::weapon(actor, armed),
                    )
                };
                let is_other =
                    |armed: &&Armed| actor.in_hand().is_none_or(|held| held.name() != armed.name());
                ("Take up…", actor.weapons().filter(is_other).map(draw).collect())
            }
            TurnPage::Powers => (
                "Use a power…",
                Self::possible(actor)
                    .filter(|(_, one)| one.is_power())
                    .map(|one| self.as_option(one))
                    .collect(),
            ),
            TurnPage::Ranges => {
                let bands = actor.common().ranges.iter();
                (
                    "The range…",
                    bands
                        .map(|band| option(&TurnMove::Range(Token::of(band.name)), band.name, &band.text))
                        .collect(),
                )
            }
            TurnPage::Targets(token) => {
                let is_hostile = actor
                    .manoeuvres()
                    .any(|(feature, one)| Token::of(&feature.name) == token && one.aim == Aim::Foe);
                let is_ally = |seat: &&Seat| {
                    Some(seat.side) == self.side() && seat.actor.is_some() && seat.state() != State::Dead
                };
                let seats: Vec<_> = if is_hostile {
                    self.enemies().collect()
                } else {
                    self.seats.iter().filter(is_ally).collect()
                };
                (
                    "On whom…",
                    seats
                        .into_iter()
                        .map(|seat| self.choice(seat, TurnMove::Do(token, Some(seat.id))))
                        .collect(),
                )
            }
        };
        let back = self.action(TurnMove::Show(TurnPage::Main)).plain("◀ Back");
        Message::text(text).menu(self.action(TurnMove::More).menu(placeholder, options)).buttons([back])
    }

    /// The manoeuvres that can be done now.
    fn possible<'s, 'r>(actor: &'s Actor<'r>) -> impl Iterator<Item = (&'s Feature<'r>, &'r Manoeuvre)> {
        actor.manoeuvres().filter(|(feature, manoeuvre)| {
            manoeuvre.cost().min(actor.actions()) <= actor.actions_left()
                && actor.manoeuvre(&feature.name, actor.in_hand()).is_ok()
        })
    }

    fn step(self, (feature, manoeuvre): (&Feature, &Manoeuvre)) -> TurnMove {
        let token = Token::of(&feature.name);
        match manoeuvre.aim {
            _ if manoeuvre.is_attack() => {
                TurnMove::Way((self.panel.state.picked.way.as_ref() != Some(&feature.name)).then_some(token))
            }
            Aim::Ally | Aim::Foe => TurnMove::Show(TurnPage::Targets(token)),
            Aim::Oneself | Aim::Allies => TurnMove::Do(token, None),
        }
    }

    fn as_option(self, (feature, manoeuvre): (&Feature, &Manoeuvre)) -> MenuOption {
        let text = Some(feature.rule.text().into_owned()).filter(|text| !text.is_empty());
        let figures = || Some(describe::manoeuvre(manoeuvre, self.leader()?.common()));
        option(
            &self.step((feature, manoeuvre)),
            feature.name.as_str(),
            text.or_else(figures).unwrap_or_default(),
        )
    }

    fn main(self, actor: &Actor, message: Message) -> Message {
        let (picked, armed) = (&self.panel.state.picked, actor.in_hand());
        let way = picked.way.as_ref().map(|way| format!(": {way}")).unwrap_or_default();
        let placeholder = format!(
            "Attack{way}{}…",
            armed.map(|armed| format!(" with {}", armed.name())).unwrap_or_default()
        );
        let message = if armed.is_some() { self.attack_menu(message, &placeholder) } else { message };

        let show = |page, label: &str| self.action(TurnMove::Show(page)).plain(label);
        let band = armed.filter(|armed| armed.weapon.is_ranged()).and_then(|_| self.band(actor));
        let is_low = armed.filter(|armed| actor.lost(armed.fired()) > 0 && actor.can_reload(armed));
        let reload = is_low.map(|armed| {
            let style =
                if actor.shots_left(armed) == Some(0) { ButtonStyle::Main } else { ButtonStyle::Plain };
            self.action(TurnMove::Reload).button(RELOAD, style)
        });
        // What everyone has comes first, so that the buttons stay where a player is used to finding them.
        let mut others: Vec<_> = Self::possible(actor).filter(|(_, one)| !one.is_power()).collect();
        others.sort_by_key(|(feature, _)| actor.common().manoeuvres.get_exactly(&feature.name).is_none());
        let (buttons, rest) = others.split_at(BUTTONS.min(others.len()));
        let button = |&one: &(&Feature, &Manoeuvre)| -> Button {
            let style =
                if picked.way.as_ref() == Some(&one.0.name) { ButtonStyle::Main } else { ButtonStyle::Plain };
            self.action(self.step(one)).button(one.0.name.as_str(), style)
        };
        let buttons = [
            (actor.weapons().count() > 1).then(|| show(TurnPage::Weapons, "Weapon")),
            band.map(|band| show(TurnPage::Ranges, &format!("Range: {band}"))),
            reload,
        ]
        .into_iter()
        .flatten()
        .chain(buttons.iter().map(button))
        .chain(Self::possible(actor).any(|(_, one)| one.is_power()).then(|| show(TurnPage::Powers, "Power")))
        .chain(self.closing_buttons());

        let usable = armed.into_iter().flat_map(|armed| actor.usable_with(armed)).map(|one| {
            let is_used = picked.using.contains(&one.label);
            option(
                &TurnMove::Use(Token::of(&one.label), !is_used),
                format!("{} {}", if is_used { "Stop using" } else { "Use" }, one.label),
                figures::situation(&one),
            )
        });
        let defences = [Defence::Best, Defence::Parry, Defence::Dodge, Defence::None].into_iter();
        let defences =
            defences.filter(|&defence| actor.combat().has_defences() && defence != actor.stance().defence);
        let defences = defences.map(|defence| {
            option(&TurnMove::Defend(defence), format!("Defence: {defence}"), "It stands until you change it")
        });
        let more = rest.iter().map(|&one| self.as_option(one)).chain(defences).chain(usable);
        message.buttons(buttons).menu(self.action(TurnMove::More).menu("More…", more))
    }
}
