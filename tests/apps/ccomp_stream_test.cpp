// Files of many chunks, and the choice of a back end for them.
#include "apps/process.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace skerry::test {
namespace {

using testing::HasSubstr;

TEST(ccomp_auto, keeps_a_small_file_and_a_pipe_on_the_cpu) {
  const std::string sample = source_path("datasets/samples/edges.txt");
  for (const char* script : {R"(ccomp "$1" --json)", R"(cat "$1" | ccomp - --json)"}) {
    EXPECT_EQ(run_script(script, {sample}).json().at("backend"), "cpu") << script;
  }
}

#if SKERRY_HAS_CUDA

class ccomp_on_gpu : public backend_test<gpu> {
 protected:
  [[nodiscard]] outcome in_folder(const std::string& script) const {
    return run_script("cd \"$1\" || exit\n" + script, {folder_.path()});
  }

 private:
  scratch_folder folder_;
};

TEST_F(ccomp_on_gpu, gives_the_cpus_labels_and_messages_as_the_table_grows_and_the_host_steps_in) {
  const outcome run = in_folder(R"(
    skerry-data generate clusters:21 --ids sparse -o plain.txt --quiet || exit
    sed -e '900000a ash\t-5' -e '1700000a 012\tash' plain.txt >odd.txt
    sed -e '2000000a 7' odd.txt >bad.txt
    for on in cpu gpu; do
      ccomp odd.txt --backend $on --threads 16 --labels $on.csv --quiet 2>$on.err || exit
      ccomp plain.txt odd.txt plain.txt --backend $on --threads 4 --labels - --quiet >>$on.csv || exit
      ccomp odd.txt --backend $on --verify --quiet 2>>$on.err || exit
      ccomp bad.txt --backend $on --threads 4 2>>$on.err && exit 1
    done
    cmp cpu.csv gpu.csv && cmp cpu.err gpu.err && cat gpu.err && tail -n 1 gpu.csv)");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("odd.txt:1700002: "));
  EXPECT_THAT(run.out, HasSubstr("bad.txt:2000001: the second id is missing"));
  EXPECT_THAT(run.out, testing::EndsWith("ash,-5\n"));
}

TEST_F(ccomp_on_gpu, is_chosen_for_a_large_file_and_gives_way_when_its_memory_runs_out) {
  const auto ccomp = [&](const std::string& flags) {
    return in_folder("ccomp large.txt --threads 1 --json " + flags);
  };
  ASSERT_EQ(in_folder("skerry-data generate rmat:20 --ids sparse -o large.txt").status, 0);
  const auto roomy = ccomp("").json();
  EXPECT_EQ(roomy.at("backend"), "gpu");

  const outcome cramped = ccomp("--gpu-memory 1M");
  ASSERT_EQ(cramped.status, 0) << cramped;
  EXPECT_EQ(cramped.json().at("backend"), "cpu");
  EXPECT_EQ(cramped.json().at("sizes"), roomy.at("sizes"));
  EXPECT_THAT(cramped.err, HasSubstr("starting again on the CPU"));
  EXPECT_TRUE(ccomp("--gpu-memory 1M --backend gpu").failed_with(4, "out of GPU memory"));
}

#endif

}  // namespace
}  // namespace skerry::test
