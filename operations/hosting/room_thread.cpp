#include "hosting/room_thread.hpp"

namespace fairshot::operations {
namespace {

thread_local RoomThread* this_threads_room = nullptr;

/// A paused room still takes joins and notices that it is to finish.
constexpr double longest_room_sleep_s = 0.05;
/// Many rooms would otherwise ask an empty socket many times in each tick.
constexpr double fresh_mail_s = 0.0005;

}  // namespace

RoomThread::RoomThread(SharedHost& host, std::string_view name, Room& room, Server& server, RoomConfig config)
    : host_(host),
      name_(name),
      room_(room),
      server_(server),
      config_(std::move(config)),
      fingerprint_(room.game_fingerprint()),
      players_(host.log, name_, server, host.config.report_every_s) {}

RoomThread::~RoomThread() {
  finish();
  if (thread_.joinable()) thread_.join();
}

RoomThread* RoomThread::current() { return this_threads_room; }

void RoomThread::start() {
  monitor_ = host_.monitor.watch_room(name_, server_);
  if (host_.records) recorder_.emplace(*host_.records, server_, *config_.description, name_, room_.briefing());
  thread_ = std::thread([this] {
    this_threads_room = this;
    play();
    has_ended_ = true;
  });
}

void RoomThread::play() {
  while (true) {
    std::unique_lock turn(host_.turn, std::defer_lock);
    if (!host_.config.parallel_rooms) turn.lock();
    if (is_finishing_ || !attempt(&RoomThread::update)) return wind_up();
    turn = {};
    host_.sleep_until(std::clamp(server_.next_tick_s(), 0.0, host_.now_s() + longest_room_sleep_s));
  }
}

bool RoomThread::attempt(void (RoomThread::*work)()) {
  try {
    (this->*work)();
    return true;
  } catch (const std::exception& error) {
    if (!failure_) failure_ = Error{"room '" + name_ + "': " + error.what()};
  } catch (...) {
    if (!failure_) failure_ = Error{"room '" + name_ + "' threw something that is not a std::exception"};
  }
  return false;
}

void RoomThread::wind_up() {
  attempt(&RoomThread::stop_recording);
  if (!failure_) attempt(&RoomThread::deliver_mail);
  // A room that has thrown is not called again, but its players still leave the log.
  players_.note_last_departures(host_.now_s());
}

void RoomThread::stop_recording() {
  if (recorder_ && had_players_) server_.save_flight();
  recorder_.reset();
}

void RoomThread::update() {
  monitor_->begin_update();
  // A join waits for the departures before it, whose ids it may be given.
  if (has_waiting_join_) deliver_mail();
  const double now_s = collect_mail();
  deliver_opened_mail();
  server_.update(now_s);
  if (!server_.outgoing().empty()) {
    const std::lock_guard lock(host_.mutex);
    host_.session->send(*this, server_.outgoing());
    host_.session->flush(host_.now_s());
  }
  if (recorder_) {
    recorder_->after_update();
    if (is_to_record.exchange(false)) server_.save_flight();
  }
  if (config_.after_update) config_.after_update(now_s);
  players_.report_due(now_s, monitor_->tick_load());
  monitor_->end_update();
}

double RoomThread::collect_mail() {
  const std::lock_guard lock(host_.mutex);
  if (has_waiting_join_.exchange(false) || host_.now_s() - host_.received_s > fresh_mail_s) host_.receive();
  std::swap(mail_, opened_mail_);
  return host_.now_s();
}

void RoomThread::deliver_mail() {
  {
    const std::lock_guard lock(host_.mutex);
    std::swap(mail_, opened_mail_);
  }
  deliver_opened_mail();
}

void RoomThread::deliver_opened_mail() {
  opened_mail_.deliver(
      [&](std::span<const IncomingPacket> packets, double arrived_s) {
        // As the session itself would.
        if (host_.config.session.jobs != nullptr) return room_.receive_all(packets, arrived_s);
        for (const IncomingPacket& packet : packets) room_.receive(packet.client, packet.bytes, arrived_s);
      },
      [&](ClientId client, DisconnectReason reason) {
        players_.note_departure(client, reason, host_.now_s());
        monitor_->remove_seat(client);
        room_.unseat(client, reason);
      });
}

bool RoomThread::is_busy() const {
  const bool busy = this_threads_room != this || mail_.has_departure() || room_.is_busy();
  if (busy) has_waiting_join_ = true;
  return busy;
}

ClientId RoomThread::admit(const TokenClaims& claims) {
  const ClientId client = room_.admit(claims);
  if (client == no_client) return no_client;
  monitor_->add_seat(client);
  had_players_ = true;
  // An empty name too, or the seat would keep that of its last player.
  if (recorder_) recorder_->name_player(client, claims.user != anonymous_user ? std::to_string(claims.user) : "");
  return client;
}

void RoomThread::restart(ClientId client) {
  mail_.drop_packets(client);  // They are from the process before.
  room_.restart(client);
}

}  // namespace fairshot::operations
