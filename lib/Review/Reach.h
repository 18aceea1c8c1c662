//===- Reach.h - What a file may touch, judged without parsing ------------===//
//
// With a cold cache nothing is known about a project's files. Their tokens
// still show which headers they may read and which functions they may call or
// define. Every answer errs towards too many files, which costs only a parse.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_REACH_H
#define LAUNCHLINT_REVIEW_REACH_H

#include "Commands/Includes.h"
#include "Commands/Job.h"
#include "Finding/Outline.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include <set>
#include <string>
#include <vector>

namespace launchlint {

/// Whether the text registers host memory or replaces operator new, either of
/// which bears on pointers in files that have no other link to it.
bool sharesHostMemory(llvm::StringRef Text);

/// Each answer has one bit a job.
class Reach {
public:
  explicit Reach(llvm::ArrayRef<Job> Jobs);

  bool isRead(llvm::StringRef File) const { return Readers.contains(File); }
  auto filesRead() const { return Readers.keys(); }
  /// The jobs that read one of the files, or are governed by it as settings.
  llvm::BitVector dependents(const std::set<std::string> &Files);
  /// Name is a function's, without qualifiers.
  llvm::BitVector mayCall(llvm::StringRef Name);
  llvm::BitVector mayDefine(llvm::StringRef Name);
  /// The jobs that may make host memory usable anywhere in the program.
  llvm::BitVector mayShareHostMemory();

private:
  /// For each word, the readers of each file that has it.
  using WordIndex = llvm::StringMap<std::vector<const llvm::BitVector *>>;

  llvm::BitVector mayComputeInclude(llvm::StringRef Header);
  void indexWords();
  void indexFile(const Outline &Shape, const llvm::BitVector &ItsReaders,
                 const llvm::StringSet<> &Macros);
  llvm::BitVector lookUp(const WordIndex &Index, llvm::StringRef Word) const;
  llvm::BitVector mayPaste(llvm::StringRef Name, unsigned Count) const;
  llvm::BitVector mayName(const WordIndex &Index, llvm::StringRef Name);

  llvm::ArrayRef<Job> Jobs;
  size_t NumJobs;
  IncludeScanner Scanner;
  llvm::StringMap<llvm::BitVector> Readers;
  bool IsIndexed = false;
  /// Leaves out plain declarations, which a shared header has of everything.
  WordIndex Mentions;
  WordIndex OutsideBodies;
  /// What may be declared without being defined, as a call to another file
  /// needs.
  WordIndex Imports;
  /// The words in macros' definitions and arguments.
  WordIndex Pieces;
  /// The jobs that use the ## operator, and those that include a macro.
  llvm::BitVector Pasting;
  llvm::BitVector ComputingIncludes;
};

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_REACH_H
