#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/normal_draw.hpp"
#include "linalg/dense/adam.hpp"
#include "nodes/detectors/detectors.hpp"
#include "nodes/detectors/energy_model.hpp"
#include "nodes/detectors/points.hpp"

namespace residua::nodes {
namespace {

using Model = EnergyModel<float>;

constexpr std::size_t kSampleSize = 16384;
constexpr std::size_t kBatchRows = 256;

// Adversarial training magnifies any difference, so the rank count must not change a bit. A batch is always
// cut into the same slices, and their single-precision gradients add up in double precision, where order is
// lost on the few terms.
constexpr std::size_t kSlices = 4;
constexpr std::size_t kSliceRows = kBatchRows / kSlices;

/// A row of noise is a random stretch of so many normal numbers.
constexpr std::size_t kNormalNumbers = 1 << 17;

class Trainer {
 public:
  Trainer(const Communicator& comm, const Matrix& sample, Model& model, double rate, RandomKey key)
      : comm_(comm),
        sample_(sample),
        model_(model),
        data_(kSliceRows, sample.width),
        noise_(kSliceRows, Model::kNoiseWidth),
        normals_(kNormalNumbers) {
    RandomStream random = key.stream(0);
    for (float& value : normals_) value = static_cast<float>(normal_draw(random));
    for (Perceptron<float>* network : {&model.energy, &model.generator, &model.statistics}) {
      const std::size_t size = network->parameters.size();
      learners_.push_back({network, Adam<float>(size, {rate, 0.5, 0.9}), std::vector<double>(size)});
    }
  }

  /// Collective.
  void step(RandomKey key) {
    const Share slices = even_share(kSlices, comm_);
    for (std::uint64_t slice = slices.first; slice < slices.last; ++slice) {
      draw(key.stream(slice));
      model_.differentiate(data_, noise_);
      for (auto& [network, adam, sum] : learners_) {
        std::transform(sum.begin(), sum.end(), network->gradient.begin(), sum.begin(),
                       [](double total, double slope) { return total + slope / kSlices; });
      }
    }
    for (auto& [network, adam, sum] : learners_) {
      comm_.sum_each(sum);
      adam.step(network->parameters, sum);
      std::fill(sum.begin(), sum.end(), 0);
    }
  }

 private:
  struct Learner {
    Perceptron<float>* network;
    Adam<float> adam;
    std::vector<double> sum;
  };

  void draw(RandomStream random) {
    for (std::size_t row = 0; row < kSliceRows; ++row) {
      std::copy_n(sample_.row(random.below(sample_.rows)), sample_.width, data_.row(row));
      std::copy_n(&normals_[random.below(kNormalNumbers - noise_.width)], noise_.width, noise_.row(row));
    }
  }

  Communicator comm_;
  const Matrix& sample_;
  Model& model_;
  std::vector<Learner> learners_;
  Matrix data_;
  Matrix noise_;
  std::vector<float> normals_;
};

/// In double precision, since the BLAS rounds a row by its place among the others.
Buffer<double> scores_of(const Matrix& points, const Model& trained, MegScore kind) {
  EnergyModel<double> model(points.width, RandomKey(0, "replaced"));
  model.energy.parameters.assign(trained.energy.parameters.begin(), trained.energy.parameters.end());
  const bool by_energy = kind == MegScore::energy;
  Buffer<double> scores;
  Precise batch;
  for (std::size_t first = 0; first < points.rows; first += kBatchRows) {
    const Rows<float> some = Rows<float>(points).part(first, kBatchRows);
    std::copy_n(some.data, some.size(), reshape(batch, some.rows, some.width));
    const Rows<double> found = by_energy ? model.energies(batch) : model.energy_slopes(batch);
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const double* values = found.row(row);
      scores.push_back(by_energy ? *values : std::inner_product(values, values + found.width, values, 0.0));
    }
  }
  return scores;
}

}  // namespace

Buffer<double> meg(const Problem& problem, const Matrix* reproduction) {
  const Options& options = problem.options;
  const Matrix points = augmented(problem, reproduction);
  const RandomKey key(options.seed, "meg");
  const Sample sample = sample_points(problem.graph, points, kSampleSize, key.branch(0));
  Model model(points.width, key.branch(1));
  Trainer trainer(problem.graph.comm, sample.points, model, options.meg_rate, key.branch(3));
  for (std::size_t step = 0; step < options.meg_steps; ++step) {
    options.progress.status("learning the energy", fmt::format("step {} of {}", step, options.meg_steps));
    trainer.step(key.branch(2).branch(step));
  }
  return scores_of(points, model, options.meg_score);
}

}  // namespace residua::nodes
