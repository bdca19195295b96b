#pragma once

#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "pipeline/spectral_sketch.hpp"
#include "pipeline/time/time_loop.hpp"

namespace residua {

struct DetectSeries {
  TimeSeries series;
  double level = 0;
  double p_value = 1;  ///< Of the whole series: the smallest of any step, times the steps that have edges.

  /// If the job wants sketches: of the step with the most evidence, among those that this run searched.
  SpectralSketch spectrum = {};
  std::size_t spectrum_step = 0;
};

/// At each step, the vertex sets that the model cannot explain and that are news against their own past.
DetectSeries run_detect_in_time(Job& job, InputRows rows, const DetectSettings& settings = {},
                                TimeSettings time = {});

struct EigsSeries {
  TimeSeries series;
  EigsResult last;  ///< The last step that has edges, with its vectors. It has converged if every step has.
};

/// At each step, the largest eigenpairs of the filtered residual.
EigsSeries run_eigs_in_time(Job& job, InputRows rows, const EigsSettings& settings = {},
                            TimeSettings time = {});

}  // namespace residua
