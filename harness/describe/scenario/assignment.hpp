// Changes to a scenario's tree: a file over its base, and the dotted keys of `[sweep]` and `--set`.
#pragma once

#include "toml/toml_value.hpp"

namespace fairshot::harness {

/// Tables are merged key by key. Anything else in `over`, lists included, replaces what `base` has.
void overlay(TomlValue& base, TomlValue over);

/// "KEY=VALUE" as a value whose `key` is the whole dotted key. Throws `InputError`.
TomlValue parse_assignment(std::string_view text);

/// With the short form "link.KEY" spelled out as "clients.*.link.KEY".
std::string full_key(std::string_view key);

/// Puts `value` at its dotted key, making tables on the way. Under `clients`, a part is a group's name, or `*` for all.
/// Throws `InputError`, also if that would undo what a sweep set and `value` is not itself swept.
void assign(TomlValue& scenario, const TomlValue& value);

/// The `name` of the group at `index` in `clients`, or else "group1", "group2", ...
std::string group_name(const TomlValue& group, std::size_t index);

}  // namespace fairshot::harness
