#include <chrono>
#include <map>

#include "fairshot/flight.hpp"
#include "fairshot/shot_log.hpp"
#include "recording/record_writer.hpp"

namespace fairshot {
namespace {

using detail::RecordFile;
using RecordClock = std::chrono::steady_clock;

constexpr std::uint64_t max_shot_log_bytes = std::uint64_t{16} << 20;
constexpr std::size_t rounds_per_batch = 4096;
/// What a task takes beside its data.
constexpr std::size_t record_task_bytes = 256;

}  // namespace

namespace detail {

/// Rows that are not text yet.
struct ShotBatch {
  std::map<ClientId, std::string> names;  ///< That have changed before its rows.
  std::vector<FlightKey> rounds;
  std::vector<ContestedHit> hits;
};

/// One room's open files. Only the writer's thread uses it.
struct RoomFiles {
  std::string room;
  ShotLogFormat format;
  std::optional<detail::RecordFolder::Draft> flight, shots;
  RecordClock::time_point shots_begun;
};

}  // namespace detail

using detail::RoomFiles, detail::ShotBatch;

class RoomRecorder::Impl {
 public:
  Impl(RecordWriter::Impl& writer, Server& server, const Description& description, std::string_view room)
      : writer_(writer), server_(server), files_(new RoomFiles{std::string(room), ShotLogFormat(description)}) {
    // Ticks and entities' ids start again with each server, so its start tells it from the others of this name.
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    files_->format.set_match(room, std::chrono::duration_cast<std::chrono::microseconds>(now).count());
  }

  void name_player(ClientId client, std::string_view name) {
    server_.name_player(client, name);
    new_names_[client] = name;
  }

  void take_results() {
    for (const FlightPiece& piece : server_.flight_pieces()) queue_piece(piece);
    if (writer_.config.shot_log_s == 0) return;
    const std::span<const ContestedHit> hits = server_.contested();
    batch_.hits.insert(batch_.hits.end(), hits.begin(), hits.end());
    // Those verdicts may be the last of a player whose seat has just been filled again.
    if (!new_names_.empty()) {
      queue_batch();
      for (auto& [client, name] : std::exchange(new_names_, {})) batch_.names[client] = std::move(name);
    }
    const std::span<const FiredRound> fired = server_.fired();
    if (!fired.empty()) batch_.rounds.reserve(rounds_per_batch);
    for (const FiredRound& each : fired)
      batch_.rounds.push_back({each.key.tick, each.key.entity, each.client, each.key.index, each.kind});
    // An empty batch lets the writer finish a log that is due.
    if (batch_.rounds.size() + fired.size() > rounds_per_batch || ++updates_ == server_.settings().tick_hz)
      queue_batch();
  }

  void finish() {
    server_.flush_records();
    take_results();
    queue_batch();
    writer_.try_queue(0, [&writer = writer_, files = files_] { writer.publish(files->shots, writer.saved_shot_logs); });
  }

 private:
  void queue_piece(const FlightPiece& piece) {
    if (piece.save == dropped_save_) return;
    const bool is_first = std::exchange(last_save_, piece.save) != piece.save;
    std::string bytes(reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size());
    auto write = [&writer = writer_, files = files_, is_first, is_last = piece.is_last, client = piece.refused_client,
                  data = std::move(bytes)] {
      writer.work_on(files->flight, [&] {
        const std::string label = client == no_client ? "" : "-refused-seat-" + std::to_string(client);
        if (is_first) files->flight.emplace(writer.folder, RecordFile::flight, files->room, label);
        if (files->flight) files->flight->write(data);
      });
      if (is_last) writer.publish(files->flight, writer.saved_flights);
    };
    if (writer_.try_queue(piece.bytes.size() + record_task_bytes, std::move(write))) return;
    dropped_save_ = piece.save;
    ++writer_.dropped_flights;
    if (!is_first) writer_.try_queue(0, [files = files_] { files->flight.reset(); });
  }

  void queue_batch() {
    updates_ = 0;
    const std::size_t rows = batch_.rounds.size() + batch_.hits.size();
    const std::size_t bytes =
        batch_.rounds.capacity() * sizeof(FlightKey) + batch_.hits.capacity() * sizeof(ContestedHit);
    std::map<ClientId, std::string> names = batch_.names;
    auto write = [&writer = writer_, files = files_, batch = std::exchange(batch_, {})] {
      write_batch(writer, *files, batch);
    };
    if (writer_.try_queue(bytes + (1 + names.size()) * record_task_bytes, std::move(write))) return;
    writer_.dropped_shot_rows += rows;
    batch_.names = std::move(names);
  }

  static void write_batch(RecordWriter::Impl& writer, RoomFiles& files, const ShotBatch& batch) {
    for (const auto& [client, name] : batch.names) files.format.name_player(client, name);
    std::string rows;
    for (const FlightKey& each : batch.rounds)
      files.format.append(rows, FiredRound{{each.kind}, each.key(), each.client});
    for (const ContestedHit& each : batch.hits) files.format.append(rows, each);
    writer.work_on(files.shots, [&] {
      if (rows.empty()) return;
      if (!files.shots) {
        files.shots.emplace(writer.folder, RecordFile::shot_log, files.room).write(ShotLogFormat::header());
        files.shots_begun = RecordClock::now();
      }
      files.shots->write(rows);
    });
    // A draft cannot be deleted to make room, so it must stay small beside the room that there is.
    const std::uint64_t max_bytes = std::min(max_shot_log_bytes, writer.folder.max_bytes_of_a_kind() / 32);
    const std::chrono::duration<double> age = RecordClock::now() - files.shots_begun;
    if (files.shots && (files.shots->size() >= max_bytes || age.count() >= writer.config.shot_log_s))
      writer.publish(files.shots, writer.saved_shot_logs);
  }

  RecordWriter::Impl& writer_;
  Server& server_;
  std::shared_ptr<RoomFiles> files_;
  ShotBatch batch_;
  std::map<ClientId, std::string> new_names_;  ///< Since the last update.
  int updates_ = 0;                            ///< Since the last batch.
  std::uint32_t last_save_ = 0, dropped_save_ = 0;
};

RoomRecorder::RoomRecorder(RecordWriter& writer, Server& server, const Description& description, std::string_view room,
                           std::string_view briefing)
    : impl_(std::make_unique<Impl>(*writer.impl_, server, description, room)) {
  server.name_match(room, briefing);
}

RoomRecorder::~RoomRecorder() { impl_->finish(); }

void RoomRecorder::name_player(ClientId client, std::string_view name) { impl_->name_player(client, name); }
void RoomRecorder::after_update() { impl_->take_results(); }

}  // namespace fairshot
