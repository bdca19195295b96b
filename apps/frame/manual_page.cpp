#include "apps/frame/manual_page.hpp"

#include <fmt/format.h>

#include "apps/frame/help.hpp"

namespace residua {
namespace {

constexpr std::string_view kPage = R"roff(.TH RESIDUA 1 "" "residua {version}" "User Commands"
.nh
.ad l
.SH NAME
residua \- find what does not belong in a graph
.SH SYNOPSIS
.B residua
.I COMMAND
.RI [ SETTINGS ]
.br
.B mpirun \-n
.I RANKS
.B residua
.I COMMAND
.RI [ SETTINGS ]
.SH DESCRIPTION
residua ranks the sets of vertices that hold more edges than a model of the graph explains, and scores unlikely
links, likely new links and anomalous vertices.
.PP
A
.I GRAPH
is an edge list, a file in Matrix Market, METIS, GraphML, GML or HDF5 form, or a folder of such files. Results go to
standard output, and notes to standard error. Every setting is also a key in the TOML file that
.B \-\-config
names.
.SH COMMANDS
{commands}.SH SHARED SETTINGS
{shared}.SH EXIT STATUS
.TP
0
Done, whether or not anything was found.
.TP
1
Failed.
.TP
2
Bad input or usage.
.TP
3
Not converged.
.TP
75
Stopped with a checkpoint; the same command resumes.
.SH FILES
These are under the prefix that residua was installed in.
.TP
.I share/doc/residua
The manual, starting from README.md, and an example that uses the C++ library.
.TP
.I share/residua
Slurm scripts and their settings.
.SH SEE ALSO
.BR mpirun (1),
.BR srun (1)
)roff";

/// One line that roff prints as it stands.
std::string literal(const std::string& text) {
  std::string line = "\\&";
  for (const char letter : text) {
    line += letter == '\\'   ? "\\e"
            : letter == '-'  ? "\\-"
            : letter == '\'' ? "\\(aq"
                             : std::string(1, letter);
  }
  return line + "\n";
}

std::string entries(const Command& command, const std::string& group) {
  std::string roff;
  for (const Setting& setting : command.settings.all()) {
    if (setting.group == group)
      roff += ".TP\n.B\n" + literal(usage_of(setting)) + literal(meaning_of(setting));
  }
  return roff;
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands, std::string_view version) {
  std::string own;
  for (const Command& command : commands) {
    own += fmt::format(".SS {}{}.PP\nExample:\n.B\n{}{}.PP\n{}", literal(usage_of(command)),
                       literal(command.summary + "."), literal(command.example), entries(command, ""),
                       literal(fmt::format("Also: {}.", fmt::join(groups_of(command), ", "))));
  }
  std::string shared;
  for (const auto& [group, command] : shared_groups(commands))
    shared += ".SS " + literal(group) + entries(*command, group);
  return fmt::format(kPage, fmt::arg("version", version), fmt::arg("commands", own),
                     fmt::arg("shared", shared));
}

}  // namespace residua
