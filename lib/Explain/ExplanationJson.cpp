//===- ExplanationJson.cpp - explain for programs -------------------------===//
//
// Keys may be added within a version; one that is removed or changes its
// meaning raises it.
//
//===----------------------------------------------------------------------===//

#include "Config/Text.h"
#include "Explain/Explanation.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace launchlint {

constexpr int Version = 1;

template <class Range, class Function>
static json::Array arrayOf(const Range &Items, Function Convert) {
  json::Array Result;
  for (const auto &Item : Items)
    Result.push_back(Convert(Item));
  return Result;
}

static json::Value place(const Location &Where) {
  if (!Where.isValid())
    return nullptr;
  return json::Object{{"file", toUtf8(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

static json::Object variable(const ValueDescription &Value) {
  return json::Object{{"name", toUtf8(Value.Name)},
                      {"type", toUtf8(Value.Type)},
                      {"location", place(Value.Where)},
                      {"size", Value.Size},
                      {"alignment", Value.Alignment}};
}

static json::Object slot(const ValueDescription &Value) {
  json::Object Result = variable(Value);
  Result["offset"] = Value.Offset;
  Result["padding"] = Value.Padding;
  return Result;
}

static json::Object parameter(const ParamDescription &Param) {
  json::Object Result = slot(Param.Value);
  Result["residence"] = Param.Lives == Residence::InPlace  ? "in-place"
                        : Param.Lives == Residence::Copied ? "copied"
                                                           : "unknown";
  Result["reason"] = toUtf8(Param.Reason);
  Result["reasonLocation"] = place(Param.ReasonWhere);
  Result["gridConstant"] = Param.IsAnnotated;
  Result["lambda"] = place(Param.Lambda);
  Result["members"] = arrayOf(Param.Members, [](const ValueDescription &Value) {
    json::Object Member = slot(Value);
    Member["kind"] = Value.Detail == "copy" || Value.Detail == "reference"
                         ? "capture-by-" + Value.Detail
                         : Value.Detail;
    return Member;
  });
  return Result;
}

static json::Value orNull(unsigned Number) {
  return Number ? json::Value(Number) : json::Value(nullptr);
}

static json::Value size(int64_t Size) {
  return Size == LaunchSizes::Unknown ? json::Value(nullptr)
                                      : json::Value(Size);
}

static json::Object limits(const Explanation &Next) {
  return json::Object{
      {"grid", arrayOf(MaxGridSize, size)},
      {"block", arrayOf(MaxBlockSize, size)},
      {"threadsPerBlock", Next.threadLimit()},
      {"shared", DefaultSharedBytes},
      {"sharedWithOptIn", orNull(Next.GPU.oldest().maxSharedBytes())}};
}

static json::Object launch(const LaunchReport &Launch) {
  return json::Object{
      {"location", place(Launch.Where)},
      {"threadsPerBlock", orNull(Launch.Sizes.threadsPerBlock())},
      {"grid", arrayOf(Launch.Sizes.Grid, size)},
      {"block", arrayOf(Launch.Sizes.Block, size)},
      {"dynamicShared", size(Launch.Sizes.SharedBytes)},
      {"arguments", arrayOf(Launch.Arguments, [](const ArgumentReport &Value) {
         return json::Object{{"path", toUtf8(Value.Path)},
                             {"memory", Value.Memory},
                             {"origin", toUtf8(Value.OriginText)},
                             {"originLocation", place(Value.Origin)}};
       })}};
}

static json::Value compiled(const Explanation &Next) {
  if (!Next.Compiled)
    return nullptr;
  const KernelEvidence &Found = *Next.Compiled;
  const ResourceUsage &Usage = Found.Before.Usage;
  return json::Object{
      {"compiler", StringRef(Found.Compiler).lower()},
      {"arch", Found.GPU.name()},
      {"registers", Usage.Registers},
      {"frame", Usage.Frame},
      {"frameWithFix", Found.After ? Found.After->Usage.Frame : Usage.Frame},
      {"spillStores", Usage.SpillStores},
      {"spillLoads", Usage.SpillLoads},
      {"shared", Usage.Shared},
      {"registerFile", Found.registerFile()},
      {"largestBlock", Found.largestBlock()},
      {"blocks", arrayOf(Next.blockSizes(), [&](unsigned Threads) {
         return json::Object{{"threads", Threads},
                             {"registers", Usage.Registers * Threads},
                             {"fits", Threads <= Found.largestBlock()}};
       })}};
}

static json::Object kernel(const Explanation &Next) {
  const KernelDescription &Kernel = Next.Kernel;
  return json::Object{{"name", toUtf8(Kernel.Name)},
                      {"instance", toUtf8(Kernel.InstanceName)},
                      {"location", place(Kernel.Where)},
                      {"arch", Next.GPU.oldest().name()},
                      {"archAssumed", Next.GPU.Assumed},
                      {"memory", Next.paramMemory()},
                      {"total", Kernel.Total},
                      {"limit", Next.Limit},
                      {"launchLimits", limits(Next)},
                      {"hasBody", Kernel.HasBody},
                      {"parameters", arrayOf(Kernel.Params, parameter)},
                      {"launches", arrayOf(Next.Launches, launch)},
                      {"shared", arrayOf(Kernel.Shared, variable)},
                      {"locals", arrayOf(Kernel.Locals,
                                         [](const ValueDescription &Value) {
                                           json::Object Local = variable(Value);
                                           Local["reason"] =
                                               toUtf8(Value.Detail);
                                           return Local;
                                         })},
                      {"compiled", compiled(Next)}};
}

void printExplanationsAsJson(ArrayRef<Explanation> Kernels, raw_ostream &OS) {
  OS << formatv("{0:2}\n", json::Value(json::Object{
                               {"version", Version},
                               {"kernels", arrayOf(Kernels, kernel)}}));
}

} // namespace launchlint
