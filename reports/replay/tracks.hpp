// Frames, turned into one column of whole numbers for each quantity of each entity, which is what compresses.
// page/src/replay/tracks.ts reads them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "generated/recording.capnp.h"

namespace fairshot::reports {

/// Written as its first value and then its second differences, without the zeros at the end.
class TrackColumn {
 public:
  /// Returns about how many bytes that took.
  std::size_t add(std::int64_t value);
  void append_json(std::string& json) const;
  std::int64_t last() const { return last_; }

 private:
  std::string text_;
  std::int64_t last_ = 0, step_ = 0;
  std::size_t held_zeros_ = 0;
};

/// All that one client drew, or the truth. Throws `kj::Exception` for a frame that does not fit the header.
class ViewTracks {
 public:
  /// Returns about how many bytes that took.
  std::size_t add(harness::stored::Frame::Reader frame, harness::stored::Header::Reader header);
  void append_json(std::string& json, int client) const;

 private:
  struct Track {
    std::size_t rows = 0;
    std::uint8_t teleports = 0;
    std::vector<TrackColumn> columns;
    std::map<unsigned, std::vector<TrackColumn>> parts;  ///< Those that have moved.
  };

  std::size_t add_body(Track& track, harness::stored::Body::Reader body,
                       harness::stored::EntityType::Reader type) const;

  TrackColumn times_;
  std::int64_t frames_ = 0;
  std::map<std::pair<std::uint32_t, unsigned>, Track> tracks_;  ///< By id and type.
};

}  // namespace fairshot::reports
