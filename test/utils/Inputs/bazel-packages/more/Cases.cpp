#include <fstream>
#include <gtest/gtest.h>

static std::vector<std::string> arguments;

static int readNumber(const std::string &file) {
  int number = -1;
  std::ifstream(file) >> number;
  return number;
}

TEST(Setting, Arguments) {
  EXPECT_EQ(arguments, (std::vector<std::string>{"more/by-action.txt",
                                                 "two words", "-v"}));
}

TEST(Setting, Variables) {
  EXPECT_EQ(readNumber(getenv("OWN")), 5);
  EXPECT_STREQ(getenv("FROM_RC"), "yes");
  EXPECT_STREQ(getenv("FOR_ACTIONS"), "too");
  EXPECT_STREQ(getenv("TEST_TARGET"), "//more:cases");
}

TEST(Setting, Folders) {
  std::string file = getenv("TEST_TMPDIR") + std::string("/number");
  EXPECT_EQ(readNumber(file), -1);
  std::ofstream(file) << 7;
  EXPECT_EQ(readNumber(file), 7);
  std::puts(getenv("TEST_SRCDIR"));
  EXPECT_EQ(readNumber("more/low-byte.c"), -1) << "It is not in the runfiles";
}

TEST(Setting, Sources) {
  std::ofstream("more/script.sh", std::ios::app) << "changed";
  std::ofstream(getenv("TEST_SRCDIR") + std::string("/new"), std::ios::app)
      << 1;
}

TEST(Setting, Prebuilt) { EXPECT_EQ(std::system("more/prebuilt"), 0); }

TEST(Generated, ByAction) { EXPECT_EQ(readNumber(arguments[0]), 5); }
TEST(Generated, ByGenrule) { EXPECT_EQ(readNumber("more/by-genrule.txt"), 5); }

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  arguments.assign(argv + 1, argv + argc);
  return RUN_ALL_TESTS();
}
