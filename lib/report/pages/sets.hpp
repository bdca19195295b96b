#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "graph/graph.hpp"
#include "report/exhibits.hpp"
#include "report/stored.hpp"

namespace residua {

/// If the result does not say, any of its sets shows whether the input file made the graph bipartite.
GraphKind kind_of(Stored result, Stored set);

/// A p-value too small for a double is stored as 0.
std::string spell_p_value(double p_value);

/// Such as "12 members and 66 edges, where 0.4 were expected".
std::string describe_set(Stored result, Stored set);

/// The card of one of the sets at a step, which is 0 for a single graph. Its colour follows from `number`.
Drawing set_card(Stored result, std::size_t step, Stored set, std::size_t number);

/// The table of sets, and a row for it.
std::vector<ResultColumn> set_headings(Stored set);
List set_cells(Stored result, Stored set);

/// Adds a section with the spectrum and the scatter. `numbers` has, by rank from 0, the numbers of the sets'
/// cards, or 0 for a set without one. `where` may name the step.
void add_spectrum(Document& page, Stored result, const std::vector<std::size_t>& numbers,
                  const std::string& where);

/// Eigenvalues against their rank, with the intervals that the residuals vouch for.
Chart spectrum_chart(Stored values, Stored residuals);

/// Labels for an axis whose coordinate is the place among the result's steps.
ChartAxis step_axis(Stored result);

/// The part of a detection's page that is particular to steps in time.
void add_time_line(Document& page, Stored result);

}  // namespace residua
