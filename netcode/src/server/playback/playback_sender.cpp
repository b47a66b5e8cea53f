#include "server/playback/playback_sender.hpp"

#include "support/errors.hpp"

namespace fairshot::detail {

PlaybackSender::PlaybackSender(const MatchContext& context, const EntityStore& store, const Connections& connections)
    : context_(context),
      store_(store),
      connections_(connections),
      is_on_(context.description.playback_s > 0),
      archive_(context, store, connections),
      pending_(context.memory),
      buffer_(context.memory) {}

std::optional<Error> PlaybackSender::check_request(ChannelId id, const PlaybackRequest& request) const {
  const Description& description = context_.description;
  if (id >= description.channels.size()) return Error{"the description has no such channel"};
  const Channel& channel = description.channels[id];
  if (!channel.message.initial_state.empty() || !channel.reliable || channel.senders == Senders::clients)
    return Error{"a playback needs a reliable channel of plain bytes on which the server may send"};
  const double span_s = request.before_s + request.after_s;
  return error_unless(request.before_s >= 0 && request.after_s >= 0 && span_s > 0 && span_s <= description.playback_s,
                      "a playback's before_s and after_s must not be negative, and must add up to more than 0 and at "
                      "most Description::playback_s");
}

bool PlaybackSender::request(ClientId receiver, ChannelId channel, const PlaybackRequest& request) {
  if (const std::optional<Error> error = check_request(channel, request)) {
    context_.game.message_refused(channel, error->message);
    return false;
  }
  if (connections_.find(receiver) == nullptr || connections_.find(request.viewer) == nullptr) return false;
  const Tick last = store_.tick() + context_.timing.ticks(1000 * request.after_s);
  const Tick first = last - context_.timing.ticks(1000 * (request.before_s + request.after_s));
  pending_.push_back({receiver, channel, request.reveals_hidden, {request.viewer, first, last}});
  return true;
}

void PlaybackSender::forget(ClientId client) {
  archive_.forget(client);
  std::erase_if(pending_, [&](const Pending& each) { return each.receiver == client || each.order.viewer == client; });
}

void PlaybackSender::finish_update(const TickOutput& output, World& world) {
  if (!is_on_) return;
  archive_.add_shots(output);
  // One at a time, so that a blast which kills many does not make one long tick.
  const auto due = std::ranges::find_if(pending_, [&](const Pending& each) {
    const ClientArchive* viewer = archive_.find(each.order.viewer);
    return viewer != nullptr && viewer->viewed_through >= each.order.last_tick &&
           archive_.find(each.receiver) != nullptr;
  });
  if (due == pending_.end()) return;
  const Pending pending = *due;
  pending_.erase(due);
  send(pending, world);
}

void PlaybackSender::send(const Pending& pending, World& world) {
  ClipOrder order = pending.order;
  if (!pending.reveals_hidden && context_.game.hides_entities()) order.censor = archive_.find(pending.receiver);
  const std::size_t max_bytes = context_.description.channels[pending.channel].max_bytes;
  while (const std::optional<Clip> clip = cut_clip(context_, archive_, order)) {
    const Bytes message = encode(context_, *clip, buffer_);
    if (message.size() <= max_bytes || clip->first_tick == clip->last_tick()) {
      world.send(pending.receiver, pending.channel, message);
      return;
    }
    // The end is what matters, so the start gives way.
    const double fitting_share = 0.9 * static_cast<double>(max_bytes) / static_cast<double>(message.size());
    order.first_tick = clip->last_tick() -
                       static_cast<Tick>(fitting_share * static_cast<double>(clip->last_tick() - clip->first_tick));
  }
}

}  // namespace fairshot::detail
