#include "report/document.hpp"

namespace residua {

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
