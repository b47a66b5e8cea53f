// The JSON that `irtt client -o` writes. Only round trips are used: its one-way delays span two clocks.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "messages/errors.hpp"
#include "network/traces/formats.hpp"

namespace fairshot::harness {
namespace {

double irtt_delay_ms(const nlohmann::json& probe) {
  // "false", "true", "true_up" or "true_down".
  const nlohmann::json& lost = probe.at("lost");
  if (lost != "false" && lost != false) return lost_probe;
  return probe.at("delay").at("rtt").get<double>() / 1e6;
}

}  // namespace

Trace read_irtt(std::string_view text, const std::string& name) {
  using nlohmann::json;
  Trace trace{.format = "irtt"};
  bool in_round_trips = false;
  std::optional<std::uint64_t> next_number;
  // Each probe is taken as it ends and then discarded, so that a long capture is never held as a tree.
  const auto take_probe = [&](int depth, json::parse_event_t event, const json& value) {
    if (depth > 32) throw InputError(name + ": the JSON is nested deeper than the limit of 32");
    if (depth == 1 && event == json::parse_event_t::key) {
      in_round_trips = value == "round_trips";
      return in_round_trips || value == "config";
    }
    if (!in_round_trips || depth != 2 || event != json::parse_event_t::object_end) return true;
    const double delay_ms = irtt_delay_ms(value);
    if (delay_ms != lost_probe && (delay_ms < 0 || delay_ms > max_trace_delay_ms)) {
      throw InputError(fmt::format("{}: round_trips[{}]: an RTT of {} ms is outside 0 to {} ms", name,
                                   trace.delays_ms.size(), delay_ms, max_trace_delay_ms));
    }
    const auto number = value.value("seqno", next_number.value_or(0));
    if (number != next_number.value_or(number)) {
      throw InputError(
          fmt::format("{}: the seqno {} does not follow the one before, though irtt lists every probe", name, number));
    }
    if (trace.delays_ms.size() == max_trace_samples) {
      throw InputError(fmt::format("{}: the trace is over the limit of {} samples", name, max_trace_samples));
    }
    trace.delays_ms.push_back(delay_ms);
    next_number = number + 1;
    return false;
  };
  try {
    const json rest = json::parse(text, take_probe);
    in_round_trips = false;
    if (!rest.contains("round_trips"))
      throw InputError(name + ": this JSON has no \"round_trips\", so it is not irtt's");
    trace.interval_ms = rest.value("/config/params/interval"_json_pointer, 0.0) / 1e6;
  } catch (const json::exception& error) {
    const std::string place = in_round_trips ? fmt::format("round_trips[{}]: ", trace.delays_ms.size()) : "";
    throw InputError(fmt::format("{}: {}not irtt's JSON: {}", name, place, error.what()));
  }
  trace.interval_assumed = !(trace.interval_ms >= 0.001 && trace.interval_ms <= 86'400'000);
  if (trace.interval_assumed) trace.interval_ms = 1000;
  return trace;
}

}  // namespace fairshot::harness
