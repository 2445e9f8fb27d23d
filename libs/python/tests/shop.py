"""A small object model, and a federate that follows a script."""

from datetime import timedelta
from pathlib import Path

from sandtable import Federate, Federation, LogicalTime, Next, Timing

SECOND = timedelta(seconds=1)
MANAGED = Timing.managed(SECOND)
FOM = Path(__file__).with_name("shop.xml").read_text()

at = LogicalTime.from_secs


def shop(*roster, **settings):
    return Federation(modules={"shop.xml": FOM}, roster=roster, **settings)


class Scripted(Federate):
    """Runs a generator, which yields each request and is sent each inbox. At its end, resigns."""

    def __init__(self, briefing, script, timing):
        self.briefing, self._script, self._timing = briefing, script, timing
        self.item = briefing.object_class("Item")
        self.book = briefing.object_class("Item.Book")
        self.sale = briefing.interaction_class("Sale")
        self.price, self.stock = self.item.members("Price", "Stock")
        self.title, self.note = self.book.member("Title"), self.sale.member("Note")
        self.inboxes = []

    @property
    def messages(self):
        return [message for inbox in self.inboxes for message in inbox.messages]

    def timing(self):
        return self._timing

    def start(self, outbox):
        self._steps = self._script(self, outbox)
        return next(self._steps, Next.resign())

    def step(self, inbox, outbox):
        self.inboxes.append(inbox)
        try:
            return self._steps.send(inbox)
        except StopIteration:
            return Next.resign()


def scripted(script, timing=MANAGED, kind=Scripted):
    return lambda briefing: kind(briefing, script, timing)


def listen(me, outbox):
    """Takes everything until the federation stops."""
    outbox.subscribe(me.item)
    outbox.subscribe(me.sale)
    while True:
        yield Next.message_until(LogicalTime.NEVER)
