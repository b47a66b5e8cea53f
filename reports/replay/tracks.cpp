#include "replay/tracks.hpp"

#include <kj/debug.h>

#include <algorithm>
#include <cmath>

#include "replay/replay.hpp"

namespace fairshot::reports {
namespace {

namespace stored = harness::stored;

enum TrackColumnName : unsigned {
  frame_column,
  flags_column,
  owner_column,
  pose_columns,
  previous_columns = pose_columns + 7,  ///< Less the pose of the row before, so nearly always 0.
  eye_columns = previous_columns + 7,
  track_columns = eye_columns + 7,
};
constexpr unsigned placing_numbers = 11;

/// A game may let a number run away, and the rest of the replay is still worth seeing.
std::int64_t in_steps(double value, double steps_per_unit) {
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -1e10, 1e10) * steps_per_unit);
}

/// The `index`th number of a pose or a placing: millimetres, but for the quaternion.
std::int64_t pose_steps(double value, unsigned index) {
  return in_steps(value, index >= 3 && index < 7 ? 16384 : 1000);
}

void append_columns(std::string& json, const std::vector<TrackColumn>& columns) {
  for (const TrackColumn& column : columns) {
    json += &column == columns.data() ? '[' : ',';
    column.append_json(json);
  }
  json += ']';
}

}  // namespace

std::size_t TrackColumn::add(std::int64_t value) {
  const std::size_t before = text_.size();
  if (text_.empty()) {
    text_ = std::to_string(value);
  } else if (const std::int64_t change = value - last_ - step_; change == 0) {
    ++held_zeros_;
  } else {
    for (; held_zeros_ > 0; --held_zeros_) text_ += ",0";
    text_.append(",").append(std::to_string(change));
    step_ += change;
  }
  last_ = value;
  return 1 + text_.size() - before;
}

void TrackColumn::append_json(std::string& json) const { json.append("[").append(text_).append("]"); }

std::size_t ViewTracks::add_body(Track& track, stored::Body::Reader body, stored::EntityType::Reader type) const {
  const auto pose = body.getPose(), previous = body.getPrevious();
  const auto eye = body.getEye(), moved = body.getMoved();
  KJ_REQUIRE(pose.size() == 7 && (previous.size() == 0 || previous.size() == 7) && (eye.size() == 0 || eye.size() == 7),
             "a pose has the wrong length");
  std::size_t bytes = track.rows == 0 ? track_columns * sizeof(TrackColumn) : 0;
  track.columns.resize(track_columns);
  std::vector<TrackColumn>& columns = track.columns;

  // The truth has no previous pose of its own: it is that of the tick before.
  const bool follows = track.rows > 0 && columns[frame_column].last() == frames_ - 1;
  const bool teleported =
      previous.size() > 0 ? body.getTeleported() : !follows || body.getTeleports() != track.teleports;
  const bool jumped = follows && body.getTeleports() != track.teleports;
  track.teleports = body.getTeleports();
  bytes += columns[frame_column].add(frames_);
  bytes += columns[flags_column].add((body.getAlive() ? 1 : 0) | (teleported ? 2 : 0) | (eye.size() > 0 ? 4 : 0) |
                                     (jumped ? 8 : 0));
  bytes += columns[owner_column].add(body.getOwner());
  for (unsigned i = 0; i < 7; ++i) {
    const std::int64_t now = pose_steps(pose[i], i), before = track.rows > 0 ? columns[pose_columns + i].last() : now;
    const std::int64_t drawn_before = previous.size() > 0 ? pose_steps(previous[i], i) : teleported ? now : before;
    bytes += columns[pose_columns + i].add(now) + columns[previous_columns + i].add(drawn_before - before);
    bytes += columns[eye_columns + i].add(eye.size() > 0 ? pose_steps(eye[i], i) : 0);
  }

  const auto hull = type.getHull();
  std::map<unsigned, unsigned> moved_at;
  for (unsigned at = 0; at + placing_numbers < moved.size(); at += 1 + placing_numbers) {
    KJ_REQUIRE(moved[at] >= 0 && moved[at] < static_cast<float>(hull.size()), "a part is not in its hull");
    const auto place = static_cast<unsigned>(moved[at]);
    moved_at[place] = at + 1;
    if (track.parts.try_emplace(place, placing_numbers + 1).second) bytes += placing_numbers * sizeof(TrackColumn);
  }
  // A part's columns start at the row where it first moved, and its last column holds the row.
  for (auto& [place, part] : track.parts) {
    const auto at = moved_at.find(place);
    const auto rest = hull[place].getPlacing();
    for (unsigned i = 0; i < placing_numbers; ++i) {
      bytes += part[i].add(pose_steps(at != moved_at.end() ? moved[at->second + i] : rest[i], i));
    }
    part.back().add(static_cast<std::int64_t>(track.rows));
  }
  ++track.rows;
  return bytes;
}

std::size_t ViewTracks::add(stored::Frame::Reader frame, stored::Header::Reader header) {
  std::size_t bytes = times_.add(in_steps(frame.getTime(), 10000));
  const auto types = header.getTypes();
  for (const stored::Body::Reader body : frame.getBodies()) {
    KJ_REQUIRE(body.getType() < types.size(), "an entity has an unknown type");
    const auto type = types[body.getType()];
    if (type.getHull().size() == 0 && type.getMarkerRadius() <= 0 && body.getOwner() < 0) continue;
    bytes += add_body(tracks_[{body.getId(), body.getType()}], body, type);
    KJ_REQUIRE(bytes <= max_replay_bytes, "a frame is too large for a page");
  }
  ++frames_;
  return bytes;
}

void ViewTracks::append_json(std::string& json, int client) const {
  json += R"({"client":)" + std::to_string(client) + R"(,"frames":)" + std::to_string(frames_) + R"(,"times":)";
  times_.append_json(json);
  json += R"(,"tracks":[)";
  for (const auto& [key, track] : tracks_) {
    if (json.back() != '[') json += ',';
    json += R"({"id":)" + std::to_string(key.first) + R"(,"type":)" + std::to_string(key.second) + R"(,"rows":)" +
            std::to_string(track.rows) + R"(,"columns":)";
    append_columns(json, track.columns);
    json += R"(,"parts":{)";
    for (const auto& [place, columns] : track.parts) {
      json += (json.back() == '{' ? "\"" : ",\"") + std::to_string(place) + "\":";
      append_columns(json, columns);
    }
    json += "}}";
  }
  json += "]}";
}

}  // namespace fairshot::reports
