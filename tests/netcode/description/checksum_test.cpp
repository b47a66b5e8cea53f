#include "description/checksum.hpp"

#include <gtest/gtest.h>

#include "description/exact_fields.hpp"
#include "fairshot/random.hpp"

namespace fairshot::detail {
namespace {

struct Glider {
  Vec3d position;
  float fuel = 0;
  std::int32_t rounds = 0;
  List<float, 4> timers;
};

class GliderChecksum : public ::testing::Test {
 protected:
  static constexpr double position_step_m = 0.01;

  Glider any_glider() {
    Glider glider{{any(1000), any(1000), any(1000)}, static_cast<float>(any(50)), static_cast<int>(any(100))};
    glider.timers.push_back(static_cast<float>(any(5)));
    return glider;
  }

  /// How many of 1,000 gliders, each changed by `change`, have that error in a sum of the given width.
  template <typename Sum = std::uint32_t>
  int count(PredictionError error, void (*change)(Glider&)) {
    int found = 0;
    for (std::uint16_t slot = 0; slot < 1000; ++slot) {
      Glider glider = any_glider();
      Sum actual = 0, predicted = 0;
      add_checksum(actual, exact_.checksum({slot, 1}, 0, &glider));
      change(glider);
      add_checksum(predicted, exact_.checksum({slot, 1}, 0, &glider));
      found += compare_checksums(predicted, actual) == error ? 1 : 0;
    }
    return found;
  }

 private:
  double any(double size) { return (2 * random_.uniform() - 1) * size; }

  Random random_{7};
  EntityType type_ = entity_type<Glider>(
      "glider", {field("position", &Glider::position).precision(position_step_m), field("fuel", &Glider::fuel),
                 field("rounds", &Glider::rounds), field("timers", &Glider::timers)});
  ExactFields exact_{type_};
};

TEST_F(GliderChecksum, EqualStatesHaveNoError) {
  EXPECT_EQ(count(PredictionError::none, [](Glider&) {}), 1000);
}

TEST_F(GliderChecksum, TheLastBitOfARealNumberIsDrift) {
  const auto nudge = [](Glider& glider) { glider.position.x = std::nextafter(glider.position.x, 1e9); };
  EXPECT_GE(count(PredictionError::drift, nudge), 998);
  EXPECT_GE(count<std::uint16_t>(PredictionError::drift, nudge), 980);
  EXPECT_GE(count(PredictionError::drift, [](Glider& glider) { glider.timers[0] += 1e-6F; }), 998);
}

TEST_F(GliderChecksum, DriftEndsAtAboutOneStep) {
  EXPECT_GE(count(PredictionError::drift, [](Glider& glider) { glider.position.y += 0.4 * position_step_m; }), 998);
  EXPECT_EQ(count(PredictionError::wrong, [](Glider& glider) { glider.position.y += 1.2 * position_step_m; }), 1000);
}

TEST_F(GliderChecksum, AnyOtherDifferenceIsWrong) {
  EXPECT_EQ(count(PredictionError::wrong, [](Glider& glider) { ++glider.rounds; }), 1000);
  EXPECT_EQ(count(PredictionError::wrong, [](Glider& glider) { glider.timers.push_back(0); }), 1000);
  EXPECT_GE(count<std::uint16_t>(PredictionError::wrong, [](Glider& glider) { ++glider.rounds; }), 950);
}

TEST_F(GliderChecksum, LargeErrorsSeldomCancelOrWrap) {
  const auto sideways = [](Glider& glider) { glider.position.x += 1, glider.position.y -= 1; };
  EXPECT_GE(count(PredictionError::wrong, sideways), 980);
  const auto whole_range = [](Glider& glider) { glider.position.z += 0x1p32 * position_step_m / checksum_per_step; };
  EXPECT_GE(count(PredictionError::wrong, whole_range), 998);
}

TEST_F(GliderChecksum, NumbersFarOutOfRangeAreHashed) {
  EXPECT_EQ(count(PredictionError::wrong, [](Glider& glider) { glider.fuel = 1e30F; }), 1000);
  EXPECT_EQ(count(PredictionError::wrong, [](Glider& glider) { glider.fuel = NAN; }), 1000);
}

}  // namespace
}  // namespace fairshot::detail
