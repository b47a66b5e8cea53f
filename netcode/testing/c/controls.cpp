#include "c/controls.hpp"

#include "c/options.hpp"

namespace fairshot::detail::c {
namespace {

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

ControlScheme::Button given_button(const fairshot_button_def& def) {
  require(def.mode <= FAIRSHOT_BUTTON_MODE_SELECT && def.pad >= FAIRSHOT_PAD_NO_PAD && def.pad <= FAIRSHOT_PAD_RIGHT,
          "a button's mode or pad is unknown");
  ControlScheme::Button button = to_cpp(def);
  button.label = given_text(def.label, "a button's label");
  button.keys = given_names(def.keys, def.key_count, "a button's key");
  button.fields = given_names(def.fields, def.field_count, "a button's field");
  return button;
}

}  // namespace

ControlScheme given_controls(const fairshot_controls_def& def) {
  require(def.look <= FAIRSHOT_LOOK_STICK, "the controls' look is unknown");
  ControlScheme scheme = to_cpp(def);
  if (def.camera_count > 0) scheme.cameras.clear();
  for (const fairshot_camera camera : given(def.cameras, def.camera_count, "cameras")) {
    require(camera <= FAIRSHOT_CAMERA_TOP, "a camera is unknown");
    scheme.cameras.push_back(static_cast<ControlScheme::Camera>(camera));
  }
  scheme.forward_label = text_or_empty(def.forward_label);
  scheme.side_label = text_or_empty(def.side_label);
  scheme.look_label = text_or_empty(def.look_label);
  for (const auto& [field, source, element] : given(def.axes, def.axis_count, "axes")) {
    require(source <= FAIRSHOT_AXIS_SOURCE_PITCH_CHANGE, "an axis's source is unknown");
    scheme.axes.push_back(
        {std::string(given_text(field, "an axis's field")), static_cast<ControlScheme::Source>(source), element});
  }
  for (const fairshot_button_def& button : given_definitions(def.buttons, def.button_count, "buttons")) {
    scheme.buttons.push_back(given_button(button));
  }
  return scheme;
}

fairshot_player_intent intent_in_c(const PlayerIntent& intent) {
  auto copy = to_c<fairshot_player_intent>(intent);
  copy.has_course = intent.course.has_value();
  copy.course = twin(intent.course.value_or(Vec3f{}));
  copy.name = {intent.name.data(), intent.name.size()};
  return copy;
}

}  // namespace fairshot::detail::c

using namespace fairshot;
using namespace fairshot::detail::c;

fairshot_result fairshot_hud_add_gauge(fairshot_hud* hud, const char* label, double value, double max, const char* unit,
                                       fairshot_error* error) {
  return call_in_any_phase(hud, {error, __func__}, [&] {
    hud->shown.gauges.push_back({std::string(given_text(label, "label")), value, max, text_or_empty(unit)});
  });
}

fairshot_result fairshot_hud_add_weapon(fairshot_hud* hud, fairshot_round_kind_id kind, const char* label,
                                        fairshot_bool selected, int32_t rounds, int32_t capacity, float ready,
                                        fairshot_error* error) {
  return call_in_any_phase(hud, {error, __func__}, [&] {
    require(kind < hud->description.rounds.size(), "the game has no such kind of round");
    hud->shown.weapons.push_back(
        {kind, std::string(given_text(label, "label")), selected != 0, rounds, capacity, ready});
  });
}

fairshot_result fairshot_hud_set_notice(fairshot_hud* hud, const char* notice, fairshot_error* error) {
  return call_in_any_phase(hud, {error, __func__}, [&] { hud->shown.notice = given_text(notice, "notice"); });
}
