#include "seat/control_mapper.hpp"

#include <fmt/format.h>

#include <numbers>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "seat/field_numbers.hpp"

namespace fairshot::playground {
namespace {

constexpr float whole_turn_rad = 2 * std::numbers::pi_v<float>;

constexpr std::array page_keys = {"KeyV", "KeyL", "KeyN", "KeyT", "KeyH", "KeyK", "Tab", "Escape"};

const Field* find_field(const Record& record, std::string_view name) {
  const auto found = std::ranges::find(record.fields, name, &Field::name);
  return found == record.fields.end() ? nullptr : &*found;
}

std::size_t numbers_set_by(ControlScheme::Source source) {
  return source == ControlScheme::Source::look ? 3 : source == ControlScheme::Source::run ? 2 : 1;
}

/// A share from -1 to 1, in the field's units. A real number that was given no range is taken to be such a share.
double scaled_to(const Field& field, double share) {
  constexpr double unbounded = 1e6;
  if (field.max >= unbounded) return share;
  return share * (share < 0 ? -field.min : field.max);
}

Vec3f at_most_unit(Vec3f vector) { return length(vector) > 1 ? normalised(vector) : vector; }

}  // namespace

void check_controls(const ControlScheme& scheme, const Description& description) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("the controls of '{}' {}", description.name, cause));
  };
  const auto check_field = [&](const std::string& name, std::size_t numbers) {
    const Field* field = find_field(description.input, name);
    if (field == nullptr) {
      std::vector<std::string> names;
      names.reserve(description.input.fields.size());
      for (const Field& each : description.input.fields) names.push_back(each.name);
      refuse(fmt::format("name '{}', which is not a field of its input{}", name, suggestion(name, names)));
    } else if (field->has_items() || field->count < numbers) {
      refuse(fmt::format("need {} numbers in the field '{}'", numbers, name));
    }
  };
  for (const ControlScheme::Axis& axis : scheme.axes)
    check_field(axis.field, axis.element + numbers_set_by(axis.source));
  for (const ControlScheme::Button& button : scheme.buttons) {
    for (const std::string& name : button.fields) check_field(name, 1);
    const auto taken = std::ranges::find_first_of(button.keys, page_keys);
    if (taken != button.keys.end()) refuse(fmt::format("use {}, which the page keeps for itself", *taken));
  }
  if (scheme.buttons.size() > ControlScheme::max_buttons) {
    refuse(fmt::format("have more than {} buttons", ControlScheme::max_buttons));
  }
  if (scheme.cameras.empty()) refuse("have no camera");
}

PlayerIntent ControlMapper::intent_of(const InputRequest& controls) const {
  const auto share = [](float value) { return std::clamp(value, -1.0F, 1.0F); };
  PlayerIntent intent{share(controls.move[0]), share(controls.move[1])};
  if (controls.course) intent.course = at_most_unit({(*controls.course)[0], (*controls.course)[1], 0});
  const auto [yaw, pitch] = controls.look;
  if (scheme_.look == ControlScheme::Look::direction) {
    intent.yaw_rad = std::remainder(yaw, whole_turn_rad);
    intent.pitch_rad = std::min(std::max(pitch, -scheme_.max_pitch_rad), scheme_.max_pitch_rad);
  } else if (scheme_.look == ControlScheme::Look::stick) {
    intent.yaw_rad = share(yaw);
    intent.pitch_rad = share(pitch);
  }
  return intent;
}

void ControlMapper::set_input(const InputRequest& controls, std::string_view name, float dt_s, const Client& client,
                              const Drawn& self, void* input) {
  PlayerIntent intent = intent_of(controls);
  intent.dt_s = dt_s;
  intent.name = name;
  for (const ControlScheme::Axis& axis : scheme_.axes) set_axis(axis, intent, input);
  set_buttons(controls, client.tick(), input);
  if (scheme_.steer) scheme_.steer(intent, client, self, input);
  last_ = intent;
}

void ControlMapper::set_axis(const ControlScheme::Axis& axis, const PlayerIntent& intent, void* input) const {
  const Field& field = *find_field(input_type_, axis.field);
  const auto set = [&](std::initializer_list<double> numbers) {
    std::size_t element = axis.element;
    for (const double number : numbers) write_number(field, element++, input, number);
  };
  const bool is_stick = scheme_.look == ControlScheme::Look::stick;
  // With nowhere to look, forward is up the screen of the camera from above.
  const float forward_rad = scheme_.look == ControlScheme::Look::direction ? intent.yaw_rad : whole_turn_rad / 4;
  const Vec3f way = intent.course.value_or(
      rotate(Quat::about({0, 0, 1}, forward_rad), at_most_unit({intent.forward, intent.left, 0})));
  const PlayerIntent& before = last_ ? *last_ : intent;
  using enum ControlScheme::Source;
  switch (axis.source) {
    case forward:
      return set({scaled_to(field, intent.forward)});
    case left:
      return set({scaled_to(field, intent.left)});
    case lever:
      return set({read_number(field, axis.element, input) + intent.forward * intent.dt_s * (field.max - field.min)});
    case run:
      return set({scaled_to(field, way.x), scaled_to(field, way.y)});
    case run_x:
      return set({scaled_to(field, way.x)});
    case run_y:
      return set({scaled_to(field, way.y)});
    case look:
      return set({intent.look().x, intent.look().y, intent.look().z});
    case yaw:
      if (is_stick) return set({scaled_to(field, intent.yaw_rad)});
      return set({intent.yaw_rad < field.min ? intent.yaw_rad + whole_turn_rad : intent.yaw_rad});
    case pitch:
      return set({is_stick ? scaled_to(field, intent.pitch_rad) : intent.pitch_rad});
    case yaw_change:
      return set({std::remainder(intent.yaw_rad - before.yaw_rad, whole_turn_rad)});
    case pitch_change:
      return set({intent.pitch_rad - before.pitch_rad});
  }
}

void ControlMapper::set_buttons(const InputRequest& controls, Tick tick, void* input) {
  using Mode = ControlScheme::Button::Mode;
  if (std::exchange(tapped_after_, tick) != tick) tapped_ = 0;
  for (const std::uint8_t place : controls.presses) tapped_ |= 1U << place;
  const auto for_each_field = [&](const auto& use) {
    for (std::size_t place = 0; place < scheme_.buttons.size(); ++place) {
      const ControlScheme::Button& button = scheme_.buttons[place];
      for (const std::string& name : button.fields) use(place, button, *find_field(input_type_, name));
    }
  };
  // Two buttons may hold one field, so all are let go before any is pressed.
  for_each_field([&](std::size_t /*place*/, const ControlScheme::Button& button, const Field& field) {
    if (button.mode == Mode::hold) write_number(field, 0, input, 0);
  });
  for_each_field([&](std::size_t place, const ControlScheme::Button& button, const Field& field) {
    const auto presses = std::ranges::count(controls.presses, place);
    const double before = read_number(field, 0, input);
    if (field.role == Role::action) {
      write_number(field, 0, input, before + static_cast<double>(presses));
    } else if (button.mode == Mode::toggle) {
      if (presses % 2 == 1) write_number(field, 0, input, before == 0 ? button.value : 0);
    } else if (button.mode == Mode::select ? presses > 0 : ((controls.held | tapped_) >> place & 1U) != 0) {
      write_number(field, 0, input, button.value);
    }
  });
}

}  // namespace fairshot::playground
