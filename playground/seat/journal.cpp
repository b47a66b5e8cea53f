#include "seat/journal.hpp"

#include <fmt/format.h>

#include <sstream>

#include "describe/scenario/motion_file.hpp"
#include "messages/errors.hpp"
#include "seat/field_numbers.hpp"

namespace fairshot::playground {
namespace {

/// Of each file. It is some hours of play.
constexpr std::size_t max_journal_bytes = 64 << 20;
constexpr double motion_interval_s = 0.03, longest_motion_gap_s = 1;

}  // namespace

void Journal::begin(Json about, const Record& input_type) {
  input_type_ = &input_type;
  last_values_.clear();
  sampled_s_.reset();
  if (is_cut_short_) return;
  about["kind"] = "fairshot inputs";
  about["format"] = inputs_format;
  Json& columns = about["columns"] = Json::array({"t_s", "tick"});
  for (const Field& field : input_type.fields) {
    for (std::size_t element = 0; element < field.count; ++element) {
      columns.push_back(field.count == 1 ? field.name : fmt::format("{}[{}]", field.name, element));
    }
  }
  inputs_ += json_text(about) + '\n';
}

void Journal::add_input(double time_s, Tick tick, const void* input) {
  if (is_cut_short_) return;
  std::string values;
  bool adds = false;
  for (const Field& field : input_type_->fields) {
    for (std::size_t element = 0; element < field.count; ++element) {
      const double value = read_number(field, element, input);
      adds |= adds_up(field.role) && value != 0;
      if (!std::isfinite(value)) {
        values += ",null";
      } else {
        values +=
            field.scalar == Scalar::f32 ? fmt::format(",{}", static_cast<float>(value)) : fmt::format(",{}", value);
      }
    }
  }
  if (!adds && values == last_values_) return;
  inputs_ += fmt::format("[{:.4f},{}{}]\n", time_s, tick, values);
  last_values_ = std::move(values);
  is_cut_short_ = inputs_.size() > max_journal_bytes;
  if (is_cut_short_) inputs_ += "{\"cut_short\":true}\n";
}

void Journal::add_position(double time_s, Vec3d position, bool continues) {
  if (!continues || !sampled_s_ || time_s > *sampled_s_ + longest_motion_gap_s) {
    ++clip_;
  } else if (time_s < *sampled_s_ + motion_interval_s) {
    return;
  }
  sampled_s_ = time_s;
  if (motion_.size() > max_journal_bytes / 2) return;
  motion_ += fmt::format("{},{:.4f},{:.4f},{:.4f}\n", clip_, time_s, position.x, position.y);
}

std::string Journal::motion() const try {
  std::istringstream file("clip,t_s,x_m,y_m\n" + motion_);
  harness::parse_motion(file, "motion");
  return file.str();
} catch (const InputError&) {
  return "";
}

}  // namespace fairshot::playground
