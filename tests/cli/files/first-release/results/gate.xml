<?xml version="1.0"?>
<testsuites name="fairshot" tests="1" failures="0" errors="0">
  <testsuite name="gate.duel" tests="1" failures="0" errors="0">
    <testcase classname="gate.duel" name="duel" />
  </testsuite>
</testsuites>
