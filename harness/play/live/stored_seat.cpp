#include "play/live/stored_seat.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <xxhash.h>

#include <fstream>
#include <iomanip>

namespace fairshot::harness {
namespace {

/// The file's three lines are this, the token and the seat key.
constexpr std::string_view seat_file_format = "fairshot-seat-1";
constexpr std::string_view seat_file_extension = ".seat";

std::string seat_file_prefix(std::string_view identity) {
  return fmt::format("{:016x}-", XXH3_64bits(identity.data(), identity.size()));
}

std::optional<SeatSecrets> read_seat_file(const std::filesystem::path& path) {
  constexpr int longest_word = 4096;
  std::ifstream file(path);
  std::string format, token, key_digits;
  for (std::string* word : {&format, &token, &key_digits}) file >> std::setw(longest_word) >> *word;
  const Result<SecretKey> key = parse_key(key_digits);
  if (format != seat_file_format || !key) return std::nullopt;
  return SeatSecrets{token, *key};
}

}  // namespace

StoredSeat StoredSeat::create(const std::filesystem::path& folder, std::string_view identity, SeatSecrets secrets) {
  const std::string text = fmt::format("{}\n{}\n{}\n", seat_file_format, secrets.token, key_text(secrets.seat_key));
  auto path =
      folder / fmt::format("{}{:.16}{}", seat_file_prefix(identity), key_text(random_key()), seat_file_extension);
  Descriptor lock = make_private_file(path, text).value();
  return {std::move(path), std::move(lock), std::move(secrets)};
}

std::optional<StoredSeat> StoredSeat::reclaim(const std::filesystem::path& folder, std::string_view identity) {
  const auto stale_before = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != seat_file_extension || !entry.is_regular_file(ignored)) continue;
    const bool is_ours = path.filename().string().starts_with(seat_file_prefix(identity));
    if (!is_ours && entry.last_write_time(ignored) >= stale_before) continue;
    const int number = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (number < 0) continue;
    Descriptor lock(number, path.string());
    if (flock(number, LOCK_EX | LOCK_NB) != 0) continue;
    if (!is_ours) {
      std::filesystem::remove(path, ignored);
    } else if (auto secrets = read_seat_file(path)) {
      return StoredSeat(path, std::move(lock), std::move(*secrets));
    }
  }
  return std::nullopt;
}

bool StoredSeat::remove() const {
  std::error_code ignored;
  return std::filesystem::remove(path_, ignored);
}

}  // namespace fairshot::harness
