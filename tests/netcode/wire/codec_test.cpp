#include <gtest/gtest.h>

#include <set>

#include "inputs/input_run.hpp"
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
  StateModel exacting = codec.plain_model();
  exacting.usual_elapsed = 12;
  for (StateModel::LaneModel& lane : exacting.lanes) lane.order = 0;
  codec.write(out, state.data(), baseline.data(), 12, &exacting);
  EXPECT_LE(out.bit_count(), 7 + 7 * 3) << "seven flags, and seven lanes within a step of the prediction";
  BitReader in(out.finish());
  codec.read(in, decoded.data(), baseline.data(), 12, &exacting);
  EXPECT_EQ(decoded, state);
  Spinner received;
  quantiser.dequantise(&decoded[header_lanes], &received);
  EXPECT_LT(length(received.position - spinner.position), 1e-3);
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

struct InputRun : ::testing::Test {
  /// Checks that all that is written comes back, and returns the last tick of it.
  Tick send(Tick first, Tick last, std::size_t max_bytes = max_payload_bytes) {
    buffer.assign(max_bytes + input_run_slack_bytes, {});
    BitWriter out(buffer.data());
    last = write_input_run(context, inputs, first, last, 8 * max_bytes, out);
    bytes = out.finish();
    EXPECT_LE(bytes.size(), max_bytes);
    InputRunReader run(context, bytes, first);
    for (Tick tick = last; tick >= first; --tick) {
      const WireInput sent = inputs.at(tick), &got = run.input();
      EXPECT_EQ(run.tick(), tick);
      EXPECT_EQ(std::tie(got.view.newest, got.view.mask, got.view.delay, got.press_fraction, got.lanes),
                std::tie(sent.view.newest, sent.view.mask, sent.view.delay, sent.press_fraction, sent.lanes));
      EXPECT_EQ(run.step_back(), tick > first);
    }
    EXPECT_EQ(run.failed(), last < first);
    return last;
  }

  const testing::ShootingRange game;
  const MatchContext context{game, {.policy = Policy::rewind}, 1, std::pmr::new_delete_resource()};
  InputRing inputs{context, 64};
  std::vector<std::byte> buffer;
  Bytes bytes;
};

TEST_F(InputRun, AnyViewsAndControlsComeBackAsFarAsTheyFit) {
  Random random({3});
  const auto any = [&] { return static_cast<Lane>(random.next()) >> random.below(32); };
  int cut_short = 0;
  for (int round = 0; round < 300; ++round) {
    const Tick first = 10'000 + round, last = first + random.below(64);
    const double wildness = random.uniform(0, 0.5);
    WireInput input{.view = {first, 0x55555555}};
    const Lane sweep = any();
    for (Tick tick = first; tick <= last; ++tick) {
      const std::uint32_t advance = random.below(4);
      input.view = {input.view.newest + advance, input.view.mask << advance | 1, input.view.delay};
      if (random.chance(wildness)) input.view = {tick + any() / 4, static_cast<std::uint32_t>(any()) | 1, any()};
      if (random.chance(wildness)) input.press_fraction = any();
      if (random.chance(wildness)) input.lanes[random.below(context.input.lane_count())] = any();
      input.lanes[0] = wrapping_add(input.lanes[0], sweep);
      inputs.put(tick, input);
    }
    ASSERT_EQ(send(first, last, 4000), last);
    const std::size_t whole_bytes = bytes.size(), room_bytes = random.below(2 * whole_bytes);
    ASSERT_EQ(send(first, last, room_bytes) == last, room_bytes >= whole_bytes);
    cut_short += room_bytes < whole_bytes ? 1 : 0;
  }
  EXPECT_GT(cut_short, 100);
}

TEST_F(InputRun, ACopyOfHeldControlsAndASteadySweepCostsUnderThreeBits) {
  for (Tick tick = 1000; tick < 1064; ++tick) {
    inputs.put(tick, {{tick / 2 * 2 - 12, 0x55555555, 200}, 5, {static_cast<Lane>(3 * tick), 1, 1}});
  }
  send(1063, 1063);
  const std::size_t one_input_bytes = bytes.size();
  send(1000, 1063);
  EXPECT_LT(8 * (bytes.size() - one_input_bytes), 63 * 3);
}

TEST_F(InputRun, CannotClaimMoreInputsThanItHasBits) {
  buffer.assign(64, {});
  BitWriter out(buffer.data());
  out.golomb(1'000'000, 3);
  EXPECT_TRUE(InputRunReader(context, buffer, 0).failed());
}

TEST(Packets, EveryFieldOfAnInputPacketComesBack) {
  Random random({6});
  const auto any = [&](int bits) { return random.chance(0.3) ? 0 : random.next() >> (63 - random.below(bits)); };
  std::vector<std::byte> payload(max_payload_bytes, std::byte{0xaa});
  for (std::size_t i = 8; i + 1 < payload.size(); i += 16) payload[i] = payload[i + 1] = std::byte{0};
  payload[0] = std::byte{100};
  for (int round = 0; round < 500; ++round) {
    InputPacket sent{static_cast<std::uint32_t>(any(32)), static_cast<Tick>(any(48)), static_cast<Tick>(any(48))};
    sent.reliable.ack = any(48);
    for (auto* each : {&sent.checksums.controlled, &sent.welcome_digest, &sent.time_revision}) *each = any(32);
    for (auto* each : {&sent.checksums.shared, &sent.heard_number, &sent.heard_at_ms, &sent.timeline}) *each = any(16);
    if (round % 2 == 0) sent.reliable = {sent.reliable.ack, any(48), Bytes(payload).first(101)};
    const Bytes rest = Bytes(payload).subspan(sent.reliable.records.size() + parcel_envelope_bytes);
    sent.inputs = rest.first(random.below(rest.size()));
    if (round % 3 == 0) sent.parcel = Parcel{~0U, {~0U, 0xffff, ~0U}, {}, rest.subspan(sent.inputs.size())};

    const auto fields = [](const InputPacket& p) {
      return std::tuple(p.epoch, p.sequence, p.first_tick, numbers(p.inputs), p.reliable.ack, p.reliable.first,
                        numbers(p.reliable.records), p.checksums.controlled, p.checksums.shared, p.heard_number,
                        p.heard_at_ms, p.welcome_digest, p.timeline, p.time_revision,
                        p.parcel ? numbers(p.parcel->payload) : std::vector{-1});
    };
    PacketBuffer buffer;
    PacketReader reader;
    const Bytes bytes = encode(sent, buffer);
    ASSERT_EQ(fields(reader.upstream(bytes).value()), fields(sent));
    ASSERT_FALSE(reader.upstream(bytes.first(bytes.size() - sent.inputs.size() - 1)));
  }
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
  EXPECT_EQ(PacketReader().downstream(std::as_bytes(std::span(claim))).index(), 0);
}

}  // namespace
}  // namespace fairshot::detail
