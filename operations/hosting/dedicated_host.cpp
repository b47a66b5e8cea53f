#include <fmt/format.h>
#include <poll.h>

#include <list>

#include "hosting/room_thread.hpp"

namespace fairshot {

using operations::RoomThread;

namespace {

RecordWriterConfig with_logging(RecordWriterConfig config, EventLog& log) {
  config.on_saved = [&log, own = config.on_saved](const std::filesystem::path& file) {
    log.write({"record_saved", "saved " + file.string(), {{"file", file.string()}}});
    if (own) own(file);
  };
  config.on_error = [&log, own = config.on_error](std::string_view message) {
    log.write({"record_failed", std::string(message), {}, LogLevel::error});
    if (own) own(message);
  };
  return config;
}

}  // namespace

class DedicatedHost::Impl {
 public:
  Impl(EventLog& log, DedicatedHostConfig config) : host_(log, std::move(config)) {
    for (const std::intptr_t socket : host_.config.sockets) watched_.push_back({static_cast<int>(socket), POLLIN, 0});
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    // One room's thread may be in the session, which calls any room.
    std::unique_lock lock(host_.mutex);
    if (host_.session) host_.session->shut_down();
    std::list<RoomThread> last = std::exchange(rooms_, {});
    lock.unlock();
    for (RoomThread& room : last) room.finish();
  }

  std::optional<Error> start(Transport& transport) {
    HostConfig config = host_.config.session;
    config.on_event = [this](const SessionEvent& event) { note(event); };
    auto session = SessionHost::create(transport, config);
    if (!session) return Error{session.error()};
    host_.session = std::move(*session);
    if (!host_.config.record) return std::nullopt;
    auto writer = RecordWriter::create(with_logging(*host_.config.record, host_.log));
    if (!writer) return Error{writer.error()};
    host_.records = std::move(*writer);
    return std::nullopt;
  }

  std::optional<Error> open_room(std::string_view name, Room& room, Server& server, RoomConfig config) {
    if (host_.config.record && config.description == nullptr)
      return Error{"a host that records needs each room's description"};
    std::list<RoomThread> opened;
    RoomThread& thread = opened.emplace_back(host_, name, room, server, std::move(config));
    const std::lock_guard lock(host_.mutex);
    if (is_shutting_down_) return Error{"the host has shut down"};
    if (find(room) != nullptr) return Error{"the room is open already"};
    if (auto error = host_.session->open_room(name, thread)) return error;
    try {
      thread.start();
    } catch (const std::system_error& error) {
      host_.session->close_room(thread);
      return Error{"the room's thread could not be started: " + error.code().message()};
    }
    rooms_.splice(rooms_.end(), opened);
    return std::nullopt;
  }

  /// Calls `use(session, thread)` if the room is open.
  template <typename Use>
  void with_room(const Room& room, const Use& use) {
    const std::lock_guard lock(host_.mutex);
    if (RoomThread* thread = find(room)) use(*host_.session, *thread);
  }

  std::optional<Error> run(HostRequests& requests, double duration_s) {
    for (const double end_s = host_.now_s() + duration_s; !requests.stop && host_.now_s() < end_s;) {
      if (!drain_end_s_ && (requests.drain || failure_)) start_draining();
      if (requests.record.exchange(false)) record_rooms();
      const HostStatistics statistics = turn();
      if (drain_end_s_ && (statistics.seats == 0 || host_.now_s() >= *drain_end_s_)) break;
    }
    shut_down();
    return failure_;
  }

  HostMonitor& monitor() { return host_.monitor; }
  bool has_stuck_room() {
    const std::lock_guard lock(host_.mutex);
    return is_shutting_down_ && !rooms_.empty();
  }

 private:
  RoomThread* find(const Room& room) {
    const auto found = std::ranges::find(rooms_, &room, [](const RoomThread& each) { return &each.room(); });
    return found != rooms_.end() ? &*found : nullptr;
  }

  /// Reads the sockets between the rooms' updates, so that each packet gets its true time of arrival.
  HostStatistics turn() {
    constexpr int longest_wait_ms = 20;
    const double started_s = host_.now_s();
    std::unique_lock lock(host_.mutex);
    std::list<RoomThread> ended = close_rooms();
    host_.receive();
    host_.session->flush(host_.now_s());
    const HostStatistics statistics = host_.session->statistics();
    const bool is_leaving = drain_end_s_ || is_shutting_down_;
    lock.unlock();

    host_.monitor.note_host(statistics, is_leaving);
    if (host_.records) host_.monitor.note_records(host_.records->statistics());
    while (!ended.empty()) {
      const std::function<void()> on_closed = ended.front().config().on_closed;
      ended.pop_front();
      if (on_closed) on_closed();
    }
    // Packets wait a millisecond at most, so that each wake of a busy host takes in many. It sleeps even under a flood,
    // because a mutex is not fair, and taking it again at once would keep the rooms from it.
    host_.sleep_until(std::max(started_s + 0.001, host_.now_s() + 0.00025));
    if (!watched_.empty()) poll(watched_.data(), watched_.size(), longest_wait_ms);
    return statistics;
  }

  /// Returns those whose threads have ended.
  std::list<RoomThread> close_rooms() {
    std::list<RoomThread> ended;
    for (auto next = rooms_.begin(); next != rooms_.end();) {
      const auto room = next++;
      const bool has_ended = room->has_ended();
      if (has_ended || room->is_to_close.exchange(false)) {
        host_.session->close_room(*room);
        room->finish();
      }
      if (!has_ended) continue;
      if (room->failure()) fail("room_failed", room->name(), *room->failure());
      ended.splice(ended.end(), rooms_, room);
    }
    return ended;
  }

  void fail(std::string_view event, const std::string& room, const Error& error) {
    host_.log.write({event, error.message, {{"room", room}}, LogLevel::error});
    if (!failure_) failure_ = error;
  }

  void record_rooms() {
    if (!host_.records)
      host_.log.write({"record_failed", "a recording was asked for, but this host keeps none", {}, LogLevel::warning});
    const std::lock_guard lock(host_.mutex);
    for (RoomThread& room : rooms_) room.is_to_record = true;
  }

  void start_draining() {
    const double limit_s = host_.config.drain_limit_s;
    drain_end_s_ = host_.now_s() + limit_s;
    const std::lock_guard lock(host_.mutex);
    host_.session->drain();
    const std::uint64_t seats = host_.session->statistics().seats;
    host_.monitor.note_host(host_.session->statistics(), true);
    host_.log.write({"draining",
                     fmt::format("draining: no new players, and {} may play on for {:g} s", seats, limit_s),
                     {{"players", seats}, {"limit_s", limit_s}}});
  }

  void shut_down() {
    std::unique_lock lock(host_.mutex);
    is_shutting_down_ = true;
    host_.session->shut_down();
    for (RoomThread& room : rooms_) room.finish();
    // Many rooms that save their recordings take a while, and are not stuck as long as some still end.
    double progress_s = host_.now_s();
    while (!host_.session->idle() || (!rooms_.empty() && host_.now_s() - progress_s < host_.config.monitor.stall_s)) {
      const std::size_t open_count = rooms_.size();
      lock.unlock();
      turn();
      lock.lock();
      if (rooms_.size() < open_count) progress_s = host_.now_s();
    }
    for (const RoomThread& room : rooms_)
      fail("room_stuck", room.name(), {"room '" + room.name() + "' is stuck in an update"});

    const bool all_have_ended = rooms_.empty();
    const HostStatistics totals = host_.session->statistics();
    lock.unlock();

    if (all_have_ended) host_.records.reset();  // It finishes its files.
    host_.log.write(
        {"shut_down",
         fmt::format(
             "shut down: {} joins, {} resumes, {} refusals; packets dropped: {} forged, {} replayed, {} limited",
             totals.joins, totals.resumes, totals.refusals, totals.forged_packets, totals.replayed_packets,
             totals.limited_packets),
         {{"joins", totals.joins},
          {"resumes", totals.resumes},
          {"refusals", totals.refusals},
          {"forged_packets", totals.forged_packets},
          {"replayed_packets", totals.replayed_packets},
          {"limited_packets", totals.limited_packets}}});
  }

  void note(const SessionEvent& event) {
    host_.monitor.note_event(event);
    if (event.kind == SessionEvent::Kind::refused) {
      log_refusal(event);
    } else if (event.kind != SessionEvent::Kind::ended) {
      RoomThread::current()->note_connection(event);
    }
    if (host_.config.session.on_event) host_.config.session.on_event(event);
  }

  /// Strangers cause these, and must not be able to push other lines out of the log. The metrics count them all.
  void log_refusal(const SessionEvent& event) {
    constexpr int most_a_second = 10;
    if (const double now_s = host_.now_s(); now_s >= refusals_since_s_ + 1)
      refusals_since_s_ = now_s, refusals_logged_ = 0;
    if (refusals_logged_ == most_a_second) return;
    ++refusals_logged_;
    LogEntry entry{"refused",
                   fmt::format("refused user {}{}{}: {}", event.user, event.address.empty() ? "" : " at ",
                               event.address, reason_text(event.reason)),
                   operations::player_fields(event.room, event.user, event.address), LogLevel::warning};
    entry.fields.push_back({"reason", std::string(reason_name(event.reason))});
    host_.log.write(entry);
  }

  operations::SharedHost host_;
  std::vector<pollfd> watched_;
  std::optional<double> drain_end_s_;
  std::optional<Error> failure_;

  // Under the host's mutex.
  std::list<RoomThread> rooms_;
  bool is_shutting_down_ = false;
  double refusals_since_s_ = 0;
  int refusals_logged_ = 0;
};

Result<DedicatedHost> DedicatedHost::create(Transport& transport, EventLog& log, DedicatedHostConfig config) {
  if (!(config.drain_limit_s >= 0)) return Error{"drain_limit_s must be at least 0"};
  if (!(config.report_every_s > 0 && config.monitor.stall_s > 0))
    return Error{"report_every_s and stall_s must be above 0"};
  auto impl = std::make_unique<Impl>(log, std::move(config));
  if (auto error = impl->start(transport)) return *error;
  return DedicatedHost(std::move(impl));
}

DedicatedHost::DedicatedHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
DedicatedHost::DedicatedHost(DedicatedHost&&) noexcept = default;
DedicatedHost& DedicatedHost::operator=(DedicatedHost&&) noexcept = default;
DedicatedHost::~DedicatedHost() = default;

std::optional<Error> DedicatedHost::open_room(std::string_view name, Room& room, Server& server, RoomConfig config) {
  return impl_->open_room(name, room, server, std::move(config));
}
void DedicatedHost::close_room(Room& room) {
  impl_->with_room(room, [](SessionHost& /*session*/, RoomThread& thread) { thread.is_to_close = true; });
}
void DedicatedHost::kick(Room& room, ClientId client) {
  impl_->with_room(room, [&](SessionHost& session, RoomThread& thread) { session.kick(thread, client); });
}
std::string DedicatedHost::token_data(Room& room, ClientId client) const {
  std::string data;
  impl_->with_room(room, [&](SessionHost& session, RoomThread& thread) { data = session.token_data(thread, client); });
  return data;
}
HostMonitor& DedicatedHost::monitor() { return impl_->monitor(); }
std::optional<Error> DedicatedHost::run(HostRequests& requests, double duration_s) {
  return impl_->run(requests, duration_s);
}
bool DedicatedHost::has_stuck_room() const { return impl_->has_stuck_room(); }

}  // namespace fairshot
