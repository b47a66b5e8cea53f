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
  out.histogram("room_ghost_distance_meters", "From the point that a round hit to the same point on the true pose.",
                room.ghost_m, labels);

  const auto add_each = [&](const auto& counters, const auto& counts) {
    for (const auto& each : counters)
      out.counter("room_" + std::string(each.name), each.help, counts.*each.count, labels);
  };
  const auto add_by = [&](const char* family, const char* help, const char* label, const auto& counters,
                          const auto& counts) {
    for (const auto& each : counters) out.counter(family, help, counts.*each.count, with(label, each.name));
  };
  add_each(seat_counters, room.totals);
  add_by("room_violations", "Evidence of cheating, which no bad link can explain.", "kind", violation_counters,
         room.totals.violations);
  add_by("room_link_trouble", "Input that was dropped or clamped, which a bad link can explain.", "kind",
         trouble_counters, room.totals.link_trouble);
  add_each(shot_counters, room.fairness);
  add_by("room_refused_hits", "Hits in a shooter's view that the server did not award.", "cause", refusal_counters,
         room.fairness.refusals);
  add_each(evidence_counters, room.fairness.evidence);
  add_each(reported_counters, room.fairness.reported);
  for (std::size_t cause = 1; cause < disagreement_names.size(); ++cause) {
    out.counter("room_reported_disagreements", "Verdicts that differed from what was seen, by the clients' own word.",
                room.fairness.reported.disagreements[cause], with("cause", disagreement_names[cause]));
  }
}

void add_records(Families& out, const RecordStatistics& records) {
  out.counter("record_saved_flights", "Flight recordings written.", records.saved_flights);
  out.counter("record_saved_shot_logs", "Shot logs written.", records.saved_shot_logs);
  out.counter("record_dropped_flights", "Flight recordings lost to a slow disk.", records.dropped_flights);
  out.counter("record_dropped_shot_rows", "Rows of shot logs lost to a slow disk.", records.dropped_shot_rows);
  out.counter("record_failed_files", "Files that could not be written.", records.failed_files);
  out.counter("record_deleted_files", "Old files deleted to make room.", records.deleted_files);
  out.gauge("record_disk_bytes", "What the records take on disk.", records.disk_bytes);
  out.gauge("record_queued_bytes", "What waits to be written.", records.queued_bytes);
}

}  // namespace

std::string exposition(const HostFigures& host, const std::map<std::string, RoomFigures>& rooms) {
  Families families;
  add_host(families, host);
  if (host.records) add_records(families, *host.records);
  for (const auto& [name, room] : rooms) add_room(families, name, room);
  return families.text();
}

}  // namespace fairshot::operations
