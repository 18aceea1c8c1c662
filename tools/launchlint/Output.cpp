//===- Output.cpp - Where and how results are printed ---------------------===//
//
// Results go to standard output; errors and the summary go to standard error.
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "Commands.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace launchlint {

static cl::opt<Format> FormatOption(
    "format", cl::desc("How findings are printed"), cl::init(Format::Text),
    cl::values(clEnumValN(Format::Text, "text", "As Clang prints them"),
               clEnumValN(Format::Json, "json", "Versioned JSON")),
    cl::cat(optionCategory()), cl::sub(cl::SubCommand::getAll()));

Format outputFormat() { return FormatOption; }

bool useColor() { return WithColor(outs()).colorsEnabled(); }

} // namespace launchlint
