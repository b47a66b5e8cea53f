// Who may sit where: a host's rooms, their seats, and the tokens that have been used up.
#pragma once

#include <map>
#include <unordered_map>

#include "session/messages.hpp"
#include "session/rate_limiter.hpp"

namespace fairshot::detail {

struct HostConnection;

/// A place in a room. It belongs to one token at a time, and outlives connections.
struct SessionSeat {
  Room* room = nullptr;
  ClientId client = no_client;
  std::uint64_t user = anonymous_user;
  TicketId ticket{};
  std::int64_t expires_unix_s = 0;
  std::string room_name, token_data, address;
  Join owner;                            ///< The newest that was accepted.
  HostConnection* connection = nullptr;  ///< Null while the player is away.
  double last_received_s = 0;
  bool kicked = false;
  /// Each connection costs a key exchange.
  RateLimiter resumes{2, 4};
};

class SeatTable {
 public:
  /// Beyond this, the used tokens that expire soonest are forgotten.
  static constexpr std::size_t max_used_tickets = 1 << 16;

  explicit SeatTable(std::pmr::memory_resource* memory)
      : rooms_(memory), seats_(memory), by_client_(memory), by_user_(memory), used_tickets_(memory) {}

  std::optional<Error> add_room(std::string_view name, Room& room);
  /// With null, every room. Their seats are the caller's to release.
  void remove_rooms(const Room* room);
  Room* find_room(std::string_view name) const;

  /// Why the holder of this ticket can neither take a seat nor resume one.
  std::optional<Goodbye> refusal_for(const Ticket& ticket, const Join& join, std::int64_t unix_time_s) const;
  /// For a ticket that has no seat and meets no refusal. Null if the room is full.
  SessionSeat* take(const Ticket& ticket, const Join& join);
  /// Makes the seat this ticket's, and uses up the one that had it.
  void transfer(SessionSeat& seat, const Ticket& ticket);
  /// Frees a seat that has no connection, and tells its room.
  void release(SessionSeat& seat, DisconnectReason reason);
  void forget_expired(std::int64_t unix_time_s);

  /// The seat that this ticket has, or else the one that its user has in its room.
  SessionSeat* find(const Ticket& ticket);
  SessionSeat* find(const Room& room, ClientId client) const;
  std::size_t size() const { return seats_.size(); }

  /// `visit` may release the seat that it is given.
  template <typename Visit>
  void for_each(const Visit& visit) {
    for (auto place = seats_.begin(); place != seats_.end();) visit((place++)->second);
  }

 private:
  /// A room, and a client or a user in it.
  using Place = std::pair<std::uintptr_t, std::uint64_t>;
  struct PlaceHash {
    std::size_t operator()(const Place& place) const noexcept { return place.first + place.second; }
  };
  static Place place_of(const Room* room, std::uint64_t id) { return {reinterpret_cast<std::uintptr_t>(room), id}; }

  void mark_ticket_used(const SessionSeat& seat, DisconnectReason reason);

  std::pmr::map<std::string, Room*, std::less<>> rooms_;
  std::pmr::map<TicketId, SessionSeat> seats_;
  std::pmr::unordered_map<Place, SessionSeat*, PlaceHash> by_client_;
  std::pmr::map<Place, SessionSeat*> by_user_;  ///< Without the anonymous.
  /// By expiry, with the reason why its seat ended.
  std::pmr::map<std::pair<std::int64_t, TicketId>, DisconnectReason> used_tickets_;
};

}  // namespace fairshot::detail
