// A subcommand's options. Boost.Program_options does the work, and is included in one file only: it compiles slowly.
//
//   CommandLine line("trace FILE [--json]", "Shows what Fairshot understood of a trace.");
//   line.positional("FILE", file).flag("json", json, "print JSON");
//   if (!line.parse(arguments)) return exit_fine;
#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "commands.hpp"

namespace fairshot::cli {

/// Targets keep their value when an option is not given, and must outlive `parse`.
class CommandLine {
 public:
  /// `usage` is what follows "fairshot ".
  CommandLine(std::string usage, std::string about);

  /// Required, in the order declared. A list takes all the rest, and at least one unless `required` is false.
  CommandLine& positional(std::string name, std::string& target);
  CommandLine& positional(std::string name, std::vector<std::string>& target, bool required = true);

  CommandLine& flag(std::string name, bool& target, std::string help);
  /// `--name VALUE`, where `value_name` stands for the value in the help.
  CommandLine& text(std::string name, std::string value_name, std::string& target, std::string help);
  /// May be given many times.
  CommandLine& texts(std::string name, std::string value_name, std::vector<std::string>& target, std::string help);

  /// `Target` is a number, an optional number, or a vector of them (`--range 100 200`).
  template <class Target>
  CommandLine& number(std::string name, std::string value_name, Target& target, double min, double max,
                      std::string help) {
    constexpr bool is_list = requires { target.emplace_back(); };
    auto store = [&target, name, min, max](const std::string& word) {
      if constexpr (is_list) {
        target.push_back(to_number<typename Target::value_type>(name, word, min, max));
      } else if constexpr (std::is_arithmetic_v<Target>) {
        target = to_number<Target>(name, word, min, max);
      } else {
        target = to_number<typename Target::value_type>(name, word, min, max);
      }
    };
    return add({std::move(name), std::move(value_name), std::move(help), is_list ? Kind::words : Kind::once, store});
  }

  /// The option declared last must be given.
  CommandLine& required();

  /// False if it printed the help, and the command should end. Throws `InputError`.
  [[nodiscard]] bool parse(const Arguments& arguments);

  /// For what only the command can check. Throws `InputError` with the usage.
  [[noreturn]] void fail(const std::string& complaint) const;

 private:
  enum class Kind { flag, once, repeated, words, positional, positionals };
  struct Option {
    std::string name, value_name, help;
    Kind kind;
    std::function<void(const std::string&)> store;
    bool required = false;
  };

  CommandLine& add(Option option);
  [[noreturn]] static void refuse_number(const std::string& name, const std::string& word, bool whole, double min,
                                         double max);

  template <class Number>
  static Number to_number(const std::string& name, const std::string& word, double min, double max) {
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    const auto real = static_cast<double>(value);
    if (error != std::errc() || end != word.data() + word.size() || !(real >= min && real <= max)) {
      refuse_number(name, word, std::is_integral_v<Number>, min, max);
    }
    return value;
  }

  std::string usage_, about_;
  std::vector<Option> options_;
};

}  // namespace fairshot::cli
