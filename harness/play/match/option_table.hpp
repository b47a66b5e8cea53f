// A scenario's options for a game or a bot, which only that game can declare and check.
#pragma once

#include <filesystem>
#include <map>
#include <variant>

#include "fairshot/playable.hpp"

namespace fairshot::harness {

struct OptionValue {
  std::variant<bool, std::int64_t, double, std::string, std::vector<double>> value;
  std::string place;              ///< Where it was written, to start a message: "far.toml:12" or "--set world.map".
  std::vector<OptionFile> files;  ///< What the value names, for a key that is `files_key`.
  std::shared_ptr<const std::vector<MotionClip>> motion;  ///< Likewise, for `motion_key`.
  std::uint64_t motion_hash = 0;                          ///< Of its figures, however the file spells them.
};

/// The option whose value is a path. Its files are read with the scenario, so that all of a run sees the same ones.
inline constexpr std::string_view files_key = "data";
/// The same for a bot's recorded motion.
inline constexpr std::string_view motion_key = "motion";

/// One file, or the `.toml` files in and below a folder, in the order of their paths. Throws `InputError`.
std::vector<OptionFile> read_option_files(const std::filesystem::path& path);

/// The keys of a nested table are joined with dots.
using OptionTable = std::map<std::string, OptionValue, std::less<>>;

/// Answers a game's questions from a table. It keeps the first fault for `finish`, so that nothing is thrown through a
/// game's code.
class TableOptions final : public Options {
 public:
  /// `table` must outlive this. `table_name` is for messages: "world". So is `place`, for a key
  /// that is missing.
  TableOptions(const OptionTable& table, std::string table_name, std::string place = {});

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
  const OptionValue* ask(std::string_view key);
  void refuse(std::string_view key, const OptionValue& given, std::string_view wanted);

  const OptionTable& table_;
  std::string table_name_, place_;
  std::vector<std::string> asked_;
  std::string fault_;
};

}  // namespace fairshot::harness
