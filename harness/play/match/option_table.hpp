// A scenario's options for a game or a bot, which only that game can declare and check.
#pragma once

#include <filesystem>

#include <exception>
#include "fairshot/playable.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {

/// The option whose value is a path. Its files are read with the scenario, so that all of a run sees the same ones.
inline constexpr std::string_view files_key = "data";
/// The same for a bot's recorded motion.
inline constexpr std::string_view motion_key = "motion";

/// One file, or the `.toml` files in and below a folder, in the order of their paths. Throws `InputError`.
std::vector<OptionFile> read_option_files(const std::filesystem::path& path);

struct RecordedMotion {
  std::shared_ptr<const std::vector<MotionClip>> clips;
  std::uint64_t hash = 0;  ///< Of its figures, however the file spells them.
};

struct OptionTable {
  /// Adds or replaces an option. The keys of a nested table are joined with dots.
  void set(std::string key, TomlValue value);

  TomlValue values;               ///< One flat table, in the order of its keys.
  std::vector<OptionFile> files;  ///< What `files_key` names.
  RecordedMotion motion;          ///< What `motion_key` names.
};

/// Answers a game's questions from a table. It keeps the first fault for `finish`, so that nothing is thrown through a
/// game's code.
class TableOptions final : public Options {
 public:
  /// `table` must outlive this. `table_name` is for messages: "world".
  TableOptions(const OptionTable& table, const std::string& table_name);

  double number(std::string_view key, double fallback, double min, double max) override;
  std::int64_t whole(std::string_view key, std::int64_t fallback, std::int64_t min, std::int64_t max) override;
  bool flag(std::string_view key, bool fallback) override;
  Vec3d vector(std::string_view key, Vec3d fallback, double max_length) override;
  std::size_t choice(std::string_view key, std::span<const std::string> choices) override;
  std::vector<OptionFile> files(std::string_view key) override;
  std::shared_ptr<const std::vector<MotionClip>> motion() override;

  /// Throws `InputError` for a bad value, or for a key that nobody asked for.
  void finish() const;

 private:
  /// What `read` gives, or `fallback` if it gives nothing or throws `InputError`.
  template <typename Value, typename Read>
  Value answer(Value fallback, Read read);

  const OptionTable& table_;
  TableReader reader_;
  std::exception_ptr fault_;
};

}  // namespace fairshot::harness
