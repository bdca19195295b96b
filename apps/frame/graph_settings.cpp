#include "apps/frame/graph_settings.hpp"

#include <map>

#include "core/error.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

Setting& add_character(Settings& settings, std::string name, char& variable, std::string help) {
  return settings.add_custom(std::move(name), "CHAR", {}, std::move(help), [&variable](const Setting& self) {
    const std::string& word = self.words[0];
    const std::map<std::string, char> names = {
        {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}};
    if (word.size() != 1 && names.count(word) == 0) {
      throw InputError("\"" + word + "\" is not tab, space, comma, semicolon or one ASCII character");
    }
    variable = word.size() == 1 ? word[0] : names.at(word);
  });
}

void add_text_settings(Settings& settings, TextOptions& text) {
  const std::vector<std::pair<std::string, Choice>> yes_or_no = {
      {"auto", Choice::detect}, {"yes", Choice::yes}, {"no", Choice::no}};
  add_character(settings, "separator", text.separator,
                "What separates fields: tab, space, comma, semicolon or a character");
  settings.add_choice("header", text.header, yes_or_no, "Whether the first row names the columns");
  settings.add_choice("comments", text.comments, yes_or_no,
                      "Whether a line that starts with # or % is a comment");
  settings.add_choice("decimal", text.decimal, {{"auto", '\0'}, {"point", '.'}, {"comma", ','}},
                      "The decimal mark");
  settings.add_choice(
      "date-order", text.date_order,
      {{"auto", DateOrder::detect}, {"dmy", DateOrder::day_first}, {"mdy", DateOrder::month_first}},
      "How to read a date such as 03/04/2020");
  settings.add_choice("serial-dates", text.serial_dates, yes_or_no,
                      "Whether times such as 45322 are dates, as a spreadsheet counts them");
  settings.add("encoding", text.encoding, "The text's encoding, as iconv names it, if not UTF-8")
      .shown_as("NAME");
}

}  // namespace

GraphFiles& add_graph_input(Settings& settings) {
  auto& files = settings.make<GraphFiles>();
  settings.add("graph", files.paths, "Files or folders that hold one graph, or - for standard input")
      .shown_as("PATH")
      .argument();
  add_read_settings(settings, files.read);
  return files;
}

void add_read_settings(Settings& settings, ReadOptions& read) {
  settings.group("Reading a graph", [&] {
    add_kind_settings(settings, read.kind);
    settings.add("source", read.source, "The first endpoint's column: a name, or a number from 1")
        .shown_as("COLUMN");
    settings.add("target", read.target, "The second endpoint's column").shown_as("COLUMN");
    settings.add("weight", read.weight, "The column of edge weights; repeats add up").shown_as("COLUMN");
    settings.add("attributes", read.attributes, "A table of vertex attributes").shown_as("FILE");
    settings.add("id-column", read.id_column, "The column of that table that names the vertices")
        .shown_as("COLUMN");
    add_character(settings, "split", read.split, "What separates several names in one endpoint's cell");
    settings.add_choice("input-format", read.format,
                        {{"auto", InputFormat::detect},
                         {"edges", InputFormat::edges},
                         {"matrix-market", InputFormat::matrix_market},
                         {"metis", InputFormat::metis},
                         {"graphml", InputFormat::graphml},
                         {"gml", InputFormat::gml}},
                        "The format of a text file");
    add_text_settings(settings, read.text);
  });
}

void add_time_settings(Settings& settings, ReadOptions& read) {
  settings.group("Time",
                 [&] { settings.add("time", read.time, "The column of time stamps").shown_as("COLUMN"); });
}

void add_kind_settings(Settings& settings, GraphKind& kind) {
  const auto add = [&](std::string name, GraphKind chosen, std::string help) {
    auto& wanted = settings.make<bool>();
    settings.add(std::move(name), wanted, std::move(help)).then([&wanted, &kind, chosen] {
      if (!wanted) return;
      if (kind != GraphKind::undirected) throw InputError("give either --directed or --bipartite, not both");
      kind = chosen;
    });
  };
  add("directed", GraphKind::directed, "An edge points from its source to its target");
  add("bipartite", GraphKind::bipartite, "Sources and targets are two separate kinds of vertex");
}

GraphOutput& add_graph_output(Settings& settings) {
  auto& output = settings.make<GraphOutput>();
  settings.group("Writing a graph", [&] {
    settings.add("output", output.path, "Where to write the graph: HDF5, or CSV if the name ends in .csv")
        .short_flag('o')
        .written()
        .shown_as("PATH")
        .required();
    settings.add("shards", output.shards, "Write a folder of this many HDF5 files; 0 writes one file");
  });
  settings.limit(ranges_of(output));
  return output;
}

}  // namespace residua
