<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Rounds" _description="Up and down">
    <SequenceWithMemory name="rounds">
      <Delay delay_msec="{pause}">
        <work id="{@post}" _onHalted="laps += 1"/>
      </Delay>
      <RunOnce then_skip="false">
        <say words="All is well"/>
      </RunOnce>
    </SequenceWithMemory>
  </BehaviorTree>
  <BehaviorTree ID="Main">
    <ReactiveFallback>
      <Inverter>
        <Script code="laps := 0; post := 'ga' .. 'te'; mode := 0x1"/>
      </Inverter>
      <Parallel success_count="-2" failure_count="1" _skipIf="0 &lt; laps &lt; 3 && mode">
        <Condition ID="alarm"/>
        <Timeout msec="250">
          <RetryUntilSuccessful num_attempts="{mode}">
            <Action ID="work" id="chase" _while="laps / 2 < 1.5"/>
          </RetryUntilSuccessful>
        </Timeout>
      </Parallel>
      <Switch2 variable="{mode}" case_1="1" case_2="two">
        <SubTree ID="Rounds" laps="{=}"/>
        <LoopInt queue="1;2" value="{laps}">
          <Sleep msec="10"/>
        </LoopInt>
        <Precondition if="!mode" else="RUNNING">
          <SetBlackboard output_key="mode" value="two"/>
        </Precondition>
      </Switch2>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="Rounds">
      <input_port name="pause" default="50"/>
    </SubTree>
  </TreeNodesModel>
</root>
