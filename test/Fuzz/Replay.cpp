//===- Replay.cpp - Stands in for libFuzzer -------------------------------===//
//
// Takes libFuzzer's folders, -runs and -seed. It has no coverage to guide it,
// so it only cuts, splices and damages the inputs that it is given.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include <random>
#include <string>
#include <vector>

using namespace llvm;

extern "C" int LLVMFuzzerInitialize(int *Count, char ***Words);
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

static void damage(std::string &Text, StringRef Donor, std::mt19937 &Random) {
  size_t At = Random() % (Text.size() + 1);
  size_t Length = Random() % 16;
  switch (Random() % 4) {
  case 0:
    Text.resize(At);
    break;
  case 1:
    Text.erase(At, Length);
    break;
  case 2:
    Text.insert(At, 1, static_cast<char>(Random()));
    break;
  default:
    Text.insert(At, Donor.substr(Random() % (Donor.size() + 1), Length).str());
  }
}

int main(int Count, char **Words) {
  LLVMFuzzerInitialize(&Count, &Words);
  unsigned Runs = 0;
  unsigned Seed = 1;
  std::vector<std::string> Inputs;
  for (StringRef Word : ArrayRef(Words, Count).drop_front()) {
    std::error_code Failed;
    if (Word.consume_front("-runs="))
      to_integer(Word, Runs);
    else if (Word.consume_front("-seed="))
      to_integer(Word, Seed);
    else
      for (sys::fs::directory_iterator It(Word, Failed), End;
           It != End && !Failed; It.increment(Failed))
        if (auto File = MemoryBuffer::getFile(It->path()))
          Inputs.push_back((*File)->getBuffer().str());
  }
  if (Inputs.empty()) {
    errs() << "launchlint-fuzz: no inputs\n";
    return 2;
  }

  sort(Inputs);
  std::mt19937 Random(Seed);
  for (size_t Run = 0; Run < Inputs.size() + Runs; ++Run) {
    std::string Text = Inputs[Run % Inputs.size()];
    for (unsigned Left = Run < Inputs.size() ? 0 : 1 + (Random() % 4); Left;
         --Left)
      damage(Text, Inputs[Random() % Inputs.size()], Random);
    LLVMFuzzerTestOneInput(StringRef(Text).bytes_begin(), Text.size());
  }
  errs() << "Done " << Runs << " runs\n";
}
