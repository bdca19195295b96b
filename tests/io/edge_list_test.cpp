#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "io/csv.hpp"
#include "io/files.hpp"
#include "io/text/limits.hpp"

namespace residua::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(EdgeList, FindsSeparatorsAndLineEnds) {
  expect_cases({
      {"blanks", "  1   2\n2\t3  \n", "", "1>2 | 2>3"},
      {"tabs, names with spaces", "Ann Lee\tBo\nBo\tCy Orr\n", "", "Ann Lee>Bo | Bo>Cy Orr"},
      {"commas, names with spaces", "Ann Lee,Bo Li\nBo Li,Cy Orr", "", "Ann Lee>Bo Li | Bo Li>Cy Orr"},
      {"semicolons over commas", "Lee, Ann;Li, Bo\r\nLi, Bo;Orr, Cy\r\n", "",
       "Lee, Ann>Li, Bo | Li, Bo>Orr, Cy"},
      {"bare CR, a mark and blank rows",
       "\xEF\xBB\xBF"
       "1,2\r\r,\r2,3\r",
       "", "1>2 | 2>3"},
      {"a tab after the endpoints", "1 2\t7\n2 3\t8\n", "weight=3", "1>2:7 | 2>3:8"},
      {"a decimal comma after blanks", "a b 0,5\nb c 1,25\n", "weight=3", "a>b:0.5 | b>c:1.25"},
      {"NetworkX dictionaries", "a b {'w': 1, 'x': 2}\nb c {}\n", "", "a>b | b>c"},
      {"a comma in one name", "a b\nc d\ne,f g\n", "", "a>b | c>d | e,f>g"},
      {"a given separator", "a:b\n", "separator=:", "a>b"},
      {"nothing", "", "", ""},
      {"only comments", "# none\n", "", ""},
      {"one column", "a\nb\n", "", "!g.txt:1:...--separator"},
  });
}

TEST(EdgeList, KeepsNamesAsSpelled) {
  expect_cases({
      {"quotes", "\"Lee, \"\"Al\"\"\",\"Zoë\nB\"\n5\" disk,x\n", "", "5\" disk>x | Lee, \"Al\">Zoë\nB"},
      {"leading zeros", "007 7\n7 0\n", "", "007>7 | 7>0"},
      {"huge ids",
       "9223372036854775807 9223372036854775808\n18446744073709551616 "
       "4611686018427387903\n4611686018427387904 -1\n",
       "",
       "18446744073709551616>4611686018427387903 | 4611686018427387904>-1 | "
       "9223372036854775807>9223372036854775808"},
      {"marks inside names", "C# F#\nx%y a#b\n", "", "C#>F# | x%y>a#b"},
      {"hashtags", "#a #b\n# note\nc #a\n", "", "#a>#b | c>#a"},
      {"a hashtag under a header", "from,to\n#a,b\n", "", "#a>b"},
      {"a mark among numbers", "#made today\n1 2\n#3 4\n5 6 # late\n7 8\n", "", "1>2 | 5>6 | 7>8"},
      {"a doubtful mark", "a b\n#c d\n", "", "!g.txt:2:...--comments"},
      {"a comment by flag", "a b\n#c d\n", "comments=yes", "a>b"},
      {"a name by flag", "a b\n#c d\n", "comments=no", "#c>d | a>b"},
      {"repeats and loops", "1 2\n1 2\n3 3\n", "", "1>2 | 1>2 | 3>3"},
      {"a list in a cell", "a,b; c\nd,\ne,f\n", "split=;", "a>b | a>c | e>f"},
      {"Latin-1", "Zo\xEB,b\n", "encoding=windows-1252", "Zoë>b"},
  });
}

TEST(EdgeList, FindsHeadersAndEndpoints) {
  expect_cases({
      {"any case and order", "Weight,TARGET,source\n2,b,a\n", "weight=weight", "a>b:2"},
      {"other words", "id,sender_id,Recipient\n1,a,b\n", "", "a>b"},
      {"twins", "score,node1,node2\n9,a,b\n", "", "a>b"},
      {"words above numbers", "left right\n1 2\n", "", "1>2"},
      {"usual words above names", "employee,manager\nann,bo\n", "", "ann>bo"},
      {"names like header words", "node1 node2\nnode2 node3\n", "", "node1>node2 | node2>node3"},
      {"a name above a number", "ann bo\nbo 7\n", "", "ann>bo | bo>7"},
      {"a header by flag", "x,y\na,b\n", "header=yes", "a>b"},
      {"no header by flag", "from,to\na,b\n", "header=no", "a>b | from>to"},
      {"a title", "Mail, 2024\nsent from A to B\n\nfrom,to,n\na,b,1\nb,c,1\n", "", "a>b | b>c"},
      {"a title above numbers", "My little graph\n1 2\n2 3\n", "", "1>2 | 2>3"},
      {"a header in a comment", "# ToNodeId\tFromNodeId\n1\t2\n", "", "2>1"},
      {"joined files",
       "from,to\na,b\n\xEF\xBB\xBF"
       "from,to\nb,c\n",
       "", "a>b | b>c"},
      {"a separator ends each line", "user,item,\na,b,\n", "", "a>b"},
      {"a date first", "2024-01-31 a b\n2024-02-01 b c\n", "", "a>b | b>c"},
      {"an epoch first", "100 1 2\n", "time=1", "1>2@100"},
      {"a wide table", "user,item,rating\n1,2,5\n", "", "!--source...1 \"user\", 2 \"item\", 3 \"rating\""},
      {"a wide table by flags", "user,item,rating\n1,2,5\n", "source=2 target=USER", "2>1"},
      {"an unknown column", "from,to\na,b\n", "weight=n", "!no column \"n\" for --weight...2 \"to\""},
  });
}

TEST(EdgeList, ReadsNumbersAndTimes) {
  expect_cases({
      {"decimal commas", "a;b;1.234,5\nb;c;2,5\nc;d;1.000\n", "weight=3", "a>b:1234.5 | b>c:2.5 | c>d:1000"},
      {"money", "a,b,\"$1,234.50\"\nb,c,1e3\nc,d,5%\n", "weight=3", "a>b:1234.5 | b>c:1000 | c>d:0.05"},
      {"a doubtful mark", "a;b;1,234\n", "weight=3", "!g.txt:1:...--decimal"},
      {"a mark by flag", "a;b;1,234\n", "weight=3 decimal=,", "a>b:1.234"},
      {"a negative weight", "a b 1\nb c -1\n", "weight=3", "!g.txt:2: weight \"-1\" is negative"},
      {"no weight", "a b 1\nb c n/a\n", "weight=3", "!g.txt:2: weight \"n/a\" is not a number"},
      {"years", "a,b,1999\n", "time=3", "a>b@1999"},
      {"ISO", "a,b,2001-09-09T03:46:40.5+02:00\nb,c,1970-01-02\n", "time=3", "a>b@1000000000.5 | b>c@86400"},
      {"a clock after a blank", "2001-09-09 01:46:40 1 2\n", "time=1", "1>2@1000000000"},
      {"mail", "a\tb\tSat, 8 Sep 2001 18:46:40 -0700 (PDT)\n", "time=3", "a>b@1000000000"},
      {"the month shown first", "a,b,1/2/1970 12:01 AM\nb,c,1/13/1970\n", "time=3",
       "a>b@86460 | b>c@1036800"},
      {"a doubtful order", "a,b,01/02/1970\n", "time=3", "!g.txt:1:...--date-order"},
      {"an order by flag", "a,b,01/02/1970\n", "time=3 dmy", "a>b@2678400"},
      {"eight digits", "1 2 19700102\n", "time=3", "1>2@86400"},
      {"no such day", "a,b,2023-02-28\nb,c,2023-02-29\n", "time=3", "!g.txt:2: time \"2023-02-29\""},
  });
}

TEST(EdgeList, RefusesWhatItWouldMisread) {
  expect_cases({
      {"a cut line", "1 2\n3 4\n5", "", "!g.txt:3: the row has 1 field"},
      {"an adjacency list", "1 2\n2 3\n3 1 2 4\n", "", "!g.txt:3: the row has 4 fields"},
      {"an empty end", "\t2\n2\t3\n3\t4\n", "", "!g.txt:1:...is empty"},
      {"an open quote", "a,b\nc,d\n\"e,f\ng,h\n", "", "!g.txt:3: a quote opens"},
      {"text after a quote", "a,b\n\"c\"d,e\n", "", "!g.txt:2: text follows"},
      {"a matrix", "0 1 0 0 1\n1 0 1 0 0\n0 1 0 1 0\n0 0 1 0 1\n1 0 0 1 0\n", "", "!matrix"},
      {"counts first", "4 10\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n2 1\n3 1\n4 1\n3 2\n", "",
       "!g.txt:1:...--header"},
      {"Pajek", "*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "", "!Pajek"},
      {"JSON", "{\"nodes\": [1, 2]}", "", "!JSON"},
  });
  const Folder folder;
  const auto refuse = [&](const std::string& bytes) {
    return refusal([&] { read_graph(world(), {folder.write("g", bytes)}); });
  };
  EXPECT_THAT(refuse("a,b\nZo\xEB,b\n"), HasSubstr("g:2: \"Zo?\" is not UTF-8"));
  EXPECT_THAT(refuse({"\xFF\xFE"
                      "a\0",
                      4}),
              HasSubstr("--encoding utf-16"));
  EXPECT_THAT(refuse({"a b\n\0\0", 6}), HasSubstr("g:2: this is binary"));
  EXPECT_THAT(refuse("a b\nc " + std::string(kMostNameBytes + 1, 'x')), HasSubstr("g:2: the name"));
  EXPECT_THAT(refuse("a,b\nc,d\n" + std::string(kMostFields, ',')),
              HasSubstr("g:3: the row has more than the limit"));
  EXPECT_THAT(refusal([&] { read_graph(world(), {folder.path("none")}); }),
              HasSubstr("none: cannot be opened"));
}

TEST(EdgeList, RefusesALineBeyondTheLimit) {
  const Folder folder;
  std::string text;
  for (int row = 0; row < 40000; ++row) text += "1 2\n";
  const std::string path = folder.write("g", text.append(kMostLineBytes + 1, 'x'));
  EXPECT_THAT(refusal([&] { read_graph(world(), {path}); }), HasSubstr("g:40001: the line is longer"));
}

TEST(EdgeList, ReadsIntegersOfEveryLengthAndCountsTheirLines) {
  RandomStream random(1);
  std::string text;
  Strings expected;
  for (int row = 0; row < 500; ++row) {
    const auto number = [&] {
      return (random.below(50) == 0 ? "0" : "") + std::to_string(random() >> random.below(64));
    };
    const Strings ends = {number(), number()};
    text += fmt::format("{}\t{}\t{}{}", ends[0], ends[1], row, Strings{"\n", "\r\n", "\r"}[random.below(3)]);
    expected.push_back(fmt::format("{}>{}:{}", ends[0], ends[1], row));
  }
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(read_all_ways(text, flags("weight=3")), expected);
  EXPECT_THAT(read_all_ways(text + "1\t2\tx\n" + text, flags("weight=3")),
              ElementsAre(HasSubstr("g.txt:501: weight")));
}

TEST(EdgeList, ReadsPairsOfIntegersAmongOtherRows) {
  RandomStream random(3);
  std::string text = "to from\n";
  Strings expected;
  for (int row = 0; row < 1500; ++row) {
    // The first rows choose the way that the rest are read.
    const bool is_odd = row > 200 && random.below(40) == 0;
    const auto number = [&] { return std::to_string(random() >> (is_odd ? 0 : 15) >> random.below(49)); };
    const Strings ends = {number(), (is_odd ? Strings{"", "0", "x"}[random.below(3)] : "") + number()};
    text += ends[0] + " \t"[random.below(2)] + ends[1] + Strings{"\n", "\r\n", "\r", " \n"}[random.below(4)];
    expected.push_back(ends[1] + ">" + ends[0]);
  }
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(read_all_ways(text), expected);
  EXPECT_THAT(read_all_ways(text + "1 2 3\n" + text), ElementsAre(HasSubstr("g.txt:1502: the row has 3")));
}

TEST(EdgeList, ReadsPlainRowsAsItDoesQuotedOnes) {
  const Strings names = {"7",
                         "007",
                         "0",
                         "ann",
                         "Ann Lee",
                         "Total",
                         "Zoë",
                         "a'b",
                         "-1",
                         "4611686018427387904",
                         "12345678901234567",
                         "1e3",
                         std::string(70, 'x')};
  const Strings amounts = {"0", "12", "0.5", "1e3", "007", "123456789012"};
  RandomStream random(2);
  for (const char* separator : {",", "\t", ";"}) {
    std::string plain = fmt::format("from{0}to{0}cost{0}note\n", separator);
    std::string quoted = plain;
    for (int row = 0; row < 300; ++row) {
      const auto any = [&](const Strings& list) { return list[random.below(list.size())]; };
      const Strings cells = {any(names), any(names), any(amounts), any({"", "x", "5\' 2"})};
      const std::string end = any({"\n", "\n", "\r\n", " \n"});
      plain += fmt::format("{}{}", fmt::join(cells, separator), end);
      quoted += fmt::format("\"{}\"{}", fmt::join(cells, fmt::format("\"{}\"", separator)), end);
    }
    const Strings rows = read_all_ways(plain, flags("weight=cost"));
    EXPECT_GT(rows.size(), 290U);
    EXPECT_EQ(rows, read_all_ways(quoted, flags("weight=cost")));
  }
}

TEST(EdgeList, ReadsBackAnyNamesThatCsvFieldWrote) {
  const Strings pieces = {"a", "7", "\n", "\r\n", "\"", ",", " ",    "\t",
                          ";", "#", "=",  "'",    "-",  "é", "x,y\n"};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    RandomStream random(seed);
    std::string text = "source,target\n";
    Strings expected;
    for (int row = 0; row < 60; ++row) {
      Strings ends(2);
      for (std::string& name : ends) {
        for (std::uint64_t left = 1 + random.below(5); left > 0; --left)
          name += pieces[random.below(pieces.size())];
      }
      text += csv_row(ends);
      expected.push_back(ends[0] + ">" + ends[1]);
    }
    std::sort(expected.begin(), expected.end());
    EXPECT_EQ(read_all_ways(text), expected) << "seed " << seed;
    const auto lines = std::count(text.begin(), text.end(), '\n');
    EXPECT_THAT(read_all_ways(text + "a,b,c\n"),
                ElementsAre(HasSubstr(fmt::format("g.txt:{}: ", lines + 1))));
  }
}

TEST(TimeFormat, SpellsTimesAsTheInputDid) {
  const Folder folder;
  for (const std::string time : {"2024-01-31", "2024-01-31T10:00:00Z", "31/01/2024 10:30", "Jan 05, 2024",
                                 "2024-01", "1700000000", "2.5", "2024-01-31 10:00:00.25"}) {
    const GraphData graph = read_graph(world(), {folder.write("g", "a\tb\t" + time)}, flags("time=3"));
    const double value = world().gather_all(graph.edges.time).at(0);
    EXPECT_EQ(graph.time_format.spell(value), time);
    EXPECT_EQ(graph.time_format.parse(time), value);
  }
  EXPECT_EQ(TimeFormat{"%d/%m/%Y"}.spell(90000), "02/01/1970 01:00:00");
  EXPECT_EQ(TimeFormat{"%m/%d/%Y"}.parse("01/02/1970"), 86400);
}

}  // namespace
}  // namespace residua::test
