//===- Merger.cpp - Adds the lint's results to clangd's -------------------===//
//
// Protocol/Messages.h describes the results.
//
//===----------------------------------------------------------------------===//

#include "Merger.h"
#include "Protocol/Channel.h"

using namespace llvm;

namespace launchlint {

using Position = std::pair<int64_t, int64_t>;

static Position positionOf(const json::Object &Root, ArrayRef<StringRef> Path) {
  const json::Object &Place = asObject(memberOf(Root, Path));
  return {Place.getInteger("line").value_or(-1),
          Place.getInteger("character").value_or(-1)};
}

static bool touches(const json::Object &Item, Position Start, Position End) {
  return positionOf(Item, {"range", "start"}) <= End &&
         Start <= positionOf(Item, {"range", "end"});
}

static bool isError(const json::Value &Diagnostic) {
  return asObject(Diagnostic).getInteger("severity") == 1;
}

/// The lint's parse ignores warnings, flags and calls across host and device,
/// and instantiates few templates.
static bool wouldLintSee(const json::Object &Error) {
  StringRef Code = textOf(Error, {"code"});
  return !Code.starts_with("-W") && !Code.starts_with("drv_") &&
         Code != "ref_bad_target" &&
         !textOf(Error, {"message"}).starts_with("In template");
}

bool Merger::areResultsCurrent() const {
  return Results.getInteger("version") == Version;
}

void Merger::forgetResults() {
  for (StringRef Name :
       {"diagnostics", "problem", "actions", "hovers", "parses"})
    Results.erase(Name);
  FalseErrors.clear();
}

json::Object Merger::onDiagnostics(json::Object Params) {
  FromClangd = std::move(Params);
  int64_t Parsed = FromClangd.getInteger("version").value_or(Version);
  FromClangd["version"] = Parsed;
  Texts.erase(Texts.begin(), Texts.lower_bound(Parsed));
  json::Object Own = FromClangd;
  Own["diagnostics"] = withoutFalseErrors();
  return Parsed == Version ? diagnostics().value_or(Own) : Own;
}

json::Array Merger::withoutFalseErrors() const {
  json::Array Kept;
  for (const json::Value &Next : listOf(FromClangd, {"diagnostics"}))
    if (!isError(Next) ||
        !FalseErrors.contains(textOf(asObject(Next), {"message"})))
      Kept.push_back(Next);
  return Kept;
}

void Merger::onResults(json::Object Params) {
  Results = std::move(Params);
  Texts[Results.getInteger("version").value_or(0)] = textOf(Results, {"text"});
}

std::optional<json::Object> Merger::diagnostics() {
  std::optional<int64_t> Parsed = FromClangd.getInteger("version");
  auto Text = Parsed ? Texts.find(*Parsed) : Texts.end();
  if (!areResultsCurrent() ||
      (Parsed != Version &&
       (Text == Texts.end() || Text->second != textOf(Results, {"text"}))))
    return std::nullopt;

  if (Results.getBoolean("parses") == true) {
    FalseErrors.clear();
    for (const json::Value &Next : listOf(FromClangd, {"diagnostics"}))
      if (isError(Next) && wouldLintSee(asObject(Next)))
        FalseErrors.insert(textOf(asObject(Next), {"message"}));
  }
  json::Array All;
  for (const json::Value &Next : withoutFalseErrors()) {
    json::Value Line = positionOf(asObject(Next), {"range", "start"}).first;
    if (!isError(Next) || !is_contained(listOf(Results, {"dialect"}), Line))
      All.push_back(Next);
  }
  if (const json::Value *Problem = Results.get("problem");
      Problem && none_of(All, isError))
    All.push_back(*Problem);
  append_range(All, listOf(Results, {"diagnostics"}));
  json::Object Params = FromClangd;
  Params["diagnostics"] = std::move(All);
  Params["version"] = Version;
  Params["launchlintDone"] = memberOf(Results, {"done"});
  return Params;
}

void Merger::addActions(const json::Object &Request,
                        json::Value &Result) const {
  const json::Array &Kinds = listOf(Request, {"context", "only"});
  if (!areResultsCurrent() ||
      !(Kinds.empty() || is_contained(Kinds, json::Value("quickfix"))))
    return;
  json::Array All;
  for (const json::Value &Next : listOf(Results, {"actions"}))
    if (touches(asObject(Next), positionOf(Request, {"range", "start"}),
                positionOf(Request, {"range", "end"})))
      All.push_back(memberOf(asObject(Next), {"action"}));
  if (const json::Array *OfClangd = Result.getAsArray())
    append_range(All, *OfClangd);
  Result = std::move(All);
}

void Merger::addHover(const json::Object &Request, json::Value &Result) const {
  Position Place = positionOf(Request, {"position"});
  const json::Array &Hovers = listOf(Results, {"hovers"});
  auto Found = find_if(Hovers, [&](const json::Value &Next) {
    return touches(asObject(Next), Place, Place);
  });
  if (!areResultsCurrent() || Found == Hovers.end())
    return;
  const json::Object &Ours = asObject(*Found);
  json::Object Hover = asObject(Result);
  Hover.try_emplace("range", memberOf(Ours, {"range"}));
  StringRef Before = textOf(Hover, {"contents", "value"});
  std::string Text =
      (Before + (Before.empty() ? "" : "\n\n") + textOf(Ours, {"value"})).str();
  Hover["contents"] = json::Object{{"kind", memberOf(Ours, {"kind"})},
                                   {"value", std::move(Text)}};
  Result = std::move(Hover);
}

} // namespace launchlint
