// The `_def` structs. Each starts with its size, so that the caller's may have fewer members than the library's.
#pragma once

#include <cstring>
#include <vector>

#include "c/generated_twins.hpp"

namespace fairshot::detail::c {

/// With the C++ API's defaults.
template <typename Def>
Def default_definition() {
  return to_c<Def>(typename Mirror<Def>::Cpp{});
}

/// The body of a `fairshot_init_` function. `def` has `size` bytes, and those that this release does not know are zero.
template <typename Def>
void give_definition(Def* def, std::size_t size, Def defaults) {
  if (def == nullptr) return;
  defaults.struct_size = size;
  std::memset(def, 0, size);
  std::memcpy(def, &defaults, std::min(size, Mirror<Def>::bytes));
}

/// Returns the size that a definition states. This release's has `known_bytes`, and then padding up to `padded_bytes`.
std::size_t given_size(const void* def, std::size_t known_bytes, std::size_t padded_bytes, const std::string& name);

/// The members that the caller's struct lacks get their defaults.
template <typename Def>
Def given_definition(const Def* def, const std::string& name = "def") {
  Def whole = default_definition<Def>();
  const std::size_t size = given_size(def, Mirror<Def>::bytes, sizeof(Def), name);
  std::memcpy(&whole, def, size);
  return whole;
}

template <typename Def>
Def given_or_default(const Def* def) {
  return def != nullptr ? given_definition(def) : default_definition<Def>();
}

/// An array's stride is that of the caller's struct.
template <typename Def>
std::vector<Def> given_definitions(const Def* first, std::size_t count, const std::string& name) {
  std::vector<Def> all;
  const auto* next = reinterpret_cast<const std::byte*>(first);
  while (all.size() < count) {
    all.push_back(given_definition(reinterpret_cast<const Def*>(next), name));
    if (all.back().struct_size != all.front().struct_size) refuse(name + " differ in their struct_size");
    next += (all.front().struct_size + alignof(Def) - 1) / alignof(Def) * alignof(Def);
  }
  return all;
}

}  // namespace fairshot::detail::c
