#include "report/row_streams.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "core/random.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

List rows_of(Span<const std::uint64_t> numbers) {
  List rows;
  for (const std::uint64_t number : numbers) rows.emplace_back(row_of(number, std::string(number % 3, ',')));
  return rows;
}

std::string written(const ResultTable& table, Format format) {
  Document document;
  document.add(table);
  std::ostringstream out;
  write_document(document, format, out);
  return out.str();
}

TEST(RowStream, ReadsLikeTheSameRowsHeldWhole) {
  const Communicator comm = world();
  constexpr std::uint64_t kFirst = 100'000;
  std::vector<std::uint64_t> all;
  std::vector<std::uint64_t> mine;
  RandomStream random(7);
  for (std::uint64_t number = kFirst; number < kFirst + 21'000; ++number) {
    all.push_back(number);
    // Rank 0 holds none of the first.
    const int holder = number < kFirst + 9000 ? comm.size() - 1 : home_rank(random() >> 2, comm.size());
    if (holder == comm.rank()) mine.push_back(number);
  }
  for (const std::size_t count : {0U, 3U, 20'000U}) {
    const ResultTable whole{"rows", {{"number"}, {"commas"}}, kEverywhere, rows_of({all.data(), count})};
    const ResultTable spread{
        "rows", whole.columns, kEverywhere, {}, stream_in_order(comm, mine, count, rows_of)};
    for (const Format format : {Format::text, Format::json, Format::csv}) {
      const std::string text = written(spread, format);
      EXPECT_TRUE(!comm.is_root() || text == written(whole, format)) << count << " rows";
    }
    EXPECT_EQ(spread.first_rows(100).size(), comm.is_root() ? std::min<std::size_t>(count, 100) : 0);
  }
}

}  // namespace
}  // namespace residua::test
