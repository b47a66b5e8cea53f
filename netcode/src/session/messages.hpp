// The messages of wire/session.capnp as plain structs.
#pragma once

#include <variant>

#include "fairshot/session.hpp"
#include "session/secure_channel.hpp"

namespace fairshot::detail {

struct Hello {
  PublicKey client_key{};
  std::vector<std::byte> ticket;
  Proof proof{};
};
struct Offer {
  PublicKey client_key{}, host_key{};
  Proof proof{};
};
struct BadToken {
  PublicKey client_key{};
};
/// Only a greeting's first three bytes, which every version of the protocol reads alike.
struct OtherVersion {
  std::uint16_t version = protocol_version;
};
using Greeting = std::variant<Hello, Offer, BadToken, OtherVersion>;

/// An empty payload. From the host, it also says that the seat is given.
struct KeepAlive {};
struct Join {
  SecretKey seat_key;
  std::uint64_t instance = 0;
  std::uint32_t attempt = 0;
  bool resuming = false;
  std::optional<std::uint64_t> fingerprint;  ///< Absent to ask for the briefing.
};
struct Briefing {
  std::string bytes;  ///< Cut at `max_briefing_bytes`.
};
struct Goodbye {
  DisconnectReason reason = DisconnectReason::left;
  std::uint64_t fingerprint = 0;
};
using Control = std::variant<KeepAlive, Join, Briefing, Goodbye>;

/// A whole packet, in `buffer`.
Bytes write_greeting(const Greeting& greeting, SealBuffer& buffer);
std::optional<Greeting> read_greeting(Bytes packet);

/// A payload to seal, in `buffer`.
Bytes write_control(const Control& control, SealBuffer& buffer);
std::optional<Control> read_control(Bytes payload);

inline constexpr DisconnectReason last_reason = DisconnectReason::host_draining;

}  // namespace fairshot::detail
