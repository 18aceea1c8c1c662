//===- Doctor.cpp - Says what was found, and what to mend -----------------===//
//
// Each line is one thing that a run rests on. The last test is a real parse,
// which shows whether the toolkit, Clang and the C++ library work together.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Config/Configuration.h"
#include "Project/Cache.h"
#include "Project/Installation.h"
#include "Project/Paths.h"
#include "Project/Toolkit.h"
#include "Support/BuildInfo.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace launchlint {
namespace {

class Doctor {
public:
  explicit Doctor(const Invocation &Call)
      : Call(Call),
        Subject(canonicalPath("", Call.Request.Files.empty()
                                      ? "."
                                      : Call.Request.Files.front())) {
    if (sys::fs::is_directory(Subject))
      Subject = absolutePath(Subject, "launchlint-doctor.cu");
  }

  ExitStatus run() {
    good("launchlint", LAUNCHLINT_VERSION " in " + installPrefix());
    bool HasClang = examineClang();
    bool HasToolkit = examineToolkit();
    bool HasSettings = examineSettings();
    if (HasClang && HasToolkit && HasSettings) {
      examineDatabase();
      examineParse();
    }
    examineClangd();
    examineCache();
    return MustMend ? ExitNotAnalysed : ExitClean;
  }

private:
  static void print(StringRef Verdict, StringRef Topic, const Twine &Text) {
    outs() << left_justify(Verdict, 6) << left_justify(Topic, 12) << Text
           << '\n';
  }
  static void good(StringRef Topic, const Twine &Text) {
    print("ok", Topic, Text);
  }
  /// Linting works without it.
  static void note(StringRef Topic, const Twine &Text) {
    print("note", Topic, Text);
  }
  bool mend(StringRef Topic, const Twine &Text) {
    print("mend", Topic, Text);
    MustMend = true;
    return false;
  }

  bool examineClang() {
    if (Error Problem = checkInstallation())
      return mend("LLVM", toString(std::move(Problem)));
    good("LLVM",
         CLANG_VERSION_STRING ", headers in " + clangResourceDirectory());
    return true;
  }

  bool examineToolkit() {
    Expected<Toolkit> Cuda = findToolkit(Call.Request.CudaPath);
    if (!Cuda)
      return mend("toolkit", toString(Cuda.takeError()));
    good("toolkit", "CUDA " + Cuda->Version.name() + " in " + Cuda->Root +
                        ", default target " +
                        Cuda->Version.defaultArch().name());
    std::string Cccl =
        Cuda->CcclInclude.empty() ? Cuda->Include : Cuda->CcclInclude;
    if (sys::fs::exists(Cccl + "/thrust/version.h"))
      good("CCCL", Cccl);
    else
      note("CCCL", "not found; install cuda-cccl to lint Thrust and CUB code");
    if (Cuda->Nvcc.empty())
      note("nvcc", "not found; install it to use --confirm");
    else
      good("nvcc", Cuda->Nvcc);
    return true;
  }

  bool examineSettings() {
    Expected<Configuration> Config =
        loadConfiguration(Subject, Call.Request.Overrides);
    if (!Config)
      return mend("settings", toString(Config.takeError()));
    good("settings", Config->Files.empty()
                         ? ("the defaults; no " + SettingsFileName +
                            " in or above " + sys::path::parent_path(Subject))
                               .str()
                         : join(Config->Files, ", "));
    return true;
  }

  void examineDatabase() {
    JobRequest Request = Call.Request;
    Request.Files.clear();
    if (Request.BuildDirectory.empty())
      Request.BuildDirectory = findDatabase(Subject);
    if (Request.BuildDirectory.empty())
      return note("database",
                  "none found; to lint a project, configure it with "
                  "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON and pass -p BUILD_DIR");
    Expected<std::vector<Job>> Jobs = loadJobs(Request);
    if (!Jobs) {
      mend("database", toString(Jobs.takeError()));
      return;
    }
    auto Cuda = count_if(*Jobs, [](const Job &Work) { return Work.IsCuda; });
    good("database", Request.BuildDirectory + ": " + Twine(Jobs->size()) +
                         " to analyse, " + Twine(Cuda) + " of them CUDA");
    StringSet<> Said;
    for (const Job &Work : *Jobs) {
      if (!Work.Problem.empty() && Said.insert(Work.Problem).second)
        mend("database", Work.File + ": " + Work.Problem);
      if (!sys::fs::exists(Work.File) && Said.insert("missing").second)
        mend("database",
             Work.File + " does not exist; build or configure again");
      for (const std::string &Flag : Work.UnknownFlags)
        if (Said.insert(Flag).second)
          note("database", "the unknown flag '" + Flag + "' is skipped");
    }
  }

  void examineParse() {
    Job Trial;
    Trial.Directory = "/";
    Trial.File = "/launchlint-doctor.cu";
    if (Error Problem =
            translateCommand({Trial.Directory, Trial.File, {}},
                             {Call.Request.CudaPath, {}, Call.Request.Flags})
                .moveInto(static_cast<Translation &>(Trial))) {
      mend("parse", toString(std::move(Problem)));
      return;
    }
    RunOptions Options = Call.Run;
    Options.Overlay[Trial.File] = "#include <vector>\n"
                                  "__global__ void kernel(int *p) { *p = 1; }\n"
                                  "void run(int *p) { kernel<<<1, 1>>>(p); }\n";
    std::vector<std::string> Errors =
        analyzeJobs(Trial, Options).front().Errors;
    if (Errors.empty())
      good("parse", "a small CUDA program parses");
    else
      mend("parse", Errors.front() +
                        "; check that g++ and the toolkit's runtime and crt "
                        "headers are installed");
  }

  static void examineClangd() {
    std::string Launcher = installPrefix() + "/bin/launchlint-clangd";
    if (!sys::fs::can_execute(Launcher))
      return note("clangd", "launchlint-clangd is not installed beside this "
                            "program; editors need it");
    ToolOutput Answer = runTool({Launcher, "--version"});
    SmallVector<StringRef> Lines;
    SplitString(Answer.Text, Lines, "\n");
    if (!Answer.Succeeded)
      return note("clangd", Lines.empty() ? Launcher + " does not start"
                                          : join(Lines, " "));
    Lines.truncate(std::min<size_t>(Lines.size(), 2));
    good("clangd", join(Lines, "; "));
  }

  void examineCache() const {
    Cache Store(Call.Run);
    if (!Store.isEnabled())
      return note("cache", "off; every run parses every file");
    Store.store(Cache::keyOf("doctor"), "");
    if (Store.problem().empty())
      good("cache", Store.directory());
    else
      note("cache", "cannot write " + Store.problem() + "; pass --cache-dir");
  }

  const Invocation &Call;
  /// A file for which the settings and the database are looked up.
  std::string Subject;
  bool MustMend = false;
};

} // namespace

ExitStatus runDoctor(const Invocation &Call) { return Doctor(Call).run(); }

} // namespace launchlint
