//! A federate of up to eleven agents. In each step they sense, plan and execute.

mod formation;
mod give_and_go;
mod model;
mod player;

use sandtable_sdk::{Briefing, Failure, Federate, Inbox, Next, Outbox, Timing};

pub use self::formation::Formation;
use self::give_and_go::GiveAndGo;
use self::model::WorldModel;
use self::player::Player;
use crate::game::{Scene, Shirt, Side};
use crate::wire::{self, Action, Wire};

pub struct Team {
    wire: Wire,
    side: Side,
    scene: Scene,
    players: Vec<Player>,
    /// The one that two of them have agreed on, if any.
    play: Option<GiveAndGo>,
}

impl Team {
    pub fn new(
        briefing: &Briefing,
        side: Side,
        size: u8,
        formation: Formation,
    ) -> Result<Self, Failure> {
        let players =
            (1..=size).map(|number| Player::new(Shirt { side, number }, formation)).collect();
        Ok(Self { wire: Wire::new(briefing)?, side, scene: Scene::default(), players, play: None })
    }
}

impl Federate for Team {
    fn timing(&self) -> Timing {
        wire::timing()
    }

    fn start(&mut self, outbox: &mut Outbox) -> Result<Next, Failure> {
        self.wire.take_part(outbox);
        self.players
            .iter()
            .for_each(|player| self.wire.act(outbox, player.shirt, &Action::Presence(true)));
        Ok(wire::next_scene(outbox.now()))
    }

    fn step(&mut self, inbox: &Inbox, outbox: &mut Outbox) -> Result<Next, Failure> {
        inbox.messages().try_for_each(|message| self.wire.reflect(&message, &mut self.scene))?;
        let model = WorldModel::sense(&self.scene, self.side);
        if let Some([kind, text]) = GiveAndGo::follow(&mut self.play, &model)? {
            self.wire.tell(outbox, &kind, &text);
        }
        for player in
            self.players.iter_mut().filter(|it| self.scene.players.contains_key(&it.shirt))
        {
            let intent = player.plan(&model, &mut self.play);
            for action in player.execute(intent, &model) {
                self.wire.act(outbox, player.shirt, &action);
            }
        }
        Ok(wire::next_scene(inbox.time()))
    }
}
