<root BTCPP_format="4">
  <BehaviorTree ID="Count">
    <AlwaysSuccess/>
  </BehaviorTree>
</root>
