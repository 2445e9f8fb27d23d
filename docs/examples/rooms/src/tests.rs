use super::room::Room;
use sandtable_sdk::*;

#[test]
fn heat_flows_from_the_kitchen_to_the_cellar() -> Result<(), Failure> {
    let house = Federation::new().module("house.xml", include_str!("../house.xml"));
    let (mut kitchen, mut cellar) = (None, None);
    let mut broker = LocalBroker::new(house.federate("kitchen").federate("cellar"))?;
    broker.join("kitchen", |briefing| Ok(kitchen.insert(Room::new(briefing, 30.0)?)))?;
    broker.join("cellar", |briefing| Ok(cellar.insert(Room::new(briefing, 10.0)?)))?;

    broker.run_until(LogicalTime::from_secs(60))?;
    drop(broker);
    assert_eq!((kitchen.unwrap().celsius, cellar.unwrap().celsius), (29.6, 10.4));
    Ok(())
}
