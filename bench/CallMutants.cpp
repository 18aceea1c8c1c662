//===- CallMutants.cpp - Host memory planted at calls that lead to launches ==//
//
// The change is made in a file's instructions, in every instance of the call,
// and that file is then analysed alone.
//
//===----------------------------------------------------------------------===//

#include "CallMutants.h"
#include "Checks/LinkedUnits.h"
#include "Support/Archive.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringLiteral Allocator = "the mutant";

/// One instance of a call, and the pointer in it.
struct Spot {
  uint32_t Function = 0, Node = 0, Operand = 0;
  /// Within the operand, if that is a functor.
  std::optional<int64_t> Offset;
};

struct Mutant {
  const UnitResult *Unit = nullptr;
  Location Where;
  std::string Pointer;
  std::vector<Spot> Spots;
};

} // namespace

/// The pointers in one captured variable change together.
static std::string variableOf(const Member &M) {
  return M.CaptureStart ? M.Path.substr(0, M.Path.find('.', M.CaptureStart))
                        : M.Path;
}

static void findMutants(const UnitResult &Unit, std::vector<Mutant> &All) {
  LinkedUnits Linked(Unit);
  const Program &Code = Linked.program();
  CallGraph Graph(Code);
  std::map<std::pair<Location, std::string>, std::vector<Spot>> Found;
  for (FunctionRef Caller : Graph.deviceUsers()) {
    const Function &F = Code.function(Caller);
    for (uint32_t Id = 0; Id != F.Nodes.size(); ++Id) {
      const Node &N = F.Nodes[Id];
      if (N.Code != Op::Call && N.Code != Op::Launch)
        continue;
      Location Where = Code.locate({0, N.Place});
      if (Where.File != Unit.File)
        continue;
      if (N.Code == Op::Call) {
        for (uint32_t I = 0; I != std::min(N.Count, 64U); ++I)
          if (Graph.leadsToLaunch({0, N.function()}) &&
              (Code.function({0, N.function()}).DataArguments >> I & 1))
            Found[{Where, "argument " + std::to_string(I + 1)}].push_back(
                {Caller.Index, Id, I});
        continue;
      }
      const Node &Named = F.Nodes[F.operandsOf(N).front()];
      if (Named.Code != Op::Function ||
          !Code.function({0, Named.function()}).is(Function::IsWrapper))
        continue;
      uint32_t Operand = infoOf(Op::Launch).NumNamed;
      for (const Parameter &P :
           Code.function({0, Named.function()}).Parameters) {
        for (const Member &M : Code.unitIR(0).Layouts[P.Shape].Members)
          if (M.Kind == TypeKind::Pointer)
            Found[{Where, P.Name + variableOf(M)}].push_back(
                {Caller.Index, Id, Operand,
                 M.Path.empty() ? std::nullopt : std::optional(M.Offset)});
        ++Operand;
      }
    }
  }
  for (auto &[Key, Spots] : Found)
    All.push_back({&Unit, Key.first, Key.second, std::move(Spots)});
}

/// Returns the number of nodes that it has put before the call.
static size_t plant(Function &F, const Spot &At, uint32_t Text) {
  F.unpack();
  std::vector<Node> Added;
  std::vector<uint32_t> Operands;
  auto Add = [&](Op Code, ArrayRef<uint32_t> Parts, int64_t Imm = 0,
                 int64_t Size = 0) {
    Added.push_back({Code, 0, 0, F.Nodes[At.Node].Place, Text,
                     static_cast<uint32_t>(F.Operands.size() + Operands.size()),
                     static_cast<uint32_t>(Parts.size()), Imm, Size});
    append_range(Operands, Parts);
    return static_cast<uint32_t>(At.Node + Added.size() - 1);
  };
  uint32_t Position = F.Nodes[At.Node].First + At.Operand;
  uint32_t New = Add(Op::Allocate, {0U}, static_cast<int64_t>(Space::Host));
  if (At.Offset) {
    uint32_t Bound = Add(Op::Bind, {F.Operands[Position]}, F.NumSlots);
    uint32_t Functor = Add(Op::Slot, {}, F.NumSlots++);
    New = Add(Op::Sequence,
              {Bound,
               Add(Op::Store, {Add(Op::Field, {Functor}, *At.Offset), New}, 0,
                   sizeof(uint64_t)),
               Functor});
  }
  for (uint32_t &Id : concat<uint32_t>(F.Operands, MutableArrayRef(F.Body)))
    Id += Id >= At.Node ? Added.size() : 0;
  F.Operands[Position] = New;
  append_range(F.Operands, Operands);
  F.Nodes.insert(F.Nodes.begin() + At.Node, Added.begin(), Added.end());
  return Added.size();
}

static bool isCaught(const Mutant &Planted) {
  UnitResult Unit = *Planted.Unit;
  UnitIR Facts = fromBytes<UnitIR>(Planted.Unit->HostIR).value_or(UnitIR());
  Facts.Strings.emplace_back(Allocator);
  // A function's spots are in the order of its nodes.
  DenseMap<uint32_t, uint32_t> Inserted;
  for (Spot At : Planted.Spots) {
    At.Node += Inserted[At.Function];
    Inserted[At.Function] +=
        plant(Facts.Functions[At.Function], At, Facts.Strings.size() - 1);
  }
  BumpPtrAllocator Packed;
  for (Function &F : Facts.Functions)
    F.pack(Packed);
  Unit.HostIR = toBytes(Facts);
  return any_of(joinUnits(Unit).Findings, [](const Finding &F) {
    return F.Id == Check::HostPointer && !F.Notes.empty() &&
           StringRef(F.Notes.front().Message).contains(Allocator);
  });
}

void mutateCalls(ArrayRef<UnitResult> Units, size_t Most, raw_ostream &OS) {
  std::vector<Mutant> All;
  for (const UnitResult &Unit : Units)
    if (Unit.Errors.empty())
      findMutants(Unit, All);
  auto HashOf = [](const Mutant &M) {
    return xxh3_64bits(
        (sys::path::filename(M.Where.File) + Twine(M.Where.Line) + M.Pointer)
            .str());
  };
  llvm::sort(All, [&](const Mutant &A, const Mutant &B) {
    return std::pair(HashOf(A), A.Where) < std::pair(HashOf(B), B.Where);
  });
  size_t Tried = std::min(All.size(), Most), Caught = 0;
  for (const Mutant &Next : ArrayRef(All).take_front(Tried)) {
    bool Found = isCaught(Next);
    Caught += Found;
    OS << formatv("{0}:{1}: {2}: {3}\n", Next.Where.File, Next.Where.Line,
                  Next.Pointer, Found ? "caught" : "missed");
  }
  OS << formatv("{0} mutants, {1} tried; caught {2} ({3:P1})\n", All.size(),
                Tried, Caught,
                Tried ? static_cast<double>(Caught) / static_cast<double>(Tried)
                      : 0.0);
}

} // namespace launchlint
