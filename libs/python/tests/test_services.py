"""Each service of a federate, over gRPC and on the local broker."""

from datetime import timedelta

import pytest
from shop import SECOND, Scripted, at, listen, scripted, shop

from sandtable import (
    Announced,
    Discovery,
    EvictedError,
    Interaction,
    LogicalTime,
    Next,
    Removal,
    RosterEntry,
    SetupError,
    Synchronised,
    Timing,
    Update,
    UpdateRequest,
)

MEBIBYTE = 1 << 20


def test_the_briefing_holds_the_roster_entry(play):
    large = bytes(range(256)) * (3 * MEBIBYTE // 256)
    entry = RosterEntry("a", files=["large", "empty"], settings={"depth": "4"})
    federation = shop(entry, seed=2**63 + 1, files={"empty": "", "large": large, "other": "x"})
    [a] = play(federation, a=scripted(listen))
    briefing = a.briefing
    assert (briefing.name, briefing.seed, briefing.setting("depth")) == ("a", 2**63 + 1, "4")
    assert list(briefing.files) == ["large", "empty"]
    assert (briefing.file("large"), briefing.file("empty")) == (large, b"")
    assert a.book.member("Price") == a.price
    for ask, name, error in [
        (briefing.file, "other", 'the roster gives a no file "other"'),
        (briefing.setting, "width", 'the roster gives a no setting "width"'),
        (briefing.object_class, "Sale", "the FOM has no object class Sale"),
        (briefing.interaction_class, "Item", "the FOM has no interaction class Item"),
        (a.item.member, "Title", "in the FOM, Item has no Title"),
    ]:
        with pytest.raises(SetupError, match=error):
            ask(name)


def test_an_object_is_discovered_updated_and_removed(play):
    def own(me, outbox):
        outbox.publish(me.book)
        me.atlas, me.unnamed = outbox.register(me.book, "atlas"), outbox.register(me.book)
        outbox.update(me.atlas, {me.price: b"9", me.title: b"Atlas", me.stock: b""})
        outbox.update(me.unnamed, {me.price: b"12", me.title: b"", me.stock: b"345"})
        yield Next.advance_to(at(1))
        outbox.delete(me.atlas)
        yield Next.advance_to(at(2))

    a, b = play(shop("a", "b"), a=scripted(own), b=scripted(listen))
    atlas, unnamed = a.atlas.id, a.unnamed.id
    assert [(type(it), it.time, it.object, it.values) for it in b.messages] == [
        (Discovery, at(1), atlas, {}),
        (Discovery, at(1), unnamed, {}),
        (Update, at(1), atlas, {b.price: b"9", b.stock: b""}),
        (Update, at(1), unnamed, {b.price: b"12", b.stock: b"345"}),
        (Removal, at(2), atlas, {}),
        (Removal, at(3), unnamed, {}),
    ]
    assert [it.name for it in b.messages[:2]] == ["atlas", "a#2"]
    assert {(it.class_, it.sender) for it in b.messages} == {(b.item, "a")}


def test_a_subscription_picks_members_and_can_be_ended(play):
    def own(me, outbox):
        outbox.publish(me.item)
        outbox.update(outbox.register(me.item), {me.price: b"9", me.stock: b"1"})
        yield Next.advance_to(at(9))

    def glance(me, outbox):
        outbox.subscribe(me.item, [me.stock])
        yield Next.advance_to(at(1))
        outbox.unsubscribe(me.item)
        yield Next.advance_to(at(5))

    _, b = play(shop("a", "b"), a=scripted(own), b=scripted(glance))
    heard = [(type(it), it.time, it.values) for it in b.messages]
    assert heard == [(Discovery, at(1), {}), (Update, at(1), {b.stock: b"1"}), (Removal, at(2), {})]


def test_an_interaction_keeps_its_time_tag_and_audience(play):
    def sell(me, outbox):
        outbox.publish(me.sale)
        outbox.time, outbox.tag = at(5), b"till 1"
        outbox.send(me.sale, {me.note: b"secret"}, audience="staff")
        yield Next.advance_to(at(1))
        outbox.send(me.sale)

    federation = shop("a", RosterEntry("b", audiences=["staff"]), "c")
    _, b, c = play(federation, a=scripted(sell), b=scripted(listen), c=scripted(listen))
    public = Interaction(b.sale, at(2), "a", "", b"", False, {})
    secret = Interaction(b.sale, at(5), "a", "staff", b"till 1", False, {b.note: b"secret"})
    assert (b.messages, c.messages) == ([public, secret], [public])


@pytest.mark.parametrize(
    ("request_for", "granted", "earliest"),
    [
        (Next.advance_to, at(5), at(5.000001)),
        (Next.message_until, at(3), at(3.000001)),
        (Next.advance_to_available, at(5), at(5)),
        (Next.message_until_available, at(3), at(3)),
    ],
)
def test_each_time_request_has_its_own_grant(play, request_for, granted, earliest):
    def sell(me, outbox):
        outbox.publish(me.sale)
        outbox.time = at(3)
        outbox.send(me.sale)
        yield Next.advance_to(at(9))

    def ask(me, outbox):
        outbox.subscribe(me.sale)
        inbox = yield request_for(at(5))
        me.times = (inbox.time, outbox.now, outbox.time)

    _, b = play(shop("a", "b"), a=scripted(sell), b=scripted(ask, Timing.managed(timedelta(0))))
    assert b.times == (granted, granted, earliest)
    assert len(b.messages) == 1
    assert b.inboxes[0].available_time > granted


def test_timing_changes_from_the_end_of_the_step(play):
    def slow_down(me, outbox):
        outbox.set_timing(Timing.managed(7 * SECOND))
        me.earliest = [outbox.time]
        yield Next.advance_to(at(1))
        me.earliest.append(outbox.time)
        outbox.set_timing(Timing.free())
        yield Next.advance_to(at(2))
        me.earliest.append(outbox.time)

    [a] = play(shop("a"), a=scripted(slow_down))
    assert a.earliest == [at(1), at(8), at(2)]
    assert a.inboxes[0].available_time is None


def test_an_owner_is_asked_for_updates(play):
    def own(me, outbox):
        outbox.publish(me.item)
        me.objects = [outbox.register(me.item).id for _ in range(2)]
        yield Next.advance_to(at(5))

    def ask(me, outbox):
        outbox.subscribe(me.item)
        inbox = yield Next.advance_to(at(1))
        outbox.request_update(me.item, inbox.messages[1].object, [me.stock])
        outbox.request_update(me.item)

    a, _ = play(shop("a", "b"), a=scripted(own), b=scripted(ask))
    (first, second), both = a.objects, {a.price, a.stock}
    assert {type(it) for it in a.messages} == {UpdateRequest}
    asked = [(it.object, set(it.values)) for it in a.messages]
    assert asked == [(second, {a.stock}), (first, both), (second, both)]


def ring(me, outbox):
    """Rings in receive order, and then holds time back until it is answered."""
    outbox.publish(me.sale)
    outbox.subscribe(me.sale)
    yield Next.advance_to(at(1))
    outbox.receive_order = True
    outbox.send(me.sale, {me.note: b"ring"})
    yield Next.receive()


def wait_long(me, outbox):
    outbox.publish(me.sale)
    outbox.subscribe(me.sale)
    yield Next.advance_to(at(9))


@pytest.mark.parametrize("keeps", [False, True])
def test_receive_gets_what_comes_during_a_wait(play, keeps):
    class Answering(Scripted):
        def receive(self, inbox, outbox):
            self.early = list(inbox.messages)
            outbox.send(self.sale, {self.note: b"answer"})
            if keeps:
                super().receive(inbox, outbox)

    a, b = play(shop("a", "b"), a=scripted(ring), b=scripted(wait_long, kind=Answering))
    assert [(it.values[b.note], it.is_in_receive_order) for it in b.early] == [(b"ring", True)]
    assert [(it.values[a.note], it.is_in_receive_order) for it in a.messages] == [(b"answer", True)]
    assert b.messages == (b.early if keeps else [])


def test_a_point_is_announced_and_synchronised(play):
    def meet(me, outbox):
        if me.briefing.name == "a":
            outbox.tag = b"why"
            outbox.register_point("open", ["a", "b"])
        yield Next.receive()
        outbox.achieve_point("open", succeeded=me.briefing.name == "a")
        yield Next.receive()

    a, b, c = play(shop("a", "b", "c"), a=scripted(meet), b=scripted(meet), c=scripted(listen))
    news = [[point for inbox in it.inboxes for point in inbox.points] for it in (a, b, c)]
    expected = [Announced("open", b"why"), Synchronised("open", ("b",))]
    assert news == [expected, expected, []]


def test_a_stop_gives_all_a_last_step_whose_messages_are_dropped(play):
    def close(me, outbox):
        outbox.stop("closing time")
        yield Next.advance_to(LogicalTime.NEVER)
        # The class is not published, so the broker would evict for this.
        outbox.send(me.sale)
        yield None

    for federate in play(shop("a", "b"), a=scripted(close), b=scripted(listen)):
        last = federate.inboxes[-1]
        assert (last.time, last.stop_reason) == (at(1), "closing time")


def test_a_broken_rule_is_an_eviction_with_the_cause(play):
    def hurry(me, outbox):
        outbox.publish(me.sale)
        outbox.time = at(0.5)
        outbox.send(me.sale)
        yield Next.advance_to(at(1))

    with pytest.raises(EvictedError, match=r"federate a failed: .*00:00:00\.500000.*00:00:01"):
        play(shop("a"), a=scripted(hurry))


@pytest.mark.parametrize(("count", "size"), [(70_000, 1_000), (1, 63 * MEBIBYTE)])
def test_a_large_step_arrives_whole(play, count, size):
    def note(index):
        return index.to_bytes(4, "big") * (size // 4)

    def flood(me, outbox):
        outbox.publish(me.sale)
        for index in range(count):
            outbox.send(me.sale, {me.note: note(index)})
        yield Next.resign()

    _, b = play(shop("a", "b"), a=scripted(flood), b=scripted(listen))
    assert len(b.messages) == count
    assert all(it.values[b.note] == note(index) for index, it in enumerate(b.messages))
