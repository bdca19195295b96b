#include "report/document.hpp"

#include <cmath>

namespace residua {

Value known(double number) { return std::isfinite(number) ? Value(number) : Value(); }

void write_document(const Document& document, Format format, std::ostream& out) {
  switch (format) {
    case Format::text:
      return write_text(document, out);
    case Format::json:
      return write_json(document, out);
    case Format::csv:
      return write_csv(document, out);
  }
}

}  // namespace residua
