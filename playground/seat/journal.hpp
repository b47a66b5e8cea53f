// What one person did in a match, for saving: their inputs, and their motion.
#pragma once

#include "fairshot/client.hpp"
#include "protocol/json.hpp"

namespace fairshot::playground {

inline constexpr int inputs_format = 1;

class Journal {
 public:
  /// Starts a stretch of play. `about` has the game, the policy, the seed and so on. `input_type` must outlive the
  /// stretch.
  void begin(Json about, const Record& input_type);
  /// The input of the update at `time_s`, which ran the ticks after `tick`. One that repeats the last is left out.
  void add_input(double time_s, Tick tick, const void* input);
  /// Where the person's body was drawn. `continues` is false after a death or a jump.
  void add_position(double time_s, Vec3d position, bool continues);

  std::uint64_t presses = 0;
  /// Those that were made on a picture other than the client's newest frame, against which they are judged.
  std::uint64_t stale_presses = 0;

  /// JSON Lines: an object for each stretch, and then a list for each input.
  const std::string& inputs() const { return inputs_; }
  /// CSV for the `recorded` bot. It is empty if that could not follow it, as with an aircraft's.
  std::string motion() const;

 private:
  const Record* input_type_ = nullptr;
  std::string inputs_, last_values_, motion_;
  bool is_cut_short_ = false;
  std::size_t clip_ = 0;
  std::optional<double> sampled_s_;
};

}  // namespace fairshot::playground
