#include "server/connection/connections.hpp"

namespace fairshot::detail {

Connections::Connections(const MatchContext& context, const Hooks& hooks, EntityStore& store, const TimeMap& time)
    : context_(context),
      hooks_(hooks),
      store_(store),
      time_(time),
      fingerprint_(fingerprint(context.description)),
      first_tick_(store.tick()),
      storage_(context.memory),
      by_id_(context.memory),
      open_(context.memory),
      spawn_slots_(context.memory) {}

void Connections::identify_server(double now_s) {
  if (nonce_ != 0) return;
  nonce_ = static_cast<std::uint32_t>(Random({std::bit_cast<std::uint64_t>(now_s)}).next()) | 1;
  for (Connection* each : open_) each->handshake().set_nonce(nonce_);
}

bool Connections::is_server_new() const {
  constexpr double longest_stray_ms = 5000;
  return store_.tick() - first_tick_ < context_.timing.ticks(longest_stray_ms);
}

void Connections::create(ClientId client, const Connection::Inheritance& inherited) {
  const WelcomePacket welcome{.epoch = std::max(++epochs_, inherited.former_epoch + 1),
                              .fingerprint = fingerprint_,
                              .seed = context_.seed,
                              .client = client,
                              .settings = context_.settings,
                              .first_spawn_slot = spawn_slots_[client].first,
                              .nonce = nonce_};
  by_id_[client] = &storage_[client].emplace(context_, hooks_, time_, welcome, store_.tick(), inherited);
  list_open();
}

void Connections::list_open() {
  open_.assign(by_id_.begin(), by_id_.end());
  std::erase(open_, nullptr);
}

ClientId Connections::open() {
  const auto free = static_cast<ClientId>(std::ranges::find(by_id_, nullptr) - by_id_.begin());
  if (free == max_clients) return no_client;
  if (free == by_id_.size()) {
    by_id_.push_back(nullptr);
    storage_.emplace_back();
    spawn_slots_.push_back(context_.has_step_spawns ? store_.reserve_spawn_slots() : SpawnSlots{});
  }
  create(free, {});
  return free;
}

void Connections::close(ClientId client) {
  assert(find(client) != nullptr);
  by_id_[client] = nullptr;
  storage_[client].reset();
  list_open();
}

void Connections::restart(ClientId client) {
  assert(find(client) != nullptr);
  create(client, by_id_[client]->inheritance());
}

Tick final_tick(const EntityStore& store, const Connections& connections) {
  // The newest tick can still be edited through `world()`.
  Tick final = store.tick() - 1;
  for (const Connection* each : connections.all()) final = std::min(final, each->inputs().settled_tick());
  return final;
}

}  // namespace fairshot::detail
