#include "play/match/timeline_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace fairshot::harness {
namespace {

constexpr double most_timeline_bins = 100, shortest_bin_s = 0.25;
constexpr std::size_t most_group_lanes = 6;

double bin_width_s(double match_s) {
  double bin_s = shortest_bin_s;
  while (match_s > bin_s * most_timeline_bins) bin_s *= 2;
  return bin_s;
}

}  // namespace

void TimelineRecorder::PathBin::add(const PathCounts& now, const PathCounts& before) {
  *this += {static_cast<double>(now.sent - before.sent), static_cast<double>(now.sent_bytes - before.sent_bytes),
            static_cast<double>(now.lost - before.lost),
            static_cast<double>(now.delay_sum_10us - before.delay_sum_10us) / 100};
}

TimelineRecorder::PathBin& TimelineRecorder::PathBin::operator+=(const PathBin& other) {
  return *this = {sent + other.sent, bytes + other.bytes, lost + other.lost, delay_ms + other.delay_ms};
}

TimelineRecorder::Bin& TimelineRecorder::Bin::operator+=(const Bin& other) {
  up += other.up;
  down += other.down;
  corrections += other.corrections;
  guessed_inputs += other.guessed_inputs;
  contested += other.contested;
  unfair += other.unfair;
  return *this;
}

TimelineRecorder::TimelineRecorder(const MatchSpec& spec)
    : spec_(spec),
      has_guests_(std::ranges::any_of(spec.groups, &ClientGroup::guest)),
      bin_s_(has_guests_ ? shortest_bin_s : bin_width_s(spec.warmup_s + spec.duration_s)),
      shown_bins_(has_guests_ ? 0 : static_cast<std::size_t>(std::ceil((spec.warmup_s + spec.duration_s) / bin_s_))) {
  for (const ClientGroup& group : spec.groups) tracks_.resize(tracks_.size() + group.count);
  for (Track& track : tracks_) track.bins.resize(shown_bins_);
}

/// Play runs a bounded time over, for slow connections and the last rounds.
TimelineRecorder::Bin& TimelineRecorder::bin_at(Track& track, std::size_t index) {
  if (index >= track.bins.size()) track.bins.resize(index + 1);
  return track.bins[index];
}

void TimelineRecorder::scoring_starts(std::size_t client, const MatchCounters& match) {
  sample(client, match);
  tracks_[client].sampled.link = {};
}

void TimelineRecorder::server_turn_starts(const MatchCounters& match, double now_s) {
  for (; now_s >= static_cast<double>(open_bin_ + 1) * bin_s_; ++open_bin_) {
    for (std::size_t client = 0; client < tracks_.size(); ++client) sample(client, match);
  }
  if (!has_guests_) return;
  shown_bins_ = std::max(shown_bins_, open_bin_);
  if (static_cast<double>(open_bin_) >= most_timeline_bins) widen_bins();
}

void TimelineRecorder::widen_bins() {
  for (Track& track : tracks_) {
    const std::vector<Bin> narrow = std::exchange(track.bins, {});
    for (std::size_t index = 0; index < narrow.size(); ++index) bin_at(track, index / 2) += narrow[index];
  }
  bin_s_ *= 2;
  open_bin_ /= 2;
  shown_bins_ = (shown_bins_ + 1) / 2;
}

void TimelineRecorder::sample(std::size_t client, const MatchCounters& match) {
  const std::optional<ClientCounters> now = match.counters(client);
  if (!now) return;
  Track& track = tracks_[client];
  const ClientCounters before = std::exchange(track.sampled, *now);
  Bin& bin = bin_at(track, open_bin_);
  bin.up.add(now->link.up, before.link.up);
  bin.down.add(now->link.down, before.link.down);
  // A client that takes a new seat counts from nothing again.
  const auto growth = [](std::uint64_t from, std::uint64_t to) { return static_cast<double>(to - std::min(from, to)); };
  bin.corrections += growth(before.corrections, now->corrections);
  bin.guessed_inputs += growth(before.guessed_inputs, now->guessed_inputs);
}

void TimelineRecorder::round_scored(const RoundRecord& /*round*/, const ShotRow& verdict) {
  if (!verdict.contested()) return;
  const double fired_s = static_cast<double>(verdict.fire_tick) / spec_.settings.tick_hz;
  const auto index = static_cast<std::size_t>(std::max(0.0, fired_s / bin_s_));
  shown_bins_ = std::max(shown_bins_, index + 1);
  Track& track = tracks_[verdict.client];
  const double unfair = verdict.cause ? 1 : 0;
  bin_at(track, index) += {.contested = 1, .unfair = unfair};
  track.contested += 1;
  track.unfair += unfair;
}

double TimelineRecorder::unfair_share() const {
  double contested = 0, unfair = 0;
  for (const Track& track : tracks_) {
    contested += track.contested;
    unfair += track.unfair;
  }
  return contested > 0 ? unfair / contested : -1;
}

Timeline::Lane TimelineRecorder::lane(std::string label, std::span<const Track> tracks) const {
  const auto ratio = [](double above, double below) { return below > 0 ? above / below : NAN; };
  const auto mean_delay_ms = [&](const PathBin& path) { return ratio(path.delay_ms, path.sent - path.lost); };
  Timeline::Lane result{std::move(label)};
  for (std::size_t index = 0; index < shown_bins_; ++index) {
    Bin sum;
    double client_s = 0;
    for (const Track& track : tracks) {
      if (index >= track.bins.size()) continue;
      const Bin& bin = track.bins[index];
      sum += bin;
      if (bin.up.sent + bin.down.sent > 0) client_s += bin_s_;
    }
    const std::array<double, timeline_series.size()> values = {mean_delay_ms(sum.up) + mean_delay_ms(sum.down),
                                                               100 * ratio(sum.up.lost, sum.up.sent),
                                                               100 * ratio(sum.down.lost, sum.down.sent),
                                                               ratio(sum.up.bytes / 125, client_s),
                                                               ratio(sum.down.bytes / 125, client_s),
                                                               ratio(sum.corrections, client_s),
                                                               ratio(sum.guessed_inputs, client_s),
                                                               sum.contested,
                                                               sum.unfair};
    for (std::size_t series = 0; series < values.size(); ++series) {
      result.series[std::string(timeline_series[series].name)].push_back(std::round(values[series] * 10) / 10);
    }
  }
  return result;
}

Timeline TimelineRecorder::timeline(std::uint64_t seed) const {
  struct GroupTracks {
    const ClientGroup* group;
    std::span<const Track> tracks;
    double unfair = 0;
  };
  std::vector<GroupTracks> groups;
  std::size_t first = 0;
  for (const ClientGroup& group : spec_.groups) {
    GroupTracks& added = groups.emplace_back(GroupTracks{&group, std::span(tracks_).subspan(first, group.count)});
    for (const Track& track : added.tracks) added.unfair += track.unfair;
    first += group.count;
  }
  std::erase_if(groups, [](const GroupTracks& one) { return one.group->guest && one.tracks.front().bins.empty(); });
  std::ranges::stable_sort(groups, std::greater(), &GroupTracks::unfair);
  groups.resize(groups.size() > 1 ? std::min(groups.size(), most_group_lanes) : 0);

  Timeline result{seed, bin_s_, spec_.warmup_s, {lane("all clients", tracks_)}};
  const auto worst = std::ranges::max_element(tracks_, {}, &Track::unfair);
  if (tracks_.size() > 1 && worst->unfair > 0) {
    result.lanes.push_back(
        lane(fmt::format("client {}, with the most unfair rounds", worst - tracks_.begin()), {&*worst, 1}));
  }
  for (const GroupTracks& one : groups) result.lanes.push_back(lane("group " + one.group->name, one.tracks));
  return result;
}

}  // namespace fairshot::harness
