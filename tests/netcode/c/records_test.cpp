// Live fairness, flight recordings and shot logs through the C API.
#include "fairshot/flight.hpp"
#include "netcode/c/outcome.hpp"
#include "support/fort_match.hpp"

namespace fairshot::testing {
namespace {

TEST(CApiRecords, GivesWhatTheCppServerGives) {
  fairshot_server_def def = fairshot_default_server_def();
  def.flight_s = 30;
  FortMatch match(4, {.flight_s = 30}, &def);
  fairshot_server* server = match.c.get();
  match.is_busy = true;
  must(fairshot_server_name_match, server, "fort", nullptr);
  must(fairshot_server_name_player, server, 1, "ann");
  match.cpp.name_match("fort");
  match.cpp.name_player(1, "ann");
  EXPECT_TRUE(fails(FAIRSHOT_NOT_FOUND, "no seat", fairshot_server_name_player, server, 9, "bob"));
  match.play(120);
  std::uint32_t save = 0;
  must(fairshot_server_save_flight, server, &save);
  EXPECT_EQ(save, match.cpp.save_flight());
  must(fairshot_server_flush_records, server);
  match.cpp.flush_records();

  EXPECT_GT(match.cpp.contested().size(), 0);
  EXPECT_EQ(listed(fairshot_server_get_contested, server).size(), match.cpp.contested().size());
  const Bytes rows = match.cpp.shot_rows(7, true);
  EXPECT_EQ(text_of(fairshot_server_get_shot_rows(server, 7, 1)), text_of({rows.data(), rows.size()}));
  for (ClientId client = 0; client < 4; ++client) {
    EXPECT_EQ(fairshot_server_get_fairness(server, client).hits, match.cpp.fairness(client).hits);
    EXPECT_GT(fairshot_server_get_fairness(server, client).rounds, 0);
  }
  std::string file;
  for (const fairshot_flight_piece& piece : listed(fairshot_server_get_flight_pieces, server)) {
    if (piece.save == save) file += text_of(piece.bytes);
  }
  const Flight flight = *read_flight(std::as_bytes(std::span(file)));
  EXPECT_TRUE(flight.is_whole);
  EXPECT_EQ(flight.players.at(1), "ann");
}

}  // namespace
}  // namespace fairshot::testing
