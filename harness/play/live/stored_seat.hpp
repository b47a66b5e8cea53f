// What `join` keeps on disk while it plays, so that after a crash the same command takes the same seat back.
#pragma once

#include "fairshot/token.hpp"
#include "play/live/private_file.hpp"

namespace fairshot::harness {

struct SeatSecrets {
  std::string token;
  SecretKey seat_key;
};

/// A private file, which its process holds locked. So one that is not locked was left by a crash.
class StoredSeat {
 public:
  /// `identity` is what a later command must have in common with this one. Throws `std::system_error`.
  static StoredSeat create(const std::filesystem::path& folder, std::string_view identity, SeatSecrets secrets);
  /// Takes over one that was left. It deletes those that are too old to be of use, whoever's they were.
  static std::optional<StoredSeat> reclaim(const std::filesystem::path& folder, std::string_view identity);

  const SeatSecrets& secrets() const { return secrets_; }
  /// For when the seat is known to be gone. False if the file could not be deleted.
  bool remove() const;

 private:
  StoredSeat(std::filesystem::path path, Descriptor lock, SeatSecrets secrets)
      : path_(std::move(path)), lock_(std::move(lock)), secrets_(std::move(secrets)) {}

  std::filesystem::path path_;
  Descriptor lock_;
  SeatSecrets secrets_;
};

}  // namespace fairshot::harness
