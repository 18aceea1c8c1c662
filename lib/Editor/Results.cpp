//===- Results.cpp - What is known of an open file ------------------------===//
//
// Where both lints have a finding, the project's fix is offered, as it may know
// more. The project's finding goes as soon as the file's own does.
//
//===----------------------------------------------------------------------===//

#include "Editor/Results.h"
#include "Apply/FixObstacles.h"
#include "Finding/Policy.h"
#include "Fix/Patch.h"
#include "Fix/UploadHeader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

LineChange compareLines(std::string File, StringRef Before, StringRef After) {
  SmallVector<StringRef, 0> Old, New;
  Before.split(Old, '\n');
  After.split(New, '\n');
  unsigned Most = std::min(Old.size(), New.size()), Head = 0, Tail = 0;
  while (Head != Most && Old[Head] == New[Head])
    ++Head;
  while (Head + Tail != Most && Old.rbegin()[Tail] == New.rbegin()[Tail])
    ++Tail;
  return {std::move(File), Head + 1,
          static_cast<unsigned>(Old.size() - Head - Tail),
          static_cast<unsigned>(New.size() - Head - Tail)};
}

FileLint finishFindings(std::vector<Finding> Findings,
                        function_ref<bool(const Finding &)> Matters,
                        ArrayRef<Job> Jobs, ArrayRef<UnitResult> Units,
                        const FileOverlay &Overlay) {
  SourceFiles Texts([&](StringRef Path) {
    auto Unsaved = Overlay.find(Path.str());
    return Unsaved == Overlay.end() ? readFile(Path) : Unsaved->second;
  });
  erase_if(Findings, [&](const Finding &F) { return !Matters(F); });
  PolicyFilter Filter(Texts, {});
  FileLint Lint;
  if (Error Problem = Filter.apply(Findings)) {
    Lint.Faults.push_back({{}, toString(std::move(Problem))});
    return Lint;
  }
  for (CommentProblem &Problem : Filter.unmatchedBlocks())
    Lint.Faults.push_back({Problem.Where, Problem.Message});

  auto TextOf = [&](StringRef Path) {
    return Texts.exists(Path) ? std::optional(Texts.get(Path).bytes())
                              : std::nullopt;
  };
  FixObstacles Obstacles(Jobs, Units, TextOf);
  for (Finding &F : Findings) {
    if (!F.Remedy)
      continue;
    if (std::string Why = Obstacles.find(F); !Why.empty()) {
      withhold(F, Why);
      continue;
    }
    shareUploadHeader(&*F.Remedy,
                      [&](StringRef Path) { return Texts.exists(Path); });
    adoptLineEnds(*F.Remedy, TextOf);
  }
  Lint.Findings = std::move(Findings);
  return Lint;
}

const Location *placeIn(StringRef File, const Finding &F) {
  if (F.Where.File == File)
    return &F.Where;
  for (const Note &Step : F.Notes)
    if (Step.Where.File == File)
      return &Step.Where;
  return nullptr;
}

static const Finding *findSame(ArrayRef<Finding> List, const Finding &F) {
  const auto *Same = find_if(List, [&](const Finding &Other) {
    return Other.Id == F.Id && Other.Where == F.Where &&
           Other.Subject == F.Subject;
  });
  return Same == List.end() ? nullptr : Same;
}

void Results::setOwn(FileLint Lint) {
  erase_if(FromProject, [&](const Finding &F) {
    return findSame(Own.Findings, F) && !findSame(Lint.Findings, F);
  });
  Own = std::move(Lint);
}

void Results::setFromProject(std::vector<Finding> Findings,
                             ArrayRef<LineChange> Since, bool IsWhole) {
  Results Moved;
  Moved.FromProject = std::move(Findings);
  for (const LineChange &Change : Since)
    Moved.follow(Change);
  FromProject = std::move(Moved.FromProject);
  Refuted.clear();
  // These two rest on what is not seen, which other files may show.
  for (const Finding &F : Own.Findings)
    if (IsWhole && Since.empty() && !findSame(FromProject, F) &&
        is_contained({Check::HostObject, Check::DivergentRead}, F.Id))
      Refuted.push_back(F);
}

bool Results::follow(const LineChange &Change) {
  bool IsConcerned = false;
  auto IsLost = [&](Location &Where) {
    if (Where.File != Change.File)
      return false;
    IsConcerned = true;
    if (Where.Line < Change.First + Change.Removed)
      return Where.Line >= Change.First;
    Where.Line += Change.Added - Change.Removed;
    return false;
  };
  auto IsNoteLost = [&](Note &Step) { return IsLost(Step.Where); };
  for (std::vector<Finding> *List : {&Own.Findings, &FromProject, &Refuted})
    erase_if(*List, [&](Finding &F) {
      bool WasConcerned = std::exchange(IsConcerned, false);
      bool Lost = IsLost(F.Where) || any_of(F.MacroLocations, IsLost) ||
                  any_of(F.Notes, IsNoteLost);
      IsConcerned |= F.Remedy && any_of(F.Remedy->Edits, [&](const Edit &Part) {
                       return Part.File == Change.File;
                     });
      if (IsConcerned)
        F.Remedy.reset();
      IsConcerned |= WasConcerned;
      return Lost;
    });
  erase_if(Own.Faults, IsNoteLost);
  erase_if(Own.Hovers, [&](Hover &Next) { return IsLost(Next.Where); });
  return IsConcerned;
}

std::vector<const Finding *> Results::findings() const {
  std::vector<const Finding *> Shown;
  for (const Finding &F : Own.Findings)
    if (const Finding *Same = findSame(FromProject, F); Same && Same->Remedy)
      Shown.push_back(Same);
    else if (!findSame(Refuted, F))
      Shown.push_back(&F);
  for (const Finding &F : FromProject)
    if (!findSame(Own.Findings, F))
      Shown.push_back(&F);
  return Shown;
}

} // namespace launchlint
