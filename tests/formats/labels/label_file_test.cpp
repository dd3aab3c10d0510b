#include <skerry/formats/detail/label_file.hpp>

#include "formats/bytes/packing.hpp"
#include "read_ids.hpp"
#include "support/files.hpp"

#include <skerry/formats/detail/table_writer.hpp>

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <set>

namespace skerry::test {
namespace {

using detail::id_rules;
using detail::id_side;
using detail::label_layout;
using detail::vertex_id;
using testing::HasSubstr;
using testing::StartsWith;

read_ids read_labels(const std::string& path, const label_layout& layout = {}, id_rules rules = {},
                     std::size_t chunk_bytes = 0) {
  return gather(
      [&](const read_options& options, const detail::batch_consumer& consume) {
        id_rules own = rules;
        return detail::open_labels(path, layout, options)(own, {}, consume);
      },
      chunk_bytes);
}

std::string header_line(const label_layout& layout) {
  std::string header;
  for (const auto& column : detail::label_columns(layout, {})) header += column.name + ',';
  header.back() = '\n';
  return header;
}

class label_file : public testing::Test {
 protected:
  [[nodiscard]] read_ids read(const std::string& text, const label_layout& layout = {},
                              id_rules rules = {}, std::size_t chunk_bytes = 0) const {
    return read_labels(folder.write("labels.csv", text), layout, rules, chunk_bytes);
  }

  scratch_folder folder;
};

TEST_F(label_file, the_header_shows_the_thresholds_and_the_guard) {
  EXPECT_EQ(header_line({}), "vertex,component\n");
  EXPECT_EQ(header_line({{0.8}}), "vertex,component_0.8\n");
  EXPECT_EQ(header_line({{100000, -1, 0.1 + 0.2}, true}),
            "vertex_guarded,component_100000,component_-1,component_0.30000000000000004\n");
}

TEST_F(label_file, files_of_version_1_open) {
  const auto fixture = [](const char* name, const label_layout& layout, id_rules rules = {}) {
    return read_labels(source_path("tests/formats/labels/version_1") / name, layout, rules)
        .outcome();
  };
  EXPECT_EQ(fixture("plain.csv", {}),
            "-3 -3-7 12 12-18446744073709551615 < pad > < pad >-<say \"hi\"> <#tag> <#tag>-<NA> "
            "<007> <007>-<a,b> <=1+1> <two\nlines> <two\nlines>-<vertex>");
  EXPECT_EQ(fixture("bipartite.csv", {}, {.sided = true}),
            "L1 L1-L2 L1-R1 L3 L3-R10 L<a,b> L<a,b>-R2");
  EXPECT_EQ(fixture("thresholds.csv", {{0.5, 0.9}}),
            "1-2@0.5 1-3@0.5 1@0.5 2-3@0.9 2@0.9 <ash>@0.5");
  EXPECT_EQ(fixture("guarded.csv", {{}, true}), "-3 -3-<'=x> <'s> <'s>-<=1+1>");
  EXPECT_EQ(fixture("guarded_threshold.csv", {{0.8}, true}), "<@a>-<b>@0.8 <@a>@0.8");
}

TEST_F(label_file, other_flags_are_refused_by_the_header_alone) {
  const auto opened = [](const std::string& header, const label_layout& layout) {
    const filled_pipe pipe(header + "\n1,2,3,4\n");
    return refusal_of([&] { detail::open_labels(pipe.path(), layout, {}); });
  };
  EXPECT_EQ(opened("vertex,component_0.9,component_.50", {{0.5, 0.9}}), "accepted");
  EXPECT_THAT(opened("vertex,component_0.9,component_0.5", {{0.5}}),
              HasSubstr("with --threshold 0.9,0.5, and this run has --threshold 0.5;"));
  EXPECT_THAT(opened("vertex,component", {{0.5}}), HasSubstr("written with no --threshold,"));
  EXPECT_EQ(opened("vertex,component", {{}, true}), "accepted");
  EXPECT_THAT(opened("vertex_guarded,component_1", {}),
              StartsWith("1: these labels were written with --threshold 1 and --spreadsheet,"));
}

TEST_F(label_file, a_file_that_was_saved_again_reads_the_same) {
  const std::string clean = "vertex,component\n1,1\n2,1\na b,1\n";
  for (const std::string& text : std::vector<std::string>{
           clean,
           gzipped(clean),
           "\uFEFFvertex,component\r\n2,1\r\na b,1\r\n1,1",
           "\n,\nVertex,Component,,\r1,1,,\r\r,,,\r2 , 1\ra b,1\r",
           "vertex;component\n1;1\n2;1\na b;1\n",
           "sep=|\nvertex|component\n1|1\n2|1\na b|1\n",
           "vertex\tcomponent\n1\t1\n2\t1\na b\t1\n",
           "vertex  component\n1  1\n2  1\n\"a b\"  1\n",
           "\"vertex\",\"component\"\n\"1\",\"1\"\n\"2\",\"1\"\n\"a b\",1\n",
           ",vertex,component\n0,1,1\n1,2,1\n2,a b,1\n",
           ",Unnamed: 0,vertex,component\n0,0,a b,1\n1,1,2,1\n2,2,1,1\n",
       }) {
    const filled_pipe pipe(text);
    const read_ids found = read_labels(pipe.path());
    EXPECT_EQ(found.outcome(), "1 1-2 1-<a b>") << text;
    EXPECT_EQ(found.rows, 3) << text;
    EXPECT_EQ(found.warnings, "") << text;
  }
}

TEST_F(label_file, ids_that_a_program_reformatted_are_reported) {
  const read_ids found = read("vertex,component\n1,1\n100000,1.0\n1e+05,1\n");
  EXPECT_EQ(found.outcome(), "1 1-100000 1-100000");
  EXPECT_THAT(read("vertex,component\n\"1,234\",1\n12\u00A0345,1\n1 2345,1\n").warnings,
              StartsWith("2: kept 2 ids, such as '1,234', as text"));
}

TEST_F(label_file, what_is_not_a_label_file_is_refused) {
  EXPECT_THAT(read("").refusal, StartsWith("0: the file is empty"));
  EXPECT_THAT(read("\"vertex,component\n").refusal,
              StartsWith("1: a label file starts with a header"));
  EXPECT_THAT(read("1,1\n").refusal, StartsWith("1: a label file starts with a header"));
  EXPECT_THAT(read("\nsource,target\n").refusal, testing::EndsWith("not 'source,target'"));
  for (const char* header : {"vertex,component,note", "vertex,component_high", "vertex,id",
                             "vertex,component,component_1", "vertex,component_nan"}) {
    EXPECT_THAT(read(header).refusal, StartsWith("1: --labels does not write the header"));
  }
  EXPECT_EQ(read("vertex,component\n").outcome(), "");
}

TEST_F(label_file, the_first_faulty_row_is_refused_with_its_line) {
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {"b,a", "the header has 3 fields, but 'b,a' has 2"},
           {"b,a,a,a", "the header has 3 fields, but 'b,a,a,a' has 4"},
           {"b,{'a':,a,a", "the header has 3 fields"},
           {"b,a,", "an id is empty"},
           {"\"\",a,a", "an id is empty"},
           {"left:,a,a", "an id is empty"},
           {"1.23457E+11,1,1", "the id '1.23457E+11' was rounded by a spreadsheet"},
           {"\"b\"c,a,a", "the id '\\\"b\\\"c' has text after its closing quote"},
           {"\"b,a,a", "a quote is never closed"},
           {"b,b,a", "'b' names its own component at threshold 0.5 but not at a stricter one"},
           {"left:1,1,1", "only some of the ids in 'left:1,1,1' have a side"},
           {std::string(65537, 'b') + ",a,a", "the id 'bbb"},
       }) {
    const std::string text =
        "vertex,component_0.5,component_0.9\n\"a\na\",a,a\n" + row + "\n,a,a\n";
    for (const std::size_t chunk_bytes : {0, 5}) {
      EXPECT_THAT(read(text, {{0.5, 0.9}}, {.sided = true}, chunk_bytes).refusal,
                  StartsWith("4: " + cause));
    }
  }
  EXPECT_THAT(read("vertex,component\na,a\nb").refusal, HasSubstr("the file may be cut short"));
}

// Ids in order, with the place of each one's name at thresholds 1, 2 and so on.
struct clustering {
  clustering(std::vector<vertex_id> sorted, std::size_t levels, std::mt19937& random)
      : ids(std::move(sorted)), names(levels) {
    std::vector<std::size_t> current(ids.size());
    std::iota(current.begin(), current.end(), 0);
    for (std::size_t level = levels; level-- > 0;) {
      for (std::size_t merges = ids.size() / 3; merges > 0; --merges) {
        const std::size_t first = current[random() % ids.size()];
        const std::size_t second = current[random() % ids.size()];
        std::ranges::replace(current, std::max(first, second), std::min(first, second));
      }
      names[level] = current;
    }
  }

  [[nodiscard]] std::string file(const label_layout& layout) const {
    const auto append = layout.guarded ? detail::append_guarded_id : detail::append_id;
    detail::text_block csv;
    csv.append(header_line(layout));
    for (std::size_t row = 0; row < ids.size(); ++row) {
      append(csv, ids[row]);
      for (const double threshold :
           layout.thresholds.empty() ? std::vector{1.0} : layout.thresholds) {
        csv.append(',');
        append(csv, ids[names[std::size_t(threshold) - 1][row]]);
      }
      csv.append('\n');
    }
    return std::string(csv.text());
  }

  // An id meets its own name at the lowest level that has it, and any other at the highest.
  [[nodiscard]] std::vector<std::string> edges(bool weighted) const {
    std::vector<std::string> all;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      std::map<std::size_t, double> weights;
      for (std::size_t level = 0; level < names.size(); ++level) {
        const std::size_t name = names[level][row];
        if (name != row || !weights.contains(row)) weights[name] = double(level + 1);
      }
      for (const auto& [name, weight] : weights) {
        all.push_back(shown(ids[row], ids[name], weighted ? std::optional(weight) : std::nullopt));
      }
    }
    std::ranges::sort(all);
    return all;
  }

  std::vector<vertex_id> ids;
  std::vector<std::vector<std::size_t>> names;
};

TEST_F(label_file, any_id_survives_writing_and_reading_in_chunks_of_any_size) {
  for (unsigned seed = 0; seed < 96; ++seed) {
    std::mt19937 random(seed);
    const id_rules rules{.text_ids = (seed & 1) != 0, .sided = (seed & 2) != 0};
    label_layout layout{std::vector<double>(seed / 8 % 4), (seed & 4) != 0};
    std::iota(layout.thresholds.begin(), layout.thresholds.end(), 1);
    std::ranges::shuffle(layout.thresholds, random);

    const std::vector<std::string> texts = awkward_texts(random, 150);
    std::set<vertex_id> ids;
    for (const std::string& text : texts) {
      vertex_id id = detail::parse_id(text, {.text_ids = rules.text_ids});
      if (rules.sided) id.side = random() % 2 == 0 ? id_side::left : id_side::right;
      if (rules.text_ids || text.find("E+11") == std::string::npos) ids.insert(id);
    }
    const clustering clusters({ids.begin(), ids.end()},
                              std::max<std::size_t>(layout.thresholds.size(), 1), random);
    const std::string text = clusters.file(layout);
    std::ranges::shuffle(layout.thresholds, random);
    for (const std::size_t chunk_bytes : {std::size_t{0}, 1 + random() % 100}) {
      const read_ids found = read(text, layout, rules, chunk_bytes);
      ASSERT_EQ(found.refusal, "") << "seed " << seed;
      ASSERT_EQ(found.edges, clusters.edges(!layout.thresholds.empty())) << "seed " << seed;
      ASSERT_EQ(found.rows, std::ssize(ids));
    }
  }
}

}  // namespace
}  // namespace skerry::test
