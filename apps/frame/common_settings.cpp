#include "apps/frame/common_settings.hpp"

#include "core/memory_limits.hpp"
#include "report/page.hpp"

namespace residua {

void add_common_settings(Settings& settings, CommonSettings& common) {
  const auto add_report = [&] {
    settings.add("report", common.report_path, "Also write the result here as one self-contained HTML page")
        .written()
        .then([&common] { check_page_path(common.report_path); });
  };
  if (settings.find("output") == nullptr) {
    settings.group("Result file", [&] {
      settings
          .add("output", common.result_path,
               "Also write the full result here: HDF5, unless the name ends in .json, .csv, .txt or .html")
          .short_flag('o')
          .written();
      add_report();
    });
  } else if (settings.find("output")->type == "MODEL-FILE") {
    add_report();
  }
  settings.group("Every command", [&] {
    settings.add_choice("format", common.format,
                        {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
                        "The form of standard output");
    settings.add("seed", common.seed, "The seed of all random choices");
    if (settings.find("config") == nullptr)
      settings.add("config", common.config, "A TOML file of settings, which flags override").shown_as("FILE");
    settings.add_custom(
        "memory-limit", "SIZE", {"auto"},
        "Refuse a graph that needs more than this on a node, such as 64G, or none; auto takes the "
        "limits of Slurm, the control group and the machine",
        [&common](const Setting& self) {
          const std::string& word = self.words[0];
          if (word == "none") common.memory.reset();
          if (word != "none" && word != "auto") *common.memory = MemoryGuard(read_bytes(word));
        });
    settings.add("quiet", common.quiet, "Print no notes or progress").short_flag('q');
  });
}

}  // namespace residua
