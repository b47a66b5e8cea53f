#include "fairshot/server.hpp"

#include "server/replication/snapshot_writer.hpp"
#include "server/simulation.hpp"

namespace fairshot {

using namespace detail;

namespace {

/// Of the ticks that one update runs, so that its caller can still read each of them from the history.
constexpr double max_update_s = 1;
/// Sessions give a seat up after this long.
constexpr double max_catch_up_s = 120;

}  // namespace

/// Keeps the clock and the seats, and turns ticks into packets.
class Server::Impl {
 public:
  Impl(Game& game, const ServerConfig& config)
      : hooks(config.hooks),
        context(game, config.settings, config.seed, hooks.memory),
        game_fingerprint(fingerprint(context.description)),
        seat_storage(hooks.memory),
        seats(hooks.memory),
        simulation(context, game, config.first_tick, seats),
        snapshots(context, game, simulation),
        packet_bytes(hooks.memory),
        outgoing(hooks.memory),
        message_bytes(hooks.memory),
        messages(hooks.memory),
        listed(hooks.memory) {
    simulation.on_hit = config.on_hit;
  }

  void open_seat(ClientId client) {
    if (seats[client] != nullptr) simulation.adopt_rounds(*seats[client]);
    seats[client] = &seat_storage[client].emplace(context, hooks, client, ++epochs, simulation.tick());
  }

  /// Tick `t` is due when this reaches `t`.
  double clock(double now_s) const {
    return static_cast<double>(anchor_tick) + (now_s - *anchor_s) * context.timing.tick_hz;
  }
  double due_s(Tick tick) const { return *anchor_s + static_cast<double>(tick - anchor_tick) / context.timing.tick_hz; }

  double behind_s(double now_s) const { return now_s - due_s(simulation.tick() + 1); }

  /// Starts the clock. After a stall the server catches up, since its clients' clocks have run on and cannot go back.
  /// Only if it is too slow for that does it start the clock again.
  void keep_time(double now_s) {
    if (anchor_s) {
      const double was_behind_s = std::exchange(last_behind_s, behind_s(now_s));
      if (last_behind_s <= max_update_s) return;
      const bool gains = was_behind_s <= max_update_s || last_behind_s < was_behind_s - max_update_s / 2;
      if (gains && last_behind_s <= max_catch_up_s) {
        if (was_behind_s <= max_update_s && hooks.log)
          hooks.log("the server fell over a second behind, and catches up");
        return;
      }
      if (hooks.log) hooks.log("the server could not catch up, and gave that time up");
      for (Seat* seat : seats) {
        if (seat != nullptr) seat->inbox.excuse_lead(last_behind_s * context.timing.tick_hz);
      }
    }
    anchor_s = now_s;
    anchor_tick = simulation.tick() + 1;
    last_behind_s = 0;
  }

  int update(double now_s) {
    simulation.output().clear();
    outgoing.clear();
    packet_bytes.clear();
    packet_bytes.reserve(seats.size() * max_packet_bytes);
    collect_messages();
    keep_time(now_s);
    int ticks = 0;
    // The nanosecond forgives a caller who works out the same time with other rounding.
    for (; behind_s(now_s) >= -1e-9 && ticks <= context.timing.tick_hz * max_update_s; ++ticks) {
      const bool is_news = behind_s(now_s) <= max_update_s;
      simulation.run_tick();
      const SnapshotNumber number = context.timing.snapshot_at(simulation.tick());
      if (is_news && context.timing.tick_of(number) == simulation.tick()) send_snapshots(number);
    }
    // Only now has the buffer stopped moving.
    std::size_t offset = 0;
    for (OutgoingPacket& packet : outgoing) {
      packet.bytes = Bytes(packet_bytes).subspan(offset, packet.bytes.size());
      offset += packet.bytes.size();
    }
    return ticks;
  }

  Hooks hooks;
  MatchContext context;
  std::uint64_t game_fingerprint;
  std::pmr::deque<std::optional<Seat>> seat_storage;
  Vector<Seat*> seats;
  std::uint32_t epochs = 0;
  Simulation simulation;
  SnapshotWriter snapshots;
  PacketReader reader;
  std::optional<double> anchor_s;
  Tick anchor_tick = 0;
  double last_behind_s = 0;  ///< At the start of the last update.
  Vector<std::byte> packet_bytes;
  Vector<OutgoingPacket> outgoing;
  Vector<std::byte> message_bytes;
  Vector<ClientMessage> messages;
  Vector<EntityView> listed;

 private:
  void collect_messages() {
    messages.clear();
    message_bytes.clear();
    std::size_t total_bytes = 0;
    for (const Seat* seat : seats) total_bytes += seat != nullptr ? seat->messages.bytes().size() : 0;
    message_bytes.reserve(total_bytes);
    for (Seat* seat : seats) {
      if (seat == nullptr) continue;
      Bytes records = seat->messages.bytes();
      while (const std::optional<Bytes> message = RecordList::take(records)) {
        message_bytes.insert(message_bytes.end(), message->begin(), message->end());
        messages.push_back({seat->id, Bytes(message_bytes).last(message->size())});
      }
      seat->messages.clear();
    }
  }

  void even_out() {
    double slowest_round_trip = 0;
    for (const Seat* seat : seats) {
      if (seat != nullptr) slowest_round_trip = std::max(slowest_round_trip, seat->inbox.round_trips().usual());
    }
    for (Seat* seat : seats) {
      if (seat != nullptr) seat->even_out(slowest_round_trip);
    }
  }

  void send_snapshots(SnapshotNumber number) {
    even_out();
    bool captured = false;
    PacketBuffer buffer;
    for (Seat* seat : seats) {
      if (seat == nullptr || !seat->gets_snapshot(number)) continue;
      if (!std::exchange(captured, true)) {
        simulation.list_owned();
        snapshots.capture(number, seats);
      }
      const Bytes packet =
          seat->has_answered ? encode(snapshot_for(*seat, number), buffer) : encode(welcome_for(*seat), buffer);
      packet_bytes.insert(packet_bytes.end(), packet.begin(), packet.end());
      outgoing.push_back({seat->id, packet});
      seat->note_sent(number, packet.size());
    }
  }

  WelcomePacket welcome_for(const Seat& seat) const {
    return {.epoch = seat.epoch,
            .fingerprint = game_fingerprint,
            .seed = context.seed,
            .client = seat.id,
            .settings = context.settings};
  }

  SnapshotPacket snapshot_for(Seat& seat, SnapshotNumber number) {
    SnapshotPacket packet = seat.start_snapshot(number);
    const std::size_t event_bytes = packet.reliable.records.size();
    const std::size_t max_bytes = max_payload_bytes - event_bytes;
    packet.entities = snapshots.write(seat, std::min(seat.entity_budget_bytes(event_bytes), max_bytes), max_bytes);
    return packet;
  }
};

Result<Server> Server::create(Game& game, const ServerConfig& config) {
  if (std::optional<Error> error = check(game.description())) return *error;
  if (std::optional<Error> error = check(config.settings)) return *error;
  if (config.first_tick < 0 || config.first_tick > max_tick / 2) return Error{"first_tick must be from 0 to 2^47"};
  return Server(std::make_unique<Impl>(game, config));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

ClientId Server::add_client() {
  Vector<Seat*>& seats = impl_->seats;
  const auto free = static_cast<ClientId>(std::find(seats.begin(), seats.end(), nullptr) - seats.begin());
  if (free == max_clients) return no_client;
  if (free == seats.size()) {
    seats.push_back(nullptr);
    impl_->seat_storage.emplace_back();
  }
  impl_->open_seat(free);
  return free;
}

void Server::remove_client(ClientId client) {
  if (impl_->simulation.seat(client) == nullptr) return;
  for (const Entity* entity : impl_->simulation.slots()) {
    if (entity->owner == client) impl_->simulation.set_owner(entity->id, no_client);
  }
  impl_->simulation.adopt_rounds(*impl_->seats[client]);
  impl_->seats[client] = nullptr;
  impl_->seat_storage[client].reset();
}

void Server::restart_client(ClientId client) {
  const Seat* seat = impl_->simulation.seat(client);
  if (seat == nullptr) return;
  // The counts stay, so that restarting hides no violation.
  const SeatStatistics statistics = seat->report();
  const std::uint32_t former_epoch = seat->epoch;
  impl_->open_seat(client);
  impl_->seats[client]->statistics = statistics;
  impl_->seats[client]->former_epoch = former_epoch;
}

void Server::receive(ClientId client, Bytes packet, double now_s) {
  Seat* seat = impl_->simulation.seat(client);
  // What arrives in a stall is for ticks that the server is far from, and would be timed wrongly. Clients repeat it.
  if (seat == nullptr || !impl_->anchor_s || impl_->behind_s(now_s) > max_update_s) return;
  seat->receive(packet, impl_->clock(now_s), impl_->reader);
}

int Server::update(double now_s) { return impl_->update(now_s); }

double Server::next_tick_s() const {
  return impl_->anchor_s ? impl_->due_s(tick() + 1) : -std::numeric_limits<double>::infinity();
}

bool Server::send_message(ClientId client, Bytes message) {
  Seat* seat = impl_->simulation.seat(client);
  EventBuffer buffer;
  return seat != nullptr && message.size() <= max_message_bytes && seat->channel.send(encode(Event(message), buffer));
}

std::span<const OutgoingPacket> Server::outgoing() const { return impl_->outgoing; }
std::span<const ClientMessage> Server::messages() const { return impl_->messages; }
std::span<const FiredRound> Server::fired() const { return impl_->simulation.output().fired; }
std::span<const Hit> Server::hits() const { return impl_->simulation.output().hits; }
std::span<const SettledInput> Server::settled_inputs() const { return impl_->simulation.output().settled; }
std::span<const Clamp> Server::clamps() const { return impl_->simulation.output().clamps; }
World& Server::world() { return impl_->simulation; }
Tick Server::tick() const { return impl_->simulation.tick(); }
const Settings& Server::settings() const { return impl_->context.settings; }

Tick Server::final_tick() const {
  // The newest tick can still be edited through `world()`.
  Tick final = tick() - 1;
  for (const Seat* seat : impl_->seats) {
    if (seat != nullptr) final = std::min(final, seat->inbox.settled_tick());
  }
  return final;
}

std::span<const EntityView> Server::entities_at(Tick tick) {
  impl_->simulation.list(tick, impl_->listed);
  return impl_->listed;
}

SeatStatistics Server::statistics(ClientId client) const {
  const Seat* seat = impl_->simulation.seat(client);
  return seat != nullptr ? seat->report() : SeatStatistics{};
}

}  // namespace fairshot
