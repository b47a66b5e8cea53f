#include "server/flight/flight_saver.hpp"

#include "records/names.hpp"

namespace fairshot::detail {
namespace {

constexpr std::size_t max_waiting_saves = 4, max_briefing_bytes = 60'000;
constexpr std::array<std::byte, flight_record_head_bytes> end_record = {static_cast<std::byte>(FlightRecord::end)};

Bytes bytes_of_text(std::span<const char> text) { return std::as_bytes(text); }

}  // namespace

FlightSaver::FlightSaver(const MatchContext& context, RecordPages& pages)
    : context_(context),
      pages_(pages),
      match_(context.memory),
      briefing_(context.memory),
      players_(context.memory),
      saves_(context.memory),
      pieces_(with_room<FlightPiece>(16, context.memory)) {}

void FlightSaver::name_match(std::string_view name, std::string_view briefing) {
  name = shortened_name(name), briefing = briefing.substr(0, max_briefing_bytes);
  match_.assign(name.begin(), name.end());
  briefing_.assign(briefing.begin(), briefing.end());
}

void FlightSaver::name_player(ClientId client, std::string_view name) {
  name = shortened_name(name);
  players_[client].name.assign(name.begin(), name.end());
}

void FlightSaver::replace_player(ClientId client, Tick tick) {
  while (players_.size() <= client) players_.push_back({Vector<char>(context_.memory), Vector<char>(context_.memory)});
  Player& player = players_[client];
  player.former_name.swap(player.name);
  player.name.clear();
  player.since = tick;
}

std::optional<std::string_view> FlightSaver::former_player(ClientId client, Tick tick) const {
  const Player& player = players_[client];
  if (tick > player.since) return std::nullopt;
  return std::string_view(player.former_name.data(), player.former_name.size());
}

Vector<std::byte> FlightSaver::head_of(const FlightHeader& header) const {
  const Bytes signature = bytes_of_text(flight_signature);
  Vector<std::byte> head(signature.begin(), signature.end(), context_.memory);
  const auto add = [&](FlightRecord kind, Bytes fixed, std::span<const char> text = {}) {
    const std::size_t start = head.size();
    head.resize(start + flight_record_head_bytes + fixed.size() + text.size());
    write_flight_record(&head[start], kind, fixed, bytes_of_text(text));
  };
  const Description& description = context_.description;
  add(FlightRecord::header, message_of(header), shortened_name(description.name));
  add(FlightRecord::match, {}, match_);
  add(FlightRecord::briefing, {}, briefing_);
  for (ClientId client = 0, count = static_cast<ClientId>(players_.size()); client < count; ++client) {
    const Player& player = players_[client];
    std::string name(player.name.begin(), player.name.end());
    if (!player.former_name.empty() && player.since >= header.first_tick)
      name.insert(0, ", then ").insert(0, player.former_name.data(), player.former_name.size());
    add(FlightRecord::player, message_of(client), name);
  }
  for (const EntityType& type : description.types) {
    add(FlightRecord::type, message_of(FlightType{type.sleeps, type.articulated_radius_m > 0}),
        shortened_name(type.name));
    for (const Part& part : type.hull) {
      add(FlightRecord::part, message_of(FlightPart{part.centre, part.size_m, part.orientation, part.id,
                                                    static_cast<std::uint8_t>(part.shape), part.enabled}));
    }
  }
  for (const RoundKind& kind : description.rounds) {
    add(FlightRecord::weapon,
        message_of(FlightWeapon{kind.lifetime_s, kind.instant_range_m, kind.blast_radius_m, kind.swing_half_angle_rad}),
        shortened_name(kind.name));
  }
  return head;
}

std::uint32_t FlightSaver::save(FlightHeader span) {
  const auto waits = [](const Save& each) { return !each.piece.is_last; };
  if (static_cast<std::size_t>(std::ranges::count_if(saves_, waits)) == max_waiting_saves) return 0;
  span.tick_hz = static_cast<std::uint16_t>(context_.timing.tick_hz);
  span.policy = static_cast<std::uint16_t>(context_.settings.policy);
  span.fingerprint = fingerprint(context_.description);
  span.layout = state_layout(context_.description);
  span.seed = context_.seed;
  const ClientId refused = span.refused_client >= 0 ? static_cast<ClientId>(span.refused_client) : no_client;
  saves_.push_back({{++save_count_, refused},
                    span.last_tick,
                    pages_.first_since(span.first_tick - context_.timing.ticks(lead_in_ms)),
                    head_of(span)});
  pages_.hold_from(std::ranges::min_element(saves_, {}, &Save::next_page)->next_page);
  return save_count_;
}

bool FlightSaver::give_out(Save& save, RecordPages::Index& pages_left) {
  const auto give = [&](Bytes bytes) { pieces_.push_back(save.piece), pieces_.back().bytes = bytes; };
  if (!std::exchange(save.has_started, true)) give(save.head);
  save.next_page = std::max(save.next_page, pages_.begin());
  // The last page is still being filled.
  const RecordPages::Index end = save.end_page.value_or(pages_.end() - 1);
  for (; save.next_page < end && pages_left > 0; --pages_left) give(pages_.page(save.next_page++));
  save.piece.is_last = save.end_page && save.next_page >= end;
  if (save.piece.is_last) give(end_record);
  return save.piece.is_last;
}

void FlightSaver::give_out(Tick recorded, bool is_hurried) {
  pieces_.clear();
  // One more than were begun, so that a file catches up with the recorder.
  RecordPages::Index pages_left = 1 + pages_.end() - pages_seen_;
  pages_seen_ = pages_.end();
  if (saves_.empty()) return;
  if (is_hurried) pages_left = INT64_MAX;
  while (!saves_.empty() && saves_.front().piece.is_last) saves_.pop_front();
  for (Save& save : saves_) {
    if (!save.end_page && recorded >= save.last_tick) save.end_page = pages_.end();
  }
  for (Save& save : saves_) {
    if (!give_out(save, pages_left)) break;
  }
  pages_.hold_from(saves_.empty() ? INT64_MAX : std::ranges::min_element(saves_, {}, &Save::next_page)->next_page);
}

}  // namespace fairshot::detail
