#include <skerry/detail/id_graph.hpp>

#include "backend/cpu_loops.hpp"
#include "oracles/boost_components.hpp"
#include "support/backends.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>

namespace skerry::detail {
namespace {

using testing::ElementsAre;

// Ordered as ids are, by comparisons that the library has no part in.
using plain_id = std::tuple<id_side, id_kind, std::uint64_t, std::string>;
using id_edges = std::vector<std::pair<plain_id, plain_id>>;

plain_id number(std::uint64_t value, id_side side = id_side::plain) {
  return {side, id_kind::natural, value, ""};
}
plain_id negative(std::int64_t value) { return {id_side::plain, id_kind::negative, value, ""}; }
plain_id text(const std::string& bytes) { return {id_side::plain, id_kind::text, 0, bytes}; }

struct owned_batch {
  std::vector<std::uint64_t> values;
  std::vector<id_kind> kinds;
  std::string text;
  bool bipartite = false;

  explicit owned_batch(std::span<const id_edges::value_type> edges) {
    for (const auto& [first, second] : edges) {
      for (const auto& [side, kind, value, bytes] : {first, second}) {
        values.push_back(kind == id_kind::text ? text_value(text.size(), bytes.size()) : value);
        kinds.push_back(kind);
        text += bytes;
        bipartite = side != id_side::plain;
      }
    }
    if (std::ranges::count(kinds, id_kind::natural) == std::ssize(kinds)) kinds.clear();
  }
  [[nodiscard]] id_batch borrow() const { return {values, kinds, text, bipartite}; }
};

struct answer {
  // Each vertex and its component, in order.
  id_edges rows;
  std::vector<size_count> sizes;

  friend bool operator==(const answer&, const answer&) = default;
};

struct graph_input {
  // Each is wholly bipartite or not at all.
  std::vector<id_edges> files;
  std::vector<declared_ids> declared = {};
};

answer expected_answer(const graph_input& input) {
  std::map<plain_id, vertex_t> vertices;
  for (const id_edges& file : input.files) {
    for (const auto& [first, second] : file) vertices[first] = vertices[second] = 0;
  }
  for (const auto& [plain, left, right] : input.declared) {
    for (int i = 0; i < plain.count; ++i) vertices[number(plain.first + i)] = 0;
    for (int i = 0; i < left.count; ++i) vertices[number(left.first + i, id_side::left)] = 0;
    for (int i = 0; i < right.count; ++i) vertices[number(right.first + i, id_side::right)] = 0;
  }
  std::vector<plain_id> ids;
  for (auto& [id, vertex] : vertices) {
    vertex = static_cast<vertex_t>(ids.size());
    ids.push_back(id);
  }
  std::vector<edge> edges;
  for (const id_edges& file : input.files) {
    for (const auto& [first, second] : file) edges.push_back({vertices[first], vertices[second]});
  }

  answer result;
  std::map<vertex_t, std::int64_t> members;
  for (const vertex_t label :
       oracles::boost_components({static_cast<vertex_t>(ids.size()), edges})) {
    result.rows.emplace_back(ids[result.rows.size()], ids[label]);
    ++members[label];
  }
  std::map<std::int64_t, std::int64_t, std::greater<>> counts;
  for (const auto& [label, size] : members) ++counts[size];
  for (const auto& [size, count] : counts) result.sizes.push_back({size, count});
  return result;
}

id_edges rows_of(const id_labels& labels) {
  constexpr std::int64_t rows_per_visit = 37;
  const auto owned = [](const vertex_id& id) {
    return plain_id(id.side, id.kind, id.value, id.text);
  };
  id_edges rows;
  for (std::int64_t first = 0; first < labels.rows(); first += rows_per_visit) {
    labels.visit(first, std::min(labels.rows(), first + rows_per_visit),
                 [&](const vertex_id& vertex, std::span<const vertex_id> components) {
                   rows.emplace_back(owned(vertex), owned(components[0]));
                 });
  }
  return rows;
}

template <backend B>
auto graph_on(const B& on, const cpu& host, const id_graph_options& options = {}) {
  if constexpr (std::same_as<B, cpu>) {
    return make_id_graph(host, options);
  } else {
    return make_id_graph(on, host, options);
  }
}

template <backend B>
answer streamed_answer(const B& on, const graph_input& input, int threads,
                       std::int64_t batch_edges) {
  const cpu host(threads);
  const auto graph = graph_on(on, host);
  for (const id_edges& file : input.files) {
    for_each_range(host, std::ssize(file), batch_edges, [&](std::int64_t first, std::int64_t last) {
      graph->add(owned_batch({file.begin() + first, file.begin() + last}).borrow(), {});
    });
  }
  for (const declared_ids& ids : input.declared) graph->declare(ids);
  auto sizes = graph->sizes(0);
  return {rows_of(graph->labels(table_after_sort::freed)), std::move(sizes)};
}

// Near one edge for every two ids, components come in all sizes.
template <class MakeId>
id_edges random_edges(int count, const MakeId& make_id) {
  std::mt19937_64 random(count);
  id_edges edges(count);
  for (auto& [first, second] : edges) {
    first = make_id(random() % (2 * count), id_side::left);
    second = make_id(random() % (2 * count), id_side::right);
  }
  return edges;
}

plain_id id_of_any_kind(std::uint64_t i, id_side /*end*/) {
  switch (i % 5) {
    case 0:
      return number(i << 32);
    case 1:
      return number(~i);
    case 2:
      return negative(-static_cast<std::int64_t>(i));
    case 3:
      return text(std::to_string(i));
    default:
      return text("https://example.org/" + std::to_string(i));
  }
}

template <class B>
class streaming_test : public test::backend_test<B> {
 protected:
  static void expect_right_answer(const graph_input& input) {
    const B& on = streaming_test::on();
    const answer expected = expected_answer(input);
    for (const auto& [threads, batch_edges] : {std::pair(1, 100'000), std::pair(7, 300)}) {
      EXPECT_TRUE(streamed_answer(on, input, threads, batch_edges) == expected)
          << threads << " threads";
    }
  }
};
TYPED_TEST_SUITE(streaming_test, test::backends, test::backend_names);

TYPED_TEST(streaming_test, no_edges_give_no_rows) { this->expect_right_answer({}); }

TYPED_TEST(streaming_test, the_table_and_the_forest_grow_while_threads_feed_them) {
  this->expect_right_answer(
      {{random_edges(90'000, [](std::uint64_t i, id_side /*end*/) { return number(i * 7919); })}});
}

TYPED_TEST(streaming_test, numbers_come_by_value_and_then_text_by_bytes) {
  this->expect_right_answer({{random_edges(30'000, id_of_any_kind)}});
}

TYPED_TEST(streaming_test, ids_that_share_their_bits_or_first_bytes_stay_apart) {
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  const std::string longest(max_id_bytes, 'x');
  id_edges loops;
  for (const plain_id& id :
       {number(0), number(top), number(top - 1), number(UINT64_MAX), negative(-1),
        negative(INT64_MIN), text(""), text("0"), text("a"), text(std::string("a\0", 2)),
        text("\xff"), text("abcdefgh"), text("abcdefgh\x80"), text("abcdefghi"), text(longest),
        text(longest.substr(1)), text(longest.substr(1) + "y")}) {
    loops.emplace_back(id, id);
  }
  this->expect_right_answer({{loops}});
}

TYPED_TEST(streaming_test, texts_are_ordered_however_long_the_prefixes_that_all_or_some_share) {
  const auto url = [](std::uint64_t i, id_side /*end*/) {
    if (i % 11 == 0) return number(i);
    const std::string site = "https://www." + std::string(i % 3 * 9, i % 2 == 0 ? 'a' : '\xe9');
    if (i % 13 == 0) return text(site + std::string(i % 20, '\0'));
    return text(site + std::to_string(i % 7) + "/a/long/way/down/" + std::to_string(i));
  };
  this->expect_right_answer({{random_edges(40'000, url)}});
}

TYPED_TEST(streaming_test, the_sides_of_a_bipartite_file_are_numbered_apart) {
  this->expect_right_answer({{random_edges(2000, number), random_edges(500, id_of_any_kind)},
                             {{.plain = {}, .left = {1, 3000}, .right = {1, 5000}}}});
}

TYPED_TEST(streaming_test, declared_ids_count_once_however_their_ranges_overlap) {
  const auto plain = [](std::uint64_t i, id_side /*end*/) { return number(i); };
  graph_input input{{random_edges(400, plain), random_edges(50, id_of_any_kind)}};
  for (const id_range range :
       {id_range{1, 100}, {0, 40}, {101, 9}, {300, 20}, {790, 50}, {800, 5}}) {
    input.declared.push_back({.plain = range, .left = {}, .right = {}});
  }
  this->expect_right_answer(input);
}

void add_loops(id_graph& graph, std::uint64_t first, std::uint64_t last) {
  id_edges loops;
  for (std::uint64_t id = first; id <= last; ++id) loops.emplace_back(number(id), number(id));
  graph.add(owned_batch(loops).borrow(), {});
}

TYPED_TEST(streaming_test, the_graph_holds_exactly_its_limit) {
  const auto graph = graph_on(this->on(), cpu(1), {.limit = 1000});
  add_loops(*graph, 1, 1000);
  add_loops(*graph, 1, 1000);
  EXPECT_THAT(graph->sizes(0), ElementsAre(size_count{1, 1000}));
  const auto one_more = [&] {
    add_loops(*graph, 0, 0);
    return graph->sizes(0);
  };
  EXPECT_THAT(one_more,
              testing::ThrowsMessage<input_error>(testing::HasSubstr("limit of 1000 vertices")));
}

TYPED_TEST(streaming_test, the_most_declared_ids_need_no_memory_and_leave_room_for_no_other) {
  const auto graph = graph_on(this->on(), cpu(1));
  graph->declare({.plain = {1, max_dimension}, .left = {}, .right = {}});
  add_loops(*graph, max_dimension, max_dimension);
  EXPECT_THAT(graph->sizes(0), ElementsAre(size_count{1, max_dimension}));
  add_loops(*graph, 0, 0);
  EXPECT_THROW(std::ignore = graph->sizes(0), input_error);
}

#if SKERRY_HAS_CUDA
using streaming_on_gpu = test::backend_test<gpu>;

TEST_F(streaming_on_gpu, a_table_that_outgrows_its_memory_says_so_and_keeps_what_it_has) {
  const auto graph = make_id_graph(on(), cpu(1), {.most_device_bytes = 1 << 20});
  add_loops(*graph, 1, 100);
  EXPECT_THROW(add_loops(*graph, 1, 100'000), out_of_memory);
  EXPECT_THAT(graph->sizes(0), ElementsAre(size_count{1, 100}));
}
#endif

}  // namespace
}  // namespace skerry::detail
