// Writes shots.csv.
#pragma once

#include <string>

#include "harness/scoring/shot.hpp"

namespace fairshot::harness {

/// The first line, with its line end.
std::string_view shots_csv_header();

/// Adds one line to `text`. A name that a spreadsheet would run as a formula gets a leading apostrophe.
void append_shot_row(std::string& text, std::string_view case_id, const ShotRow& row);

}  // namespace fairshot::harness
