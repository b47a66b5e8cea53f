// Learned models of states: what they save, and how they reach a client.
#include <gtest/gtest.h>

#include <deque>

#include "learning/model_exchange.hpp"
#include "support/shooting_range.hpp"

namespace fairshot::detail {
namespace {

struct Boat {
  Vec3d position;
  Quat orientation;
  Vec3f velocity;
  float throttle = 0, rudder = 0;
};

/// Thrust pushes it along its own axis, the water stops it from sliding sideways, and the rudder turns it.
void sail(Boat& boat, Tick ticks) {
  for (constexpr float dt_s = 1.0F / 60; ticks > 0; --ticks) {
    const Vec3f own_mps = rotate(inverse(boat.orientation), boat.velocity);
    const Vec3f push{8 * boat.throttle - 0.3F * own_mps.x, -2 * own_mps.y, -2 * own_mps.z};
    boat.velocity += rotate(boat.orientation, push) * dt_s;
    boat.position += Vec3d(boat.velocity * dt_s);
    boat.orientation = boat.orientation * Quat::about({0, 0, 1}, boat.rudder * dt_s);
  }
}

struct Regatta final : testing::ShootingRange {
  const Description& description() const override { return described; }

  Description described = [&] {
    Description own = ShootingRange::description();
    const EntityType boat = entity_type<Boat>(
        "boat", {field("p", &Boat::position).as(Role::position), field("q", &Boat::orientation).as(Role::orientation),
                 field("v", &Boat::velocity).as(Role::velocity), field("throttle", &Boat::throttle),
                 field("rudder", &Boat::rudder)});
    own.types = {boat, boat};
    return own;
  }();
};

struct Delta {
  std::array<Lane, max_sent_numbers> state{}, baseline{};
  Tick elapsed = 0;
};

struct StateModels : ::testing::Test {
  Delta any_voyage(float thrust = 1) {
    const auto any = [&] { return static_cast<float>(random.uniform(-1, 1)); };
    Boat boat{{900 * any(), 900 * any(), 0}, Quat::about(normalised(Vec3f{any(), any(), 1}), 3 * any())};
    boat.velocity = rotate(boat.orientation, Vec3f{10 + 9 * any(), 3 * any(), any()});
    boat.throttle = any(), boat.rudder = any();
    Delta delta{.elapsed = 6 + random.below(6)};
    context.types[0].quantiser.quantise(&boat, &delta.baseline[header_lanes]);
    boat.throttle *= thrust;
    sail(boat, delta.elapsed);
    boat.throttle /= thrust;
    context.types[0].quantiser.quantise(&boat, &delta.state[header_lanes]);
    return delta;
  }

  /// Checks that the state comes back.
  std::size_t bits_of(const Delta& delta, const StateModel* written_with, const StateModel* read_with) const {
    std::array<std::byte, max_record_bytes> buffer{};
    BitWriter out(buffer.data());
    codec.write(out, delta.state.data(), delta.baseline.data(), delta.elapsed, written_with);
    BitReader in(out.finish());
    Delta decoded;
    codec.read(in, decoded.state.data(), delta.baseline.data(), delta.elapsed, read_with);
    EXPECT_TRUE(decoded.state == delta.state && !in.failed());
    return out.bit_count();
  }

  Regatta game;
  const MatchContext context{game, {}, 1, std::pmr::new_delete_resource()};
  const StateCodec& codec = context.types[0].codec;
  ModelLearner learner{context};
  Random random{8};
};

TEST_F(StateModels, HalveTheBitsOfAVehicleThatTheLibraryKnowsNothingAbout) {
  for (int snapshot = 0; snapshot < 100 && learner.newest_version(0) == 0; learner.learn(++snapshot, 1)) {
    for (int i = 0; i < 20; ++i) {
      const Delta delta = any_voyage();
      learner.observe(0, delta.state.data(), delta.baseline.data(), delta.elapsed);
    }
  }
  const StateModel* model = learner.model(0, 1);
  ASSERT_NE(model, nullptr);
  EXPECT_EQ(learner.newest_version(1), 0U);
  std::size_t plain_bits = 0, learned_bits = 0;
  for (int i = 0; i < 200; ++i) {
    const Delta delta = any_voyage();
    plain_bits += bits_of(delta, nullptr, nullptr);
    learned_bits += bits_of(delta, model, model);
  }
  EXPECT_LT(2 * learned_bits, plain_bits);
}

TEST_F(StateModels, ReachAClientThroughLossAndReorderingAndAreNeverUsedBefore) {
  struct Sent {
    SnapshotNumber number, arrives;
    std::vector<std::byte> head;
    std::array<std::optional<StateModel>, 2> models;
  };
  ModelSender sender;
  ModelReceiver receiver(context);
  std::deque<Sent> in_flight;
  SequenceWindow arrived;
  for (SnapshotNumber number = 0; number < 400; ++number) {
    // The boats change, so that each type needs new models.
    for (int i = 0; i < 30; ++i) {
      const Delta delta = any_voyage(1 + static_cast<float>(learner.newest_version(i % 2)));
      learner.observe(i % 2, delta.state.data(), delta.baseline.data(), delta.elapsed);
    }
    learner.learn(number, 1);
    Sent sent{number, number + random.below(8),
              std::vector<std::byte>(ModelSender::max_head_bytes + bit_writer_slack_bytes)};
    BitWriter out(sent.head.data());
    const std::size_t room_bytes = number % 3 == 0 ? 10 : 1000;
    sender.write_head(learner, number, arrived, room_bytes, out);
    sent.head.resize(out.finish().size());
    ASSERT_LE(sent.head.size(), room_bytes + 4);
    for (const TypeId type : {0, 1}) {
      if (const StateModel* model = learner.model(type, sender.version(learner, type))) sent.models[type] = *model;
    }
    if (random.chance(0.5)) in_flight.push_back(std::move(sent));
    for (const Sent& each : in_flight) {
      if (each.arrives != number) continue;
      BitReader in(each.head);
      receiver.read_head(in);
      ASSERT_FALSE(in.failed());
      arrived.add(each.number);
      for (const TypeId type : {0, 1})
        bits_of(any_voyage(), each.models[type] ? &*each.models[type] : nullptr, receiver.model(type));
    }
  }
  for (const TypeId type : {0, 1}) EXPECT_GE(sender.version(learner, type), 2U);
}

TEST_F(StateModels, ThatAreForgedStillCodeAnyStateExactly) {
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    std::vector<std::byte> forged(StateModel::max_bytes + bit_writer_slack_bytes);
    StateModel any = codec.plain_model();
    any.loose_axis = random.below(4);
    any.flags_motion = random.chance(0.5), any.most_elapsed = random.below(256), any.usual_elapsed = random.below(256);
    for (std::size_t lane = 0; lane < codec.lane_count(); ++lane) {
      any.lanes[lane] = {static_cast<StateModel::Presence>(random.below(3)),
                         static_cast<std::uint8_t>(random.below(25))};
      for (int i = static_cast<int>(random.below(8)); i > 0; --i) {
        any.add_term(
            lane, {static_cast<std::int16_t>(std::int64_t{random.below(2000)} - 1000),
                   static_cast<std::uint8_t>(random.below(54)), static_cast<std::uint8_t>(random.below(signal_count)),
                   static_cast<std::uint8_t>(random.below(3))});
      }
    }
    BitWriter out(forged.data());
    any.write(out, codec.layout());
    if (round % 2 == 0) forged[random.below(out.finish().size())] ^= std::byte{1} << random.below(8);
    BitReader in(out.finish());
    const StateModel model = StateModel::read(in, codec.layout());
    if (in.failed()) continue;
    ++accepted;
    Delta delta{.elapsed = random.below(400)};
    for (std::size_t lane = 0; lane < codec.lane_count(); ++lane) {
      for (Lane* each : {&delta.state[lane], &delta.baseline[lane]})
        *each = random.chance(0.05) ? INT32_MIN : static_cast<Lane>(random.next()) >> random.below(32);
    }
    ASSERT_LE(bits_of(delta, &model, &model), 8 * StateCodec::max_bytes(context.types[0].quantiser));
  }
  EXPECT_GT(accepted, 2000);
}

}  // namespace
}  // namespace fairshot::detail
