// Reading recordings. format-1.fsrec is a thinned clip of a tank shell, which every later release must open: never
// rewrite it.
#include "replay/replay.hpp"

#include <gmock/gmock.h>

#include "fairshot/random.hpp"
#include "messages/errors.hpp"
#include "play/recording/clips.hpp"
#include "play/recording/container.hpp"
#include "play/recording/ring.hpp"
#include "support/files.hpp"

namespace fairshot::reports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string stored_clip() { return testing::read_text("tests/reports/replay/format-1.fsrec"); }

Replay opened(const std::string& bytes, const ReplayChoice& choice = {}) {
  std::istringstream file(bytes);
  return read_replay(file, "a.fsrec", choice);
}

std::string refusal(const std::string& bytes, const ReplayChoice& choice = {}) {
  try {
    opened(bytes, choice);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it opened";
}

std::vector<std::string> entries_in(const std::string& bytes) {
  std::istringstream file(bytes);
  harness::EntryUnpacker unpacker(file, "a.fsrec");
  std::vector<std::string> entries;
  for (auto words = unpacker.next(); !words.empty(); words = unpacker.next()) {
    entries.emplace_back(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  }
  return entries;
}

std::string packed(std::string_view entries) { return std::string(harness::EntryPacker().pack(entries)); }

TEST(Recording, OfFormatOneOpens) {
  const Replay replay = opened(stored_clip());
  EXPECT_EQ(replay.title, "tanks-shells/lethal=false, seed 1");
  EXPECT_THAT(replay.notices, ElementsAre());
  ASSERT_TRUE(replay.first_unfair);
  // As in that run's shots.csv.
  EXPECT_EQ(replay.first_unfair->client, 7);
  EXPECT_EQ(replay.first_unfair->number, 50944U);
  EXPECT_EQ(replay.first_unfair->weapon, "is2/d25t/br471");
  EXPECT_EQ(replay.first_unfair->cause, "ghost_too_far");
  EXPECT_NEAR(replay.first_unfair->gap_m, 1.7665, 1e-3);
}

TEST(Recording, CutAtAnyByteGivesEveryEntryBeforeTheCut) {
  const std::vector<std::string> entries = entries_in(stored_clip());
  std::string file;
  std::vector<std::size_t> ends;
  for (std::size_t i = 1; i <= 4; ++i) ends.push_back((file += packed(entries[i])).size());
  for (std::size_t cut = 0; cut <= file.size(); ++cut) {
    const std::vector<std::string> read = entries_in(file.substr(0, cut));
    ASSERT_GE(std::ssize(read), std::ranges::upper_bound(ends, cut) - ends.begin()) << cut;
    ASSERT_TRUE(std::equal(read.begin(), read.end(), entries.begin() + 1)) << cut;
  }
}

TEST(Recording, CutShortOpensAndSaysSo) {
  const std::vector<std::string> entries = entries_in(stored_clip());
  const std::string header = packed(entries[0]);
  std::string file = header;
  for (std::size_t i = 1; i + 1 < entries.size(); ++i) file += packed(entries[i]);
  std::size_t shown_bytes = 0;
  for (std::size_t part = 0; part <= 7; ++part) {
    const Replay replay = opened(file.substr(0, header.size() + (file.size() - header.size()) * part / 7));
    EXPECT_THAT(replay.notices, ElementsAre(HasSubstr("cut short")));
    EXPECT_GT(replay.payload.size(), std::exchange(shown_bytes, replay.payload.size()));
  }
  for (const std::size_t cut : {std::size_t{0}, std::size_t{3}, header.size() / 2}) {
    EXPECT_THAT(refusal(file.substr(0, cut)), HasSubstr("ends before its header"));
  }
}

TEST(Recording, WithAChangedByteIsNeverShownAsWhole) {
  const std::string clip = stored_clip(), whole = opened(clip).payload;
  Random random({1});
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = clip;
    damaged[random.next() % clip.size()] ^= static_cast<char>(1 << random.next() % 8);
    try {
      const Replay replay = opened(damaged);
      EXPECT_TRUE(!replay.notices.empty() || replay.payload == whole) << trial;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("a.fsrec: near byte "));
    }
  }
}

TEST(Recording, OfAnotherKindOrFormatOrSizeIsRefused) {
  EXPECT_THAT(refusal("name = \"a scenario\"\n"), HasSubstr("not a Fairshot recording"));
  EXPECT_THAT(refusal(packed(entries_in(stored_clip())[1])), HasSubstr("not a Fairshot recording"));
  // One segment, of 64 MiB and a word.
  EXPECT_THAT(refusal(packed({"\0\0\0\0\1\0\x80\0", 8})), HasSubstr("over the limit of 64 MiB"));

  std::string header = entries_in(stored_clip())[0];
  header[header.find("FAIRSHOT") + 8] = 2;
  EXPECT_THAT(refusal(packed(header)), HasSubstr("format 2"));
}

TEST(ReplayPage, HoldsWhatWasChosenAndWhatFits) {
  const std::string clip = stored_clip();
  const Replay whole = opened(clip);
  const double impact_s = whole.first_unfair->time_s;
  EXPECT_FALSE(opened(clip, {.from_s = impact_s + 0.3}).first_unfair);
  EXPECT_TRUE(opened(clip, {.from_s = impact_s - 0.1, .to_s = impact_s + 0.1}).first_unfair);
  EXPECT_FALSE(opened(clip, {.clients = {(whole.first_unfair->client + 1) % 8}}).first_unfair);
  EXPECT_THAT(refusal(clip, {.from_s = 1000}), HasSubstr("nothing in the time asked for"));
  EXPECT_THAT(refusal(clip, {.clients = {8}}), HasSubstr("no client 8"));
  ReplayChoice tight{.max_bytes = 10'000};
  EXPECT_THAT(refusal(clip, tight), HasSubstr("--client"));
  while (tight.max_bytes < max_replay_bytes && refusal(clip, tight) != "it opened")
    tight.max_bytes += tight.max_bytes / 20;
  EXPECT_THAT(opened(clip, tight).notices, ElementsAre(HasSubstr("The page is full")));
}

TEST(Clips, AreTheWorstOfEachCauseInAnyOrderOfSeeds) {
  std::vector<std::vector<harness::Clip>> seeds = {{{"graze", 5, 1, "graze 1"}, {"clamped", 1, 1, "clamped 1"}},
                                                   {{"clamped", 2, 2, "clamped 2"}},
                                                   {{"clamped", 2, 3, "clamped 3"}, {"graze", 4, 3, "graze 3"}},
                                                   {{"clamped", 0, 4, "clamped 4"}}};
  for (int order = 0; order < 2; ++order) {
    harness::CaseClips clips;
    for (const auto& offered : seeds) clips.add(offered);
    EXPECT_THAT(clips.worst({{"graze", 2}, {"clamped", 9}}),
                ElementsAre(packed("clamped 2"), packed("graze 1"), packed("clamped 3")));
    std::ranges::reverse(seeds);
  }
}

TEST(Clips, LeaveOutNoCause) {
  harness::CaseClips clips;
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    for (const std::string cause : {"graze", "clamped", "input_lost", "view_error"}) {
      clips.add({{cause, static_cast<double>(seed), seed, cause + std::to_string(seed)}});
    }
  }
  EXPECT_THAT(clips.worst({{"graze", 7}, {"clamped", 9}, {"input_lost", 1}, {"view_error", 8}}),
              ElementsAre(packed("clamped2"), packed("view_error2"), packed("graze2"), packed("input_lost2")));
}

TEST(Ring, KeepsItsOrderAsItWrapsAndGrows) {
  harness::Ring<int> ring;
  Random random({2});
  int first = 0;
  for (int next = 0; next < 500; ++next) {
    ring.push() = next;
    if (random.chance(0.7)) ++first;
    ring.pop_while([&](int item) { return item < first; });
    ASSERT_EQ(ring.size(), static_cast<std::size_t>(next + 1 - first));
    for (int i = 0; i <= next - first; ++i) ASSERT_EQ(ring[i], first + i);
  }
}

}  // namespace
}  // namespace fairshot::reports
