// Tickets and the key exchange, as docs/guides/security.md describes them.
#pragma once

#include <vector>

#include "fairshot/token.hpp"

namespace fairshot::detail {

using PublicKey = std::array<std::uint8_t, 32>;
using Proof = std::array<std::uint8_t, 32>;
using TicketId = std::array<std::uint8_t, 24>;

inline const unsigned char* as_chars(Bytes bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

/// In constant time.
bool same_secret(const std::array<std::uint8_t, 32>& a, const std::array<std::uint8_t, 32>& b);
/// Refuses a key that was never set. Also starts libsodium.
std::optional<Error> check_key(const SecretKey& key);
std::optional<Error> check_room_name(std::string_view name);
std::optional<Error> check_host_name(std::string_view name);

/// A token as its holder has it. The secret never goes on the wire, so the ticket is of no use to whoever sees it.
struct Token {
  SecretKey secret;
  std::vector<std::byte> ticket;
};
Result<Token> parse_token(std::string_view text);

/// A ticket as the host reads it.
struct Ticket : TokenClaims {
  TicketId id{};
  SecretKey secret;
};
std::optional<Ticket> open_ticket(const SecretKey& key, Bytes sealed);

struct ChannelKeys {
  SecretKey send, receive;
};

/// One side's part in making one connection's keys.
class KeyExchange {
 public:
  enum class Side : std::uint8_t { client, host };

  explicit KeyExchange(Side side);
  ~KeyExchange();

  const PublicKey& public_key() const { return public_key_; }
  /// They depend on the token's secret, so nobody without it can stand in the middle. Absent for a weak public key.
  std::optional<ChannelKeys> keys(const PublicKey& other, const SecretKey& token_secret) const;

 private:
  Side side_;
  PublicKey public_key_{};
  SecretKey private_key_;
};

/// These let each side drop a forged greeting for the price of a hash.
Proof hello_proof(const SecretKey& token_secret, const PublicKey& client);
Proof offer_proof(const SecretKey& token_secret, const PublicKey& client, const PublicKey& host);

}  // namespace fairshot::detail
