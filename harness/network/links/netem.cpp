// The arguments of `tc qdisc add ... netem`, or what `tc qdisc show` prints.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cmath>
#include <iterator>
#include <map>
#include <numbers>
#include <optional>
#include <sstream>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "network/links/delay_model.hpp"
#include "network/links/shorthands.hpp"

namespace fairshot::harness {
namespace {

class NetemReader {
 public:
  NetemReader(std::string_view arguments, const std::string& place) : place_(place) {
    std::istringstream stream(boost::to_lower_copy(std::string(arguments)));
    words_.assign(std::istream_iterator<std::string>(stream), {});
    // A whole tc command may be pasted.
    const auto netem = std::find(words_.begin(), words_.end(), "netem");
    if (netem == words_.end()) return;
    if (std::count(netem, words_.end(), "netem") > 1) fail("there are several netem qdiscs here; keep one");
    next_ = static_cast<std::size_t>(netem - words_.begin()) + 1;
    // Statistics and other qdiscs may follow.
    const std::array<std::string_view, 2> ends{"sent", "qdisc"};
    words_.erase(std::find_first_of(netem, words_.end(), ends.begin(), ends.end()), words_.end());
  }

  std::vector<LinkSetting> read() {
    while (next_ < words_.size()) read_option(words_[next_++]);
    if (jitter_ms_) set_jitter(*jitter_ms_);
    if (has_rate_ && !has_limit_) set("queue_packets", 1000.0);
    // After each packet that overtakes, the next `gap - 1` may not.
    if (overtake_ > 0 && gap_ > 1) set("overtake", 1 / (gap_ - 1 + 1 / overtake_));
    return std::move(settings_);
  }

 private:
  using Units = std::map<std::string_view, double>;

  void set_jitter(double jitter_ms) {
    // Without a distribution, netem's jitter is the reach of a uniform one.
    const bool is_uniform = shape_ == "uniform";
    if (is_uniform) jitter_ms /= std::numbers::sqrt3;
    // The kernel sends at once a packet whose delay comes out negative, which raises the mean.
    if (jitter_ms > 0) {
      const auto shape = is_uniform           ? JitterShape::uniform
                         : shape_ == "pareto" ? JitterShape::pareto
                                              : JitterShape::normal;
      const Moments clipped = clipped_moments(shape, delay_ms_ / jitter_ms);
      if (clipped.mean * jitter_ms > 1.005 * delay_ms_) {
        set("delay_ms", clipped.mean * jitter_ms);
        jitter_ms *= std::sqrt(clipped.mean_square - clipped.mean * clipped.mean);
      }
      if (has_rate_) set("hold_back", true);
    }
    set("jitter_ms", jitter_ms);
    set("jitter_shape", shape_);
  }

  void read_option(const std::string& option) {
    // As in tc, a bare time is in microseconds, and "bps" counts bytes.
    static const Units ms{{"", 1e-3},   {"us", 1e-3}, {"usec", 1e-3}, {"usecs", 1e-3}, {"ms", 1},   {"msec", 1},
                          {"msecs", 1}, {"s", 1e3},   {"sec", 1e3},   {"secs", 1e3},   {"ns", 1e-6}};
    static const Units kbps{{"", 1e-3},       {"bit", 1e-3},          {"kbit", 1},   {"mbit", 1e3}, {"gbit", 1e6},
                            {"kibit", 1.024}, {"mibit", 1048.576},    {"bps", 8e-3}, {"kbps", 8},   {"mbps", 8e3},
                            {"gbps", 8e6},    {"gibit", 1073741.824}, {"tbit", 1e9}};
    static const Units plain{{"", 1}};
    if (option == "delay" || option == "latency") {
      delay_ms_ = required(ms, "delay needs a time, such as 50ms");
      set("delay_ms", delay_ms_);
      jitter_ms_ = optional(ms);
      if (const std::optional<double> correlation = optional(shares())) set("jitter_correlation", *correlation);
    } else if (option == "distribution") {
      if (next_ == words_.size()) fail("distribution needs a name");
      shape_ = words_[next_++];
      if (shape_ == "paretonormal") shape_ = "pareto";
    } else if (option == "loss" || option == "drop") {
      read_loss();
    } else if (option == "duplicate" || option == "corrupt" || option == "reorder") {
      const double share = required(shares(), option + " needs a percentage");
      if (option == "reorder") overtake_ = share;
      set(option == "reorder" ? "overtake" : option, share);
      optional(shares());  // A correlation, which changes no rate.
    } else if (option == "gap") {
      gap_ = required(plain, "gap needs a number of packets");
    } else if (option == "rate") {
      const double rate_kbps = required(kbps, "rate needs a speed, such as 5mbit");
      set("rate_kbps", rate_kbps);
      has_rate_ = rate_kbps > 0;
    } else if (option == "limit") {
      set("queue_packets", required(plain, "limit needs a number of packets"));
      has_limit_ = true;
    } else if (option == "dev" || option == "parent" || option == "refcnt") {
      next_ = std::min(next_ + 1, words_.size());
    } else if (option == "root" || option.ends_with(':')) {
      // Where the qdisc is attached, and its handle.
    } else if (option == "seed") {
      required(plain, "seed needs a number");  // The scenario's seeds rule.
    } else {
      const std::vector<std::string> known{"delay",   "distribution", "loss", "duplicate", "corrupt",
                                           "reorder", "gap",          "rate", "limit"};
      fail(fmt::format("'{}' is not supported here{}", option, suggestion(option, known)));
    }
  }

  void read_loss() {
    const bool elliott = take("gemodel");
    if (elliott || take("state")) {
      const std::optional<double> given = labelled_share(elliott ? "p" : "p13");
      if (!given) fail("a loss model needs a percentage");
      const double enter = *given, leave = labelled_share(elliott ? "r" : "p31").value_or(1 - enter);
      if (leave <= 0) fail("the loss model never leaves its bad state");
      const double in_burst = elliott ? labelled_share("1-h").value_or(1) : 1;
      const double between = elliott ? labelled_share("1-k").value_or(0) : 0;
      if (!elliott) {
        const double to_third_state = labelled_share("p32").value_or(0);
        labelled_share("p23");
        if (to_third_state + labelled_share("p14").value_or(0) > 0) {
          fail("loss models of more than two states are not supported");
        }
      }
      set("loss", (enter * in_burst + leave * between) / (enter + leave));
      set("burst_packets", 1 / leave);
      set("loss_in_burst", in_burst);
      set("loss_between_bursts", between);
      return;
    }
    take("random");
    const double loss = required(shares(), "loss needs a percentage");
    set("loss", loss);
    // The chain whose successive losses have that correlation.
    const double correlation = optional(shares()).value_or(0);
    if (correlation > 0 && loss < 1) set("burst_packets", 1 / ((1 - correlation) * (1 - loss)));
  }

  /// `tc qdisc show` names each of a loss model's numbers, and `tc qdisc add` does not.
  std::optional<double> labelled_share(std::string_view label) {
    if (take(label)) return required(shares(), fmt::format("{} needs a percentage", label));
    return optional(shares());
  }

  static const Units& shares() {
    static const Units units{{"", 0.01}, {"%", 0.01}};
    return units;
  }

  bool take(std::string_view word) {
    const bool found = next_ < words_.size() && words_[next_] == word;
    next_ += found ? 1 : 0;
    return found;
  }

  /// The next word, if it starts as a number.
  std::optional<double> optional(const Units& units) {
    if (next_ == words_.size()) return std::nullopt;
    const std::string& word = words_[next_];
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc()) return std::nullopt;
    const auto unit = units.find(end);
    if (unit == units.end()) fail(fmt::format("'{}' has the wrong unit", word));
    if (!(value >= 0) || (&units == &shares() && value > 100)) fail(fmt::format("'{}' is out of range", word));
    ++next_;
    return value * unit->second;
  }

  double required(const Units& units, const std::string& complaint) {
    const std::optional<double> value = optional(units);
    if (!value) fail(complaint);
    return *value;
  }

  void set(const std::string& key, decltype(LinkSetting::value) value) {
    settings_.push_back({key, std::move(value), place_ + ": netem"});
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: netem: {}", place_, cause));
  }

  const std::string& place_;
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  std::optional<double> jitter_ms_;
  double delay_ms_ = 0, overtake_ = 0, gap_ = 0;
  bool has_rate_ = false, has_limit_ = false;
  std::string shape_ = "uniform";
  std::vector<LinkSetting> settings_;
};

}  // namespace

std::vector<LinkSetting> netem_settings(std::string_view arguments, const std::string& place) {
  return NetemReader(arguments, place).read();
}

}  // namespace fairshot::harness
