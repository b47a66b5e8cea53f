#include "session/seat_table.hpp"

#include <cassert>

namespace fairshot::detail {

std::optional<Error> SeatTable::add_room(std::string_view name, Room& room) {
  if (auto error = check_room_name(name)) return error;
  if (room.briefing().size() > max_briefing_bytes) {
    return Error{"a room's briefing must have at most " + std::to_string(max_briefing_bytes) + " bytes"};
  }
  if (!rooms_.emplace(name, &room).second) return Error{"there is already a room named '" + std::string(name) + "'"};
  return std::nullopt;
}

void SeatTable::remove_rooms(const Room* room) {
  std::erase_if(rooms_, [room](const auto& named) { return room == nullptr || named.second == room; });
}

Room* SeatTable::find_room(std::string_view name) const {
  const auto found = rooms_.find(name);
  return found != rooms_.end() ? found->second : nullptr;
}

std::optional<Goodbye> SeatTable::refusal_for(const Ticket& ticket, const Join& join, std::int64_t unix_time_s) const {
  using enum DisconnectReason;
  if (const auto held = seats_.find(ticket.id); held != seats_.end()) {
    const Join& owner = held->second.owner;
    if (!same_secret(join.seat_key.bytes, owner.seat_key.bytes)) return Goodbye{token_used};
    if (join.resuming && join.instance != owner.instance) return Goodbye{replaced};
  } else if (const auto spent = used_tickets_.find({ticket.expires_unix_s, ticket.id}); spent != used_tickets_.end()) {
    if (!join.resuming) return Goodbye{token_used};
    return Goodbye{spent->second == timed_out ? seat_lost : spent->second};
  } else if (join.resuming) {
    return Goodbye{seat_lost};
  } else if (unix_time_s >= ticket.expires_unix_s) {
    return Goodbye{token_expired};
  }

  const Room* room = find_room(ticket.room);
  if (room == nullptr) return Goodbye{no_such_room};
  const std::uint64_t game = room->game_fingerprint();
  if (join.fingerprint.value_or(game) != game) return Goodbye{wrong_game, game};
  return std::nullopt;
}

SessionSeat* SeatTable::take(const Ticket& ticket, const Join& join) {
  Room* room = find_room(ticket.room);
  assert(room != nullptr && !seats_.contains(ticket.id));
  const ClientId client = room->admit(ticket);
  if (client == no_client) return nullptr;
  SessionSeat& seat = seats_[ticket.id] = {room,        client,      ticket.user, ticket.id, ticket.expires_unix_s,
                                           ticket.room, ticket.data, {},          join};
  if (ticket.user != anonymous_user) by_user_[place_of(room, ticket.user)] = &seat;
  return by_client_[place_of(room, client)] = &seat;
}

void SeatTable::transfer(SessionSeat& seat, const Ticket& ticket) {
  assert(!seats_.contains(ticket.id));
  mark_ticket_used(seat, DisconnectReason::replaced);
  auto node = seats_.extract(seat.ticket);  // So that the seat keeps its address.
  node.key() = node.mapped().ticket = ticket.id;
  node.mapped().expires_unix_s = ticket.expires_unix_s;
  node.mapped().token_data = ticket.data;
  seats_.insert(std::move(node));
}

void SeatTable::mark_ticket_used(const SessionSeat& seat, DisconnectReason reason) {
  if (used_tickets_.size() >= max_used_tickets) used_tickets_.erase(used_tickets_.begin());
  used_tickets_[{seat.expires_unix_s, seat.ticket}] = reason;
}

void SeatTable::release(SessionSeat& seat, DisconnectReason reason) {
  assert(seat.connection == nullptr);
  Room& room = *seat.room;
  const ClientId client = seat.client;
  mark_ticket_used(seat, reason);
  by_client_.erase(place_of(&room, client));
  by_user_.erase(place_of(&room, seat.user));
  seats_.erase(seats_.find(seat.ticket));
  room.unseat(client, reason);
}

void SeatTable::forget_expired(std::int64_t unix_time_s) {
  while (!used_tickets_.empty() && used_tickets_.begin()->first.first <= unix_time_s)
    used_tickets_.erase(used_tickets_.begin());
}

SessionSeat* SeatTable::find(const Ticket& ticket) {
  if (const auto own = seats_.find(ticket.id); own != seats_.end()) return &own->second;
  const auto found = by_user_.find(place_of(find_room(ticket.room), ticket.user));
  return found != by_user_.end() ? found->second : nullptr;
}

SessionSeat* SeatTable::find(const Room& room, ClientId client) const {
  const auto found = by_client_.find(place_of(&room, client));
  return found != by_client_.end() ? found->second : nullptr;
}

}  // namespace fairshot::detail
