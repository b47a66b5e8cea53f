#include "command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <iostream>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace fairshot::cli {

namespace po = boost::program_options;

CommandLine::CommandLine(std::string usage, std::string about) : usage_(std::move(usage)), about_(std::move(about)) {}

CommandLine& CommandLine::add(Option option) {
  options_.push_back(std::move(option));
  return *this;
}

CommandLine& CommandLine::positional(std::string name, std::string& target) {
  return add({std::move(name), "", "", Kind::positional, [&target](const std::string& word) { target = word; }, true});
}

CommandLine& CommandLine::positional(std::string name, std::vector<std::string>& target, bool required) {
  const auto store = [&target](const std::string& word) { target.push_back(word); };
  return add({std::move(name), "", "", Kind::positionals, store, required});
}

CommandLine& CommandLine::flag(std::string name, bool& target, std::string help) {
  return add({std::move(name), "", std::move(help), Kind::flag, [&target](const std::string&) { target = true; }});
}

CommandLine& CommandLine::text(std::string name, std::string value_name, std::string& target, std::string help) {
  const auto store = [&target](const std::string& word) { target = word; };
  return add({std::move(name), std::move(value_name), std::move(help), Kind::once, store});
}

CommandLine& CommandLine::texts(std::string name, std::string value_name, std::vector<std::string>& target,
                                std::string help) {
  const auto store = [&target](const std::string& word) { target.push_back(word); };
  return add({std::move(name), std::move(value_name), std::move(help), Kind::repeated, store});
}

CommandLine& CommandLine::required() {
  options_.back().required = true;
  return *this;
}

void CommandLine::fail(const std::string& complaint) const {
  throw InputError(fmt::format("{}\nusage: fairshot {}", complaint, usage_));
}

void CommandLine::refuse_number(const std::string& name, const std::string& word, bool whole, double min, double max) {
  throw InputError(
      fmt::format("--{} must be a {}number from {} to {}, not '{}'", name, whole ? "whole " : "", min, max, word));
}

bool CommandLine::parse(const Arguments& arguments) {
  po::options_description described("Options", 110);
  std::vector<std::string> names;
  std::vector<const Option*> positionals;
  for (const Option& option : options_) {
    if (option.kind == Kind::positional || option.kind == Kind::positionals) {
      positionals.push_back(&option);
      continue;
    }
    names.push_back("--" + option.name);
    if (option.kind == Kind::flag) {
      described.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      auto* value = po::value<std::string>()->value_name(option.value_name);
      described.add_options()(option.name.c_str(), option.kind == Kind::words ? value->multitoken() : value,
                              option.help.c_str());
    }
  }
  described.add_options()("help,h", "show this help");

  std::vector<po::option> given;
  try {
    // An abbreviation that works today would break a script when an option is added.
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    given = po::command_line_parser(arguments).options(described).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string typed = error.get_option_name();
    fail(fmt::format("unknown option '{}'{}", typed, suggestion(typed.substr(0, typed.find('=')), names)));
  } catch (const po::error& error) {
    fail(error.what());
  }
  if (std::any_of(given.begin(), given.end(), [](const po::option& word) { return word.string_key == "help"; })) {
    std::cout << "usage: fairshot " << usage_ << "\n\n" << about_ << "\n\n" << described;
    return false;
  }

  std::vector<const Option*> seen;
  const auto was_seen = [&](const Option* option) { return std::count(seen.begin(), seen.end(), option) > 0; };
  std::size_t next_positional = 0;
  for (const po::option& word : given) {
    const Option* option = nullptr;
    if (word.string_key.empty()) {
      if (next_positional == positionals.size()) fail(fmt::format("unexpected argument '{}'", word.value.front()));
      option = positionals[next_positional];
      if (option->kind == Kind::positional) ++next_positional;
    } else {
      option = &*std::find_if(options_.begin(), options_.end(), [&](auto& o) { return o.name == word.string_key; });
      if (option->kind == Kind::once && was_seen(option)) fail(fmt::format("--{} is given twice", option->name));
    }
    if (option->kind == Kind::flag) option->store("");
    for (const std::string& value : word.value) option->store(value);
    if (!was_seen(option)) seen.push_back(option);
  }
  for (const Option& option : options_) {
    if (option.required && !was_seen(&option)) {
      fail(fmt::format("{}{} is missing", option.value_name.empty() ? "" : "--", option.name));
    }
  }
  return true;
}

}  // namespace fairshot::cli
