#include "fairshot/server.hpp"

#include "fairshot/shot_log.hpp"
#include "server/judge/judge.hpp"
#include "server/replication/event_router.hpp"
#include "server/replication/replicator.hpp"
#include "server/server_hooks.hpp"
#include "server/tick/server_clock.hpp"
#include "support/invariant.hpp"

namespace fairshot {

using namespace detail;

/// Owns the server's parts, and runs the phases of its ticks.
class Server::Impl {
 public:
  Impl(Game& played, const ServerConfig& config)
      : game(played),
        workers(config.jobs),
        own_hooks(config.hooks, config.jobs != nullptr),
        hooks(own_hooks.hooks()),
        context(game, config.settings, config.seed, hooks.memory),
        clock(context.timing, hooks),
        store(context, config.first_tick, config.flight_s > 0),
        connections(context, hooks, store, clock.scale().map()),
        events(with_room<PendingEvent>(256, hooks.memory)),
        output(hooks.memory),
        playbacks(context, store, connections),
        recorder(context, store, connections, config),
        ledger(context, store, connections, recorder),
        world(context, game, store, connections, events, clock.scale(), playbacks),
        stepper(context, store, connections, world, workers),
        judge(context, game, world, store, connections, events, output, ledger, workers, config.on_hit),
        router(context, world, store, connections),
        replicator(context, world, store, connections, workers),
        message_bytes(hooks.memory),
        messages(hooks.memory),
        listed(hooks.memory),
        removed(hooks.memory),
        shot_log(context.description) {}

  Tick next_tick() const { return store.tick() + 1; }

  int update(double now_s) {
    output.clear();
    replicator.clear_packets();
    collect_messages();
    connections.identify_server(now_s);
    clock.advance(now_s, next_tick());
    const ServerTime now = clock.time_at(now_s);
    clock.scale().advance(now.unscaled);
    deferring_seat_ends([&] { world.deliver_messages(); });
    int ticks = 0;
    for (; clock.is_due(now_s, next_tick()) && ticks <= context.timing.tick_hz * ServerClock::max_update_s; ++ticks)
      run_tick(clock.is_current(now_s, next_tick()));
    playbacks.finish_update(output, world);
    if (clock.take_beat(now_s, next_tick(), ticks > 0)) serve_connections(now);
    ledger.finish_update(output);
    recorder.finish_update(output, clock.scale().scale() == 0);
    return ticks;
  }

  void flush_records() {
    output.clear();
    replicator.clear_packets();
    messages.clear();
    ledger.flush();
    recorder.flush();
  }

  ClientId add_client() {
    const ClientId client = connections.open();
    if (client == no_client) return client;
    reset_client(client, false);
    recorder.saver().replace_player(client, store.tick());
    shot_log.name_player(client, {});
    return client;
  }

  // Each job reads the packets of its own clients.
  void receive(std::span<const IncomingPacket> packets, double now_s) {
    // What arrives in a stall is for ticks that the server is far from, and would be timed wrongly. Clients repeat it.
    if (!clock.is_current(now_s, next_tick())) return;
    const ServerTime now = clock.time_at(now_s);
    const std::size_t shares = std::min(Workers::share_count(packets.size(), least_clients), 4 * workers.count());
    workers.for_each_share(connections.id_count(), shares, [&](const Share& share, std::size_t worker) {
      for (const IncomingPacket& packet : packets) {
        if (packet.client < share.first || packet.client >= share.end) continue;
        if (Connection* connection = connections.find(packet.client))
          connection->receive(packet.bytes, now, readers_[worker]);
      }
    });
    // In the first moments of a server, a client can still be won back by a welcome of the one before.
    if (!connections.is_server_new()) return;
    for (const IncomingPacket& packet : packets) {
      Connection* connection = connections.find(packet.client);
      if (connection != nullptr && connection->handshake().is_superseded()) end_seat(packet.client, SeatEnd::restart);
    }
  }

  enum class SeatEnd : std::uint8_t { removal, restart };
  void end_seat(ClientId client, SeatEnd end) {
    if (connections.find(client) == nullptr) return;
    if (defers_seat_ends_) return seats_to_end_.push_back({client, end});
    if (end == SeatEnd::restart) {
      connections.restart(client);
    } else {
      store.for_each_controlled([&](Entity& entity) {
        if (entity.controller == client) store.set_controller(entity, no_client);
      });
      connections.close(client);
    }
    reset_client(client, end == SeatEnd::restart);
    playbacks.forget(client);
  }

  Game& game;
  Workers workers;
  ServerHooks own_hooks;
  const Hooks& hooks;
  MatchContext context;
  ServerClock clock;
  EntityStore store;
  Connections connections;
  EventLog events;
  TickOutput output;
  PlaybackSender playbacks;
  FlightRecorder recorder;
  HitLedger ledger;
  LiveWorld world;
  Stepper stepper;
  Judge judge;
  EventRouter router;
  Replicator replicator;
  Vector<std::byte> message_bytes;
  Vector<ClientMessage> messages;
  Vector<EntityView> listed;
  Vector<EntityId> removed;
  ShotLogFormat shot_log;
  std::string match_name, shot_rows;

 private:
  void reset_client(ClientId client, bool is_same_player) {
    judge.reset_client(client);
    ledger.reset_client(client, is_same_player);
    recorder.reset_client(client, is_same_player);
  }

  /// A tick that makes up for a stall is old news, and is not replicated.
  void run_tick(bool is_news) {
    settle_inputs();
    resimulate();
    step();
    deferring_seat_ends([&] { judge.judge(); });
    router.commit(events);
    if (is_news) replicator.replicate();
    playbacks.finish_tick();
  }

  /// All that goes on in real time, whatever the game's time does.
  void serve_connections(const ServerTime& now) {
    TimeScale& time = clock.scale();
    // After a stall, the ticks before a pause may still have to be run.
    if (time.scale() == 0 && now.ticks < static_cast<double>(next_tick())) {
      game.while_paused(world, time.paused_s());
      store.index_edits();
      router.commit(events);
      replicator.admit_while_paused();
    }
    if (time.has_request()) {
      double notice = 0;
      for (const Connection* each : connections.all()) notice = std::max(notice, each->round_trips().notice_ticks());
      time.schedule(notice);
    }
    if (time.map().revision() > 0 || !context.description.channels.empty()) replicator.send_bulletins(now);
  }

  void settle_inputs() {
    const std::span<Connection* const> all = connections.all();
    const std::size_t shares = Workers::share_count(all.size(), least_clients);
    settled_.resize(std::max(settled_.size(), shares));
    workers.for_each_share(all.size(), shares, [&](const Share& share, std::size_t /*worker*/) {
      Vector<SettledInput>& settled = share.index == 0 ? output.settled : settled_[share.index];
      for (Connection* each : share.of(all)) each->inputs().settle(next_tick(), each->id(), settled);
    });
    for (Vector<SettledInput>& settled : settled_) {
      output.settled.insert(output.settled.end(), settled.begin(), settled.end());
      settled.clear();
    }
  }

  void resimulate() {
    stepper.resimulate();
    give_out_final_steps();
  }

  void step() {
    stepper.step();
    give_out_final_steps();
    game.step_world(world);
    store.settle_attachments();
    store.index_edits();
  }

  // The callback for a hit or a message may end a seat that is still being used.
  template <typename Phase>
  void deferring_seat_ends(Phase phase) {
    defers_seat_ends_ = true;
    phase();
    defers_seat_ends_ = false;
    for (const auto& [client, end] : seats_to_end_) end_seat(client, end);
    seats_to_end_.clear();
  }

  void give_out_final_steps() {
    judge.admit(stepper);
    for (const KeyedEffect& effect : stepper.effects())
      events.push_back({effect, store.journal().controller_at(*store.find(effect.key.entity), effect.key.tick - 1)});
  }

  void collect_messages() {
    messages.clear();
    message_bytes.clear();
    std::size_t total_bytes = 0;
    for (Connection* each : connections.all()) total_bytes += each->channel().messages().size();
    message_bytes.reserve(total_bytes);
    for (Connection* each : connections.all()) {
      Bytes records = each->channel().messages();
      while (const std::optional<Bytes> message = RecordList::take(records)) {
        message_bytes.insert(message_bytes.end(), message->begin(), message->end());
        messages.push_back({each->id(), Bytes(message_bytes).last(message->size())});
      }
      each->channel().clear_messages();
    }
  }

  /// Fewer are not worth a job of reading or settling inputs.
  static constexpr std::size_t least_clients = 64;

  Vector<PacketReader> readers_{workers.count(), hooks.memory};  ///< By worker.
  Vector<Vector<SettledInput>> settled_{hooks.memory};           ///< By share.
  bool defers_seat_ends_ = false;
  Vector<std::pair<ClientId, SeatEnd>> seats_to_end_{hooks.memory};
};

Result<Server> Server::create(Game& game, const ServerConfig& config) {
  if (std::optional<Error> error = check(game.description())) return *error;
  if (std::optional<Error> error = check(config.settings)) return *error;
  if (config.first_tick < 0 || config.first_tick > max_tick / 2) return Error{"first_tick must be from 0 to 2^47"};
  if (config.jobs != nullptr && (config.jobs->workers() < 1 || config.jobs->workers() > max_workers))
    return Error{"a job system must have from 1 to 256 workers"};
  if (!(config.flight_s >= 0 && config.flight_s <= max_flight_s)) return Error{"flight_s must be from 0 to 600"};
  if (config.flight_bytes < min_flight_bytes || config.flight_bytes > max_flight_bytes)
    return Error{"flight_bytes must be from 1 to 256 MiB"};
  if (!(config.refusal_save_interval_s >= 0 && config.refusal_save_interval_s <= 1e6))
    return Error{"refusal_save_interval_s must be from 0 to 1,000,000"};
  return Server(std::make_unique<Impl>(game, config));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

ClientId Server::add_client() { return impl_->add_client(); }
void Server::remove_client(ClientId client) { impl_->end_seat(client, Impl::SeatEnd::removal); }
void Server::restart_client(ClientId client) { impl_->end_seat(client, Impl::SeatEnd::restart); }

void Server::receive(ClientId client, Bytes packet, double now_s) {
  const IncomingPacket only{client, packet};
  impl_->receive({&only, 1}, now_s);
}

void Server::receive(std::span<const IncomingPacket> packets, double now_s) { impl_->receive(packets, now_s); }

int Server::update(double now_s) {
  const int ticks = impl_->update(now_s);
  if (ticks > 0) validate_if_built_to(*this);
  return ticks;
}

double Server::next_tick_s() const { return impl_->clock.wake_s(impl_->next_tick()); }

bool Server::send_message(ClientId client, Bytes message) {
  Connection* connection = impl_->connections.find(client);
  return connection != nullptr && connection->channel().send_message(message);
}

std::span<const OutgoingPacket> Server::outgoing() const { return impl_->replicator.packets(); }
std::span<const ClientMessage> Server::messages() const { return impl_->messages; }
std::span<const FiredRound> Server::fired() const { return impl_->output.fired; }
std::span<const Hit> Server::hits() const { return impl_->output.hits; }
std::span<const SettledInput> Server::settled_inputs() const { return impl_->output.settled; }
std::span<const Clamp> Server::clamps() const { return impl_->output.clamps; }
World& Server::world() { return impl_->world; }
Tick Server::tick() const { return impl_->store.tick(); }
const Settings& Server::settings() const { return impl_->context.settings; }

Tick Server::final_tick() const { return detail::final_tick(impl_->store, impl_->connections); }

std::span<const ContestedHit> Server::contested() const { return impl_->ledger.contested(); }
std::span<const FlightPiece> Server::flight_pieces() const { return impl_->recorder.saver().pieces(); }
std::uint32_t Server::save_flight() { return impl_->recorder.save(); }
void Server::flush_records() { impl_->flush_records(); }

Bytes Server::shot_rows(std::uint64_t match_id, bool with_header) {
  std::string& rows = impl_->shot_rows;
  rows = with_header ? ShotLogFormat::header() : "";
  impl_->shot_log.set_match(impl_->match_name, match_id);
  for (const FiredRound& round : fired()) impl_->shot_log.append(rows, round);
  for (const ContestedHit& hit : contested()) {
    // The last verdicts of a player who has left come in the next update, by when the seat may have been filled.
    if (const auto former_name = impl_->recorder.saver().former_player(hit.client, hit.round.tick)) {
      ShotLogFormat former = impl_->shot_log;
      former.name_player(hit.client, *former_name);
      former.append(rows, hit);
    } else {
      impl_->shot_log.append(rows, hit);
    }
  }
  return std::as_bytes(std::span(rows));
}

void Server::name_match(std::string_view name, std::string_view briefing) {
  impl_->match_name = name;
  impl_->recorder.saver().name_match(name, briefing);
}

void Server::name_player(ClientId client, std::string_view name) {
  if (impl_->connections.find(client) == nullptr) return;
  impl_->shot_log.name_player(client, name);
  impl_->recorder.saver().name_player(client, name);
}

PlayerFairness Server::fairness(ClientId client) const {
  const Connection* connection = impl_->connections.find(client);
  return connection != nullptr ? impl_->ledger.fairness(*connection) : PlayerFairness{};
}

std::span<const EntityView> Server::entities_at(Tick tick) {
  impl_->store.list(tick, impl_->listed);
  return impl_->listed;
}

std::span<const EntityView> Server::entities_at(Tick tick, TypeId type) {
  if (type >= impl_->context.types.size()) return {};
  impl_->store.list(tick, impl_->context.types[type], impl_->listed);
  return impl_->listed;
}

TickChanges Server::changes_at(Tick tick) {
  impl_->store.list_changes(tick, impl_->listed, impl_->removed);
  return {impl_->listed, impl_->removed};
}

Viewpoint Server::viewpoint(ClientId client) const {
  const Connection* connection = impl_->connections.find(client);
  return connection != nullptr ? connection->viewpoint() : Viewpoint{};
}

SeatStatistics Server::statistics(ClientId client) const {
  const Connection* connection = impl_->connections.find(client);
  return connection != nullptr ? connection->statistics() : SeatStatistics{};
}

std::optional<Error> Server::validate() const {
  FAIRSHOT_VALIDATE_PART(impl_->store);
  FAIRSHOT_VALIDATE_PART(impl_->stepper);
  FAIRSHOT_VALIDATE_PART(impl_->judge);
  for (const Connection* each : impl_->connections.all()) {
    FAIRSHOT_INVARIANT(impl_->connections.find(each->id()) == each);
    if (std::optional<Error> broken = each->validate(tick())) return broken;
  }
  return std::nullopt;
}

}  // namespace fairshot
