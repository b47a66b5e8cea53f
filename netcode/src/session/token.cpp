// A token's layout is fixed, not a schema's, so that a backend in any language can mint one with libsodium alone.
#include <sodium.h>

#include <algorithm>

#include "fairshot/settings.hpp"
#include "session/crypto.hpp"

namespace fairshot {
namespace {

/// Names the layout's version. It starts the text, and is the ticket's associated data. A token with no data and no
/// hosts has the first layout, which every release reads.
constexpr std::string_view plain_prefix = "fs1.", extended_prefix = "fs2.";
constexpr int token_base64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

constexpr std::size_t secret_bytes = sizeof(SecretKey);
constexpr std::size_t ticket_id_bytes = sizeof(detail::TicketId);
/// The claims are the secret, the expiry, the user, and then the texts.
constexpr std::size_t expiry_at = secret_bytes, user_at = expiry_at + 8, texts_at = user_at + 8;
constexpr std::size_t max_texts_bytes =
    1 + max_room_name_bytes + 1 + max_token_hosts * (1 + max_host_name_bytes) + max_token_data_bytes;
constexpr std::size_t ticket_bytes_without_texts =
    ticket_id_bytes + texts_at + crypto_aead_xchacha20poly1305_ietf_ABYTES;
static_assert(ticket_bytes_without_texts + max_texts_bytes + 160 <= max_packet_bytes, "a hello fits a packet");

bool is_ticket_size(std::size_t bytes) {
  return bytes > ticket_bytes_without_texts && bytes <= ticket_bytes_without_texts + max_texts_bytes;
}

const unsigned char* prefix_chars(std::string_view prefix) {
  return detail::as_chars(std::as_bytes(std::span(prefix)));
}

std::optional<Error> check_name(std::string_view name, const std::string& whose, std::size_t max_bytes) {
  if (!name.empty() && name.size() <= max_bytes) return std::nullopt;
  return Error{"a " + whose + "'s name must have 1 to " + std::to_string(max_bytes) + " bytes"};
}

std::optional<Error> check_claims(const TokenClaims& claims) {
  if (claims.data.size() > max_token_data_bytes) {
    return Error{"a token's data must have at most " + std::to_string(max_token_data_bytes) + " bytes"};
  }
  if (claims.hosts.size() > max_token_hosts) {
    return Error{"a token must name at most " + std::to_string(max_token_hosts) + " hosts"};
  }
  for (const std::string& host : claims.hosts) {
    if (auto error = detail::check_host_name(host)) return error;
  }
  return detail::check_room_name(claims.room);
}

std::string write_extended_texts(const TokenClaims& claims) {
  std::string texts = static_cast<char>(claims.room.size()) + claims.room + static_cast<char>(claims.hosts.size());
  for (const std::string& host : claims.hosts) texts += static_cast<char>(host.size()) + host;
  return texts + claims.data;
}

/// False if they are cut short.
bool read_extended_texts(std::string_view texts, TokenClaims& claims) {
  bool is_whole = true;
  const auto take = [&](std::size_t size) {
    is_whole = is_whole && size <= texts.size();
    std::string front(texts.substr(0, size));
    texts.remove_prefix(front.size());
    return front;
  };
  const auto take_count = [&] { return static_cast<std::uint8_t>(take(1)[0]); };
  claims.room = take(take_count());
  claims.hosts.resize(take_count());
  for (std::string& host : claims.hosts) host = take(take_count());
  claims.data = texts;
  return is_whole;
}

void append_little_endian(std::vector<std::uint8_t>& bytes, std::uint64_t value) {
  for (int shift = 0; shift < 64; shift += 8) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

std::uint64_t little_endian_at(const std::uint8_t* bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 8) value |= std::uint64_t{*bytes++} << shift;
  return value;
}

/// Without what an editor or a terminal adds: a byte-order mark, and white space at the ends.
std::string_view bare_secret(std::string_view text) {
  constexpr std::string_view space = " \t\r\n", byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

}  // namespace

std::string key_text(const SecretKey& key) {
  std::array<char, 2 * secret_bytes + 1> text;
  return sodium_bin2hex(text.data(), text.size(), key.bytes.data(), key.bytes.size());
}

Result<SecretKey> parse_key(std::string_view text) {
  text = bare_secret(text);
  SecretKey key;
  if (text.size() != 2 * secret_bytes ||
      sodium_hex2bin(key.bytes.data(), key.bytes.size(), text.data(), text.size(), nullptr, nullptr, nullptr) != 0) {
    return Error{"a key is 64 hexadecimal digits"};
  }
  if (auto error = detail::check_key(key)) return *error;
  return key;
}

Result<std::string> mint_token(const SecretKey& key, const TokenClaims& claims) {
  if (auto error = detail::check_key(key)) return *error;
  if (auto error = check_claims(claims)) return *error;
  const bool is_plain = claims.data.empty() && claims.hosts.empty();
  const std::string_view prefix = is_plain ? plain_prefix : extended_prefix;
  const std::string texts = is_plain ? claims.room : write_extended_texts(claims);

  const SecretKey secret = random_key();
  std::vector<std::uint8_t> plain(secret.bytes.begin(), secret.bytes.end());
  append_little_endian(plain, static_cast<std::uint64_t>(claims.expires_unix_s));
  append_little_endian(plain, claims.user);
  for (const char letter : texts) plain.push_back(static_cast<std::uint8_t>(letter));

  std::vector<std::uint8_t> token(secret_bytes + ticket_bytes_without_texts + texts.size());
  std::uint8_t* id = std::copy(secret.bytes.begin(), secret.bytes.end(), token.data());
  randombytes_buf(id, ticket_id_bytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(id + ticket_id_bytes, nullptr, plain.data(), plain.size(),
                                             prefix_chars(prefix), prefix.size(), nullptr, id, key.bytes.data());

  std::vector<char> text(sodium_base64_encoded_len(token.size(), token_base64));
  return std::string(prefix) + sodium_bin2base64(text.data(), text.size(), token.data(), token.size(), token_base64);
}

namespace detail {

std::optional<Error> check_room_name(std::string_view name) { return check_name(name, "room", max_room_name_bytes); }
std::optional<Error> check_host_name(std::string_view name) { return check_name(name, "host", max_host_name_bytes); }

Result<Token> parse_token(std::string_view text) {
  text = bare_secret(text);
  if (!text.starts_with(plain_prefix) && !text.starts_with(extended_prefix)) {
    return Error{"this is not a join token, which starts with 'fs1.' or 'fs2.'"};
  }
  text.remove_prefix(plain_prefix.size());

  std::array<std::uint8_t, secret_bytes + ticket_bytes_without_texts + max_texts_bytes> bytes;
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr, token_base64) !=
          0 ||
      size < secret_bytes || !is_ticket_size(size - secret_bytes)) {
    return Error{"the join token is cut short or damaged"};
  }
  Token token;
  std::copy_n(bytes.begin(), secret_bytes, token.secret.bytes.begin());
  const Bytes ticket = std::as_bytes(std::span(bytes).subspan(secret_bytes, size - secret_bytes));
  token.ticket.assign(ticket.begin(), ticket.end());
  return token;
}

std::optional<Ticket> open_ticket(const SecretKey& key, Bytes sealed) {
  if (!is_ticket_size(sealed.size())) return std::nullopt;
  const unsigned char* id = as_chars(sealed);
  std::array<std::uint8_t, texts_at + max_texts_bytes> plain;
  unsigned long long size = 0;
  const auto opens_as = [&](std::string_view prefix) {
    return crypto_aead_xchacha20poly1305_ietf_decrypt(plain.data(), &size, nullptr, id + ticket_id_bytes,
                                                      sealed.size() - ticket_id_bytes, prefix_chars(prefix),
                                                      prefix.size(), id, key.bytes.data()) == 0;
  };
  const bool is_plain = opens_as(plain_prefix);
  if (!is_plain && !opens_as(extended_prefix)) return std::nullopt;
  Ticket ticket;
  std::copy_n(id, ticket_id_bytes, ticket.id.begin());
  std::copy_n(plain.begin(), secret_bytes, ticket.secret.bytes.begin());
  ticket.expires_unix_s = static_cast<std::int64_t>(little_endian_at(&plain[expiry_at]));
  ticket.user = little_endian_at(&plain[user_at]);
  const std::string_view texts(reinterpret_cast<const char*>(plain.data()) + texts_at, size - texts_at);
  if (is_plain) ticket.room = texts;
  if ((!is_plain && !read_extended_texts(texts, ticket)) || check_claims(ticket)) return std::nullopt;
  return ticket;
}

}  // namespace detail
}  // namespace fairshot
