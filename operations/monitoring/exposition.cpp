#include <prometheus/text_serializer.h>

#include <cmath>

#include "logging/seat_counters.hpp"
#include "monitoring/figures.hpp"

namespace fairshot::operations {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

/// Gathers series into their families, whatever the order that they come in.
class Families {
 public:
  void gauge(std::string_view name, std::string_view help, double value, Labels labels = {}) {
    add(name, help, MetricType::Gauge, std::move(labels)).gauge.value = value;
  }
  void counter(std::string_view name, std::string_view help, double value, Labels labels = {}) {
    add(std::string(name) + "_total", help, MetricType::Counter, std::move(labels)).counter.value = value;
  }
  void histogram(std::string_view name, std::string_view help, const Distribution& values, Labels labels) {
    auto& series = add(name, help, MetricType::Histogram, std::move(labels)).histogram;
    series.sample_sum = values.sum;
    for (std::size_t i = 0; i < values.counts.size(); ++i) {
      series.sample_count += values.counts[i];
      series.bucket.push_back({series.sample_count, i < values.bounds.size() ? values.bounds[i] : HUGE_VAL});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& add(std::string_view name, std::string_view help, MetricType type, Labels labels) {
    const auto [place, is_new] = places_.emplace(name, families_.size());
    if (is_new) families_.push_back({"fairshot_" + place->first, std::string(help), type});
    return families_[place->second].metric.emplace_back(prometheus::ClientMetric{std::move(labels)});
  }

  std::vector<prometheus::MetricFamily> families_;
  std::map<std::string, std::size_t> places_;
};

void add_host(Families& out, const HostFigures& host) {
  const HostStatistics& counts = host.statistics;
  out.gauge("healthy", "1 while /healthz succeeds.", host.is_healthy);
  out.gauge("draining", "1 once the host refuses new players.", host.is_draining);
  out.gauge("seats", "Seats that are held, including those of players who are reconnecting.", counts.seats);
  out.gauge("connections", "Open connections, including those that have no seat.", counts.connections);
  out.counter("joins", "Players who were given a seat.", counts.joins);
  out.counter("resumes", "Times that a seat moved to a new connection.", counts.resumes);
  for (const auto& [cause, count] :
       {std::pair("forged", counts.forged_packets), std::pair("replayed", counts.replayed_packets),
        std::pair("limited", counts.limited_packets)}) {
    out.counter("dropped_packets", "Packets that the session dropped.", count, {{"cause", cause}});
  }
  for (std::size_t reason = 0; !reason_name(static_cast<DisconnectReason>(reason)).empty(); ++reason) {
    const Labels labels = {{"reason", std::string(reason_name(static_cast<DisconnectReason>(reason)))}};
    out.counter("refusals", "Connections that were refused a seat.", host.refusals[reason], labels);
    out.counter("disconnects", "Seats that were released.", host.disconnects[reason], labels);
  }
}

void add_room(Families& out, const std::string& name, const RoomFigures& room) {
  const Labels labels = {{"room", name}};
  const auto with = [&](const char* label, std::string_view value) {
    return Labels{labels[0], {label, std::string(value)}};
  };
  out.gauge("room_players", "Seats in the room.", room.players, labels);
  out.counter("room_ticks", "Ticks run.", room.ticks, labels);
  out.counter("room_late_ticks", "Ticks that ran only once the next was due.", room.late_ticks, labels);
  out.gauge("room_tick_load_ratio", "Share of the last second that was spent in updates.", room.tick_load, labels);
  out.histogram("room_update_duration_seconds", "Time from reading an update's packets to having sent its snapshots.",
                room.update_s, labels);
  out.histogram("room_rtt_seconds", "Round trip of each player, sampled once a second.", room.rtt_s, labels);
  out.histogram("room_loss_ratio", "Packet loss of each player in its worse direction, sampled once a second.",
                room.loss, labels);
  for (const auto& each : seat_counters)
    out.counter("room_" + std::string(each.name), each.help, room.totals.*each.count, labels);
  for (const auto& each : violation_counters) {
    out.counter("room_violations", "Evidence of cheating, which no bad link can explain.",
                room.totals.violations.*each.count, with("kind", each.name));
  }
  for (const auto& each : trouble_counters) {
    out.counter("room_link_trouble", "Input that was dropped or clamped, which a bad link can explain.",
                room.totals.link_trouble.*each.count, with("kind", each.name));
  }
}

}  // namespace

std::string exposition(const HostFigures& host, const std::map<std::string, RoomFigures>& rooms) {
  Families families;
  add_host(families, host);
  for (const auto& [name, room] : rooms) add_room(families, name, room);
  return families.text();
}

}  // namespace fairshot::operations
