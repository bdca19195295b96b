#include "report/page.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "report/html/figures.hpp"
#include "report/html/layout.hpp"
#include "report/html/markup.hpp"
#include "report/html/ruler.hpp"
#include "report/page_parts.hpp"

namespace residua::test {
namespace {

using testing::HasSubstr;

Value through_json(const Document& document) {
  std::stringstream json;
  write_json(document, json);
  return parse_json(json);
}

TEST(Markup, AnyBytesBecomeText) {
  EXPECT_EQ(html_text("<a b='c' d=\"&\">"), "&#60;a b=&#39;c&#39; d=&#34;&#38;&#34;&#62;");
  EXPECT_EQ(html_text("é\n\xff"), "é\\n\\xff");
  EXPECT_EQ(shortened("ééééééééééab", 6), "ééé…ab");
  EXPECT_EQ(shortened("東京都千代田区", 7), "東京…区");
}

TEST(Markup, NumbersAreReadable) {
  EXPECT_EQ(readable(-1234567), "-1,234,567");
  EXPECT_EQ(readable(999.6), "1,000");
  EXPECT_EQ(readable(1.234e-7), "1.23e-7");
  EXPECT_EQ(readable(kUnset), "–");
}

TEST(Ruler, HoldsItsValuesBetweenDistinctTicks) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> power(-6, 6);
  for (int trial = 0; trial < 2000; ++trial) {
    const bool logarithmic = trial % 2 == 0;
    const double size = std::pow(10, 3 * power(random));
    const double low = logarithmic || trial % 3 == 0 ? size : -size;
    const double high = trial % 10 < 2 ? low : low + size * std::pow(10, power(random));
    SCOPED_TRACE(testing::Message() << low << " to " << high << (logarithmic ? ", logarithmic" : ""));
    const Ruler ruler({"", logarithmic ? ChartAxis::Scale::log : ChartAxis::Scale::linear},
                      {low, kUnset, high});
    ASSERT_TRUE(is_within(ruler.place(low)) && is_within(ruler.place(high)));
    const Ruler::Ticks& ticks = ruler.ticks();
    ASSERT_GE(ticks.size(), 2U);
    ASSERT_LE(ticks.size(), 8U);
    for (std::size_t tick = 1; tick < ticks.size(); ++tick)
      ASSERT_NE(ticks[tick].second, ticks[tick - 1].second);
  }
}

TEST(Chart, ALongLineKeepsOnlyItsCorners) {
  Chart chart{
      "", "", {"", ChartAxis::Scale::linear, 0, 1}, {"", ChartAxis::Scale::linear, 0, 1}, {{"spike"}}};
  constexpr int kPoints = 10'000;
  for (int point = 0; point <= kPoints; ++point)
    chart.series[0].points.push_back({1.0 * point / kPoints, 2 * point == kPoints ? 1.0 : 0.0});
  EXPECT_THAT(chart_html(chart), HasSubstr(R"(d="M0 2000 1000 2000 1000 0 1000 2000 2000 2000")"));
}

TEST(Page, EveryKindOfPartSurvivesAResultFile) {
  Document document;
  document.show(Headline{"Verdict", "Detail"});
  document.show(Highlights{{{"edges", 12}}});
  Chart chart = roc_chart("Curves", "Caption");
  chart.x.scale = ChartAxis::Scale::log;
  chart.y.ticks = {{0, "none"}, {1, "all"}};
  chart.series.push_back(
      {"A", {{0.1, 0.5, 0.4, 0.6, "note"}, {1, kUnset}}, ChartSeries::Mark::dots, true, 0});
  document.show(chart);
  document.show(Drawing{"Paths",
                        "Caption",
                        {{"a", 0, true}, {"b", 1}, {"c", 2}},
                        {{0, 1, 2}, {1, 2}, {0, 2, 1, true}},
                        Drawing::Layout::layers,
                        true,
                        3,
                        {{"names", List{"a", "b"}}}});
  document.show(Section{"Folded", "Text", true});
  document.show(Breakdown{"s", {{"whole", 2}, {"part", 1, true}}});
  document.say("Prose");
  document.add("done", false);
  document.add(ResultTable{"rows", {{"score", "", kEverywhere, 2}}, kEverywhere, {Value(List{0.12345})}});

  const Value stored = through_json(for_result_file(document));
  EXPECT_EQ(lay_out_page({{"", abridged(unpack_page(Stored(stored)["page"]))}}),
            lay_out_page({{"", abridged(document)}}));
}

TEST(Page, ShowsTheFirstRowsOfAStreamAndCountsTheRest) {
  ResultTable table{"rows", {{"shown"}, {"hidden", "", kInCsv}}};
  std::uint64_t sent = 0;
  table.stream = {Communicator(MPI_COMM_SELF), 1500, [&](std::uint64_t wanted, const RowSink& sink) {
                    for (std::uint64_t row = 0; row < wanted; ++row, ++sent)
                      sink({Value(List{row, "secret"})});
                  }};
  Document document;
  document.add(table);
  const std::string page = html_page({through_json(for_result_file(document))});
  EXPECT_THAT(page, HasSubstr("<tr><td>99</td></tr>\n</tbody>"));
  EXPECT_THAT(page, HasSubstr("the first 100 of 1,500 rows"));
  EXPECT_EQ(sent, 1600U) << "all for the JSON, and only its own for the page";
}

TEST(StoredResult, KeepsAllSetsButNotAllRows) {
  Document document;
  document.add("vectors", List(kMostStoredRows + 5, 1));
  document.add("sets", List(kMostStoredRows + 5, 1));
  const Value result = through_json(document);
  EXPECT_EQ(Stored(result)["vectors"].list().size(), kMostStoredRows);
  EXPECT_EQ(Stored(result)["sets"].list().size(), kMostStoredRows + 5);
}

}  // namespace
}  // namespace residua::test
