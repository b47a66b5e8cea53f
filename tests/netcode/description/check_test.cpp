// Which descriptions are refused, and which of them peers can tell apart.
#include <gmock/gmock.h>

#include <numbers>

#include "support/shooting_range.hpp"

namespace fairshot {
namespace {

using ::testing::HasSubstr;

struct Mixed {
  Vec3d position;
  Quat turn;
  Vec3f velocity;
  float real = 0;
  std::int8_t tiny = 0;
  std::uint32_t wide = 0;
  std::uint64_t huge = 0;
  EntityId friend_id;
  std::array<std::int64_t, 59> many{};
};

std::string refusal(Field added) {
  Description game = testing::ShootingRange().described;
  game.types = {
      entity_type<Mixed>("mixed", {field("position", &Mixed::position).as(Role::position), std::move(added)})};
  return check(game).value_or(Error{}).message;
}

TEST(Check, RefusesWhatCouldNotArriveAsDescribed) {
  EXPECT_EQ(refusal(field("f", &Mixed::tiny).range(0, 128)),
            "game range: type mixed: field f: its range does not fit its type");
  EXPECT_THAT(refusal(field("f", &Mixed::wide).range(-1, 5)), HasSubstr("does not fit its type"));
  EXPECT_THAT(refusal(field("f", &Mixed::huge).range(0, 1e20)), HasSubstr("does not fit its type"));
  EXPECT_THAT(refusal(field("f", &Mixed::tiny).range(0.2, 0.8)), HasSubstr("holds no whole number"));
  EXPECT_THAT(refusal(field("f", &Mixed::friend_id).range(0, 1000)), HasSubstr("an EntityId takes no range"));
  EXPECT_THAT(refusal(field("f", &Mixed::friend_id).counted()), HasSubstr("cannot be counted"));
  EXPECT_THAT(refusal(field("f", &Mixed::real).range(0, 0.5).precision(1)), HasSubstr("too coarse"));
  EXPECT_THAT(refusal(field("f", &Mixed::real).range(0.3, 0.3).precision(1)), HasSubstr("too coarse"));
  EXPECT_THAT(refusal(field("f", &Mixed::real).range(0, 1e40).precision(1e35)), HasSubstr("within 1e38"));
  EXPECT_THAT(refusal(field("f", &Mixed::real).range(0, 0).precision(1e-320)), HasSubstr("precision must be above 0"));
  EXPECT_THAT(refusal(field("f", &Mixed::turn).range(0, 1)), HasSubstr("must include -1 to 1"));
  EXPECT_THAT(refusal(field("f", &Mixed::turn).range(-9, 9).precision(3)), HasSubstr("at most 1"));
  EXPECT_THAT(refusal(field("f", &Mixed::velocity).as(Role::velocity).angle()), HasSubstr("not an angle"));
  EXPECT_THAT(refusal(field("f", &Mixed::real).as(static_cast<Role>(99))), HasSubstr("is unknown"));
  EXPECT_THAT(refusal(field("f", &Mixed::many)), HasSubstr("more than 120 numbers"));
}

TEST(Check, ThePrecisionOfAFieldThatIsSentExactlyDoesNotMatter) {
  EXPECT_EQ(refusal(field("f", &Mixed::real).range(0, 0.5).precision(1).only_for(Audience::owner)), "");
}

TEST(Field, ARangeHoldsItsEndsWhereADoubleCannot) {
  constexpr std::uint64_t base = std::uint64_t{1} << 60;  // Doubles are 256 apart above it.
  const Field narrow = field("f", &Mixed::huge).range(base + 255, base + 257);
  EXPECT_EQ(static_cast<std::uint64_t>(narrow.min), base);
  EXPECT_EQ(static_cast<std::uint64_t>(narrow.max), base + 512);
  EXPECT_EQ(refusal(field("f", &Mixed::huge).range(UINT64_MAX - 1, UINT64_MAX)), "");
}

TEST(Field, FindsAMemberOfASecondBaseClass) {
  struct Placed {
    Vec3d position;
  };
  struct Fuelled {
    float fuel = 0;
  };
  struct Ship : Placed, Fuelled {};
  EXPECT_EQ(field<Ship>("fuel", &Ship::fuel).offset, sizeof(Vec3d));
}

template <typename Change>
bool changes_fingerprint(Change change) {
  Description game = testing::ShootingRange().described;
  testing::Pawn initial{.position = {1e5, 0, 0}, .orientation = Quat::about({0, 0, 1}, 1), .push = 54321};
  const auto print = [&] {
    std::memcpy(game.types[0].initial_state.data(), &initial, sizeof initial);
    return fingerprint(game);
  };
  const std::uint64_t before = print();
  change(game, initial);
  return print() != before;
}

TEST(Fingerprint, CoversAllThatPeersMustAgreeOn) {
  EXPECT_TRUE(changes_fingerprint([](auto&, auto& pawn) { ++pawn.ammunition; }));
  EXPECT_TRUE(changes_fingerprint([](auto&, auto& pawn) { ++pawn.secret; }));
  EXPECT_TRUE(changes_fingerprint([](auto&, auto& pawn) { pawn.alive = false; }));
  EXPECT_TRUE(changes_fingerprint([](auto&, auto& pawn) { pawn.position.x += 0.01; }));
  EXPECT_TRUE(changes_fingerprint([](auto&, auto& pawn) { pawn.push += 1; }));
  EXPECT_TRUE(changes_fingerprint(
      [](auto& game, auto&) { game.input.initial_state[offsetof(testing::PawnInput, weapon)] = std::byte{1}; }));
  EXPECT_TRUE(changes_fingerprint([](auto& game, auto&) { game.types[0].hull[1].enabled = false; }));
  EXPECT_TRUE(changes_fingerprint([](auto& game, auto&) { game.types[0].articulated_radius_m += 0.5F; }));
}

TEST(Fingerprint, IgnoresPaddingAndAnotherPlatformsRounding) {
  EXPECT_FALSE(changes_fingerprint([](auto&, auto& pawn) {
    static_assert(offsetof(testing::Pawn, alive) + 1 < offsetof(testing::Pawn, health));
    reinterpret_cast<std::byte*>(&pawn)[offsetof(testing::Pawn, alive) + 1] ^= std::byte{0xff};
  }));
  EXPECT_FALSE(changes_fingerprint([](auto&, auto& pawn) {
    pawn.orientation.z = std::nextafter(pawn.orientation.z, 1.0F);
    pawn.push = std::nextafter(pawn.push, 0.0F);
    pawn.velocity = {-0.0F, std::sin(std::numbers::pi_v<float>), 0};
  }));
}

}  // namespace
}  // namespace fairshot
