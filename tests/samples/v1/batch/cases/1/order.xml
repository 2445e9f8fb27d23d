<OrderPushIBML xmlns="http://netlab.gmu.edu/IBML">
  <OrderPush><Task><GroundTask>
    <TaskeeWho><UnitID>A</UnitID></TaskeeWho>
    <What><WhatCode>MOVE</WhatCode></What>
    <Where><RouteWhere><From-Via-To><To><Coords>
      <GDC><Latitude>60.03</Latitude><Longitude>10</Longitude></GDC>
    </Coords></To></From-Via-To></RouteWhere></Where>
    <TaskID>T1</TaskID>
  </GroundTask></Task></OrderPush>
</OrderPushIBML>
