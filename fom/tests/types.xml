<objectModel>
  <dataTypes>
    <basicDataRepresentations>
      <basicData name="UnsignedShort" size="16" endian="Big"/>
    </basicDataRepresentations>
    <simpleDataTypes>
      <simpleData name="Bits" representation="HLAoctet" units="bit"/>
      <simpleData name="Ring" representation="Ring"/>
    </simpleDataTypes>
    <referenceDataTypes>
      <referenceDataType name="BallName" representation="HLAunicodeString" referenceClass="Ball" referencedAttribute="HLAobjectInstanceName"/>
    </referenceDataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="Letter" representation="HLAoctet">
        <enumerator name="A" values="1"/>
        <enumerator name="B" values="9"/>
        <enumerator name="C" values="3"/>
        <enumerator name="D" values="2"/>
        <enumerator name="E" values="5"/>
      </enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="Tag" dataType="HLAASCIIchar" cardinality="3" encoding="HLAfixedArray"/>
      <arrayData name="TwoPairs" dataType="Pair" cardinality="2" encoding="HLAfixedArray"/>
      <arrayData name="Doubles" dataType="HLAfloat64BE" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Tokens" dataType="HLAtoken" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Tree" dataType="Tree" cardinality="Dynamic" encoding="HLAvariableArray"/>
      <arrayData name="Name" dataType="HLAASCIIchar" cardinality="Dynamic" encoding="RPRnullTerminatedArray"/>
      <arrayData name="Octets" dataType="HLAbyte" cardinality="Dynamic" encoding="RPRlengthlessArray"/>
      <arrayData name="To32" dataType="HLAbyte" cardinality="Dynamic" encoding="RPRpaddingTo32Array"/>
      <arrayData name="To64" dataType="HLAbyte" cardinality="Dynamic" encoding="RPRpaddingTo64Array"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="Mixed" encoding="HLAfixedRecord">
        <field name="A" dataType="HLAoctet"/>
        <field name="B" dataType="HLAboolean"/>
        <field name="C" dataType="HLAfloat64BE"/>
      </fixedRecordData>
      <fixedRecordData name="Pair" encoding="HLAfixedRecord">
        <field name="A" dataType="HLAinteger32BE"/>
        <field name="B" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Holder" encoding="HLAfixedRecord">
        <field name="A" dataType="HLAoctet"/>
        <field name="B" dataType="Extendable"/>
      </fixedRecordData>
      <fixedRecordData name="Square" encoding="HLAfixedRecord">
        <field name="Order" dataType="HLAoctet"/>
        <field name="Data" dataType="Octets" nameNotes="Length"/>
        <field name="Last" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Audio" encoding="HLAfixedRecord">
        <field name="DataLength" dataType="Bits"/>
        <field name="Data" dataType="Octets"/>
        <field name="Last" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Unclear" encoding="HLAfixedRecord">
        <field name="Data" dataType="Octets"/>
        <field name="Last" dataType="HLAoctet"/>
      </fixedRecordData>
      <fixedRecordData name="Padded" encoding="HLAfixedRecord">
        <field name="A" dataType="HLAoctet"/>
        <field name="First" dataType="To32"/>
        <field name="B" dataType="HLAoctet"/>
        <field name="Second" dataType="To64"/>
      </fixedRecordData>
      <fixedRecordData name="Itself" encoding="HLAfixedRecord">
        <field name="Again" dataType="Itself"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
    <variantRecordDataTypes>
      <variantRecordData name="Choice" discriminant="Which" dataType="Letter" encoding="HLAvariantRecord">
        <alternative enumerator="[A .. C], E" name="Narrow" dataType="HLAoctet"/>
        <alternative enumerator="D" name="NA" dataType="NA"/>
        <alternative enumerator="HLAother" name="Wide" dataType="HLAinteger32BE"/>
      </variantRecordData>
      <variantRecordData name="Extendable" discriminant="Which" dataType="Letter" encoding="HLAextendableVariantRecord">
        <alternative enumerator="A" name="Text" dataType="HLAASCIIstring"/>
      </variantRecordData>
      <variantRecordData name="Extended" discriminant="Which" dataType="Letter" encoding="RPRextendedVariantRecord">
        <alternative enumerator="A" name="Text" dataType="Name"/>
      </variantRecordData>
    </variantRecordDataTypes>
  </dataTypes>
  <notes>
    <note name="Length" semantics="RPRlengthlessArrayLength=Order*Order+2*Order+1"/>
  </notes>
</objectModel>
