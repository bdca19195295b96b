#include "report/results/sketch_results.hpp"

namespace residua {
namespace {

/// The step counts from 0, and is 0 for a single graph.
Value sketch_record(std::size_t step, std::size_t set, const SetSketch& sketch) {
  List cells;
  for (const SetSketch::Cell& cell : sketch.cells)
    cells.emplace_back(List{cell.row, cell.column, cell.weight});
  return Record{{"step", step},
                {"rank", set + 1},
                {"row_bands", sketch.row_bands},
                {"column_bands", sketch.column_bands},
                {"cells", std::move(cells)}};
}

/// `name_of(member)` spells a member of the scatter.
template <class NameOf>
void add_spectrum(Document& document, std::size_t step, const SpectralSketch& spectrum,
                  const NameOf& name_of) {
  if (spectrum.values.empty()) return;
  List crowds;
  for (const SpectralSketch::Crowd& crowd : spectrum.crowds)
    crowds.emplace_back(List{crowd.x, crowd.y, crowd.count});
  List members;
  for (const SpectralSketch::Member& member : spectrum.members)
    members.emplace_back(
        Record{{"rank", member.set + 1}, {"vertex", name_of(member)}, {"x", member.x}, {"y", member.y}});
  document.add("spectrum",
               Record{{"step", step},
                      {"eigenvalues", spectrum.values},
                      {"residuals", spectrum.residuals},
                      {"vectors", List{spectrum.vectors[0] + 1, spectrum.vectors[1] + 1}},
                      {"crowds", std::move(crowds)},
                      {"members", std::move(members)}},
               kInFile);
}

}  // namespace

void add_sketches(Document& document, const DetectResult& result) {
  document.add("kind", std::string(name_of(result.kind)), kInFile);
  List sketches;
  for (const SetSketch& sketch : result.sketches)
    sketches.push_back(sketch_record(0, sketches.size(), sketch));
  document.add("sketches", std::move(sketches), kInFile);
  add_spectrum(document, 0, result.spectrum, [&](const SpectralSketch::Member& member) {
    return result.members[member.set][member.place];
  });
}

void add_sketches(Document& document, const DetectSeries& result) {
  document.add("kind", std::string(name_of(result.series.kind)), kInFile);
  const std::vector<TimeStep>& steps = result.series.steps;
  List sketches;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (std::size_t set = 0; set < steps[step].sets.size(); ++set) {
      const SetSketch& sketch = steps[step].sets[set].sketch;
      if (!sketch.cells.empty()) sketches.push_back(sketch_record(step, set, sketch));
    }
  }
  document.add("sketches", std::move(sketches), kInFile);
  add_spectrum(document, result.spectrum_step, result.spectrum, [&](const SpectralSketch::Member& member) {
    return steps[result.spectrum_step].sets[member.set].members[member.place];
  });
}

}  // namespace residua
