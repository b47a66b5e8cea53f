#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "recording/record_folder.hpp"

namespace fairshot {

/// The writer's thread, and its bounded queue of work.
class RecordWriter::Impl {
 public:
  using Task = std::function<void()>;

  explicit Impl(RecordWriterConfig chosen);
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl();

  /// `task` holds `bytes` until it has run. False if too much is waiting, unless it holds none. It never waits for the
  /// disk, and makes no system call to wake the thread.
  bool try_queue(std::size_t bytes, Task task);
  /// On the writer's thread: does some work on `draft`. If that fails, it says so and deletes the draft.
  void work_on(std::optional<detail::RecordFolder::Draft>& draft, const Task& work);
  /// The same, to finish a draft if there is one.
  void publish(std::optional<detail::RecordFolder::Draft>& draft, std::atomic<std::uint64_t>& count);

  const RecordWriterConfig config;
  detail::RecordFolder folder;
  std::atomic<std::uint64_t> saved_flights = 0, saved_shot_logs = 0, dropped_flights = 0, dropped_shot_rows = 0;
  std::atomic<std::uint64_t> failed_files = 0, queued_bytes = 0;

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_stopping_ = false;
  std::vector<std::pair<std::size_t, Task>> queue_;
  std::thread thread_;
};

}  // namespace fairshot
