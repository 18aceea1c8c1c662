//===- Prelude.cpp - The precompiled header that files share --------------===//
//
// A macro of the command line matters only if the header mentions its name,
// and a search path only if it holds a file that the header includes. A macro
// that matters leads to another header, made with it. Clang's own test of the
// flags is stricter, and is turned off.
//
//===----------------------------------------------------------------------===//

#include "Run/Prelude.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Source/BuildMacros.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {

/// The macro that a flag defines or undefines, or empty.
static StringRef macroOf(StringRef Flag) {
  if (!Flag.consume_front("-D") && !Flag.consume_front("-U"))
    return {};
  return nameOfMacro(Flag);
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
         (Flag.starts_with("--include=") && !isOwnInclude(Flag));
}

/// A good guess saves making a header that then does not fit.
static bool isLikelyToMatter(StringRef Macro) {
  constexpr StringLiteral Prefixes[] = {
      "NDEBUG",  "__CUDA",       "CUDA_API_",     "_GLIBCXX",
      "_LIBCPP", "_FILE_OFFSET", "__CLANG_RDC__", DeviceMacroPrefix};
  return (Macro.starts_with("_") && Macro.ends_with("_SOURCE")) ||
         any_of(Prefixes, [&](StringRef P) { return Macro.starts_with(P); });
}

static std::vector<std::string> flagsWith(const StringSet<> &Macros,
                                          const Job &Work, Pass Which) {
  std::vector<std::string> Flags;
  if (Work.IsCuda)
    Flags.push_back(flagFor(Which));
  for (const std::string &Flag : Work.ClangFlags) {
    StringRef Name = macroOf(Flag);
    if (Which == Pass::Host && Name.starts_with(DeviceMacroPrefix))
      continue;
    if ((Name.empty() || isLikelyToMatter(Name) || Macros.contains(Name)) &&
        projectDirectoryOf(Flag, Work).empty() && !isProjectInclude(Flag))
      Flags.push_back(Flag);
  }
  return Flags;
}

std::vector<std::string> preludeFlags(const Job &Work, Pass Which) {
  return flagsWith({}, Work, Which);
}

/// From C++20 on, Clang 19 and 20 crash on the standard headers that follow
/// the runtime's precompiled one.
static bool canPrecompile(const Job &Work) {
  return LLVM_VERSION_MAJOR > 20 ||
         none_of(Work.ClangFlags, [](StringRef Flag) {
           return Flag.starts_with("-std=") && Flag.contains("++2");
         });
}

void Preludes::provide(Request Wanted) {
  if (!canPrecompile(*Wanted.Work))
    return finish({std::move(Wanted)});
  // The runtime's headers come before any line of the file.
  if (Wanted.Work->IsCuda)
    Wanted.Choice.insert(Wanted.Choice.begin(), HeaderLayer());
  advance({std::move(Wanted)});
}

void Preludes::finish(Climb State) {
  State.Wanted.Next(State.Reached ? &State.Reached->Header : nullptr,
                    std::move(State.Lists));
}

void Preludes::advance(Climb State) {
  const Request &Wanted = State.Wanted;
  if (State.nextLayer() == Wanted.Choice.size())
    return finish(std::move(State));
  const std::vector<std::string> &Names =
      Wanted.Choice[State.nextLayer()].Names;
  std::vector<std::string> Flags =
      flagsWith(State.Macros, *Wanted.Work, Wanted.Which);
  std::string Key = Cache::keyOf("prelude", Flags, Names,
                                 State.Reached ? State.Reached->Hash : 0);
  auto [Entry, IsNew] = Slots.try_emplace(Key);
  Slot &Candidate = Entry->second;
  if (IsNew) {
    Prelude &Header = Candidate.Header;
    Header.Depth = State.nextLayer();
    if (State.Reached) {
      Header.Base = &State.Reached->Header;
      Header.Headers = Header.Base->Headers;
    }
    append_range(Header.Headers, Names);
    for (StringRef Flag : Flags)
      Header.Macros.insert(macroOf(Flag));
    for (const std::string &Name : Names)
      Header.Source += "#include <" + Name + ">\n";
    if (!load(Key, Candidate))
      build(Key, std::move(Flags),
            Names.empty() ? "the CUDA runtime's headers" : join(Names, ", "),
            Candidate);
  }
  if (Candidate.IsReady)
    tryOn(Candidate, std::move(State));
  else
    Candidate.Waiting.push_back(std::move(State));
}

void Preludes::tryOn(Slot &Candidate, Climb State) {
  const Job &Work = *State.Wanted.Work;
  const HeaderLayer &Layer = State.Wanted.Choice[State.nextLayer()];
  const Sensitivity &Names = Candidate.Facts.Names;
  if (Candidate.Header.Bytes.empty())
    return finish(std::move(State));
  for (auto [Macros, Known] : {std::pair(&Layer.Defined, &Names.Identifiers),
                               std::pair(&Layer.Tested, &Names.AddedMacros)})
    for (const std::string &Macro : *Macros)
      if (binary_search(*Known, hashOfIdentifier(Macro))) {
        log(Work.File + ": its use of '" + Macro +
            "' rules out the shared headers");
        return finish(std::move(State));
      }

  std::vector<std::string> Lists{Candidate.Facts.Files};
  bool NeedsAnother = false;
  for (StringRef Flag : Work.ClangFlags) {
    StringRef Macro = macroOf(Flag);
    if (!Macro.empty() && !Candidate.Header.Macros.contains(Macro) &&
        binary_search(Names.Identifiers, hashOfIdentifier(Macro)))
      NeedsAnother |= State.Macros.insert(Macro).second;
    StringRef Directory = projectDirectoryOf(Flag, Work);
    if (Directory.empty())
      continue;
    const auto &List = checkDirectory(Candidate, Directory);
    if (!List)
      return finish(std::move(State));
    Lists.push_back(*List);
  }
  if (NeedsAnother)
    return advance({std::move(State.Wanted), std::move(State.Macros)});
  State.Reached = &Candidate;
  append_range(State.Lists, Lists);
  advance(std::move(State));
}

const std::optional<std::string> &
Preludes::checkDirectory(Slot &Candidate, StringRef Directory) {
  auto [Entry, IsNew] = Candidate.Directories.try_emplace(Directory);
  if (!IsNew)
    return Entry->second;
  Dependencies Absent;
  for (StringRef Name : Candidate.Facts.Names.Headers) {
    // One missing folder accounts for all the names in it.
    std::string Path = absolutePath(Directory, Name.split('/').first);
    if (Store.files().exists(Path))
      Path = absolutePath(Directory, Name);
    if (Store.files().exists(Path)) {
      log("'" + Path + "' hides a header that would be precompiled");
      return Entry->second;
    }
    if (Absent.empty() || Absent.back().Path != Path)
      Absent.push_back({std::move(Path), Dependency::Missing});
  }
  return Entry->second = Store.storeDependencies(Absent);
}

bool Preludes::load(const std::string &Key, Slot &Into) {
  std::optional<StoredFacts> Facts = Store.loadValue<StoredFacts>(Key);
  if (!Facts || !Store.dependenciesHold(Facts->Files))
    return false;
  Into.Loaded = Store.load(Cache::keyOf("pch", Key, Facts->Files));
  if (!Into.Loaded)
    return false;
  Into.Header.Bytes = Into.Loaded->Bytes;
  Into.Hash = xxh3_64bits(Into.Header.Bytes);
  Into.Facts = std::move(*Facts);
  return Into.IsReady = true;
}

void Preludes::build(const std::string &Key, std::vector<std::string> Flags,
                     const std::string &Contents, Slot &Into) {
  auto Make = [Flags = std::move(Flags), &Into] {
    return toBytes(precompile(Flags, Into.Header));
  };
  auto Done = [this, Key, Contents, &Into](Expected<std::string> Bytes) {
    Precompiled Made;
    if (Bytes)
      Made = fromBytes<Precompiled>(*Bytes).value_or(Precompiled());
    else
      Made.Errors = {toString(Bytes.takeError())};
    if (!Made.Bytes.empty()) {
      Into.Facts = {Store.storeDependencies(Made.Files), std::move(Made.Names)};
      Into.Built = std::move(Made.Bytes);
      Into.Header.Bytes = Into.Built;
      Into.Hash = xxh3_64bits(Into.Built);
      Store.store(Cache::keyOf("pch", Key, Into.Facts.Files), Into.Built);
      Store.store(Key, toBytes(Into.Facts));
    }

    log(Made.Errors.empty()
            ? "precompiled " + Contents + " in " + Pool.timeTaken()
            : "cannot precompile " + Contents + ": " + Made.Errors.front());
    Into.IsReady = true;
    for (; !Into.Waiting.empty(); Into.Waiting.pop_front())
      tryOn(Into, std::move(Into.Waiting.front()));
  };
  Pool.add(std::move(Make), std::move(Done), /*Urgent=*/true);
}

void Preludes::log(const Twine &Message) const {
  if (Verbose)
    errs() << "launchlint: " << Message << '\n';
}

} // namespace launchlint
