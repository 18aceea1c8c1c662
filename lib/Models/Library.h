//===- Library.h - Recognises the libraries that are modelled -------------===//
//
// Most code is analysed from its source. The standard library and CCCL are too
// large for that, so parts of them are known by name.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_MODELS_LIBRARY_H
#define LAUNCHLINT_MODELS_LIBRARY_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace clang {
class CXXRecordDecl;
class Decl;
class Expr;
class FunctionDecl;
class NamedDecl;
class QualType;
} // namespace clang

namespace launchlint {

enum class Library : uint8_t { None, Standard, Thrust, Cub, CudaStd };

/// By the outermost namespace, or the one that wraps it for CCCL.
Library libraryOf(const clang::Decl &D);

/// Whether D lies in a namespace of this name, at any depth.
bool isInNamespace(const clang::Decl &D, llvm::StringRef Name);

/// Empty for operators, constructors and the like.
llvm::StringRef identifierOf(const clang::NamedDecl &D);

/// With the enclosing namespaces and classes, without template arguments.
std::string plainQualifiedName(const clang::NamedDecl &D);

/// Whether a function of a system header, defined in a file of that name, is
/// analysed from its source.
bool isFollowed(const clang::FunctionDecl &F, llvm::StringRef Header);
/// Whether an editor must keep the bodies in a header of the standard library.
bool holdsWantedBodies(llvm::StringRef Header);

/// Whether a library's class holds code of the user's, to call it.
bool holdsCallable(const clang::CXXRecordDecl &Class);
/// Whether it is a class of the standard library that only host code can use.
bool isHostOnlyClass(const clang::CXXRecordDecl &Class);
/// Whether nvcc has no device code for a host function of a system header.
bool lacksDeviceCode(const clang::FunctionDecl &F);
/// The integer, if E rounds one to no effect, as ceil(n / 256) does; else null.
const clang::Expr *roundedInteger(const clang::Expr &E);
/// The class that make_unique or make_shared builds; else null.
const clang::CXXRecordDecl *classMadeBy(const clang::FunctionDecl &F);
/// The type that a call shows to lie in memory other than the host's heap, as
/// that of a Thrust pointer does; else null.
clang::QualType typePlacedBy(const clang::FunctionDecl &F);
/// Whether the class is std::vector<bool>, whose elements have no address.
bool packsBits(const clang::CXXRecordDecl &Class);
/// Whether the results of a library's function say nothing about the GPU.
bool isStandard(const clang::FunctionDecl &F);
/// Whether it writes no further than one scalar through each pointer.
bool writesScalarsOnly(const clang::FunctionDecl &F);

} // namespace launchlint

#endif // LAUNCHLINT_MODELS_LIBRARY_H
