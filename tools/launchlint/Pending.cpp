// Lets the command link until the other subcommands have landed.
#include "Commands.h"
namespace launchlint {
[[gnu::weak]] ExitStatus runMerge(const Invocation &) { return fail(llvm::createStringError("merge has not landed")); }
[[gnu::weak]] ExitStatus runExplain(const Invocation &) { return fail(llvm::createStringError("explain has not landed")); }
[[gnu::weak]] llvm::Error confirmIfAsked(const Invocation &, llvm::ArrayRef<Job>, llvm::ArrayRef<UnitResult>, std::vector<Finding> &) { return llvm::Error::success(); }
[[gnu::weak]] llvm::Error fixIfAsked(const Invocation &, llvm::ArrayRef<Job>, llvm::ArrayRef<UnitResult>, std::vector<Finding> &) { return llvm::Error::success(); }
} // namespace launchlint
