#include <gtest/gtest.h>

#include <set>

#include "inputs/input_codec.hpp"
#include "snapshots/records.hpp"
#include "support/shooting_range.hpp"
#include "wire/packets.hpp"
#include "wire/reliable_channel.hpp"

namespace fairshot::detail {
namespace {

std::vector<int> numbers(Bytes bytes) {
  std::vector<int> result;
  for (const std::byte each : bytes) result.push_back(std::to_integer<int>(each));
  return result;
}

// small(4) is 0 0 1 1 0. The differences +1 and -2 are 2 and 3, of width 2: 1, then 1 0 0 0, then 0 1 and 1 1.
TEST(Bits, MatchTheExampleOnPaper) {
  std::array<std::byte, 16> buffer{};
  BitWriter out(buffer.data());
  out.small(4);
  const std::array<Lane, 2> values = {11, 18}, expected = {10, 20};
  out.differences(values.data(), expected.data(), 2);
  EXPECT_EQ(numbers(out.finish()), (std::vector{0b01101100, 0b00111000}));
}

// 9 + 2^2 is 1101: one zero, a one, then 1 0 1. 4,095 has twelve zeros at order 0, and so goes plainly after them.
TEST(Bits, GolombCodesMatchTheExampleOnPaper) {
  std::array<std::byte, 16> buffer{};
  BitWriter out(buffer.data());
  out.golomb(9, 2);
  out.bits(0, 3);
  out.golomb(4095, 0);
  EXPECT_EQ(numbers(out.finish()), (std::vector{0b10110, 0x00, 0xf0, 0xff, 0x00, 0x00, 0x00}));
}

TEST(Bits, AnyValuesComeBack) {
  Random random({1});
  const auto any = [&] { return static_cast<Lane>(random.next()) >> random.below(32); };
  for (int round = 0; round < 2000; ++round) {
    const std::array<Lane, 4> values = {any(), any(), any(), round == 0 ? INT32_MIN : any()};
    std::array<Lane, 4> expected = {any(), any(), any(), any()};
    const auto count = static_cast<std::uint32_t>(round == 0 ? -1 : any());
    std::array<std::byte, 64> buffer{};
    BitWriter out(buffer.data());
    const auto order = static_cast<int>(random.below(max_golomb_order + 1));
    out.small(count);
    out.golomb(count, order);
    out.differences(values.data(), expected.data(), 4);
    const Bytes bytes = out.finish();
    BitReader cut(bytes.first(bytes.size() - 1));
    BitReader in(bytes);
    ASSERT_EQ(in.small(), count);
    ASSERT_EQ(in.golomb(order), count);
    in.differences(expected.data(), 4);
    ASSERT_EQ(expected, values);
    ASSERT_FALSE(in.failed());
    cut.small();
    cut.golomb(order);
    cut.differences(expected.data(), 4);
    ASSERT_TRUE(cut.failed());
  }
}

TEST(SequenceWindow, AgreesWithASet) {
  Random random({2});
  SequenceWindow window, filter;
  std::set<std::int64_t> members, filtered;
  for (std::int64_t now = 200; now < 4000; now += random.chance(0.02) ? random.below(150) : 1) {
    for (auto [bits, set] : {std::pair{&window, &members}, std::pair{&filter, &filtered}}) {
      const std::int64_t number = now - random.below(random.chance(0.1) ? 140 : 5);
      bits->add(number);
      set->insert(number);
      set->erase(set->begin(), set->upper_bound(*set->rbegin() - SequenceWindow::size));
    }
    const std::int64_t probe = now - random.below(140);
    ASSERT_EQ(window.contains(probe), members.contains(probe));
    const auto after = members.upper_bound(probe);
    const std::int64_t before = after == members.begin() ? -1 : *std::prev(after);
    ASSERT_EQ(window.last_up_to(probe), before);
    if (before >= 0) {
      ASSERT_EQ(window.first_after(before), after == members.end() ? -1 : *after);
    }
    const bool allowed = filtered.contains(probe) || probe <= filter.newest() - SequenceWindow::size;
    ASSERT_EQ(window.within(filter).contains(probe), members.contains(probe) && allowed);
  }
}

struct Spinner {
  Vec3d position{1e5, -1e5, 3000};
  Quat orientation;
  Vec3f velocity{130, 20, -5};
  Vec3f spin{1.5F, 0.25F, -0.125F};
  Vec3f stick;
  std::int32_t health = 0;
};

EntityType spinner_type() {
  return entity_type<Spinner>(
      "spinner",
      {field("p", &Spinner::position).as(Role::position), field("q", &Spinner::orientation).as(Role::orientation),
       field("v", &Spinner::velocity).as(Role::velocity), field("w", &Spinner::spin).as(Role::angular_velocity),
       field("stick", &Spinner::stick), field("health", &Spinner::health)});
}

TEST(StateCodec, SteadyMotionIsPredictedAndCostsAFewBits) {
  const EntityType type = spinner_type();
  const Quantiser quantiser(type);
  const StateCodec codec(quantiser, 60);
  Spinner spinner;
  SentLanes baseline{}, state{}, decoded{};
  quantiser.quantise(&spinner, &baseline[header_lanes]);
  spinner.position += Vec3d(spinner.velocity) * 0.2;
  spinner.orientation = Quat::about(normalised(spinner.spin), length(spinner.spin) * 0.2F);
  quantiser.quantise(&spinner, &state[header_lanes]);

  std::array<std::byte, 128> buffer{};
  BitWriter out(buffer.data());
  codec.write(out, state.data(), baseline.data(), 12);
  EXPECT_LE(out.bit_count(), 6 + 7 * 3) << "six flags, and seven lanes within a step of the prediction";
  BitReader in(out.finish());
  codec.read(in, decoded.data(), baseline.data(), 12);
  EXPECT_EQ(decoded, state);
  Spinner received;
  quantiser.dequantise(&decoded[header_lanes], &received);
  EXPECT_LT(length(received.position - spinner.position), 1e-3);
}

TEST(StateCodec, AVelocityThatTurnsWithTheBodyIsPredicted) {
  const EntityType type = spinner_type();
  const Quantiser quantiser(type);
  const auto bits_for_turn = [&](float velocity_turn_rad) {
    Spinner spinner{.orientation = Quat::about({0, 0.6F, 0.8F}, 2), .spin = {}};
    SentLanes baseline{}, state{};
    quantiser.quantise(&spinner, &baseline[header_lanes]);
    spinner.orientation = Quat::about({0, 0, 1}, 0.2F) * spinner.orientation;
    spinner.velocity = rotate(Quat::about({0, 0, 1}, velocity_turn_rad), spinner.velocity);
    quantiser.quantise(&spinner, &state[header_lanes]);
    std::array<std::byte, 128> buffer{};
    BitWriter out(buffer.data());
    StateCodec(quantiser, 60).write(out, state.data(), baseline.data(), 0);
    return out.bit_count();
  };
  EXPECT_LT(bits_for_turn(0.2F) + 10, bits_for_turn(-0.2F));
}

TEST(StateCodec, AnyStateComesBackAgainstAnyBaselineWithAnySetOfRoles) {
  Random random({4});
  for (int round = 0; round < 3000; ++round) {
    EntityType type = spinner_type();
    for (Field& each : std::span(type.fields).subspan(1)) {
      if (random.chance(0.3)) each.role = Role::none;
      each.step = std::ldexp(1, static_cast<int>(random.below(24)) - 22);
      each.min = each.max = 0;
    }
    const StateCodec codec(Quantiser(type), 10 + static_cast<int>(random.below(247)));
    SentLanes baseline{}, state{}, decoded{};
    const auto any = [&] {
      return random.chance(0.02) ? INT32_MIN : static_cast<Lane>(random.next()) >> random.below(32);
    };
    const double changing = random.uniform(0, 1);
    for (std::size_t lane = 0; lane < codec.lane_count(); ++lane) {
      baseline[lane] = any();
      state[lane] = wrapping_add(baseline[lane], random.chance(changing * changing) ? any() : 0);
    }
    const auto elapsed = static_cast<Tick>(random.below(300));
    std::array<std::byte, max_record_bytes> buffer{};
    BitWriter out(buffer.data());
    codec.write(out, state.data(), baseline.data(), elapsed);
    ASSERT_LE(out.bit_count(), 48 * codec.lane_count());
    out.bits(0x5a, 8);
    BitReader in(out.finish());
    codec.read(in, decoded.data(), baseline.data(), elapsed);
    ASSERT_EQ(decoded, state);
    ASSERT_EQ(in.bits(8), 0x5a);
  }
}

TEST(RecordHeads, AnyListComesBack) {
  Random random({5});
  for (int round = 0; round < 200; ++round) {
    const int youngest = 1 + static_cast<int>(random.below(60)), stride = 1 + round % 2;
    std::array<std::byte, 2000> buffer{};
    BitWriter out(buffer.data());
    RecordHeads written(out, youngest, stride == 2);
    std::vector<std::tuple<int, RecordKind, int>> sent, received;
    for (std::size_t slot = random.below(3); slot < max_entities;
         slot += 1 + (random.below(9000) >> random.below(14))) {
      RecordHead head{static_cast<std::uint16_t>(slot), static_cast<RecordKind>(random.below(4))};
      if (head.kind == RecordKind::delta) head.baseline_age = youngest + stride * static_cast<int>(random.below(30));
      written.write(out, head);
      sent.emplace_back(head.slot, head.kind, head.baseline_age);
    }
    const std::size_t bits_before = out.bit_count();
    RecordHeads::write_end(out);
    ASSERT_EQ(out.bit_count() - bits_before, RecordHeads::end_bits);
    BitReader in(out.finish());
    RecordHeads read(in);
    for (RecordHead head; read.read(in, head);) received.emplace_back(head.slot, head.kind, head.baseline_age);
    ASSERT_EQ(received, sent);
    ASSERT_FALSE(in.failed());
  }
}

TEST(InputCodec, AnyRunOfViewsAndControlsComesBack) {
  const testing::ShootingRange game;
  const MatchContext context(game, {.policy = Policy::rewind}, 1, std::pmr::new_delete_resource());
  const InputCodec codec(context);
  Random random({3});
  std::vector<WireInput> inputs = {codec.start(10'000)};
  std::vector<std::byte> buffer(100'000);
  BitWriter out(buffer.data());
  for (int i = 0; i < 1000; ++i) {
    WireInput next = inputs.back();
    next.view = {next.view.newest + random.below(50) - 10,
                 static_cast<std::uint32_t>(random.next()) >> random.below(32) | 1,
                 static_cast<Lane>(random.below(2000))};
    next.lanes[random.below(context.input.lane_count())] = static_cast<Lane>(random.next());
    codec.write(out, next, inputs.back());
    inputs.push_back(next);
  }
  out.flag(false);
  BitReader in(out.finish());
  WireInput input = inputs[0];
  for (const WireInput& sent : std::span(inputs).subspan(1)) {
    ASSERT_TRUE(codec.read(in, input));
    ASSERT_EQ(std::tie(input.view.newest, input.view.mask, input.view.delay, input.lanes),
              std::tie(sent.view.newest, sent.view.mask, sent.view.delay, sent.lanes));
  }
  EXPECT_FALSE(codec.read(in, input));
  EXPECT_FALSE(in.failed());
}

// Packing grows most when words with no zero byte alternate with words that have two.
TEST(Packets, TheFullestSnapshotFitsADatagram) {
  std::vector<std::byte> payload(max_payload_bytes, std::byte{0xaa});
  for (std::size_t i = 8; i + 1 < payload.size(); i += 16) payload[i] = payload[i + 1] = std::byte{0};
  // Two records, of 254 and 206 bytes.
  payload[0] = payload[256] = std::byte{0x80};
  payload[1] = std::byte{254};
  payload[257] = std::byte{206};
  constexpr std::int64_t large = max_tick - 2;
  PacketBuffer buffer;
  const Bytes bytes = encode(SnapshotPacket{~0U,
                                            large,
                                            0xffff,
                                            ~0U,
                                            -1,
                                            large,
                                            large + 0xffffffff,
                                            Bytes(payload).subspan(464),
                                            {large, large, Bytes(payload).first(464)},
                                            SeatReport{1, -1, ~0ULL, ~0ULL, ~0ULL},
                                            255},
                             buffer);
  PacketReader reader;
  const auto decoded = reader.downstream(bytes);
  ASSERT_TRUE(std::holds_alternative<SnapshotPacket>(decoded));
  EXPECT_EQ(numbers(std::get<SnapshotPacket>(decoded).entities), numbers(Bytes(payload).subspan(464)));
  EXPECT_EQ(std::get<SnapshotPacket>(decoded).number, large);
  for (std::size_t size = 0; size < bytes.size(); size += 37)
    EXPECT_EQ(reader.downstream(bytes.first(size)).index(), 0);
}

TEST(Packets, NoPeerCanSendALongerMessageOrMoreRecordsThanTheLimits) {
  const auto accepted = [](std::size_t record_bytes, int count, bool upstream) {
    RecordList records(std::pmr::new_delete_resource());
    for (int i = 0; i < count; ++i) records.push(std::vector<std::byte>(record_bytes));
    const ReliablePart part{.records = records.bytes()};
    PacketBuffer buffer;
    return upstream ? PacketReader().upstream(encode(InputPacket{.reliable = part}, buffer)).has_value()
                    : PacketReader().downstream(encode(SnapshotPacket{.reliable = part}, buffer)).index() != 0;
  };
  for (const bool upstream : {true, false}) {
    const std::size_t longest = upstream ? 400 : 401;
    EXPECT_TRUE(accepted(longest, 1, upstream));
    EXPECT_FALSE(accepted(longest + 1, 1, upstream));
    EXPECT_TRUE(accepted(0, 470, upstream));
    EXPECT_FALSE(accepted(0, 471, upstream));
  }
}

TEST(Packets, ATinyMessageCannotClaimAHugeSegment) {
  const std::array<std::uint8_t, 5> claim = {0x70, 0xff, 0xff, 0x7f, 0x00};
  EXPECT_FALSE(PacketReader().upstream(std::as_bytes(std::span(claim))));
}

}  // namespace
}  // namespace fairshot::detail
