// The public builder, against Boost.Graph on ids that a std::map has numbered.
#include <skerry/component_builder.hpp>

#include "oracles/boost_components.hpp"
#include "support/backends.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace skerry::test {
namespace {

using testing::ElementsAre;

template <class B>
using builder_test = backend_test<B>;
TYPED_TEST_SUITE(builder_test, backends, backend_names);

template <class Id>
void expect_labels_of(std::span<const id_pair<Id>> pairs, const labelled_ids<Id>& actual) {
  std::map<Id, vertex_t> places;
  for (const auto& [first, second] : pairs) places[first] = places[second] = 0;
  labelled_ids<Id> expected;
  for (auto& [id, place] : places) {
    place = static_cast<vertex_t>(expected.ids.size());
    expected.ids.emplace_back(id);
  }
  std::vector<edge> edges;
  for (const auto& [first, second] : pairs) edges.push_back({places[first], places[second]});
  EXPECT_TRUE(actual.ids == expected.ids);
  EXPECT_TRUE(std::ranges::equal(
      actual.labels, oracles::boost_components({static_cast<vertex_t>(places.size()), edges})));
}

template <class Id>
std::vector<id_pair<Id>> random_pairs(const std::vector<Id>& ids) {
  std::mt19937_64 random(ids.size());
  std::vector<id_pair<Id>> pairs(ids.size() / 2);
  for (auto& pair : pairs) pair = {ids[random() % ids.size()], ids[random() % ids.size()]};
  return pairs;
}

template <std::integral Id>
std::vector<id_pair<Id>> random_numbers(std::size_t ids) {
  std::vector<Id> all(ids);
  std::ranges::generate(all, std::mt19937_64(ids));
  return random_pairs(all);
}

// Asks for the labels after each of several growing batches.
template <class Id, backend B, class Add>
void check_in_batches(const B& on, const std::vector<id_pair<Id>>& pairs, const Add& add) {
  component_builder<Id, B> builder(on);
  std::size_t done = 0;
  for (const std::size_t end : {std::size_t{0}, std::size_t{3}, pairs.size() / 9, pairs.size()}) {
    add(builder, std::span(pairs).subspan(done, end - done));
    done = end;
    expect_labels_of(std::span(pairs).first(done), builder.labels());
  }
}

const auto add_from_host = [](auto& builder, auto pairs) { builder.add(pairs); };

TYPED_TEST(builder_test, labels_signed_and_unsigned_numbers_between_batches) {
  check_in_batches(this->on(), random_numbers<std::int64_t>(70'000), add_from_host);
  check_in_batches(this->on(), random_numbers<std::uint64_t>(5000), add_from_host);
}

TYPED_TEST(builder_test, labels_text_between_batches) {
  std::vector<std::string> texts{"", "7", "007"};
  for (int i = 0; i < 5000; ++i) texts.push_back("a long shared beginning, " + std::to_string(i));
  check_in_batches(this->on(), random_pairs<std::string_view>({texts.begin(), texts.end()}),
                   add_from_host);
}

TYPED_TEST(builder_test, counts_sizes_and_refuses_an_id_that_is_too_long) {
  component_builder<std::string_view, TypeParam> builder(this->on());
  EXPECT_THAT(builder.sizes(), ElementsAre());
  builder.add(
      std::vector<id_pair<std::string_view>>{{"a", "b"}, {"c", "c"}, {"d", "b"}, {"e", "e"}});
  const std::string too_long((64 << 10) + 1, 'x');
  EXPECT_THROW(builder.add(std::vector<id_pair<std::string_view>>{{"a", too_long}}), input_error);
  EXPECT_THAT(builder.sizes(), ElementsAre(size_count{3, 1}, size_count{1, 2}));
}

#if SKERRY_HAS_CUDA
using builder_on_gpu = backend_test<gpu>;

TEST_F(builder_on_gpu, takes_pairs_in_device_memory) {
  const auto add = [](auto& builder, auto pairs) { builder.add(to_backend(on(), pairs)); };
  check_in_batches(on(), random_numbers<std::int64_t>(5000), add);
  check_in_batches(on(), random_numbers<std::uint64_t>(5000), add);
}

TEST_F(builder_on_gpu, takes_a_large_batch_with_a_hub_and_a_sorted_path_in_several_pieces) {
  constexpr std::int64_t length = 1'500'000;
  std::vector<id_pair<std::int64_t>> pairs;
  pairs.reserve(2 * length);
  for (std::int64_t i = 0; i < length; ++i) pairs.push_back({i << 32, (i + 1) << 32});
  for (std::int64_t i = 2; i < length; ++i) pairs.push_back({-1, -i});
  component_builder<std::int64_t, gpu> builder(on());
  builder.add(to_backend(on(), pairs));
  EXPECT_THAT(builder.sizes(), ElementsAre(size_count{length + 1, 1}, size_count{length - 1, 1}));
}
#endif

}  // namespace
}  // namespace skerry::test
