// Proves at compile time that a C struct and a C++ one have the same layout, so that arrays pass with no copy.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include "c/handle.hpp"

namespace fairshot::detail::c {

template <typename T>
struct TwinOf;
/// The C++ type for a C one, and the reverse.
template <typename T>
using Twin = typename TwinOf<T>::type;

struct AnyMember {
  template <typename T>
  operator T() const;
};

/// Of an aggregate. A base class counts as one.
template <typename T, typename... Members>
constexpr std::size_t member_count() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return member_count<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

template <typename C, typename Cpp>
constexpr bool same_representation() {
  if constexpr (std::is_enum_v<Cpp>) {
    return std::is_same_v<C, std::underlying_type_t<Cpp>>;
  } else if constexpr (std::is_same_v<Cpp, bool>) {
    return std::is_same_v<C, fairshot_bool> && sizeof(bool) == 1;
  } else if constexpr (std::is_class_v<C>) {
    return std::is_same_v<Twin<C>, Cpp>;
  } else {
    return std::is_same_v<C, Cpp>;
  }
}

template <typename C, typename Cpp, typename... Checks>
constexpr bool same_layout(Checks... members) {
  constexpr std::size_t c_alignment = alignof(C);
  return sizeof(C) == sizeof(Cpp) && c_alignment == alignof(Cpp) && std::is_trivially_copyable_v<Cpp> &&
         member_count<C>() == sizeof...(members) && member_count<Cpp>() == sizeof...(members) &&
         (members.template operator()<C, Cpp>() && ...);
}

/// A member of one name, place and type in both.
#define FAIRSHOT_SAME(name)                                                                                           \
  []<typename C, typename Cpp>() {                                                                                    \
    return offsetof(C, name) == offsetof(Cpp, name) && same_representation<decltype(C::name), decltype(Cpp::name)>(); \
  }

/// The C struct's first member, for the base class.
#define FAIRSHOT_BASE(name) \
  []<typename C, typename Cpp>() { return offsetof(C, name) == 0 && std::is_base_of_v<Twin<decltype(C::name)>, Cpp>; }

#define FAIRSHOT_TWINS(CType, CppType, ...)               \
  template <>                                             \
  struct TwinOf<CType> : std::type_identity<CppType> {};  \
  template <>                                             \
  struct TwinOf<CppType> : std::type_identity<CType> {};  \
  static_assert(same_layout<CType, CppType>(__VA_ARGS__), \
                #CppType " and " #CType " differ: change both, list the members here, and raise FAIRSHOT_ABI_VERSION")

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

/// The body of a C function that returns an array and its count.
template <typename H, typename Get>
auto array_of(H* handle, std::size_t* count, Get get) noexcept {
  const auto values = value_of(handle, get);
  give(count, values.size());
  return values.data();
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
