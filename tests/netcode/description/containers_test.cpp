// Text, lists and state with no position, from the description to the screen.
#include <gtest/gtest.h>

#include "match/context.hpp"
#include "support/lobby.hpp"
#include "support/range_match.hpp"

namespace fairshot::testing {
namespace {

TEST(Text, KeepsWholeCharactersAndReplacesWhatIsNotUtf8) {
  EXPECT_EQ(Text<5>("ab\u20ac").view(), "ab\u20ac");
  EXPECT_EQ(Text<5>("abc\u20ac").view(), "abc");
  EXPECT_EQ(Text<8>("\U0010ffff\ud7ff").view(), "\U0010ffff\ud7ff");
  // An overlong form of each length, a surrogate, a character past the last, a cut one and a lone continuation.
  for (const std::string_view bad :
       {"\xc0\xaf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\x80"})
    EXPECT_EQ(Text<8>(bad).view(), std::string(bad.size(), '?'));
}

TEST(List, RefusesMoreThanItsCapacityAndKeepsItsSpareRoomZero) {
  List<std::uint16_t, 3> list{5, 6, 7};
  EXPECT_FALSE(list.push_back(8));
  list.erase(0);
  EXPECT_EQ((std::bit_cast<std::array<std::uint16_t, 4>>(list)), (std::array<std::uint16_t, 4>{2, 6, 7, 0}));
}

Board full_board() {
  Board board;
  for (std::int16_t i = 0; i < 16; ++i) {
    const std::string name(32, static_cast<char>('a' + i));
    board.rows.push_back({{0x7fff, 0x7fff}, Text<32>(name), INT16_MIN, i, 1000, true});
  }
  return board;
}

TEST(Containers, CostOnlyWhatIsUsedAndHasChanged) {
  const Lobby game;
  const detail::MatchContext context(game, {}, 1, std::pmr::new_delete_resource());
  const auto bits = [&](TypeId id, const auto& state, const auto& baseline) {
    const detail::TypeInfo& type = context.types[id];
    detail::SentLanes now{}, before{};
    type.quantise(&state, &now[detail::header_lanes]);
    type.quantise(&baseline, &before[detail::header_lanes]);
    std::array<std::byte, 2 * detail::max_record_bytes> buffer;
    detail::BitWriter out(buffer.data());
    type.codec.write(out, now.data(), before.data(), 1);
    return out.bit_count();
  };
  // Two flags say that the library's own lanes are unchanged, and a guest has a third for its motion.
  EXPECT_EQ(bits(guest_type, Guest{.name = "Ann"}, Guest{.name = "Ann"}), 3 + 1);
  EXPECT_EQ(bits(guest_type, Guest{.name = "Ann"}, Guest{}), 3 + 1 + 5 + 3 * 8);
  const Board full = full_board();
  Board scored = full;
  ++scored.rows[9].deaths;
  EXPECT_EQ(bits(board_type, full, full), 2 + 1);
  EXPECT_EQ(bits(board_type, scored, full), 2 + 1 + 9 + 16 + 5 + 7) << "a length, 16 rows, 5 fields and the change";
  EXPECT_LE(bits(board_type, full, Board{}), 8 * detail::StateCodec::max_bytes(context.types[board_type].quantiser));
  const Bag bag{{1, 2, 3}};
  EXPECT_EQ(context.types[bag_type].exact.packed_bytes(&bag), 2 + 3 * 2);
}

TEST(Containers, AnEditToAListReplacesTheResimulatedOneAsAWhole) {
  const Lobby game;
  const detail::EditMerger merger(game.described.types[bag_type]);
  const Bag before{{1, 2}}, edited{{2}};
  Bag replayed{{1, 2, 3}};
  merger.repeat(detail::EditKind::relative, &before, &before, &replayed);
  EXPECT_TRUE(replayed.items == (Bag{{1, 2, 3}}.items));
  merger.repeat(detail::EditKind::relative, &before, &edited, &replayed);
  EXPECT_EQ(std::memcmp(&replayed, &edited, sizeof edited), 0);
}

struct Oversized {
  List<Text<64>, 16> lines;
};

TEST(Containers, BadDescriptionsAreRefusedAndPeersMustAgreeOnItems) {
  const auto complaint = [](auto spoil) {
    Lobby game;
    spoil(game.described.types);
    EXPECT_NE(fingerprint(game.described), fingerprint(Lobby().described));
    const std::string message = check(game.described).value_or(Error{}).message;
    return message.substr(message.find("type"), 64);
  };
  EXPECT_EQ(complaint([](auto& types) { types[guest_type].fields[1].blend = Blend::count; }),
            "type guest: field name: a text or a list cannot be counted, and ");
  EXPECT_EQ(complaint([](auto& types) { types[board_type].fields[0].item_fields[5].role = Role::alive; }),
            "type board: field rows: field ready: an item's field takes no ro");
  EXPECT_EQ(complaint([](auto& types) { types[bag_type].fields[0].item_fields[0].max = 1e6; }),
            "type bag: field items: each item: its range does not fit its typ");
  EXPECT_EQ(complaint([](auto& types) { types[bag_type].fields[0].items.capacity = 25; }),
            "type bag: field items: it does not lie inside the struct");
  EXPECT_EQ(
      complaint([](auto& types) { types[0] = entity_type<Oversized>("log", {field("lines", &Oversized::lines)}); }),
      "type log: with its texts and lists full it could take 1078 bytes");
  EXPECT_EQ(complaint([](auto& types) { types[rules_type].interaction = Interaction::shared; }),
            "type rules: a shared body needs a field with the role position");
}

/// Two guests at 200 ms, who draw 60 frames a second.
class LobbyMatch : public ::testing::TestWithParam<double> {
 protected:
  struct Seat {
    template <typename State>
    const State& drawn(EntityId id) const {
      const auto found = std::ranges::find(client.frame(), id, &Drawn::id);
      if (found == client.frame().end()) throw std::runtime_error("it is not drawn");
      return found->template as<State>();
    }

    Client client;
    Path up, down;
    EntityId bag, guest;
    LobbyInput input;
  };

  LobbyMatch() : server(*Server::create(game)), rules(spawn(rules_type, Rules{2})) {
    for (int i = 0; i < 2; ++i) {
      const ClientId id = server.add_client();
      const Path path{.delay_s = 0.1, .loss = GetParam()};
      seats.push_back({*Client::create(game), path, path, spawn(bag_type, Bag{}, id),
                       spawn(guest_type, Guest{.rules = rules}, id)});
    }
    play(4);
  }
  EntityId spawn(LobbyType type, const auto& state, ClientId owner = no_client) {
    return server.world().spawn(type, &state, owner);
  }
  void play(double duration_s) {
    for (const double end_s = now_s + duration_s; now_s < end_s; now_s += 1.0 / 60) {
      server.update(now_s);
      for (const OutgoingPacket& packet : server.outgoing())
        seats[packet.client].down.send(packet.bytes, now_s, random);
      for (Seat& seat : seats) {
        seat.down.deliver(now_s, [&](Bytes packet) { seat.client.receive(packet, now_s); });
        seat.client.update(now_s, &seat.input);
        seat.input.pick_up = 0;
        if (!seat.client.outgoing().empty()) seat.up.send(seat.client.outgoing(), now_s, random);
        seat.up.deliver(now_s, [&](Bytes packet) { server.receive(seat.client.id(), packet, now_s); });
      }
    }
  }

  Lobby game;
  Server server;
  EntityId rules;
  std::vector<Seat> seats;
  double now_s = 0;
  Random random{1};
};
INSTANTIATE_TEST_SUITE_P(Containers, LobbyMatch, ::testing::Values(0, 0.2, 0.5));

TEST_P(LobbyMatch, AFullScoreboardAndLongNamesArriveAndFollowTheirEdits) {
  Board board = full_board();
  const EntityId id = spawn(board_type, board);
  seats[0].input.name = "\u00c5sa <b>\U0001f600</b> the very long one";
  for (int edit = 0; edit < 4; ++edit) {
    play(2);
    for (const Seat& seat : seats) {
      EXPECT_TRUE(seat.drawn<Board>(id).rows == board.rows);
      EXPECT_EQ(seat.drawn<Guest>(seats[0].guest).name.view(), seats[0].input.name.view());
    }
    board.rows.erase(3 * edit);
    board.rows[edit].name = seats[0].input.name = "Bo";
    *server.world().edit_as<Board>(id) = board;
  }
}

TEST_P(LobbyMatch, ABagIsPredictedAndReconciledAndOnlyItsOwnerSeesInside) {
  Seat& owner = seats[0];
  const std::uint64_t corrections = owner.client.statistics().corrections;
  for (std::size_t count = 1; count <= 5; ++count) {
    owner.input.pick_up = 1;
    play(0.04);
    EXPECT_EQ(owner.drawn<Bag>(owner.bag).items.size(), count);
  }
  play(2);
  EXPECT_EQ(owner.client.statistics().corrections, corrections);
  Bag& bag = *server.world().edit_as<Bag>(owner.bag);
  bag.items.erase(1);
  const Bag robbed = bag;
  play(2);
  EXPECT_EQ(robbed.items.size(), 4);
  EXPECT_EQ(std::memcmp(&owner.drawn<Bag>(owner.bag), &robbed, sizeof robbed), 0);
  EXPECT_TRUE(seats[1].drawn<Bag>(owner.bag).items.empty());
}

TEST_P(LobbyMatch, StepsFindTheRulesButOnlyGuestsAreNeighbours) {
  Seat& runner = seats[0];
  const std::uint64_t corrections = runner.client.statistics().corrections;
  const auto run_m = [&] {
    const double start_m = runner.drawn<Guest>(runner.guest).position.x;
    play(2);
    return runner.drawn<Guest>(runner.guest).position.x - start_m;
  };
  runner.input.run = true;
  EXPECT_NEAR(run_m(), 4, 0.2);
  server.world().edit_as<Rules>(rules)->speed_mps = 5;
  play(1);
  EXPECT_NEAR(run_m(), 10, 0.3);
  EXPECT_EQ(runner.client.statistics().corrections, corrections);
  EXPECT_EQ(server.world().find(runner.guest)->as<Guest>().neighbours, 1);
}

// A bag is in an earlier slot than its guest, and would put the viewpoint at the origin.
TEST_P(LobbyMatch, InACrowdTheViewpointIsTheGuestsAndAScoreboardKeepsUp) {
  World& world = server.world();
  world.respawn(seats[0].guest, Guest{.position = {5000, 0, 0}});
  std::vector<EntityId> crowd;
  crowd.reserve(600);
  for (int i = 0; i < 600; ++i) crowd.push_back(spawn(guest_type, Guest{.position = {i < 10 ? 5010.0 : 2000, 0, 0}}));
  const EntityId board = spawn(board_type, Board{{{}}});
  play(4);
  std::array<int, 3> lag{};
  for (std::int16_t frame = 0; frame < 240; ++frame) {
    for (const EntityId id : crowd)
      world.edit_as<Guest>(id)->position.z = random.uniform(-1, 1), world.edit_as<Guest>(id)->neighbours = frame;
    world.edit_as<Board>(board)->rows[0].kills = frame;
    play(0.01);
    lag[0] += frame - seats[0].drawn<Guest>(crowd.front()).neighbours;
    lag[1] += frame - seats[0].drawn<Board>(board).rows[0].kills;
    lag[2] += frame - seats[0].drawn<Guest>(crowd.back()).neighbours;
  }
  EXPECT_LT(lag[0], 0.8 * lag[2]);
  EXPECT_LT(lag[1], 0.8 * lag[2]);
}

}  // namespace
}  // namespace fairshot::testing
