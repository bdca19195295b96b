#include "study/interval.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace residua {

Interval mean_of(const std::vector<double>& samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (samples.size() < 2) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double reach =
      quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
  return {mean, mean - reach, mean + reach};
}

Interval mean_duration_of(const std::vector<double>& samples) {
  Interval mean = mean_of(samples);
  if (mean.low < 0) mean.low = 0;
  return mean;
}

}  // namespace residua
