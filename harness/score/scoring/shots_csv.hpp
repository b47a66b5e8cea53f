// Writes shots.csv.
#pragma once

#include <string>

#include "score/scoring/shot.hpp"

namespace fairshot::harness {

/// The first line, with its line end.
std::string_view shots_csv_header();

/// Whether `line`, without its line end, is about the same round as the line above. `header` may be an older release's.
bool is_further_victim(std::string_view header, std::string_view line);

/// Adds one line to `text`.
void append_shot_row(std::string& text, std::string_view case_id, const ShotRow& row);

}  // namespace fairshot::harness
