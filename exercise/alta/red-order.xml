<?xml version="1.0" encoding="UTF-8"?>
<!-- Fictional. Taskees are given by name; their ObjectHandle in the scenario would do as well. -->
<OrderPushIBML xmlns="http://netlab.gmu.edu/IBML">
  <OrderPush>
    <TaskersIntent>The vanguard finds and slows the enemy, and withdraws. The main body holds its position.</TaskersIntent>
    <Task>
      <!-- Vanguard: watch the approach from the south-east, delay the enemy, and withdraw to the north. -->
      <GroundTask>
        <TaskeeWho><UnitID>Vanguard</UnitID></TaskeeWho>
        <What><WhatCode>DELAY</WhatCode></What>
        <Where>
          <WhereID>ROUTE 2</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE 2</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.78000</Latitude><Longitude>23.60000</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.79472</Latitude><Longitude>23.61758</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.87808</Latitude><Longitude>23.63293</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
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
      <!-- Vanguard backup: search a loop to the north, and come back. -->
      <GroundTask>
        <TaskeeWho><UnitID>Vanguard backup</UnitID></TaskeeWho>
        <What><WhatCode>RECCE</WhatCode></What>
        <Where>
          <WhereID>ROUTE 1</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE 1</WhereLabel>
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
            <DateTime>20260915051000.000</DateTime>
          </WhenTime>
        </StartWhen>
        <TaskID>R2</TaskID>
      </GroundTask>
      <!-- 1 Rifle Coy: hold the western strongpoint. -->
      <GroundTask>
        <TaskeeWho><UnitID>1 Rifle Coy</UnitID></TaskeeWho>
        <What><WhatCode>DEFEND</WhatCode></What>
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
        <TaskID>R3</TaskID>
      </GroundTask>
      <!-- 2 Rifle Coy: hold the eastern strongpoint. -->
      <GroundTask>
        <TaskeeWho><UnitID>2 Rifle Coy</UnitID></TaskeeWho>
        <What><WhatCode>DEFEND</WhatCode></What>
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
        <TaskID>R4</TaskID>
      </GroundTask>
      <!-- Tank Coy: cover both from behind. -->
      <GroundTask>
        <TaskeeWho><UnitID>Tank Coy</UnitID></TaskeeWho>
        <What><WhatCode>DEFEND</WhatCode></What>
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
        <TaskID>R5</TaskID>
      </GroundTask>
    </Task>
    <OrderIssuedWhen>20260915040000.000</OrderIssuedWhen>
    <OrderID>RED-1</OrderID>
    <TaskerWho>
      <UnitID>Red Bn</UnitID>
    </TaskerWho>
  </OrderPush>
</OrderPushIBML>
