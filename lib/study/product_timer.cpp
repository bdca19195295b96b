#include "study/product_timer.hpp"

#include <algorithm>
#include <optional>

#include "linalg/panel_operator.hpp"
#include "model/residual.hpp"

namespace residua {
namespace {

constexpr double kSampleSeconds = 0.02;
constexpr double kMostProductsPerSample = 200;

}  // namespace

struct ProductTimer::State {
  Expectation expectation;
  std::size_t width = 0;
  std::optional<SparseMatrix> matrix = {};
  std::optional<PanelOperator<float>> product = {};
  Buffer<float> in = {};
  Buffer<float> out = {};
  double arranging_seconds = 0;
  std::size_t per_sample = 1;
  std::uint64_t products = 0;
};

ProductTimer::ProductTimer(const Graph& graph, const Block& block, std::size_t width)
    : state_(new State{fit_degree_model(graph), width}) {
  State& state = *state_;
  state.arranging_seconds = seconds_of(graph.comm, [&] { state.matrix.emplace(block); });
  state.product.emplace(*state.matrix, residual_terms(graph, state.expectation, Scaling::none), width);
  RandomStream random = RandomKey(0, "timed panel").stream(0);
  state.in.resize(state.product->rows() * width);
  for (float& value : state.in) value = static_cast<float>(random.uniform() - 0.5);
  state.out.resize(state.in.size());
  sample();
  const double panel_seconds = sample() * static_cast<double>(width);
  state.per_sample =
      static_cast<std::size_t>(std::clamp(kSampleSeconds / panel_seconds, 2.0, kMostProductsPerSample));
  sample();
}

ProductTimer::ProductTimer(ProductTimer&& other) noexcept = default;
ProductTimer::~ProductTimer() = default;

double ProductTimer::arranging_seconds() const { return state_->arranging_seconds; }
std::uint64_t ProductTimer::products() const { return state_->products; }

double ProductTimer::sample() {
  State& state = *state_;
  const auto multiply = [&] { state.product->apply(state.in.data(), state.out.data()); };
  // Whatever ran since the last sample has pushed this matrix out of the caches.
  multiply();
  const double seconds = seconds_of(state.matrix->comm(), [&] {
    for (std::size_t product = 0; product < state.per_sample; ++product) multiply();
  });
  state.products += (state.per_sample + 1) * state.width;
  return seconds / static_cast<double>(state.per_sample * state.width);
}

}  // namespace residua
