<objectModel>
  <objects>
    <objectClass>
      <name>Room</name>
      <attribute><name>Temperature</name><dataType>HLAfloat64BE</dataType></attribute>
    </objectClass>
  </objects>
</objectModel>
