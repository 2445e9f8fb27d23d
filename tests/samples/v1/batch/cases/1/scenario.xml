<MilitaryScenario xmlns="urn:sisostds:scenario:military:data:draft:msdl:1">
  <Organizations><Units><Unit>
    <ObjectHandle>A</ObjectHandle>
    <SymbolIdentifier>SFGPUCIZ---D---</SymbolIdentifier>
    <Disposition><Location><CoordinateData>
      <GDC><Latitude>60</Latitude><Longitude>10</Longitude></GDC>
    </CoordinateData></Location></Disposition>
  </Unit></Units></Organizations>
</MilitaryScenario>
