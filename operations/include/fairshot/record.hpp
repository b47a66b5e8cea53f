// Keeps servers' flight recordings and shot logs in a folder. A thread of its own does all the writing, so a slow or
// full disk never stalls a tick.
//
//   Result<RecordWriter> writer = RecordWriter::create({.folder = "records"});
//   RoomRecorder recorder(*writer, server, game.description(), "arena");  // The server has `flight_s = 30`.
//   recorder.name_player(server.add_client(), "ann");
//   server.update(now_s);
//   recorder.after_update();
#pragma once

#include <filesystem>

#include "fairshot/server.hpp"

namespace fairshot {

struct RecordWriterConfig {
  /// It is made if it is missing. Give each process a folder of its own.
  std::filesystem::path folder;
  /// Flight recordings and shot logs may each take half. The oldest files of a kind are deleted to make room, including
  /// those of earlier runs, but never a file that no `RecordWriter` named.
  std::uint64_t max_disk_bytes = std::uint64_t{1} << 30;
  /// The most that may wait for the disk. Beyond it, whole recordings and batches of rows are dropped.
  std::size_t max_queued_bytes = std::size_t{256} << 20;
  /// A room's shot log is finished and a new one begun after this long, or at 16 MiB. With 0 there are no shot logs.
  double shot_log_s = 60;
  /// These two are called on the writer's thread: for each file that is finished, and for each that is lost.
  std::function<void(const std::filesystem::path& file)> on_saved;
  std::function<void(std::string_view message)> on_error;
};

/// All but the last two are totals.
struct RecordStatistics {
  std::uint64_t saved_flights = 0, saved_shot_logs = 0;
  std::uint64_t dropped_flights = 0, dropped_shot_rows = 0;  ///< Because too much was waiting.
  std::uint64_t failed_files = 0;                            ///< Because they could not be written.
  std::uint64_t deleted_files = 0;                           ///< To make room.
  std::uint64_t disk_bytes = 0, queued_bytes = 0;
};

/// One serves all the rooms of a process, and may be used from any thread. A file has its name only once it is whole.
class RecordWriter {
 public:
  /// Fails if the folder cannot be made or written to.
  static Result<RecordWriter> create(RecordWriterConfig config);
  RecordWriter(RecordWriter&&) noexcept;
  RecordWriter& operator=(RecordWriter&&) noexcept;
  /// Waits until all that is queued has been written.
  ~RecordWriter();

  RecordStatistics statistics() const;

 private:
  friend class RoomRecorder;
  class Impl;
  explicit RecordWriter(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// Passes one server's records to a writer. Use it on that server's thread. Both must outlive it.
class RoomRecorder {
 public:
  /// `room` and `briefing` are as for `Server::name_match`. The room is also part of each file's name.
  RoomRecorder(RecordWriter& writer, Server& server, const Description& description, std::string_view room,
               std::string_view briefing = {});
  /// Calls `Server::flush_records`, and queues what is left.
  ~RoomRecorder();

  /// Use it in place of `Server::name_player`.
  void name_player(ClientId client, std::string_view name);
  /// Call it once after each `Server::update`.
  void after_update();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fairshot
