//===- ClassSurvey.h - Where a unit keeps the objects of its classes ------===//
//
// In library code the allocation is far away, and the type is what is known.
// The lowering reports here what it meets, and the join adds up all units.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_CLASSSURVEY_H
#define LAUNCHLINT_LOWERING_CLASSSURVEY_H

#include "IR/UnitIR.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace launchlint {

class UnitLowering;

class ClassSurvey {
public:
  explicit ClassSurvey(UnitLowering &Owner) : Owner(Owner) {}

  /// An index into Classes. None for a closure, an empty class, or one of the
  /// standard library's or with a model's fields.
  std::optional<uint32_t> entryOf(const clang::CXXRecordDecl *Class);
  /// An object of the class is made on the host's stack or heap.
  void noteBuilt(const clang::CXXRecordDecl *Class, clang::SourceLocation Loc);
  /// One may be made in, or copied to, memory that the device can reach.
  void notePlaced(clang::QualType Type);
  void noteCast(const clang::CXXRecordDecl *Class);

  /// An index into Fields, for a pointer that its class's constructors may all
  /// give host memory.
  std::optional<uint32_t> entryOf(const clang::FieldDecl &Field);
  /// With no Value, the field may be given anything.
  void noteStore(const clang::FieldDecl &Field, const clang::Expr *Value);

private:
  void findEvidence(const clang::CXXRecordDecl &Class, ClassFacts &Facts);
  /// The allocator's name, if E is fresh host memory; else empty.
  llvm::StringRef hostAllocatorOf(const clang::Expr &E);
  bool describe(const clang::FieldDecl &Field, FieldFacts &Facts);

  UnitLowering &Owner;
  llvm::DenseMap<const clang::Decl *, std::optional<uint32_t>> Entries;
  llvm::DenseSet<const clang::Decl *> Placed;
};

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_CLASSSURVEY_H
