// Definitions from programs that were built for an earlier or a later release, and texts and lists that are malformed.
#include "netcode/c/outcome.hpp"

namespace fairshot::testing {
namespace {

/// `fairshot_round_def` as it would be in a release that had only plain rounds.
struct EarlierRoundDef {
  std::size_t struct_size;
  const char* name;
  void (*fly)();
  float lifetime_s, instant_range_m;
  std::uint32_t layers;
  fairshot_bool announced;
};

TEST(CApiDefinitions, GivesDefaultsToTheMembersThatAnEarlierProgramLacks) {
  CRange current, earlier;
  std::vector<EarlierRoundDef> rounds(3);
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    fairshot_init_round_def(reinterpret_cast<fairshot_round_def*>(&rounds[i]),
                            FAIRSHOT_SIZE_THROUGH(EarlierRoundDef, announced));
    rounds[i].name = current.rounds[i].name;
  }
  rounds[bullet].lifetime_s = 1;
  rounds[shell].lifetime_s = 4, rounds[shell].announced = 1;
  rounds[beam].instant_range_m = 1000;
  earlier.def.rounds = reinterpret_cast<const fairshot_round_def*>(rounds.data());
  EXPECT_EQ(fairshot_game_get_fingerprint(earlier.game()), fairshot_game_get_fingerprint(current.game()));
}

TEST(CApiDefinitions, RefusesASizeThatItDoesNotKnow) {
  CRange range;
  fairshot_game* game = nullptr;
  struct {
    fairshot_history_def known;
    double added = 7;
  } later;
  fairshot_init_history_def(&later.known, sizeof later);
  EXPECT_EQ(later.known.ticks, 128);
  EXPECT_EQ(later.added, 0);
  fairshot_history* history = nullptr;
  EXPECT_TRUE(fails(FAIRSHOT_WRONG_ABI, "later release", fairshot_history_create, &later.known, &history));

  // A later member may lie in what is padding now.
  ASSERT_LT(FAIRSHOT_FIELD_DEF_SIZE, sizeof(fairshot_field_def));
  fairshot_field_def field;
  fairshot_init_field_def(&field, sizeof field, FAIRSHOT_MEMBER_F32);
  field.name = "push";
  range.def.input.fields = &field, range.def.input.field_count = 1;
  made(fairshot_game_create, fairshot_game_destroy, &range.def);
  reinterpret_cast<unsigned char*>(&field)[FAIRSHOT_FIELD_DEF_SIZE] = 1;
  EXPECT_TRUE(fails(FAIRSHOT_WRONG_ABI, "input: fields: struct_size", fairshot_game_create, &range.def, &game));

  CRange zeroed, mixed;
  zeroed.rounds[shell] = {.name = "shell"};
  EXPECT_TRUE(refused("rounds: struct_size is 0: start from", fairshot_game_create, &zeroed.def, &game));
  mixed.rounds[shell].struct_size -= 4;
  EXPECT_TRUE(refused("rounds differ in their struct_size", fairshot_game_create, &mixed.def, &game));
}

TEST(CApiDefinitions, NamesWhatIsWrongWithAList) {
  struct Bag {
    FAIRSHOT_LIST(std::int32_t, 4) things;
  };
  const std::vector<std::pair<const char*, void (*)(fairshot_field_def&)>> cases = {
      {"field things: it does not lie inside", [](fairshot_field_def& list) { list.items.capacity = 60000; }},
      {"field things: it does not lie inside", [](fairshot_field_def& list) { list.items.offset = 0; }},
      {"field things: field things: it does not lie inside",
       [](fairshot_field_def& list) { list.item_fields = &list; }},
      {"field things: fields is NULL", [](fairshot_field_def& list) { list.item_fields = nullptr; }},
      {"cannot be an array", [](fairshot_field_def& list) { list.length = 2; }},
      {"takes no role", [](fairshot_field_def& list) { list.role = FAIRSHOT_ROLE_SUM; }}};
  for (const auto& [words, spoil] : cases) {
    const fairshot_field_def number = fairshot_default_field_def("", FAIRSHOT_MEMBER_I32, 0, FAIRSHOT_ROLE_NONE);
    fairshot_field_def list = FAIRSHOT_LIST_FIELD("things", Bag, things, &number, 1);
    spoil(list);
    CRange range;
    range.def.input = {sizeof(Bag), nullptr, &list, 1};
    fairshot_game* game = nullptr;
    EXPECT_TRUE(refused(words, fairshot_game_create, &range.def, &game)) << words;
  }
}

}  // namespace
}  // namespace fairshot::testing
