#include "report/html/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/html/figures.hpp"
#include "report/html/markup.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostNames = 200;
constexpr std::size_t kMostLetters = 400;
constexpr std::size_t kMostNameLetters = 120;
constexpr std::size_t kMostUnbrokenLetters = 22;
constexpr int kFactDigits = 4;

/// First words of a key that a heading spells otherwise.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kSpellings = {
    {{"auc", "AUC"}, {"eer", "EER"}, {"far", "FAR"}, {"p value", "p-value"}}};

/// The policy has a browser refuse scripts and requests, even if some text were to pass for markup.
constexpr std::string_view kHead =
    R"(<html lang="en"><head><meta charset="utf-8">)"
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">)"
    R"(<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">)";

std::string text_element(std::string_view tag, std::string_view style, std::string_view text) {
  return html_element(tag, style, html_text(text));
}

/// A paragraph or a heading, in which no line ends at the hyphen of a date or an exponent.
std::string prose_element(std::string_view tag, std::string_view style, std::string_view text) {
  std::string markup;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view word = text.substr(start, text.find(' ', start) - start);
    const bool unbroken = word.size() <= kMostUnbrokenLetters && word.find_first_of("0123456789") == 0 &&
                          word.find('-') != std::string_view::npos;
    markup += (start > 0 ? " " : "") + (unbroken ? text_element("span", "unbroken", word) : html_text(word));
    start += word.size() + 1;
  }
  return html_element(tag, style, markup);
}

std::string label_of(std::string key) {
  std::replace(key.begin(), key.end(), '_', ' ');
  for (const auto& [start, spelling] : kSpellings) {
    if ((key + ' ').rfind(std::string(start) + ' ', 0) == 0) key.replace(0, start.size(), spelling);
  }
  return html_text(key);
}

std::string shown(const Value& value, int digits) {
  digits = std::clamp(digits, 1, std::numeric_limits<double>::max_digits10);
  return html_text(shortened(spell_value(value, digits), kMostLetters));
}

/// The rows of a table within a cell have a line each.
std::string cell_html(const Value& cell, int digits) {
  const List* rows = std::get_if<List>(&cell.content);
  if (rows == nullptr || rows->empty() || !std::holds_alternative<Record>(rows->front().content))
    return shown(cell, digits);
  std::string lines;
  for (const Value& row : *rows) lines += html_element("div", "", shown(row, digits));
  return lines;
}

std::string fact(const std::string& label, const Value& value) {
  return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", label_of(label), shown(value, kFactDigits));
}

std::string names_html(const std::string& label, const List& names, bool open) {
  std::string items;
  for (std::size_t index = 0; index < std::min(names.size(), kMostNames); ++index)
    items +=
        "<li>" + html_text(shortened(spell_value(names[index], kFactDigits), kMostNameLetters)) + "</li> ";
  if (names.size() > kMostNames)
    items += fmt::format(R"(<li class="more">and {} more</li>)",
                         readable(static_cast<double>(names.size() - kMostNames)));
  return fmt::format(R"(<details{}><summary>{} ({})</summary><ul class="names">{}</ul></details>)",
                     open ? " open" : "", label_of(label), readable(static_cast<double>(names.size())),
                     items);
}

/// Whether it has too many layers for a third of the page.
bool is_wide(const Drawing* drawing) {
  return drawing->layout == Drawing::Layout::layers &&
         std::any_of(drawing->vertices.begin(), drawing->vertices.end(),
                     [](const Drawing::Vertex& vertex) { return vertex.layer >= 3; });
}

/// A card that is alone in its row has room to show its lists.
std::string card_html(const Drawing& drawing, bool alone) {
  std::string facts;
  std::string lists;
  for (const auto& [label, value] : drawing.facts) {
    const List* names = std::get_if<List>(&value.content);
    if (names != nullptr) {
      lists += names_html(label, *names, alone);
    } else {
      facts += fact(label, value);
    }
  }
  return html_element("figure", "card " + colour_class(drawing.colour),
                      text_element("h3", "", shortened(drawing.title, kMostNameLetters)) +
                          html_element("dl", "facts", facts) +
                          html_element("div", "picture", drawing_html(drawing)) +
                          text_element("figcaption", "", drawing.caption) + lists);
}

std::string table_html(const ResultTable& table) {
  if (table.rows.empty()) return {};
  std::vector<const char*> alignment;
  std::string headings;
  for (const ResultColumn& column : table.columns) {
    const auto& first = std::get<List>(table.rows[0].content).at(alignment.size()).content;
    const bool is_list = std::holds_alternative<List>(first);
    const auto* text = std::get_if<std::string>(&first);
    const bool is_words =
        text != nullptr && text->find_first_not_of("0123456789.,e<+-– ") != std::string::npos;
    alignment.push_back(is_list ? " class=\"list\"" : is_words ? " class=\"words\"" : "");
    headings +=
        fmt::format("<th{}>{}</th>", alignment.back(), label_of(is_list ? column.key : column.heading()));
  }
  std::string rows;
  for (const Value& row : table.rows) {
    rows += "<tr>";
    for (std::size_t index = 0; index < alignment.size(); ++index) {
      rows += fmt::format("<td{}>{}</td>", alignment[index],
                          cell_html(std::get<List>(row.content).at(index), table.columns[index].digits));
    }
    rows += "</tr>\n";
  }
  return fmt::format(
      R"(<div class="table" tabindex="0"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      headings, rows);
}

std::string breakdown_html(const Breakdown& breakdown) {
  double whole = 0;
  for (const Breakdown::Part& part : breakdown.parts) whole += part.inner ? 0 : part.amount;
  std::string rows;
  for (const Breakdown::Part& part : breakdown.parts) {
    const double percent = std::fmin(100, std::fmax(0, 100 * part.amount / whole));
    rows += html_element(
        "div", part.inner ? "inner" : "",
        fmt::format(R"(<span>{}</span><span><i style="width:{:.1f}%"></i></span><span>{} {}</span>)"
                    "<span>{:.0f}%</span>",
                    html_text(part.name), percent, readable(part.amount), html_text(breakdown.unit),
                    percent));
  }
  return html_element("div", "breakdown", rows);
}

/// Sets parts one below another, but figures and fields that follow others of their kind side by side.
class ArticleWriter {
 public:
  void operator()(const Document::Paragraph& paragraph) { put(prose_element("p", "", paragraph.text)); }
  void operator()(const Document::Field& field) { join(Run::fields, fact(field.key, field.value)); }
  void operator()(const ResultTable& table) { put(table_html(table)); }
  void operator()(const Document::Shown& exhibit) { std::visit(*this, exhibit->content); }
  void operator()(const Drawing& drawing) {
    if (run_ != Run::cards) end_run();
    run_ = Run::cards;
    cards_.push_back(&drawing);
  }
  void operator()(const Breakdown& breakdown) { put(breakdown_html(breakdown)); }

  void operator()(const Chart& chart) {
    if (chart.shape == Chart::Shape::wide) return put(chart_html(chart));
    join(Run::charts, chart_html(chart));
  }

  void operator()(const Headline& headline) {
    if (headline_.text.empty()) {
      headline_ = headline;
    } else {
      (*this)(Section{headline.text, headline.detail});
    }
  }

  void operator()(const Highlights& highlights) {
    std::string facts;
    for (const auto& [label, value] : highlights.values) facts += fact(label, value);
    put(html_element("dl", "highlights", facts));
  }

  void operator()(const Section& section) {
    if (!section.title.empty()) {
      unfold();
      folded_ = section.folded;
      put(folded_ ? "<details>" + text_element("summary", "", section.title)
                  : text_element("h2", "", section.title));
    }
    put(prose_element("p", "", section.text));
  }

  [[nodiscard]] const std::string& title() const { return headline_.text; }

  std::string finish(const std::string& subject) {
    unfold();
    if (headline_.text.empty()) headline_.text = subject;
    return fmt::format(
        R"(<article><header><p class="subject"><b>residua</b> {}</p>{}{}</header>{}</article>)",
        headline_.text == subject ? "" : html_text(subject), prose_element("h1", "", headline_.text),
        prose_element("p", "detail", headline_.detail), body_);
  }

 private:
  enum class Run { fields, charts, cards };

  void put(const std::string& markup) {
    end_run();
    if (!markup.empty()) body_ += markup + "\n";
  }

  void join(Run run, const std::string& markup) {
    if (run != run_) end_run();
    run_ = run;
    waiting_ += markup + "\n";
    ++count_;
  }

  void end_run() {
    for (const Drawing* card : cards_) waiting_ += card_html(*card, cards_.size() == 1) + "\n";
    const bool threes = run_ == Run::cards
                            ? cards_.size() >= 3 && std::none_of(cards_.begin(), cards_.end(), is_wide)
                            : count_ % 3 == 0;
    const char* row = threes ? "row threes" : "row";
    cards_.clear();
    body_ +=
        run_ == Run::fields ? html_element("dl", "fields", waiting_) : html_element("div", row, waiting_);
    waiting_.clear();
    count_ = 0;
  }

  void unfold() { put(std::exchange(folded_, false) ? "</details>" : ""); }

  Headline headline_;
  std::string body_;
  bool folded_ = false;
  Run run_ = Run::fields;
  std::string waiting_;
  std::vector<const Drawing*> cards_;
  std::size_t count_ = 0;
};

}  // namespace

std::string lay_out_page(const std::vector<Article>& articles) {
  std::string title;
  std::string body;
  for (const Article& article : articles) {
    ArticleWriter writer;
    for (const auto& part : article.document.parts) std::visit(writer, part);
    body += writer.finish(article.subject) + "\n";
    if (title.empty()) title = writer.title();
  }
  return fmt::format(
      "{}{}\n<title>residua: {}</title>\n<style>\n{}</style></head>\n<body><main>\n{}</main></body></html>\n",
      kDoctype, kHead, html_text(title), page_style(), body);
}

}  // namespace residua
