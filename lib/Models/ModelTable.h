//===- ModelTable.h - What is known of library functions and classes ------===//
//
// The table holds the user's models and then the built-in ones, which are in
// the .inc files here. Declarations in the settings and annotations become
// models too. The lowering and the fixes both read it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_MODELS_MODELTABLE_H
#define LAUNCHLINT_MODELS_MODELTABLE_H

#include "Config/ModelSyntax.h"
#include "Config/Settings.h"
#include "IR/Node.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <memory>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace launchlint {

struct ClassModel {
  struct Field {
    llvm::StringRef Name;
    /// What it points to: a member type, a template argument's index or "void".
    /// Empty for a number.
    llvm::StringRef Pointee;
  };
  /// If there are any, they take the place of the real ones, a word each.
  llvm::SmallVector<Field, 2> Fields;
  /// Where its elements lie, or what it allocates.
  std::optional<Space> Where;
  /// If that is not stated, the type that says so: a member type, the index of
  /// a template argument, or all those arguments.
  const ModelExpr *SpaceOf = nullptr;
  /// Where the objects of the class themselves lie.
  std::optional<Space> Lives;
  /// Its first word points to elements that it need not own.
  bool Wraps = false;
  /// What messages call it, if not by its name.
  llvm::StringRef Label;
  /// Its functions only read and write their operands.
  bool IsNumber = false;
  /// It stands for a reference, which it keeps in its first word.
  bool Refers = false;

  std::optional<unsigned> indexOf(llvm::StringRef Name) const;
};

class ModelIndex;

class ModelTable {
public:
  explicit ModelTable(const Settings &Options);
  ~ModelTable();

  /// The models whose names fit a function or a field, the first preferred.
  /// Object is the class that a method is called on, which may derive from its
  /// own.
  llvm::SmallVector<const Model *, 2>
  modelsOf(const clang::NamedDecl &D,
           const clang::CXXRecordDecl *Object = nullptr);
  /// What each parameter is to a CUDA library; empty for any other function.
  llvm::ArrayRef<Role> rolesOf(const clang::FunctionDecl &F);
  /// Both yield null if there is none.
  /// @{
  const ClassModel *classOf(const clang::CXXRecordDecl *Class);
  const ClassModel *classOf(clang::QualType Type);
  /// @}
  /// Whether a model's fields take the place of the class's own.
  bool replacesFields(const clang::CXXRecordDecl *Class) {
    const ClassModel *Known = classOf(Class);
    return Known && !Known->Fields.empty();
  }
  /// Whether it is a library's function on numbers alone, among them an object
  /// that stands for one. It simply reads or writes what it is given.
  bool computesNumber(const clang::FunctionDecl &F);

  /// Where the elements of a class lie, or where a policy runs. Yields the
  /// class that states it too.
  std::pair<Space, const clang::CXXRecordDecl *>
  spaceOf(const clang::CXXRecordDecl *Class, unsigned Depth = 0);

  /// Whether one of its template arguments is a space of the host.
  bool namesHostSpace(const clang::CXXRecordDecl *Class);

  /// What the models advise on a topic, for a qualified name; may be empty.
  static std::string adviceFor(llvm::StringRef Name, llvm::StringRef Topic,
                               const Settings &Options);

  /// The text of every built-in model.
  static std::vector<llvm::StringRef> builtInTexts();

private:
  Model *parsed(llvm::StringRef Text);
  const Model *declaredModel(const clang::FunctionDecl &F);

  const Settings &Options;
  std::unique_ptr<ModelIndex> Own;
  std::deque<std::string> Texts;
  llvm::DenseMap<const char *, std::unique_ptr<Model>> Models;
  llvm::DenseMap<const char *, std::unique_ptr<ClassModel>> ClassModels;
  llvm::DenseMap<std::pair<const void *, const void *>,
                 llvm::SmallVector<const Model *, 2>>
      Functions;
  llvm::DenseMap<const void *, const ClassModel *> Classes;
  llvm::DenseMap<const void *, std::vector<Role>> Roles;
};

/// A member type of the class or its bases, or a template argument by its
/// index; null if there is none.
clang::QualType typeNamed(const clang::CXXRecordDecl *Class,
                          llvm::StringRef Name);

/// The type or variable of a qualified name; null if there is none.
const clang::NamedDecl *findNamed(llvm::StringRef Name,
                                  const clang::ASTContext &Context);

/// Whether a name is one of the alternatives of a model's pattern.
bool fits(llvm::StringRef Alternatives, llvm::StringRef Name);

/// The space that a model names; none for "heap".
std::optional<Space> spaceNamed(llvm::StringRef Name);

/// Without the prefixes and suffixes that macros add.
llvm::StringRef publicName(const clang::NamedDecl &D);

} // namespace launchlint

#endif // LAUNCHLINT_MODELS_MODELTABLE_H
