from pathlib import Path

from room import Room

from sandtable import Federation, LocalBroker, LogicalTime


def test_heat_flows_from_the_kitchen_to_the_cellar() -> None:
    fom = Path(__file__).with_name("house.xml").read_text()
    broker = LocalBroker(Federation(modules={"house.xml": fom}, roster=["kitchen", "cellar"]))
    kitchen = broker.join("kitchen", lambda briefing: Room(briefing, 30.0))
    cellar = broker.join("cellar", lambda briefing: Room(briefing, 10.0))

    broker.run_until(LogicalTime.from_secs(60))
    assert (kitchen.celsius, cellar.celsius) == (29.6, 10.4)
