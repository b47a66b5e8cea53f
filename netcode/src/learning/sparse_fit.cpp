#include "learning/sparse_fit.hpp"

#include <cmath>
#include <numeric>

namespace fairshot::detail {
namespace {

constexpr int power_count = StateModel::max_power + 1, candidate_count = signal_count * power_count;
using CandidateValues = std::array<double, candidate_count>;

/// A column of which less than this is left beside those already chosen would only fit rounding.
constexpr double least_independent_share = 1e-3;
/// Of the error that is left. A term that explains less is not worth its time.
constexpr double least_explained_share = 0.01;

/// Separate sums let the compiler use vectors.
double column_dot(const SampleColumn& a, const SampleColumn& b) {
  constexpr std::size_t ways = 16;
  std::array<float, ways> sums{};
  for (std::size_t first = 0; first < a.size(); first += ways) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < ways; ++i) sums[i] += a[first + i] * b[first + i];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

SampleColumn column_product(const SampleColumn& a, const SampleColumn& b) {
  SampleColumn product;
  for (std::size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
  return product;
}

SampleColumn candidate_column(const FitInputs& inputs, int signal, int power) {
  return column_product(inputs.signals[signal], inputs.elapsed_powers[power]);
}

/// The dot product of `column` with each usable candidate.
CandidateValues correlate(const FitInputs& inputs, std::uint64_t usable, const SampleColumn& column) {
  CandidateValues values{};
  for (int power = 0; power < power_count; ++power) {
    const SampleColumn scaled = column_product(column, inputs.elapsed_powers[power]);
    for (std::uint64_t rest = usable; rest != 0; rest &= rest - 1) {
      const int signal = std::countr_zero(rest);
      values[signal * power_count + power] = column_dot(scaled, inputs.signals[signal]);
    }
  }
  return values;
}

CandidateValues weighted_squares(const FitInputs& inputs, std::uint64_t usable, const SampleColumn& weights) {
  std::array<SampleColumn, power_count> scaled;
  for (int power = 0; power < power_count; ++power)
    scaled[power] = column_product(column_product(weights, inputs.elapsed_powers[power]), inputs.elapsed_powers[power]);
  CandidateValues values{};
  for (; usable != 0; usable &= usable - 1) {
    const int signal = std::countr_zero(usable);
    const SampleColumn squares = column_product(inputs.signals[signal], inputs.signals[signal]);
    for (int power = 0; power < power_count; ++power)
      values[signal * power_count + power] = column_dot(squares, scaled[power]);
  }
  return values;
}

}  // namespace

void SparseFit::start(const SampleColumn& target, std::uint64_t usable) {
  usable_ = usable;
  for (std::size_t i = 0; i < target.size(); ++i) {
    counted_[i] = std::isnan(target[i]) ? 0 : 1;
    residuals_[i] = target_[i] = std::isnan(target[i]) ? 0 : target[i];
  }
  best_count_ = 0;
  best_bits_ = cost_bits();
}

double SparseFit::cost_bits() const {
  std::uint32_t bits = 0;
  for (const float residual : residuals_)
    bits += std::bit_width(static_cast<std::uint32_t>(std::min(2 * std::abs(residual), 0x1p30F)));
  return bits;
}

// Orthogonal least squares. Each row of `factors` is one of a Cholesky factor, carried on over all the candidates.
std::size_t SparseFit::select(const FitInputs& inputs, const SampleColumn& weights, Terms& terms) const {
  const SampleColumn weighted_target = column_product(weights, target_);
  const CandidateValues squares = weighted_squares(inputs, usable_, weights);
  CandidateValues left = squares, correlations = correlate(inputs, usable_, weighted_target);
  double error = column_dot(weighted_target, target_);
  std::array<CandidateValues, std::tuple_size_v<Terms>> factors;
  std::array<int, std::tuple_size_v<Terms>> chosen{};
  std::array<double, std::tuple_size_v<Terms>> projections{};
  std::size_t count = 0;
  for (; count < terms.size(); ++count) {
    int best = -1;
    double best_gain = error * least_explained_share;
    for (int each = 0; each < candidate_count; ++each) {
      if (!(left[each] > least_independent_share * squares[each])) continue;
      const double gain = correlations[each] * correlations[each] / left[each];
      if (gain > best_gain) best = each, best_gain = gain;
    }
    if (best < 0) break;
    terms[count] = {best / power_count, best % power_count};
    const SampleColumn column = candidate_column(inputs, terms[count].signal, terms[count].power);
    CandidateValues& row = factors[count] = correlate(inputs, usable_, column_product(weights, column));
    const double norm = std::sqrt(left[best]);
    chosen[count] = best, projections[count] = correlations[best] / norm;
    for (int each = 0; each < candidate_count; ++each) {
      for (std::size_t earlier = 0; earlier < count; ++earlier)
        row[each] -= factors[earlier][each] * factors[earlier][best];
      row[each] /= norm;
      left[each] -= row[each] * row[each];
      correlations[each] -= row[each] * projections[count];
    }
    error = std::max(error - best_gain, 0.0);
  }
  for (std::size_t i = count; i-- > 0;) {
    double rest = projections[i];
    for (std::size_t later = i + 1; later < count; ++later) rest -= factors[i][chosen[later]] * terms[later].gain;
    terms[i].gain = rest / factors[i][chosen[i]];
  }
  return count;
}

void SparseFit::improve(const FitInputs& inputs) {
  // A code's length grows only with the logarithm of a residual, so large ones count for much less than their squares.
  SampleColumn weights;
  const double mean_width = cost_bits() / std::accumulate(counted_.begin(), counted_.end(), 1.0F);
  const auto typical = static_cast<float>(1 + std::exp2(mean_width) / 2);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const float size = std::abs(residuals_[i]) + typical;
    weights[i] = counted_[i] / (size * std::sqrt(size));
  }
  Terms terms;
  const std::size_t count = select(inputs, weights, terms);
  residuals_ = target_;
  for (const FittedTerm& term : std::span(terms).first(count)) {
    const SampleColumn column = column_product(candidate_column(inputs, term.signal, term.power), counted_);
    for (std::size_t i = 0; i < column.size(); ++i) residuals_[i] -= static_cast<float>(term.gain) * column[i];
  }
  // A term fits a few samples by chance.
  constexpr double bits_a_term = 12;
  const double bits = cost_bits() + bits_a_term * static_cast<double>(count);
  if (!(bits < best_bits_)) return;
  best_ = terms, best_count_ = count, best_bits_ = bits;
}

}  // namespace fairshot::detail
