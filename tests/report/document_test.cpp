#include "report/document.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace residua::test {
namespace {

std::string written(const Document& document, Format format) {
  std::ostringstream out;
  write_document(document, format, out);
  return out.str();
}

TEST(Document, NestedTablesTakeEachFormatsOwnShape) {
  const ResultColumn sets{"sets", "", kEverywhere, 4, {{"p_value"}, {"vertices", "vertex"}}};
  ResultTable steps{"steps", {{"time"}, sets}};
  steps.add_row({"mon", List{Value(List{0.5, List{"a", "b"}})}});
  steps.add_row({"tue", List{}});
  Document document;
  document.say("Prose.");
  document.add("step_count", 2);
  document.add(steps);

  EXPECT_EQ(
      written(document, Format::text),
      "Prose.\n\nstep count: 2\n\ntime\nmon\n     p value\n         0.5\n          vertices: a, b\ntue\n");
  EXPECT_EQ(written(document, Format::csv), "time,p_value,vertex\nmon,0.5,a\nmon,0.5,b\ntue,,\n");
  EXPECT_EQ(written(document, Format::json), R"({
  "step_count": 2,
  "steps": [
    {"time":"mon","sets":[{"p_value":0.5,"vertices":["a","b"]}]},
    {"time":"tue","sets":[]}]
}
)");
}

TEST(Document, AnyBytesAreSafe) {
  Document document;
  document.add("name", "=\"\x1b\xff\n\xc3");
  document.add("value", std::nan(""), kInJson);
  EXPECT_EQ(written(document, Format::text), "name: =\"\\x1b\\xff\\n\\xc3\n");
  EXPECT_EQ(written(document, Format::csv), "name\n\"'=\"\"\x1b\xff\n\xc3\"\n");
  EXPECT_EQ(written(document, Format::json),
            "{\n  \"name\": \"=\\\"\\u001b\uFFFD\\n\uFFFD\",\n  \"value\": null\n}\n");
}

}  // namespace
}  // namespace residua::test
