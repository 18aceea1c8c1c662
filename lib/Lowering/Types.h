//===- Types.h - What the IR keeps of types -------------------------------===//
//
// Every function here accepts incomplete and invalid types.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_TYPES_H
#define LAUNCHLINT_LOWERING_TYPES_H

#include "IR/UnitIR.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class Expr;
class FieldDecl;
} // namespace clang

namespace launchlint {

class ModelTable;

/// Classes and arrays live in memory; all else is one value.
inline bool isAggregate(clang::QualType Type) {
  return Type->isRecordType() || Type->isArrayType();
}

bool isClosure(clang::QualType Type);
clang::QualType typeOf(const clang::CXXRecordDecl &Class);

/// In bytes; zero where unknown. A reference is as large as a pointer.
int64_t bytesOf(clang::QualType Type, const clang::ASTContext &Context);
/// Without the padding at the end, where a neighbour may lie.
int64_t dataBytesOf(clang::QualType Type, const clang::ASTContext &Context);
/// No value if the class cannot be laid out.
std::optional<int64_t> offsetOf(const clang::FieldDecl &Field);
/// A field's name, or the name of the variable that a closure's field captures.
llvm::StringRef nameOf(const clang::FieldDecl &Field);

/// The bits of an integer constant that is at most 64 bits wide.
std::optional<int64_t> constantOf(const clang::Expr &E,
                                  const clang::ASTContext &Context);

ValueType describeType(clang::QualType Type, const clang::ASTContext &Context);
Layout
describeLayout(clang::QualType Type, const clang::ASTContext &Context,
               ModelTable &Models,
               llvm::function_ref<uint32_t(clang::SourceLocation)> PlaceOf);

/// Whether the compiler is nvc++, which compiles a function without attributes
/// for whichever side calls it.
bool infersExecutionSpaces(const clang::ASTContext &Context);

/// Whether a value of this type is copied bit for bit, and may hold a pointer.
bool holdsPointers(clang::QualType Type);
/// The class's own first virtual function or base, if it has one.
clang::SourceLocation firstVirtualMember(const clang::CXXRecordDecl &Class);
/// Whether the class has call operators, and none that a device can run.
bool isHostOnlyFunctor(const clang::CXXRecordDecl &Class);

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_TYPES_H
