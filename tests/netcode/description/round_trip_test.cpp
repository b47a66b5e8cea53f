// Whatever description is accepted arrives right: from a client's input to the server, and on to another client.
#include <gtest/gtest.h>

#include <numbers>

#include "fairshot/client.hpp"
#include "fairshot/server.hpp"

namespace fairshot {
namespace {

/// The input and the state are one struct, which starts with a position. A step copies the rest from the input.
class EchoGame : public Game {
 public:
  explicit EchoGame(const Record& echoed) : described_{.name = "echo", .input = echoed, .types = {{echoed, "echo"}}} {
    described_.types[0].fields.push_back(field("position", &Start::position).as(Role::position));
  }
  const Description& description() const override { return described_; }
  void step(TypeId /*type*/, Step& /*step*/, std::span<const StepItem> items) const override {
    for (const StepItem& item : items) {
      if (item.input != nullptr) std::memcpy(item.state, item.input, described_.input.initial_state.size());
    }
  }

 private:
  struct Start {
    Vec3d position;
  };
  Description described_;
};

class EchoMatch {
 public:
  explicit EchoMatch(const Record& echoed) : game_(echoed), server_(*Server::create(game_)) {
    for (int i = 0; i < 2; ++i) clients_.push_back(*Client::create(game_)), server_.add_client();
    entity_ = server_.world().spawn(0, echoed.initial_state.data(), 0);
  }

  /// Holds an input until every correction has faded. Returns the state on the server, its owner and another client.
  std::array<const void*, 3> echo(const void* input) {
    for (int frame = 0; frame < 60; ++frame) {
      now_s_ += 1.0 / 60;
      server_.update(now_s_);
      for (const OutgoingPacket& packet : server_.outgoing()) clients_[packet.client].receive(packet.bytes, now_s_);
      for (const ClientId id : {0, 1}) {
        clients_[id].update(now_s_, input);
        if (const Bytes packet = clients_[id].outgoing(); !packet.empty()) server_.receive(id, packet, now_s_);
      }
    }
    return {server_.world().find(entity_)->state, clients_[0].frame()[0].state, clients_[1].frame()[0].state};
  }

 private:
  EchoGame game_;
  Server server_;
  std::vector<Client> clients_;
  EntityId entity_;
  double now_s_ = 0;
};

enum Unsized { unsized_last = 70'000 };
enum class Signed : std::int8_t { low = -128 };
enum class Flags : std::uint64_t {};

struct EveryMember {
  Vec3d position;
  signed char tiny = 0;
  char letter = 0;
  char8_t utf8 = 0;
  char16_t utf16 = 0;
  char32_t utf32 = 0;
  wchar_t wide = 0;
  short degrees = 0;
  unsigned mask = 0;
  long offset = 0;
  long long debt = 0;
  unsigned long long account = 0;
  Unsized unsized{};
  Signed sign{};
  Flags flags{};
  std::byte raw{};
  EntityId target;
  std::array<std::array<std::int16_t, 2>, 2> grid{};
  std::uint64_t keys[3]{};
  Vec3<int> cell;

  bool operator==(const EveryMember&) const = default;
};

TEST(RoundTrip, EveryTypeOfMemberArrivesExactly) {
  using E = EveryMember;
  EchoMatch match(record<E>(
      {field("tiny", &E::tiny), field("letter", &E::letter), field("utf8", &E::utf8), field("utf16", &E::utf16),
       field("utf32", &E::utf32), field("wide", &E::wide), field("degrees", &E::degrees).range(-100, 100),
       field("mask", &E::mask), field("offset", &E::offset), field("debt", &E::debt), field("account", &E::account),
       field("unsized", &E::unsized), field("sign", &E::sign), field("flags", &E::flags), field("raw", &E::raw),
       field("target", &E::target), field("grid", &E::grid), field("keys", &E::keys), field("cell", &E::cell)}));
  const E sent{{},
               -128,
               '\xe9',
               0xff,
               0xffff,
               0xffffffff,
               L'\x20ac',
               -5,
               0x80000001,
               -7,
               INT64_MIN + 1,
               UINT64_MAX - 1,
               unsized_last,
               Signed::low,
               Flags{0x8000000000000001},
               std::byte{0x80},
               {0xfffe, 0xffff},
               {{{-32768, 32767}, {-1, 1}}},
               {(1ULL << 53) + 1, UINT64_MAX, 0xffffffff},
               {INT32_MIN, INT32_MAX, -1}};
  for (const void* state : match.echo(&sent)) EXPECT_TRUE(*static_cast<const E*>(state) == sent);
}

/// A random field, with a way to draw its values and to judge what arrives. Neither uses the library's arithmetic.
struct RandomField {
  Field field;
  std::function<void(std::byte* value)> draw;
  std::function<void(const std::byte* sent, const std::byte* arrived)> expect;
  std::size_t value_bytes;
};

template <typename T>
struct Single {
  T value{};
};

template <typename T>
RandomField typed_field(Field described, auto draw, auto expect) {
  return {std::move(described), [=](std::byte* value) { new (value) T(draw()); },
          [=](const std::byte* sent, const std::byte* arrived) {
            expect(*reinterpret_cast<const T*>(sent), *reinterpret_cast<const T*>(arrived));
          },
          sizeof(T)};
}

template <typename T>
RandomField random_integer(Random& random) {
  const auto any = [&random] {
    const auto value = static_cast<T>(random.chance(0.2) ? random.below(2) : random.next() >> random.below(64));
    const auto far = static_cast<T>(value ^ std::numeric_limits<T>::max());
    return std::array{value, static_cast<T>(~value), far, static_cast<T>(~far)}[random.below(4)];
  };
  T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  Field described = field("integer", &Single<T>::value);
  if (random.chance(0.5)) {
    std::tie(low, high) = std::minmax({any(), any()});
    described = std::move(described).range(low, high);
  }
  if (random.chance(0.5)) described = std::move(described).counted();
  return typed_field<T>(
      described, [=, &random] { return random.chance(0.7) ? std::clamp(any(), low, high) : any(); },
      [=](T sent, T arrived) {
        const T end = std::clamp(sent, low, high);
        if (end == sent || std::abs(static_cast<double>(end)) < 0x1p53) {
          EXPECT_EQ(arrived, end);
        } else {
          EXPECT_DOUBLE_EQ(static_cast<double>(arrived), static_cast<double>(end));
        }
      });
}

template <typename T>
RandomField random_real(Random& random) {
  Field described = field("real", &Single<T>::value);
  described.blend = std::array{Blend::snap, Blend::count, Blend::linear, Blend::angle}[random.below(4)];
  const bool is_angle = described.blend == Blend::angle;
  const double scale = is_angle ? 10 : std::pow(10, random.uniform(-3, 6));
  const double low = scale * random.uniform(-1, 1), high = low + scale * random.uniform(0, 2);
  const double step = scale * std::pow(10, random.uniform(-5, 0.3));
  return typed_field<T>(
      std::move(described).range(low, high).precision(step),
      [=, &random] { return static_cast<T>(random.uniform(low, high)); },
      [=](double sent, double arrived) {
        const double noise = scale * 1e-5, turn = 2 * std::numbers::pi;
        // An end of the range may lie almost a whole step beyond the last value that can be sent.
        const bool is_near_end = sent < low + step || sent > high - step;
        if (!is_angle) {
          EXPECT_NEAR(arrived, sent, (is_near_end ? step : step / 2) + noise);
        } else {
          // The input may be rounded past the end of its turn, and is then wrapped and rounded again as a state.
          EXPECT_NEAR(std::remainder(arrived - sent, turn), 0, 1.5 * step + noise);
        }
      });
}

RandomField random_rotation(Random& random) {
  const double step = std::pow(2, random.uniform(-20, -4));
  return typed_field<Quat>(
      field("rotation", &Single<Quat>::value).range(random.uniform(-3, -0.5), random.uniform(0.5, 3)).precision(step),
      [&random] {
        const auto part = [&] { return static_cast<float>(random.normal()); };
        return normalised(Quat{part(), part(), part(), part()});
      },
      [=](Quat sent, Quat arrived) { EXPECT_NEAR(std::abs(dot(sent, arrived)), 1, 4 * step * step + 1e-5); });
}

RandomField random_text(Random& random) {
  return typed_field<Text<7>>(
      field("text", &Single<Text<7>>::value),
      [&random] {
        std::string text;
        while (random.chance(0.75)) text += std::array{"a", "<", "\u00e9", "\u20ac", "\U0001f600"}[random.below(5)];
        return Text<7>(text);
      },
      [](const Text<7>& sent, const Text<7>& arrived) { EXPECT_EQ(std::memcmp(&sent, &arrived, sizeof sent), 0); });
}

RandomField random_field(Random& random, bool may_be_list);

/// Its items are of any other kind, or are lists themselves. What is sent has rubbish in its spare room.
RandomField random_list(Random& random) {
  const RandomField item = random_field(random, random.chance(0.3));
  const std::size_t capacity = 1 + random.below(4), stride = (item.value_bytes + 7) / 8 * 8;
  const std::size_t size = 8 + capacity * stride;
  Field described = field("list", &Single<List<char, 1>>::value);
  described.count = size;
  described.items = {static_cast<std::uint16_t>(capacity), 8, static_cast<std::uint16_t>(stride)};
  described.item_fields = {item.field};
  return {described,
          [=, &random](std::byte* value) {
            const std::uint16_t length = random.below(capacity + 1);
            std::fill_n(value, size, std::byte{0xab});
            new (value) std::uint16_t(length);
            for (std::size_t i = 0; i < length; ++i) item.draw(value + 8 + i * stride);
          },
          [=](const std::byte* sent, const std::byte* arrived) {
            const std::size_t length = *reinterpret_cast<const std::uint16_t*>(sent);
            ASSERT_EQ(*reinterpret_cast<const std::uint16_t*>(arrived), length);
            for (std::size_t i = 0; i < length; ++i) item.expect(sent + 8 + i * stride, arrived + 8 + i * stride);
            EXPECT_EQ(std::count(arrived + 8 + length * stride, arrived + size, std::byte{0}),
                      (capacity - length) * stride);
          },
          size};
}

RandomField random_field(Random& random, bool may_be_list) {
  constexpr std::array makers = {random_integer<std::int8_t>,
                                 random_integer<std::uint8_t>,
                                 random_integer<std::int16_t>,
                                 random_integer<std::uint16_t>,
                                 random_integer<std::int32_t>,
                                 random_integer<std::uint32_t>,
                                 random_integer<std::int64_t>,
                                 random_integer<std::uint64_t>,
                                 random_real<float>,
                                 random_real<float>,
                                 random_real<double>,
                                 random_rotation,
                                 random_text};
  return may_be_list && random.chance(0.25) ? random_list(random) : makers[random.below(makers.size())](random);
}

/// Adds random fields to `echoed`, and keeps those that `check` accepts.
std::vector<RandomField> add_random_fields(Random& random, Record& echoed) {
  std::vector<RandomField> fields;
  while (fields.size() < 5) {
    RandomField added = random_field(random, true);
    const std::size_t length = added.field.has_items() ? 1 : 1 + random.below(3);
    added.field.count *= length;
    added.field.offset = echoed.initial_state.size();
    Record grown = echoed;
    grown.fields.push_back(added.field);
    grown.initial_state.resize(added.field.offset + (length * added.value_bytes + 7) / 8 * 8);
    for (std::size_t i = 0; i < length; ++i)
      added.draw(&grown.initial_state[added.field.offset + i * added.value_bytes]);
    if (check(EchoGame(grown).description())) continue;
    echoed = grown;
    fields.push_back(added);
  }
  return fields;
}

TEST(RoundTrip, AnyAcceptedDescriptionArrivesRight) {
  for (std::uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    Random random({seed});
    Record echoed{std::vector<std::byte>(sizeof(Vec3d))};
    const std::vector<RandomField> fields = add_random_fields(random, echoed);
    const auto for_each_value = [&](auto visit) {
      for (const RandomField& each : fields) {
        SCOPED_TRACE("seed " + std::to_string(seed) + ", the " + each.field.name + " at " +
                     std::to_string(each.field.offset));
        const std::size_t length =
            each.field.has_items() ? 1 : each.field.count / (each.field.blend == Blend::rotation ? 4 : 1);
        for (std::size_t i = 0; i < length; ++i) visit(each, each.field.offset + i * each.value_bytes);
      }
    };
    EchoMatch match(echoed);
    std::vector<std::byte> input = echoed.initial_state;
    for (int change = 0; change < 3; ++change) {
      for_each_value([&](const RandomField& each, std::size_t at) { each.draw(&input[at]); });
      for (const void* state : match.echo(input.data())) {
        for_each_value([&](const RandomField& each, std::size_t at) {
          each.expect(&input[at], static_cast<const std::byte*>(state) + at);
        });
      }
    }
  }
}

}  // namespace
}  // namespace fairshot
