// State with no position cannot be drawn, so a recording has it in words.
#pragma once

#include <map>

#include "play/recording/capture.hpp"

namespace fairshot::harness {

struct Reading {
  Tick tick = 0;
  EntityId id;
  std::string title;  ///< Empty once the entity is gone.
  std::vector<std::string> lines;
};

/// A line for each field, and for each item of a list of structs. Players may have written parts of them.
std::vector<std::string> state_lines(const Record& record, const void* state);

class ReadingLog {
 public:
  /// The readings that differ from the last ones.
  std::vector<Reading> changes(const RecordedMatch& match, Tick tick, std::span<const EntityView> entities);

 private:
  std::map<EntityId, Reading> last_;
};

}  // namespace fairshot::harness
