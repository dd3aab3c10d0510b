#include <skerry/formats/detail/node_file.hpp>

#include "formats/bytes/packing.hpp"
#include "read_ids.hpp"
#include "support/files.hpp"
#include "text/opened_file.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using detail::id_rules;
using testing::HasSubstr;
using testing::StartsWith;

// The refusal of a file whose first id the graph must have too starts with `unproven`.
read_ids read_nodes(const std::string& text, id_rules rules = {}, std::size_t chunk_bytes = 0) {
  const filled_pipe pipe(text);
  return gather(
      [&](const read_options& options, const detail::batch_consumer& consume) {
        detail::graph_read_options reading;
        static_cast<read_options&>(reading) = options;
        reading.text_ids = rules.text_ids;
        std::shared_ptr<const detail::first_part> part;
        const detail::node_file nodes = detail::open_nodes(
            std::make_shared<detail::opened_file>(pipe.path(), reading), {}, reading, part);
        if (nodes.unless_proven) throw input_error("", 1, "unproven " + nodes.unproven_id);
        nodes.stream(rules, {}, consume);
        return 0;
      },
      chunk_bytes);
}

// `warning` is part of the only one, or empty if there must be none.
void expect_ids(const std::string& text, const std::string& ids, const std::string& warning = "",
                id_rules rules = {}) {
  SCOPED_TRACE(text);
  for (const std::size_t chunk_bytes : {0, 3}) {
    const read_ids found = read_nodes(text, rules, chunk_bytes);
    EXPECT_EQ(found.outcome(), ids);
    EXPECT_THAT(found.warnings, HasSubstr(warning));
    EXPECT_EQ(std::ranges::count(found.warnings, '\n'), warning.empty() ? 0 : 1) << found.warnings;
  }
}

void expect_refusal(const std::string& text, const std::string& cause, id_rules rules = {}) {
  EXPECT_THAT(read_nodes(text, rules).refusal, HasSubstr(cause)) << text;
}

TEST(node_file, a_known_name_is_a_header) {
  for (const std::string name : {"id", "Node", "VERTEX", "name", "record_id", "Node ID", "itemId",
                                 "\"id\"", "# id", "#id"}) {
    expect_ids(name + "\nash\nelm\n", "<ash> <elm>");
    expect_ids(name + ",kind\nash,tree\nelm,tree\n", "<ash> <elm>");
  }
  expect_ids("id\n", "");
  expect_ids("", "");
}

TEST(node_file, other_words_are_a_header_above_numbers_and_otherwise_need_proof) {
  expect_ids("sku\n1\n2\n", "1 2");
  expect_ids("sku,price\nash,1.5\nelm,2\n", "<ash> <elm>");
  expect_ids("0\n1\n-2\n", "-2 0 1");
  expect_refusal("sku\nash\n", "unproven sku");
  expect_refusal("Madrid,x\nname,y\n", "unproven Madrid");
  expect_refusal("0\nash\nelm\n", "not clear");
}

TEST(node_file, the_column_of_ids_is_the_one_that_is_named_so) {
  expect_ids("name,id\nash,7\n", "7");
  expect_ids("name,id\nash,7\n", "7", "", {.has_numbers = true});
  expect_ids("name,id\nash,7\n", "<ash>", "", {.has_words = true});
  expect_refusal("name,kind\nash,tree\n", "the graph's ids are numbers", {.has_numbers = true});
}

TEST(node_file, a_counter_is_the_ids_only_if_no_other_column_could_be) {
  expect_refusal("row,rec,name\n0,1,Ann\n1,2,Anne\n2,3,Bo\n", "column 1 may number the rows");
  expect_ids("row,age\n0,31\n1,31\n", "0 1");
  expect_ids("sku,stock\n1,5\n2,7\n", "1 2");
}

TEST(node_file, titles_above_a_header_are_skipped) {
  expect_ids("Stock\nTaken,today\n\nid,a,b\nash,x,y\n", "<ash>");
  expect_ids("All our trees\nid\nash\n", "<ash>");
  expect_ids("Stock\nid\n1\n", "1");
}

TEST(node_file, a_table_reads_the_same_however_it_was_saved) {
  const std::string clean = "id,note\n1,\"x; y\n3;z\n4;z\n5;z\"\na b,\"\"\"q\"\",\"\n";
  for (const std::string& text : std::vector<std::string>{
           clean,
           gzipped(clean),
           "\uFEFFid,note\r\n\r\n 1 ,x\r\n,\r\na b",
           "id;price, net\r1;2,5\ra b;3,5\r",
           "id\tnote\n1\tx, y; z\na b\tx, y; z\n",
           "sep=|\nid|note\n1|x\na b|y\n",
           "\"id\" \"note\"\n1 \"x\"\n\"a b\" \"y\"\n",
           "id,\n1,\na b,\n",
           "id\n1\n% a remark, and \"more\na b\n",
       }) {
    expect_ids(text, "1 <a b>");
  }
}

TEST(node_file, row_names_before_the_ids_are_skipped) {
  for (const char* text : {
           ",id,note\n0,ash,x\n1,elm,y\n",
           ",sku\n0,ash\n1,elm\n",
           ",0\n0,ash\n1,elm\n",
           ",Unnamed: 0,id\n0,0,ash\n1,1,elm\n",
           "\"\",\"id\"\n\"1\",\"ash\"\n\"2\",\"elm\"\n",
           "\"id\" \"note\"\n\"4\" \"ash\" \"x\"\n\"9\" \"elm\" \"y\"\n",
           "\"x\"\n\"1\" \"ash\"\n\"2\" \"elm\"\n",
           "id\tnote\n1\tash\tx\n2\telm\ty\n",
           "id note\n1 ash x\n2 elm y\n",
       }) {
    expect_ids(text, "<ash> <elm>");
  }
  expect_ids(",height\nash,20\nelm,30\n", "<ash> <elm>");
  expect_ids("\"height\"\n\"ash\" 20\n\"elm\" 30\n", "<ash> <elm>");
}

TEST(node_file, spaces_and_commas_are_part_of_an_id_that_has_a_line_to_itself) {
  expect_ids("node id\nred oak\n12 elm\n", "<12 elm> <red oak>");
  expect_ids("id\n12 ash\n13 elm\n", "<12 ash> <13 elm>");
  expect_ids("name\noak, red\nelm, wych\n", "<elm, wych> <oak, red>");
  expect_ids("12 ash\n13 elm\n", "12 13");
  expect_refusal("red oak\nwych elm\n", "unproven red oak");
  expect_refusal("12 ash\n", "not clear", {.text_ids = true});
}

TEST(node_file, ids_follow_the_rules_of_edge_lists) {
  expect_ids("id\n\"7\"\n8.0\n", "7 8");
  expect_ids("id\n7\n007\n", "7 <007>", "such as '007', as text");
  expect_ids("id\n\"NA\"\n\" a\"\n", "< a> <NA>");
  expect_ids("id\n7\n1.23457E+11\n", "<1.23457E+11> <7>", "", {.text_ids = true});
  expect_ids("id\n7\nnan\n", "7", "", {.missing = missing_ids::skip});
  expect_ids("left:1\nright:1\n", "L1 R1", "", {.sided = true});
  expect_ids("id\na\n\uFEFFid\nb\n", "<a> <b>");
  expect_refusal("id\n1\n2\nTotal\n", "4: 'Total' looks like a row of totals");
  expect_refusal("id,n\na,1\nTotal,1\n", "3: 'Total,1' looks like a row of totals");
  expect_refusal("id\nleft:1\n2\n", "3: the id '2' is on neither side", {.sided = true});
  expect_refusal("id,n\na,x\nb,c,x\nd,x\n", "3: split at commas, 'b,c,x' has 3 fields");
}

TEST(node_file, a_marked_line_is_an_id_only_among_text_ids_of_its_shape) {
  expect_ids("id\n#tag\nash\n# a remark\n", "<#tag> <ash>");
  expect_ids("id\n#a remark\nash\n", "<ash>");
  expect_ids("id,n\n%C3,x\nash,z\n#remark\n", "<%C3> <ash>");
  expect_refusal("id\n1\n#2\n", "3: '#2' may be a row or a comment");
}

TEST(node_file, the_first_fault_is_refused_with_its_line) {
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {",x", "an id is empty"},
           {"NA,x", "the id 'NA' is a missing value"},
           {"1.23457E+11,x", "the id '1.23457E+11' was rounded"},
           {"b,\"x", "a quote is never closed"},
       }) {
    for (const std::size_t chunk_bytes : {0, 5}) {
      EXPECT_THAT(read_nodes("id,n\na,\"x\ny\"\n" + row + "\nNULL,x\n", {}, chunk_bytes).refusal,
                  StartsWith("4: " + cause));
    }
  }
  EXPECT_THAT(read_nodes("[{\"id\": 1}]\n").refusal, HasSubstr("JSON"));
  EXPECT_THAT(read_nodes(read_file(source_path("tests/cases/bom.mtx"))).refusal,
              HasSubstr("a node file is a table with an id"));
}

TEST(node_file, any_quoted_id_is_read_in_chunks_of_any_size) {
  const auto quoted = [](const std::string& text) {
    std::string field = "\"";
    for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
    return field + '"';
  };
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const std::string separator(1, ",;\t"[seed % 3]);
    const bool has_notes = seed % 4 != 0;
    std::vector<std::string> texts = awkward_texts(random, 100);
    std::ranges::shuffle(texts, random);
    std::string file = has_notes ? "id" + separator + "note\n" : "id\n";
    std::vector<std::string> expected;
    for (const std::string& text : texts) {
      file += quoted(text);
      if (has_notes) file += separator + quoted(texts[random() % texts.size()]);
      file += '\n';
      expected.push_back(shown(text_id(text)));
    }
    std::ranges::sort(expected);
    const read_ids whole = read_nodes(file, {.text_ids = true});
    const read_ids in_pieces = read_nodes(file, {.text_ids = true}, 1 + random() % 100);
    ASSERT_EQ(whole.edges, expected) << "seed " << seed << ": " << whole.refusal;
    ASSERT_EQ(in_pieces.edges, expected) << "seed " << seed;
    ASSERT_EQ(in_pieces.warnings, whole.warnings) << "seed " << seed;
  }
}

}  // namespace
}  // namespace skerry::test
