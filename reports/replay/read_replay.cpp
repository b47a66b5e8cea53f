// Streams a recording into the viewer's payload, which page/src/replay/payload.ts describes.
#include <capnp/message.h>
#include <capnp/serialize.h>
#include <fmt/format.h>
#include <kj/debug.h>
#include <kj/encoding.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "messages/errors.hpp"
#include "play/recording/container.hpp"
#include "play/recording/flight_conversion.hpp"
#include "replay/replay.hpp"
#include "replay/stored_json.hpp"
#include "replay/tracks.hpp"
#include "replay/verdict.hpp"

namespace fairshot::reports {
namespace {

namespace stored = harness::stored;

/// Rounds that hit nothing are thinned to this many a second from each shooter.
constexpr double tracers_per_s = 20;
constexpr double fine_steps = 1e5, tracer_steps = 100;
/// Rounds are stored late, so reading goes on for this long past the last moment shown. It allows a minute's flight.
constexpr double read_past_s = 60 + harness::latest_verdict_s;

std::string deflated_base64(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::vector<kj::byte> packed(size);
  if (compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size(), 4) != Z_OK) {
    throw std::bad_alloc();
  }
  return kj::encodeBase64(kj::arrayPtr(packed.data(), size)).cStr();
}

void check_header(stored::Header::Reader header) {
  KJ_REQUIRE(header.getTickHz() > 0, "its tick rate is 0");
  for (const auto type : header.getTypes()) {
    for (const auto part : type.getHull()) KJ_REQUIRE(part.getPlacing().size() == 11, "a part has the wrong length");
  }
}

class PayloadBuilder {
 public:
  PayloadBuilder(stored::Header::Reader header, const ReplayChoice& choice)
      : choice_(choice), tick_hz_(header.getTickHz()), from_(choice.from_s * tick_hz_), to_(choice.to_s * tick_hz_) {
    check_header(header);
    append_stored_json(json_, header, fine_steps, max_replay_bytes);
    // A copy has no limit on how often it is read.
    header_copy_.setRoot(header);
    header_ = header_copy_.getRoot<stored::Header>().asReader();
    bytes_ = json_.size();
  }

  bool wants_more() const { return latest_ <= to_ + read_past_s * tick_hz_; }
  bool reaches_end() const { return latest_ <= to_; }

  void add(stored::Frame::Reader frame) {
    const double time = frame.getTime();
    const int client = frame.getClient();
    KJ_REQUIRE(std::isfinite(time) && client >= -1 && client < static_cast<int>(header_.getClients().size()),
               "a frame has no time or no client");
    if (client < 0) latest_ = time;
    if (bytes_ > choice_.max_bytes && !is_full_) {
      is_full_ = true;
      to_ = std::min(to_, latest_);
    }
    if (is_full_ || time < from_ || time > to_ || !is_chosen(client)) return;
    bytes_ += views_[client].add(frame, header_);
    if (client >= 0) return;
    first_shown_ = std::min(first_shown_, time);
    last_shown_ = std::max(last_shown_, time);
  }

  void add(stored::Round::Reader round) {
    const auto flight = round.hasFlight() ? round.getFlight() : round.getServerFlight();
    const auto knots = flight.getKnots();
    const double end = flight.getTime() + (knots.size() >= 7 ? knots[knots.size() - 7] : 0);
    if (!(end >= from_ && flight.getTime() <= to_) || !is_chosen(round.getClient())) return;
    const std::size_t before = rounds_.size() + tracers_.size();
    if (round.hasSeen() || round.hasRegistered()) {
      add_contested(round);
    } else if (const double slot = std::floor(flight.getTime() / tick_hz_ * tracers_per_s);
               std::exchange(last_tracer_slot_[round.getShooter() & 0xffff], slot) != slot) {
      if (!tracers_.empty()) tracers_ += ',';
      append_stored_json(tracers_, flight, tracer_steps, 2 * max_replay_bytes);
    }
    bytes_ += rounds_.size() + tracers_.size() - before;
  }

  void add(stored::Reading::Reader reading) {
    if (is_full_ || !(reading.getTime() <= to_)) return;
    // Of those before the start, only an entity's last still holds.
    const bool is_earlier = reading.getTime() <= from_;
    std::string& json = is_earlier ? first_readings_[reading.getId()] : readings_;
    bytes_ -= json.size();
    if (is_earlier) json.clear();
    append_stored_json(json, reading, fine_steps, 2 * max_replay_bytes);
    json += ',';
    bytes_ += json.size();
  }

  Replay finish(const std::string& source, bool is_cut_short) {
    for (const int client : choice_.clients) {
      if (client >= static_cast<int>(header_.getClients().size())) {
        throw InputError(fmt::format("{}: it has {} clients, counted from 0, so no client {}", source,
                                     header_.getClients().size(), client));
      }
    }
    if (is_full_ && first_shown_ >= last_shown_) {
      throw InputError(source + ": one page cannot hold all these clients' views; choose some with --client");
    }
    if (first_shown_ > last_shown_ && latest_ > 0) {
      throw InputError(
          fmt::format("{}: it holds nothing in the time asked for; it reaches {:.1f} s", source, latest_ / tick_hz_));
    }
    if (first_shown_ > last_shown_) first_shown_ = last_shown_ = 0;
    replay_.title = fmt::format("{}, seed {}", header_.getCaseId().cStr(), header_.getSeed());
    replay_.notices = choice_.notices;
    if (is_cut_short) {
      replay_.notices.push_back(
          fmt::format("The recording was cut short at {:.1f} s. Rounds that had no verdict by then are missing.",
                      latest_ / tick_hz_));
    }
    if (is_full_ && !reaches_end()) {
      replay_.notices.push_back(
          fmt::format("The page is full at {0:.1f} s. See the rest with --from {0:.1f}, or fewer views with --client.",
                      std::floor(last_shown_ / tick_hz_ * 10) / 10));
    }
    json_ +=
        fmt::format(R"(,"title":{},"from":{},"to":{},"openAt":{},"rounds":[{}],"tracers":[{}],"notices":[)",
                    json_string(replay_.title), first_shown_, last_shown_, choice_.opening_ticks, rounds_, tracers_);
    for (const std::string& notice : replay_.notices) json_ += (json_.back() == '[' ? "" : ",") + json_string(notice);
    json_ += R"(],"readings":[)";
    for (const auto& [id, reading] : first_readings_) json_ += reading;
    json_ += readings_;
    if (json_.back() == ',') json_.pop_back();
    json_ += R"(],"views":[)";
    for (const auto& [client, view] : views_) {
      if (json_.back() != '[') json_ += ',';
      view.append_json(json_, client);
    }
    replay_.payload = deflated_base64(json_ += "]}");
    return std::move(replay_);
  }

 private:
  bool is_chosen(int client) const {
    return client < 0 || choice_.clients.empty() || std::ranges::count(choice_.clients, client) > 0;
  }

  void add_contested(stored::Round::Reader round) {
    for (const auto strike : {round.getSeen(), round.getRegistered()}) {
      KJ_REQUIRE(strike.getTarget().getType() < header_.getTypes().size(), "a target has an unknown type");
    }
    if (!rounds_.empty()) rounds_ += ',';
    append_stored_json(rounds_, round, fine_steps, 2 * max_replay_bytes);
    if (!round.getScored()) return;
    const VerdictText text = verdict_text(round, header_);
    rounds_.back() = ',';
    rounds_ += fmt::format(R"("verdict":{{"summary":{},"explanation":{},"facts":[)", json_string(text.summary),
                           json_string(text.explanation));
    for (const auto& [label, value] : text.facts) {
      rounds_ += fmt::format(R"({}["{}",{}])", rounds_.back() == '[' ? "" : ",", label, json_string(value));
    }
    rounds_ += "]}}";
    if (!round.hasCause() || replay_.first_unfair) return;
    replay_.first_unfair = {header_.getSeed(),
                            round.getNumber(),
                            round.getClient(),
                            stored_name(header_.getClients(), round.getClient()),
                            stored_name(header_.getWeapons(), round.getWeapon()),
                            round.getCause().cStr(),
                            (round.hasSeen() ? round.getSeen() : round.getRegistered()).getTime() / tick_hz_,
                            round.getGap(),
                            text.summary};
  }

  const ReplayChoice& choice_;
  capnp::MallocMessageBuilder header_copy_;
  stored::Header::Reader header_;
  double tick_hz_;
  double from_, to_;  ///< These and the next three are in ticks.
  double latest_ = 0, first_shown_ = std::numeric_limits<double>::infinity(), last_shown_ = 0;
  std::size_t bytes_ = 0;
  bool is_full_ = false;
  std::string json_ = R"({"header":)", rounds_, tracers_;
  std::map<std::uint32_t, std::string> first_readings_;  ///< Here and in the next, each reading ends with a comma.
  std::string readings_;
  std::map<int, ViewTracks> views_;
  std::map<std::uint32_t, double> last_tracer_slot_;
  Replay replay_;
};

}  // namespace

Replay read_replay(std::istream& recording, const std::string& source, const ReplayChoice& choice) {
  harness::EntryUnpacker entries(recording, source);
  std::optional<PayloadBuilder> builder;
  bool has_ended = false;
  try {
    while (!has_ended && (!builder || builder->wants_more())) {
      const std::span<const std::uint64_t> words = entries.next();
      if (words.empty()) break;
      // No part of an entry is read more than a few times, so one that claims more is pointing at itself.
      capnp::FlatArrayMessageReader message({reinterpret_cast<const capnp::word*>(words.data()), words.size()},
                                            {.traversalLimitInWords = 32 * words.size() + 64});
      const auto entry = message.getRoot<stored::Entry>();
      if (builder) {
        if (entry.isFrame()) builder->add(entry.getFrame());
        if (entry.isRound()) builder->add(entry.getRound());
        if (entry.isReading()) builder->add(entry.getReading());
        has_ended = entry.isEnd();
        continue;
      }
      if (!entry.isHeader() || entry.getHeader().getSignature() != stored::SIGNATURE) {
        entries.refuse("it is not a Fairshot recording");
      }
      if (entry.getHeader().getFormat() > stored::FORMAT) {
        entries.refuse(fmt::format("it is in format {}, and this Fairshot reads up to {}; use a newer one",
                                   entry.getHeader().getFormat(), stored::FORMAT));
      }
      builder.emplace(entry.getHeader(), choice);
    }
  } catch (const kj::Exception& error) {
    // Cap'n Proto starts with the text of the condition that failed.
    const std::string_view why = error.getDescription().cStr();
    const std::size_t split = why.find("; ");
    entries.refuse(fmt::format("it is not a Fairshot recording, or is damaged ({})",
                               split == std::string_view::npos ? why : why.substr(split + 2)));
  }
  entries.check_frame();
  if (!builder) entries.refuse("it ends before its header does, so there is nothing to show");
  return builder->finish(source, !has_ended && builder->reaches_end());
}

Replay read_flight_replay(std::string_view file, const std::string& source, std::span<const GameMaker> games,
                          ReplayChoice choice) {
  harness::ConvertedFlight converted = harness::convert_flight(file, source, games);
  choice.notices = std::move(converted.notices);
  choice.opening_ticks = converted.refused_ticks;
  std::istringstream recording(std::move(converted.recording));
  return read_replay(recording, source, choice);
}

}  // namespace fairshot::reports
