//===- Json.cpp - Our own JSON, and GitLab's ------------------------------===//
//
// docs/formats.md describes both. Members may be added to our JSON within a
// version; removing one or changing its meaning needs a new version.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/JSON.h"
#include "Config/Text.h"
#include "Report/Paths.h"
#include "Report/Report.h"
#include "Support/BuildInfo.h"

using namespace llvm;

namespace launchlint {

static constexpr unsigned JsonVersion = 1;

namespace {

class JsonPrinter {
public:
  JsonPrinter(const Report &Outcome, raw_ostream &OS)
      : Outcome(Outcome), J(OS, 2) {}

  void print() {
    J.object([&] {
      J.attribute("version", JsonVersion);
      J.attributeObject("tool", [&] {
        J.attribute("name", "launchlint");
        J.attribute("version", LAUNCHLINT_VERSION);
      });
      objects("findings", Outcome.Items,
              [&](const ReportItem &Item) { printItem(Item); });
      objects("failures", Outcome.Failures, [&](const Failure &Problem) {
        printFile(Problem.File);
        J.attribute("message", toUtf8(Problem.Message));
        J.attributeArray("details", [&] {
          for (const std::string &Detail : Problem.Details)
            J.value(toUtf8(Detail));
        });
      });
      objects("differences", Outcome.Differences,
              [&](StringRef Text) { J.attribute("message", toUtf8(Text)); });
      J.attributeObject("coverage", [&] { printCoverage(Outcome.Seen); });
      objects("staleBaselineEntries", Outcome.Stale, [&](const Identity &Id) {
        J.attribute("file", Id.File);
        J.attribute("function", Id.Function);
        J.attribute("check", Id.Check);
        J.attribute("subject", Id.Subject);
      });
      J.attributeObject("summary", [&] {
        J.attribute("files", Outcome.FilesAnalysed);
        J.attribute("suppressed", Outcome.Suppressed);
        J.attribute("preexisting", Outcome.Preexisting);
        J.attribute("inBaseline", Outcome.InBaseline);
      });
    });
  }

private:
  template <class Range, class Printer>
  void objects(StringRef Key, const Range &Items, Printer Print) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { Print(Item); });
    });
  }

  void printFile(StringRef File) {
    if (!File.empty())
      J.attribute("file", toUtf8(relativeTo(Outcome.Root, File)));
  }

  void printLocation(const Location &Where) {
    if (!Where.isValid())
      return;
    printFile(Where.File);
    J.attribute("line", Where.Line);
    J.attribute("column", Where.Column);
  }

  void printCoverage(const Coverage &Seen) {
    J.attribute("launches", Seen.Launches);
    J.attribute("pointers", Seen.Pointers);
    J.attribute("traced", Seen.traced());
    auto Print = [&](const BlindSpot &Spot) {
      printLocation(Spot.Where);
      J.attribute("reason", Spot.Reason);
      J.attribute("message", toUtf8(Spot.Message));
      J.attribute("advice", Spot.Advice);
    };
    objects("gaps", Seen.Gaps, Print);
    objects("untraced", Seen.Untraced, Print);
  }

  void printItem(const ReportItem &Item) {
    const Finding &F = Item.What;
    J.attribute("check", Item.Kind->Name);
    J.attribute("severity", severityName(F.Level));
    printLocation(F.Where);
    J.attribute("message", toUtf8(F.Message));
    J.attribute("subject", toUtf8(F.Subject));
    J.attribute("fingerprint", Item.Fingerprint);
    objects("notes", F.Notes, [&](const Note &Detail) {
      printLocation(Detail.Where);
      J.attribute("message", toUtf8(Detail.Message));
      J.attribute("flowStep", Detail.IsFlowStep);
    });
    if (!F.Remedy)
      return;
    J.attributeObject("fix", [&] {
      J.attribute("description", toUtf8(F.Remedy->Description));
      J.attribute("automatic", F.Remedy->Automatic);
      objects("edits", F.Remedy->Edits, [&](const Edit &Change) {
        printFile(Change.File);
        J.attribute("offset", Change.Offset);
        J.attribute("length", Change.Length);
        J.attribute("text", toUtf8(Change.Text));
      });
    });
  }

  const Report &Outcome;
  json::OStream J;
};

} // namespace

void printJson(const Report &Outcome, raw_ostream &OS) {
  JsonPrinter(Outcome, OS).print();
  OS << '\n';
}

static StringRef gitLabSeverity(const ReportItem &Item) {
  if (Item.What.Level == Severity::Warning)
    return Item.Kind->IsBug ? "major" : "minor";
  return Item.What.Level == Severity::Error ? "critical" : "info";
}

void printGitLab(const Report &Outcome, raw_ostream &OS) {
  json::Array Issues;
  auto Add = [&](StringRef Check, StringRef Message, StringRef Level,
                 const Location &Where, const std::string &Fingerprint) {
    Issues.push_back(json::Object{
        {"check_name", Check.str()},
        {"description", printable(Message)},
        {"fingerprint", Fingerprint},
        {"severity", Level},
        {"location",
         json::Object{{"path", toUtf8(relativeTo(Outcome.Root, Where.File))},
                      {"lines", json::Object{{"begin", Where.Line}}}}}});
  };
  for (const ReportItem &Item : Outcome.Items)
    Add(Item.Kind->id(), Item.What.Message, gitLabSeverity(Item),
        Item.What.Where, Item.Fingerprint);

  // The widget reads an empty report as "all fixed", so failures are issues.
  std::vector<Identity> Failed;
  for (const Failure &Problem : Outcome.Failures)
    Failed.push_back(
        {{relativeTo(Outcome.Root, Problem.File).str()}, "not-analysed"});
  for (const auto &[Problem, Fingerprint] :
       zip(Outcome.Failures, fingerprints(Failed)))
    Add("launchlint-not-analysed", "not analysed whole: " + Problem.Message,
        "blocker", {Problem.File.empty() ? "." : Problem.File, 1}, Fingerprint);
  json::OStream(OS, 2).value(std::move(Issues));
  OS << '\n';
}

} // namespace launchlint
