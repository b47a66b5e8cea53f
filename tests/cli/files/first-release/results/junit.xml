<?xml version="1.0"?>
<testsuites name="fairshot" tests="1" failures="0" errors="0">
  <testsuite name="duel" tests="1" failures="0" errors="0">
    <testcase classname="duel" name="duel">
      <system-out>agreement = 1
behind_cover = 0.1935483870967742
confirm_p95_ms = 251
contested = 62
deaths = 0
disconnects = 0
down_kbps = 32.07516666666667
ghost_p95_m = 1.5546875
hit_rate = 0.40789473684210525
inputs_applied = 1
kills = 0
outcome_agreement = 1
part_agreement = 1
pop_p99_m = 0.01153564453125
rounds = 152
score = 51.61290322580645
true_agreement = 0.19402985074626866
uncovered_agreement = 1
up_kbps = 81.18033333333334
view_error_p95_m = 1.5546875
</system-out>
    </testcase>
  </testsuite>
</testsuites>
