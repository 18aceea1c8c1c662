//===- ParamSize.cpp - The param-size check -------------------------------===//
//
// Reports a parameter list that is over the target's limit, what fills it, and
// each way out that would be enough.
//
//===----------------------------------------------------------------------===//

#include "Checks/ParamCheck.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace clang;
using llvm::formatv;

namespace launchlint {

constexpr uint64_t PointerSize = 8;

static uint64_t limitOf(unsigned ArchNumber) {
  return Target{{Arch{ArchNumber}}}.paramLimit();
}

static std::string describeLimit(const ParsedUnit &Unit, uint64_t Limit) {
  const Target &GPU = Unit.GPU;
  if (Limit < GPU.paramLimit())
    return "that the settings allow";
  if (Limit < limitOf(GPU.oldest().Number))
    return "that CUDA " + GPU.Toolkit.name() + " allows";
  return "that " + GPU.oldest().name() + (GPU.Assumed ? " (assumed)" : "") +
         " allows";
}

static std::vector<unsigned> bySize(ArrayRef<Slot> Params) {
  std::vector<unsigned> Order(Params.size());
  std::iota(Order.begin(), Order.end(), 0);
  llvm::sort(Order, [&](unsigned A, unsigned B) {
    return std::tie(Params[B].Size, A) < std::tie(Params[A].Size, B);
  });
  return Order;
}

static void noteContents(ParamCheck &Kernel) {
  constexpr size_t MaxParams = 4;
  const ParamLayout &Layout = Kernel.Instance.Layout;
  std::vector<unsigned> Order = bySize(Layout.Params);
  for (unsigned Index : ArrayRef(Order).take_front(MaxParams)) {
    const Slot &Param = Layout.Params[Index];
    if (Index != Order.front() && Param.Size < Layout.Total / 20)
      break;
    Kernel.note(Param.Decl->getLocation(),
                formatv("'{0}' takes {1} bytes", Param.Name, Param.Size));
    Kernel.noteMembers(Param);
  }
}

static void suggestReordering(ParamCheck &Kernel, uint64_t Limit) {
  constexpr size_t MaxNames = 12;
  const ParamLayout &Layout = Kernel.Instance.Layout;
  std::vector<Slot> Sorted = Layout.Params;
  sortByFalling(Sorted, &Slot::Alignment);
  uint64_t Total = placeInOrder(Sorted);
  if (Total <= Limit) {
    std::string Order = "by falling alignment";
    if (Sorted.size() <= MaxNames)
      Order = "(" +
              llvm::join(
                  llvm::map_range(
                      Sorted, [](const Slot &S) { return StringRef(S.Name); }),
                  ", ") +
              ")";
    Kernel.note({}, formatv("{0} bytes are padding; ordered {1}, the "
                            "parameters take {2} bytes and fit",
                            Layout.Total - Total, Order, Total));
    return;
  }
  for (const Slot &Param : Layout.Params) {
    Slot Padded = Param;
    uint64_t Count = 1;
    // An array of padded elements is the usual way to waste much.
    if (std::vector<Slot> Large = largestMembers(Param, Kernel.Unit.Context);
        !Large.empty() && Large.front().Type->isArrayType()) {
      Padded.Type = QualType(Large.front().Type->getBaseElementTypeUnsafe(), 0);
      Padded.Size = sizeOf(Padded.Type, Kernel.Unit.Context);
      Count = Padded.Size ? Large.front().Size / Padded.Size : 0;
    }
    for (const auto &[Class, Times] :
         {std::pair(Param, uint64_t{1}), {Padded, Count}}) {
      std::vector<Slot> Members = membersOf(Class.Type, Kernel.Unit.Context);
      if (Members.size() < 2 || !Class.Type->isStructureOrClassType() ||
          llvm::any_of(Members, [](const Slot &S) {
            const auto *Field = dyn_cast<FieldDecl>(S.Decl);
            return !Field || Field->isBitField() || Field->hasAttrs() ||
                   !Field->getDeclName();
          }))
        continue;
      sortByFalling(Members, &Slot::Alignment);
      uint64_t Packed = llvm::alignTo(
          placeInOrder(Members), alignmentOf(Class.Type, Kernel.Unit.Context));
      if (Packed < Class.Size &&
          Layout.Total - (Class.Size - Packed) * Times <= Limit)
        return Kernel.note(
            Members.front().Decl->getLocation(),
            formatv(
                "ordering the fields of '{0}' by falling alignment saves "
                "{1} bytes of padding, which is enough",
                typeName(Class.Type.getUnqualifiedType(), Kernel.Unit.Context),
                (Class.Size - Packed) * Times));
    }
  }
}

/// The fewest parameters to move into buffers, those that are only read first.
static std::vector<unsigned> chooseBuffers(ParamCheck &Kernel, uint64_t Limit) {
  std::vector<unsigned> Chosen;
  for (bool ReadOnly : {true, false}) {
    std::vector<Slot> Params = Kernel.Instance.Layout.Params;
    Chosen.clear();
    for (unsigned Index : bySize(Params)) {
      if (!Kernel.isAggregate(Index) || Params[Index].Size <= PointerSize ||
          (ReadOnly && !Kernel.Instance.Uses[Index].isReadOnly()))
        continue;
      Chosen.push_back(Index);
      Params[Index].Size = Params[Index].Alignment = PointerSize;
      if (placeInOrder(Params) <= Limit)
        return Chosen;
    }
  }
  return {};
}

void checkParamSize(ParamCheck &Kernel) {
  const Target &GPU = Kernel.Unit.GPU;
  uint64_t Total = Kernel.Instance.Layout.Total;
  uint64_t Limit = paramLimit(GPU, Kernel.Unit.Options);
  if (Total <= Limit)
    return;
  Kernel.report(Check::ParamSize, std::nullopt,
                formatv("parameters of kernel '{0}' take {1} bytes, {2} more "
                        "than the {3} {4}",
                        kernelName(*Kernel.Instance.Decl), Total, Total - Limit,
                        Limit, describeLimit(Kernel.Unit, Limit)));
  noteContents(Kernel);
  Kernel.noteInstantiation();
  if (Kernel.Family)
    suggestReordering(Kernel, Limit);

  bool FitsNewest = Total <= limitOf(70);
  if (Total <= Kernel.Unit.Options.ParamLimit.value_or(~0U)) {
    if (Total <= limitOf(20))
      Kernel.note({}, formatv("sm_20 and later allow {0} bytes", limitOf(20)));
    else if (FitsNewest)
      Kernel.note({}, formatv("sm_70 and later allow {0} bytes, with CUDA 12.1 "
                              "and driver r530 or later",
                              limitOf(70)));
  }
  if (GPU.Assumed && Limit == GPU.paramLimit())
    Kernel.note({}, "no architecture was given, so the toolkit's default, " +
                        GPU.oldest().name() + ", is assumed");

  std::vector<unsigned> Buffers;
  if (Kernel.Family)
    Buffers = chooseBuffers(Kernel, Limit);
  if (Buffers.empty())
    Kernel.note({}, "put the data in a device buffer and pass a pointer to it");
  else
    // On the real target the program may work, and an upload would slow it.
    Kernel.request(RemedyKind::Buffer, Buffers, !(GPU.Assumed && FitsNewest));
}

} // namespace launchlint
