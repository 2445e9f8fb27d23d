<?xml version="1.0" encoding="UTF-8"?>
<!-- Fictional. Taskees are given by name; their ObjectHandle in the scenario would do as well. -->
<OrderPushIBML xmlns="http://netlab.gmu.edu/IBML">
  <OrderPush>
    <TaskersIntent>The vanguard finds and slows the enemy. The main body holds its position.</TaskersIntent>
    <Task>
      <!-- Vanguard patrol: watch the approach from the south-east. -->
      <GroundTask>
        <TaskeeWho><UnitID>Vanguard patrol</UnitID></TaskeeWho>
        <What><WhatCode>SCREEN</WhatCode></What>
        <Where>
          <WhereID>OP ROAD</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>OP ROAD</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.77462</Latitude><Longitude>23.61555</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915050000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R1</TaskID>
      </GroundTask>
      <!-- Vanguard tanks: fire on whatever comes. -->
      <GroundTask>
        <TaskeeWho><UnitID>Vanguard tanks</UnitID></TaskeeWho>
        <What><WhatCode>RETAIN</WhatCode></What>
        <Where>
          <WhereID>BP VANGUARD</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>BP VANGUARD</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.78090</Latitude><Longitude>23.60000</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915050000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R2</TaskID>
      </GroundTask>
      <!-- Vanguard backup: search a loop to the north, and come back. -->
      <GroundTask>
        <TaskeeWho><UnitID>Vanguard backup</UnitID></TaskeeWho>
        <What><WhatCode>MOVE</WhatCode></What>
        <Where>
          <WhereID>ROUTE LOOP</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE LOOP</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.79793</Latitude><Longitude>23.56112</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.80331</Latitude><Longitude>23.61296</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.79076</Latitude><Longitude>23.63110</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="3"><GDC><Latitude>69.78538</Latitude><Longitude>23.58445</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915052000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R3</TaskID>
      </GroundTask>
      <!-- 1 Rifle Coy: hold the western strongpoint. -->
      <GroundTask>
        <TaskeeWho><UnitID>1 Rifle Coy</UnitID></TaskeeWho>
        <What><WhatCode>RETAIN</WhatCode></What>
        <Where>
          <WhereID>BP WEST</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>BP WEST</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.85530</Latitude><Longitude>23.69331</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915050000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R4</TaskID>
      </GroundTask>
      <!-- 2 Rifle Coy: hold the eastern strongpoint. -->
      <GroundTask>
        <TaskeeWho><UnitID>2 Rifle Coy</UnitID></TaskeeWho>
        <What><WhatCode>RETAIN</WhatCode></What>
        <Where>
          <WhereID>BP EAST</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>BP EAST</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.85172</Latitude><Longitude>23.76589</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915050000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R5</TaskID>
      </GroundTask>
      <!-- Tank Coy: cover both from behind. -->
      <GroundTask>
        <TaskeeWho><UnitID>Tank Coy</UnitID></TaskeeWho>
        <What><WhatCode>RETAIN</WhatCode></What>
        <Where>
          <WhereID>BP TANKS</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>BP TANKS</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.86247</Latitude><Longitude>23.73478</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <WhenTime>
            <StartTimeQualifier>AT</StartTimeQualifier>
            <DateTime>20260915050000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R6</TaskID>
      </GroundTask>
    </Task>
    <OrderIssuedWhen>20260915040000.000</OrderIssuedWhen>
    <OrderID>RED-1</OrderID>
    <TaskerWho>
      <UnitID>Red Bn</UnitID>
    </TaskerWho>
  </OrderPush>
</OrderPushIBML>
