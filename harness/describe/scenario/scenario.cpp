#include "describe/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/files.hpp"
#include "describe/scenario/assignment.hpp"
#include "describe/scenario/case_reader.hpp"
#include "describe/scenario/shipped.hpp"
#include "describe/scenario/sweep.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "toml/table_reader.hpp"

namespace fairshot::harness {
namespace {

namespace fs = std::filesystem;

constexpr int max_base_depth = 8;

/// The same for every spelling of one file.
fs::path file_identity(const fs::path& path) {
  std::error_code error;
  fs::path identity = weakly_canonical(path, error);
  return error ? path : identity;
}

/// Lays a file over its base. Adds every base that it reads to `bases`.
TomlValue with_base(TomlValue scenario, std::set<fs::path>& bases, int depth = 0) {
  const TomlValue* name = scenario.find("base");
  if (name == nullptr) return scenario;
  if (name->text() == nullptr) refuse_value(*name, "a file's name, in quotes");
  if (depth == max_base_depth) name->refuse(fmt::format("bases form a loop, or a chain of over {}", max_base_depth));
  const fs::path file = *name->folder / *name->text();
  std::string text;
  try {
    text = read_file(file, max_scenario_bytes);
  } catch (const InputError& error) {
    name->refuse(fmt::format("base {}", error.what()));
  }
  bases.insert(file_identity(file));
  TomlValue base = with_base(parse_toml(text, file), bases, depth + 1);
  base.erase("name");
  scenario.erase("base");
  overlay(base, std::move(scenario));
  return base;
}

/// Relative if it is below the working folder, so that results do not depend on where a checkout is.
std::string path_for_command(const fs::path& file) {
  if (const std::optional<std::string> name = shipped_name(file)) return shell_word(*name);
  const fs::path relative = file.is_absolute() ? file.lexically_relative(fs::current_path()) : file;
  const fs::path& chosen = relative.empty() || *relative.begin() == ".." ? file : relative;
  std::string text = chosen.string();
  while (text.starts_with("./") && !text.starts_with(".//")) text.erase(0, 2);
  return shell_word(text.starts_with('-') ? "./" + text : text);
}

std::string case_id(const Case& of) {
  std::string id = of.name;
  for (const CaseParameter& parameter : of.parameters) {
    id += fmt::format("{}{}={}", &parameter == &of.parameters.front() ? '/' : ',', parameter.key,
                      parameter_text(parameter));
  }
  id = printable(id);
  std::replace(id.begin(), id.end(), '\n', ' ');
  return id;
}

class CaseList {
 public:
  explicit CaseList(const ScenarioOptions& options) : options_(options), reader_(options.games) {
    for (const std::string& file : options.plugin_files) plugins_ += " --plugin " + path_for_command(file);
    for (const std::string& set : options.sets) {
      sets_.push_back(parse_assignment(set));
      arguments_ += " --set " + shell_word(set);
    }
    if (options.transport == Transport::enet) arguments_ += " --transport enet";
  }

  void add(TomlValue scenario, const fs::path& file) {
    const Sweep sweep(std::move(scenario), sets_, max_suite_cases);
    if (cases_.size() + sweep.size() > max_suite_cases) {
      throw InputError(
          fmt::format("{}: the suite has more than the limit of {} cases", file.string(), max_suite_cases));
    }
    for (std::size_t index = 0; index < sweep.size(); ++index) add(sweep.at(index), file);
    const std::span<Case> added = std::span(cases_).last(sweep.size());
    // A plug-in that no case plays would be refused.
    const std::string plugins = any_plays_a_plugin(added, options_) ? plugins_ : "";
    for (Case& one : added) {
      one.command = fmt::format("{} run {}{}{}", options_.program, path_for_command(file), plugins, arguments_);
      if (!one.parameters.empty())
        one.command += (one.id.starts_with('-') ? " --case=" : " --case ") + shell_word(one.id);
    }
  }

  std::vector<Case> take() { return std::move(cases_); }

 private:
  void add(Sweep::Combination combination, const fs::path& file) {
    Case& added = cases_.emplace_back(reader_.read(combination.scenario, file));
    added.parameters = std::move(combination.parameters);
    added.id = case_id(added);
    added.first_seed = options_.first_seed.value_or(added.first_seed);
    added.seeds = options_.seeds.value_or(added.seeds);
    added.match.transport = options_.transport;
    added.plugin_build = options_.plugin_build;
    validate(added.match);

    if (const auto [first, is_new] = files_by_id_.emplace(added.id, file); !is_new) {
      const std::string cause = first->second == file
                                    ? "the sweep lists a value twice"
                                    : fmt::format("{} has it too, so give one another name", first->second.string());
      throw InputError(fmt::format("{}: two cases have the id '{}': {}", file.string(), added.id, cause));
    }
    seed_figures_ += added.seeds * (1 + added.match.groups.size());
    if (seed_figures_ > max_suite_seed_figures) {
      throw InputError(
          fmt::format("{}: the suite is over the limit of {} for seeds x (groups + 1), summed over its cases",
                      file.string(), max_suite_seed_figures));
    }
  }

  const ScenarioOptions& options_;
  CaseReader reader_;
  std::vector<TomlValue> sets_;
  std::string plugins_, arguments_;
  std::vector<Case> cases_;
  std::map<std::string, fs::path> files_by_id_;
  std::uint64_t seed_figures_ = 0;
};

}  // namespace

bool any_plays_a_plugin(std::span<const Case> cases, const ScenarioOptions& options) {
  return std::ranges::any_of(cases, [&](const Case& one) {
    return std::ranges::count(options.games.first(options.plugin_games), one.match.game.name, &GameMaker::name) > 0;
  });
}

std::vector<Case> load_cases(std::span<const fs::path> paths, const ScenarioOptions& options) {
  struct Loaded {
    fs::path file;
    TomlValue scenario;
    bool may_be_only_a_base;
  };
  std::vector<Loaded> loaded;
  std::set<fs::path> bases, seen;
  for (const fs::path& word : paths) {
    const fs::path path = find_scenario(word);
    std::error_code ignored;
    if (!path.has_extension() && !exists(symlink_status(path, ignored))) {
      // A user's own test program has no shipped scenarios beside it.
      const bool has_shipped = is_directory(shipped_scenarios_folder(), ignored);
      throw InputError(fmt::format("{}: no such file or folder{}", path.string(),
                                   has_shipped ? ", and `fairshot scenarios` lists no such name" : ""));
    }
    const bool is_folder = is_directory(path, ignored);
    const std::vector<fs::path> files = is_folder ? scenarios_in(path) : std::vector{path};
    if (files.empty()) throw InputError(fmt::format("{}: the folder has no scenario (*.toml)", path.string()));
    for (const fs::path& file : files) {
      if (!seen.insert(file_identity(file)).second) continue;
      TomlValue scenario = with_base(parse_toml(read_file(file, max_scenario_bytes), file), bases);
      const bool is_whole = scenario.find("name") != nullptr && scenario.find("clients") != nullptr;
      loaded.push_back({file, std::move(scenario), is_folder && !is_whole});
    }
  }
  CaseList cases(options);
  for (Loaded& one : loaded) {
    if (!one.may_be_only_a_base || !bases.contains(file_identity(one.file)))
      cases.add(std::move(one.scenario), one.file);
  }
  return cases.take();
}

std::vector<Case> parse_cases(std::string_view text, const fs::path& file, const ScenarioOptions& options) {
  std::set<fs::path> bases;
  CaseList cases(options);
  cases.add(with_base(parse_toml(text, file), bases), file);
  return cases.take();
}

}  // namespace fairshot::harness
