<?xml version="1.0" encoding="UTF-8"?>
<!-- Fictional. As blue-order.xml, but B Coy goes round the west side of the lake, with PL BIRCH and RL OAK moved to suit. -->
<OrderPushIBML xmlns="http://netlab.gmu.edu/IBML">
  <OrderPush>
    <TaskersIntent>Go round the west side of the lake to defeat the vanguard at OBJ RAVEN, then seize the main position at OBJ EAGLE and OBJ FALCON, with the tanks in support.</TaskersIntent>
    <Task>
      <!-- A Coy: lead off, and reconnoitre to the west. -->
      <GroundTask>
        <TaskeeWho><UnitID>A Coy</UnitID></TaskeeWho>
        <What><WhatCode>RECCE</WhatCode></What>
        <Where>
          <WhereID>ROUTE WEST</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE WEST</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.71277</Latitude><Longitude>23.67776</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.73518</Latitude><Longitude>23.53520</Longitude></GDC></WhereLocation>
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
        <TaskID>B1</TaskID>
      </GroundTask>
      <!-- A Coy: cover the western flank. -->
      <GroundTask>
        <TaskeeWho><UnitID>A Coy</UnitID></TaskeeWho>
        <What><WhatCode>SCREEN</WhatCode></What>
        <Where>
          <WhereID>SCREEN WEST</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>SCREEN WEST</WhereLabel>
              <WhereCategory>FORWARDLINEOFTROOPS</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.73966</Latitude><Longitude>23.49632</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.76207</Latitude><Longitude>23.45744</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ON</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STREND</Qualifier>
            <TaskID>B1</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskID>B2</TaskID>
      </GroundTask>
      <!-- B Coy: take the vanguard's position, and report RL OAK. -->
      <GroundTask>
        <TaskeeWho><UnitID>B Coy</UnitID></TaskeeWho>
        <What><WhatCode>SEIZE</WhatCode></What>
        <Where>
          <WhereID>ROUTE RAVEN</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE RAVEN</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.71277</Latitude><Longitude>23.67776</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.71400</Latitude><Longitude>23.58000</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.72700</Latitude><Longitude>23.54800</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="3"><GDC><Latitude>69.74600</Latitude><Longitude>23.57600</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="4"><GDC><Latitude>69.78000</Latitude><Longitude>23.60000</Longitude></GDC></WhereLocation>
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
        <TaskControlMeasures>
          <ControlMeasureLabel>PL BIRCH</ControlMeasureLabel>
          <ControlMeasureLabel>RL OAK</ControlMeasureLabel>
          <ControlMeasureLabel>OBJ RAVEN</ControlMeasureLabel>
        </TaskControlMeasures>
        <TaskID>B3</TaskID>
      </GroundTask>
      <!-- D Coy: follow up once B Coy has crossed RL OAK. -->
      <GroundTask>
        <TaskeeWho><UnitID>D Coy</UnitID></TaskeeWho>
        <What><WhatCode>MOVE</WhatCode></What>
        <Where>
          <WhereID>ROUTE NORTH</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE NORTH</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.72621</Latitude><Longitude>23.79440</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.79345</Latitude><Longitude>23.72960</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.81265</Latitude><Longitude>23.73561</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STRSTR</Qualifier>
            <TaskID>RL OAK</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskID>B4</TaskID>
      </GroundTask>
      <!-- C Coy: follow up on the right. -->
      <GroundTask>
        <TaskeeWho><UnitID>C Coy</UnitID></TaskeeWho>
        <What><WhatCode>MOVE</WhatCode></What>
        <Where>
          <WhereID>ROUTE EAST</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE EAST</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.72621</Latitude><Longitude>23.84624</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.79345</Latitude><Longitude>23.78663</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.81265</Latitude><Longitude>23.78492</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STRSTR</Qualifier>
            <TaskID>B4</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskID>B5</TaskID>
      </GroundTask>
      <!-- B Coy: close up on the left. -->
      <GroundTask>
        <TaskeeWho><UnitID>B Coy</UnitID></TaskeeWho>
        <What><WhatCode>MOVE</WhatCode></What>
        <Where>
          <WhereID>POINT LARCH</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>POINT LARCH</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.81265</Latitude><Longitude>23.65256</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STREND</Qualifier>
            <ReferenceDuration>+00000000002000.000</ReferenceDuration>
            <TaskID>B3</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskID>B6</TaskID>
      </GroundTask>
      <!-- D Coy: find a position that overlooks the main position, and support by fire. -->
      <GroundTask>
        <TaskeeWho><UnitID>D Coy</UnitID></TaskeeWho>
        <What><WhatCode>SUPPRT</WhatCode></What>
        <Where>
          <WhereID>EA HERON</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>EA HERON</WhereLabel>
              <WhereCategory>ENGAGEMENTAREA</WhereCategory>
              <WhereClass>SURFAC</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.85600</Latitude><Longitude>23.71200</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.85600</Latitude><Longitude>23.75500</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="2"><GDC><Latitude>69.86500</Latitude><Longitude>23.75500</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="3"><GDC><Latitude>69.86500</Latitude><Longitude>23.71200</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>IN</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STREND</Qualifier>
            <TaskID>B6</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskControlMeasures>
          <ControlMeasureLabel>PL PINE</ControlMeasureLabel>
        </TaskControlMeasures>
        <TaskID>B7</TaskID>
      </GroundTask>
      <!-- C Coy: take the eastern strongpoint, ten minutes behind the tanks. -->
      <GroundTask>
        <TaskeeWho><UnitID>C Coy</UnitID></TaskeeWho>
        <What><WhatCode>SEIZE</WhatCode></What>
        <Where>
          <WhereID>ROUTE FALCON</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE FALCON</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.82482</Latitude><Longitude>23.77626</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.85172</Latitude><Longitude>23.76589</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STREND</Qualifier>
            <ReferenceDuration>+00000000001000.000</ReferenceDuration>
            <TaskID>B6</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskControlMeasures>
          <ControlMeasureLabel>PL PINE</ControlMeasureLabel>
          <ControlMeasureLabel>OBJ FALCON</ControlMeasureLabel>
        </TaskControlMeasures>
        <TaskID>B8</TaskID>
      </GroundTask>
      <!-- B Coy: take the western strongpoint at the same time. -->
      <GroundTask>
        <TaskeeWho><UnitID>B Coy</UnitID></TaskeeWho>
        <What><WhatCode>SEIZE</WhatCode></What>
        <Where>
          <WhereID>ROUTE EAGLE</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>ROUTE EAGLE</WhereLabel>
              <WhereCategory>ROUTE</WhereCategory>
              <WhereClass>LN</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.82482</Latitude><Longitude>23.66739</Longitude></GDC></WhereLocation>
                <WhereLocation Sequence="1"><GDC><Latitude>69.85530</Latitude><Longitude>23.69331</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>ALONG</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STRSTR</Qualifier>
            <TaskID>B8</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskControlMeasures>
          <ControlMeasureLabel>PL PINE</ControlMeasureLabel>
          <ControlMeasureLabel>OBJ EAGLE</ControlMeasureLabel>
        </TaskControlMeasures>
        <TaskID>B9</TaskID>
      </GroundTask>
      <!-- D Coy: secure the ground beyond. -->
      <GroundTask>
        <TaskeeWho><UnitID>D Coy</UnitID></TaskeeWho>
        <What><WhatCode>SECURE</WhatCode></What>
        <Where>
          <WhereID>POINT HAWK</WhereID>
          <AtWhere>
            <JBMLAtWhere>
              <WhereLabel>POINT HAWK</WhereLabel>
              <WhereCategory>CONTROLPOINT</WhereCategory>
              <WhereClass>PT</WhereClass>
              <WhereValue>
                <WhereLocation Sequence="0"><GDC><Latitude>69.87861</Latitude><Longitude>23.74515</Longitude></GDC></WhereLocation>
              </WhereValue>
              <WhereQualifier>AT</WhereQualifier>
            </JBMLAtWhere>
          </AtWhere>
        </Where>
        <StartWhen>
          <RelativeWhen>
            <Qualifier>STREND</Qualifier>
            <TaskID>B9</TaskID>
          </RelativeWhen>
        </StartWhen>
        <TaskID>B10</TaskID>
      </GroundTask>
    </Task>
    <OrderIssuedWhen>20260915040000.000</OrderIssuedWhen>
    <OrderID>BLUE-2</OrderID>
    <TaskerWho>
      <UnitID>1 Bn</UnitID>
    </TaskerWho>
    <ControlMeasures>
      <ControlMeasure>
        <WhereID>PL BIRCH</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>PL BIRCH</WhereLabel>
            <WhereCategory>PHASELINE</WhereCategory>
            <WhereClass>LN</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.74200</Latitude><Longitude>23.50000</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.74200</Latitude><Longitude>23.66000</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>AT</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
      <ControlMeasure>
        <WhereID>RL OAK</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>RL OAK</WhereLabel>
            <WhereCategory>PHASELINE</WhereCategory>
            <WhereClass>LN</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.73800</Latitude><Longitude>23.52000</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.73800</Latitude><Longitude>23.62000</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>AT</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
      <ControlMeasure>
        <WhereID>PL PINE</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>PL PINE</WhereLabel>
            <WhereCategory>PHASELINE</WhereCategory>
            <WhereClass>LN</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.81586</Latitude><Longitude>23.57408</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.81586</Latitude><Longitude>23.85920</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>AT</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
      <ControlMeasure>
        <WhereID>OBJ RAVEN</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>OBJ RAVEN</WhereLabel>
            <WhereCategory>OBJECTIVEAREA</WhereCategory>
            <WhereClass>SURFAC</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.77372</Latitude><Longitude>23.58186</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.77372</Latitude><Longitude>23.61814</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="2"><GDC><Latitude>69.78628</Latitude><Longitude>23.61814</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="3"><GDC><Latitude>69.78628</Latitude><Longitude>23.58186</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>IN</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
      <ControlMeasure>
        <WhereID>OBJ EAGLE</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>OBJ EAGLE</WhereLabel>
            <WhereCategory>OBJECTIVEAREA</WhereCategory>
            <WhereClass>SURFAC</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.85172</Latitude><Longitude>23.67776</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.85172</Latitude><Longitude>23.70886</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="2"><GDC><Latitude>69.85889</Latitude><Longitude>23.70886</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="3"><GDC><Latitude>69.85889</Latitude><Longitude>23.67776</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>IN</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
      <ControlMeasure>
        <WhereID>OBJ FALCON</WhereID>
        <AtWhere>
          <JBMLAtWhere>
            <WhereLabel>OBJ FALCON</WhereLabel>
            <WhereCategory>OBJECTIVEAREA</WhereCategory>
            <WhereClass>SURFAC</WhereClass>
            <WhereValue>
              <WhereLocation Sequence="0"><GDC><Latitude>69.84813</Latitude><Longitude>23.75034</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="1"><GDC><Latitude>69.84813</Latitude><Longitude>23.78144</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="2"><GDC><Latitude>69.85530</Latitude><Longitude>23.78144</Longitude></GDC></WhereLocation>
              <WhereLocation Sequence="3"><GDC><Latitude>69.85530</Latitude><Longitude>23.75034</Longitude></GDC></WhereLocation>
            </WhereValue>
            <WhereQualifier>IN</WhereQualifier>
          </JBMLAtWhere>
        </AtWhere>
      </ControlMeasure>
    </ControlMeasures>
  </OrderPush>
</OrderPushIBML>
