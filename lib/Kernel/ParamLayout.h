//===- ParamLayout.h - Where a kernel's parameters lie --------------------===//
//
// Parameters follow one another in the order of declaration, each at the next
// multiple of its alignment. Padding between them counts against the limit,
// and none follows the last.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_PARAMLAYOUT_H
#define LAUNCHLINT_KERNEL_PARAMLAYOUT_H

#include "clang/AST/Type.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace launchlint {

/// A parameter, or a member of one. All figures are bytes.
struct Slot {
  const clang::NamedDecl *Decl = nullptr;
  std::string Name;
  clang::QualType Type;
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  /// Unused bytes before the slot.
  uint64_t Padding = 0;
};

struct ParamLayout {
  std::vector<Slot> Params;
  uint64_t Total = 0;
};

/// Whether the type is complete, valid and not dependent.
bool hasLayout(clang::QualType Type);
/// Zero for a type without a layout. A reference takes the space of a pointer.
uint64_t sizeOf(clang::QualType Type, const clang::ASTContext &Context);
uint64_t alignmentOf(clang::QualType Type, const clang::ASTContext &Context);

/// No value where a parameter's type is dependent, incomplete or invalid.
std::optional<ParamLayout> layOutParams(const clang::FunctionDecl &Kernel);

/// Places the slots in the order given, and returns the end of the last.
uint64_t placeInOrder(llvm::MutableArrayRef<Slot> Slots);

/// Sorts by a falling figure, and then by offset.
void sortByFalling(llvm::MutableArrayRef<Slot> Slots, uint64_t Slot::*Figure);

/// The bases, fields or captures of a class, by offset; none for other types.
std::vector<Slot> membersOf(clang::QualType Type,
                            const clang::ASTContext &Context);

/// The few members that take most of a slot, named by path: "p.grid.cells".
std::vector<Slot> largestMembers(const Slot &Whole,
                                 const clang::ASTContext &Context);

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_PARAMLAYOUT_H
