#include "driver.h"

#include <atomic>
#include <mutex>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace halocline {
namespace {

Driver driver;
std::atomic<bool> loaded{false};

#ifdef _WIN32
void* OpenLibrary(const std::string& name) { return LoadLibraryA(name.c_str()); }
void* FindSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
std::string LastError(const std::string& name) {
  return name + ": Windows error " + std::to_string(GetLastError());
}
#else
void* OpenLibrary(const std::string& name) { return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL); }
void* FindSymbol(void* library, const char* name) { return dlsym(library, name); }
std::string LastError(const std::string& name) {
  const char* message = dlerror();
  return message ? message : name;
}
#endif

// Returns the name of the first entry point that the library lacks, or null.
const char* FindEntryPoints(void* library) {
#define HALOCLINE_FIND(name)                                                         \
  driver.name = reinterpret_cast<decltype(driver.name)>(FindSymbol(library, #name)); \
  if (!driver.name) return #name;
  HALOCLINE_ENTRY_POINTS(HALOCLINE_FIND)
#undef HALOCLINE_FIND
  return nullptr;
}

}  // namespace

std::optional<std::string> LoadDriver(const std::vector<std::string>& libraries) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  if (loaded) return std::nullopt;

  std::string problem;
  for (const std::string& name : libraries) {
    // The library stays open for good: drivers leave threads running in it.
    void* library = OpenLibrary(name);
    if (!library) {
      if (problem.empty()) problem = LastError(name);
    } else if (const char* missing = FindEntryPoints(library)) {
      problem = name + " lacks " + missing + ", which OpenCL 1.2 requires";
    } else {
      loaded = true;
      return std::nullopt;
    }
  }
  return problem;
}

const Driver& GetDriver() {
  if (!loaded) throw std::logic_error("The OpenCL library is not loaded.");
  return driver;
}

}  // namespace halocline
