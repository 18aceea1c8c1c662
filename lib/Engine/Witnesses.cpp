//===- Witnesses.cpp - Follows one particular thread of a kernel ----------===//
//
// With its indices known, a thread's addresses are mostly exact. That shows
// which bytes a kernel surely uses, where the arbitrary thread shows which it
// may use. A witness raises no event and leaves no trace.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

Value Interpreter::indexOfWitness(const Node &N) {
  if (N.axis() || !Witnessed->Thread)
    return Pool.number(0);
  const Term &Width = Pool[Launch->Shape.Block.front()];
  if (!Width.is(Type::Number) || Width.number() <= 0)
    return Pool.unknown(Traits::Opaque);
  return Pool.number(N.extent() == Extent::ThreadIndex
                         ? Witnessed->Thread % Width.number()
                         : Witnessed->Thread / Width.number());
}

std::vector<Touch> Interpreter::witness(const QueuedWork &Queued,
                                        int64_t Thread) {
  const Function &Kernel = Code.signature(Queued.Kernel);
  const Term &Blocks = Pool[Queued.Shape.Grid.front()],
             &Width = Pool[Queued.Shape.Block.front()];
  // A wrapper's grid is its count.
  int64_t PerBlock = Kernel.is(Function::IsWrapper) ? 1
                     : Width.is(Type::Number)       ? Width.number()
                                                    : 0;
  bool Exists = !Thread ||
                (PerBlock > 0 &&
                 (Blocks.is(Type::Number) ? Thread / PerBlock < Blocks.number()
                                          : Thread < PerBlock && PerBlock > 1));
  if (!Exists || !Kernel.is(Function::HasBody) || !isRunning())
    return {};
  Witness Own = {Thread};
  llvm::SaveAndRestore Watching(Witnessed, &Own);
  llvm::SaveAndRestore Then(Memory.Now, Queued.Before);
  llvm::SaveAndRestore Counter(Pool.LastCompared);
  llvm::SaveAndRestore Unnoted(Summarizes, false);
  llvm::SaveAndRestore Done(Did);
  ActiveLaunch Active = beginLaunch(Queued.Kernel, Queued.Site, Queued.Shape);
  Active.Passed = Queued.Passed;
  llvm::SaveAndRestore Scope(Launch, &Active);
  runKernel();
  return std::move(Own.Touched);
}

void Interpreter::noteTouch(Value Address, const Node &N, bool Writes) {
  Leaves Targets = Memory.targets(Address);
  if (Targets.size() != 1 || !Pool[Targets.front().Item].is(Type::Pointer))
    return;
  // Data may be anything, and a count is taken to let the first thread in.
  Condition Needed = Logic.simplify(Memory.Now.Path, Launch->Path);
  Condition Counts = Always;
  auto IsData = [&](const Test &T) {
    auto WasRead = [&](Value V) {
      return (Pool[V].traits() & Traits::Data) && !Pool[V].is(Type::Choice);
    };
    return WasRead(T.Left) || WasRead(T.Right);
  };
  llvm::SmallVector<Test, 2> Bounds;
  Logic.dependsOn(Needed, [&](uint32_t, const Test &T) {
    if (T.IsBound && !Witnessed->Thread && !IsData(T) &&
        Pool[T.Left].isNumber(0))
      Bounds.push_back(T);
    else if (!T.IsBound && T.Left && !Witnessed->Thread &&
             Pool[T.Right].isNumber(0) &&
             llvm::is_contained(Launch->Passed, T.Left) &&
             Pool[T.Left].isUnknown() && T.Kind == Traits::Free)
      Bounds.push_back(T);
    return false;
  });
  for (const Test &T : Bounds)
    Counts = Logic.both(Counts, T.IsBound ? Pool.compare(Operator::Less, T.Left,
                                                         T.Right, T.IsUnsigned)
                                          : Pool.isTrue(T.Left));
  Needed = Logic.forSome(Logic.simplify(Needed, Counts),
                         [&](uint32_t, const Test &T) { return IsData(T); });
  if (Needed != Always)
    return;

  const Term &At = Pool[Targets.front().Item];
  PlaceRef Place = placeOf(N);
  for (size_t Level = Frames.size() - 1;
       Level > Launch->Depth && Code.place(Place).InSystemHeader; --Level)
    Place = Calls[Frames[Level].Call].Site;
  Witnessed->Touched.push_back(
      {At.object(),
       At.position().Stride ? std::nullopt
                            : std::optional(At.position().Offset),
       N.Code == Op::Transfer ? 0 : N.Size, Writes, N.Flags, Place});
}

} // namespace launchlint
