// What a `Playable` game can tell `fairshot play` about how a person plays it. All of it is optional.
//
//   void describe_controls(TypeId, ControlScheme& scheme) const override {
//     scheme.look = ControlScheme::Look::direction;
//     scheme.axes = {{"thrust", ControlScheme::Source::forward}, {"aim", ControlScheme::Source::look}};
//     scheme.buttons = {{"Fire", {"Mouse0", "Space"}, {"fire"}, ControlScheme::right_trigger}};
//   }
#pragma once

#include "fairshot/playable.hpp"

namespace fairshot {

/// What a person asks for in one frame, whichever device they hold.
struct PlayerIntent {
  float forward = 0, left = 0;  ///< W, A, S and D, or a stick. Each is from -1 to 1.
  /// In place of those two, from a stick under the camera from above: the way to go in world axes, up to 1 long.
  std::optional<Vec3f> course;
  /// Where they look, to the left of +x and above level. With `ControlScheme::Look::stick`, deflections from -1 to 1.
  float yaw_rad = 0, pitch_rad = 0;
  float dt_s = 0;  ///< Since the last frame.
  std::string_view name;

  Vec3f look() const {
    return {std::cos(pitch_rad) * std::cos(yaw_rad), std::cos(pitch_rad) * std::sin(yaw_rad), std::sin(pitch_rad)};
  }
};

/// How keys, a mouse, a gamepad and a touch screen set the fields of `Description::input`.
struct ControlScheme {
  /// What the mouse, the right stick and a dragged finger do.
  enum class Look : std::uint8_t {
    none,
    direction,  ///< They turn a direction in the world, which the camera follows.
    stick,      ///< They deflect a stick that centres itself.
  };
  enum class Camera : std::uint8_t { eye, chase, top };

  /// A source from -1 to 1 is scaled to the field's range. Angles are in radians.
  enum class Source : std::uint8_t {
    forward,
    left,
    lever,  ///< Forward and back move it through its range in a second, and it stays there, like a throttle.
    /// The way to go in world axes: forward and left, turned by the look. `run` fills two numbers.
    run,
    run_x,
    run_y,
    look,  ///< A unit vector in world axes, which fills three numbers.
    yaw,
    pitch,
    yaw_change,  ///< Since the last frame, for a `Role::sum`.
    pitch_change,
  };
  struct Axis {
    std::string field;
    Source source = Source::forward;
    std::uint16_t element = 0;  ///< Which of the field's numbers it sets, or sets first.
  };

  /// Buttons of the standard gamepad, as browsers number them.
  enum Pad : int {
    no_pad = -1,
    south,
    east,
    west,
    north,
    left_bumper,
    right_bumper,
    left_trigger,
    right_trigger,
    left_stick = 10,
    right_stick,
    up,
    down,
    left,
    right,
  };
  /// An action counts the button's presses. Any other field is set to `value` as `mode` says.
  struct Button {
    enum class Mode : std::uint8_t {
      hold,    ///< While it is down, and for at least one tick. The field is otherwise 0.
      toggle,  ///< From one press to the next.
      select,  ///< From a press on, until another button sets the field.
    };

    std::string label;
    /// Each is a browser's `KeyboardEvent.code`, such as "KeyR", or "Mouse0" to "Mouse2".
    std::vector<std::string> keys;
    std::vector<std::string> fields;
    Pad pad = no_pad;
    bool on_touch_screen = true;
    Mode mode = Mode::hold;
    double value = 1;
  };
  static constexpr std::size_t max_buttons = 32;

  Look look = Look::none;
  float max_pitch_rad = 1.5F;
  std::vector<Camera> cameras{Camera::chase, Camera::eye, Camera::top};  ///< The first is the default.
  /// The eye turns with the look at once, as a soldier's does. Otherwise it turns with the entity.
  bool eye_follows_look = false;
  /// For the list of keys on screen. An empty one is not listed.
  std::string forward_label, side_label, look_label;
  std::vector<Axis> axes;
  std::vector<Button> buttons;  ///< The first fires.
  /// Sets what axes cannot, after them and before each `Client::update`. `self` is the player's own entity, as last
  /// drawn. Each player has a scheme of their own, so it may keep state.
  std::function<void(const PlayerIntent& intent, const Client& client, const Drawn& self, void* input)> steer;
};

/// What a player's head-up display shows in one frame.
struct HudReadout {
  /// A bar, or with a `max` of 0, a figure.
  struct Gauge {
    std::string label;
    double value = 0, max = 0;
    std::string unit{};
  };
  /// It is shown with the icons of `Playable::describe_round`.
  struct Weapon {
    RoundKindId kind = 0;
    std::string label;
    bool selected = true;
    int rounds = -1, capacity = -1;  ///< -1 is unlimited.
    float ready = 1;                 ///< It rises from 0 to 1 during a reload.
  };
  struct Kick {
    float yaw_rad = 0, pitch_rad = 0;
  };
  /// An upright cylinder, outside which it is not safe.
  struct SafeZone {
    Vec3d centre;
    double radius_m = 0;
  };

  std::vector<Gauge> gauges;
  std::vector<Weapon> weapons;
  std::string notice;
  float spread_rad = 0;     ///< The half angle of the cone that rounds fill.
  Kick view_kick;           ///< The camera, from where the player looks.
  Kick gun_kick;            ///< The weapon, from the camera.
  float weapon_back_m = 0;  ///< Visual recoil.
  float zoom = 1;
  std::optional<Vec3d> sight;  ///< A point that the gun is laid on. Without it, the sight is in the screen's middle.
  std::optional<SafeZone> zone;
};

/// Who or what an entity is.
struct EntityBadge {
  std::string name;
  int model = -1;  ///< Which of its type's looks it has. For a player's entity, an index into `Playable::vehicles()`.
  int team = 0;
};

/// For a game whose server runs bots of its own: the `[world]` options that the lobby sets, and their defaults.
struct RoomBotOptions {
  std::string count_key;
  int count = 0, max_count = 0;
  std::string speed_key;  ///< A percentage, from 1 to 100. It is empty if there is none.
  int speed_percent = 100;
};

}  // namespace fairshot
