// Codes the texts and lists of a state or an input against a baseline. An unchanged one takes a bit. A changed text is
// its length and its bytes. A changed list is its length, and each item's differences from the item in that place.
#pragma once

#include "description/quantiser.hpp"
#include "wire/bits.hpp"

namespace fairshot::detail {

/// The lanes are those of `quantiser`.
void write_containers(BitWriter& out, const Quantiser& quantiser, const Lane* lanes, const Lane* baseline);
/// `lanes` come as the baseline. A length beyond the capacity fails `in`.
void read_containers(BitReader& in, const Quantiser& quantiser, Lane* lanes);
std::size_t max_container_bits(const Quantiser& quantiser);

}  // namespace fairshot::detail
