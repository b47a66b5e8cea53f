// What commands may do to the files that they find in `--out`.
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace fairshot::testing {
namespace {

using ::testing::HasSubstr;

class OutputFolders : public ::testing::Test {
 protected:
  OutputFolders() {
    folder_.write("a.toml", R"(game = "infantry"
      duration_s = 5
      seeds = 2
      lethal = false
      clients = [{ count = 4, link = { rtt_ms = 200 } }]
      sweep."netcode.policy" = ["none", "rewind"])");
    folder_.write("log.csv", "shooter,round,seen_target,registered_target,ghost_m\na,1,b,b,0.1\n");
  }

  /// `contents DIR` lists every file with its checksum, and `status N COMMAND...` expects that exit status.
  CommandResult succeed(const std::string& script) const {
    CommandResult result = run_shell(folder_.path(), R"sh(set -e
      contents() { (cd "$1"; find . -type f -exec cksum {} + | sort -k3; find . -type l); }
      names() { (cd "$1"; find . | sort); }
      status() { wanted=$1; shift; got=0; "$@" || got=$?; [ $got = $wanted ] || { echo "$* gave $got" >&2; exit 1; }; }
      await() { for _ in $(seq 6000); do test -e "$1" && return; sleep 0.02; done; exit 1; }
      )sh" + script);
    EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
    return result;
  }

  ScratchFolder folder_;
};

TEST_F(OutputFolders, AUsersFileInTheWayIsARefusal) {
  const CommandResult result = succeed(R"sh(
    fairshot run a.toml --seeds 1 --shots --out earlier
    for name in report.html summary.md summary.json junit.xml details.json timing.json shots.csv clips; do
      rm -rf own edited; mkdir own; cp -r earlier edited
      echo mine >own/$name
      if [ $name = clips ]; then echo mine >>edited/clips/$(ls edited/clips | head -1); else echo mine >>edited/$name; fi
      for out in own edited; do
        before=$(contents $out)
        status 2 fairshot run a.toml --shots --out $out
        status 2 fairshot merge earlier --out $out
        [ $name = shots.csv ] || status 2 fairshot score log.csv --out $out
        test "$before" = "$(contents $out)"
      done
    done
    mkdir linked copied; ln -s ../earlier/summary.md linked/; cp earlier/summary.json copied/
    status 2 fairshot score log.csv --out linked
    status 2 fairshot score log.csv --out copied
    ln -s earlier/summary.json base.json
    status 2 fairshot gate base.json earlier --update)sh");
  EXPECT_THAT(result.err, HasSubstr("own/junit.xml: it would be replaced, but Fairshot did not write it"));
  EXPECT_THAT(result.err, HasSubstr("edited/summary.md: it would be replaced, but it has changed"));
  EXPECT_THAT(result.err, HasSubstr("base.json: --update would replace a run's results"));
}

TEST_F(OutputFolders, NewResultsTakeThePlaceOfTheOldAndOfNothingElse) {
  succeed(R"sh(
    fairshot run a.toml --seeds 1 --record --shots --out earlier
    fairshot gate earlier earlier --out earlier
    cp earlier/recordings/0-* earlier/recordings/7-copy-seed-1.fsrec
    cp earlier/recordings/0-* earlier/clips/clip-0123-0-1.fsrec
    for command in "run a.toml --seeds 1 --set duration_s=4" "merge clean" "score log.csv"; do
      rm -rf used; cp -r earlier used
      fairshot $command --out used
      fairshot $command --out new
      diff -r earlier/recordings used/recordings
      rm -r used/recordings used/clips/clip-0123-0-1.fsrec
      test "$(cd used; find . -type f | sort)" = "$(cd new; find . -type f | sort)"
      rm -rf clean; mv new clean
    done
    cp -r earlier scored
    fairshot score scored/shots.csv --out scored
    cmp earlier/shots.csv scored/shots.csv
    diff -r earlier/recordings scored/recordings)sh");
}

TEST_F(OutputFolders, ARecordingIsNeverReplaced) {
  const CommandResult result = succeed(R"sh(
    run() { fairshot run a.toml --seeds 1 --record --case a/netcode.policy=none "$@"; }
    run; cp -r results first
    run; diff -r first/recordings results/recordings
    run --set duration_s=4
    run --set duration_s=4 --out second
    name=recordings/0-a-netcode-policy-none-seed-1
    cmp first/$name.fsrec results/$name.fsrec
    cmp second/$name.fsrec results/$name.2.fsrec
    fairshot merge results --out merged
    diff -r second/recordings merged/recordings
    fairshot merge second --out first
    diff -r results/recordings first/recordings)sh");
  EXPECT_THAT(result.err, HasSubstr("view results/recordings/0-a-netcode-policy-none-seed-1.2.fsrec\n"));
}

TEST_F(OutputFolders, OneCommandWritesAtATimeAndAStoppedOneLeavesEarlierResultsWhole) {
  const CommandResult result = succeed(R"sh(
    fairshot run a.toml --seeds 1 --record
    before=$(contents results)
    fairshot run a.toml --set duration_s=500000 --jobs 1 & long=$!
    trap 'kill $long' EXIT
    await results/.fairshot-work/progress/0/summary.json
    status 2 fairshot run a.toml
    status 2 fairshot score log.csv --out results/../results
    status 2 fairshot gate results results --out results
    trap - EXIT
    kill $long; status 3 wait $long
    test "$before" = "$(contents results)")sh");
  EXPECT_THAT(result.err, HasSubstr("results: another fairshot is writing there"));
}

TEST_F(OutputFolders, AKilledRunResumesWithItsShotsAndRecordings) {
  succeed(R"sh(
    run="fairshot run a.toml --shots --record --seeds 1 --jobs 1 --set sweep.duration_s=[5,150] --set netcode.policy=none"
    $run --out whole
    fairshot score log.csv --out used
    earlier=$(cksum <used/summary.json)
    for out in fresh used; do
      $run --out $out & killed=$!
      await $out/.fairshot-work/progress/1/summary.json
      kill -KILL $killed; status 137 wait $killed
      [ $out = fresh ] || test "$earlier" = "$(cksum <used/summary.json)"
      status 2 fairshot run a.toml --resume --out $out
      $run --resume --out $out
      test $(grep -c busy_s $out/timing.json) = 1
      diff -r -x timing.json -x junit.xml -x fairshot-files.json whole $out
    done)sh");
}

TEST_F(OutputFolders, AnInterruptedRunLosesNoWholeResultsAndIsNotGreen) {
  const CommandResult result = succeed(R"sh(
    run="fairshot run a.toml --shots --seeds 1 --jobs 1 --set netcode.policy=none"
    fairshot run a.toml --seeds 1 --shots
    fairshot gate results results --out results
    cp -r results earlier
    for last_s in 500000 150; do
      rm -rf results/.fairshot-work
      $run --set sweep.duration_s=[5,$last_s] & stopped=$!
      await results/.fairshot-work/progress/1/summary.json
      kill $stopped; status 3 wait $stopped
      grep -q 'tests="2" failures="0" errors="1"' results/junit.xml
      cmp earlier/junit.xml results/junit.xml.earlier
      diff -r -x 'junit.xml*' -x '*fairshot-*' earlier results
    done
    $run --set sweep.duration_s=[5,150] --resume
    test $(grep -c busy_s results/timing.json) = 1
    grep -q 'tests="2" failures="0" errors="0"' results/junit.xml
    test ! -e results/junit.xml.earlier -a ! -e results/.fairshot-work)sh");
  EXPECT_THAT(result.err, HasSubstr("results keeps its earlier results"));
}

TEST_F(OutputFolders, ASwapThatWasCutShortIsCompleted) {
  succeed(R"sh(
    fairshot run a.toml --seeds 1 --out old
    fairshot score log.csv --out new
    mkdir old/.fairshot-work; cp -r new old/.fairshot-work/ready
    mv old/.fairshot-work/ready/details.json old/
    fairshot gate new new --out old
    diff -r -x 'gate.*' -x fairshot-files.json -x clips new old)sh");
}

}  // namespace
}  // namespace fairshot::testing
