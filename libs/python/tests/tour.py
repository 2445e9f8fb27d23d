"""Uses every timestamped service, and sends on all that it hears. tests/python.rs has its twin."""

import sys
from itertools import count

from shop import SECOND, scripted

from sandtable import Connection, Discovery, Next, Timing

REQUESTS = [
    Next.advance_to,
    Next.message_until,
    Next.advance_to_available,
    Next.message_until_available,
]


def retell(message):
    kind = message.name if isinstance(message, Discovery) else type(message).__name__
    words = f"{kind} {message.time} {message.sender} {message.audience} "
    return words.encode() + message.tag + b"".join(value[:40] for value in message.values.values())


def tour(me, outbox):
    outbox.publish(me.book)
    outbox.publish(me.sale)
    outbox.subscribe(me.item, [me.price])
    outbox.subscribe(me.sale)
    books = []
    for step in count():
        inbox = yield REQUESTS[step % 4](outbox.now + 2 * SECOND)
        for message in inbox.messages:
            outbox.send(me.sale, {me.note: retell(message)})
        outbox.tag = bytes([step])
        outbox.time += step % 2 * SECOND
        books.append(outbox.register(me.book, audience="staff" if step % 3 == 0 else ""))
        outbox.update(books[-1], {me.title: b"Atlas", me.price: bytes([step])})
        match step:
            case 2:
                outbox.delete(books.pop(0))
            case 3:
                outbox.request_update(me.book, members=[me.price])
            case 4:
                outbox.unsubscribe(me.item)
            case 6:
                outbox.subscribe(me.book)
            case 7:
                outbox.set_timing(Timing.managed(2 * SECOND))
            case 12:
                outbox.stop("the tour is over")


if __name__ == "__main__":
    Connection(sys.argv[1]).run(sys.argv[2], scripted(tour))
