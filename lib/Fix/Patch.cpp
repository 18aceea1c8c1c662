//===- Patch.cpp - Edits applied to text ----------------------------------===//
//
// Each file's edits stay sorted, so a conflict can only be with a neighbour.
//
//===----------------------------------------------------------------------===//

#include "Fix/Patch.h"
#include "llvm/ADT/STLExtras.h"
#include <tuple>

using namespace llvm;

namespace launchlint {

bool sameEdit(const Edit &A, const Edit &B) {
  return std::tie(A.Offset, A.Length, A.File, A.Text) ==
         std::tie(B.Offset, B.Length, B.File, B.Text);
}

bool startsBefore(const Edit &A, const Edit &B) {
  return std::tie(A.File, A.Offset, A.Length) <
         std::tie(B.File, B.Offset, B.Length);
}

std::string withLineEndsOf(StringRef Model, StringRef Text) {
  size_t FirstEnd = Model.find('\n');
  if (FirstEnd == StringRef::npos ||
      !Model.take_front(FirstEnd).ends_with("\r"))
    return Text.str();
  std::string Result;
  for (char C : Text) {
    if (C == '\n' && !StringRef(Result).ends_with("\r"))
      Result += '\r';
    Result += C;
  }
  return Result;
}

static bool collide(const Edit &First, const Edit &Second) {
  return First.Offset == Second.Offset ||
         First.Offset + First.Length > Second.Offset;
}

void adoptLineEnds(
    Fix &Remedy,
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)>
        TextOf) {
  llvm::StringRef Model;
  for (Edit &Change : Remedy.Edits) {
    Model = TextOf(Change.File).value_or(Model);
    Change.Text = withLineEndsOf(Model, Change.Text);
  }
}

bool Patch::add(ArrayRef<Edit> Edits) {
  std::vector<const Edit *> Fresh;
  for (const Edit &New : Edits) {
    if (auto File = Files.find(New.File); File != Files.end()) {
      const std::vector<Edit> &Old = File->second;
      auto Next = lower_bound(Old, New, startsBefore);
      if (Next != Old.end() && sameEdit(*Next, New))
        continue;
      if ((Next != Old.end() && collide(New, *Next)) ||
          (Next != Old.begin() && collide(Next[-1], New)))
        return false;
    }
    Fresh.push_back(&New);
  }
  for (const Edit *New : Fresh) {
    std::vector<Edit> &Old = Files[New->File];
    Old.insert(upper_bound(Old, *New, startsBefore), *New);
  }
  return true;
}

std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits) {
  std::string Result;
  size_t Copied = 0;
  for (const Edit &Change : Edits) {
    Result += Text.slice(Copied, Change.Offset);
    Result += Change.Text;
    Copied = Change.Offset + Change.Length;
  }
  Result += Text.substr(Copied);
  return Result;
}

void moveLocation(Location &Where, StringRef Before, ArrayRef<Edit> Edits) {
  size_t Offset = 0;
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Offset = std::min(Before.find('\n', Offset), Before.size()) + 1;
  Offset += Where.Column - 1;
  ArrayRef<Edit> Earlier = Edits.take_while(
      [&](const Edit &E) { return E.Offset + E.Length <= Offset; });
  if (Earlier.size() < Edits.size())
    Offset = std::min<size_t>(Offset, Edits[Earlier.size()].Offset);
  std::string Head = applyEdits(Before.take_front(Offset), Earlier);
  Where.Line = StringRef(Head).count('\n') + 1;
  Where.Column = Head.size() - (Head.rfind('\n') + 1) + 1;
}

bool moveEdit(Edit &Change, ArrayRef<Edit> Edits) {
  unsigned Offset = Change.Offset;
  for (const Edit &Made : Edits) {
    bool Earlier = startsBefore(Made, Change);
    if (Earlier ? collide(Made, Change) : collide(Change, Made))
      return false;
    if (Earlier)
      Offset = Offset + Made.Text.size() - Made.Length;
  }
  Change.Offset = Offset;
  return true;
}

} // namespace launchlint
