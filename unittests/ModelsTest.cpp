//===- ModelsTest.cpp - Tests of the language of models -------------------===//
//
// A built-in model that does not parse would be ignored in silence.
//
//===----------------------------------------------------------------------===//

#include "Models/ModelTable.h"
#include "gtest/gtest.h"

namespace launchlint {
namespace {

std::string problemOf(llvm::StringRef Text) {
  return llvm::toString(parseModel(ModelText(Text)).takeError());
}

TEST(ModelsTest, EveryBuiltInModelParses) {
  ASSERT_FALSE(ModelTable::builtInTexts().empty());
  for (llvm::StringRef Text : ModelTable::builtInTexts())
    EXPECT_EQ(problemOf(Text), "") << Text.str();
}

TEST(ModelsTest, SplitsAModelIntoItsParts) {
  ModelText Parts("pool::operator() (bytes, ...): return allocate(device)");
  EXPECT_EQ(Parts.Patterns, "pool::operator()");
  EXPECT_EQ(Parts.Parameters.value_or(""), "bytes, ...");
  EXPECT_EQ(Parts.Body.trim(), "return allocate(device)");
}

std::string bracketed(const ModelExpr &E) {
  return E.Kind != ModelExpr::Type::Binary
             ? E.Text.str()
             : "(" + bracketed(E.Operands[0]) + E.Text.str() +
                   bracketed(E.Operands[1]) + ")";
}

TEST(ModelsTest, OperatorsBindAsInC) {
  Model Parsed = llvm::cantFail(
      parseModel(ModelText("f():  1 || 2 - 3 - 4 * 5 < 6 && 7 || 8 ")));
  EXPECT_EQ(bracketed(Parsed.Body.Operands[0]),
            "((1||((((2-3)-(4*5))<6)&&7))||8)");
}

TEST(ModelsTest, NamesTheCauseOfAnError) {
  EXPECT_EQ(problemOf("f(p): fre(p)"),
            "unknown primitive 'fre'; did you mean 'free'?");
  EXPECT_EQ(problemOf("f(p): free(q)"), "'q' is no parameter before ')'");
  EXPECT_EQ(problemOf("f(p): free()"),
            "'free' has the wrong number of arguments at the end");
  EXPECT_EQ(problemOf("f"),
            "a model has the form 'NAME(PARAMETERS): STATEMENTS'");
}

TEST(ModelsTest, RefusesWhatCouldExhaustTheStack) {
  for (llvm::StringRef Piece :
       {"(", "*", "{", "p + ", "p ? p : ", "p.p", "p; "}) {
    std::string Text = "f(p): ";
    for (unsigned I = 0; I != 100000; ++I)
      Text += Piece;
    EXPECT_NE(problemOf(Text + "p"), "") << Piece.str();
  }
}

} // namespace
} // namespace launchlint
