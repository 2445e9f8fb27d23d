use super::room::Room;
use sandtable_sdk::*;

#[test]
fn heat_flows_from_the_kitchen_to_the_cellar() -> Result<(), Failure> {
    let house = Federation::new().module("house.xml", include_str!("../house.xml"));
    let mut broker = LocalBroker::new(house.federate("kitchen").federate("cellar"))?;
    let kitchen = broker.join("kitchen", |briefing| Room::new(briefing, 30.0))?;
    let cellar = broker.join("cellar", |briefing| Room::new(briefing, 10.0))?;

    broker.run_until(LogicalTime::from_secs(60))?;
    assert_eq!((kitchen.borrow().celsius, cellar.borrow().celsius), (29.6, 10.4));
    Ok(())
}
