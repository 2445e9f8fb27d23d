<!-- The data types that IEEE 1516.2 predefines. A module may repeat them, but not change them. -->
<objectModel>
  <dataTypes>
    <basicDataRepresentations>
      <basicData name="HLAoctet" size="8" endian="Big"/>
      <basicData name="HLAoctetPairBE" size="16" endian="Big"/>
      <basicData name="HLAinteger16BE" size="16" endian="Big"/>
      <basicData name="HLAinteger32BE" size="32" endian="Big"/>
      <basicData name="HLAinteger64BE" size="64" endian="Big"/>
      <basicData name="HLAunsignedInteger16BE" size="16" endian="Big"/>
      <basicData name="HLAunsignedInteger32BE" size="32" endian="Big"/>
      <basicData name="HLAunsignedInteger64BE" size="64" endian="Big"/>
      <basicData name="HLAfloat32BE" size="32" endian="Big"/>
      <basicData name="HLAfloat64BE" size="64" endian="Big"/>
      <basicData name="HLAoctetPairLE" size="16" endian="Little"/>
      <basicData name="HLAinteger16LE" size="16" endian="Little"/>
      <basicData name="HLAinteger32LE" size="32" endian="Little"/>
      <basicData name="HLAinteger64LE" size="64" endian="Little"/>
      <basicData name="HLAunsignedInteger16LE" size="16" endian="Little"/>
      <basicData name="HLAunsignedInteger32LE" size="32" endian="Little"/>
      <basicData name="HLAunsignedInteger64LE" size="64" endian="Little"/>
      <basicData name="HLAfloat32LE" size="32" endian="Little"/>
      <basicData name="HLAfloat64LE" size="64" endian="Little"/>
    </basicDataRepresentations>
    <simpleDataTypes>
      <simpleData name="HLAASCIIchar" representation="HLAoctet"/>
      <simpleData name="HLAunicodeChar" representation="HLAoctetPairBE"/>
      <simpleData name="HLAbyte" representation="HLAoctet"/>
      <simpleData name="HLAinteger64Time" representation="HLAinteger64BE"/>
      <simpleData name="HLAfloat64Time" representation="HLAfloat64BE"/>
    </simpleDataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="HLAboolean" representation="HLAinteger32BE">
        <enumerator name="HLAfalse" values="0"/>
        <enumerator name="HLAtrue" values="1"/>
      </enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="HLAASCIIstring" dataType="HLAASCIIchar" cardinality="Dynamic"/>
      <arrayData name="HLAunicodeString" dataType="HLAunicodeChar" cardinality="Dynamic"/>
      <arrayData name="HLAopaqueData" dataType="HLAbyte" cardinality="Dynamic"/>
      <arrayData name="HLAtoken" dataType="HLAbyte" cardinality="0"/>
    </arrayDataTypes>
  </dataTypes>
</objectModel>
