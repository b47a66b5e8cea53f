// The files of a `RecordWriter`. Only its thread uses these.
#pragma once

#include <array>
#include <atomic>
#include <cstdio>
#include <deque>

#include "fairshot/record.hpp"

namespace fairshot::detail {

enum class RecordFile : std::uint8_t { flight, shot_log };

/// Names files, and keeps each kind within its half of the disk that may be used.
class RecordFolder {
 public:
  /// Takes stock of what earlier writers left. Throws `std::system_error` if the folder cannot be written to.
  RecordFolder(std::filesystem::path path, std::uint64_t max_bytes);

  /// A file that is being written. Its name is hidden until `publish`, and without that it is deleted. Each call throws
  /// `std::system_error` if it fails.
  class Draft {
   public:
    /// `label` says more of what it holds.
    Draft(RecordFolder& folder, RecordFile kind, std::string_view room, std::string_view label = {});
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    void write(std::string_view bytes);
    std::filesystem::path publish();
    std::uint64_t size() const { return size_; }

   private:
    [[noreturn]] void fail(int code) const;

    RecordFolder& folder_;
    RecordFile kind_;
    std::filesystem::path path_, hidden_path_;
    std::FILE* file_ = nullptr;
    std::uint64_t size_ = 0;
    bool is_published_ = false;
  };

  std::uint64_t max_bytes_of_a_kind() const { return max_bytes_ / 2; }
  // These two may be read from any thread.
  std::uint64_t used_bytes() const { return shelves_[0].used_bytes + shelves_[1].used_bytes; }
  std::uint64_t deleted_files() const { return deleted_files_; }

 private:
  struct Shelf {
    std::deque<std::pair<std::filesystem::path, std::uint64_t>> files;  ///< With their sizes, oldest first.
    std::atomic<std::uint64_t> used_bytes = 0;                          ///< With the drafts.
  };

  Shelf& shelf(RecordFile kind) { return shelves_[static_cast<std::size_t>(kind)]; }
  /// Deletes old files until so many more bytes fit. False if they cannot.
  bool make_room(RecordFile kind, std::uint64_t bytes);

  std::filesystem::path path_;
  std::uint64_t max_bytes_, named_files_ = 0;
  std::array<Shelf, 2> shelves_;
  std::atomic<std::uint64_t> deleted_files_ = 0;
};

}  // namespace fairshot::detail
