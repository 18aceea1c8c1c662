//===- Printer.cpp - The IR as text ---------------------------------------===//
//
// An operand with none of its own stands on the line of its user.
//
//===----------------------------------------------------------------------===//

#include "IR/Printer.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

class Printer {
public:
  Printer(const Function &F, const UnitIR &Unit, llvm::raw_ostream &OS)
      : F(F), Unit(Unit), OS(OS) {}

  void print(uint32_t Id, unsigned Depth) {
    const Node &N = F.Nodes[Id];
    printHead(N);
    bool FitsOnLine = N.Code != Op::Sequence &&
                      llvm::all_of(F.operandsOf(N), [&](uint32_t Operand) {
                        return !F.Nodes[Operand].Count;
                      });
    llvm::StringRef Names = infoOf(N.Code).OperandNames;
    for (auto [Position, Operand] : llvm::enumerate(F.operandsOf(N))) {
      if (FitsOnLine)
        OS << (Position ? ", " : " (");
      else
        (OS << '\n').indent(2 * (Depth + 1));
      llvm::StringRef Name;
      std::tie(Name, Names) = Names.split(", ");
      OS << Name << (Name.empty() ? "" : ": ");
      print(Operand, Depth + 1);
    }
    OS << (FitsOnLine && N.Count ? ")" : "");
  }

private:
  void printHead(const Node &N) {
    OS << infoOf(N.Code).Name;
    printImmediate(N);
    if (N.Text)
      OS << " '" << Unit.Strings[N.Text] << "'";
    if (N.Size)
      OS << " size " << N.Size;
    if (N.Flags && N.Code != Op::Sequence)
      OS << " flags " << unsigned{N.Flags};
    if (unsigned Line = Unit.Places[N.Place].Line)
      OS << " @" << Line;
  }

  void printImmediate(const Node &N) {
    constexpr llvm::StringLiteral Extents[] = {"threadIdx", "blockIdx",
                                               "blockDim", "gridDim"};
    switch (infoOf(N.Code).Meaning) {
    case Immediate::None:
      break;
    case Immediate::Axis:
      OS << ' ' << Extents[static_cast<unsigned>(N.extent())] << '.'
         << "xyz"[N.axis()];
      break;
    case Immediate::Slot:
      OS << " %" << N.slot();
      break;
    case Immediate::Operator:
      OS << ' ' << symbolOf(N.operation());
      break;
    case Immediate::Function:
      OS << (N.function() ? " " : "") << Unit.Functions[N.function()].Name;
      break;
    case Immediate::Table:
      OS << ' ' << Unit.Tables[N.table()].Class;
      break;
    case Immediate::Global:
      OS << ' ' << Unit.Globals[N.global()].Name;
      break;
    case Immediate::Type:
      OS << ' ' << Unit.Types[N.type()].Name;
      break;
    case Immediate::Class:
      OS << ' ' << Unit.Classes[N.classIndex()].Name
         << (Unit.Classes[N.classIndex()].IsPlaced ? " (placed)" : "");
      break;
    case Immediate::Field:
      OS << ' ' << Unit.Fields[N.field()].Name;
      break;
    case Immediate::Space:
      OS << ' ' << nameOf(N.space());
      break;
    default:
      OS << ' ' << N.Imm;
    }
  }

  const Function &F;
  const UnitIR &Unit;
  llvm::raw_ostream &OS;
};

} // namespace

void printBody(const Function &F, const UnitIR &Unit, llvm::raw_ostream &OS) {
  Printer(F, Unit, OS.indent(2)).print(F.Body, 1);
  OS << '\n';
}

} // namespace launchlint
