// `--strong`, `--condensation` and `--bridges`, on files whose answers can be seen.
#include "apps/script_test.hpp"

namespace skerry::test {
namespace {

using nlohmann::json;

class ccomp_strong : public script_test {
 protected:
  ccomp_strong() {
    write("links.csv",
          "source,target,w\na,b,9\nb,a,2\nb,c,1\na,d,9\nc,d,7\nd,e,8\ne,c,9\ne,f,0\na,g,9\n");
  }

  [[nodiscard]] json found(const std::string& arguments) const {
    return json::parse(output("ccomp --json " + arguments));
  }
};

json bow_tie(int core, int in, int out, int other) {
  return {{"core", core}, {"in", in}, {"out", out}, {"other", other}};
}

TEST_F(ccomp_strong, every_output_is_of_the_strong_components) {
  write("nodes.csv", "id\nh\nd\n");
  const json result = found(
      "links.csv --strong --verify --nodes nodes.csv --weight w --labels l.csv --largest core.csv "
      "--components c.csv --condensation dag.csv --annotate n.csv");
  EXPECT_EQ(result.at("components"), 5);
  EXPECT_EQ(result.at("bow_tie"), bow_tie(3, 2, 1, 2));
  EXPECT_EQ(read("l.csv"), "vertex,component\na,a\nb,a\nc,c\nd,c\ne,c\nf,f\ng,g\nh,h\n");
  EXPECT_EQ(read("core.csv"), "source,target,w\nc,d,7\nd,e,8\ne,c,9\n");
  EXPECT_EQ(
      read("c.csv"),
      "component,size,edges,weakest,strongest\nc,3,3,7,9\na,2,2,2,9\nf,1,0,,\ng,1,0,,\nh,1,0,,\n");
  EXPECT_EQ(read("dag.csv"), "source,target\na,c\na,g\nc,f\n");
  EXPECT_EQ(read("n.csv"), "id,component,component_size\nh,h,1\nd,c,3\n");
}

TEST_F(ccomp_strong, each_threshold_has_its_labels_and_its_bow_tie) {
  const json result =
      found("links.csv --strong --verify --weight w --threshold 8,2,7 --labels l.csv");
  EXPECT_EQ(read("l.csv"),
            "vertex,component_8,component_2,component_7\na,a,a,a\nb,b,a,b\nc,c,c,c\nd,d,c,c\ne,e,c,"
            "c\nf,f,f,f\ng,g,g,g\n");
  EXPECT_EQ(result["thresholds"][0].at("bow_tie"), bow_tie(1, 0, 5, 1));
  EXPECT_EQ(result["thresholds"][1].at("bow_tie"), bow_tie(3, 2, 0, 2));
  EXPECT_EQ(result["thresholds"][2].at("bow_tie"), bow_tie(3, 1, 0, 3));
}

TEST_F(ccomp_strong, the_core_may_be_a_vertex_with_no_edge_or_there_may_be_none) {
  write("late.txt", "2 3\n");
  EXPECT_EQ(found("late.txt --strong --vertices 3").at("bow_tie"), bow_tie(1, 0, 0, 2));
  EXPECT_EQ(found("late.txt --strong").at("bow_tie"), bow_tie(1, 0, 1, 0));
  write("empty.csv", "source,target\n");
  EXPECT_EQ(found("empty.csv --strong --condensation dag.csv").at("bow_tie"), bow_tie(0, 0, 0, 0));
  EXPECT_EQ(found("empty.csv --bridges b.csv").at("bridges"), 0);
}

TEST_F(ccomp_strong, a_file_that_says_it_is_undirected_goes_both_ways) {
  const std::string banner = "%%MatrixMarket matrix coordinate real ";
  for (const auto& [name, text, components] :
       {std::tuple{"a.mtx", banner + "general\n3 3 2\n2 1 1\n3 2 1\n", 3},
        {"b.mtx", banner + "symmetric\n3 3 2\n2 1 1\n3 2 1\n", 1},
        {"c.mtx", banner + "skew-symmetric\n3 3 2\n2 1 1\n3 2 1\n", 1},
        {"d.graph", "3 2\n2\n1 3\n2\n", 1},
        {"e.gr", "p sp 3 2\na 1 2 1\na 2 3 1\n", 3},
        {"f.col", "p edge 3 2\ne 1 2\ne 2 3\n", 1},
        {"out.g", "% asym unweighted\n1 2\n2 3\n", 3},
        {"out.h", "% sym unweighted\n1 2\n2 3\n", 1},
        {"i.txt", "# Directed graph (each unordered pair of nodes is saved once)\n1 2\n2 3\n", 3},
        {"k.txt", "# Directed graph\n# Undirected edges are listed twice\n1 2\n2 3\n", 3},
        {"l.gr", "p s27 3 2\na 1 2 1\na 2 3 1\n", 3},
        {"j.txt", "# Undirected graph: j.txt\n1 2\n2 3\n", 1}}) {
    write(name, text);
    const json result = found(std::string(name) + " --strong --verify");
    EXPECT_EQ(result.at("components"), components) << name;
    EXPECT_EQ(result.at("edges"), 2) << name;
    EXPECT_EQ(result["reading"].at("both_ways"), components == 1) << name;
  }
  write("more.txt", "3 4\n4 5\n");
  EXPECT_EQ(found("j.txt more.txt --strong").at("bow_tie"), bow_tie(3, 0, 2, 0));
  expect_failure("ccomp more.txt j.txt --strong --largest core.txt", 1, "which edges go both ways");
  EXPECT_EQ(output("ccomp j.txt --strong --largest - --quiet"), read("j.txt"));
}

TEST_F(ccomp_strong, a_header_gives_the_direction_only_where_its_words_do) {
  for (const auto& [header, edge] : {std::pair{"target,source", "2,1"},
                                     {"cited,citing", "2,1"},
                                     {"head,tail", "1,2"},
                                     {"tail,head", "1,2"}}) {
    write("h.csv", header + std::string("\n1,2\n"));
    EXPECT_EQ(output("ccomp h.csv --strong --condensation - --quiet"),
              "source,target\n" + std::string(edge) + "\n")
        << header;
  }
}

TEST_F(ccomp_strong, a_copy_of_neighbours_keeps_those_in_the_core) {
  write("a.adjlist", "1 3 2 4\r\n2 \"4\" \"1\" \r\n3 5\r\n");
  EXPECT_EQ(output("ccomp a.adjlist --strong --largest - --quiet"), "1 2\r\n2 \"1\" \r\n");
  write("a.sif", "a b\tpp\tc\td\nd\tpd\ta b\te\n");
  EXPECT_EQ(output("ccomp a.sif --strong --largest - --quiet"), "a b\tpp\td\nd\tpd\ta b\n");
}

TEST_F(ccomp_strong, a_generated_graph_gives_what_its_file_does) {
  for (const std::string settings : {"spec=streets:40 job='--strong --condensation - --verify'; ",
                                     "spec=path:8 job='--bridges -'; "}) {
    const std::string rows = output(settings + "ccomp --quiet --generate $spec $job");
    EXPECT_GT(rows.size(), 1000);
    EXPECT_EQ(
        output(settings + "skerry-data generate $spec -o g.txt --quiet; ccomp --quiet g.txt $job"),
        rows);
  }
}

TEST_F(ccomp_strong, bridges_come_with_their_sides_and_the_most_even_first) {
  write("p.csv",
        "source,target,w\na,b,1\nb,c,1\nc,a,1\nd,c,0.25\nc,d,0.5\nd,e,1\ne,f,1\nf,d,0.1\ng,f,\ny,x,"
        "2\nz,z,1\n");
  const std::string header = "source,target,source_side,target_side";
  EXPECT_EQ(output("ccomp p.csv --quiet --bridges -"), header + "\nc,d,3,4\nx,y,1,1\nf,g,6,1\n");
  EXPECT_EQ(output("ccomp p.csv --quiet --bridges - --weight w"),
            header + ",weight\nc,d,3,4,0.5\nx,y,1,1,2\nf,g,6,1,\n");
  EXPECT_EQ(output("ccomp p.csv --quiet --bridges - --weight w --threshold 0.5"),
            header + ",weight\nc,d,3,3,0.5\nd,e,4,2,1\nx,y,1,1,2\ne,f,5,1,1\n");
  EXPECT_EQ(output("ccomp p.csv --quiet --bridges - --weight w --threshold 0.5 --at-most"),
            header + ",weight\nc,d,1,2,0.25\nd,f,2,1,0.1\n");
}

TEST_F(ccomp_strong, what_has_no_meaning_is_refused_with_the_reason) {
  for (const auto& [flags, reason] :
       {std::pair{"--strong --forest f.csv", "ignores the direction"},
        {"--strong --why a b", "ignores the direction"},
        {"--strong --bridges b.csv", "ignores the direction"},
        {"--strong --algorithm hook-jump", "ignores the direction"},
        {"--strong --previous pairs.csv", "labels hold no edges"},
        {"--bridges b.csv --previous pairs.csv", "labels hold no edges"},
        {"--strong --id source --link-by w", "no pairs and no direction"},
        {"--strong --bipartite", "none leads back"},
        {"--strong --gpu-memory 1G", "hold all the edges"},
        {"--condensation c.csv", "needs --strong"},
        {"--bridges b.csv --weight w --threshold 1,2.5", "one partition"}}) {
    expect_failure(std::string("ccomp links.csv ") + flags, 2, reason);
  }
  write("wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n");
  expect_failure("ccomp wide.mtx --strong", 1, "wide.mtx: is bipartite");
}

TEST_F(ccomp_strong, more_edges_than_fit_are_refused_before_they_are_read) {
  const std::string huge =
      "seq 100000 400000 | sed 's/$/ 7/' >huge.txt; truncate -s 4T huge.txt; ccomp huge.txt ";
  expect_failure(huge + "--strong", 4, "--strong holds every edge, in ");
  expect_failure(huge + "--bridges b.csv", 4, "--bridges holds every edge, in ");
}

TEST_F(ccomp_strong, gnutella_of_the_corpus_has_its_published_components) {
  const auto corpus = corpus_folder();
  if (!corpus) GTEST_SKIP() << "SKERRY_CORPUS is not set";
  const json result =
      found("--strong --verify " + (*corpus / "graphs/p2p-Gnutella31.txt").string());
  EXPECT_EQ(result.at("components"), 48'438);
  EXPECT_EQ(result.at("largest"), 14'149);
}

}  // namespace
}  // namespace skerry::test
