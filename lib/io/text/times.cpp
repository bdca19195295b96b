#include "io/text/times.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ctime>

#include "core/error.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

struct DateForm {
  const char* pattern;
  DateOrder order;  ///< `detect` if the form leaves no doubt.
  bool distinct;    ///< Unlike a version number or a code.
};

constexpr DateOrder kAny = DateOrder::detect;
constexpr DateOrder kDay = DateOrder::day_first;
constexpr DateOrder kMonth = DateOrder::month_first;

constexpr std::array<DateForm, 22> kDateForms = {{
    {"%Y-%m-%d", kAny, true},   {"%Y/%m/%d", kAny, true},     {"%Y.%m.%d", kAny, true},
    {"%d/%m/%Y", kDay, true},   {"%m/%d/%Y", kMonth, true},   {"%d-%m-%Y", kDay, true},
    {"%m-%d-%Y", kMonth, true}, {"%d.%m.%Y", kAny, true},     {"%d/%m/%y", kDay, true},
    {"%m/%d/%y", kMonth, true}, {"%d.%m.%y", kAny, false},    {"%d %b %Y", kAny, true},
    {"%d-%b-%Y", kAny, true},   {"%d-%b-%y", kAny, true},     {"%b %d, %Y", kAny, true},
    {"%b %d %Y", kAny, true},   {"%a, %d %b %Y", kAny, true}, {"%a, %b %d, %Y", kAny, true},
    {"%d/%b/%Y", kAny, true},   {"%b %Y", kAny, false},       {"%Y-%m", kAny, false},
    {"%Y%m%d", kAny, false},
}};
constexpr std::size_t kCompactForm = kDateForms.size() - 1;

constexpr std::array<const char*, 6> kClockPatterns = {"T%H:%M:%S", " %I:%M:%S %p", " %H:%M:%S",
                                                       "T%H:%M",    " %I:%M %p",    " %H:%M"};

/// A spreadsheet's numbers for the first days of 1970, 2100 and 10000.
constexpr double kSerial1970 = 25569;
constexpr double kSerial2100 = 73051;
constexpr double kSerialEnd = 2958466;

struct Date {
  double seconds = 0;
  std::size_t form = 0;
  const char* clock = "";
  bool zoned = false;
};

/// Parses what follows the time of day: a fraction of a second, then a zone.
bool finish_clock(const char* rest, Date& date) {
  if ((*rest == '.' || *rest == ',') && is_digit(rest[1])) {
    double unit = 1;
    for (++rest; is_digit(*rest); ++rest) date.seconds += (*rest - '0') * (unit /= 10);
  }
  std::string_view zone = trimmed(rest);
  date.zoned = !zone.empty();
  if (!take_prefix(zone, "UTC")) take_prefix(zone, "GMT");
  if (zone.empty()) return true;
  std::tm fields{};
  rest = strptime(zone.data(), "%z", &fields);
  date.seconds -= static_cast<double>(fields.tm_gmtoff);
  // Mail headers end in a comment such as " (PDT)".
  return rest != nullptr && (*rest == '\0' || starts_with(rest, " ("));
}

std::optional<Date> parse_in_form(const std::string& text, std::size_t form) {
  constexpr int kYearZero = 1900;
  std::tm day{};
  day.tm_mday = 1;
  const char* rest = strptime(text.c_str(), kDateForms[form].pattern, &day);
  // strptime takes "24" for the year 24, and "202415" for a day.
  if (rest == nullptr || day.tm_year + kYearZero < 1000) return std::nullopt;
  if (form == kCompactForm && (rest != text.c_str() + 8 || day.tm_year < 0 || day.tm_year >= 200))
    return std::nullopt;
  const int day_of_month = day.tm_mday;
  const Date midnight{static_cast<double>(timegm(&day)), form};
  if (day.tm_mday != day_of_month) return std::nullopt;
  if (*rest == '\0') return midnight;
  if (*rest == ',') ++rest;
  if (*rest != 'T' && *rest != ' ') return std::nullopt;
  for (const char* pattern : kClockPatterns) {
    std::tm clock{};
    const char* after = strptime(rest, pattern, &clock);
    Date date{midnight.seconds + clock.tm_hour * 3600 + clock.tm_min * 60 + clock.tm_sec, form, pattern};
    if (after != nullptr && finish_clock(after, date)) return date;
  }
  return std::nullopt;
}

/// Tries each form that the order allows, starting with the likeliest.
std::optional<Date> parse_date(std::string_view view, DateOrder order, std::size_t likeliest = 0) {
  constexpr std::size_t kLongestDate = 64;
  if (view.size() > kLongestDate || view.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string text(view);
  for (std::size_t step = 0; step < kDateForms.size(); ++step) {
    const std::size_t form = (likeliest + step) % kDateForms.size();
    if (kDateForms[form].order != kAny && order != kAny && kDateForms[form].order != order) continue;
    if (const std::optional<Date> date = parse_in_form(text, form)) return date;
  }
  return std::nullopt;
}

/// The same text with day and month the other way round, if its form allows that.
std::optional<Date> swapped(std::string_view text, const Date& date) {
  const DateOrder order = kDateForms[date.form].order;
  return order == kAny ? std::nullopt : parse_date(text, order == kDay ? kMonth : kDay);
}

/// "order_date" and "OrderDate" do, and "last_update" does not.
bool says_date(std::string_view header) {
  const std::string lower = lower_case(header);
  for (std::size_t place = lower.find("date"); place != kNone; place = lower.find("date", place + 1)) {
    if (place == 0 || !is_letter(header[place - 1])) return true;
    if (header[place] == 'D' && header[place - 1] == lower[place - 1]) return true;
  }
  return lower.find("datum") != kNone || lower.find("fecha") != kNone;
}

bool is_recent_serial_date(std::string_view text) {
  const auto is_recent = [&](char mark) { return is_recent_day(parse_number(text, mark).value_or(0)); };
  return is_recent('.') || is_recent(',');
}

}  // namespace

bool is_date(std::string_view text) {
  const std::optional<Date> date = parse_date(text, kAny);
  return date && kDateForms[date->form].distinct;
}

bool is_clock(std::string_view text) { return !text.empty() && is_date("2000-01-01 " + std::string(text)); }

bool is_clock_ending(std::string_view text) {
  constexpr std::size_t kShortestOffset = 5;
  return !text.empty() && (is_letter(text[0]) || text.size() >= kShortestOffset) &&
         is_clock("1:00 " + std::string(text));
}

bool is_number_or_date(std::string_view text) { return is_number(text) || is_date(text); }

bool is_recent_day(double days) { return days >= kSerial1970 && days < kSerial2100; }

std::optional<double> serial_date(double days) {
  if (days < 1 || days >= kSerialEnd) return std::nullopt;
  return std::round((days - kSerial1970) * 86400);
}

TimeReader::TimeReader(const TextOptions& options, const NumberReader& numbers, std::string_view header)
    : order_(options.date_order),
      serial_(options.serial_dates == Choice::detect && !says_date(header) ? Choice::no
                                                                           : options.serial_dates),
      numbers_(numbers) {}

void TimeReader::learn(std::string_view text) {
  numbers_.learn(text);
  if (serial_ == Choice::detect && !has_read_ && !is_missing(text) && !is_recent_serial_date(text))
    serial_ = Choice::no;
  if (!example_.empty() && (!dates_ || (order_ != kAny && usual_form_ != kCompactForm))) return;
  const std::optional<Date> date = parse_date(text, order_, usual_form_);
  if (example_.empty() && (date || is_number(text))) {
    example_ = text;
    dates_ = date.has_value();
    usual_form_ = date ? date->form : 0;
  }
  // Eight digits are a date only in a column where all are.
  if (!date && !has_read_ && usual_form_ == kCompactForm && is_number(text)) dates_ = false;
  if (date && kDateForms[date->form].order != kAny && !swapped(text, *date))
    order_ = kDateForms[date->form].order;
}

double TimeReader::read(std::string_view text) {
  has_read_ = true;
  if (!dates_) {
    const std::optional<double> number = numbers_.read(text);
    if (number && reads_numbers()) return *number;
    if (const std::optional<double> date = serial_date(number.value_or(0))) return *date;
    if (number) {
      throw InputError(fmt::format(
          "time {} is not a date as a spreadsheet counts them; fix the row, or give --serial-dates no",
          shown(text)));
    }
  } else if (const std::optional<Date> date = parse_date(text, order_, usual_form_)) {
    usual_form_ = date->form;
    const std::optional<Date> other = order_ == kAny ? swapped(text, *date) : std::nullopt;
    if (!other || other->seconds == date->seconds) return date->seconds;
    throw InputError(
        fmt::format("in {} either the day or the month may come first; say which with --date-order dmy or "
                    "--date-order mdy",
                    shown(text)));
  }
  if (example_.empty() || example_ == text) {
    throw InputError(
        fmt::format("time {} is neither a number nor a date such as 2024-01-31 14:05:00; "
                    "give another column to --time or fix the row",
                    shown(text)));
  }
  throw InputError(fmt::format("time {} is not a {} like {}; fix the row", shown(text),
                               dates_ ? "date" : "number", shown(example_)));
}

TimeFormat TimeReader::format() const {
  if (reads_serial_dates()) return TimeFormat::serial();
  const std::optional<Date> date = dates_ ? parse_date(example_, order_) : std::nullopt;
  if (!date) return {};
  const char* zone = *date->clock == 'T' ? "Z" : " +0000";
  return {fmt::format("{}{}{}", kDateForms[date->form].pattern, date->clock, date->zoned ? zone : "")};
}

std::string TimeFormat::spell(double time) const {
  constexpr double kLatestDate = 1e15;
  if (!dates() || std::abs(time) > kLatestDate) {
    return time == std::floor(time) && std::abs(time) < 0x1p63 ? fmt::format("{:.0f}", time)
                                                               : fmt::format("{}", time);
  }
  const auto whole = static_cast<std::time_t>(std::floor(time));
  std::tm fields{};
  gmtime_r(&whole, &fields);
  const auto has = [&](const char* code) { return pattern.find(code) != std::string::npos; };
  const bool is_midnight = fields.tm_hour == 0 && fields.tm_min == 0 && fields.tm_sec == 0;
  const double fraction = time - std::floor(time);
  std::string full = has("%d") || (fields.tm_mday == 1 && is_midnight) ? pattern : "%Y-%m-%d";
  if (!has("%M") && !(is_midnight && fraction == 0)) full += " %H:%M:%S";
  if (has("%M") && !has("%S") && (fields.tm_sec != 0 || fraction != 0))
    full.insert(full.find("%M") + 2, ":%S");
  if (const std::size_t seconds = full.find("%S"); seconds != std::string::npos && fraction != 0) {
    const std::string digits = fmt::format("{:.6f}", std::min(fraction, 0.999999));
    full.insert(seconds + 2, digits.substr(1, std::max<std::size_t>(digits.find_last_not_of('0'), 2)));
  }
  std::array<char, 128> text{};
  return {text.data(), std::strftime(text.data(), text.size(), full.c_str(), &fields)};
}

double TimeFormat::parse(std::string_view text) const {
  const std::optional<double> number = parse_number(text, '.');
  if (number && !dates()) return *number;
  if (const std::optional<double> day = serial_date(number.value_or(0)); day && is_serial()) return *day;
  const DateOrder order = starts_with(pattern, "%d") ? kDay : starts_with(pattern, "%m") ? kMonth : kAny;
  const std::optional<Date> date = parse_date(text, order);
  if (date && (order != kAny || !swapped(text, *date))) return date->seconds;
  throw InputError(
      fmt::format("{} is not a time; write it as the input does, or as 2024-01-31 14:05:00", shown(text)));
}

}  // namespace residua
