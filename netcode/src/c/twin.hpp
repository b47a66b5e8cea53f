// Carries structs across the C boundary. generated_twins.hpp says which pairs there are.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <type_traits>

#include "c/handle.hpp"
#include "fairshot/fairshot.h"
#include "fairshot/history.hpp"
#include "fairshot/playback.hpp"
#include "fairshot/session.hpp"
#include "fairshot/shapes.hpp"

namespace fairshot::detail::c {

// Twins have the same layout, so arrays of them cross with no copy.

template <typename T>
struct TwinOf;
/// The C++ type for a C one, and the reverse.
template <typename T>
using Twin = typename TwinOf<T>::type;

#define FAIRSHOT_SAME(name) (offsetof(C, name) == offsetof(Cpp, name) && sizeof(C::name) == sizeof(Cpp::name))
#define FAIRSHOT_TWINS(CType, CppType, ...)                                       \
  template <>                                                                     \
  struct TwinOf<CType> : std::type_identity<CppType> {                            \
    using C = CType;                                                              \
    using Cpp = CppType;                                                          \
    static_assert(sizeof(C) == sizeof(Cpp) && std::min({__VA_ARGS__}),            \
                  #CppType " and " #CType " differ: run scripts/generate-c-api"); \
  };                                                                              \
  template <>                                                                     \
  struct TwinOf<CppType> : std::type_identity<CType> {}

template <typename T>
Twin<T> twin(const T& value) {
  return std::bit_cast<Twin<T>>(value);
}

// Only the other side of the boundary may read through these.

template <typename T>
const Twin<T>* twin_at(const T* values) {
  return reinterpret_cast<const Twin<T>*>(values);
}

template <typename T>
std::span<const Twin<T>> twins(std::span<const T> values) {
  return {twin_at(values.data()), values.size()};
}

/// A number, an enumerator, a twin or a view of bytes, as the other side's type.
template <typename To, typename From>
To converted(const From& from) {
  if constexpr (std::is_same_v<From, Bytes>) {
    return {from.data(), from.size()};
  } else if constexpr (std::is_same_v<To, Bytes>) {
    return {static_cast<const std::byte*>(from.data), from.size};
  } else if constexpr (std::is_class_v<From>) {
    return twin(from);
  } else {
    return static_cast<To>(from);
  }
}

// Other structs are copied member by member. The members that are not `converted` are left for the caller.

template <typename C>
struct Mirror;

/// The mirror of a definition that holds nothing to convert.
struct Unpaired {
  struct Cpp {};
  static void pair_members(auto& /*c*/, auto& /*cpp*/, auto /*use*/) {}
};

template <typename C, typename Cpp>
C to_c(const Cpp& cpp) {
  C c{};
  Mirror<C>::pair_members(c, cpp, []<typename To>(To& to, const auto& from) { to = converted<To>(from); });
  return c;
}

template <typename C, typename Cpp = typename Mirror<C>::Cpp>
Cpp to_cpp(const C& c, Cpp cpp = {}) {
  Mirror<C>::pair_members(c, cpp, []<typename To>(const auto& from, To& to) { to = converted<To>(from); });
  return cpp;
}

/// Refills `copies`. It is for structs that hold a `std::span`, whose layout cannot be proven.
template <typename C, typename Cpp>
std::span<const C> copy_to_c(std::span<const Cpp> values, std::pmr::vector<C>& copies) {
  copies.resize(values.size());
  std::ranges::transform(values, copies.begin(), to_c<C, Cpp>);
  return copies;
}

/// The body of a C function that returns an array and its count.
template <typename H, typename Get>
auto array_of(H* handle, std::size_t* count, Get get) noexcept {
  const auto values = value_of(handle, get);
  give(count, values.size());
  return values.data();
}

/// The body of a C function that returns whether it found something, and gives it or its default.
template <typename H, typename C, typename Find>
fairshot_bool found_by(H* handle, C* place, Find find) noexcept {
  const std::optional<Twin<C>> found = value_of(handle, find);
  give(place, twin(found.value_or(Twin<C>{})));
  return found.has_value();
}

/// Gives a query's results. They are cleared first, so that a caller who ignores a failure finds none.
template <Phase deepest = Phase::idle, typename H, typename T, typename Find>
fairshot_result run_query(H* handle, const T** results, std::size_t* count, Caller caller, Find find) noexcept {
  give(results, nullptr);
  give(count, 0);
  return call<deepest>(handle, caller, [&] {
    require(results != nullptr && count != nullptr, "the place for the results, or for their count, is NULL");
    const auto found = twins(find());
    *results = found.data();
    *count = found.size();
  });
}

}  // namespace fairshot::detail::c
