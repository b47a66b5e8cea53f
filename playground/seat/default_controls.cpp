#include "seat/default_controls.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "seat/field_numbers.hpp"

namespace fairshot::playground {
namespace {

using Source = ControlScheme::Source;

bool mentions(const Field& field, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return boost::icontains(field.name, word); });
}

bool is_button(const Field& field) {
  return field.role == Role::action || (field.count == 1 && !is_real(field) && field.min == 0 && field.max == 1);
}

/// None if its name and shape say nothing.
std::vector<ControlScheme::Axis> axes_for(const Field& field) {
  const std::string& name = field.name;
  const bool is_vertical = mentions(field, {"pitch", "elevat"});
  if (field.role == Role::sum) {
    if (field.count > 1) return {{name, Source::yaw_change}, {name, Source::pitch_change, 1}};
    return {{name, is_vertical || boost::iends_with(name, "y") ? Source::pitch_change : Source::yaw_change}};
  }
  if (field.count == 3 && mentions(field, {"aim", "look", "view", "fac"})) return {{name, Source::look}};
  if (field.count > 1) return {{name, Source::run}};
  if (field.blend == Blend::angle || (field.max > 3 && mentions(field, {"yaw", "heading", "aim"}))) {
    return {{name, is_vertical ? Source::pitch : Source::yaw}};
  }
  if (is_vertical) return {{name, Source::pitch}};
  if (mentions(field, {"throttle"}) && field.min == 0) return {{name, Source::lever}};
  if (mentions(field, {"thrust", "throttle", "drive", "forward", "speed"})) return {{name, Source::forward}};
  if (mentions(field, {"steer", "turn", "yaw", "left", "strafe", "roll"})) return {{name, Source::left}};
  if (boost::iends_with(name, "x")) return {{name, Source::run_x}};
  if (boost::iends_with(name, "y")) return {{name, Source::run_y}};
  return {};
}

bool has_source(const ControlScheme& scheme, std::initializer_list<Source> sources) {
  return std::ranges::any_of(sources, [&](Source source) {
    return std::ranges::count(scheme.axes, source, &ControlScheme::Axis::source) > 0;
  });
}

void add_axes(const Record& input, ControlScheme& scheme) {
  std::vector<const Field*> unplaced;
  for (const Field& field : input.fields) {
    if (field.has_items() || field.count > 3 || is_button(field) || !(is_real(field) || field.min < 0)) continue;
    const std::vector<ControlScheme::Axis> axes = axes_for(field);
    if (axes.empty()) unplaced.push_back(&field);
    scheme.axes.insert(scheme.axes.end(), axes.begin(), axes.end());
  }
  for (const Field* field : unplaced) {
    if (has_source(scheme, {Source::run, Source::run_x, Source::left})) break;
    scheme.axes.push_back({field->name, has_source(scheme, {Source::forward}) ? Source::left : Source::forward});
  }
}

void add_buttons(const Record& input, ControlScheme& scheme) {
  constexpr std::array keys = {"KeyE",   "KeyQ",   "KeyF",   "KeyG",   "KeyX",   "KeyZ",   "Digit1", "Digit2",
                               "Digit3", "Digit4", "Digit5", "Digit6", "Digit7", "Digit8", "Digit9"};
  constexpr std::size_t pad_buttons = 7, touch_buttons = 4;
  ControlScheme::Button fire{"Fire", {"Mouse0", "Space"}, {}, ControlScheme::right_trigger};
  std::vector<const Field*> others;
  for (const Field& field : input.fields) {
    if (!is_button(field)) continue;
    if (mentions(field, {"fire", "trigger", "shoot", "attack"})) {
      fire.fields.push_back(field.name);
    } else {
      others.push_back(&field);
    }
  }
  if (fire.fields.empty() && !others.empty()) {
    fire.fields = {fire.label = others.front()->name};
    others.erase(others.begin());
  }
  if (!fire.fields.empty()) scheme.buttons.push_back(std::move(fire));
  for (std::size_t place = 0; place < std::min(others.size(), keys.size()); ++place) {
    const std::string& name = others[place]->name;
    const char* key = name == "reload" ? "KeyR" : name == "crouch" ? "KeyC" : keys[place];
    const auto pad = place < pad_buttons ? static_cast<ControlScheme::Pad>(place) : ControlScheme::no_pad;
    scheme.buttons.push_back({name, {key}, {name}, pad, place < touch_buttons});
  }
}

}  // namespace

ControlScheme default_controls(const Record& input, bool entity_turns) {
  using enum ControlScheme::Camera;
  ControlScheme scheme;
  add_axes(input, scheme);
  add_buttons(input, scheme);
  if (has_source(scheme, {Source::look, Source::yaw, Source::yaw_change})) {
    scheme.look = ControlScheme::Look::direction;
    scheme.eye_follows_look = !entity_turns;
  } else if (has_source(scheme, {Source::pitch})) {
    scheme.look = ControlScheme::Look::stick;
  } else if (has_source(scheme, {Source::run, Source::run_x})) {
    scheme.cameras = {top, chase};
  }
  const auto label_of = [&](std::initializer_list<Source> sources) {
    const auto found = std::ranges::find_first_of(scheme.axes, sources, {}, &ControlScheme::Axis::source);
    return found == scheme.axes.end() ? std::string() : found->field;
  };
  const std::string move = has_source(scheme, {Source::run, Source::run_x, Source::run_y}) ? "Move" : "";
  scheme.forward_label = move.empty() ? label_of({Source::forward, Source::lever}) : move;
  scheme.side_label = move.empty() ? label_of({Source::left}) : move;
  scheme.look_label = scheme.look == ControlScheme::Look::direction ? "Aim" : label_of({Source::pitch});
  return scheme;
}

}  // namespace fairshot::playground
