#include "sim/check/source/nvcc.hpp"

#include <charconv>

#include "sim/check/limits.hpp"
#include "sim/check/source/compiler_output.hpp"
#include "sim/emulator/limits.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/limited_run.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace rotor::check {
namespace {
namespace fs = std::filesystem;

// The user's choice, the one that built Rotor, and then the usual places.
std::vector<std::string> find_nvcc() {
  std::vector<std::string> own{ROTOR_NVCC};
  if (fs::exists(ROTOR_NVCC_HOST_COMPILER)) own.emplace_back("-ccbin=" ROTOR_NVCC_HOST_COMPILER);
  const std::vector<std::vector<std::string>> candidates{
      {folder_from("CUDACXX", "")}, own, {"nvcc"}, {folder_from("CUDA_HOME", "/usr/local/cuda") / "bin/nvcc"}};
  for (const std::vector<std::string>& command : candidates) {
    if (!command[0].empty() && ChildProcess::can_start({command[0], "--version"})) return command;
  }
  return {};
}

const std::vector<std::string>& nvcc() {
  static const std::vector<std::string> command = find_nvcc();
  return command;
}

RunOutcome run_nvcc(const std::vector<std::string>& arguments, const fs::path& folder, const std::stop_token& stop) {
  std::vector<std::string> command = nvcc();
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_limited(command, folder,
                     {.seconds = max_compile_seconds, .memory_bytes = max_compiler_memory, .stop = stop});
}

// nvcc hands its arguments to a shell, so it is given no name that a user chose: it sees a copy of the file, and links
// to the folders.
class Workspace {
 public:
  Workspace(const SourceFile& source, const Options& options) : source_(source) {
    const fs::path home = fs::absolute(source.path).parent_path();
    std::vector<fs::path> folders{home};
    folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
    folders.insert(folders.end(), {home / "include", home / ".." / "include"});
    for (const fs::path& folder : folders) {
      const std::string link = fmt::format("{}{}", linked_folder_prefix, arguments_.size());
      fs::create_directory_symlink(fs::absolute(folder), folder_.path() / link);
      arguments_.push_back(fmt::format("-Xcompiler=-iquote,{0},-idirafter,{0}", link));
    }
    arguments_.insert(arguments_.end(), {"-ptx", "-lineinfo", "-arch=compute_75", "--expt-relaxed-constexpr", "-w",
                                         "-Xcompiler=-Wfatal-errors", "--keep", std::string(compiled_name)});
    for (std::string definition : options.definitions) {
      const std::size_t equals = definition.find('=');
      preamble_ +=
          "#define " + (equals == std::string::npos ? definition + " 1" : definition.replace(equals, 1, " ")) + '\n';
    }
    if (!preamble_.empty()) preamble_ += "#line 1\n";
  }

  Compilation compile(const std::string& postscript, const std::stop_token& stop) const {
    replace_file(file_ending_in(".cu"), preamble_ + source_.text + '\n' + postscript);
    const RunOutcome outcome = run_nvcc(arguments_, folder_.path(), stop);
    if (outcome.timed_out) {
      return {{{Finding::Kind::timeout, source_.name(), 0,
                fmt::format("The compiler was stopped after its limit of {} s.", max_compile_seconds)}}};
    }
    if (outcome.status != 0) return {compile_errors(outcome.output, source_.name())};
    if (fs::file_size(file_ending_in(".ptx")) > emulator::max_ptx_bytes)
      refuse("its PTX is larger than the limit of {} MiB", emulator::max_ptx_bytes >> 20);
    if (fs::file_size(file_ending_in(".cpp1.ii")) > max_preprocessed_bytes)
      refuse("with its headers and macros it is larger than the limit of {} MiB", max_preprocessed_bytes >> 20);

    const std::string preprocessed = read_file(file_ending_in(".cpp1.ii"), max_preprocessed_bytes);
    const OwnSource own = own_source(preprocessed);
    Compilation compilation{.ptx = read_file(file_ending_in(".ptx"), emulator::max_ptx_bytes),
                            .outline = outline_of(own.tokens)};
    for (const std::string& header : own.headers) {
      if (const fs::path path = fs::weakly_canonical(folder_.path() / header); is_regular_file(path))
        compilation.headers.push_back(read_source(path));
    }
    return compilation;
  }

 private:
  fs::path file_ending_in(const char* extension) const {
    return (folder_.path() / compiled_name).replace_extension(extension);
  }

  const SourceFile& source_;
  TemporaryFolder folder_;
  std::vector<std::string> arguments_;
  std::string preamble_;
};

// A template that no host code launches is never compiled, unless something names it.
std::string instances_for(const Compilation& compilation) {
  std::string lines;
  for (const KernelDefinition& kernel : compilation.outline.kernels) {
    const std::string mangled = fmt::format("{}{}I", kernel.name.size(), kernel.name);
    if (kernel.is_template && compilation.ptx.find(mangled) == std::string::npos)
      lines += fmt::format("void* rotor_instance_{} = (void*){}<double>;\n", lines.size(), kernel.name);
  }
  return lines;
}

}  // namespace

SourceFile read_source(const fs::path& path) {
  std::string text(without_bom(read_file(path, max_source_bytes)));
  if (text.find('\0') != std::string::npos) refuse("{} is not plain text; save it as UTF-8", path.string());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return {path, std::move(text)};
}

std::string compiler_unavailable_reason() {
  if (!nvcc().empty()) return "";
  return "nvcc was not found. It needs no GPU: install cuda-nvcc from conda-forge or load your cluster's CUDA module, "
         "and put it on the PATH or in CUDACXX";
}

Compilation compile(const SourceFile& source, const Options& options, const std::stop_token& stop) {
  const Workspace workspace(source, options);
  Compilation compilation = workspace.compile("", stop);
  if (const std::string instances = instances_for(compilation); !instances.empty()) {
    if (Compilation fuller = workspace.compile(instances, stop); fuller.errors.empty()) return fuller;
  }
  return compilation;
}

std::vector<std::uint8_t> machine_code(const std::string& ptx, int capability, const std::stop_token& stop) {
  const TemporaryFolder folder;
  replace_file(folder.path() / "code.ptx", ptx);
  const RunOutcome outcome =
      run_nvcc({"-cubin", fmt::format("-arch=sm_{}", capability), "code.ptx"}, folder.path(), stop);
  if (outcome.timed_out) refuse("the compiler was stopped after its limit of {} s", max_compile_seconds);
  const std::string code = outcome.status == 0 ? read_file(folder.path() / "code.cubin", max_preprocessed_bytes) : ptx;
  return {code.c_str(), code.c_str() + code.size() + 1};
}

}  // namespace rotor::check
