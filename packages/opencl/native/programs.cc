// Programs, kernels and their arguments.
#include "binding.h"
#include "lifetime.h"

namespace halocline {
namespace {

Napi::Value ProgramFromSource(Napi::Env env, const Ref<cl_context>& context,
                              const std::string& source) {
  const char* text = source.c_str();
  const size_t length = source.size();
  return Handle::Wrap(env,
                      Own(CL_CREATE(clCreateProgramWithSource, context.get(), 1, &text, &length)));
}

Napi::Value ProgramFromBinaries(Napi::Env env, const Ref<cl_context>& context,
                                const std::vector<cl_device_id>& devices,
                                const std::vector<Bytes>& binaries) {
  if (binaries.size() != devices.size()) throw std::invalid_argument("One binary a device.");
  std::vector<const unsigned char*> contents;
  std::vector<size_t> sizes;
  for (const Bytes& binary : binaries) {
    contents.push_back(binary.data);
    sizes.push_back(binary.size);
  }
  return Handle::Wrap(env, Own(CL_CREATE(clCreateProgramWithBinary, context.get(),
                                         static_cast<cl_uint>(devices.size()), devices.data(),
                                         sizes.data(), contents.data(), nullptr)));
}

// Core keeps the process alive for as long as it wants the result.
Napi::Value Compile(Napi::Env env, Background::Work work) {
  auto marked = [work = std::move(work)] {
    const Compiling compiling;
    return work();
  };
  return Instance::Of(env).background.Run(env, std::move(marked), Background::Hold::kNothing);
}

Napi::Value BuildProgram(Napi::Env env, const Ref<cl_program>& program,
                         const std::string& options) {
  return Compile(env, [=]() -> Background::Result {
    CL_CALL(clBuildProgram, program.get(), 0, nullptr, options.c_str(), nullptr, nullptr);
    return nullptr;
  });
}

// In the background, as some drivers generate code only when they are asked for it.
Napi::Value ProgramBinaries(Napi::Env env, const Ref<cl_program>& program, size_t count) {
  return Compile(env, [=]() -> Background::Result {
    std::vector<size_t> sizes(count);
    CL_CALL(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES, count * sizeof(size_t),
            sizes.data(), nullptr);
    std::vector<std::vector<char>> binaries(count);
    std::vector<char*> targets(count);
    for (size_t i = 0; i < count; i++) {
      binaries[i].resize(sizes[i]);
      targets[i] = binaries[i].data();
    }
    CL_CALL(clGetProgramInfo, program.get(), CL_PROGRAM_BINARIES, count * sizeof(char*),
            targets.data(), nullptr);

    return [binaries = std::move(binaries)](Napi::Env env) {
      Napi::Array result = Napi::Array::New(env);
      for (const auto& binary : binaries) {
        result.Set(result.Length(), Napi::Buffer<char>::Copy(env, binary.data(), binary.size()));
      }
      return result;
    };
  });
}

Napi::Value CreateKernel(Napi::Env env, const Ref<cl_program>& program, const std::string& name) {
  return Handle::Wrap(env, Own(CL_CREATE(clCreateKernel, program.get(), name.c_str())));
}

// The value is the first `size` of `bytes`.
void SetValue(Napi::Env, const Ref<cl_kernel>& kernel, cl_uint index, Bytes bytes, size_t size) {
  if (size > bytes.size) throw std::invalid_argument("The array is too short.");
  CL_CALL(clSetKernelArg, kernel.get(), index, size, bytes.data);
}

void SetLocal(Napi::Env, const Ref<cl_kernel>& kernel, cl_uint index, size_t size) {
  CL_CALL(clSetKernelArg, kernel.get(), index, size, nullptr);
}

void SetMemory(Napi::Env, const Ref<cl_kernel>& kernel, cl_uint index,
               const std::optional<Ref<cl_mem>>& memory) {
  cl_mem value = memory ? memory->get() : nullptr;
  CL_CALL(clSetKernelArg, kernel.get(), index, sizeof value, &value);
}

void SetSampler(Napi::Env, const Ref<cl_kernel>& kernel, cl_uint index,
                const Ref<cl_sampler>& sampler) {
  cl_sampler value = sampler.get();
  CL_CALL(clSetKernelArg, kernel.get(), index, sizeof value, &value);
}

}  // namespace

void ExportPrograms(Napi::Object exports) {
  Export<ProgramFromSource>(exports, "programFromSource");
  Export<ProgramFromBinaries>(exports, "programFromBinaries");
  Export<BuildProgram>(exports, "buildProgram");
  Export<ProgramBinaries>(exports, "programBinaries");
  Export<CreateKernel>(exports, "createKernel");
  Export<SetValue>(exports, "setValue");
  Export<SetLocal>(exports, "setLocal");
  Export<SetMemory>(exports, "setMemory");
  Export<SetSampler>(exports, "setSampler");
}

}  // namespace halocline
