//===- UnitLowering.h - Builds a translation unit's IR --------------------===//
//
// Declarations get their numbers when first mentioned; bodies and places are
// worked out when first needed. Inside a compiler most never are.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_UNITLOWERING_H
#define LAUNCHLINT_LOWERING_UNITLOWERING_H

#include "IR/UnitIR.h"
#include "Lowering/ClassSurvey.h"
#include "Models/ModelTable.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/Decl.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace clang {
class MangleContext;
} // namespace clang

namespace launchlint {

class UnitLowering final : public IRSource {
public:
  /// With Linking, names are mangled so that other units can refer to them.
  UnitLowering(const ParsedUnit &Unit, bool Linking);
  ~UnitLowering() override;

  UnitIR &unitIR() { return Result; }
  /// Completes every function and place, so that the IR can leave the AST.
  void completeAll();
  void completeSignature(uint32_t Index) override;
  void completeFunction(uint32_t Index) override;
  void completePlace(uint32_t Index) override;
  void completeGlobals() override;
  /// Whether device code that was lowered differs in the other pass.
  bool sawOtherPass() const { return SawOtherPass; }
  /// The keys of the kernels whose bodies were left to the device pass.
  const std::vector<uint64_t> &kernelsLeft() const { return KeysLeft; }

  /// The functions that have a number so far, in that order.
  const FunctionList &mentioned() const { return Mentioned; }
  /// Has launches tell the instances of a kernel apart, as linking does.
  void nameInstances() { NamesInstances = true; }

  // What function lowering needs.
  const ParsedUnit &unit() const { return Unit; }
  ModelTable &models() { return Models; }
  ClassSurvey &classes() { return Classes; }
  uint32_t function(const clang::FunctionDecl &D);
  /// A function whose body is the model of D; zero if there is none.
  uint32_t modelledFunction(const clang::FunctionDecl &D);
  void noteAddressTaken(uint32_t Index) {
    Result.Functions[Index].Flags |= Function::IsAddressTaken;
  }
  /// Says that a library would call D, so that it may be instantiated.
  void noteUse(const clang::FunctionDecl &D);
  /// A library function that may change its arguments, and nothing else.
  static uint32_t opaqueLibraryFunction() { return 0; }
  /// Adds a function that has no declaration.
  uint32_t addFunction(Function F);
  uint32_t global(const clang::VarDecl &D);
  /// A global that says whether a static local has been initialized.
  uint32_t guardOf(const clang::VarDecl &D);
  /// Whether a function initializes it: its own, or main.
  bool isInitializedInCode(const clang::VarDecl &D);
  /// The initializer of a static reference, if that only names a variable or a
  /// part of one.
  static const clang::Expr *fixedReferent(const clang::VarDecl &Reference);
  /// Those that main initializes, in order.
  llvm::ArrayRef<const clang::VarDecl *> startUpVariables();
  /// The device's variables that hold pointers, and whose first values main
  /// knows.
  llvm::SmallVector<const clang::VarDecl *> devicePointerVariables();
  bool variesByPass(const clang::VarDecl &D) const;
  /// Adds the variables that an OpenMP or OpenACC pragma in the range turns
  /// into device addresses.
  void addDeviceAddresses(clang::SourceRange Range,
                          llvm::SmallVectorImpl<llvm::StringRef> &Names);
  uint32_t table(const clang::CXXRecordDecl &Class);
  const VirtualTable &tableAt(uint32_t Index) const {
    return Result.Tables[Index];
  }
  uint32_t type(clang::QualType Type);
  uint32_t place(clang::SourceLocation Loc);
  uint32_t text(llvm::StringRef Text);
  Parameter parameter(llvm::StringRef Name, clang::QualType Type,
                      clang::SourceLocation Loc);
  void addSite(LaunchSite Site) { Result.Sites.push_back(std::move(Site)); }
  /// Notes that E, if it names a global, may be written by host code.
  void noteHostWrite(const clang::Expr &E);
  void noteOtherPass() { SawOtherPass = true; }
  bool isLinking() const { return Mangler != nullptr; }
  bool isInSystemHeader(const clang::Decl &D) const;
  uint64_t keyOf(const clang::NamedDecl &D);
  /// Whether calls to D are analysed from its body, where it has one.
  bool follows(const clang::FunctionDecl &D, clang::SourceLocation Definition);

private:
  void addEntries();
  void surveyVariables();
  bool namesUserCode(const clang::Expr &Init) const;
  uint32_t flagsOf(const clang::FunctionDecl &D) const;
  uint32_t layout(clang::QualType Type);
  void describeSignature(const clang::FunctionDecl &D, Function &F);

  const ParsedUnit &Unit;
  UnitIR Result;
  std::unique_ptr<clang::MangleContext> Mangler;
  ModelTable Models;
  ClassSurvey Classes{*this};
  std::vector<uint64_t> KeysLeft;
  bool SawOtherPass = false;
  bool NamesInstances = false;
  FunctionList Mentioned;
  bool HasMain = false;
  bool SurveyedGlobals = false;
  std::optional<std::vector<const clang::VarDecl *>> StartUp;
  llvm::DenseMap<const clang::Decl *, uint32_t> StandIns;
  /// Whether each file mentions a pragma that gives device addresses.
  llvm::DenseMap<clang::FileID, bool> MayRemap;

  /// What is left to do for each function and place; null or invalid when done.
  std::vector<const clang::Decl *> PendingSignatures, PendingFunctions;
  std::vector<clang::SourceLocation> PendingPlaces;

  /// Functions, globals and virtual tables by their canonical declarations.
  llvm::DenseMap<const clang::Decl *, uint32_t> Numbers;
  llvm::DenseMap<const clang::Type *, uint32_t> TypeNumbers, LayoutNumbers;
  llvm::DenseMap<clang::SourceLocation, uint32_t> PlaceNumbers;
  llvm::DenseMap<clang::FileID, uint32_t> FileNumbers;
  llvm::StringMap<uint32_t> TextNumbers;
};

/// The same for a method and all that override it.
int64_t virtualKey(const clang::CXXMethodDecl &Method);

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_UNITLOWERING_H
