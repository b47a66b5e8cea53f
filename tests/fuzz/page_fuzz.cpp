// What pages send to `fairshot play`. Each line is a message. Its first byte picks one of three pages and how much time
// passes first, and a line with no more than that closes the page and opens another.
#include <cstdlib>
#include <sstream>

#include "arcade/playable/playable_arcade.hpp"
#include "rooms/lobby.hpp"

namespace {

using namespace fairshot;
using namespace fairshot::playground;

constexpr int most_messages = 40;

class CheckedSockets final : public Sockets {
  void send_text(SocketId /*socket*/, std::string text) override {
    if (!Json::accept(text)) std::abort();
  }
  void send_binary(SocketId /*socket*/, std::string bytes) override {
    if (bytes.size() % 8 != 0) std::abort();
  }
  void refuse(SocketId /*socket*/) override {}
};

const std::vector<RoomPlan>& fuzzed_rooms() {
  const auto arcade = [](const char* name) {
    return GameMaker{name, [name](const MatchSetup& setup, Options& world) {
                       return std::make_unique<sim::PlayableArcade>(setup, world, name);
                     }};
  };
  static const std::vector<GameMaker> games = {arcade("arena"), arcade("space")};
  static std::ostringstream notes;
  static const std::vector<RoomPlan> rooms = read_room_plans("", {games, {"duration_s=8", "world.lives=1"}}, notes);
  return rooms;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines(std::string(reinterpret_cast<const char*>(data), std::min(size, max_request_bytes)));
  std::ostringstream printed;
  CheckedSockets sockets;
  // Nothing can be made below a device, so nothing is written.
  ModelFolder models("/dev/null/models");
  ResultShelf shelf({}, printed, printed);
  Lobby lobby({fuzzed_rooms()}, sockets, models, shelf);
  std::array<SocketId, 3> pages{};
  SocketId last_socket = no_socket;
  for (SocketId& page : pages) lobby.opened(page = ++last_socket);

  double now_s = 0;
  std::string line;
  for (int count = 0; count < most_messages && std::getline(lines, line) && !line.empty(); ++count) {
    const auto lead = static_cast<unsigned char>(line[0]);
    SocketId& page = pages[lead % pages.size()];
    for (int step = 0; step < lead % 10; ++step) lobby.advance(now_s += lead < 128 ? 0.1 : 5);
    if (line.size() > 1) {
      lobby.received(page, std::string_view(line).substr(1), now_s);
    } else {
      lobby.closed(page, now_s);
      lobby.opened(page = ++last_socket);
    }
  }
  lobby.end_matches();
  // No message may end a match for the others.
  if (shelf.has_failed()) std::abort();
  return 0;
}
