<!-- The data types of the management object model. Editions differ in these, so a module's own
     definition takes the place of the one here. -->
<objectModel>
  <dataTypes>
    <simpleDataTypes>
      <simpleData name="HLAcount" representation="HLAinteger32BE"/>
      <simpleData name="HLAindex" representation="HLAinteger32BE"/>
      <simpleData name="HLAmsec" representation="HLAinteger32BE"/>
      <simpleData name="HLAnormalizedFederateHandle" representation="HLAinteger32BE"/>
      <simpleData name="HLAseconds" representation="HLAinteger32BE"/>
    </simpleDataTypes>
    <enumeratedDataTypes>
      <enumeratedData name="HLAfederateState" representation="HLAinteger32BE">
        <enumerator name="ActiveFederate" values="1"/>
        <enumerator name="FederateSaveInProgress" values="3"/>
        <enumerator name="FederateRestoreInProgress" values="5"/>
      </enumeratedData>
      <enumeratedData name="HLAnormalizedServiceGroup" representation="HLAinteger32BE">
        <enumerator name="FederationManagement" values="0"/>
        <enumerator name="DeclarationManagement" values="1"/>
        <enumerator name="ObjectManagement" values="2"/>
        <enumerator name="OwnershipManagement" values="3"/>
        <enumerator name="TimeManagement" values="4"/>
        <enumerator name="DataDistributionManagement" values="5"/>
        <enumerator name="SupportServices" values="6"/>
      </enumeratedData>
      <enumeratedData name="HLAorderType" representation="HLAinteger32BE">
        <enumerator name="Receive" values="0"/>
        <enumerator name="TimeStamp" values="1"/>
      </enumeratedData>
      <enumeratedData name="HLAownership" representation="HLAinteger32BE">
        <enumerator name="Unowned" values="0"/>
        <enumerator name="Owned" values="1"/>
      </enumeratedData>
      <enumeratedData name="HLAresignAction" representation="HLAinteger32BE">
        <enumerator name="DivestOwnership" values="1"/>
        <enumerator name="DeleteObjectInstances" values="2"/>
        <enumerator name="CancelPendingAcquisitions" values="3"/>
        <enumerator name="DeleteObjectInstancesThenDivestOwnership" values="4"/>
        <enumerator name="CancelPendingAcquisitionsThenDeleteObjectInstancesThenDivestOwnership" values="5"/>
        <enumerator name="NoAction" values="6"/>
      </enumeratedData>
      <enumeratedData name="HLAswitch" representation="HLAinteger32BE">
        <enumerator name="Disabled" values="0"/>
        <enumerator name="Enabled" values="1"/>
      </enumeratedData>
      <enumeratedData name="HLAsynchPointStatus" representation="HLAinteger32BE">
        <enumerator name="NoActivity" values="0"/>
        <enumerator name="AttemptingToRegisterSynchPoint" values="1"/>
        <enumerator name="MovingToSynchPoint" values="2"/>
        <enumerator name="WaitingForRestOfFederation" values="3"/>
      </enumeratedData>
      <enumeratedData name="HLAtimeState" representation="HLAinteger32BE">
        <enumerator name="TimeGranted" values="0"/>
        <enumerator name="TimeAdvancing" values="1"/>
      </enumeratedData>
    </enumeratedDataTypes>
    <arrayDataTypes>
      <arrayData name="HLAargumentList" dataType="HLAunicodeString" cardinality="Dynamic"/>
      <arrayData name="HLAhandle" dataType="HLAbyte" cardinality="Dynamic"/>
      <arrayData name="HLAhandleList" dataType="HLAhandle" cardinality="Dynamic"/>
      <arrayData name="HLAinteractionCounts" dataType="HLAinteractionCount" cardinality="Dynamic"/>
      <arrayData name="HLAinteractionSubList" dataType="HLAinteractionSubscription" cardinality="Dynamic"/>
      <arrayData name="HLAlogicalTime" dataType="HLAbyte" cardinality="Dynamic"/>
      <arrayData name="HLAmoduleDesignatorList" dataType="HLAunicodeString" cardinality="Dynamic"/>
      <arrayData name="HLAobjectClassBasedCounts" dataType="HLAobjectClassBasedCount" cardinality="Dynamic"/>
      <arrayData name="HLAsynchPointFederateList" dataType="HLAsynchPointFederate" cardinality="Dynamic"/>
      <arrayData name="HLAsynchPointList" dataType="HLAunicodeString" cardinality="Dynamic"/>
      <arrayData name="HLAtimeInterval" dataType="HLAbyte" cardinality="Dynamic"/>
      <arrayData name="HLAtransportationName" dataType="HLAunicodeChar" cardinality="Dynamic"/>
      <arrayData name="HLAupdateRateName" dataType="HLAunicodeChar" cardinality="Dynamic"/>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData name="HLAinteractionCount">
        <field name="HLAinteractionClass" dataType="HLAhandle"/>
        <field name="HLAinteractionCount" dataType="HLAcount"/>
      </fixedRecordData>
      <fixedRecordData name="HLAinteractionSubscription">
        <field name="HLAinteractionClass" dataType="HLAhandle"/>
        <field name="HLAactive" dataType="HLAboolean"/>
      </fixedRecordData>
      <fixedRecordData name="HLAobjectClassBasedCount">
        <field name="HLAobjectClass" dataType="HLAhandle"/>
        <field name="HLAcount" dataType="HLAcount"/>
      </fixedRecordData>
      <fixedRecordData name="HLAsynchPointFederate">
        <field name="HLAfederate" dataType="HLAhandle"/>
        <field name="HLAfederateSynchStatus" dataType="HLAsynchPointStatus"/>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
