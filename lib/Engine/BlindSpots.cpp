//===- BlindSpots.cpp - The words for what was not seen -------------------===//
//
// Reports carry the reasons, so those never change.
//
//===----------------------------------------------------------------------===//

#include "Engine/BlindSpots.h"
#include "llvm/Support/ErrorHandling.h"

namespace launchlint {

constexpr const char *AddModel =
    "describe what it does under 'models' in the settings";
constexpr const char *RaiseBudget =
    "raise 'work-budget', or split the function";

static std::string nameOf(const Program &Code, FunctionRef F) {
  const std::string &Name = Code.declaration(F).Name;
  return Name.empty() ? "a function" : "'" + Name + "'";
}

BlindSpot describeGap(const Program &Code, const Gap &Found) {
  Location Where = Code.locate(Found.Place);
  std::string Name = nameOf(Code, Found.Subject);
  switch (Found.Kind) {
  case Gap::Type::WorkBudget:
    return {Where, "work-budget",
            Name + " ran past the work budget, and the rest of it was skipped",
            RaiseBudget};
  case Gap::Type::NotEntered:
    return {Where, "not-followed",
            "no steps were left to follow this call of " + Name +
                " with its arguments",
            RaiseBudget};
  case Gap::Type::Depth:
    return {Where, "depth",
            "this call of " + Name + " is nested too deeply to follow",
            AddModel};
  case Gap::Type::Recursion:
    return {Where, "recursion",
            "this recursive call of " + Name + " was not followed", AddModel};
  case Gap::Type::Construct:
    return {Where, "construct",
            Name + " was skipped from " + Found.Detail + " on",
            "move that into a function of its own"};
  case Gap::Type::Unsettled:
    return {Where, "loop",
            "a loop in " + Name +
                " did not settle, and its later rounds were skipped",
            "move the loop's body into a function of its own"};
  case Gap::Type::OtherPass:
    return {Where, "other-pass",
            Name + " was skipped from here, where it depends on __CUDA_ARCH__",
            "move that part into a function of its own"};
  case Gap::Type::NoBody:
    return {Where, "no-body",
            "device code passes memory that it may not be able to use to " +
                Name + ", whose body is out of sight",
            "add the file that defines it to the run"};
  case Gap::Type::NoModel:
    return {Where, "no-model",
            "host code in " + Name + " hands device memory to " +
                (Found.Detail.empty() ? "the standard library"
                                      : "'" + Found.Detail + "'") +
                ", and what that does with it is not followed",
            "check that the host does not use the memory that way"};
  case Gap::Type::FromKernel:
    return {Where, "other-writer",
            "host code in " + Name +
                " follows a pointer that a kernel may have written",
            "check that it points to memory that the host can use"};
  case Gap::Type::InGraph:
    return {Where, "undecided",
            "this callback would misuse memory if the graph ran now",
            "check that it uses only memory that the host can use by then"};
  case Gap::Type::UndecidedOnHost:
    return {
        Where, "undecided",
        "host code in " + Name +
            " may use device memory, but that is not certain",
        "check that this is reached only with memory that the host can use"};
  case Gap::Type::Undecided:
    return {
        Where, "undecided",
        "kernel " + Name + " may use " +
            (Found.Detail.empty() ? "a pointer" : "'" + Found.Detail + "'") +
            " while that is null, unset, freed or the host's, but that is not "
            "certain",
        "check that it points to memory of the device whenever the kernel uses "
        "it"};
  }
  llvm_unreachable("unknown gap");
}

BlindSpot describeUntraced(const Program &Code, const Location &Launch,
                           const Function &Kernel, const std::string &Path,
                           Cause Why) {
  std::string Pointer = "'" + Path + "' of kernel '" + Kernel.Name + "' ";
  std::string Name = nameOf(Code, Why.Subject);
  const char *Simplify =
      "keep pointers to each kind of memory in variables of their own";
  switch (Why.Kind) {
  case Reason::Caller:
    if (Why.Subject && Code.declaration(Why.Subject).is(Function::IsKernel))
      return {Launch, "caller",
              Pointer + "is passed on by kernel " + Name +
                  ", whose own launches are counted apart",
              ""};
    return {Launch, "caller",
            Pointer + "comes from a caller" +
                (Why.Subject ? " of " + Name : "") + " that is not in this run",
            "add the files that call it to the run"};
  case Reason::NotSet:
    return {Launch, "global",
            Pointer + "comes from a global that nothing was seen to set",
            "check that it is set before the launch"};
  case Reason::Blank:
    return {Launch, "unwritten",
            Pointer + "lies in memory that nothing was seen to write",
            "check that it is set before a kernel reads it"};
  case Reason::NoBody:
    if (Why.Subject && Code.declaration(Why.Subject).is(Function::IsLibrary))
      return {Launch, "no-body",
              Pointer + "comes from " + Name +
                  ", which is a library's and has no model",
              AddModel};
    if (!Why.Subject)
      return {Launch, "no-body",
              Pointer + "may have been set by code that is not followed, such "
                        "as a callback",
              "if that code is in another file, add the file to the run"};
    return {Launch, "no-body",
            Pointer + "comes from " + Name + ", whose body is out of sight",
            std::string("add the file that defines it to the run, or ") +
                AddModel};
  case Reason::GaveUp:
    return {Launch, "gave-up",
            Pointer + "comes from " + Name + ", where the analysis gave up",
            AddModel};
  case Reason::TooManyAlternatives:
    return {Launch, "alternatives",
            Pointer + "has too many alternatives to follow", Simplify};
  case Reason::Unsettled:
    return {Launch, "loop",
            Pointer + "is changed by a loop in too many ways to follow",
            Simplify};
  case Reason::Kernel:
    return {Launch, "other-writer",
            Pointer + "may have been written by a kernel", ""};
  case Reason::OtherWriter:
    return {Launch, "other-writer",
            Pointer + "may have been written by a handler or another thread",
            ""};
  case Reason::Discarded:
    return {Launch, "discarded",
            Pointer + "may have been freed by a change to its container",
            "check that the memory is still alive, or fetch the pointer again"};
  case Reason::NotFollowed:
    return {Launch, "computed",
            Pointer + "is computed or stored in a way that is not followed",
            ""};
  }
  llvm_unreachable("unknown reason");
}

} // namespace launchlint
