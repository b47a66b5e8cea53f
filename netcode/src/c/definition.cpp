#include "c/definition.hpp"

namespace fairshot::detail::c {

std::size_t given_size(const void* def, std::size_t known_bytes, std::size_t padded_bytes, const std::string& name) {
  const auto* bytes = &given(static_cast<const unsigned char*>(def), name.c_str());
  std::size_t size = 0;
  std::memcpy(&size, bytes, sizeof size);
  const auto stated = [&] { return name + ": struct_size is " + std::to_string(size); };
  if (size <= sizeof size) refuse(stated() + ": start from its fairshot_default_ function");
  const auto is_set = [](unsigned char byte) { return byte != 0; };
  if (size > padded_bytes || (size > known_bytes && std::any_of(bytes + known_bytes, bytes + size, is_set))) {
    refuse(stated() + ", and this library knows " + std::to_string(known_bytes) +
               " bytes: the caller was built for a later release, or did not start from its fairshot_default_ function",
           FAIRSHOT_WRONG_ABI);
  }
  return size;
}

}  // namespace fairshot::detail::c
