//===- OutcomePrinter.cpp - An outcome as text ----------------------------===//
//
// An argument is 'arg0', what lies eight bytes behind it '[arg0+8]', an object
// that the function made 'new1', and an unknown '?'.
//
//===----------------------------------------------------------------------===//

#include "Engine/OutcomePrinter.h"
#include "Engine/BlindSpots.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

using Type = Term::Type;

class SummaryPrinter {
public:
  SummaryPrinter(const Summary &In, const Program &Code, llvm::raw_ostream &OS)
      : In(In), Code(Code), OS(OS) {}

  void print(bool IsComplete) {
    constexpr llvm::StringLiteral Demands[] = {
        "passes to a kernel", "lets a kernel reach",
        "lets a kernel reach what is in", "is steered by", "dereferences"};
    for (const Demand &Next : In.Demands)
      line(Demands[static_cast<unsigned>(Next.Kind)], value(Next.Item));
    for (const Request &Next : In.Requests) {
      std::string Text = infoOf(Next.What.Code).Name.str();
      for (Value Operand : Next.Operands)
        Text += " " + value(Operand);
      line("requests", Text);
    }
    if (!IsComplete)
      return line("has no summary of its effects", "");
    for (const auto &[Address, How] : In.Handovers)
      line(How.Escapes ? "lets escape" : "may change",
           (How.KeepsFirst ? "what is behind " : "") + value(Address));
    for (ObjectId Id = 1; Id != In.Objects.size(); ++Id)
      printObject(Id);
    const Doings &Did = In.Did;
    for (auto [Holds, Text] :
         {std::pair(Did.RunsUnknownCode, "runs code out of sight"),
          {Did.Throws, "may throw"},
          {Did.Yields, "waits for other threads"},
          {Did.LeavesWork, "leaves work on the device"},
          {Did.NeedsContext, "must be followed in place"}})
      if (Holds)
        line(Text, "");
    if (In.Result || In.Returns != Always)
      line("returns",
           (In.Result ? value(In.Result) : "") +
               (In.Returns == Always ? ""
                                     : " only if " + condition(In.Returns)));
  }

private:
  void line(llvm::StringRef Verb, const std::string &Text) {
    OS << "  => " << Verb << (Text.empty() ? "" : " ") << Text << '\n';
  }

  void printObject(ObjectId Id) {
    const SummaryObject &Given = In.Objects[Id];
    if (Given.Facts.Kind == OriginKind::Allocation && !Given.Facts.IsInput)
      line("allocates", object(Id) + ", " + nameOf(Given.Facts.Initial).str() +
                            " memory from '" + Given.Name + "'");
    if (Given.Background && !In.Terms[*Given.Background].is(Type::Blank))
      line("fills", object(Id) + " with " + value(*Given.Background));
    for (const Cell &C : Given.Cells)
      line("stores",
           "[" + place(Id, {C.Offset, C.Stride}) + "] = " + value(C.Item));
    for (const SummaryRelease &Release : Given.Releases)
      line("frees", object(Id) + (Release.When == Always
                                      ? ""
                                      : " if " + condition(Release.When)));
  }

  std::string object(ObjectId Id) {
    const SummaryObject &Given = In.Objects[Id];
    if (Given.Facts.isGlobal())
      return "&" + Given.Name;
    if (Given.Facts.Initial == Space::Null)
      return "null";
    return Given.Facts.Source ? value(Given.Facts.Source)
                              : "new" + std::to_string(Id);
  }

  std::string place(ObjectId Id, Position At) {
    return object(Id) + (At.Offset ? "+" + std::to_string(At.Offset) : "") +
           (At.Stride ? "+?*" + std::to_string(At.Stride) : "");
  }

  std::string condition(Condition C) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (C <= Always || Depth > MaxDepth)
      return C == Always ? "true" : C == Never ? "false" : "...";
    const Decision &D = In.Decisions[C];
    const Test &T = In.Tests[D.Test];
    std::string Holds =
        T.Left ? value(T.Left) + (T.IsBound ? " < " : " == ") + value(T.Right)
               : "?";
    if (D.Then <= Always && D.Else <= Always)
      return D.Then == Always ? Holds : "!(" + Holds + ")";
    return "(" + Holds + " ? " + condition(D.Then) + " : " + condition(D.Else) +
           ")";
  }

  std::string value(Value V) {
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const Term &T = In.Terms[V];
    if (!V || Depth > MaxDepth)
      return V ? "..." : "?";
    switch (T.kind()) {
    case Type::Number:
      return std::to_string(T.number());
    case Type::Unknown:
      return T.isInput() ? "arg" + std::to_string(T.argument()) : "?";
    case Type::Derived:
      if (T.operation() > static_cast<uint32_t>(Operator::Less))
        return "?(" + value(T.right()) + ")";
      return "(" + value(T.left()) + " " +
             symbolOf(static_cast<Operator>(T.operation())).str() + " " +
             value(T.right()) + ")";
    case Type::Read:
      return "[" + place(T.holder(), T.position()) + "]";
    case Type::Pointer:
      return place(T.object(), T.position());
    case Type::Function:
      return "&" + Code.declaration(T.function()).Name;
    case Type::VTable:
      return "the table of " +
             Code.unitIR(T.table().Unit).Tables[T.table().Index].Class;
    case Type::Bytes:
      return T.isInput() ? "the bytes of " + place(T.holder(), {T.shift()})
                         : "?";
    case Type::Blank:
      return "nothing";
    case Type::Choice:
      return "(" + condition(T.condition()) + " ? " + value(T.whenTrue()) +
             " : " + value(T.whenFalse()) + ")";
    }
    llvm_unreachable("unknown term");
  }

  static constexpr unsigned MaxDepth = 10;
  const Summary &In;
  const Program &Code;
  llvm::raw_ostream &OS;
  unsigned Depth = 0;
};

} // namespace

void printOutcome(const Outcome &Known, const Program &Code,
                  llvm::raw_ostream &OS) {
  SummaryPrinter(Known.Effects, Code, OS).print(Known.IsComplete);
  for (const Verdict &Next : Known.Verdicts)
    OS << "  => finds, at line " << Next.What.Where.Line << ": "
       << Next.What.Message << '\n';
  for (const Gap &Next : Known.Gaps) {
    BlindSpot Words = describeGap(Code, Next);
    OS << "  => gap, at line " << Words.Where.Line << ": " << Words.Message
       << '\n';
  }
  OS << "  => took " << Known.Steps << " steps\n";
}

} // namespace launchlint
