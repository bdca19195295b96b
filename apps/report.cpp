#include "apps/frame/command.hpp"
#include "report/page.hpp"

namespace residua {

Command report_command() {
  Command command{"report", "Make one self-contained HTML page of results that were saved with -o",
                  "residua report result.h5 -o report.html"};
  auto& results = command.settings.make<Words>();
  auto& path = command.settings.make<std::string>();
  command.settings.add("result", results, "Result files in HDF5 or JSON; several make one page")
      .shown_as("FILE")
      .argument();
  command.settings.add("output", path, "The page to write")
      .short_flag('o')
      .written()
      .required()
      .then([&path] { check_page_path(path); });
  command.run = [&results, &path](Job& job) {
    job.timed("write", [&] { write_page(job.comm, results, path); });
    Document document;
    document.add("report", path);
    return Outcome{document};
  };
  return command;
}

}  // namespace residua
