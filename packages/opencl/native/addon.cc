// A thin binding of OpenCL 1.2. src/addon/binding.ts states its interface.
#include "binding.h"

namespace halocline {

Napi::Object ExportAll(Napi::Env, Napi::Object exports) {
  ExportHandles(exports);
  ExportLifetime(exports);
  ExportDevices(exports);
  ExportQueries(exports);
  ExportMemory(exports);
  ExportPrograms(exports);
  ExportCommands(exports);
  ExportEvents(exports);
  return exports;
}

NODE_API_MODULE(halocline_opencl, ExportAll)

}  // namespace halocline
