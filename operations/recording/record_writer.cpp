#include "recording/record_writer.hpp"

namespace fairshot {
namespace {

constexpr std::chrono::milliseconds record_poll_interval{50};

}  // namespace

RecordWriter::Impl::Impl(RecordWriterConfig chosen)
    : config(std::move(chosen)), folder(config.folder, config.max_disk_bytes), thread_([this] { run(); }) {}

RecordWriter::Impl::~Impl() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  stopping_.notify_one();
  thread_.join();
}

bool RecordWriter::Impl::try_queue(std::size_t bytes, Task task) {
  const std::lock_guard lock(mutex_);
  if (bytes > 0 && queued_bytes + bytes > config.max_queued_bytes) return false;
  queue_.emplace_back(bytes, std::move(task));
  queued_bytes += bytes;
  return true;
}

void RecordWriter::Impl::run() {
  std::vector<std::pair<std::size_t, Task>> taken;
  for (bool is_last = false; !is_last; taken.clear()) {
    {
      std::unique_lock lock(mutex_);
      is_last = stopping_.wait_for(lock, record_poll_interval, [this] { return is_stopping_; });
      taken.swap(queue_);
    }
    for (auto& [bytes, task] : taken) {
      std::exchange(task, nullptr)();
      queued_bytes -= bytes;
    }
  }
}

void RecordWriter::Impl::work_on(std::optional<detail::RecordFolder::Draft>& draft, const Task& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    draft.reset();
    ++failed_files;
    if (config.on_error) config.on_error(error.what());
  }
}

void RecordWriter::Impl::publish(std::optional<detail::RecordFolder::Draft>& draft, std::atomic<std::uint64_t>& count) {
  std::filesystem::path file;
  if (draft) work_on(draft, [&] { file = draft->publish(); });
  draft.reset();
  if (file.empty()) return;
  ++count;
  if (config.on_saved) config.on_saved(file);
}

Result<RecordWriter> RecordWriter::create(RecordWriterConfig config) {
  if (config.folder.empty()) return Error{"a record writer needs a folder"};
  if (!(config.shot_log_s >= 0)) return Error{"shot_log_s must not be negative"};
  const std::string folder = config.folder.string();
  try {
    return RecordWriter(std::make_unique<Impl>(std::move(config)));
  } catch (const std::system_error& error) {
    return Error{folder + ": cannot keep records there: " + error.code().message()};
  }
}

RecordWriter::RecordWriter(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
RecordWriter::RecordWriter(RecordWriter&&) noexcept = default;
RecordWriter& RecordWriter::operator=(RecordWriter&&) noexcept = default;
RecordWriter::~RecordWriter() = default;

RecordStatistics RecordWriter::statistics() const {
  return {impl_->saved_flights, impl_->saved_shot_logs,        impl_->dropped_flights,     impl_->dropped_shot_rows,
          impl_->failed_files,  impl_->folder.deleted_files(), impl_->folder.used_bytes(), impl_->queued_bytes};
}

}  // namespace fairshot
