#include "server/connection/connections.hpp"

namespace fairshot::detail {

Connections::Connections(const MatchContext& context, const Hooks& hooks)
    : context_(context),
      hooks_(hooks),
      fingerprint_(fingerprint(context.description)),
      storage_(context.memory),
      by_id_(context.memory),
      open_(context.memory) {}

void Connections::create(ClientId client, Tick tick, const Connection::Inheritance& inherited) {
  const WelcomePacket welcome{.epoch = std::max(++epochs_, inherited.former_epoch + 1),
                              .fingerprint = fingerprint_,
                              .seed = context_.seed,
                              .client = client,
                              .settings = context_.settings};
  by_id_[client] = &storage_[client].emplace(context_, hooks_, welcome, tick, inherited);
  list_open();
}

void Connections::list_open() {
  open_.assign(by_id_.begin(), by_id_.end());
  std::erase(open_, nullptr);
}

ClientId Connections::open(Tick tick) {
  const auto free = static_cast<ClientId>(std::ranges::find(by_id_, nullptr) - by_id_.begin());
  if (free == max_clients) return no_client;
  if (free == by_id_.size()) {
    by_id_.push_back(nullptr);
    storage_.emplace_back();
  }
  create(free, tick, {});
  return free;
}

void Connections::close(ClientId client) {
  assert(find(client) != nullptr);
  by_id_[client] = nullptr;
  storage_[client].reset();
  list_open();
}

void Connections::restart(ClientId client, Tick tick) {
  assert(find(client) != nullptr);
  create(client, tick, by_id_[client]->inheritance());
}

}  // namespace fairshot::detail
