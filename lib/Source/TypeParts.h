//===- TypeParts.h - What a type is made of -------------------------------===//
//
// A few lines of source can make a type whose parts, spelled out, would never
// end. These walks see each part once, or stop at a limit.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_TYPEPARTS_H
#define LAUNCHLINT_SOURCE_TYPEPARTS_H

#include "clang/AST/TemplateBase.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchlint {

/// The class's definition if it can be laid out, else null.
const clang::CXXRecordDecl *usableDefinition(const clang::CXXRecordDecl *Class);

/// Visits the classes of a value, its bases and its members, each once.
void forEachSubobjectClass(
    clang::QualType Type,
    llvm::function_ref<void(const clang::CXXRecordDecl &)> Visit);

/// Whether a value is a closure, or has one among its bases and members.
bool holdsClosure(clang::QualType Type);

using NameParts = llvm::SmallVector<clang::TemplateArgument, 16>;

/// Adds the template arguments of D and of the scopes around it.
void addNameParts(const clang::Decl &D, NameParts &Parts);
/// Adds what is spelled directly within Whole: a pack's elements, a pointee, a
/// signature's types, or a class's template arguments.
void addNameParts(const clang::TemplateArgument &Whole, NameParts &Parts);

/// Whether the full name would run to megabytes.
/// @{
bool isTooLongToSpell(clang::QualType Type);
bool isTooLongToSpell(const clang::Decl &D);
/// @}

/// The type's name, cut short if it is too long to spell.
std::string spell(clang::QualType Type, const clang::PrintingPolicy &Policy);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_TYPEPARTS_H
