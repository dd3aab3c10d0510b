// What a solver asks of every engine and layout: more terms, new values and the same bits.
#include "chain/allocation_counter.hpp"
#include "chain/showcases.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"
#include "support/random_matrices.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::test {
namespace {

using complex = std::complex<double>;
using make = problems<double>;
using chain_layout::read_once;

template <class B>
using solver_test = backend_test<B>;
TYPED_TEST_SUITE(solver_test, backends, backend_names);

template <scalar T>
operands<T> in_place(operands<T> given) {
  std::copy_n(given.x.begin(), std::min(given.x.size(), given.y.size()), given.y.begin());
  given.in_place = true;
  return given;
}

template <scalar T, backend B>
void expect_every_mix_of_terms(planned<T, B>& subject) {
  for (unsigned mix = 0; mix < 16; ++mix) {
    SCOPED_TRACE(testing::Message() << "mix " << mix);
    operands<T> given = subject.full_operands(mix);
    if ((mix & 1) == 0) given.alpha = 1;
    if ((mix & 2) == 0) {
      given.beta = 0;
      std::ranges::fill(given.y, T(NAN));
    }
    if ((mix & 4) == 0) given.diagonal.clear();
    EXPECT_TRUE(subject.multiplies((mix & 8) == 0 ? given : in_place(given)));
  }
}

TYPED_TEST(solver_test, every_mix_of_terms_applies_in_place_or_not) {
  for_each_showcase<double>(
      this->on(), [](auto& subject, const auto& /*each*/) { expect_every_mix_of_terms(subject); });
}

TYPED_TEST(solver_test, large_sweep_of_terms_in_every_type) {
  for_each_type([&]<scalar T>(T /*zero*/, offset_width width) {
    if (width == offset_width::narrow) return;
    for_each_showcase<T>(
        this->on(), [](auto& subject, const auto& /*each*/) { expect_every_mix_of_terms(subject); },
        width);
  });
}

// Each showcase backwards, so that its layout is given the transpose of a transpose.
TYPED_TEST(solver_test, transposed_stages_take_every_layout_and_new_values) {
  for (showcase<double> each : showcases<double>(!std::same_as<TypeParam, cpu>)) {
    if (each.given.steps.size() > 1) continue;
    SCOPED_TRACE(each.name);
    host_matrix<double>& matrix = each.given.matrices.front();
    matrix = make::copy_of(transpose(cpu(1), matrix.borrow()).borrow());
    each.given.steps.front().transposed = true;
    planned subject(this->on(), each.given, each.options);
    EXPECT_TRUE(subject.uses(each.layout));
    EXPECT_TRUE(subject.multiplies());
    matrix.values = random_values<double>(matrix.values.size(), 5);
    EXPECT_TRUE(subject.update(each.given));
    EXPECT_TRUE(subject.multiplies());
  }
}

TYPED_TEST(solver_test, a_transposed_stage_is_not_conjugated_and_adds_duplicates) {
  problem<complex> given{{{1, 2, {0, 3}, {1, 0, 1}, {{0, 1}, {2, 3}, {4, 0}}}}, {{0, true}}};
  planned subject(this->on(), given, {});
  operands<complex> one = subject.plain_operands();
  one.x = {1};
  EXPECT_EQ(subject.product(one), (std::vector<complex>{{2, 3}, {4, 1}}));
  given.matrices.front().values = {1, 2, 4};
  EXPECT_TRUE(subject.update(given));
  EXPECT_EQ(subject.product(one), (std::vector<complex>{2, 5}));
}

TYPED_TEST(solver_test, a_rectangular_chain_applies_in_place) {
  for (const index_t rows : {40, 900}) {
    const pattern first = scattered_rows(std::vector(rows, 9), 300);
    const problem<double> two{
        {make::filled(first), make::filled(scattered_rows(std::vector(500, 4), rows))}, {{0}, {1}}};
    for (const problem<double>& given : {make::single(first), two}) {
      planned subject(this->on(), given, {});
      EXPECT_TRUE(subject.multiplies(in_place(subject.full_operands())));
    }
  }
}

TYPED_TEST(solver_test, a_diagonal_that_does_not_fit_is_refused) {
  for (const auto& [rows, items] : {std::pair(4, 3), std::pair(3, 3), std::pair(3, 4)}) {
    planned subject(this->on(), make::single(scattered_rows(std::vector(rows, 2), 4)), {});
    operands<double> given = subject.plain_operands();
    given.diagonal.resize(items);
    EXPECT_THAT([&] { subject.product(given); }, is_refused("diagonal"));
  }
}

TYPED_TEST(solver_test, new_values_keep_the_plan) {
  for_each_showcase<double>(this->on(), [](auto& subject, const showcase<double>& each) {
    EXPECT_TRUE(subject.multiplies(subject.plain_operands()));
    problem<double> changed = each.given;
    for (host_matrix<double>& matrix : changed.matrices) {
      matrix.values = random_values<double>(matrix.values.size(), 6);
    }
    if (each.name.starts_with("detected")) {
      const auto fixed = std::ranges::count(changed.matrices.front().offsets, 0) - 1;
      changed.matrices.front() =
          make::scaled_transpose(changed.matrices.back(), static_cast<index_t>(fixed), 7);
    }
    EXPECT_TRUE(subject.update(changed));
    EXPECT_TRUE(subject.uses(each.layout));
    EXPECT_TRUE(subject.multiplies());
  });
}

TYPED_TEST(solver_test, a_factorisation_that_no_longer_holds_is_dropped) {
  for (const int matrix : {0, 1}) {
    problem<double> given = make::generated(crowded_contacts);
    planned subject(this->on(), given, {.layout = read_once});
    ASSERT_TRUE(subject.uses(name_of(read_once)));
    given.matrices[matrix].values.back() *= 1 + 1e-9;
    given.matrices[matrix].values[given.matrices[matrix].values.size() / 2] *= 1 + 1e-9;
    EXPECT_FALSE(subject.update(given));
    EXPECT_FALSE(subject.uses(name_of(read_once)));
    EXPECT_TRUE(subject.multiplies());
    given.matrices[matrix].values.front() = 5;
    EXPECT_TRUE(subject.update(given));
    EXPECT_TRUE(subject.multiplies());
  }
}

template <scalar T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

template <backend B>
void expect_same_bits(planned<float, B>& subject, const problem<float>& given,
                      chain_options options) {
  // On the CPU this is another number of threads; on the GPU, another stream.
  planned other(B(std::same_as<B, cpu> ? 1 : 0), given, options);
  for (const operands<float>& each : {subject.plain_operands(), subject.full_operands()}) {
    const std::vector<float> y = subject.product(each);
    for (int run = 0; run < 2; ++run) EXPECT_TRUE(same_bits(subject.product(each), y));
    EXPECT_TRUE(same_bits(other.product(each), y));
  }
}

TYPED_TEST(solver_test, every_plan_and_run_gives_the_same_bits) {
  for_each_showcase<float>(this->on(), [](auto& subject, const showcase<float>& each) {
    if (each.is_skerrys()) expect_same_bits(subject, each.given, each.options);
  });
}

// Enough work for many blocks, or for every thread, to race.
TYPED_TEST(solver_test, large_products_give_the_same_bits) {
  using enum chain_layout;
  for (const auto& [spec, layout] : {std::pair("contacts:4000,joints=10,hubs=3", read_once),
                                     {"contacts-general:4000,joints=10,hubs=3", tiles},
                                     {"stencil:25", offset_lists},
                                     {"rmat:15", power_law},
                                     {"rmat:15", local_columns}}) {
    SCOPED_TRACE(spec);
    const problem<float> given = problems<float>::generated(spec);
    planned subject(this->on(), given, {.layout = layout});
    EXPECT_TRUE(subject.uses(name_of(layout)));
    EXPECT_TRUE(subject.multiplies());
    expect_same_bits(subject, given, {.layout = layout});
  }
}

// From this size on a GPU adds straight into y, where the terms allow it.
TYPED_TEST(solver_test, a_big_contact_system_takes_every_term_and_repeats_its_bits) {
  planned subject(this->on(), problems<double>::generated("contacts:8000,joints=2"), {});
  EXPECT_TRUE(subject.uses(name_of(chain_layout::read_once)));
  expect_every_mix_of_terms(subject);

  operands<double> given = subject.full_operands();
  given.beta = 0;
  EXPECT_EQ(subject.product(given), subject.product(in_place(given)));
  for (std::size_t i = 0; i < given.x.size(); i += 997) given.x[i] = i % 2 == 0 ? NAN : INFINITY;
  EXPECT_TRUE(subject.multiplies(given));
  EXPECT_TRUE(same_bits(subject.product(given), subject.product(given)));
}

TYPED_TEST(solver_test, applying_allocates_nothing_on_the_host) {
  const auto& on = this->on();
  for_each_showcase<double>(on, [&](auto& subject, const showcase<double>& each) {
    if (!each.is_skerrys()) return;
    const auto x = to_backend(on, subject.plain_operands().x);
    array<double, TypeParam> y(on, x.size());
    const auto apply_each_way = [&] {
      subject.plan().apply(x, y);
      subject.plan().apply(x, y, {2, 3, x});
      subject.plan().apply(y, y, {2, 3, x});
    };
    // CUDA loads a kernel when it is first launched.
    if (!std::same_as<TypeParam, cpu>) apply_each_way();
    const std::int64_t before = allocations_so_far();
    ASSERT_GT(before, 0);
    apply_each_way();
    EXPECT_EQ(allocations_so_far(), before);
  });
}

}  // namespace
}  // namespace skerry::test
