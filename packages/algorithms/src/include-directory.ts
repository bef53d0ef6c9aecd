/** For `includeDirectories`, so that a kernel can `#include <halocline/random.h>`. */
export const includeDirectory: URL = new URL(
  /* @vite-ignore */ '../dist/include/',
  import.meta.url,
);
