//===- Prelude.cpp - The precompiled header that files share --------------===//
//
// A macro of the command line matters only if the header mentions its name,
// and a search path only if it holds a file that the header includes. A macro
// that matters leads to another header, made with it. Clang's own test of the
// flags is stricter, and is turned off.
//
//===----------------------------------------------------------------------===//

#include "Project/Prelude.h"
#include "Project/Installation.h"
#include "Project/Paths.h"
#include "Project/Precompile.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace launchlint {

void Prelude::apply(clang::CompilerInvocation &Invocation,
                    ParserFiles &Files) const {
  constexpr StringLiteral Path = "/launchlint-prelude.pch";
  Files.addGenerated(Path, Bytes);
  Files.addGenerated(PrecompiledSourcePath, Source);
  clang::PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = Path;
  Options.DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::PCH;
}

/// The macro that a flag defines or undefines, or empty.
static StringRef macroOf(StringRef Flag) {
  if (!Flag.consume_front("-D") && !Flag.consume_front("-U"))
    return {};
  return Flag.take_until([](char C) { return C == '=' || C == '('; });
}

/// The project's own search path that a flag adds, or empty.
static StringRef projectDirectoryOf(StringRef Flag, const Job &Work) {
  if (!Flag.consume_front("-I") && !Flag.consume_front("-isystem") &&
      !Flag.consume_front("-iquote") && !Flag.consume_front("-idirafter"))
    return {};
  bool IsOurs = Flag == fallbackHeaderDirectory() ||
                is_contained(Work.ToolkitIncludes, Flag);
  return IsOurs ? "" : Flag;
}

static bool isProjectInclude(StringRef Flag) {
  return Flag.starts_with("-Wp,-include") ||
         (Flag.consume_front("--include=") && Flag != dialectHeader());
}

void Preludes::provide(const Job &Work, Pass Which, Continuation Next) {
  if (!Work.IsCuda || any_of(Work.ClangFlags, [](StringRef Flag) {
        return Flag.starts_with("--imacros");
      }))
    return Next(nullptr, {});
  // Guessing well saves making a header that then does not fit.
  StringSet<> Macros;
  for (StringRef Flag : Work.ClangFlags)
    if (StringRef Name = macroOf(Flag);
        Name.starts_with("_") || Name.starts_with("CUDA_") || Name == "NDEBUG")
      Macros.insert(Name);
  provide(Work, Which, std::move(Macros), std::move(Next));
}

void Preludes::provide(const Job &Work, Pass Which, StringSet<> Macros,
                       Continuation Next) {
  std::vector<std::string> Flags{flagFor(Which)};
  for (const std::string &Flag : Work.ClangFlags)
    if ((macroOf(Flag).empty() || Macros.contains(macroOf(Flag))) &&
        projectDirectoryOf(Flag, Work).empty() && !isProjectInclude(Flag))
      Flags.push_back(Flag);

  std::string Key = Cache::keyOf("prelude", Flags);
  auto [Entry, IsNew] = Slots.try_emplace(Key);
  Slot &Candidate = Entry->second;
  if (IsNew && !load(Key, Candidate))
    build(Key, std::move(Flags), Candidate);
  auto Choose = [this, &Work, Which, &Candidate, Macros = std::move(Macros),
                 Next = std::move(Next)]() mutable {
    choose(Work, Which, std::move(Macros), Candidate, std::move(Next));
  };
  if (Candidate.IsReady)
    Choose();
  else
    Candidate.Waiting.emplace_back(std::move(Choose));
}

void Preludes::choose(const Job &Work, Pass Which, StringSet<> Macros,
                      Slot &Candidate, Continuation Next) {
  if (Candidate.Header.Bytes.empty())
    return Next(nullptr, {});
  std::vector<std::string> Lists{Candidate.Facts.Files};
  bool NeedsAnother = false;
  for (StringRef Flag : Work.ClangFlags) {
    if (StringRef Name = macroOf(Flag);
        !Name.empty() &&
        binary_search(Candidate.Facts.Identifiers, hashOfIdentifier(Name)))
      NeedsAnother |= Macros.insert(Name).second;
    if (StringRef Directory = projectDirectoryOf(Flag, Work);
        !Directory.empty()) {
      const auto &List = checkDirectory(Candidate, Directory);
      if (!List)
        return Next(nullptr, {});
      Lists.push_back(*List);
    }
  }
  if (NeedsAnother)
    return provide(Work, Which, std::move(Macros), std::move(Next));
  Next(&Candidate.Header, std::move(Lists));
}

const std::optional<std::string> &
Preludes::checkDirectory(Slot &Candidate, StringRef Directory) {
  auto [Entry, IsNew] = Candidate.Directories.try_emplace(Directory);
  if (!IsNew)
    return Entry->second;
  Dependencies Absent;
  for (const std::string &Name : Candidate.Facts.Headers) {
    Absent.push_back({absolutePath(Directory, Name), Dependency::Missing});
    if (!Store.files().exists(Absent.back().Path))
      continue;
    if (Verbose)
      errs() << "launchlint: no precompiled header for files that search "
             << Directory << ", as it has its own '" << Name << "'\n";
    return Entry->second;
  }
  return Entry->second = Store.storeDependencies(Absent);
}

bool Preludes::load(const std::string &Key, Slot &Into) {
  std::optional<Contents> Facts = Store.loadValue<Contents>(Key);
  if (!Facts || !Store.dependenciesHold(Facts->Files))
    return false;
  Into.Loaded = Store.load(Cache::keyOf("pch", Key, Facts->Files));
  if (!Into.Loaded)
    return false;
  Into.Header.Bytes = Into.Loaded->Bytes;
  Into.Facts = std::move(*Facts);
  return Into.IsReady = true;
}

void Preludes::build(const std::string &Key, std::vector<std::string> Flags,
                     Slot &Into) {
  auto Make = [Flags = std::move(Flags), &Into] {
    return toBytes(precompile(Flags, Into.Header.Source));
  };
  auto Done = [this, Key, &Into](Expected<std::string> Bytes) {
    Precompiled Made;
    if (Bytes)
      Made = fromBytes<Precompiled>(*Bytes).value_or(Precompiled());
    else
      Made.Errors = {toString(Bytes.takeError())};
    if (!Made.Bytes.empty()) {
      Into.Facts = {Store.storeDependencies(Made.Files),
                    std::move(Made.Identifiers), std::move(Made.Headers)};
      Into.Built = std::move(Made.Bytes);
      Into.Header.Bytes = Into.Built;
      Store.store(Cache::keyOf("pch", Key, Into.Facts.Files), Into.Built);
      Store.store(Key, toBytes(Into.Facts));
    }
    if (Verbose)
      errs() << "launchlint: "
             << (Made.Errors.empty()
                     ? "precompiled the CUDA headers"
                     : "no precompiled header: " + Made.Errors.front())
             << '\n';
    Into.IsReady = true;
    for (auto &Next : std::exchange(Into.Waiting, {}))
      Next();
  };
  Pool.add(std::move(Make), std::move(Done), /*Urgent=*/true);
}

} // namespace launchlint
