#include <bit>
#include <type_traits>

#include "c/handle.hpp"
#include "fairshot/containers.hpp"
#include "fairshot/fairshot.h"
#include "fairshot/random.hpp"

using fairshot::Random;
using namespace fairshot::detail::c;

namespace {

template <typename Draw>
std::invoke_result_t<Draw, Random&> draw_from(fairshot_random* random, Draw draw) {
  if (random == nullptr) return 0;
  auto stream = std::bit_cast<Random>(*random);
  const auto value = draw(stream);
  *random = std::bit_cast<fairshot_random>(stream);
  return value;
}

}  // namespace

fairshot_result fairshot_check_abi(uint32_t version, fairshot_error* error) {
  return attempt({error, __func__}, [&] {
    if (version == FAIRSHOT_ABI_VERSION) return;
    refuse("the caller was built for version " + std::to_string(version) + " of the ABI, and the library has version " +
               std::to_string(FAIRSHOT_ABI_VERSION),
           FAIRSHOT_WRONG_ABI);
  });
}

uint16_t fairshot_copy_text(char* items, uint16_t capacity, const char* text) {
  return items != nullptr ? fairshot::detail::copy_utf8(text != nullptr ? text : "", {items, capacity}) : 0;
}

uint32_t fairshot_entity_value(fairshot_entity entity) {
  const fairshot::EntityId id{entity.slot, entity.generation};
  return id ? id.value() : 0;
}

// As `Random`'s constructor, which takes only a list that is fixed at compile time.
fairshot_random fairshot_random_from(const uint64_t* keys, size_t count) {
  fairshot_random random{0};
  for (size_t i = 0; keys != nullptr && i < count; ++i) random = {fairshot_random_next(&random) ^ keys[i]};
  return {fairshot_random_next(&random)};
}

uint64_t fairshot_random_key(const char* purpose) { return purpose != nullptr ? Random::key(purpose) : 0; }

uint64_t fairshot_random_next(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.next(); });
}

double fairshot_random_uniform(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.uniform(); });
}

uint32_t fairshot_random_below(fairshot_random* random, uint32_t count) {
  return draw_from(random, [&](Random& stream) { return count > 0 ? stream.below(count) : 0; });
}

double fairshot_random_normal(fairshot_random* random) {
  return draw_from(random, [](Random& stream) { return stream.normal(); });
}
